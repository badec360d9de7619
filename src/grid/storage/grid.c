// Making, copying, comparing, widening and committing grids.
#include "grid/storage/grid.h"

const char *mg_version(void) {
  return MG_VERSION;
}

const char *mg_status_text(mg_status status) {
  switch (status) {
    case MG_OK: return "no error";
    case MG_NO_MEMORY: return "not enough memory";
    case MG_BAD_SIZE:
      return "a grid has from 1 to 1048576 rows and columns, and at most 1073741824 cells";
    case MG_SIZE_MISMATCH: return "the grids differ in size";
    case MG_OUT_OF_BOUNDS: return "outside the grid";
    case MG_OVERFLOW: return "overflow: a cell holds -2147483648 to 2147483647";
    case MG_DIVISION_BY_ZERO: return "division by zero";
    case MG_BAD_ARGUMENT: return "bad argument";
    case MG_BAD_SIMD: return "no such instruction set on this processor";
    case MG_BAD_INPUT: return "bad input";
    case MG_RULE_FAILED: return "the rule failed";
    case MG_INTERRUPTED: return "interrupted";
  }
  return "unknown status";
}

bool mg_size_allowed(int64_t rows, int64_t cols) {
  return rows >= 1 && cols >= 1 && rows <= MG_MAX_SIDE && cols <= MG_MAX_SIDE &&
         rows * cols <= MG_MAX_CELLS;
}

mg_status grid_start_sized(mg_grid *grid, mg_pool *pool, int64_t rows, int64_t cols) {
  grid_vacate(grid);
  if (!mg_size_allowed(rows, cols)) return MG_BAD_SIZE;
  layout *l = layout_acquire(pool, (int)rows, (int)cols);
  if (!l) {
    pool->out_of_memory = false;
    return MG_NO_MEMORY;
  }
  grid_start(grid, l, MG_CLOSED);
  l->users--;
  return MG_OK;
}

void grid_start_value(mg_grid *grid, const mg_grid *like, mg_value value) {
  if (value.grid) {
    grid_start_copy(grid, value.grid);
    grid->wrap = joint_wrap(like, value.grid);
    return;
  }
  cell_width width = width_of_number(value.number);
  grid_start(grid, like->layout, like->wrap);
  grid->depth = width.depth;
  grid->is_signed = width.is_signed;
  for (int k = 0; k < width.depth; k++) {
    grid->plane[k] = plane_retain(value_bit(like->layout, value, k));
  }
}

mg_status mg_grid_new(mg_grid **grid, mg_pool *pool, int rows, int cols) {
  *grid = pool_alloc(pool, 1, sizeof **grid);
  if (!*grid) return pool_status(pool);
  mg_status status = grid_start_sized(*grid, pool, rows, cols);
  if (status != MG_OK) {
    pool_free(pool, *grid);
    *grid = NULL;
  }
  return status;
}

void mg_grid_free(mg_grid *grid) {
  if (!grid) return;
  mg_pool *pool = grid->layout->pool;
  grid_release(grid);
  pool_free(pool, grid);
}

int mg_rows(const mg_grid *grid) {
  return grid->layout->rows;
}

int mg_cols(const mg_grid *grid) {
  return grid->layout->cols;
}

mg_wrap mg_get_wrap(const mg_grid *grid) {
  return grid->wrap;
}

mg_status mg_set_wrap(mg_grid *grid, mg_wrap wrap) {
  if (!IS_UP_TO(MG_WRAP_BOTH, wrap)) return MG_BAD_ARGUMENT;
  grid->wrap = wrap;
  return MG_OK;
}

mg_pool *mg_grid_pool(const mg_grid *grid) {
  return grid->layout->pool;
}

mg_status mg_copy(mg_grid *out, const mg_grid *grid) {
  if (out == grid) return MG_OK;
  if (!can_receive(out, grid->layout)) return MG_BAD_ARGUMENT;
  grid_release(out);
  grid_start_copy(out, grid);
  return MG_OK;
}

bool mg_equal(const mg_grid *a, const mg_grid *b) {
  if (a->layout != b->layout) return false;
  grid_evaluate(a);
  grid_evaluate(b);
  int depth = width_of_both(width_of_grid(a), width_of_grid(b)).depth;
  for (int k = 0; k < depth; k++) {
    if (!plane_equal(a->layout, grid_bit(a, k), grid_bit(b, k))) return false;
  }
  return true;
}

void grid_widen(mg_grid *grid, cell_width width) {
  bitplane *implied = grid_bit(grid, grid->depth);
  while (grid->depth < width.depth) grid->plane[grid->depth++] = plane_retain(implied);
  grid->is_signed = width.is_signed;
}

bool grid_edit(mg_grid *grid, word *bits[MAX_DEPTH]) {
  grid_evaluate(grid);
  for (int k = 0; k < grid->depth; k++) {
    if (!(bits[k] = plane_edit(grid->layout, &grid->plane[k]))) return false;
  }
  return true;
}

static bool repeats_sign(const mg_grid *grid) {
  if (!grid->is_signed || grid->depth == 1) return false;
  bitplane *top = grid->plane[grid->depth - 1], *next = grid->plane[grid->depth - 2];
  return top == next || (top->bits && next->bits && plane_equal(grid->layout, top, next));
}

void grid_trim(mg_grid *grid) {
  while (grid->depth > 0) {
    bitplane *top = grid->plane[grid->depth - 1];
    if (top->bits && !plane_any(grid->layout, top)) {
      grid->is_signed = false;
    } else if (!repeats_sign(grid)) {
      return;
    }
    plane_release(grid->layout, top);
    grid->depth--;
  }
}

static bool is_too_deep(const mg_grid *grid) {
  return grid->depth - grid->is_signed >= CELL_BITS;
}

mg_status grid_finish(mg_grid *out, mg_grid *result, mg_status status) {
  if (!result->layout) return status;
  if (pool_status(result->layout->pool) != MG_OK) status = MG_NO_MEMORY;
  if (!can_receive(out, result->layout)) status = MG_BAD_ARGUMENT;
  if (status == MG_OK) {
    if (is_too_deep(result)) grid_evaluate(result);
    grid_trim(result);
    if (is_too_deep(result)) status = MG_OVERFLOW;
  }
  if (status == MG_OK && out) {
    grid_move(out, result);
  } else {
    grid_release(result);
  }
  return status;
}

mg_status grid_commit(mg_grid *out, mg_grid *result) {
  return grid_finish(out, result, MG_OK);
}

mg_status grid_commit_mask(mg_grid *out, layout *l, mg_wrap wrap, bitplane *plane) {
  mg_status status = pool_status(l->pool);
  if (!can_receive(out, l)) status = MG_BAD_ARGUMENT;
  if (status != MG_OK || !out) {
    plane_release(l, plane);
    return status;
  }
  grid_release(out);
  grid_start(out, l, wrap);
  out->plane[out->depth++] = plane;
  return MG_OK;
}

bitplane *grid_union(const mg_grid *grid) {
  layout *l = grid->layout;
  bitplane *plane = plane_retain(grid_bit(grid, 0));
  for (int k = 1; k < grid->depth; k += 2) {
    plane_apply_gate(l, &plane, GATE_ANY, grid->plane[k], grid_bit(grid, k + 1));
  }
  return plane;
}
