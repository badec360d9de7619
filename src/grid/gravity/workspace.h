// What every kind of gravity shares: working copies of a grid and the layers that it carries. They
// are transposed or flipped so that tiles fall in the direction that the algorithm is written for,
// and at the end either all of them are stored back or none is.
#ifndef MOONGRID_GRID_GRAVITY_WORKSPACE_H
#define MOONGRID_GRID_GRAVITY_WORKSPACE_H

#include "grid/storage/cells.h"

typedef struct {
  layout *layout;  // of the working copies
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

// Makes the working copies, oriented so that they fall towards `floor`, and leaves no plane
// pending. On failure there is nothing to release.
mg_status workspace_start(workspace *ws, const mg_grid *grid, const mg_fall *fall,
                          mg_direction floor);

// These give another grid the orientation of the working copies, and undo that.
mg_status workspace_orient(const workspace *ws, mg_grid *out, const mg_grid *grid);
mg_status workspace_orient_back(const workspace *ws, mg_grid *out, const mg_grid *grid);

enum { MAX_WORKSPACE_PLANES = 1 + (1 + MG_MAX_CARRY) * CELL_BITS };

// Puts in `bits` the writable bits of the mask of tiles, and then of every plane of every layer, as
// plane_edit gives them. Returns their number.
int workspace_edit(workspace *ws, word *bits[MAX_WORKSPACE_PLANES]);

// For the algorithms that go cell by cell. A move map gives for each cell the index of the cell
// whose value it receives, or NOTHING. In a new one each cell keeps its value. NULL when out of
// memory.
enum { NOTHING = -1 };
int32_t *workspace_new_moves(const workspace *ws);

// Applies the map, which may be NULL, to every layer and frees it.
mg_status workspace_apply_moves(workspace *ws, int32_t *moves);

// Releases the workspace. First stores its layers back, if `status` is MG_OK and memory has not run
// out.
mg_status workspace_finish(workspace *ws, mg_grid *grid, const mg_fall *fall, mg_status status);

#endif
