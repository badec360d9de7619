// The kernels turn eight planes into a byte for each cell, and back, far faster than cells can be
// read bit by bit. So a stretch of a plane goes through a buffer of such bytes, unless it has
// only a few listed cells.
#include "grid/moving/cell_list.h"

#include <limits.h>
#include <string.h>

enum { STRETCH_WORDS = 64, STRETCH_CELLS = STRETCH_WORDS * WORD_BITS };

// Some words of a plane, and the part of a list that lies in them.
typedef struct {
  size_t at, words;
  size_t first, end;
} stretch;

// The last place from `first` on whose cell is in the same stretch, by halving.
static size_t last_in_stretch(cell_list list, size_t first) {
  uint32_t last_bit = list.bits[first] | (STRETCH_CELLS - 1);
  size_t span = list.count - first < STRETCH_CELLS ? list.count - first : STRETCH_CELLS;
  for (; span > 1; span -= span / 2)
    first += list.bits[first + span / 2] <= last_bit ? span / 2 : 0;
  return first;
}

// Goes on to the next that has a cell of the list, from one that is all 0 at first.
static bool next_stretch(stretch *s, const layout *l, cell_list list) {
  s->first = s->end;
  if (s->first == list.count) return false;
  s->at = (size_t)(list.bits[s->first] / STRETCH_CELLS) * STRETCH_WORDS;
  s->end = last_in_stretch(list, s->first) + 1;
  s->words = l->words - s->at < STRETCH_WORDS ? l->words - s->at : STRETCH_WORDS;
  return true;
}

// Up to so many cells for each word, taking them one by one is quicker than the kernels.
enum { SPARSE_TO_READ = 3, SPARSE_TO_WRITE = 1 };

static bool is_sparse(const stretch *s, size_t cells_a_word) {
  return s->end - s->first <= cells_a_word * s->words;
}

static int digits_in_byte(int depth, int low) {
  return depth - low < CHAR_BIT ? depth - low : CHAR_BIT;
}

void cell_list_of_plane(cell_list *list, const layout *l, const word *plane) {
  uint32_t *next = list->bits;
  for (size_t at = 0; at < l->words; at++) {
    for (word left = plane[at]; left; left &= left - 1) *next++ = first_bit(left, at);
  }
  list->count = (size_t)(next - list->bits);
}

static word rotated_left(word bits, unsigned distance) {
  return bits << distance % WORD_BITS | bits >> -distance % WORD_BITS;
}

static void read_each(cell_list list, const stretch *s, const word *const *planes, int depth,
                      uint32_t *values) {
  for (size_t i = s->first; i < s->end; i++) {
    size_t at = list.bits[i] / WORD_BITS;
    unsigned place = list.bits[i] % WORD_BITS;
    // The digits collect from the cell's own place up, and are rotated down once at the end.
    word cell = (word)1 << place, digits = 0;
#pragma GCC unroll 4
    for (int k = depth; k-- > 0; plane_by_plane()) {
      digits = rotated_left(digits, 1) | (planes[k][at] & cell);
    }
    values[i] = (uint32_t)rotated_left(digits, WORD_BITS - place);
  }
}

// Adds to `values`, which start as 0, the digits that the grid stores.
static void read_digits(cell_list list, const mg_grid *grid, int depth, uint32_t *values) {
  const word *planes[MAX_DEPTH];
  grid_bits(grid, planes);
  uint8_t bytes[STRETCH_CELLS];
  for (stretch s = {0}; next_stretch(&s, grid->layout, list);) {
    if (is_sparse(&s, SPARSE_TO_READ)) {
      read_each(list, &s, planes, depth, values);
      continue;
    }
    for (int low = 0; low < depth; low += CHAR_BIT) {
      grid->layout->kernels->unpack_bytes(bytes, planes + low, digits_in_byte(depth, low), s.at,
                                          s.words * WORD_BITS);
      for (size_t i = s.first; i < s.end; i++) {
        values[i] |= (uint32_t)bytes[list.bits[i] % STRETCH_CELLS] << low;
      }
    }
  }
}

void cell_list_read(cell_list list, mg_value source, int32_t *values) {
  for (size_t i = 0; i < list.count; i++) values[i] = source.grid ? 0 : source.number;
  if (!source.grid) return;
  int depth = source.grid->depth < CELL_BITS ? source.grid->depth : CELL_BITS;
  uint32_t *digits = (uint32_t *)values;
  read_digits(list, source.grid, depth, digits);
  if (!source.grid->is_signed) return;
  uint32_t sign = (uint32_t)1 << (depth - 1);
  for (size_t i = 0; i < list.count; i++) digits[i] = (digits[i] ^ sign) - sign;
}

// The cells must be 0 so far.
static void write_each(cell_list list, const stretch *s, word *const *planes, int depth,
                       const int32_t *values) {
  for (size_t i = s->first; i < s->end; i++) {
    size_t at = list.bits[i] / WORD_BITS;
    word cell = (word)1 << list.bits[i] % WORD_BITS;
    for (word left = (word)(int64_t)values[i] & lowest_bits((size_t)depth); left;
         left &= left - 1) {
      planes[__builtin_ctzll(left)][at] |= cell;
    }
  }
}

void cell_list_start_grid(mg_grid *grid, const mg_grid *like, cell_list list,
                          const int32_t *values) {
  const layout *l = like->layout;
  word *planes[MAX_DEPTH];
  grid_start(grid, like->layout, like->wrap);
  grid_widen(grid, width_of_cells(values, list.count));
  if (grid->depth == 0 || !grid_edit(grid, planes)) return;
  uint8_t bytes[STRETCH_CELLS];
  for (stretch s = {0}; next_stretch(&s, l, list);) {
    if (is_sparse(&s, SPARSE_TO_WRITE)) {
      write_each(list, &s, planes, grid->depth, values);
      continue;
    }
    memset(bytes, 0, s.words * WORD_BITS);
    for (int low = 0; low < grid->depth; low += CHAR_BIT) {
      for (size_t i = s.first; i < s.end; i++) {
        bytes[list.bits[i] % STRETCH_CELLS] = (uint8_t)((uint32_t)values[i] >> low);
      }
      byte_rows words = {bytes, s.words, WORD_BITS, WORD_BITS};
      l->kernels->pack_bytes(planes + low, digits_in_byte(grid->depth, low), s.at, 1, words);
    }
  }
}
