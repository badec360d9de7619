// Moving a grid's cells about: paths, reflections, rotations, windows and tilings.
#include "grid/storage/cells.h"

static mg_status check_path(const mg_grid *grid, const mg_point *path, size_t length) {
  mg_grid visited;
  grid_start(&visited, grid->layout, MG_CLOSED);
  mg_status status = MG_OK;
  for (size_t i = 0; status == MG_OK && i < length; i++) {
    int32_t is_visited;
    status = mg_get(&visited, path[i], &is_visited);
    if (status == MG_OK) status = is_visited ? MG_BAD_ARGUMENT : mg_set(&visited, path[i], 1);
  }
  grid_release(&visited);
  return status;
}

mg_status mg_shift_along(mg_grid *out, const mg_grid *grid, const mg_point *path, size_t length,
                         int64_t distance) {
  mg_grid result;
  grid_start_copy(&result, grid);
  mg_status status = check_path(grid, path, length);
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
  grid_widen(&result, width_of_grid(grid));
  const word *in[MAX_DEPTH];
  word *bits[MAX_DEPTH];
  grid_bits(grid, in);
  bool is_ready = grid_edit(&result, bits);
  for (int k = 0; is_ready && k < grid->depth; k++) {
    write(result.layout, bits[k], grid->layout, in[k], (mg_point){window.row, window.col});
  }
  return grid_commit(out, &result);
}

// The 64 cells of a row from `col` on. Those off the board are 0.
static inline word row_window(const layout *l, const word *bits, int row, int64_t col) {
  if (col <= -WORD_BITS || col >= l->cols) return 0;
  if (col < 0) return plane_read_word(l, bits, (mg_point){row, 0}) << -col;
  return plane_read_cells(l, bits, (mg_point){row, (int)col});
}

static void write_window(const layout *to, word *out, const layout *from, const word *in,
                         mg_point corner) {
  for (int row = 0; row < to->rows; row++) {
    int64_t source = (int64_t)row + corner.row;
    if (source < 0 || source >= from->rows) continue;
    for (int col = 0; col < to->cols; col += WORD_BITS) {
      word cells = row_window(from, in, (int)source, (int64_t)col + corner.col);
      plane_put_word(to, out, (mg_point){row, col}, cells & lowest_bits((size_t)(to->cols - col)));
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
    for (int col = 0; col < to->cols; col += WORD_BITS) {
      word cells = row_window(from, in, row, to->cols - col - WORD_BITS);
      plane_put_word(to, out, (mg_point){row, col}, reversed(cells));
    }
  }
}

// The rows of a pair of words, if they are shorter than one, leave at one end and enter at the
// other.
static void write_short_rows_upside_down(const layout *l, word *out, const word *in) {
  word low = in[0], high = l->small_words > 1 ? in[1] : 0, new_low = 0, new_high = 0;
  int cols = l->cols, rest = WORD_BITS - cols;
  for (int row = 0; row < l->rows; row++) {
    new_high = new_high << cols | new_low >> rest;
    new_low = new_low << cols | (low << rest >> rest);
    low = low >> cols | high << rest;
    high >>= cols;
  }
  out[l->small_words - 1] = new_high;
  out[0] = new_low;
}

static void write_upside_down(const layout *to, word *out, const layout *from, const word *in,
                              mg_point corner) {
  (void)corner;
  if (to->small_words && to->cols < WORD_BITS) {
    write_short_rows_upside_down(to, out, in);
    return;
  }
  for (int row = 0; row < to->rows; row++) {
    for (int col = 0; col < to->cols; col += WORD_BITS) {
      word cells = plane_read_word(from, in, (mg_point){from->rows - 1 - row, col});
      plane_put_word(to, out, (mg_point){row, col}, cells);
    }
  }
}

static void write_transposed(const layout *to, word *out, const layout *from, const word *in,
                             mg_point corner) {
  (void)corner;
  for (int row = 0; row < from->rows; row += WORD_BITS) {
    for (int col = 0; col < from->cols; col += WORD_BITS) {
      word block[WORD_BITS] = {0};
      for (int i = 0; i < WORD_BITS && row + i < from->rows; i++) {
        block[i] = plane_read_word(from, in, (mg_point){row + i, col});
      }
      from->kernels->transpose(block);
      for (int i = 0; i < WORD_BITS && col + i < to->rows; i++) {
        plane_put_word(to, out, (mg_point){col + i, row}, block[i]);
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

mg_status mg_pad(mg_grid *out, const mg_grid *grid, int margin, int32_t value) {
  if (margin < 0) return MG_BAD_ARGUMENT;
  if (margin > MG_MAX_SIDE) return MG_BAD_SIZE;
  mg_rect window = {-margin, -margin, mg_rows(grid) + 2 * margin, mg_cols(grid) + 2 * margin};
  if (value == 0) return mg_crop(out, grid, window);
  mg_rect middle = {margin, margin, mg_rows(grid), mg_cols(grid)};
  mg_grid padded, inside;
  grid_vacate(&padded);
  grid_vacate(&inside);
  mg_status status = mg_crop(&padded, grid, window);
  if (status == MG_OK) status = mg_rect_mask(&inside, &padded, middle);
  if (status == MG_OK) {
    status = mg_choose(out, &inside, (mg_value){.grid = &padded}, (mg_value){.number = value});
  }
  grid_release(&padded);
  grid_release(&inside);
  return status;
}

// Repeats the first `period` cells of a row along the rest of it, from what is already written.
static void repeat_along_row(const layout *l, word *bits, int row, int period) {
  for (int done = period; done < l->cols;) {
    int from = done % period, count = done - from < WORD_BITS ? done - from : WORD_BITS;
    plane_put_cells(l, bits, (mg_point){row, done},
                    plane_read_cells(l, bits, (mg_point){row, from}));
    done += count;
  }
}

static void write_tiled(const layout *to, word *out, const layout *from, const word *in,
                        mg_point corner) {
  write_window(to, out, from, in, corner);
  for (int row = 0; row < from->rows; row++) repeat_along_row(to, out, row, from->cols);
  for (int row = from->rows; row < to->rows; row++) {
    for (int col = 0; col < to->cols; col += WORD_BITS) {
      word cells = plane_read_word(to, out, (mg_point){row - from->rows, col});
      plane_put_word(to, out, (mg_point){row, col}, cells);
    }
  }
}

mg_status mg_tile(mg_grid *out, const mg_grid *grid, int down, int across) {
  int64_t rows = (int64_t)down * mg_rows(grid), cols = (int64_t)across * mg_cols(grid);
  if (!is_size_allowed(rows, cols)) return MG_BAD_SIZE;
  return redraw(out, grid, (mg_rect){0, 0, (int)rows, (int)cols}, grid->wrap, write_tiled);
}

// Binary digit `k` of the row, or the column, of each of 64 cells.
static word position_digits(mg_point first, mg_axis axis, int k) {
  enum { DIGITS_IN_WORD = 6 };
  if (axis == MG_HORIZONTAL && k < DIGITS_IN_WORD) return ~(~(word)0 / (((word)1 << (1 << k)) + 1));
  return -(word)((axis == MG_HORIZONTAL ? first.col : first.row) >> k & 1);
}

// The digit changes at each multiple of its value, and the layout has the cells from there on.
static void write_small_position_digit(const layout *l, word *bits, mg_axis axis, int k) {
  const word *staying = axis == MG_HORIZONTAL ? l->staying_right : l->staying_down;
  int side = axis == MG_HORIZONTAL ? l->cols : l->rows, words = l->small_words;
  word first = 0, last = 0;
  for (int from = 1 << k; from < side; from += 1 << k) {
    first ^= staying[(ptrdiff_t)-from * words];
    last ^= staying[(ptrdiff_t)-from * words + words - 1];
  }
  bits[0] = first;
  bits[words - 1] = last;
}

static void write_large_position_digit(const layout *l, word *bits, mg_axis axis, int k) {
  for (mg_point at = {0, 0}; at.row < l->rows; at.row++) {
    for (at.col = 0; at.col < l->cols; at.col += WORD_BITS) {
      plane_put_cells(l, bits, at, position_digits(at, axis, k));
    }
  }
}

mg_status mg_positions(mg_grid *out, const mg_grid *like, mg_axis axis, int32_t first) {
  if (axis != MG_HORIZONTAL && axis != MG_VERTICAL) return MG_BAD_ARGUMENT;
  layout *l = like->layout;
  mg_grid result;
  word *bits[MAX_DEPTH];
  grid_start(&result, l, like->wrap);
  grid_widen(&result, width_of_number((axis == MG_HORIZONTAL ? l->cols : l->rows) - 1));
  if (!grid_edit(&result, bits)) return grid_commit(out, &result);
  for (int k = 0; k < result.depth; k++) {
    (l->small_words ? write_small_position_digit : write_large_position_digit)(l, bits[k], axis, k);
  }
  return grid_finish(out, &result, mg_add(&result, NULL, (mg_value){.number = first}));
}

// `in` is NULL for a plane of all 0.
static void paste_plane(const layout *to, word *out, const layout *from, const word *in,
                        mg_point corner) {
  for (int row = 0; row < from->rows; row++) {
    plane_set_range(to, out, (mg_point){corner.row + row, corner.col}, from->cols, false);
    for (int col = 0; in && col < from->cols; col += WORD_BITS) {
      word cells = plane_read_word(from, in, (mg_point){row, col});
      plane_put_cells(to, out, (mg_point){corner.row + row, corner.col + col}, cells);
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
  const word *in[MAX_DEPTH];
  grid_bits(piece, in);
  grid_widen(grid, width_of_both(width_of_grid(grid), width_of_grid(piece)));
  word *bits[MAX_DEPTH];
  mg_rect place = {corner.row, corner.col, mg_rows(piece), mg_cols(piece)};
  if (!grid_edit_rect(grid, bits, place)) return pool_status(grid->layout->pool);
  for (int k = 0; k < grid->depth; k++) {
    const word *digit = k < piece->depth ? in[k] : piece->is_signed ? in[piece->depth - 1] : NULL;
    paste_plane(grid->layout, bits[k], piece->layout, digit, corner);
  }
  return MG_OK;
}
