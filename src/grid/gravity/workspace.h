// For the kinds of gravity that are written for one direction: working copies of a grid and the
// layers that it carries. They are transposed or flipped so that tiles fall in the direction that
// the algorithm is written for, and at the end either all of them are stored back or none is.
#ifndef MOONGRID_GRID_GRAVITY_WORKSPACE_H
#define MOONGRID_GRID_GRAVITY_WORKSPACE_H

#include "grid/ops/shape.h"
#include "grid/storage/cells.h"

// A grid, the layers that it carries, and one more that a primitive may add.
enum { MAX_FALLING_LAYERS = 2 + MG_MAX_CARRY };

typedef struct {
  mg_grid grid;  // of one plane
  const word *bits;
} workspace_mask;

typedef struct {
  layout *layout;  // of the working copies
  bool transposed, flipped;
  mg_axis flip_axis;
  workspace_mask fixed, holes;
  workspace_mask tiles, gaps;  // the other cells: those that are not 0, and those that are
  int count;
  mg_grid layers[MAX_FALLING_LAYERS];  // the grid itself comes first
} workspace;

static inline bool is_vertical(mg_direction direction) {
  return direction == MG_UP || direction == MG_DOWN;
}

// What is wrong with the arguments of a fall, if anything.
INLINE mg_status validate_fall(const mg_grid *grid, const mg_fall *fall) {
  if (!IS_UP_TO(MG_RIGHT, fall->direction) || !IS_UP_TO(MG_MAX_CARRY, fall->carry_count) ||
      fall->limit < 0) {
    return MG_BAD_ARGUMENT;
  }
  bool sizes_match = grid_sizes_match(grid, fall->fixed) && grid_sizes_match(grid, fall->holes);
  for (int i = 0; i < fall->carry_count; i++) sizes_match &= grid_sizes_match(grid, fall->carry[i]);
  return sizes_match ? MG_OK : MG_SIZE_MISMATCH;
}

INLINE bool carries_nothing(const mg_fall *fall) {
  for (int i = 0; i < fall->carry_count; i++) {
    if (fall->carry[i]->depth > 0) return false;
  }
  return true;
}

// Makes the working copies, oriented so that they fall towards `floor`, and leaves no plane
// pending. The arguments must be valid. On failure there is nothing to release.
mg_status workspace_start(workspace *ws, const mg_grid *grid, const mg_fall *fall,
                          mg_direction floor);

// These give another grid the orientation of the working copies, and undo that.
mg_status workspace_orient(const workspace *ws, mg_grid *out, const mg_grid *grid);
mg_status workspace_orient_back(const workspace *ws, mg_grid *out, const mg_grid *grid);

enum { MAX_WORKSPACE_PLANES = 1 + MAX_FALLING_LAYERS * CELL_BITS };

// Puts in `bits` the writable bits of the mask of tiles, and then of every plane of every layer, as
// grid_edit gives them. Returns their number.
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
