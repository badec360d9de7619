// Shifts, and masks of rectangles.
#ifndef MOONGRID_GRID_OPS_SHIFT_H
#define MOONGRID_GRID_OPS_SHIFT_H

#include "grid/storage/plane.h"

INLINE void start_shifted_by(mg_grid *result, const mg_grid *grid, mg_point offset, mg_wrap wrap) {
  layout *l = grid->layout;
  int depth = grid->depth;
  grid_evaluate(grid);
  grid_start(result, l, wrap);
  for (int k = 0; k < depth; k++)
    PLANES(result)[k] = plane_shifted(l, PLANES(grid)[k], offset, 1, wrap);
  result->depth = depth;
  result->is_signed = grid->is_signed;
}

// A closed board gets a loop of its own, which works out the shift once for all the planes.
INLINE void start_shifted(mg_grid *result, const mg_grid *grid, mg_point offset) {
  grid->wrap == MG_CLOSED ? start_shifted_by(result, grid, offset, MG_CLOSED)
                          : start_shifted_by(result, grid, offset, grid->wrap);
}

static mg_status grid_shift(mg_grid *out, const mg_grid *grid, mg_point offset) {
  mg_grid result;
  start_shifted(&result, grid, offset);
  return grid_commit(out, &result);
}

static int clamp(int64_t position, int least, int most) {
  return position < least ? least : position > most ? most : (int)position;
}

static mg_status grid_rect_mask(mg_grid *out, const mg_grid *like, mg_rect rect) {
  layout *l = like->layout;
  int row = clamp(rect.row, 0, l->rows), col = clamp(rect.col, 0, l->cols);
  mg_rect part = {row, col, clamp((int64_t)rect.row + rect.rows, row, l->rows) - row,
                  clamp((int64_t)rect.col + rect.cols, col, l->cols) - col};
  return grid_commit_mask(out, l, like->wrap, plane_rect(l, part));
}

#endif
