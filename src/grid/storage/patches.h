// Patches, the units in which the changes to a large plane are tracked (versions.h).
//
// A band is BAND_ROWS rows, and a patch is one word of each row of a band. Patches are numbered
// band by band, so the one below patch `i` is `i + stride`.
#ifndef MOONGRID_GRID_STORAGE_PATCHES_H
#define MOONGRID_GRID_STORAGE_PATCHES_H

#include "grid/storage/layout.h"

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

// patch / stride. Every run of every step asks for this, and a product takes far less time.
static inline uint32_t band_of(const layout *l, size_t patch) {
  return (uint32_t)(patch * l->stride_inverse >> INVERSE_BITS);
}

// `words` patches of one band, from `patch` on.
static inline patch_run patch_run_at(const layout *l, size_t patch, size_t words) {
  uint32_t stride = (uint32_t)l->stride, band = band_of(l, patch);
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

static inline void patch_set_remove(patch_set *set, size_t patch) {
  set->bits[patch / WORD_BITS] &= ~((word)1 << patch % WORD_BITS);
}

// Adds the patches within MARGIN of some cells, which may lie that far off the board.
void patch_set_add_near(const layout *l, patch_set *set, mg_rect cells);

void patch_set_clear(patch_set *set);
void patch_set_fill(const layout *l, patch_set *set);
void patch_set_join(patch_set *set, const patch_set *other);
void patch_set_subtract(patch_set *set, const patch_set *other);

// Narrows `first` and `end` to the words that have patches. False if there are none.
bool patch_set_tighten(patch_set *set);

// Takes in the patches that mark_sides has marked in an empty set, for changes to those of
// `examined`. False if there are none.
bool patch_set_accept_marks(const layout *l, patch_set *set, const patch_set *examined);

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

// Adds those in which two planes differ, and those around them.
void add_differing_patches(const layout *l, patch_set *set, const word *a, const word *b);

#endif
