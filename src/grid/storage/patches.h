// Patches, the units in which the changes to a large plane are tracked (versions.h).
//
// A band is BAND_ROWS rows, and a patch is one word of each row of a band. Patches are numbered
// band by band, so the one below patch `i` is `i + stride`.
#ifndef MOONGRID_GRID_STORAGE_PATCHES_H
#define MOONGRID_GRID_STORAGE_PATCHES_H

#include "grid/storage/layout.h"

enum { BAND_ROWS = 16 };

// A bit for each patch. Only words `first` to `end - 1` can have any, so that work on a few patches
// does not depend on the size of the board.
typedef struct {
  word *bits;
  size_t first, end;
} patch_set;

static inline size_t band_count(const layout *l) {
  return ((size_t)l->rows + BAND_ROWS - 1) / BAND_ROWS;
}

static inline size_t patch_count(const layout *l) {
  return band_count(l) * l->stride;
}

// The patch that has word `column` of a row.
static inline size_t patch_at(const layout *l, int row, size_t column) {
  return (size_t)row / BAND_ROWS * l->stride + column;
}

// `words` patches of one band, from `patch` on.
static inline patch_run patch_run_at(const layout *l, size_t patch, size_t words) {
  uint32_t stride = (uint32_t)l->stride, band = (uint32_t)patch / stride;
  uint32_t column = (uint32_t)patch - band * stride, left = (uint32_t)l->rows - band * BAND_ROWS;
  return (patch_run){.patch = (uint32_t)patch,
                     .column = column,
                     .at = band * BAND_ROWS * stride + column,
                     .rows = (uint16_t)(left < BAND_ROWS ? left : BAND_ROWS),
                     .words = (uint16_t)(words < stride - column ? words : stride - column)};
}

// How many words of memory a set takes.
size_t patch_set_room(const layout *l);

// An empty set in that much uninitialised memory.
patch_set patch_set_in(const layout *l, word *memory);

static inline bool patch_set_has(const patch_set *set, size_t patch) {
  return set->bits[patch / WORD_BITS] >> patch % WORD_BITS & 1;
}

// Lets words `first` to `end - 1` have patches.
static inline void patch_set_cover(patch_set *set, size_t first, size_t end) {
  if (first == end) return;
  if (set->first == set->end || first < set->first) set->first = first;
  if (end > set->end) set->end = end;
}

static inline void patch_set_add(patch_set *set, size_t patch) {
  patch_set_cover(set, patch / WORD_BITS, patch / WORD_BITS + 1);
  set->bits[patch / WORD_BITS] |= (word)1 << patch % WORD_BITS;
}

static inline void patch_set_remove(patch_set *set, size_t patch) {
  set->bits[patch / WORD_BITS] &= ~((word)1 << patch % WORD_BITS);
}

// `cells` lies within the board, and may be empty.
void patch_set_add_rect(const layout *l, patch_set *set, mg_rect cells);

void patch_set_clear(patch_set *set);
void patch_set_fill(const layout *l, patch_set *set);
void patch_set_join(patch_set *set, const patch_set *other);
void patch_set_subtract(patch_set *set, const patch_set *other);

// Narrows `first` and `end` to the words that have patches. False if there are none.
bool patch_set_tighten(patch_set *set);

// Adds the eight patches around each. `spare` is overwritten.
void patch_set_grow(const layout *l, patch_set *set, patch_set *spare);

// Moves `run` on to the next patches of the set that lie side by side, at most WORD_BITS of them.
// It starts as all 0. Patches that it has passed may be removed meanwhile.
static inline bool patch_set_next_run(const layout *l, const patch_set *set, patch_run *run) {
  size_t from = (size_t)run->patch + run->words, at = from / WORD_BITS;
  word wanted = at < set->first ? ~(word)0 : ~(word)0 << from % WORD_BITS;
  for (at = at < set->first ? set->first : at; at < set->end; at++, wanted = ~(word)0) {
    word patches = set->bits[at] & wanted;
    if (!patches) continue;
    int skip = __builtin_ctzll(patches);
    word absent = ~(patches >> skip);
    size_t length = absent ? (size_t)__builtin_ctzll(absent) : WORD_BITS;
    *run = patch_run_at(l, at * WORD_BITS + (size_t)skip, length);
    return true;
  }
  return false;
}

// ---- The words of planes, in some patches ----

void copy_patches(const layout *l, word *out, const word *in, const patch_set *set);
bool patches_equal(const layout *l, const word *a, const word *b, const patch_set *set);

// Adds those in which two planes differ.
void add_differing_patches(const layout *l, patch_set *set, const word *a, const word *b);

#endif
