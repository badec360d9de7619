// What every kind of gravity shares: working copies of a grid and the layers that it carries,
// turned so that the floor is where the algorithm wants it, and put back all together or not at
// all.
#ifndef MOONGRID_GRID_GRAVITY_WORKSPACE_H
#define MOONGRID_GRID_GRAVITY_WORKSPACE_H

#include "grid/storage/cells.h"

typedef struct {
  layout *layout;  // of the turned grids
  bool transposed, flipped;
  mg_axis flip_axis;
  bitplane *fixed, *holes;
  bitplane *tiles;  // what may move: not 0, not fixed, not in a hole
  int count;
  mg_grid layers[1 + MG_MAX_CARRY];  // the grid itself comes first
} workspace;

static inline bool is_vertical(mg_direction direction) {
  return direction == MG_UP || direction == MG_DOWN;
}

// What is wrong with the arguments of a fall, if anything. workspace_start checks this too.
mg_status validate_fall(const mg_grid *grid, const mg_fall *fall);

// Turns the layers so that they fall towards `floor`, and leaves no plane pending. On failure there
// is nothing to release.
mg_status workspace_start(workspace *ws, const mg_grid *grid, const mg_fall *fall, mg_direction floor);

// Turns another grid as the workspace was turned, and back.
mg_status workspace_orient(const workspace *ws, mg_grid *out, const mg_grid *grid);
mg_status workspace_orient_back(const workspace *ws, mg_grid *out, const mg_grid *grid);

enum { MAX_WORKSPACE_PLANES = 1 + (1 + MG_MAX_CARRY) * CELL_BITS };

// Lists the bits of all that moves, the tiles first, as plane_edit gives them. Returns their
// number.
int workspace_edit(workspace *ws, word *bits[MAX_WORKSPACE_PLANES]);

// For the algorithms that go cell by cell. A move map gives for each cell the index of the cell
// whose value it receives, or NOTHING. It starts as "everything stays", and is NULL when starved.
enum { NOTHING = -1 };
int32_t *workspace_new_moves(const workspace *ws);

// Applies the map, which may be NULL, to every layer and frees it.
mg_status workspace_apply_moves(workspace *ws, int32_t *moves);

// Releases the workspace, after storing its layers if `status` is MG_OK and the pool has not starved.
mg_status workspace_finish(workspace *ws, mg_grid *grid, const mg_fall *fall, mg_status status);

#endif
