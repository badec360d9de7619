// The length of the run that each tile is in, a cell at a time.
#include "grid/ops/shape.h"
#include "grid/storage/cells.h"

// Moves `cell` one step if the same value lies there.
static bool follow(const mg_grid *grid, const int32_t *cells, mg_point *cell, mg_point step) {
  const layout *l = grid->layout;
  mg_point next = *cell;
  if (!step_cell(l, grid->wrap, &next, step)) return false;
  if (cells[cell_index(l, next)] != cells[cell_index(l, *cell)]) return false;
  *cell = next;
  return true;
}

static void measure_run(const mg_grid *grid, const int32_t *cells, int32_t *lengths, mg_point cell,
                        mg_axis axis) {
  mg_point step = axis_step(axis), back = {-step.row, -step.col};
  int most = longest_line(grid->layout, axis), length = 1;
  mg_point last = cell;
  while (length < most && follow(grid, cells, &cell, back)) length++;
  while (length < most && follow(grid, cells, &last, step)) length++;
  for (int i = 0; i < length; i++) {
    lengths[cell_index(grid->layout, cell)] = length;
    step_cell(grid->layout, grid->wrap, &cell, step);
  }
}

mg_status mg_run_lengths(mg_grid *out, const mg_grid *grid, mg_axis axis) {
  if (!IS_UP_TO(MG_ANTIDIAGONAL, axis)) return MG_BAD_ARGUMENT;
  layout *l = grid->layout;
  int32_t *cells = cells_of(grid);
  int32_t *lengths = pool_alloc_zeroed(l->pool, cell_count(l), sizeof *lengths);
  for (mg_point cell = {0, 0}; cells && lengths && cell.row < l->rows; cell.row++) {
    for (cell.col = 0; cell.col < l->cols; cell.col++) {
      int32_t i = cell_index(l, cell);
      if (cells[i] && !lengths[i]) measure_run(grid, cells, lengths, cell, axis);
    }
  }
  mg_status status = cells_commit(out, grid, lengths);
  pool_free(l->pool, cells);
  pool_free(l->pool, lengths);
  return status;
}
