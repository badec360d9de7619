// Shifts, and masks of rectangles.
#ifndef MOONGRID_GRID_OPS_SHIFT_H
#define MOONGRID_GRID_OPS_SHIFT_H

#include "grid/storage/plane.h"

INLINE void shift_planes(mg_grid *result, const mg_grid *grid, mg_point offset, mg_wrap wrap) {
  grid_evaluate(grid);
  layout *l = grid->layout;
  for (int k = 0, depth = grid->depth; k < depth; k++)
    PLANES(result)[k] = plane_shifted(l, PLANES(grid)[k], offset, 1, wrap);
}

INLINE mg_status shift_with_wrap(mg_grid *out, const mg_grid *grid, mg_point offset, mg_wrap wrap) {
  mg_grid spare, *result = start_result(out, &spare, grid->layout);
  if (!result) return MG_BAD_ARGUMENT;
  shift_planes(result, grid, offset, wrap);
  return finish_result(out, result, wrap, width_of_grid(grid));
}

OUT_OF_LINE mg_status shift_anyhow(mg_grid *out, const mg_grid *grid, mg_point offset) {
  return shift_with_wrap(out, grid, offset, grid->wrap);
}

static mg_status grid_shift(mg_grid *out, const mg_grid *grid, mg_point offset) {
  bool is_usual = grid->wrap == MG_CLOSED && out->layout == grid->layout;
  return is_usual ? shift_with_wrap(out, grid, offset, MG_CLOSED) : shift_anyhow(out, grid, offset);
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
