// Kernels that reduce planes to a boolean or a count.
#ifndef MOONGRID_GRID_KERNELS_REDUCTIONS_H
#define MOONGRID_GRID_KERNELS_REDUCTIONS_H

#include "grid/kernels/vector.h"

// Most planes either have a bit in their first vector or are empty. So that vector is tested alone,
// and the rest in batches.
static bool any(const word *a, size_t n) {
  enum { BATCH = 8 * LANES };
  size_t i = 0;
  if (nonzero(load(a))) return true;
  for (; i + BATCH <= n; i += BATCH) {
    vec bits = {0};
    for (size_t j = 0; j < BATCH; j += LANES) bits |= load(a + i + j);
    if (nonzero(bits)) return true;
  }
  vec bits = {0};
  for (; i < n; i += LANES) bits |= load(a + i);
  return nonzero(bits);
}

static bool equal(const word *a, const word *b, size_t n) {
  for (size_t i = 0; i < n; i += LANES) {
    if (nonzero(load(a + i) ^ load(b + i))) return false;
  }
  return true;
}

static int64_t count_both(const word *a, const word *mask, size_t n) {
  int64_t total = 0;
  for (size_t i = 0; i < n; i += BLOCK_WORDS) {
    EACH(w, BLOCK_WORDS) total += __builtin_popcountll(a[i + w] & mask[i + w]);
  }
  return total;
}

static int64_t recount(uint16_t *tallies, const word *a, size_t stride, patch_run run) {
  int64_t growth = 0;
  for (size_t i = 0; i < run.words; i++) {
    int count = 0;
    for (size_t row = 0, at = run.at + i; row < run.rows; row++, at += stride) {
      count += __builtin_popcountll(a[at]);
    }
    growth += count - tallies[i];
    tallies[i] = (uint16_t)count;
  }
  return growth;
}

#endif
