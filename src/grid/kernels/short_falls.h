// Falling up and down on a board that a few vectors hold, a row to each lane. It pays only where
// one instruction can move lanes between two vectors.
#ifndef MOONGRID_KERNELS_SHORT_FALLS_H
#define MOONGRID_KERNELS_SHORT_FALLS_H

#include "grid/kernels/vector.h"

#if defined(TARGET_AVX512)

enum { SHORT_DIGITS = 5, SHORT_VECTORS = (1 << SHORT_DIGITS) / LANES };

// Vector `i` of a board of `count` vectors, after all its rows have moved down by `rows`.
INLINE vec rows_moved(const vec *board, int count, int i, int rows) {
  int first = (SHORT_VECTORS + i) * LANES - rows, low = first / LANES - SHORT_VECTORS;
  vec lanes = (vec){0, 1, 2, 3, 4, 5, 6, 7} + (word)(first % LANES);
  vec upper = low >= 0 && low < count ? board[low] : (vec){0};
  vec lower = low + 1 >= 0 && low + 1 < count ? board[low + 1] : (vec){0};
  if (first % LANES == 0) return upper;
  return (vec)_mm512_permutex2var_epi64((__m512i)upper, (__m512i)lanes, (__m512i)lower);
}

#define UNROLLED _Pragma("GCC unroll 8") for

INLINE void load_rows(vec *board, const word *plane, int count, int used) {
  UNROLLED(int i = 0; i < count; i++)
  board[i] = i < used ? load(plane + i * (size_t)LANES) : (vec){0};
}

INLINE void move_rows(vec *cells, const vec *moving, int count, int rows) {
  vec leaving[SHORT_VECTORS];
  UNROLLED(int i = 0; i < count; i++) leaving[i] = cells[i] & moving[i];
  UNROLLED(int i = 0; i < count; i++) {
    cells[i] = (cells[i] ^ leaving[i]) | rows_moved(leaving, count, i, rows);
  }
}

// As fall_sideways, with lanes in the place of bits. `down` is 1 or -1.
INLINE void fall_short(const fall_job *job, int digits, int down) {
  const int count = (1 << digits) / LANES, used = (int)job->n / LANES;
  vec gaps[SHORT_VECTORS], tiles[SHORT_VECTORS], odd[SHORT_VECTORS], before[SHORT_VECTORS];
  vec clear[SHORT_DIGITS][SHORT_VECTORS], moving[SHORT_DIGITS][SHORT_VECTORS];
  load_rows(gaps, job->gaps, count, used);
  load_rows(tiles, job->planes[0], count, used);
  load_rows(before, job->fixed, count, used);
  UNROLLED(int d = 0; d < digits; d++) UNROLLED(int i = 0; i < count; i++) {
    clear[d][i] =
        d == 0 ? ~before[i]
               : clear[d - 1][i] & rows_moved(clear[d - 1], count, i, -down * (1 << (d - 1)));
  }
  UNROLLED(int digit = 0; digit < digits; digit++) {
    UNROLLED(int i = 0; i < count; i++) odd[i] = gaps[i];
    UNROLLED(int d = 0; d < digits; d++) {
      UNROLLED(int i = 0; i < count; i++) before[i] = odd[i];
      UNROLLED(int i = 0; i < count; i++)
      odd[i] ^= rows_moved(before, count, i, -down * (1 << d)) & clear[d][i];
    }
    UNROLLED(int i = 0; i < count; i++) gaps[i] &= ~odd[i], moving[digit][i] = odd[i] & tiles[i];
    move_rows(tiles, moving[digit], count, down * (1 << digit));
  }
  for (int k = 1; k < job->count; k++) {
    load_rows(tiles, job->planes[k], count, used);
    UNROLLED(int d = 0; d < digits; d++) move_rows(tiles, moving[d], count, down * (1 << d));
    UNROLLED(int i = 0; i < count; i++)
    if (i < used) store(job->planes[k] + i * (size_t)LANES, tiles[i]);
  }
}

static bool fall_if_short(const fall_job *job) {
  if (job->stride > 1 || job->rows > 1 << SHORT_DIGITS) return false;
  bool up = job->direction == MG_UP;
  if (job->rows <= 8) {
    up ? fall_short(job, 3, -1) : fall_short(job, 3, 1);
  } else if (job->rows <= 16) {
    up ? fall_short(job, 4, -1) : fall_short(job, 4, 1);
  } else {
    up ? fall_short(job, 5, -1) : fall_short(job, 5, 1);
  }
  return true;
}

#else

INLINE bool fall_if_short(const fall_job *job) {
  (void)job;
  return false;
}

#endif

#endif
