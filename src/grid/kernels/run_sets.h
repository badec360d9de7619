// The horizontal runs of cells in a plane, numbered in the order of their bits, and sets of them.
// groups/regions.h explains their use.
#ifndef MOONGRID_GRID_KERNELS_RUN_SETS_H
#define MOONGRID_GRID_KERNELS_RUN_SETS_H

#include "grid/kernels/kernels.h"

typedef struct run_sets {
  const word *starts;    // the first cell of each run
  size_t words;          // in that plane; any number
  int32_t *runs_before;  // by word: how many runs start in earlier words
  int32_t *parent;       // by run: itself if it is the root of its set, or else an earlier run
} run_sets;

// The run of the cell at bit `cell`, which must be in one: the last to start there or before.
INLINE int32_t run_at(const run_sets *runs, size_t cell) {
  word up_to_cell = runs->starts[cell / WORD_BITS] << (~cell % WORD_BITS);
  return runs->runs_before[cell / WORD_BITS] + count_bits(up_to_cell) - 1;
}

// Few paths are longer than two steps, and a root is its own parent. So two steps are taken without
// asking whether they are needed, which leaves a branch that the processor can predict.
INLINE int32_t set_root(int32_t *parent, int32_t run) {
  do {
    run = parent[run] = parent[parent[run]];
  } while (parent[run] != run);
  return run;
}

// Gives whether the two runs were in different sets.
INLINE bool set_join(int32_t *parent, int32_t a, int32_t b) {
  a = set_root(parent, a);
  b = set_root(parent, b);
  parent[a > b ? a : b] = a > b ? b : a;
  return a != b;
}

#endif
