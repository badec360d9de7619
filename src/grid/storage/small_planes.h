// The operations of plane.h on a board of up to 128 cells, where a plane is a word or a pair of
// them, and is passed by value. Cell (row, col) is bit row * cols + col.
//
// There are no spare bits between the rows. A shift first drops the cells that would leave the
// board, by the layout's tables, and then rotates the rest, which serves for either direction.
#ifndef MOONGRID_GRID_STORAGE_SMALL_PLANES_H
#define MOONGRID_GRID_STORAGE_SMALL_PLANES_H

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "grid/storage/grid.h"

#if SMALL_WORDS == 1

typedef word plane;
#define PLANES(grid) ((grid)->words)

INLINE plane plane_rotated(plane cells, int bits) {
  return cells << (bits & (WORD_BITS - 1)) | cells >> (-bits & (WORD_BITS - 1));
}

INLINE bool plane_is_known_empty(plane cells) {
  return !cells;
}

INLINE int64_t plane_count(const layout *l, plane cells, plane mask) {
  (void)l;
  return __builtin_popcountll(cells & mask);
}

#else

typedef word_pair plane;
#define PLANES(grid) ((grid)->pairs)

// Each word of `here` moved up by 0 to 63 bits, with the top bits of `before` coming in.
INLINE plane shifted_in_pair(plane here, plane before, int bits) {
#ifdef __SSE2__
  return here << bits | (plane)_mm_srl_epi64((__m128i)before, _mm_cvtsi32_si128(WORD_BITS - bits));
#else
  // Two shifts, because one by 64 would be undefined.
  return here << bits | before >> 1 >> (WORD_BITS - 1 - bits);
#endif
}

INLINE plane plane_rotated(plane cells, int bits) {
  plane swapped = {cells[1], cells[0]};
  int within = bits & (WORD_BITS - 1);
  return bits & WORD_BITS ? shifted_in_pair(swapped, cells, within)
                          : shifted_in_pair(cells, swapped, within);
}

INLINE bool plane_is_known_empty(plane cells) {
  return !(cells[0] | cells[1]);
}

INLINE int64_t plane_count(const layout *l, plane cells, plane mask) {
  (void)l;
  cells &= mask;
  return __builtin_popcountll(cells[0]) + __builtin_popcountll(cells[1]);
}

#endif

INLINE bool plane_any(const layout *l, plane cells) {
  (void)l;
  return !plane_is_known_empty(cells);
}

INLINE plane plane_retain(plane cells) {
  return cells;
}

INLINE void plane_release(const layout *l, plane cells) {
  (void)l, (void)cells;
}

INLINE const word *plane_words(const layout *l, const plane *cells) {
  (void)l;
  return (const word *)cells;
}

INLINE word *plane_edit(const layout *l, plane *cells) {
  (void)l;
  return (word *)cells;
}

// ---- Constants ----

INLINE plane staying(const word *table, int distance) {
  return ((const plane *)table)[distance];
}

// The cells that stay on the board when they move by an offset within the layout's tables.
INLINE plane plane_staying(const layout *l, mg_point offset) {
  if (__builtin_constant_p(offset.row) && offset.row == 0)
    return staying(l->staying_right, offset.col);
  if (__builtin_constant_p(offset.col) && offset.col == 0)
    return staying(l->staying_down, offset.row);
  return staying(l->staying_down, offset.row) & staying(l->staying_right, offset.col);
}

INLINE plane plane_zero(const layout *l) {
  (void)l;
  return (plane){0};
}

INLINE plane plane_ones(const layout *l) {
  return staying(l->staying_down, 0);
}

// `rect` lies within the board, and may be empty.
INLINE plane plane_rect(const layout *l, mg_rect rect) {
  mg_point to_far_corner = {l->rows - rect.row - rect.rows, l->cols - rect.col - rect.cols};
  return plane_staying(l, (mg_point){-rect.row, -rect.col}) & plane_staying(l, to_far_corner);
}

// ---- Gates ----
//
// Their tables are constants, so the compiler reduces them to a few operations.

INLINE plane either(plane condition, plane yes, plane no) {
  return no ^ (condition & (yes ^ no));
}

INLINE plane function_of_one(int table, plane c) {
  return either(c, (plane){0} - (word)(table >> 1 & 1), (plane){0} - (word)(table & 1));
}

INLINE plane function_of_two(int table, plane b, plane c) {
  return either(b, function_of_one(table >> 2, c), function_of_one(table, c));
}

INLINE plane plane_gate(const layout *l, int table, plane a, plane b, plane c) {
  plane cells = either(a, function_of_two(table >> 4, b, c), function_of_two(table, b, c));
  return table & 1 ? cells & plane_ones(l) : cells;
}

// ---- Looking at other cells ----

INLINE int bits_between(const layout *l, mg_point offset) {
  return offset.row * l->cols + offset.col;
}

INLINE bool is_in_table(int64_t distance, int side) {
  return (uint64_t)(distance + MARGIN) <= 2 * (uint64_t)MARGIN ||
         (uint64_t)(distance + side) <= 2 * (uint64_t)side;
}

INLINE plane plane_shifted_closed(const layout *l, plane cells, int64_t rows, int64_t cols) {
  bool is_in_tables = is_in_table(rows, l->rows) && is_in_table(cols, l->cols);
  mg_point offset = is_in_tables ? (mg_point){(int)rows, (int)cols} : (mg_point){l->rows, 0};
  return plane_rotated(cells & plane_staying(l, offset), bits_between(l, offset));
}

INLINE plane planes_matching(const mg_grid *grid, mg_point offset) {
  const layout *l = grid->layout;
  plane tiles = {0}, differing = {0};
  for (int k = 0; k < grid->depth; k++) {
    plane here = PLANES(grid)[k];
    tiles |= here;
    differing |= here ^ plane_rotated(here, -bits_between(l, offset));
  }
  return tiles & ~differing & plane_staying(l, offset);
}

// A shift by one cell along one axis. What leaves over an edge that wraps is one side further back.
INLINE plane plane_stepped(const layout *l, plane cells, int rows, int cols, mg_wrap wrap) {
  mg_point step = {rows, cols}, back = {rows * (1 - l->rows), cols * (1 - l->cols)};
  plane kept = cells & plane_staying(l, step), moved = plane_rotated(kept, bits_between(l, step));
  if (!(wrap & (rows ? MG_WRAP_VERTICAL : MG_WRAP_HORIZONTAL))) return moved;
  return moved | plane_rotated(cells ^ kept, bits_between(l, back));
}

INLINE plane plane_nearest(const layout *l, plane cells, bool corners, mg_wrap wrap) {
  plane beside = plane_stepped(l, cells, 0, 1, wrap) | plane_stepped(l, cells, 0, -1, wrap);
  if (corners) cells |= beside;
  return beside | plane_stepped(l, cells, 1, 0, wrap) | plane_stepped(l, cells, -1, 0, wrap);
}

INLINE void count_one_more(plane digits[MAX_STENCIL_OUTPUTS], plane carry) {
  for (int k = 0; k < MAX_STENCIL_OUTPUTS; k++) {
    digits[k] ^= carry;
    carry &= ~digits[k];
  }
}

INLINE int plane_count_nearest(const layout *l, plane *digits, plane cells, bool corners,
                               mg_wrap wrap) {
  plane sum[MAX_STENCIL_OUTPUTS] = {0};
  for (int cols = -1; cols <= 1; cols++) {
    plane beside = cols ? plane_stepped(l, cells, 0, cols, wrap) : cells;
    if (cols) count_one_more(sum, beside);
    if (cols && !corners) continue;
    count_one_more(sum, plane_stepped(l, beside, 1, 0, wrap));
    count_one_more(sum, plane_stepped(l, beside, -1, 0, wrap));
  }
  for (int k = 0; k < MAX_STENCIL_OUTPUTS; k++) digits[k] = sum[k];
  return MAX_STENCIL_OUTPUTS;
}

#endif
