// Gravity by the binary digits of each distance, as gravity/straight.h explains it.
#ifndef MOONGRID_GRID_KERNELS_FALLS_H
#define MOONGRID_GRID_KERNELS_FALLS_H

#include "grid/kernels/short_falls.h"

static bool find_gaps(word *const *planes, int count, word *gaps, const word *fixed,
                      const word *inside, size_t n) {
  vec found = {0};
  for (size_t i = 0; i < n; i += LANES) {
    vec cells = {0}, loose = load(inside + i) & ~load(fixed + i);
    for (int k = 1; k < count; k++) cells |= load(planes[k] + i);
    store(planes[0] + i, loose & cells);
    store(gaps + i, loose & ~cells);
    found |= loose & ~cells;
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

// Lets a column of words, or of vectors, fall by one digit after another. It stays in cache for all
// of them, and is done as soon as its own tiles are.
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
        type tiles = LOAD(planes[0] + at), second = LOAD(gaps + at) & odd;                   \
        odd = (odd ^ LOAD(gaps + at)) & ~LOAD(fixed + at);                                   \
        paired = (paired | second) & ~LOAD(fixed + at);                                      \
        more |= paired & tiles;                                                              \
        STORE(gaps + at, second);                                                            \
        for (int k = 0; k < count && row >= distance; k++) {                                 \
          word *from = planes[k] + at, *to = planes[k] + (at - distance * up);               \
          type cells = LOAD(from), leaving = cells & odd & tiles;                            \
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

DEFINE_FALL(fall_words, word, load_word, store_word, (bool))
DEFINE_FALL(fall_vectors, vec, load, store, nonzero)

// The last vector of a row may overlap the one before it, where nothing is left to fall.
INLINE void fall_vertically(const fall_job *job, int count) {
  size_t height = height_of_tiles(job), width = ((size_t)job->cols + WORD_BITS - 1) / WORD_BITS;
  size_t floor = job->direction == MG_UP ? 0 : (size_t)(job->rows - 1) * job->stride;
  size_t up = job->direction == MG_UP ? job->stride : -job->stride;
  for (size_t w = 0; width < LANES && w < width; w++) fall_words(job, floor + w, up, height, count);
  for (size_t w = 0; width >= LANES && w < width; w += LANES) {
    fall_vectors(job, floor + (w + LANES < width ? w : width - LANES), up, height, count);
  }
}

// ---- Sideways, a row to each lane ----

enum { WORD_DIGITS = 6 };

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

INLINE void fall_sideways(const fall_job *job, int digits, bool left) {
  for (size_t i = 0; i < job->n; i += LANES) {
    vec gaps = load(job->gaps + i), tiles = load(job->planes[0] + i);
    vec clear[WORD_DIGITS] = {~load(job->fixed + i)}, moving[WORD_DIGITS];
    for (int d = 1; d < digits; d++) {
      clear[d] = clear[d - 1] & towards_wall(clear[d - 1], d - 1, !left);
    }
    for (int d = 0; d < digits; d++) {
      vec odd = odd_gaps(gaps, clear, digits, left);
      gaps &= ~odd;
      moving[d] = odd & tiles;
      tiles = (tiles ^ moving[d]) | towards_wall(moving[d], d, left);
    }
    for (int k = 1; k < job->count; k++) {
      vec cells = load(job->planes[k] + i);
      for (int d = 0; d < digits; d++) {
        cells = (cells & ~moving[d]) | towards_wall(cells & moving[d], d, left);
      }
      store(job->planes[k] + i, cells);
    }
  }
}

// The common numbers of digits and planes are passed as constants, so that their loops are
// unrolled.
static void fall(const fall_job *job) {
  if (job->direction == MG_LEFT) {
    job->cols <= 16 ? fall_sideways(job, 4, true) : fall_sideways(job, WORD_DIGITS, true);
  } else if (job->direction == MG_RIGHT) {
    job->cols <= 16 ? fall_sideways(job, 4, false) : fall_sideways(job, WORD_DIGITS, false);
  } else if (!fall_if_short(job)) {
    job->count == 3 ? fall_vertically(job, 3) : fall_vertically(job, job->count);
  }
}

#endif
