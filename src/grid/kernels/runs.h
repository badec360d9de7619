// The loops over runs that count bits, which only some instruction sets do in one step.
#ifndef MOONGRID_GRID_KERNELS_RUNS_H
#define MOONGRID_GRID_KERNELS_RUNS_H

#include "grid/kernels/run_sets.h"

static int32_t count_runs(const run_sets *runs) {
  int32_t count = 0;
  for (size_t at = 0; at < runs->words; at++) {
    runs->runs_before[at] = count;
    count += count_bits(runs->starts[at]);
  }
  return count;
}

static int32_t join_runs(const run_sets *runs, const word *joined, ptrdiff_t bits) {
  int32_t unions = 0;
  for (size_t at = 0; at < runs->words; at++) {
    for (word cells = joined[at]; cells; cells &= cells - 1) {
      size_t cell = at * WORD_BITS + (size_t)__builtin_ctzll(cells);
      unions += set_join(runs->parent, run_at(runs, cell), run_at(runs, cell + (size_t)bits));
    }
  }
  return unions;
}

#endif
