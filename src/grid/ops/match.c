// Finding blocks, straight runs and pictures.
#include <stdlib.h>

#include "grid/storage/cells.h"

static const mg_point axis_steps[] = {[MG_HORIZONTAL] = {0, 1},
                                      [MG_VERTICAL] = {1, 0},
                                      [MG_DIAGONAL] = {1, 1},
                                      [MG_ANTIDIAGONAL] = {1, -1}};

// With MG_AND, keeps the cells that start `length` of the plane's cells in a row along `step`. With
// MG_OR, does the reverse: draws such a row from each cell. The length covered doubles each pass.
static void sweep(const mg_grid *like, bitplane **plane, mg_logic op, mg_point step, int length) {
  for (int done = 1; done < length;) {
    int more = done < length - done ? done : length - done;
    int times = op == MG_OR ? more : -more;
    plane_absorb(like->frame, plane, op,
                 plane_shifted(like->frame, *plane, step, times, like->wrap));
    done += more;
  }
}

// ---- Small shapes on a closed board, which have kernels of their own ----

static bitplane *match_near(const mg_grid *grid, const near_offsets *near) {
  frame *f = grid->frame;
  const word *bits[MAX_DEPTH];
  grid_bits(grid, bits);
  bitplane *matched = plane_new(f);
  if (!matched) return plane_retain(f->zero);
  bool any = f->kernels->match(matched->bits, bits, grid->depth, near, f->words);
  matched->content = any ? SOME_CELLS : NO_CELLS;
  return matched;
}

// The cells of every place where a tile equals those at the offsets.
static bitplane *cover_near(const mg_grid *grid, const near_offsets *near) {
  frame *f = grid->frame;
  bitplane *matched = match_near(grid, near);
  bitplane *covered = matched->content == NO_CELLS ? NULL : plane_new(f);
  if (!covered) return matched;
  f->kernels->cover(covered->bits, matched->bits, near, f->words);
  covered->content = SOME_CELLS;
  plane_release(f, matched);
  return covered;
}

// ---- Any shape and any edges ----

bitplane *grid_matching(const mg_grid *grid, mg_point offset) {
  frame *f = grid->frame;
  if (grid->wrap == MG_CLOSED && abs(offset.row) <= MARGIN && abs(offset.col) <= MARGIN) {
    return match_near(grid, &(near_offsets){1, {bits_to(f->stride, offset)}});
  }
  grid_evaluate(grid);
  bitplane *matched = grid_occupied(grid);
  for (int k = 0; k < grid->depth; k++) {
    bitplane *other = plane_shifted(f, grid->plane[k], offset, -1, grid->wrap);
    plane_apply_gate(f, &matched, GATE_A & ~(GATE_B ^ GATE_C), grid->plane[k], other);
    plane_release(f, other);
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

// A block is a column of row runs whose first cells form a run too.
static bitplane *any_blocks(const mg_grid *grid, int rows, int cols) {
  mg_point across = axis_steps[MG_HORIZONTAL], down = axis_steps[MG_VERTICAL];
  bitplane *plane = run_starts(grid, across, cols);
  sweep(grid, &plane, MG_AND, down, rows);
  plane_absorb(grid->frame, &plane, MG_AND, run_starts(grid, down, rows));
  sweep(grid, &plane, MG_OR, across, cols);
  sweep(grid, &plane, MG_OR, down, rows);
  return plane;
}

mg_status mg_blocks(mg_grid *out, const mg_grid *grid, int rows, int cols) {
  if (rows < 1 || cols < 1) return MG_BAD_ARGUMENT;
  frame *f = grid->frame;
  bitplane *plane;
  if (rows > f->rows || cols > f->cols) {
    plane = plane_retain(f->zero);
  } else if (rows == 2 && cols == 2 && grid->wrap == MG_CLOSED) {
    ptrdiff_t down = bits_to(f->stride, axis_steps[MG_VERTICAL]);
    plane = cover_near(grid, &(near_offsets){3, {1, down, down + 1}});
  } else {
    plane = any_blocks(grid, rows, cols);
  }
  return grid_commit_mask(out, f, grid->wrap, plane);
}

// A bound on the cells in one line, and exactly their number when the line is a ring.
static int longest_line(const frame *f, mg_axis axis) {
  if (axis == MG_HORIZONTAL) return f->cols;
  if (axis == MG_VERTICAL) return f->rows;
  int divisor = f->rows;
  for (int rest = f->cols; rest > 0;) {
    int next = divisor % rest;
    divisor = rest;
    rest = next;
  }
  return f->rows / divisor * f->cols;
}

static bitplane *runs_along(const mg_grid *grid, int length, mg_axis axis) {
  frame *f = grid->frame;
  mg_point step = axis_steps[axis];
  if (length == 3 && grid->wrap == MG_CLOSED) {
    ptrdiff_t next = bits_to(f->stride, step);
    return cover_near(grid, &(near_offsets){2, {next, 2 * next}});
  }
  if (length > longest_line(f, axis)) return plane_retain(f->zero);
  bitplane *plane = run_starts(grid, step, length);
  sweep(grid, &plane, MG_OR, step, length);
  return plane;
}

mg_status mg_runs(mg_grid *out, const mg_grid *grid, int length, const mg_axis *axes, int count) {
  if (length < 1 || count < 1) return MG_BAD_ARGUMENT;
  for (int i = 0; i < count; i++) {
    if (!IS_UP_TO(MG_ANTIDIAGONAL, axes[i])) return MG_BAD_ARGUMENT;
  }
  frame *f = grid->frame;
  bitplane *plane = plane_retain(f->zero);
  for (int i = 0; i < count; i++) plane_absorb(f, &plane, MG_OR, runs_along(grid, length, axes[i]));
  return grid_commit_mask(out, f, grid->wrap, plane);
}

// Moves `cell` one step if the same value lies there.
static bool follow(const mg_grid *grid, const int32_t *cells, mg_point *cell, mg_point step) {
  const frame *f = grid->frame;
  mg_point next = *cell;
  if (!step_cell(f, grid->wrap, &next, step)) return false;
  if (cells[cell_index(f, next)] != cells[cell_index(f, *cell)]) return false;
  *cell = next;
  return true;
}

static void measure_run(const mg_grid *grid, const int32_t *cells, int32_t *lengths, mg_point cell,
                        mg_axis axis) {
  mg_point step = axis_steps[axis], back = {-step.row, -step.col};
  int most = longest_line(grid->frame, axis), length = 1;
  mg_point last = cell;
  while (length < most && follow(grid, cells, &cell, back)) length++;
  while (length < most && follow(grid, cells, &last, step)) length++;
  for (int i = 0; i < length; i++) {
    lengths[cell_index(grid->frame, cell)] = length;
    step_cell(grid->frame, grid->wrap, &cell, step);
  }
}

mg_status mg_run_lengths(mg_grid *out, const mg_grid *grid, mg_axis axis) {
  if (!IS_UP_TO(MG_ANTIDIAGONAL, axis)) return MG_BAD_ARGUMENT;
  frame *f = grid->frame;
  int32_t *cells = cells_of(grid);
  int32_t *lengths = pool_alloc_zeroed(f->pool, cell_count(f), sizeof *lengths);
  for (mg_point cell = {0, 0}; cells && lengths && cell.row < f->rows; cell.row++) {
    for (cell.col = 0; cell.col < f->cols; cell.col++) {
      int32_t i = cell_index(f, cell);
      if (cells[i] && !lengths[i]) measure_run(grid, cells, lengths, cell, axis);
    }
  }
  mg_status status = cells_commit(out, grid, lengths);
  pool_free(f->pool, cells);
  pool_free(f->pool, lengths);
  return status;
}

// The corners from which a picture stays on the board, and does not overlap itself round an edge.
static bitplane *possible_corners(const mg_grid *grid, const mg_pattern *pattern) {
  frame *f = grid->frame;
  if (pattern->rows > f->rows || pattern->cols > f->cols) return plane_retain(f->zero);
  int rows = grid->wrap & MG_WRAP_VERTICAL ? f->rows : f->rows - pattern->rows + 1;
  int cols = grid->wrap & MG_WRAP_HORIZONTAL ? f->cols : f->cols - pattern->cols + 1;
  return plane_rect(f, (mg_rect){0, 0, rows, cols});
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
  if (!pattern_is_valid(pattern) || !can_receive(corners, grid->frame)) return MG_BAD_ARGUMENT;
  frame *f = grid->frame;
  mg_wrap wrap = grid->wrap;
  const mg_pattern_cell *cells = pattern->cells;
  bitplane *found = possible_corners(grid, pattern), *cover = plane_retain(f->zero);
  for (size_t i = 0; i < pattern->count && plane_any(f, found); i++) {
    bitplane *equal = grid_compared(grid, MG_EQ, (mg_value){.number = cells[i].value});
    plane_absorb(f, &found, MG_AND, plane_shifted(f, equal, cells[i].offset, -1, wrap));
    plane_release(f, equal);
  }
  for (size_t i = 0; i < pattern->count && plane_any(f, found); i++) {
    plane_absorb(f, &cover, MG_OR, plane_shifted(f, found, cells[i].offset, 1, wrap));
  }
  mg_status status = grid_commit_mask(covered, f, wrap, cover);
  if (status == MG_OK) return grid_commit_mask(corners, f, wrap, found);
  plane_release(f, found);
  return status;
}
