// Finding blocks, straight runs and pictures.
#ifndef MOONGRID_GRID_OPS_MATCH_H
#define MOONGRID_GRID_OPS_MATCH_H

#include "grid/ops/compare.h"
#include "grid/ops/shape.h"

// The functions that take a `wrap` are given the grid's own. Where the shape is the usual one they
// are inlined with constants, which leaves a few operations for each plane.

// With MG_AND, keeps each cell from which `length` consecutive cells along `step` are all set. With
// MG_OR, does the reverse: sets `length` cells along `step` from each set cell. The length covered
// doubles in each pass.
INLINE void sweep(layout *l, plane *cells, mg_logic op, mg_point step, int length, mg_wrap wrap) {
  for (int done = 1; done < length;) {
    int more = done < length - done ? done : length - done;
    plane_absorb(l, cells, op, plane_shifted(l, *cells, step, op == MG_OR ? more : -more, wrap));
    done += more;
  }
}

OUT_OF_LINE plane matching_anywhere(const mg_grid *grid, mg_point offset) {
  layout *l = grid->layout;
  grid_evaluate(grid);
  plane matched = grid_occupied(grid);
  for (int k = 0; k < grid->depth; k++) {
    plane other = plane_shifted(l, PLANES(grid)[k], offset, -1, grid->wrap);
    plane_apply_gate(l, &matched, STILL_EQUAL, PLANES(grid)[k], other);
    plane_release(l, other);
  }
  return matched;
}

// The tiles that equal the cell `offset` away.
INLINE plane matching_tiles(const mg_grid *grid, mg_point offset, mg_wrap wrap) {
  bool is_near = magnitude(offset.row) <= MARGIN && magnitude(offset.col) <= MARGIN;
  return wrap == MG_CLOSED && is_near ? planes_matching(grid, offset)
                                      : matching_anywhere(grid, offset);
}

// The tiles that start a run of at least `length` along `step`.
INLINE plane run_starts(const mg_grid *grid, mg_point step, int length, mg_wrap wrap) {
  if (length == 1) return grid_occupied(grid);
  plane starts = matching_tiles(grid, step, wrap);
  sweep(grid->layout, &starts, MG_AND, step, length - 1, wrap);
  return starts;
}

// ---- Blocks ----

// A cell is the corner of a block if it starts a vertical run of `rows`, and each cell of that run
// starts a horizontal run of `cols`.
INLINE plane cells_in_blocks(const mg_grid *grid, int rows, int cols, mg_wrap wrap) {
#ifndef SMALL_WORDS
  if (rows == 2 && cols == 2 && wrap == MG_CLOSED) {
    return planes_covering(grid, (const mg_point[]){{0, 1}, {1, 0}, {1, 1}}, 3);
  }
#endif
  layout *l = grid->layout;
  mg_point across = axis_step(MG_HORIZONTAL), down = axis_step(MG_VERTICAL);
  plane cells = run_starts(grid, across, cols, wrap);
  sweep(l, &cells, MG_AND, down, rows, wrap);
  plane_absorb(l, &cells, MG_AND, run_starts(grid, down, rows, wrap));
  sweep(l, &cells, MG_OR, across, cols, wrap);
  sweep(l, &cells, MG_OR, down, rows, wrap);
  return cells;
}

OUT_OF_LINE mg_status any_blocks(mg_grid *out, const mg_grid *grid, int rows, int cols) {
  if (rows < 1 || cols < 1) return MG_BAD_ARGUMENT;
  layout *l = grid->layout;
  bool fits = rows <= l->rows && cols <= l->cols;
  plane cells = fits ? cells_in_blocks(grid, rows, cols, grid->wrap) : plane_retain(plane_zero(l));
  return grid_commit_mask(out, l, grid->wrap, cells);
}

static mg_status grid_blocks(mg_grid *out, const mg_grid *grid, int rows, int cols) {
  if (rows != 2 || cols != 2 || grid->wrap != MG_CLOSED) return any_blocks(out, grid, rows, cols);
  return grid_commit_mask(out, grid->layout, MG_CLOSED, cells_in_blocks(grid, 2, 2, MG_CLOSED));
}

// ---- Runs ----

INLINE plane cells_in_runs(const mg_grid *grid, int length, mg_axis axis, mg_wrap wrap) {
  mg_point step = axis_step(axis);
#ifndef SMALL_WORDS
  if (length == 3 && wrap == MG_CLOSED) {
    return planes_covering(grid, (const mg_point[]){step, {2 * step.row, 2 * step.col}}, 2);
  }
#endif
  plane cells = run_starts(grid, step, length, wrap);
  sweep(grid->layout, &cells, MG_OR, step, length, wrap);
  return cells;
}

OUT_OF_LINE mg_status any_runs(mg_grid *out, const mg_grid *grid, int length, const mg_axis *axes,
                               int count) {
  if (length < 1 || count < 1) return MG_BAD_ARGUMENT;
  for (int i = 0; i < count; i++) {
    if (!IS_UP_TO(MG_ANTIDIAGONAL, axes[i])) return MG_BAD_ARGUMENT;
  }
  layout *l = grid->layout;
  plane cells = plane_retain(plane_zero(l));
  for (int i = 0; i < count; i++) {
    if (length > longest_line(l, axes[i])) continue;
    plane_absorb(l, &cells, MG_OR, cells_in_runs(grid, length, axes[i], grid->wrap));
  }
  return grid_commit_mask(out, l, grid->wrap, cells);
}

static mg_status grid_runs(mg_grid *out, const mg_grid *grid, int length, const mg_axis *axes,
                           int count) {
  bool are_straight = count == 2 && axes[0] == MG_HORIZONTAL && axes[1] == MG_VERTICAL;
  if (length != 3 || !are_straight || grid->wrap != MG_CLOSED)
    return any_runs(out, grid, length, axes, count);
  plane cells = cells_in_runs(grid, 3, MG_HORIZONTAL, MG_CLOSED);
  plane_absorb(grid->layout, &cells, MG_OR, cells_in_runs(grid, 3, MG_VERTICAL, MG_CLOSED));
  return grid_commit_mask(out, grid->layout, MG_CLOSED, cells);
}

// ---- Pictures ----

// The corners from which a picture stays on the board, and does not overlap itself round an edge.
static plane possible_corners(const mg_grid *grid, int height, int width) {
  layout *l = grid->layout;
  if (height > l->rows || width > l->cols) return plane_retain(plane_zero(l));
  mg_point last = {grid->wrap & MG_WRAP_VERTICAL ? 0 : height - 1,
                   grid->wrap & MG_WRAP_HORIZONTAL ? 0 : width - 1};
  return plane_shifted(l, plane_ones(l), last, -1, MG_CLOSED);
}

static bool pattern_is_valid(const mg_pattern *pattern) {
  for (size_t i = 0; i < pattern->count; i++) {
    mg_point at = pattern->cells[i].offset;
    if (at.row < 0 || at.row >= pattern->rows || at.col < 0 || at.col >= pattern->cols)
      return false;
  }
  return pattern->rows >= 1 && pattern->cols >= 1;
}

static mg_status grid_find(mg_grid *covered, mg_grid *corners, const mg_grid *grid,
                           const mg_pattern *pattern) {
  if (!pattern_is_valid(pattern) || !can_receive(corners, grid->layout)) return MG_BAD_ARGUMENT;
  layout *l = grid->layout;
  mg_wrap wrap = grid->wrap;
  const mg_pattern_cell *cells = pattern->cells;
  plane found = possible_corners(grid, pattern->rows, pattern->cols);
  plane cover = plane_retain(plane_zero(l));
  for (size_t i = 0; i < pattern->count && plane_any(l, found); i++) {
    plane equal = compared_cells(grid, MG_EQ, (mg_value){.number = cells[i].value});
    plane_absorb(l, &found, MG_AND, plane_shifted(l, equal, cells[i].offset, -1, wrap));
    plane_release(l, equal);
  }
  for (size_t i = 0; i < pattern->count && plane_any(l, found); i++) {
    plane_absorb(l, &cover, MG_OR, plane_shifted(l, found, cells[i].offset, 1, wrap));
  }
  mg_status status = grid_commit_mask(covered, l, wrap, cover);
  if (status == MG_OK) return grid_commit_mask(corners, l, wrap, found);
  plane_release(l, found);
  return status;
}

#endif
