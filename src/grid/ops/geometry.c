// Moving a grid's cells about: shifts, reflections, rotations and windows.
#include <string.h>

#include "grid/storage/cells.h"

void grid_start_shifted(mg_grid *grid, const mg_grid *source, mg_point offset) {
  layout *l = source->layout;
  grid_evaluate(source);
  grid_start_copy(grid, source);
  for (int k = 0; k < grid->depth; k++) {
    plane_replace(l, &grid->plane[k], plane_shifted(l, source->plane[k], offset, 1, source->wrap));
  }
}

mg_status mg_shift(mg_grid *out, const mg_grid *grid, mg_point offset) {
  mg_grid result;
  grid_start_shifted(&result, grid, offset);
  return grid_commit(out, &result);
}

static mg_status check_path(layout *l, const mg_point *path, size_t length) {
  bitplane *visited = plane_blank(l);
  mg_status status = pool_status(l->pool);
  for (size_t i = 0; visited && status == MG_OK && i < length; i++) {
    if (!on_board(l, path[i])) {
      status = MG_OUT_OF_BOUNDS;
    } else if (plane_has(l, visited->bits, path[i])) {
      status = MG_BAD_ARGUMENT;
    } else {
      plane_put(l, visited->bits, path[i]);
    }
  }
  plane_release(l, visited);
  return status;
}

mg_status mg_shift_along(mg_grid *out, const mg_grid *grid, const mg_point *path, size_t length,
                         int64_t distance) {
  mg_grid result;
  grid_start_copy(&result, grid);
  mg_status status = check_path(grid->layout, path, length);
  for (size_t i = 0; status == MG_OK && i < length; i++) {
    size_t to = (i + (size_t)(distance % (int64_t)length + (int64_t)length)) % length;
    int32_t value;
    status = mg_get(grid, path[i], &value);
    if (status == MG_OK) status = mg_set(&result, path[to], value);
  }
  return grid_finish(out, &result, status);
}

// Writes one plane of a result, which starts as all 0, from the same plane of the source.
typedef void plane_writer(const layout *to, word *out, const layout *from, const word *in,
                          mg_point corner);

// Rewrites every plane of `grid` into a grid of the size of `window`.
static mg_status redraw(mg_grid *out, const mg_grid *grid, mg_rect window, mg_wrap wrap,
                        plane_writer *write) {
  mg_grid result;
  mg_status status = grid_start_sized(&result, grid->layout->pool, window.rows, window.cols);
  if (status != MG_OK) return status;
  result.wrap = wrap;
  result.is_signed = grid->is_signed;
  grid_evaluate(grid);
  for (int k = 0; k < grid->depth; k++) {
    bitplane *plane = plane_blank(result.layout);
    mg_point corner = {window.row, window.col};
    if (plane) write(result.layout, plane->bits, grid->layout, grid->plane[k]->bits, corner);
    result.plane[result.depth++] = plane_or_zero(result.layout, plane);
  }
  return grid_commit(out, &result);
}

// The 64 cells of a row from `col` on. Those off the board are 0.
static word row_window(const layout *l, const word *row, int64_t col) {
  if (col <= -WORD_BITS || col >= l->cols) return 0;
  if (col < 0) return row[0] << -col;
  size_t at = (size_t)col / WORD_BITS;
  int skip = (int)(col % WORD_BITS);
  word bits = row[at] >> skip;
  return skip && at + 1 < l->stride ? bits | row[at + 1] << (WORD_BITS - skip) : bits;
}

static void write_window(const layout *to, word *out, const layout *from, const word *in,
                         mg_point corner) {
  for (int row = 0; row < to->rows; row++) {
    int64_t source = (int64_t)row + corner.row;
    if (source < 0 || source >= from->rows) continue;
    const word *line = in + word_index(from, (int)source, 0);
    for (int col = 0; col < to->cols; col += WORD_BITS) {
      size_t at = word_index(to, row, col);
      out[at] = row_window(from, line, (int64_t)col + corner.col) & to->ones->bits[at];
    }
  }
}

static word reversed(word bits) {
  bits = __builtin_bswap64(bits);
  bits = (bits & 0x0F0F0F0F0F0F0F0F) << 4 | (bits >> 4 & 0x0F0F0F0F0F0F0F0F);
  bits = (bits & 0x3333333333333333) << 2 | (bits >> 2 & 0x3333333333333333);
  return (bits & 0x5555555555555555) << 1 | (bits >> 1 & 0x5555555555555555);
}

static void write_mirrored(const layout *to, word *out, const layout *from, const word *in,
                           mg_point corner) {
  (void)corner;
  for (int row = 0; row < to->rows; row++) {
    const word *line = in + word_index(from, row, 0);
    for (int col = 0; col < to->cols; col += WORD_BITS) {
      out[word_index(to, row, col)] = reversed(row_window(from, line, to->cols - col - WORD_BITS));
    }
  }
}

static void write_upside_down(const layout *to, word *out, const layout *from, const word *in,
                              mg_point corner) {
  (void)corner;
  for (int row = 0; row < to->rows; row++) {
    memcpy(out + word_index(to, row, 0), in + word_index(from, from->rows - 1 - row, 0),
           to->stride * sizeof(word));
  }
}

static void write_transposed(const layout *to, word *out, const layout *from, const word *in,
                             mg_point corner) {
  (void)corner;
  for (int row = 0; row < from->rows; row += WORD_BITS) {
    for (int col = 0; col < from->cols; col += WORD_BITS) {
      word block[WORD_BITS] = {0};
      for (int i = 0; i < WORD_BITS && row + i < from->rows; i++) {
        block[i] = in[word_index(from, row + i, col)];
      }
      from->kernels->transpose(block);
      for (int i = 0; i < WORD_BITS && col + i < to->rows; i++) {
        out[word_index(to, col + i, row)] = block[i];
      }
    }
  }
}

mg_status mg_flip(mg_grid *out, const mg_grid *grid, mg_axis axis) {
  if (axis != MG_HORIZONTAL && axis != MG_VERTICAL) return MG_BAD_ARGUMENT;
  mg_rect whole = {0, 0, mg_rows(grid), mg_cols(grid)};
  return redraw(out, grid, whole, grid->wrap,
                axis == MG_HORIZONTAL ? write_mirrored : write_upside_down);
}

mg_status mg_transpose(mg_grid *out, const mg_grid *grid) {
  bool one_axis = grid->wrap == MG_WRAP_HORIZONTAL || grid->wrap == MG_WRAP_VERTICAL;
  mg_wrap wrap = one_axis ? (mg_wrap)(grid->wrap ^ MG_WRAP_BOTH) : grid->wrap;
  return redraw(out, grid, (mg_rect){0, 0, mg_cols(grid), mg_rows(grid)}, wrap, write_transposed);
}

mg_status mg_rotate(mg_grid *out, const mg_grid *grid, int clockwise_quarters) {
  int quarters = (clockwise_quarters % 4 + 4) % 4;
  mg_grid result;
  grid_start_copy(&result, grid);
  mg_status status = quarters % 2 ? mg_transpose(&result, &result) : MG_OK;
  if (status == MG_OK && (quarters == 1 || quarters == 2)) {
    status = mg_flip(&result, &result, MG_HORIZONTAL);
  }
  if (status == MG_OK && quarters >= 2) status = mg_flip(&result, &result, MG_VERTICAL);
  return grid_finish(out, &result, status);
}

mg_status mg_crop(mg_grid *out, const mg_grid *grid, mg_rect window) {
  return redraw(out, grid, window, MG_CLOSED, write_window);
}

mg_status mg_rect_mask(mg_grid *out, const mg_grid *like, mg_rect rect) {
  return grid_commit_mask(out, like->layout, like->wrap, plane_rect(like->layout, rect));
}

// The cells whose row, or column, has binary digit `k` set.
static bitplane *position_digit(layout *l, mg_axis axis, int k) {
  bitplane *plane = plane_blank(l);
  for (int col = 0; plane && axis == MG_HORIZONTAL && col < l->cols; col++) {
    if (col >> k & 1) plane_put(l, plane->bits, (mg_point){0, col});
  }
  for (int row = 1; plane && row < l->rows; row++) {
    const bitplane *source = axis == MG_HORIZONTAL ? plane : row >> k & 1 ? l->ones : l->zero;
    memcpy(plane->bits + word_index(l, row, 0), source->bits, l->stride * sizeof(word));
  }
  return plane_or_zero(l, plane);
}

mg_status mg_positions(mg_grid *out, const mg_grid *like, mg_axis axis, int32_t first) {
  if (axis != MG_HORIZONTAL && axis != MG_VERTICAL) return MG_BAD_ARGUMENT;
  layout *l = like->layout;
  mg_grid result;
  grid_start(&result, l, like->wrap);
  result.depth = width_of_number((axis == MG_HORIZONTAL ? l->cols : l->rows) - 1).depth;
  for (int k = 0; k < result.depth; k++) result.plane[k] = position_digit(l, axis, k);
  grid_accumulate(&result, (mg_value){.number = first}, l->ones, false);
  return grid_commit(out, &result);
}

static void paste_plane(const layout *to, word *out, const layout *from, const word *in,
                        mg_point corner) {
  int end = corner.col + from->cols;
  for (int row = 0; row < from->rows; row++) {
    word *line = out + word_index(to, corner.row + row, 0);
    row_set_range(line, corner.col, end, false);
    for (int col = corner.col / WORD_BITS * WORD_BITS; col < end; col += WORD_BITS) {
      line[col / WORD_BITS] |= row_window(from, in + word_index(from, row, 0), col - corner.col);
    }
  }
}

// In place, so that a small piece costs little on a large board.
mg_status mg_paste(mg_grid *grid, const mg_grid *piece, mg_point corner) {
  if (!on_board(grid->layout, corner) || corner.row + mg_rows(piece) > mg_rows(grid) ||
      corner.col + mg_cols(piece) > mg_cols(grid)) {
    return MG_OUT_OF_BOUNDS;
  }
  if (piece == grid) return MG_OK;
  grid_evaluate(piece);
  grid_widen(grid, width_of_both(width_of_grid(grid), width_of_grid(piece)));
  word *bits[MAX_DEPTH];
  if (!grid_edit(grid, bits)) return pool_status(grid->layout->pool);
  for (int k = 0; k < grid->depth; k++) {
    paste_plane(grid->layout, bits[k], piece->layout, grid_bit(piece, k)->bits, corner);
  }
  return MG_OK;
}
