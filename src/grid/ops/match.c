// Finding blocks, straight runs and pictures.
#include <stdlib.h>

#include "grid/storage/cells.h"

static const mg_point axis_steps[] = {[MG_HORIZONTAL] = {0, 1},
                                      [MG_VERTICAL] = {1, 0},
                                      [MG_DIAGONAL] = {1, 1},
                                      [MG_ANTIDIAGONAL] = {1, -1}};

// With MG_AND, keeps each cell from which `length` consecutive cells along `step` are all set. With
// MG_OR, does the reverse: sets `length` cells along `step` from each set cell. The length covered
// doubles in each pass.
static void sweep(const mg_grid *like, bitplane **plane, mg_logic op, mg_point step, int length) {
  for (int done = 1; done < length;) {
    int more = done < length - done ? done : length - done;
    int times = op == MG_OR ? more : -more;
    plane_absorb(like->layout, plane, op,
                 plane_shifted(like->layout, *plane, step, times, like->wrap));
    done += more;
  }
}

// ---- Small shapes on a closed board, which have kernels of their own ----

static bitplane *match_near(const mg_grid *grid, const near_offsets *near) {
  layout *l = grid->layout;
  const word *bits[MAX_DEPTH];
  grid_bits(grid, bits);
  bitplane *matched = plane_new(l);
  if (!matched) return plane_retain(l->zero);
  bool any = l->kernels->match(matched->bits, bits, grid->depth, near, l->words);
  matched->content = any ? SOME_CELLS : NO_CELLS;
  return matched;
}

// Finds the tiles that equal the cells at all the offsets, and gives them together with those
// cells.
static bitplane *cover_near(const mg_grid *grid, const near_offsets *near) {
  layout *l = grid->layout;
  bitplane *matched = match_near(grid, near);
  bitplane *covered = matched->content == NO_CELLS ? NULL : plane_new(l);
  if (!covered) return matched;
  l->kernels->cover(covered->bits, matched->bits, near, l->words);
  covered->content = SOME_CELLS;
  plane_release(l, matched);
  return covered;
}

// ---- Any shape and any edges ----

bitplane *grid_matching(const mg_grid *grid, mg_point offset) {
  layout *l = grid->layout;
  if (grid->wrap == MG_CLOSED && abs(offset.row) <= MARGIN && abs(offset.col) <= MARGIN) {
    return match_near(grid, &(near_offsets){1, {bits_to(l->stride, offset)}});
  }
  grid_evaluate(grid);
  bitplane *matched = grid_occupied(grid);
  for (int k = 0; k < grid->depth; k++) {
    bitplane *other = plane_shifted(l, grid->plane[k], offset, -1, grid->wrap);
    plane_apply_gate(l, &matched, GATE_A & ~(GATE_B ^ GATE_C), grid->plane[k], other);
    plane_release(l, other);
  }
  return matched;
}

// The tiles that start a run of at least `length` along `step`.
static bitplane *run_starts(const mg_grid *grid, mg_point step, int length) {
  if (length == 1) return grid_occupied(grid);
  bitplane *starts = grid_matching(grid, step);
  sweep(grid, &starts, MG_AND, step, length - 1);
  return starts;
}

// A cell is the corner of a block if it starts a vertical run of `rows`, and each cell of that run
// starts a horizontal run of `cols`.
static bitplane *any_blocks(const mg_grid *grid, int rows, int cols) {
  mg_point across = axis_steps[MG_HORIZONTAL], down = axis_steps[MG_VERTICAL];
  bitplane *plane = run_starts(grid, across, cols);
  sweep(grid, &plane, MG_AND, down, rows);
  plane_absorb(grid->layout, &plane, MG_AND, run_starts(grid, down, rows));
  sweep(grid, &plane, MG_OR, across, cols);
  sweep(grid, &plane, MG_OR, down, rows);
  return plane;
}

mg_status mg_blocks(mg_grid *out, const mg_grid *grid, int rows, int cols) {
  if (rows < 1 || cols < 1) return MG_BAD_ARGUMENT;
  layout *l = grid->layout;
  bitplane *plane;
  if (rows > l->rows || cols > l->cols) {
    plane = plane_retain(l->zero);
  } else if (rows == 2 && cols == 2 && grid->wrap == MG_CLOSED) {
    ptrdiff_t down = bits_to(l->stride, axis_steps[MG_VERTICAL]);
    plane = cover_near(grid, &(near_offsets){3, {1, down, down + 1}});
  } else {
    plane = any_blocks(grid, rows, cols);
  }
  return grid_commit_mask(out, l, grid->wrap, plane);
}

// An upper bound on the length of a line of cells along `axis`. It is exact if the line wraps
// round.
static int longest_line(const layout *l, mg_axis axis) {
  if (axis == MG_HORIZONTAL) return l->cols;
  if (axis == MG_VERTICAL) return l->rows;
  int divisor = l->rows;
  for (int rest = l->cols; rest > 0;) {
    int next = divisor % rest;
    divisor = rest;
    rest = next;
  }
  return l->rows / divisor * l->cols;
}

static bitplane *runs_along(const mg_grid *grid, int length, mg_axis axis) {
  layout *l = grid->layout;
  mg_point step = axis_steps[axis];
  if (length == 3 && grid->wrap == MG_CLOSED) {
    ptrdiff_t next = bits_to(l->stride, step);
    return cover_near(grid, &(near_offsets){2, {next, 2 * next}});
  }
  if (length > longest_line(l, axis)) return plane_retain(l->zero);
  bitplane *plane = run_starts(grid, step, length);
  sweep(grid, &plane, MG_OR, step, length);
  return plane;
}

mg_status mg_runs(mg_grid *out, const mg_grid *grid, int length, const mg_axis *axes, int count) {
  if (length < 1 || count < 1) return MG_BAD_ARGUMENT;
  for (int i = 0; i < count; i++) {
    if (!IS_UP_TO(MG_ANTIDIAGONAL, axes[i])) return MG_BAD_ARGUMENT;
  }
  layout *l = grid->layout;
  bitplane *plane = plane_retain(l->zero);
  for (int i = 0; i < count; i++) plane_absorb(l, &plane, MG_OR, runs_along(grid, length, axes[i]));
  return grid_commit_mask(out, l, grid->wrap, plane);
}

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
  mg_point step = axis_steps[axis], back = {-step.row, -step.col};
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

// The corners from which a picture stays on the board, and does not overlap itself round an edge.
static bitplane *possible_corners(const mg_grid *grid, const mg_pattern *pattern) {
  layout *l = grid->layout;
  if (pattern->rows > l->rows || pattern->cols > l->cols) return plane_retain(l->zero);
  int rows = grid->wrap & MG_WRAP_VERTICAL ? l->rows : l->rows - pattern->rows + 1;
  int cols = grid->wrap & MG_WRAP_HORIZONTAL ? l->cols : l->cols - pattern->cols + 1;
  return plane_rect(l, (mg_rect){0, 0, rows, cols});
}

static bool pattern_is_valid(const mg_pattern *pattern) {
  for (size_t i = 0; i < pattern->count; i++) {
    mg_point at = pattern->cells[i].offset;
    if (at.row < 0 || at.row >= pattern->rows || at.col < 0 || at.col >= pattern->cols)
      return false;
  }
  return pattern->rows >= 1 && pattern->cols >= 1;
}

mg_status mg_find(mg_grid *covered, mg_grid *corners, const mg_grid *grid,
                  const mg_pattern *pattern) {
  if (!pattern_is_valid(pattern) || !can_receive(corners, grid->layout)) return MG_BAD_ARGUMENT;
  layout *l = grid->layout;
  mg_wrap wrap = grid->wrap;
  const mg_pattern_cell *cells = pattern->cells;
  bitplane *found = possible_corners(grid, pattern), *cover = plane_retain(l->zero);
  for (size_t i = 0; i < pattern->count && plane_any(l, found); i++) {
    bitplane *equal = grid_compared(grid, MG_EQ, (mg_value){.number = cells[i].value});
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
