// Making, copying, comparing and widening grids of any form.
#include "grid/storage/grid.h"

#include "grid/storage/plane.h"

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
  return is_size_allowed(rows, cols);
}

mg_status grid_start_sized(mg_grid *grid, mg_pool *pool, int64_t rows, int64_t cols) {
  grid_vacate(grid);
  if (!mg_size_allowed(rows, cols)) return MG_BAD_SIZE;
  layout *l = layout_find(pool, (int)rows, (int)cols);
  if (!l) {
    pool->out_of_memory = false;
    return MG_NO_MEMORY;
  }
  grid_start(grid, l, MG_CLOSED);
  return MG_OK;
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
  grid_assign(out, grid);
  return MG_OK;
}

bool mg_equal(const mg_grid *a, const mg_grid *b) {
  return grids_equal(a, b);
}

void grid_widen(mg_grid *grid, cell_width width) {
  int words = small_words(grid->layout);
  for (int k = grid->depth; k < width.depth; k++) {
    if (grid->is_large) grid->plane[k] = plane_retain(grid_bit(grid, k));
    for (int at = 0; at < words; at++) grid->words[k * words + at] = small_word(grid, k, at);
  }
  if (width.depth > grid->depth) grid->depth = width.depth;
  grid->is_signed = width.is_signed;
}

void grid_bits(const mg_grid *grid, const word *bits[MAX_DEPTH]) {
  size_t words = grid->layout->words;
  grid_evaluate(grid);
  for (int k = 0; k < grid->depth; k++, plane_by_plane()) {
    bits[k] = grid->is_large ? grid->plane[k]->bits : grid->words + (size_t)k * words;
  }
}

bool grid_edit(mg_grid *grid, word **bits) {
  layout *l = grid->layout;
  grid_evaluate(grid);
  for (int k = 0; k < grid->depth; k++) {
    bits[k] = grid->is_large ? plane_edit(l, &grid->plane[k]) : grid->words + (size_t)k * l->words;
    if (!bits[k]) return false;
  }
  return true;
}

bool grid_edit_rect(mg_grid *grid, word **bits, mg_rect rect) {
  if (!grid->layout->may_track) return grid_edit(grid, bits);
  grid_evaluate(grid);
  for (int k = 0; k < grid->depth; k++) {
    bits[k] = plane_edit_rect(grid->layout, &grid->plane[k], rect);
    if (!bits[k]) return false;
  }
  return true;
}

const word *grid_start_mask(mg_grid *grid, const mg_grid *like, const mg_grid *mask,
                            bool if_absent) {
  layout *l = like->layout;
  if (like->is_large) {
    grid_start_plane(grid, l, like->wrap, mask_plane(mask, if_absent ? l->ones : l->zero));
    return plane_bits(l, grid->plane[0]);
  }
  grid_start(grid, l, like->wrap);
  grid->depth = 1;
  for (int at = 0; at < l->small_words; at++) {
    word cells = !mask && if_absent ? l->staying_down[at] : 0;
    for (int k = 0; mask && k < mask->depth; k++) cells |= small_word(mask, k, at);
    grid->words[at] = cells;
  }
  return grid->words;
}

// ---- Large grids ----

void large_grid_release(mg_grid *grid) {
  for (int k = grid->depth; k-- > 0;) plane_release(grid->layout, grid->plane[k]);
  grid->layout->users--;
}

void large_grid_retain(mg_grid *grid, const mg_grid *source) {
  grid->depth = source->depth;
  grid->is_signed = source->is_signed;
  for (int k = 0; k < source->depth; k++) grid->plane[k] = plane_retain(source->plane[k]);
}

void large_grid_evaluate(const mg_grid *grid) {
  planes_evaluate(grid->layout, grid->plane, grid->depth);
}

// Both planes must be stored.
static bool planes_equal(layout *l, plane a, plane b) {
  if (a == b) return true;
  return l->history ? tracked_bits_equal(l, a->bits, b->bits)
                    : l->kernels->equal(a->bits, b->bits, l->words);
}

bool large_grids_equal(const mg_grid *a, const mg_grid *b) {
  grid_evaluate(a);
  grid_evaluate(b);
  int depth = width_of_both(width_of_grid(a), width_of_grid(b)).depth;
  for (int k = 0; k < depth; k++) {
    if (!planes_equal(a->layout, grid_bit(a, k), grid_bit(b, k))) return false;
  }
  return true;
}

static bool repeats_sign(const mg_grid *grid) {
  if (!grid->is_signed || grid->depth == 1) return false;
  plane top = grid->plane[grid->depth - 1], next = grid->plane[grid->depth - 2];
  return top == next || (top->bits && next->bits && planes_equal(grid->layout, top, next));
}

void large_grid_trim(mg_grid *grid) {
  while (grid->depth > 0) {
    plane top = grid->plane[grid->depth - 1];
    if (top->bits && !plane_any(grid->layout, top)) {
      grid->is_signed = false;
    } else if (!repeats_sign(grid)) {
      return;
    }
    plane_release(grid->layout, top);
    grid->depth--;
  }
}
