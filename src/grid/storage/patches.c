#include "grid/storage/patches.h"

#include <string.h>

static size_t set_words(const layout *l) {
  return (patch_count(l) + WORD_BITS - 1) / WORD_BITS;
}

// A set has this many words on each side, for marks that lie off the board. They are never read.
static size_t padding(const layout *l) {
  return l->stride / WORD_BITS + 2;
}

size_t patch_set_room(const layout *l) {
  return set_words(l) + 2 * padding(l);
}

patch_set patch_set_in(const layout *l, word *memory) {
  memset(memory, 0, patch_set_room(l) * sizeof(word));
  return (patch_set){.bits = memory + padding(l)};
}

// Lets words `first` to `end - 1` have patches.
static void cover(patch_set *set, size_t first, size_t end) {
  if (first == end) return;
  if (set->first == set->end || first < set->first) set->first = first;
  if (end > set->end) set->end = end;
}

static void add_range(patch_set *set, size_t first, size_t end) {
  cover(set, first / WORD_BITS, (end + WORD_BITS - 1) / WORD_BITS);
  for (size_t at = first; at < end; at = (at | (WORD_BITS - 1)) + 1) {
    set->bits[at / WORD_BITS] |= lowest_bits(end - at) << at % WORD_BITS;
  }
}

static size_t clamp(int place, size_t end) {
  return place < 0 ? 0 : (size_t)place < end ? (size_t)place : end - 1;
}

void patch_set_add_near(const layout *l, patch_set *set, mg_rect cells) {
  size_t left = clamp(cells.col - MARGIN, l->pitch) / WORD_BITS;
  size_t right = clamp(cells.col + cells.cols - 1 + MARGIN, l->pitch) / WORD_BITS;
  size_t top = clamp(cells.row - MARGIN, (size_t)l->rows) / BAND_ROWS;
  size_t bottom = clamp(cells.row + cells.rows - 1 + MARGIN, (size_t)l->rows) / BAND_ROWS;
  for (size_t band = top; band <= bottom; band++) {
    add_range(set, band * l->stride + left, band * l->stride + right + 1);
  }
}

void patch_set_clear(patch_set *set) {
  memset(set->bits + set->first, 0, (set->end - set->first) * sizeof(word));
  set->first = set->end = 0;
}

void patch_set_fill(const layout *l, patch_set *set) {
  add_range(set, 0, patch_count(l));
}

void patch_set_join(patch_set *set, const patch_set *other) {
  size_t first = other->first, end = other->end;
  cover(set, first, end);
  for (size_t i = first; i < end; i++) set->bits[i] |= other->bits[i];
}

void patch_set_subtract(patch_set *set, const patch_set *other) {
  for (size_t i = set->first, end = set->end; i < end; i++) set->bits[i] &= ~other->bits[i];
  patch_set_tighten(set);
}

bool patch_set_tighten(patch_set *set) {
  size_t first = set->first, end = set->end;
  while (first < end && !set->bits[first]) first++;
  while (first < end && !set->bits[end - 1]) end--;
  set->first = first < end ? first : 0;
  set->end = first < end ? end : 0;
  return first < end;
}

bool patch_set_accept_marks(const layout *l, patch_set *set, const patch_set *examined) {
  size_t reach = padding(l), total = set_words(l);
  set->first = examined->first > reach ? examined->first - reach : 0;
  set->end = examined->end + reach < total ? examined->end + reach : total;
  set->bits[total - 1] &= lowest_bits(patch_count(l) - (total - 1) * WORD_BITS);
  return patch_set_tighten(set);
}

// ---- The words of planes, in some patches ----

void copy_patches(const layout *l, word *out, const word *in, const patch_set *set) {
  for (patch_run run = {0}; patch_set_next_run(l, set, &run);) {
    for (size_t row = 0, at = run.at; row < run.rows; row++, at += l->stride) {
      out[at] = in[at];
      if (run.words > 1) memcpy(out + at + 1, in + at + 1, (run.words - 1) * sizeof(word));
    }
  }
}

static bool patch_differs(const layout *l, const word *a, const word *b, size_t at, size_t rows) {
  word differing = 0;
  for (; rows > 0; rows--, at += l->stride) differing |= a[at] ^ b[at];
  return differing != 0;
}

bool patches_equal(const layout *l, const word *a, const word *b, const patch_set *set) {
  for (patch_run run = {0}; patch_set_next_run(l, set, &run);) {
    for (size_t i = 0; i < run.words; i++) {
      if (patch_differs(l, a, b, run.at + i, run.rows)) return false;
    }
  }
  return true;
}

// Reads a whole block of each row, which may reach past the run, so that the loop is vectorised.
static void add_differing_in_block(const layout *l, patch_set *set, const word *a, const word *b,
                                   patch_run run) {
  word differing[BLOCK_WORDS] = {0};
  for (size_t row = 0, at = run.at; row < run.rows; row++, at += l->stride) {
    EACH(i, BLOCK_WORDS) differing[i] |= a[at + i] ^ b[at + i];
  }
  int top = (int)band_of(l, run.patch) * BAND_ROWS;
  for (int i = 0; i < run.words; i++) {
    if (!differing[i]) continue;
    patch_set_add_near(l, set,
                       (mg_rect){top, ((int)run.column + i) * WORD_BITS, run.rows, WORD_BITS});
  }
}

// Most bands are equal, and a kernel finds that much sooner than a look at each block.
void add_differing_patches(const layout *l, patch_set *set, const word *a, const word *b) {
  for (size_t first = 0, end = patch_count(l); first < end; first += l->stride) {
    patch_run band = patch_run_at(l, first, 1);
    if (l->kernels->equal(a + band.at, b + band.at, whole_blocks(band.rows * l->stride))) continue;
    for (size_t i = 0; i < l->stride; i += BLOCK_WORDS) {
      add_differing_in_block(l, set, a, b, patch_run_at(l, first + i, BLOCK_WORDS));
    }
  }
}
