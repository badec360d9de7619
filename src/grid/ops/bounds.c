// The smallest rectangle around a mask.
#include "grid/storage/cells.h"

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
bool mg_bounds(const mg_grid *mask, mg_rect *bounds) {
  const layout *l = mask->layout;
  planes all;
  all.layout = l;
  all.depth = mask->depth;
  grid_bits(mask, all.bits);
  int top = 0, bottom = l->rows - 1, left = 0, right = (l->cols - 1) / WORD_BITS * WORD_BITS;
  while (top <= bottom && is_empty_row(&all, top)) top++;
  if (top > bottom) return false;
  while (is_empty_row(&all, bottom)) bottom--;
  word first, last;
  while (!(first = occupied_columns(&all, top, bottom, left))) left += WORD_BITS;
  while (!(last = occupied_columns(&all, top, bottom, right))) right -= WORD_BITS;
  int col = left + __builtin_ctzll(first), end = right + WORD_BITS - __builtin_clzll(last);
  *bounds = (mg_rect){top, col, bottom - top + 1, end - col};
  return true;
}
