#include "grid/storage/large_planes.h"

#include <stdlib.h>
#include <string.h>

#include "grid/storage/cells.h"

bool plane_unshare(layout *l, plane *cells) {
  plane copy = plane_new(l);
  if (!copy) return false;
  size_t bytes = l->words * sizeof(word);
  plane_is_known_empty(*cells) ? memset(copy->bits, 0, bytes)
                               : memcpy(copy->bits, (*cells)->bits, bytes);
  plane_release(l, *cells);
  *cells = copy;
  return true;
}

plane plane_rect(layout *l, mg_rect rect) {
  plane cells = plane_retain(l->zero);
  word *bits = plane_edit(l, &cells);
  for (int row = rect.row; bits && row < rect.row + rect.rows; row++) {
    plane_set_range(l, bits, (mg_point){row, rect.col}, rect.cols, true);
  }
  return cells;
}

// ---- Shifts ----

// The plane is shifted as one flat array, so a sideways shift longer than a row's spare bits moves
// the end of one row into the next. This clears those cells.
static void clear_vacated_columns(const layout *l, word *bits, int cols) {
  if ((size_t)abs(cols) <= l->pitch - (size_t)l->cols) return;
  for (int row = 0; row < l->rows; row++) {
    plane_set_range(l, bits, (mg_point){row, cols > 0 ? 0 : l->cols + cols}, abs(cols), false);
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

plane plane_shifted_closed(layout *l, plane cells, int64_t rows, int64_t cols) {
  if (rows == 0 && cols == 0) return plane_retain(cells);
  if (plane_is_known_empty(cells) || llabs(rows) >= l->rows || llabs(cols) >= l->cols) {
    return plane_retain(l->zero);
  }
  plane out;
  if (llabs(rows) <= MARGIN && llabs(cols) <= MARGIN) {
    plane_stencil(l, &out, cells, (stencil){SHORT_SHIFT, (int8_t)rows, (int8_t)cols});
    return out;
  }
  const word *in = plane_bits(l, cells);
  out = plane_new(l);
  if (out) write_shifted(l, out->bits, in, (int)rows, (int)cols);
  return plane_or_zero(l, out);
}

// ---- Near neighbours ----

static near_offsets offsets_in_bits(const layout *l, const mg_point *near, int count) {
  near_offsets offsets = {.count = count};
  for (int i = 0; i < count; i++) offsets.bits[i] = bits_to(l->stride, near[i]);
  return offsets;
}

static plane match(const mg_grid *grid, const near_offsets *offsets) {
  layout *l = grid->layout;
  const word *bits[MAX_DEPTH];
  grid_bits(grid, bits);
  plane matched = plane_new(l);
  if (!matched) return plane_retain(l->zero);
  bool any = l->kernels->match(matched->bits, bits, grid->depth, offsets, l->words);
  matched->content = any ? SOME_CELLS : NO_CELLS;
  return matched;
}

plane planes_matching(const mg_grid *grid, mg_point offset) {
  near_offsets offsets = offsets_in_bits(grid->layout, &offset, 1);
  return match(grid, &offsets);
}

plane planes_covering(const mg_grid *grid, const mg_point *near, int count) {
  layout *l = grid->layout;
  near_offsets offsets = offsets_in_bits(l, near, count);
  plane matched = match(grid, &offsets);
  plane covered = plane_is_known_empty(matched) ? NULL : plane_new(l);
  if (!covered) return matched;
  l->kernels->cover(covered->bits, matched->bits, &offsets, l->words);
  covered->content = SOME_CELLS;
  plane_release(l, matched);
  return covered;
}

// Copies the opposite edges into the spare bits and rows around a plane, where the kernels for the
// nearest cells will find them.
static void add_halo(const layout *l, word *bits, mg_wrap wrap) {
  size_t row_bytes = l->stride * sizeof(word);
  if (wrap & MG_WRAP_VERTICAL) {
    memcpy(bits - l->stride, bits + word_index(l, l->rows - 1, 0), row_bytes);
    memcpy(bits + word_index(l, l->rows, 0), bits, row_bytes);
  }
  if (!(wrap & MG_WRAP_HORIZONTAL)) return;
  word *row = bits - l->stride;
  for (int i = -1; i <= l->rows; i++, row += l->stride) {
    if (row[0] & 1) row[l->cols / WORD_BITS] |= column_bit(l->cols);
    if (row[(l->cols - 1) / WORD_BITS] & column_bit(l->cols - 1)) row[-1] |= column_bit(-1);
  }
}

static void apply_stencil(layout *l, plane *out, plane cells, stencil_kind kind, mg_wrap wrap) {
  plane source = plane_retain(cells);
  word *bits = wrap != MG_CLOSED ? plane_edit(l, &source) : NULL;
  if (bits) {
    add_halo(l, bits, wrap);
    source->has_halo = true;
  }
  plane_stencil(l, out, source, (stencil){.kind = kind});
  plane_release(l, source);
}

plane plane_nearest(layout *l, plane cells, bool corners, mg_wrap wrap) {
  plane found;
  apply_stencil(l, &found, cells, corners ? ANY_OF_8 : ANY_OF_4, wrap);
  return found;
}

int plane_count_nearest(layout *l, plane *digits, plane cells, bool corners, mg_wrap wrap) {
  stencil_kind kind = corners ? COUNT_OF_8 : COUNT_OF_4;
  apply_stencil(l, digits, cells, kind, wrap);
  return stencil_outputs((stencil){.kind = kind});
}
