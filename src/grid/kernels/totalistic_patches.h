// The loop of totalistic.h for scattered patches. Most are far narrower than a vector, so each lane
// goes down a patch of its own.
#ifndef MOONGRID_GRID_KERNELS_TOTALISTIC_PATCHES_H
#define MOONGRID_GRID_KERNELS_TOTALISTIC_PATCHES_H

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

// A word for each lane, and the words on either side of it.
typedef struct {
  vec before, here, after;
} word_triple;

#if defined(TARGET_AVX2)
// Two words from each of two places.
INLINE __m256i load_pairs(const word *low, const word *high) {
  return _mm256_loadu2_m128i((const __m128i *)high, (const __m128i *)low);
}

INLINE word_triple gather_triple(const word *words, const size_t at[LANES]) {
  const word *p[LANES];
  EACH(lane, LANES) {
    p[lane] = words + at[lane];
    __asm__("" : "+r"(p[lane]));  // or the compiler keeps a register for each load
  }
  __m256i even = load_pairs(p[0] - 1, p[2] - 1), odd = load_pairs(p[1] - 1, p[3] - 1);
  return (word_triple){(vec)_mm256_unpacklo_epi64(even, odd), (vec)_mm256_unpackhi_epi64(even, odd),
                       (vec)_mm256_unpackhi_epi64(load_pairs(p[0], p[2]), load_pairs(p[1], p[3]))};
}
#else
INLINE word_triple gather_triple(const word *words, const size_t at[LANES]) {
  return (word_triple){gather(words - 1, at), gather(words, at), gather(words + 1, at)};
}
#endif

INLINE row_sums sums_of_triple(word_triple words, bool corners) {
  return sums_of(shifted_in(words.here, words.before, 1), words.here,
                 shifted_in(words.after, words.here, WORD_BITS - 1), corners);
}

// `is_own_input` says that the job's `other` plane and `previous` are both its `in`, as they are
// when each step follows from the last. Then nothing is gathered twice. Gives, for each row, the
// bits that differ from `previous`.
INLINE void walk_down_group(totalistic_job j, const vec *c, const patch_group *g,
                            const word *previous, vec *differing, bool is_own_input, bool corners,
                            bool is_sparse) {
  size_t at[LANES];
  EACH(lane, LANES) at[lane] = g->at[lane];
  vec inside = gather(j.inside, g->column);
  small_sum above = sums_of_triple(gather_triple(j.in - j.stride, at), corners).others;
  word_triple words = gather_triple(j.in, at);
  row_sums here = sums_of_triple(words, corners);
  for (size_t row = 0, rows = g->rows, offset = 0; row < rows; row++, offset += j.stride) {
    vec other = is_own_input ? words.here : gather(j.other + offset, at);
    vec old = is_own_input ? words.here : gather(previous + offset, at);
    words = gather_triple(j.in + offset + j.stride, at);
    row_sums below = sums_of_triple(words, corners);
    vec bits = inside & decide(c, above, here.own, below.others, other, is_sparse);
    EACH(lane, LANES) j.out[offset + at[lane]] = bits[lane];
    differing[row] = bits ^ old;
    above = here.others;
    here = below;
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
  vec differing[BAND_ROWS];
  for (size_t row = g->rows; row < BAND_ROWS; row++) differing[row] = (vec){0};
  if (!job->corners) {
    walk_down_group(*job, c, g, previous, differing, false, false, false);
  } else if (job->other != job->in || previous != job->in) {
    walk_down_group(*job, c, g, previous, differing, false, true, false);
  } else if (has_sparse_table(job)) {
    walk_down_group(*job, c, g, previous, differing, true, true, true);
  } else {
    walk_down_group(*job, c, g, previous, differing, true, true, false);
  }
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
    for (size_t i = 0; i < run->words; i++) {
      g.at[g.count] = run->at + i;
      g.patch[g.count] = run->patch + i;
      g.column[g.count] = run->column + i;
      if (++g.count == LANES) run_group(job, coefficients, &g, previous, changed);
    }
  }
  if (g.count > 0) run_group(job, coefficients, &g, previous, changed);
}

#endif
