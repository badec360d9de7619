// The loop of totalistic.h for scattered patches. Most are far narrower than a vector, so each lane
// goes down a patch of its own.
#ifndef MOONGRID_GRID_KERNELS_TOTALISTIC_PATCHES_H
#define MOONGRID_GRID_KERNELS_TOTALISTIC_PATCHES_H

#include <limits.h>

#include "grid/kernels/totalistic.h"

// Patches with the same number of rows. `at` is where each starts in a plane.
typedef struct {
  size_t at[LANES], patch[LANES], column[LANES];
  size_t rows;
  int count;
} patch_group;

INLINE vec gather(const word *words, const size_t at[LANES]) {
  vec v = {0};
  EACH(lane, LANES) v[lane] = words[at[lane]];
  return v;
}

// Sixteen bytes for each lane, from one byte before its word. So one load fetches the word with the
// cell on each side of it.
typedef struct {
  vec low, high;
} windows;

INLINE const void *window_of(const word *at) {
  __asm__("" : "+r"(at));  // or the compiler keeps a register for each load
  return (const char *)at - 1;
}

#if defined(TARGET_AVX2) || defined(TARGET_AVX512)
// The windows of lanes 0 and 2.
INLINE __m256i load_two_windows(const word *words, const size_t *at) {
  return _mm256_loadu2_m128i(window_of(words + at[2]), window_of(words + at[0]));
}
#endif

INLINE windows gather_windows(const word *words, const size_t at[LANES]) {
#if defined(TARGET_AVX512)
  __m512i pairs[2];
  EACH(i, 2) {
    pairs[i] = _mm512_inserti64x4(_mm512_castsi256_si512(load_two_windows(words, at + i)),
                                  load_two_windows(words, at + i + 4), 1);
  }
  return (windows){(vec)_mm512_unpacklo_epi64(pairs[0], pairs[1]),
                   (vec)_mm512_unpackhi_epi64(pairs[0], pairs[1])};
#elif defined(TARGET_AVX2)
  __m256i even = load_two_windows(words, at), odd = load_two_windows(words, at + 1);
  return (windows){(vec)_mm256_unpacklo_epi64(even, odd), (vec)_mm256_unpackhi_epi64(even, odd)};
#else
  vec even, odd;
  memcpy(&even, window_of(words + at[0]), sizeof even);
  memcpy(&odd, window_of(words + at[1]), sizeof odd);
  return (windows){{even[0], odd[0]}, {even[1], odd[1]}};
#endif
}

// For each cell of the lanes' words, the cell `right` columns from it.
INLINE vec cells_at(windows w, int right) {
  return shifted_in(w.high, w.low, WORD_BITS - CHAR_BIT - right);
}

INLINE row_sums sums_of_windows(windows w, bool corners) {
  return sums_of(cells_at(w, -1), cells_at(w, 0), cells_at(w, 1), corners);
}

// `is_own_input` says that the job's `other` plane and `previous` are both its `in`, as they are
// when each step follows from the last. Then nothing is gathered twice. Gives, for each row, the
// new bits and those that differ from `previous`.
INLINE void walk_down_group(totalistic_job j, const vec *c, const patch_group *g,
                            const word *previous, vec *made, vec *differing, bool is_own_input,
                            bool corners, bool is_sparse) {
  size_t at[LANES];
  EACH(lane, LANES) at[lane] = g->at[lane];
  vec inside = gather(j.inside, g->column);
  small_sum above = sums_of_windows(gather_windows(j.in - j.stride, at), corners).others;
  windows words = gather_windows(j.in, at);
  row_sums here = sums_of_windows(words, corners);
  for (size_t row = 0, rows = g->rows, offset = 0; row < rows; row++, offset += j.stride) {
    vec other = is_own_input ? cells_at(words, 0) : gather(j.other + offset, at);
    vec old = is_own_input ? cells_at(words, 0) : gather(previous + offset, at);
    words = gather_windows(j.in + offset + j.stride, at);
    row_sums below = sums_of_windows(words, corners);
    vec bits = inside & decide(c, above, here.own, below.others, other, is_sparse);
    made[row] = bits;
    differing[row] = bits ^ old;
    above = here.others;
    here = below;
  }
}

INLINE void store_lane(word *out, const vec *made, int lane, size_t rows, size_t stride) {
#pragma GCC unroll 16
  for (size_t row = 0; row < rows; row++, out += stride) *out = made[row][lane];
}

// Patch by patch, since stores in the walk would need a register for each lane's place. All but the
// last band have a number of rows that is known here.
INLINE void store_group(const patch_group *g, const vec *made, size_t stride, word *out) {
  for (int lane = 0; lane < g->count; lane++) {
    g->rows == BAND_ROWS ? store_lane(out + g->at[lane], made, lane, BAND_ROWS, stride)
                         : store_lane(out + g->at[lane], made, lane, g->rows, stride);
  }
}

// The columns that differ in any of rows `first` to `end - 1`.
INLINE vec any_row(const vec *differing, size_t first, size_t end) {
  vec columns = {0};
  for (size_t row = first; row < end; row++) columns |= differing[row];
  return columns;
}

INLINE vec sides_near_lanes(vec columns) {
  return ((vec)(columns << (WORD_BITS - MARGIN) != 0) & 1) | ((vec)(columns != 0) & 2) |
         ((vec)(columns >> (WORD_BITS - MARGIN) != 0) & 4);
}

INLINE void mark_group(const patch_group *g, const vec *differing, size_t stride, word *changed) {
  vec top = sides_near_lanes(any_row(differing, 0, MARGIN));
  vec any = sides_near_lanes(any_row(differing, 0, BAND_ROWS));
  vec bottom = sides_near_lanes(any_row(differing, BAND_ROWS - MARGIN, BAND_ROWS));
  for (int lane = 0; lane < g->count; lane++) {
    if (!any[lane]) continue;
    mark_sides(changed, g->patch[lane] - stride, top[lane]);
    mark_sides(changed, g->patch[lane], any[lane]);
    mark_sides(changed, g->patch[lane] + stride, bottom[lane]);
  }
}

// Lanes that have no patch repeat the first. Leaves the group empty.
static void run_group(const totalistic_job *job, const vec *c, patch_group *g, const word *previous,
                      word *changed) {
  for (int lane = g->count; lane < LANES; lane++) {
    g->at[lane] = g->at[0];
    g->column[lane] = g->column[0];
  }
  vec made[BAND_ROWS], differing[BAND_ROWS];
  for (size_t row = g->rows; row < BAND_ROWS; row++) differing[row] = (vec){0};
  if (!job->corners) {
    walk_down_group(*job, c, g, previous, made, differing, false, false, false);
  } else if (job->other != job->in || previous != job->in) {
    walk_down_group(*job, c, g, previous, made, differing, false, true, false);
  } else if (has_sparse_table(job)) {
    walk_down_group(*job, c, g, previous, made, differing, true, true, true);
  } else {
    walk_down_group(*job, c, g, previous, made, differing, true, true, false);
  }
  store_group(g, made, job->stride, job->out);
  mark_group(g, differing, job->stride, changed);
  g->count = 0;
}

static void totalistic_patches(const totalistic_job *job, const patch_run *runs, size_t count,
                               const word *previous, word *changed) {
  vec coefficients[TERMS];
  find_coefficients(coefficients, job->table);
  patch_group g = {.count = 0};
  for (const patch_run *run = runs; run < runs + count; run++) {
    if (g.count > 0 && g.rows != run->rows) run_group(job, coefficients, &g, previous, changed);
    g.rows = run->rows;
    g.at[g.count] = run->at;
    g.patch[g.count] = run->patch;
    g.column[g.count] = run->column;
    if (++g.count == LANES) run_group(job, coefficients, &g, previous, changed);
  }
  if (g.count > 0) run_group(job, coefficients, &g, previous, changed);
}

#endif
