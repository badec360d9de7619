// Gravity by the binary digits of each distance, as gravity.c explains it.
#ifndef MOONGRID_KERNELS_FALLS_H
#define MOONGRID_KERNELS_FALLS_H

#include "grid/kernels/vector.h"

// ---- Up and down ----

// What lies beneath the row that 64 columns have reached, since their last fixed cell.
typedef struct {
  word odd;     // an odd number of gaps
  word paired;  // two gaps or more
} beneath;

// Advances by one row and gives the tiles whose digit is 1. Every second gap is kept, for the next
// digit, and `more` gains the tiles that have such a digit.
INLINE word digit_step(beneath *b, word *gaps, word tiles, word fixed, word *more) {
  word second = *gaps & b->odd;
  b->odd = (b->odd ^ *gaps) & ~fixed;
  b->paired = (b->paired | second) & ~fixed;
  *gaps = second;
  *more |= b->paired & tiles;
  return b->odd & tiles;
}

// With one word to a row, each is moved as soon as its digit is known.
INLINE void fall_narrow(const fall_job *job, int count) {
  const fall_job j = *job;
  ptrdiff_t up = j.direction == MG_UP ? 1 : -1, floor = up > 0 ? 0 : j.rows - 1;
  for (word more = 1, distance = 1; more; distance *= 2) {
    beneath b = {0, 0};
    more = 0;
    ptrdiff_t row = floor, end = floor + up * j.rows, landing = floor;
    // Nothing moves that is nearer the floor than the distance.
    for (; row != floor + up * (ptrdiff_t)distance; row += up) {
      digit_step(&b, j.gaps + row, j.planes[0][row], j.fixed[row], &more);
    }
    for (; row != end; row += up, landing += up) {
      word moving = digit_step(&b, j.gaps + row, j.planes[0][row], j.fixed[row], &more);
      for (int k = 0; k < count; k++) {
        word *plane = j.planes[k], leaving = plane[row] & moving;
        plane[row] ^= leaving;
        plane[landing] |= leaving;
      }
    }
  }
}

INLINE word digit_row(word *restrict moving, word *restrict gaps, const word *restrict tiles,
                      const word *restrict fixed, word *restrict state, size_t stride) {
  word more = 0;
  for (size_t w = 0; w < stride; w++) {
    beneath b = {state[w], state[stride + w]};
    moving[w] = digit_step(&b, gaps + w, tiles[w], fixed[w], &more);
    state[w] = b.odd, state[stride + w] = b.paired;
  }
  return more;
}

// Finds the tiles whose next digit is 1, and gives whether a higher digit is left.
static bool find_digit(const fall_job *job) {
  const fall_job j = *job;
  const word *tiles = j.planes[0];
  bool upward = j.direction == MG_UP;
  size_t rows = (size_t)j.rows, first = upward ? 0 : (rows - 1) * j.stride;
  size_t step = upward ? j.stride : -j.stride;
  word more = 0;
  if (j.stride >= BLOCK_WORDS) {
    memset(j.state, 0, 2 * j.stride * sizeof(word));
    for (size_t row = 0, i = first; row < rows; row++, i += step) {
      more |= digit_row(j.moving + i, j.gaps + i, tiles + i, j.fixed + i, j.state, j.stride);
    }
    return more != 0;
  }
  // A row is too short for a vector, so walk each column of words with its state in registers.
  for (size_t w = 0; w < j.stride; w++) {
    beneath b = {0, 0};
    for (size_t row = 0, i = first + w; row < rows; row++, i += step) {
      j.moving[i] = digit_step(&b, j.gaps + i, tiles[i], j.fixed[i], &more);
    }
  }
  return more != 0;
}

// Works from the floor up, so a word is read before anything lands on it.
static void move_plane(word *plane, const word *moving, ptrdiff_t distance, size_t n) {
  ptrdiff_t end = (ptrdiff_t)n, step = distance > 0 ? -LANES : LANES;
  for (ptrdiff_t i = distance > 0 ? end - LANES : 0; i >= 0 && i < end; i += step) {
    ptrdiff_t from = i - distance;
    vec cells = load(plane + i) & ~load(moving + i);
    if (from > -LANES && from < end) cells |= load(plane + from) & load(moving + from);
    store(plane + i, cells);
  }
}

static void fall_wide(const fall_job *job) {
  ptrdiff_t distance = (job->direction == MG_UP ? -1 : 1) * (ptrdiff_t)job->stride;
  for (bool more = true; more; distance *= 2) {
    more = find_digit(job);
    for (int k = !more; k < job->count; k++) {
      move_plane(job->planes[k], job->moving, distance, job->n);
    }
  }
}

// ---- Sideways, a row to each lane ----

enum { WORD_DIGITS = 6 };

INLINE vec towards_wall(vec bits, int digit, bool left) {
  return left ? bits >> (1 << digit) : bits << (1 << digit);
}

// The parity of the gaps up to each cell is a sum of prefixes, which doubles its reach each time.
// `clear[d]` holds the cells from which 2^d cells towards the wall have nothing fixed among them.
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

// A constant number of digits or of planes unrolls the loops over them.
static void fall(const fall_job *job) {
  if (job->direction == MG_LEFT) {
    job->cols <= 16 ? fall_sideways(job, 4, true) : fall_sideways(job, WORD_DIGITS, true);
  } else if (job->direction == MG_RIGHT) {
    job->cols <= 16 ? fall_sideways(job, 4, false) : fall_sideways(job, WORD_DIGITS, false);
  } else if (job->stride > 1) {
    fall_wide(job);
  } else {
    job->count == 3 ? fall_narrow(job, 3) : fall_narrow(job, job->count);
  }
}

#endif
