// The smallest rectangle around a mask.
#include "grid/storage/cells.h"
#include "grid/storage/summaries.h"

typedef struct {
  const layout *layout;
  int depth;
  const word *bits[MAX_DEPTH];
} planes;

// The columns from `col` on, up to 64 of them, in which some row from `top` to `bottom` has a cell.
static word occupied_columns(const planes *mask, int top, int bottom, int col) {
  word cells = 0;
  for (int k = 0; k < mask->depth; k++) {
    for (int row = top; row <= bottom; row++) {
      cells |= plane_read_word(mask->layout, mask->bits[k], (mg_point){row, col});
    }
  }
  return cells;
}

static bool is_empty_row(const planes *mask, int row) {
  word cells = 0;
  for (int k = 0; k < mask->depth; k++) {
    for (int col = 0; col < mask->layout->cols; col += WORD_BITS) {
      cells |= plane_read_word(mask->layout, mask->bits[k], (mg_point){row, col});
    }
  }
  return !cells;
}

// Scans inwards from each side and stops at the first cell, so little of a full mask is read.
static bool scan_bounds(const planes *all, mg_rect *bounds) {
  const layout *l = all->layout;
  int top = 0, bottom = l->rows - 1, left = 0, right = (l->cols - 1) / WORD_BITS * WORD_BITS;
  while (top <= bottom && is_empty_row(all, top)) top++;
  if (top > bottom) return false;
  while (is_empty_row(all, bottom)) bottom--;
  word first, last;
  while (!(first = occupied_columns(all, top, bottom, left))) left += WORD_BITS;
  while (!(last = occupied_columns(all, top, bottom, right))) right -= WORD_BITS;
  int col = left + __builtin_ctzll(first), end = right + WORD_BITS - __builtin_clzll(last);
  *bounds = (mg_rect){top, col, bottom - top + 1, end - col};
  return true;
}

// `bounds` may have no rows, and is then no part of the result.
static void extend(mg_rect *bounds, mg_rect more) {
  mg_rect old = bounds->rows ? *bounds : more;
  int bottom = old.row + old.rows, right = old.col + old.cols;
  bounds->row = more.row < old.row ? more.row : old.row;
  bounds->col = more.col < old.col ? more.col : old.col;
  bounds->rows = (more.row + more.rows > bottom ? more.row + more.rows : bottom) - bounds->row;
  bounds->cols = (more.col + more.cols > right ? more.col + more.cols : right) - bounds->col;
}

// A tracked plane has a summary to ask, and the others are scanned together.
bool mg_bounds(const mg_grid *mask, mg_rect *bounds) {
  layout *l = mask->layout;
  planes rest;
  rest.layout = l;
  rest.depth = 0;
  grid_bits(mask, rest.bits);
  mg_rect found = {0}, part;
  for (int k = 0; k < mask->depth; k++) {
    summary *s = summary_of(l, rest.bits[k]);
    if (!s) rest.bits[rest.depth++] = rest.bits[k];
    if (s && summary_bounds(l, s, &part)) extend(&found, part);
  }
  if (rest.depth > 0 && scan_bounds(&rest, &part)) extend(&found, part);
  if (found.rows) *bounds = found;
  return found.rows > 0;
}
