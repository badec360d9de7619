// Vertical gravity for a short board whose rows are one word, with AVX2.
//
// AVX2 cannot cheaply move every row to another lane. So the board is cut into bands of equal
// height, one for each lane, and vector `i` holds row `i` of every band. The row beneath is then
// simply the vector before, and only the rows that cross into another band change lanes. Bands and
// their rows count from the floor.
#ifndef MOONGRID_GRID_KERNELS_BANDED_FALLS_H
#define MOONGRID_GRID_KERNELS_BANDED_FALLS_H

#include <limits.h>

#include "grid/kernels/vector.h"

enum { BANDED_DIGITS = 6, TALLEST_BAND = 16, FEWEST_BANDED_ROWS = 7 };

// Always a constant, so that the loops over it are unrolled.
typedef struct {
  int count;   // LANES, or CELL_LANES if a row fits in half a word
  int height;  // a power of two, and at least LANES
  bool down;
} bands;

// `v` with every band moved `distance` bands away from the floor, or towards it if that is
// negative. The distance is a power of two, and less than the number of bands.
INLINE vec bands_moved(bands b, vec v, int distance) {
  int bytes = distance * (VECTOR_BYTES / b.count);
  __m256i all = (__m256i)v;
  __m256i up = _mm256_permute2x128_si256(all, all, 0x08);
  __m256i down = _mm256_permute2x128_si256(all, all, 0x81);
  switch (bytes) {
    case 4: return (vec)_mm256_alignr_epi8(all, up, 12);
    case 8: return (vec)_mm256_alignr_epi8(all, up, 8);
    case -4: return (vec)_mm256_alignr_epi8(down, all, 4);
    case -8: return (vec)_mm256_alignr_epi8(down, all, 8);
    default: return (vec)(bytes > 0 ? up : down);
  }
}

// ---- From planes to bands and back, a square of LANES by LANES words at a time ----

INLINE void transpose_lanes(vec v[LANES]) {
  __m256i even_first = _mm256_unpacklo_epi64((__m256i)v[0], (__m256i)v[1]);
  __m256i odd_first = _mm256_unpackhi_epi64((__m256i)v[0], (__m256i)v[1]);
  __m256i even_last = _mm256_unpacklo_epi64((__m256i)v[2], (__m256i)v[3]);
  __m256i odd_last = _mm256_unpackhi_epi64((__m256i)v[2], (__m256i)v[3]);
  v[0] = (vec)_mm256_permute2x128_si256(even_first, even_last, 0x20);
  v[1] = (vec)_mm256_permute2x128_si256(odd_first, odd_last, 0x20);
  v[2] = (vec)_mm256_permute2x128_si256(even_first, even_last, 0x31);
  v[3] = (vec)_mm256_permute2x128_si256(odd_first, odd_last, 0x31);
}

// The index in a plane of a band's row. Here `row` counts from the band's top row on the board.
INLINE size_t row_index(bands b, int band, int row) {
  return (size_t)(b.down ? b.count - 1 - band : band) * (size_t)b.height + (size_t)row;
}

INLINE int from_floor(bands b, int row) {
  return b.down ? b.height - 1 - row : row;
}

// The bands may have more rows than the plane. Those have neither tiles nor gaps.
INLINE vec load_within(const word *plane, size_t at, size_t n) {
  return at < n ? load(plane + at) : (vec){0};
}

INLINE void store_within(word *plane, size_t at, size_t n, vec v) {
  if (at < n) store(plane + at, v);
}

INLINE void load_bands(bands b, vec *board, const word *plane, size_t n) {
  EACH(square, b.height / LANES) {
    int row = square * LANES;
    vec v[LANES];
    EACH(i, LANES) {
      v[i] = load_within(plane, row_index(b, i * b.count / LANES, row), n);
      if (b.count > LANES) v[i] |= load_within(plane, row_index(b, 2 * i + 1, row), n) << HALF_BITS;
    }
    transpose_lanes(v);
    EACH(i, LANES) board[from_floor(b, row + i)] = v[i];
  }
}

INLINE void store_bands(bands b, word *plane, const vec *board, size_t n) {
  EACH(square, b.height / LANES) {
    int row = square * LANES;
    vec v[LANES];
    EACH(i, LANES) v[i] = board[from_floor(b, row + i)];
    transpose_lanes(v);
    EACH(i, LANES) {
      store_within(plane, row_index(b, i * b.count / LANES, row), n,
                   b.count > LANES ? v[i] & UINT32_MAX : v[i]);
      if (b.count > LANES) store_within(plane, row_index(b, 2 * i + 1, row), n, v[i] >> HALF_BITS);
    }
  }
}

// ---- Falling ----

// A count for each column of each band, as binary digits.
typedef struct {
  vec digit[BANDED_DIGITS];
} counts;

// The gaps of each band that lie above all its fixed cells.
INLINE counts count_in_bands(bands b, const vec *gaps, const vec *fixed) {
  counts sum = {0};
  EACH(i, b.height) {
    vec carry = gaps[i];
    EACH(d, BANDED_DIGITS) {
      if (1 << d > i + 1) break;
      vec old = sum.digit[d] & ~fixed[i];
      sum.digit[d] = old ^ carry;
      carry &= old;
    }
  }
  return sum;
}

// The gaps beneath each band, down to the floor or a fixed cell. This is a prefix sum whose span
// doubles in each pass. `open` holds the columns with nothing fixed in the span.
INLINE counts count_beneath(bands b, const vec *gaps, const vec *fixed) {
  counts sum = count_in_bands(b, gaps, fixed);
  vec open = ~(vec){0};
  EACH(i, b.height) open &= ~fixed[i];
  EACH(pass, __builtin_ctz(b.count)) {
    vec carry = {0};
    int digits = __builtin_ctz(b.height) + pass + 1;
    EACH(d, digits) {
      vec own = sum.digit[d], lower = bands_moved(b, own, 1 << pass) & open;
      sum.digit[d] = own ^ lower ^ carry;
      carry = (own & lower) | (carry & (own ^ lower));
    }
    if (digits < BANDED_DIGITS) sum.digit[digits] = carry;
    open &= bands_moved(b, open, 1 << pass);
  }
  EACH(d, BANDED_DIGITS) sum.digit[d] = bands_moved(b, sum.digit[d], 1);
  return sum;
}

// Puts the next digit of each cell's distance in `odd`, and keeps only every second gap. `parity`
// is that digit of the count beneath each band.
INLINE void take_digit(bands b, vec *odd, vec *gaps, const vec *fixed, vec parity) {
  EACH(i, b.height) {
    odd[i] = parity = (parity ^ gaps[i]) & ~fixed[i];
    gaps[i] &= ~parity;
  }
}

// Moves the cells of `odd` towards the floor by `distance` rows, a power of two.
INLINE void move_in_bands(bands b, vec *cells, const vec *odd, int distance) {
  vec leaving[TALLEST_BAND];
  EACH(i, b.height) leaving[i] = cells[i] & odd[i];
  EACH(i, b.height) {
    int from = i + distance;
    vec arriving = leaving[from % b.height];
    if (from >= b.height) arriving = bands_moved(b, arriving, -(from / b.height));
    cells[i] = (cells[i] ^ leaving[i]) | arriving;
  }
}

INLINE void fall_in_bands(const fall_job *job, bands b) {
  const int digits = __builtin_ctz(b.count * b.height);
  const size_t n = job->n;
  vec gaps[TALLEST_BAND], fixed[TALLEST_BAND], odd[BANDED_DIGITS][TALLEST_BAND];
  load_bands(b, gaps, job->gaps, n);
  load_bands(b, fixed, job->fixed, n);
  counts beneath = count_beneath(b, gaps, fixed);
  EACH(d, digits) take_digit(b, odd[d], gaps, fixed, beneath.digit[d]);
  for (int k = 1; k < job->count; k++) {
    word *plane = job->planes[k];
    vec cells[TALLEST_BAND];
    load_bands(b, cells, plane, n);
    EACH(d, digits) move_in_bands(b, cells, odd[d], 1 << d);
    store_bands(b, plane, cells, n);
  }
}

INLINE bool fall_if_fits(const fall_job *job, int count, int height) {
  if (job->rows > count * height || job->cols > VECTOR_BYTES * CHAR_BIT / count) return false;
  if (job->direction == MG_DOWN) {
    fall_in_bands(job, (bands){count, height, true});
  } else {
    fall_in_bands(job, (bands){count, height, false});
  }
  return true;
}

// Tries the cheapest bands first. A board of very few rows is quicker a row at a time.
static bool fall_if_short(const fall_job *job) {
  if (job->stride > 1 || job->rows < FEWEST_BANDED_ROWS) return false;
  return fall_if_fits(job, LANES, 4) || fall_if_fits(job, CELL_LANES, 4) ||
         fall_if_fits(job, LANES, 8) || fall_if_fits(job, CELL_LANES, 8) ||
         fall_if_fits(job, LANES, TALLEST_BAND);
}

#endif
