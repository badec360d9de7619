#include "grid/storage/plane.h"

#include <stdlib.h>
#include <string.h>

bitplane *plane_blank(layout *l) {
  bitplane *plane = plane_new(l);
  if (plane) memset(plane->bits, 0, l->words * sizeof(word));
  return plane;
}

bool plane_unshare(layout *l, bitplane **plane) {
  bitplane *copy = plane_new(l);
  if (!copy) return false;
  memcpy(copy->bits, (*plane)->bits, l->words * sizeof(word));
  plane_replace(l, plane, copy);
  return true;
}

void row_set_range(word *row, int first, int end, bool on) {
  for (int col = first; col < end; col = (col | (WORD_BITS - 1)) + 1) {
    word bits = -column_bit(col);
    if (col / WORD_BITS == end / WORD_BITS) bits &= column_bit(end) - 1;
    word *at = row + col / WORD_BITS;
    *at = on ? *at | bits : *at & ~bits;
  }
}

// The plane is shifted as one flat array, so a sideways shift longer than a row's spare bits moves
// the end of one row into the next. This clears those cells.
static void clear_vacated_columns(const layout *l, word *plane, int cols) {
  if ((size_t)abs(cols) <= l->stride * WORD_BITS - (size_t)l->cols) return;
  for (int row = 0; row < l->rows; row++) {
    word *at = plane + word_index(l, row, 0);
    row_set_range(at, cols > 0 ? 0 : l->cols + cols, cols > 0 ? cols : l->cols, false);
  }
}

static void write_shifted(const layout *l, word *out, const word *in, int rows, int cols) {
  size_t first = word_index(l, rows > 0 ? rows : 0, 0);
  size_t end = word_index(l, rows > 0 ? l->rows : l->rows + rows, 0);
  ptrdiff_t distance = bits_to(l->stride, (mg_point){rows, cols});
  l->kernels->shift(out + first, in + first, distance, l->ones->bits + first, end - first);
  memset(out, 0, first * sizeof(word));
  memset(out + end, 0, (l->words - end) * sizeof(word));
  clear_vacated_columns(l, out, cols);
}

static bitplane *shifted_closed(layout *l, bitplane *plane, int64_t rows, int64_t cols) {
  if (rows == 0 && cols == 0) return plane_retain(plane);
  if (plane->content == NO_CELLS || llabs(rows) >= l->rows || llabs(cols) >= l->cols) {
    return plane_retain(l->zero);
  }
  bitplane *out;
  if (llabs(rows) <= MARGIN && llabs(cols) <= MARGIN) {
    plane_stencil(l, &out, plane, (stencil){SHORT_SHIFT, (int8_t)rows, (int8_t)cols});
    return out;
  }
  const word *in = plane_bits(l, plane);
  out = plane_new(l);
  if (out) write_shifted(l, out->bits, in, (int)rows, (int)cols);
  return plane_or_zero(l, out);
}

// A wrapped shift is the union of the closed shifts that differ from it by a whole side.
bitplane *plane_shifted(layout *l, bitplane *plane, mg_point offset, int64_t times, mg_wrap wrap) {
  int64_t rows = offset.row * times, cols = offset.col * times;
  if (wrap & MG_WRAP_VERTICAL) rows %= l->rows;
  if (wrap & MG_WRAP_HORIZONTAL) cols %= l->cols;
  bool split_rows = wrap & MG_WRAP_VERTICAL && rows, split_cols = wrap & MG_WRAP_HORIZONTAL && cols;
  int64_t other_rows = rows > 0 ? rows - l->rows : rows + l->rows;
  int64_t other_cols = cols > 0 ? cols - l->cols : cols + l->cols;

  bitplane *out = shifted_closed(l, plane, rows, cols);
  if (split_rows) plane_absorb(l, &out, MG_OR, shifted_closed(l, plane, other_rows, cols));
  if (split_cols) plane_absorb(l, &out, MG_OR, shifted_closed(l, plane, rows, other_cols));
  if (split_rows && split_cols) {
    plane_absorb(l, &out, MG_OR, shifted_closed(l, plane, other_rows, other_cols));
  }
  return out;
}

static int clamp(int64_t position, int side) {
  return position < 0 ? 0 : position > side ? side : (int)position;
}

bitplane *plane_rect(layout *l, mg_rect rect) {
  bitplane *plane = plane_blank(l);
  int end_row = clamp((int64_t)rect.row + rect.rows, l->rows);
  int end_col = clamp((int64_t)rect.col + rect.cols, l->cols);
  for (int row = clamp(rect.row, l->rows); plane && row < end_row; row++) {
    row_set_range(plane->bits + word_index(l, row, 0), clamp(rect.col, l->cols), end_col, true);
  }
  return plane_or_zero(l, plane);
}
