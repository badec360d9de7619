// What every kind of gravity shares: working copies of a grid and the layers that it carries,
// turned so that the floor is where the algorithm wants it, and put back all together or not at
// all.
#ifndef MOONGRID_PILE_H
#define MOONGRID_PILE_H

#include "grid/storage/cells.h"

typedef struct {
  frame *frame;  // of the turned grids
  bool transposed, flipped;
  mg_axis flip_axis;
  bitplane *fixed, *holes;
  bitplane *tiles;  // what may move: not 0, not fixed, not in a hole
  int count;
  mg_grid layers[1 + MG_MAX_CARRY];  // the grid itself comes first
} pile;

static inline bool is_vertical(mg_direction direction) {
  return direction == MG_UP || direction == MG_DOWN;
}

// What is wrong with the arguments of a fall, if anything. pile_start checks this too.
mg_status fall_status(const mg_grid *grid, const mg_fall *fall);

// Turns the layers so that they fall towards `floor`, and leaves no plane pending. On failure there
// is nothing to release.
mg_status pile_start(pile *p, const mg_grid *grid, const mg_fall *fall, mg_direction floor);

// Turns another grid as the pile was turned, and back.
mg_status pile_turn(const pile *p, mg_grid *out, const mg_grid *grid);
mg_status pile_turn_back(const pile *p, mg_grid *out, const mg_grid *grid);

enum { MAX_PILE_PLANES = 1 + (1 + MG_MAX_CARRY) * CELL_BITS };

// Lists the bits of all that moves, the tiles first, as plane_edit gives them. Returns their
// number.
int pile_edit(pile *p, word *bits[MAX_PILE_PLANES]);

// For the algorithms that go cell by cell. A move map gives for each cell the index of the cell
// whose value it receives, or NOTHING. It starts as "everything stays", and is NULL when starved.
enum { NOTHING = -1 };
int32_t *pile_new_moves(const pile *p);

// Applies the map, which may be NULL, to every layer and frees it.
mg_status pile_apply_moves(pile *p, int32_t *moves);

// Releases the pile, after storing its layers if `status` is MG_OK and the pool has not starved.
mg_status pile_finish(pile *p, mg_grid *grid, const mg_fall *fall, mg_status status);

#endif
