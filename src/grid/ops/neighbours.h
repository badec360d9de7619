// The neighbours of a mask, sums over neighbours, and neighbourhoods as numbers.
#ifndef MOONGRID_GRID_OPS_NEIGHBOURS_H
#define MOONGRID_GRID_OPS_NEIGHBOURS_H

#include "grid/ops/fill.h"
#include "grid/ops/shape.h"
#include "grid/ops/shift.h"

static plane neighbouring_cells(layout *l, plane cells, const mg_shape *shape, mg_wrap wrap) {
  bool corners;
  if (shape_is_nearest(shape, &corners)) return plane_nearest(l, cells, corners, wrap);
  plane found = plane_retain(plane_zero(l));
  mg_point offset;
  for (int cursor = 0; mg_shape_next(shape, &cursor, &offset);) {
    plane_absorb(l, &found, MG_OR, plane_shifted(l, cells, offset, 1, wrap));
  }
  return found;
}

static mg_status grid_neighbours(mg_grid *out, const mg_grid *mask, const mg_shape *shape) {
  shape = shape_or_cross(shape);
  if (!shape_is_valid(shape)) return MG_BAD_ARGUMENT;
  layout *l = mask->layout;
  plane cells = grid_occupied(mask);
  if (plane_any(l, cells))
    plane_replace(l, &cells, neighbouring_cells(l, cells, shape, mask->wrap));
  return grid_commit_mask(out, l, mask->wrap, cells);
}

static void add_shifted(mg_grid *sum, const mg_grid *grid, mg_point offset) {
  mg_grid term;
  grid_start(&term, grid->layout, grid->wrap);
  shift_planes(&term, grid, offset, grid->wrap);
  term.depth = grid->depth;
  term.is_signed = grid->is_signed;
  accumulate(sum, (mg_value){.grid = &term}, plane_ones(sum->layout), false);
  grid_release(&term);
}

// Sums along the rows and then along the columns, which takes a number of passes linear in the
// radius. The centre cell is subtracted at the end.
static void sum_square(mg_grid *sum, const mg_grid *grid, int radius) {
  mg_grid across;
  grid_start(&across, sum->layout, sum->wrap);
  for (int col = -radius; col <= radius; col++) add_shifted(&across, grid, (mg_point){0, col});
  for (int row = -radius; row <= radius; row++) add_shifted(sum, &across, (mg_point){row, 0});
  accumulate(sum, (mg_value){.grid = grid}, plane_ones(sum->layout), true);
  grid_release(&across);
}

static mg_status grid_neighbour_sum(mg_grid *out, const mg_grid *grid, const mg_shape *shape) {
  shape = shape_or_cross(shape);
  if (!shape_is_valid(shape)) return MG_BAD_ARGUMENT;
  mg_grid sum;
  grid_start(&sum, grid->layout, grid->wrap);
  bool corners;
  mg_point offset;
  if (grid->depth == 1 && !grid->is_signed && shape_is_nearest(shape, &corners)) {
    sum.depth = plane_count_nearest(sum.layout, PLANES(&sum), PLANES(grid)[0], corners, sum.wrap);
  } else if (shape->kind == MG_SQUARE) {
    sum_square(&sum, grid, shape->radius);
  } else {
    for (int cursor = 0; mg_shape_next(shape, &cursor, &offset);) add_shifted(&sum, grid, offset);
  }
  return grid_commit(out, &sum);
}

// Gives a digit for each offset, the last the lowest. A sideways shift round a wrapped edge is the
// slow kind, so the offsets of one column share theirs.
static void shift_into_digits(mg_grid *numbers, plane cells, const mg_point *offsets, int count) {
  layout *l = numbers->layout;
  plane sideways[CELL_BITS];
  for (int i = 0; i < count; i++) {
    mg_point across = {0, offsets[i].col}, down = {offsets[i].row, 0};
    int first = 0;
    while (offsets[first].col != across.col) first++;
    sideways[i] = first < i ? plane_retain(sideways[first])
                            : plane_shifted(l, cells, across, -1, numbers->wrap);
    PLANES(numbers)[count - 1 - i] = plane_shifted(l, sideways[i], down, -1, numbers->wrap);
  }
  for (int i = 0; i < count; i++) plane_release(l, sideways[i]);
  numbers->depth = count;
}

// Each digit is the mask itself, shifted to bring one neighbour onto the cell.
static mg_status grid_neighbourhood_numbers(mg_grid *out, const mg_grid *mask,
                                            const mg_shape *shape) {
  static const mg_point block[] = {{-1, -1}, {-1, 0}, {-1, 1}, {0, -1}, {0, 0},
                                   {0, 1},   {1, -1}, {1, 0},  {1, 1}};
  static const mg_shape whole_block = {MG_OFFSETS, 0, block, sizeof block / sizeof *block};
  if (!shape) shape = &whole_block;
  if (!shape_is_valid(shape)) return MG_BAD_ARGUMENT;
  mg_point offsets[CELL_BITS];
  int count = 0;
  for (int cursor = 0; mg_shape_next(shape, &cursor, &offsets[count]);) {
    if (++count == CELL_BITS) return MG_BAD_ARGUMENT;
  }
  layout *l = mask->layout;
  mg_grid numbers;
  grid_start(&numbers, l, mask->wrap);
  plane cells = grid_occupied(mask);
  shift_into_digits(&numbers, cells, offsets, count);
  plane_release(l, cells);
  return grid_commit(out, &numbers);
}

#endif
