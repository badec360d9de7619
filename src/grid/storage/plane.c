#include "grid/storage/plane.h"

#include <stdlib.h>
#include <string.h>

bitplane *plane_blank(frame *f) {
  bitplane *plane = plane_new(f);
  if (plane) memset(plane->bits, 0, f->words * sizeof(word));
  return plane;
}

bool plane_unshare(frame *f, bitplane **plane) {
  bitplane *copy = plane_new(f);
  if (!copy) return false;
  memcpy(copy->bits, (*plane)->bits, f->words * sizeof(word));
  plane_replace(f, plane, copy);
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

// A flat shift carries the end of one row into the next, when it is longer than the spare bits.
static void clear_vacated_columns(const frame *f, word *plane, int cols) {
  if ((size_t)abs(cols) <= f->stride * WORD_BITS - (size_t)f->cols) return;
  for (int row = 0; row < f->rows; row++) {
    word *at = plane + word_index(f, row, 0);
    row_set_range(at, cols > 0 ? 0 : f->cols + cols, cols > 0 ? cols : f->cols, false);
  }
}

static void write_shifted(const frame *f, word *out, const word *in, int rows, int cols) {
  size_t first = word_index(f, rows > 0 ? rows : 0, 0);
  size_t end = word_index(f, rows > 0 ? f->rows : f->rows + rows, 0);
  ptrdiff_t distance = bits_to(f->stride, (mg_point){rows, cols});
  f->kernels->shift(out + first, in + first, distance, f->ones->bits + first, end - first);
  memset(out, 0, first * sizeof(word));
  memset(out + end, 0, (f->words - end) * sizeof(word));
  clear_vacated_columns(f, out, cols);
}

static bitplane *shifted_closed(frame *f, bitplane *plane, int64_t rows, int64_t cols) {
  if (rows == 0 && cols == 0) return plane_retain(plane);
  if (plane->content == NO_CELLS || llabs(rows) >= f->rows || llabs(cols) >= f->cols) {
    return plane_retain(f->zero);
  }
  bitplane *out;
  if (llabs(rows) <= MARGIN && llabs(cols) <= MARGIN) {
    plane_stencil(f, &out, plane, (stencil){NUDGE, (int8_t)rows, (int8_t)cols});
    return out;
  }
  const word *in = plane_bits(f, plane);
  out = plane_new(f);
  if (out) write_shifted(f, out->bits, in, (int)rows, (int)cols);
  return plane_or_zero(f, out);
}

// A wrapped shift is the union of the closed shifts that differ from it by a whole side.
bitplane *plane_shifted(frame *f, bitplane *plane, mg_point offset, int64_t times, mg_wrap wrap) {
  int64_t rows = offset.row * times, cols = offset.col * times;
  if (wrap & MG_WRAP_VERTICAL) rows %= f->rows;
  if (wrap & MG_WRAP_HORIZONTAL) cols %= f->cols;
  bool split_rows = wrap & MG_WRAP_VERTICAL && rows, split_cols = wrap & MG_WRAP_HORIZONTAL && cols;
  int64_t other_rows = rows > 0 ? rows - f->rows : rows + f->rows;
  int64_t other_cols = cols > 0 ? cols - f->cols : cols + f->cols;

  bitplane *out = shifted_closed(f, plane, rows, cols);
  if (split_rows) plane_absorb(f, &out, MG_OR, shifted_closed(f, plane, other_rows, cols));
  if (split_cols) plane_absorb(f, &out, MG_OR, shifted_closed(f, plane, rows, other_cols));
  if (split_rows && split_cols) {
    plane_absorb(f, &out, MG_OR, shifted_closed(f, plane, other_rows, other_cols));
  }
  return out;
}

static int clamp(int64_t position, int side) {
  return position < 0 ? 0 : position > side ? side : (int)position;
}

bitplane *plane_rect(frame *f, mg_rect rect) {
  bitplane *plane = plane_blank(f);
  int end_row = clamp((int64_t)rect.row + rect.rows, f->rows);
  int end_col = clamp((int64_t)rect.col + rect.cols, f->cols);
  for (int row = clamp(rect.row, f->rows); plane && row < end_row; row++) {
    row_set_range(plane->bits + word_index(f, row, 0), clamp(rect.col, f->cols), end_col, true);
  }
  return plane_or_zero(f, plane);
}
