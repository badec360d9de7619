// A neighbour count and a function of it in one loop, with nothing stored in between.
#ifndef MOONGRID_GRID_KERNELS_TOTALISTIC_H
#define MOONGRID_GRID_KERNELS_TOTALISTIC_H

#include "grid/kernels/gates.h"
#include "grid/kernels/stencils.h"

// The function is known only at run time, so it is put in algebraic normal form: an exclusive or of
// products of the other plane's bit and the count's digits. Each product has a coefficient, which
// is a vector of all 0 or all 1.
enum { TERMS = 2 * COUNTS, TERMS_BELOW_FOUR = 8 };

INLINE void find_coefficients(vec coefficients[TERMS], uint32_t table) {
  static const uint32_t without[] = {0x55555555, 0x33333333, 0x0F0F0F0F, 0x00FF00FF, 0x0000FFFF};
  for (int variable = 0; variable < 5; variable++) {
    table ^= (table & without[variable]) << (1 << variable);
  }
  for (int i = 0; i < TERMS; i++) coefficients[i] = all_if(table >> i & 1);
}

INLINE vec term(vec constant, vec factor, vec variable) {
  return FUNCTION_OF_THREE(GATE_A ^ (GATE_B & GATE_C), constant, factor, variable);
}

INLINE vec eight_terms(const vec *c, vec other, vec ones, vec twos) {
  return term(term(term(c[0], c[1], other), term(c[2], c[3], other), ones),
              term(term(c[4], c[5], other), term(c[6], c[7], other), ones), twos);
}

// What a row adds to the counts of its own cells, and of those above and below.
typedef struct {
  small_sum own, others;
} row_sums;

INLINE row_sums sums_of(vec left, vec here, vec right, bool corners) {
  return (row_sums){{left ^ right, left & right},
                    corners ? add_three(left, here, right) : (small_sum){here, {0}}};
}

INLINE row_sums sums_of_row(const word *at, bool corners) {
  return sums_of(west(at), load(at), east(at), corners);
}

// `is_sparse` says that four neighbours or more always give 0, which saves half of the terms.
INLINE vec decide(const vec *c, small_sum above, small_sum beside, small_sum below, vec other,
                  bool is_sparse) {
  small_sum ones = add_three(above.ones, beside.ones, below.ones);
  small_sum twos = add_three(above.twos, beside.twos, below.twos);
  vec two = ones.twos ^ twos.ones, carry = ones.twos & twos.ones;
  vec few = eight_terms(c, other, ones.ones, two);
  if (is_sparse) return few & ~(carry | twos.twos);
  vec some = term(few, eight_terms(c + TERMS_BELOW_FOUR, other, ones.ones, two), carry ^ twos.twos);
  return term(some, term(c[TERMS - 2], c[TERMS - 1], other), carry & twos.twos);
}

// Goes down a band of rows, one vector wide, so that each row is summed only once. The hardware
// prefetcher cannot follow strides this long, so the next band is prefetched here, from `ahead` on.
INLINE vec walk_down(const totalistic_job *j, const vec *c, size_t at, size_t rows, size_t ahead,
                     bool corners, bool is_sparse) {
  vec inside = load(j->inside + at % j->stride), found = {0};
  small_sum above = sums_of_row(j->in + at - j->stride, corners).others;
  row_sums here = sums_of_row(j->in + at, corners);
  for (; rows > 0; rows--, at += j->stride, ahead += LANES) {
    __builtin_prefetch(j->in + ahead);
    __builtin_prefetch(j->out + ahead, 1);
    row_sums below = sums_of_row(j->in + at + j->stride, corners);
    vec bits = inside & decide(c, above, here.own, below.others, load(j->other + at), is_sparse);
    store(j->out + at, bits);
    found |= bits;
    above = here.others;
    here = below;
  }
  return found;
}

// Rows that are shorter than a vector are taken as one flat array, and each is summed three times.
INLINE vec walk_along(const totalistic_job *j, const vec *c, bool corners, bool is_sparse) {
  vec found = {0};
  for (size_t at = 0; at < j->rows * j->stride; at += LANES) {
    small_sum above = sums_of_row(j->in + at - j->stride, corners).others;
    small_sum below = sums_of_row(j->in + at + j->stride, corners).others;
    small_sum own = sums_of_row(j->in + at, corners).own;
    vec bits = load(j->inside + at) & decide(c, above, own, below, load(j->other + at), is_sparse);
    store(j->out + at, bits);
    found |= bits;
  }
  return found;
}

// The last vector of a row overlaps the one before it, and writes the same bits there. If a row's
// last word holds only spare bits, it is left out and then zeroed.
INLINE bool totalistic_as(totalistic_job j, bool corners, bool is_sparse) {
  enum { BAND = 32 };
  vec coefficients[TERMS], found = {0};
  find_coefficients(coefficients, j.table);
  size_t width = j.stride - (j.inside[j.stride - 1] == 0);
  if (width < LANES) return nonzero(walk_along(&j, coefficients, corners, is_sparse));
  for (size_t row = 0; row < j.rows; row += BAND) {
    size_t rows = j.rows - row < BAND ? j.rows - row : BAND;
    for (size_t w = 0; w < width; w += LANES) {
      size_t at = row * j.stride + (w + LANES < width ? w : width - LANES);
      size_t ahead = row + 3 * (size_t)BAND <= j.rows ? (row + BAND) * j.stride + w * BAND : 0;
      found |= walk_down(&j, coefficients, at, rows, ahead, corners, is_sparse);
    }
    for (size_t i = 1; width < j.stride && i <= rows; i++) j.out[(row + i) * j.stride - 1] = 0;
  }
  return nonzero(found);
}

INLINE bool has_sparse_table(const totalistic_job *job) {
  return job->table >> TERMS_BELOW_FOUR == 0;
}

static bool totalistic(const totalistic_job *job) {
  if (!job->corners) return totalistic_as(*job, false, false);
  return has_sparse_table(job) ? totalistic_as(*job, true, true) : totalistic_as(*job, true, false);
}

#endif
