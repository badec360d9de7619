// Gravity by the binary digits of each distance, as gravity/straight.h explains it.
#ifndef MOONGRID_GRID_KERNELS_FALLS_H
#define MOONGRID_GRID_KERNELS_FALLS_H

#include "grid/kernels/vector.h"

#if defined(TARGET_AVX512)
#include "grid/kernels/short_falls.h"
#elif defined(TARGET_AVX2)
#include "grid/kernels/banded_falls.h"
#else
// Vectors of two words gain nothing from holding a row in each lane.
INLINE bool fall_if_short(const fall_job *job) {
  (void)job;
  return false;
}
#endif

static bool find_gaps(word *const *planes, int count, word *gaps, const word *fixed,
                      const word *inside, size_t n) {
  word *tiles = planes[0];
  vec found = {0};
  for (size_t block = 0; block < n; block += BLOCK_WORDS) {
    vec cells[BLOCK_VECTORS] = {0};
    for (int k = 1; k < count; k++) {
      EACH(v, BLOCK_VECTORS) cells[v] |= load(planes[k] + vector_in(block, v));
    }
    EACH(v, BLOCK_VECTORS) {
      size_t i = vector_in(block, v);
      vec loose = load(inside + i) & ~load(fixed + i);
      store(tiles + i, loose & cells[v]);
      store(gaps + i, loose & ~cells[v]);
      found |= loose & ~cells[v];
    }
  }
  return nonzero(found);
}

// ---- Up and down ----

// How many rows there are from the floor to the farthest tile. The rest take no part.
static size_t height_of_tiles(const fall_job *job) {
  const word *tiles = job->planes[0];
  size_t words = (size_t)job->rows * job->stride, empty = 0;
  while (empty < words && !tiles[job->direction == MG_UP ? words - 1 - empty : empty]) empty++;
  return (size_t)job->rows - (job->stride == 1 ? empty : empty / job->stride);
}

// Lets a column of words, pairs or vectors fall by one digit after another. It stays in cache for
// all of them, and is done as soon as its own tiles are.
//
// Going up from the floor, `odd` marks the columns with an odd number of gaps since the last fixed
// cell, and `paired` those with two or more. Tiles in `odd` columns move by `distance`. Only every
// second gap is kept for the next digit, and `more` collects the tiles that still have such a gap
// beneath them. A row nearer the floor than `distance` has no tile that moves.
#define DEFINE_FALL(name, type, LOAD, STORE, ANY)                                            \
  INLINE void name(const fall_job *job, size_t floor, size_t up, size_t height, int count) { \
    word *const *planes = job->planes, *gaps = job->gaps;                                    \
    const word *fixed = job->fixed;                                                          \
    for (size_t distance = 1;; distance *= 2) {                                              \
      type odd = {0}, paired = {0}, more = {0};                                              \
      for (size_t row = 0, at = floor; row < height; row++, at += up) {                      \
        type second = LOAD(gaps + at) & odd;                                                 \
        odd = (odd ^ LOAD(gaps + at)) & ~LOAD(fixed + at);                                   \
        paired = (paired | second) & ~LOAD(fixed + at);                                      \
        more |= paired & LOAD(planes[0] + at);                                               \
        STORE(gaps + at, second);                                                            \
        for (int k = 1; k < count && row >= distance; k++) {                                 \
          word *from = planes[k] + at, *to = planes[k] + (at - distance * up);               \
          type cells = LOAD(from), leaving = cells & odd;                                    \
          STORE(from, cells ^ leaving);                                                      \
          STORE(to, LOAD(to) | leaving);                                                     \
        }                                                                                    \
      }                                                                                      \
      if (!ANY(more)) return;                                                                \
    }                                                                                        \
  }

INLINE word load_word(const word *at) {
  return *at;
}

INLINE void store_word(word *at, word bits) {
  *at = bits;
}

typedef word word_pair __attribute__((vector_size(2 * sizeof(word))));

INLINE word_pair load_pair(const word *at) {
  word_pair pair;
  memcpy(&pair, at, sizeof pair);
  return pair;
}

INLINE void store_pair(word *at, word_pair pair) {
  memcpy(at, &pair, sizeof pair);
}

INLINE bool any_in_pair(word_pair pair) {
  return pair[0] | pair[1];
}

DEFINE_FALL(fall_words, word, load_word, store_word, (bool))
DEFINE_FALL(fall_pairs, word_pair, load_pair, store_pair, any_in_pair)
DEFINE_FALL(fall_vectors, vec, load, store, nonzero)

// The last vector of a row may overlap the one before it, where nothing is left to fall.
INLINE void fall_vertically(const fall_job *job, int count) {
  size_t height = height_of_tiles(job), width = ((size_t)job->cols + WORD_BITS - 1) / WORD_BITS;
  size_t floor = job->direction == MG_UP ? 0 : (size_t)(job->rows - 1) * job->stride;
  size_t up = job->direction == MG_UP ? job->stride : -job->stride;
  for (size_t w = 0; width < LANES && w + 1 < width; w += 2) {
    fall_pairs(job, floor + w, up, height, count);
  }
  if (width < LANES && width % 2) fall_words(job, floor + width - 1, up, height, count);
  for (size_t w = 0; width >= LANES && w < width; w += LANES) {
    fall_vectors(job, floor + (w + LANES < width ? w : width - LANES), up, height, count);
  }
}

// ---- Sideways: first within each word, and then from word to word ----

INLINE vec towards_wall(vec bits, int digit, bool left) {
  return left ? bits >> (1 << digit) : bits << (1 << digit);
}

// For each cell, the parity of the gaps between it and the wall or a fixed cell. This is a prefix
// sum by exclusive or, whose span doubles in each pass. `clear[d]` holds the cells from which 2^d
// cells towards the wall have nothing fixed among them.
INLINE vec odd_gaps(vec gaps, const vec *clear, int digits, bool left) {
  for (int d = 0; d < digits; d++) gaps ^= towards_wall(gaps, d, !left) & clear[d];
  return gaps;
}

// A vector of words. If `paired`, those of the next vector fill the upper half of each lane.
INLINE vec load_paired(const word *at, bool paired) {
  return paired ? load(at) | load(at + LANES) << HALF_BITS : load(at);
}

INLINE void store_paired(word *at, vec bits, bool paired) {
  store(at, paired ? bits & UINT32_MAX : bits);
  if (paired) store(at + LANES, bits >> HALF_BITS);
}

// Where two rows share a lane, the one further from the wall starts at a cell that is marked as not
// clear, so that it does not count the other's gaps.
INLINE void fall_in_lanes(const fall_job *job, size_t at, int digits, bool left, bool paired) {
  vec gaps = load_paired(job->gaps + at, paired), odd[WORD_DIGITS];
  vec clear[WORD_DIGITS] = {~load_paired(job->fixed + at, paired)};
  if (paired) clear[0] &= ~((word)1 << (left ? HALF_BITS : HALF_BITS - 1));
  EACH(d, digits - 1) clear[d + 1] = clear[d] & towards_wall(clear[d], d, !left);
  EACH(d, digits) {
    odd[d] = odd_gaps(gaps, clear, digits, left);
    gaps &= ~odd[d];
  }
  for (int k = 1; k < job->count; k++) {
    vec cells = load_paired(job->planes[k] + at, paired);
    EACH(d, digits) cells = (cells & ~odd[d]) | towards_wall(cells & odd[d], d, left);
    store_paired(job->planes[k] + at, cells, paired);
  }
}

INLINE void fall_every_row(const fall_job *job, int digits, bool left) {
  const size_t pair = 2 * (size_t)LANES;
  size_t at = 0;
  for (; digits < WORD_DIGITS && at + pair <= job->n; at += pair) {
    fall_in_lanes(job, at, digits, left, true);
  }
  for (; at < job->n; at += LANES) fall_in_lanes(job, at, digits, left, false);
}

// Moves the `cells` of one word towards the wall, by any distance from 1 that keeps them in the
// row.
INLINE void move_cells(const fall_job *job, size_t at, word cells, size_t distance, bool left) {
  ptrdiff_t step = left ? -1 : 1, near = step * (ptrdiff_t)((distance - 1) / WORD_BITS);
  int rest = (int)((distance - 1) % WORD_BITS), spilt = WORD_BITS - 1 - rest;
  for (int k = 1, count = job->count; k < count; k++) {
    word *from = job->planes[k] + at, leaving = *from & cells;
    *from ^= leaving;
    from[near] |= left ? leaving >> 1 >> rest : leaving << 1 << rest;
    from[near + step] |= left ? leaving << spilt : leaving >> spilt;
  }
}

// The cells of a word that are nearer to the wall than all the fixed ones.
INLINE word before_fixed(word fixed, bool left) {
  if (!fixed) return ~(word)0;
  return left ? (fixed & -fixed) - 1 : ~(~(word)0 >> __builtin_clzll(fixed));
}

// Once the tiles of each word have fallen within it, those before its first fixed cell all have the
// same way to go: as many cells as the earlier words have gaps since their last fixed cell.
INLINE void fall_across_words(const fall_job *job, bool left) {
  size_t width = ((size_t)job->cols + WORD_BITS - 1) / WORD_BITS;
  for (size_t row = 0; row < (size_t)job->rows; row++) {
    for (size_t w = 0, distance = 0; w < width; w++) {
      size_t at = row * job->stride + (left ? w : width - 1 - w);
      word fixed = job->fixed[at];
      if (distance > 0) move_cells(job, at, before_fixed(fixed, left), distance, left);
      distance =
          (fixed ? 0 : distance) + (size_t)count_bits(job->gaps[at] & before_fixed(fixed, !left));
    }
  }
}

INLINE void fall_sideways(const fall_job *job, bool left) {
  if (job->cols <= 16) {
    fall_every_row(job, 4, left);
  } else if (job->cols <= HALF_BITS) {
    fall_every_row(job, 5, left);
  } else {
    fall_every_row(job, WORD_DIGITS, left);
    if (job->cols > WORD_BITS) fall_across_words(job, left);
  }
}

// The common numbers of digits and planes are passed as constants, so that their loops are
// unrolled.
static void fall(const fall_job *job) {
  if (job->direction == MG_LEFT) {
    fall_sideways(job, true);
  } else if (job->direction == MG_RIGHT) {
    fall_sideways(job, false);
  } else if (!fall_if_short(job)) {
    job->count == 3 ? fall_vertically(job, 3) : fall_vertically(job, job->count);
  }
}

#endif
