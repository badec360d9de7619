#include "grid/storage/large_planes.h"

#include <stdlib.h>
#include <string.h>

#include "grid/storage/cells.h"
#include "grid/storage/plane.h"

// ---- Writing ----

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

// plane_edit for a writer that adds the patches which it changes to `*changes`, unless that is
// NULL.
static word *plane_edit_patches(layout *l, plane *cells, patch_set **changes) {
  *changes = NULL;
  if (!is_tracked(l)) return plane_edit(l, cells);
  plane_bits(l, *cells);
  if (plane_is_shared(*cells)) {
    if (!layout_ensure_spares(l)) return NULL;
    plane copy = take_spare_plane(l);
    copy->bits = take_spare_copy(l, (*cells)->bits, NULL);
    plane_release(l, *cells);
    *cells = copy;
  }
  (*cells)->content = UNKNOWN_CELLS;
  *changes = edit_version(l, (*cells)->bits);
  return (*cells)->bits;
}

static void note_change(const layout *l, patch_set *changes, mg_rect cells) {
  if (changes) patch_set_add_near(l, changes, cells);
}

word *plane_edit_rect(layout *l, plane *cells, mg_rect rect) {
  patch_set *changes;
  word *bits = plane_edit_patches(l, cells, &changes);
  note_change(l, changes, rect);
  return bits;
}

plane plane_rect(layout *l, mg_rect rect) {
  plane cells = plane_retain(l->zero);
  word *bits = rect.rows > 0 && rect.cols > 0 ? plane_edit_rect(l, &cells, rect) : NULL;
  if (!bits) return cells;
  for (int row = rect.row; row < rect.row + rect.rows; row++) {
    plane_set_range(l, bits, (mg_point){row, rect.col}, rect.cols, true);
  }
  cells->content = SOME_CELLS;
  return cells;
}

// ---- Reading ----

void plane_find_content(layout *l, plane cells) {
  const word *bits = plane_bits(l, cells);
  if (cells->content != UNKNOWN_CELLS) return;
  summary *s = summary_of(l, bits);
  bool any = s ? summary_empty_rows(l, s) < l->rows : l->kernels->any(bits, l->words);
  cells->content = any ? SOME_CELLS : NO_CELLS;
}

// Counts and releases a plane that was made only to be counted, when `had_failed` was the pool's
// `out_of_memory`. Counting cannot fail, so if making it did, this hides that and gives -1.
static int64_t count_temporary(layout *l, plane cells, bool had_failed) {
  bool has_failed = l->pool->out_of_memory;
  int64_t count = has_failed ? -1 : plane_count(l, cells, cells);
  plane_release(l, cells);
  l->pool->out_of_memory = had_failed;
  return count;
}

int64_t plane_count(layout *l, plane cells, plane mask) {
  const word *bits = plane_bits(l, cells), *within = plane_bits(l, mask);
  int64_t count = -1;
  if (mask == cells || mask == l->ones) {
    summary *s = summary_of(l, bits);
    if (s) count = summary_count(l, s);
  } else if (has_version(l, bits) || has_version(l, within)) {
    bool had_failed = l->pool->out_of_memory;
    count = count_temporary(l, plane_logic(l, cells, MG_AND, mask), had_failed);
  }
  return count >= 0 ? count : l->kernels->count(bits, within, l->words);
}

int64_t tracked_grid_count(const mg_grid *grid) {
  layout *l = grid->layout;
  bool had_failed = l->pool->out_of_memory;
  for (int k = 0; k < grid->depth; k++) {
    if (has_version(l, grid->plane[k]->bits))
      return count_temporary(l, grid_occupied(grid), had_failed);
  }
  return -1;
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

// A shift that leaves only a few rows or columns on the board, as does what comes round a wrapped
// edge. Only the places that get a cell count as changed.
static plane shifted_sliver(layout *l, const word *in, int rows, int cols) {
  plane out = plane_retain(l->zero);
  patch_set *changes;
  word *bits = plane_edit_patches(l, &out, &changes);
  int end_row = rows < 0 ? l->rows + rows : l->rows, end_col = cols < 0 ? l->cols + cols : l->cols;
  for (int row = rows > 0 ? rows : 0; bits && row < end_row; row++) {
    for (int col = cols > 0 ? cols : 0; col < end_col; col += WORD_BITS) {
      word cells = plane_read_cells(l, in, (mg_point){row - rows, col - cols});
      if (!cells) continue;
      plane_put_cells(l, bits, (mg_point){row, col}, cells);
      note_change(l, changes, (mg_rect){row, col, 1, WORD_BITS});
    }
  }
  return out;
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
  bool is_sliver = l->rows - llabs(rows) <= MARGIN || l->cols - llabs(cols) <= MARGIN;
  if (is_sliver && has_version(l, in)) return shifted_sliver(l, in, (int)rows, (int)cols);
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

static void add_halo_row(const layout *l, word *bits, int row, int source, patch_set *changes) {
  word *halo = bits + row * (ptrdiff_t)l->stride;
  memcpy(halo, bits + word_index(l, source, 0), l->stride * sizeof(word));
  for (size_t i = 0; changes && i < l->stride; i++) {
    if (halo[i]) note_change(l, changes, (mg_rect){row, (int)i * WORD_BITS, 1, WORD_BITS});
  }
}

// The cell to the left of a row is the last bit of the row above.
static void add_halo_columns(const layout *l, word *bits, patch_set *changes) {
  word *cells = bits - l->stride;
  for (int row = -1; row <= l->rows; row++, cells += l->stride) {
    if (cells[0] & 1) {
      cells[l->cols / WORD_BITS] |= column_bit(l->cols);
      note_change(l, changes, (mg_rect){row, l->cols, 1, 1});
    }
    if (cells[(l->cols - 1) / WORD_BITS] & column_bit(l->cols - 1)) {
      cells[-1] |= column_bit(-1);
      note_change(l, changes, (mg_rect){row - 1, (int)l->pitch - 1, 1, 1});
      note_change(l, changes, (mg_rect){row, -1, 1, 1});
    }
  }
}

// Copies the opposite edges into the spare bits and rows around a plane, where the kernels for the
// nearest cells will find them.
static void add_halo(layout *l, plane *cells, mg_wrap wrap) {
  patch_set *changes = NULL;
  word *bits = has_version(l, plane_bits(l, *cells)) ? plane_edit_patches(l, cells, &changes)
                                                     : plane_edit(l, cells);
  if (!bits) return;
  (*cells)->has_halo = true;
  if (wrap & MG_WRAP_VERTICAL) {
    add_halo_row(l, bits, -1, l->rows - 1, changes);
    add_halo_row(l, bits, l->rows, 0, changes);
  }
  if (wrap & MG_WRAP_HORIZONTAL) add_halo_columns(l, bits, changes);
}

static void apply_stencil(layout *l, plane *out, plane cells, stencil_kind kind, mg_wrap wrap) {
  plane source = plane_retain(cells);
  if (wrap != MG_CLOSED) add_halo(l, &source, wrap);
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
