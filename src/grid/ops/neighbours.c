// The neighbours of a mask, and sums over neighbours.
#include <string.h>

#include "grid/ops/shape.h"
#include "grid/storage/grid.h"

// Copies the opposite edges into the spare bits and rows around a plane, where the kernels for the
// nearest cells will find them.
static void add_halo(const layout *l, word *plane, mg_wrap wrap) {
  size_t row_bytes = l->stride * sizeof(word);
  if (wrap & MG_WRAP_VERTICAL) {
    memcpy(plane - l->stride, plane + word_index(l, l->rows - 1, 0), row_bytes);
    memcpy(plane + word_index(l, l->rows, 0), plane, row_bytes);
  }
  if (!(wrap & MG_WRAP_HORIZONTAL)) return;
  word *row = plane - l->stride;
  for (int i = -1; i <= l->rows; i++, row += l->stride) {
    if (row[0] & 1) row[l->cols / WORD_BITS] |= column_bit(l->cols);
    if (row[(l->cols - 1) / WORD_BITS] & column_bit(l->cols - 1)) row[-1] |= column_bit(-1);
  }
}

static void apply_stencil(layout *l, bitplane **out, bitplane *plane, stencil_kind kind,
                          mg_wrap wrap) {
  bitplane *source = plane_retain(plane);
  word *bits = wrap != MG_CLOSED ? plane_edit(l, &source) : NULL;
  if (bits) {
    add_halo(l, bits, wrap);
    source->has_halo = true;
  }
  plane_stencil(l, out, source, (stencil){.kind = kind});
  plane_release(l, source);
}

static bitplane *cells_at_offsets(layout *l, bitplane *plane, const mg_shape *shape, mg_wrap wrap) {
  bitplane *out = plane_retain(l->zero);
  mg_point offset;
  for (int cursor = 0; mg_shape_next(shape, &cursor, &offset);) {
    plane_absorb(l, &out, MG_OR, plane_shifted(l, plane, offset, 1, wrap));
  }
  return out;
}

mg_status mg_neighbours(mg_grid *out, const mg_grid *mask, const mg_shape *shape) {
  shape = shape_or_cross(shape);
  if (!shape_is_valid(shape)) return MG_BAD_ARGUMENT;
  layout *l = mask->layout;
  bitplane *plane = grid_occupied(mask), *result;
  bool corners;
  if (!plane_any(l, plane)) {
    result = plane_retain(l->zero);
  } else if (shape_is_nearest(shape, &corners)) {
    apply_stencil(l, &result, plane, corners ? ANY_OF_8 : ANY_OF_4, mask->wrap);
  } else {
    result = cells_at_offsets(l, plane, shape, mask->wrap);
  }
  plane_release(l, plane);
  return grid_commit_mask(out, l, mask->wrap, result);
}

static void count_nearest(mg_grid *sum, bitplane *plane, bool corners) {
  stencil_kind kind = corners ? COUNT_OF_8 : COUNT_OF_4;
  apply_stencil(sum->layout, sum->plane, plane, kind, sum->wrap);
  sum->depth = stencil_outputs((stencil){.kind = kind});
}

static void add_shifted(mg_grid *sum, const mg_grid *grid, mg_point offset) {
  mg_grid term;
  grid_start_shifted(&term, grid, offset);
  grid_accumulate(sum, (mg_value){.grid = &term}, sum->layout->ones, false);
  grid_release(&term);
}

// Sums along the rows and then along the columns, which takes a number of passes linear in the
// radius. The centre cell is subtracted at the end.
static void sum_square(mg_grid *sum, const mg_grid *grid, int radius) {
  mg_grid across;
  grid_start(&across, sum->layout, sum->wrap);
  for (int col = -radius; col <= radius; col++) add_shifted(&across, grid, (mg_point){0, col});
  for (int row = -radius; row <= radius; row++) add_shifted(sum, &across, (mg_point){row, 0});
  grid_accumulate(sum, (mg_value){.grid = grid}, sum->layout->ones, true);
  grid_release(&across);
}

mg_status mg_neighbour_sum(mg_grid *out, const mg_grid *grid, const mg_shape *shape) {
  shape = shape_or_cross(shape);
  if (!shape_is_valid(shape)) return MG_BAD_ARGUMENT;
  mg_grid sum;
  grid_start(&sum, grid->layout, grid->wrap);
  bool corners;
  mg_point offset;
  if (grid->depth == 1 && !grid->is_signed && shape_is_nearest(shape, &corners)) {
    count_nearest(&sum, grid->plane[0], corners);
  } else if (shape->kind == MG_SQUARE) {
    sum_square(&sum, grid, shape->radius);
  } else {
    for (int cursor = 0; mg_shape_next(shape, &cursor, &offset);) add_shifted(&sum, grid, offset);
  }
  return grid_commit(out, &sum);
}
