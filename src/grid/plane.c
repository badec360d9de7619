#include "grid/plane.h"

#include <stdlib.h>
#include <string.h>

word *plane_blank(frame *f) {
  word *plane = plane_new(f);
  return plane ? memset(plane, 0, f->words * sizeof(word)) : NULL;
}

bool plane_own(frame *f, word **plane) {
  if (!plane_is_shared(f, *plane)) return true;
  word *copy = plane_new(f);
  if (!copy) return false;
  plane_replace(f, plane, memcpy(copy, *plane, f->words * sizeof(word)));
  return true;
}

// The result, if it is one of the planes at hand.
static word *known_result(const frame *f, word *a, mg_logic op, word *b) {
  if (b == f->zero) return op == MG_AND ? b : a;
  if (a == f->zero) return op == MG_AND || op == MG_AND_NOT ? a : b;
  if (b == f->ones && op != MG_XOR) return op == MG_AND ? a : op == MG_OR ? b : f->zero;
  if (a == f->ones && (op == MG_AND || op == MG_OR)) return op == MG_AND ? b : a;
  return NULL;
}

static word *write_logic(frame *f, word *out, const word *a, mg_logic op, const word *b) {
  if (out) f->kernels->logic(out, a, op, b, f->words);
  return plane_or_zero(f, out);
}

word *plane_logic(frame *f, word *a, mg_logic op, word *b) {
  word *known = known_result(f, a, op, b);
  return known ? plane_retain(f, known) : write_logic(f, plane_new(f), a, op, b);
}

void plane_apply(frame *f, word **target, mg_logic op, word *b) {
  word *a = *target, *known = known_result(f, a, op, b);
  plane_replace(f, target,
                known ? plane_retain(f, known) : write_logic(f, plane_successor(f, a), a, op, b));
}

void plane_absorb(frame *f, word **target, mg_logic op, word *b) {
  plane_apply(f, target, op, b);
  plane_release(f, b);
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

static word *shifted_closed(frame *f, word *plane, int64_t rows, int64_t cols) {
  if (rows == 0 && cols == 0) return plane_retain(f, plane);
  bool gone = plane == f->zero || llabs(rows) >= f->rows || llabs(cols) >= f->cols;
  word *out = gone ? NULL : plane_new(f);
  if (!out) return plane_retain(f, f->zero);

  size_t first = word_index(f, rows > 0 ? (int)rows : 0, 0);
  size_t end = word_index(f, rows > 0 ? f->rows : f->rows + (int)rows, 0);
  int bits = (int)(cols & (WORD_BITS - 1));
  ptrdiff_t distance = rows * (ptrdiff_t)f->stride + (cols - bits) / WORD_BITS;
  f->kernels->shift(out + first, plane + first - distance, bits, f->ones + first, end - first);
  memset(out, 0, first * sizeof(word));
  memset(out + end, 0, (f->words - end) * sizeof(word));
  clear_vacated_columns(f, out, (int)cols);
  return out;
}

// A wrapped shift is the union of the closed shifts that differ from it by a whole side.
word *plane_shifted(frame *f, word *plane, mg_point offset, int64_t times, mg_wrap wrap) {
  int64_t rows = offset.row * times, cols = offset.col * times;
  if (wrap & MG_WRAP_VERTICAL) rows %= f->rows;
  if (wrap & MG_WRAP_HORIZONTAL) cols %= f->cols;
  bool split_rows = wrap & MG_WRAP_VERTICAL && rows, split_cols = wrap & MG_WRAP_HORIZONTAL && cols;
  int64_t other_rows = rows > 0 ? rows - f->rows : rows + f->rows;
  int64_t other_cols = cols > 0 ? cols - f->cols : cols + f->cols;

  word *out = shifted_closed(f, plane, rows, cols);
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

word *plane_rect(frame *f, mg_rect rect) {
  word *plane = plane_blank(f);
  int end_row = clamp((int64_t)rect.row + rect.rows, f->rows);
  int end_col = clamp((int64_t)rect.col + rect.cols, f->cols);
  for (int row = clamp(rect.row, f->rows); plane && row < end_row; row++) {
    row_set_range(plane + word_index(f, row, 0), clamp(rect.col, f->cols), end_col, true);
  }
  return plane_or_zero(f, plane);
}
