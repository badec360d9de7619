// Planes as formulas, worked out as late as possible and many at a time.
//
// Whatever goes cell by cell is a circuit of gates, each any Boolean function of three planes. A
// stencil is the other kind of formula: it reads the cells around each cell of one stored plane.
// On a large board neither is computed when it is asked for. The plane stays pending, which pays
// in three ways:
//
// - A gate whose inputs are pending gates takes over their inputs, as long as three are enough.
//   So on a board of up to three planes, any chain of comparisons, sums and fills is one gate for
//   each plane of the result, and what is constant, such as a carry that cannot occur, is none.
// - What nobody reads is never computed.
// - When bits are needed, the whole circuit runs over one strip of the board after another. Only
//   the planes that still have an owner are stored; the others never leave the first-level cache.
//   A function of a neighbour count, the heart of most cellular automata, never leaves the
//   registers.
//
// A plane never changes while a formula reads it, so none of this can be told from the results.
#ifndef MOONGRID_GRID_STORAGE_FORMULA_H
#define MOONGRID_GRID_STORAGE_FORMULA_H

#include "grid/storage/bitplane.h"

// The function `table` of three planes, where the table is written as in `GATE_A & ~GATE_B`.
bitplane *plane_gate(layout *l, int table, bitplane *a, bitplane *b, bitplane *c);

// Gives stencil_outputs(how) planes.
void plane_stencil(layout *l, bitplane **out, bitplane *source, stencil how);

// Stores those of `planes` that are pending, all in one pass. The caller owns each.
void planes_evaluate(layout *l, bitplane *const *planes, int count);

static inline const word *plane_bits(layout *l, bitplane *plane) {
  if (!plane->bits) planes_evaluate(l, &plane, 1);
  return plane->bits;
}

#endif
