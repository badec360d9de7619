// Vertical gravity for a board that fits in a few vectors, with one row in each lane. It needs
// AVX-512, where one instruction can pick lanes from two vectors.
#ifndef MOONGRID_GRID_KERNELS_SHORT_FALLS_H
#define MOONGRID_GRID_KERNELS_SHORT_FALLS_H

#include "grid/kernels/vector.h"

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

INLINE void load_rows(vec *board, const word *plane, int count, int used) {
  EACH(i, count) board[i] = i < used ? load(plane + i * (size_t)LANES) : (vec){0};
}

INLINE void store_rows(word *plane, const vec *board, int count, int used) {
  EACH(i, count) {
    if (i < used) store(plane + i * (size_t)LANES, board[i]);
  }
}

INLINE void move_rows(vec *cells, const vec *moving, int count, int rows) {
  vec leaving[SHORT_VECTORS];
  EACH(i, count) leaving[i] = cells[i] & moving[i];
  EACH(i, count) cells[i] = (cells[i] ^ leaving[i]) | rows_moved(leaving, count, i, rows);
}

// Adds to each row's parity that of the row `-rows` away, if nothing is fixed between them.
INLINE void extend_parity(vec *odd, const vec *clear, int count, int rows) {
  vec before[SHORT_VECTORS];
  EACH(i, count) before[i] = odd[i];
  EACH(i, count) odd[i] ^= rows_moved(before, count, i, rows) & clear[i];
}

// As fall_in_lanes, with lanes in the place of bits. `down` is 1 or -1.
INLINE void fall_short(const fall_job *job, int digits, int down) {
  const int count = (1 << digits) / LANES, used = (int)job->n / LANES;
  vec gaps[SHORT_VECTORS], cells[SHORT_VECTORS], odd[SHORT_VECTORS];
  vec clear[SHORT_DIGITS][SHORT_VECTORS], moving[SHORT_DIGITS][SHORT_VECTORS];
  load_rows(cells, job->fixed, count, used);
  EACH(i, count) clear[0][i] = ~cells[i];
  EACH(d, digits - 1) {
    EACH(i, count) clear[d + 1][i] = clear[d][i] & rows_moved(clear[d], count, i, -down * (1 << d));
  }
  load_rows(gaps, job->gaps, count, used);
  load_rows(cells, job->planes[0], count, used);
  EACH(digit, digits) {
    EACH(i, count) odd[i] = gaps[i];
    EACH(d, digits) extend_parity(odd, clear[d], count, -down * (1 << d));
    EACH(i, count) gaps[i] &= ~odd[i];
    EACH(i, count) moving[digit][i] = odd[i] & cells[i];
    move_rows(cells, moving[digit], count, down * (1 << digit));
  }
  for (int k = 1; k < job->count; k++) {
    load_rows(cells, job->planes[k], count, used);
    EACH(d, digits) move_rows(cells, moving[d], count, down * (1 << d));
    store_rows(job->planes[k], cells, count, used);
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

#endif
