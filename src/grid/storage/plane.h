// The operations on single planes, over which the primitives are written once for every form.
//
// SMALL_WORDS chooses the form: 1 or 2 for small_planes.h, and otherwise large_planes.h. Each of
// those defines the type `plane`, PLANES(grid), and these:
//
//   plane_zero, plane_ones, plane_rect      constants
//   plane_retain, plane_release             references, which a small plane does not need
//   plane_gate                              any function of three planes, as in GATE_A & ~GATE_B
//   plane_shifted_closed                    a shift, with nothing coming round the edges
//   plane_any, plane_count, plane_is_known_empty
//   plane_words, plane_edit                 the bits, to read or to write
//   planes_matching                         the tiles that equal a near neighbour
//   plane_nearest, plane_count_nearest      the 4 or 8 cells around each
//
// A function that returns a plane returns a reference for the caller to release, unless it says
// otherwise; one that takes `plane *` replaces that reference. pool.h explains what happens when
// memory runs out.
#ifndef MOONGRID_GRID_STORAGE_PLANE_H
#define MOONGRID_GRID_STORAGE_PLANE_H

#ifdef SMALL_WORDS
#include "grid/storage/small_planes.h"
#else
#include "grid/storage/large_planes.h"
#endif

INLINE size_t plane_word_count(const layout *l) {
  return small_words(l) ? (size_t)small_words(l) : l->words;
}

// ---- Gates ----

INLINE void plane_replace(layout *l, plane *target, plane cells) {
  plane_release(l, *target);
  *target = cells;
}

INLINE void plane_apply_gate(layout *l, plane *a, int table, plane b, plane c) {
  plane_replace(l, a, plane_gate(l, table, *a, b, c));
}

INLINE plane plane_logic(layout *l, plane a, mg_logic op, plane b) {
  switch (op) {
    case MG_AND: return plane_gate(l, GATE_A & GATE_B, a, b, plane_zero(l));
    case MG_OR: return plane_gate(l, GATE_A | GATE_B, a, b, plane_zero(l));
    case MG_XOR: return plane_gate(l, GATE_A ^ GATE_B, a, b, plane_zero(l));
    default: return plane_gate(l, GATE_A & ~GATE_B, a, b, plane_zero(l));
  }
}

INLINE void plane_apply(layout *l, plane *target, mg_logic op, plane b) {
  plane_replace(l, target, plane_logic(l, *target, op, b));
}

// Like plane_apply, and releases `b`.
INLINE void plane_absorb(layout *l, plane *target, mg_logic op, plane b) {
  plane_apply(l, target, op, b);
  plane_release(l, b);
}

// ---- Shifts ----

// A wrapped shift is the union of the closed shifts that differ from it by a whole side.
OUT_OF_LINE plane plane_shifted_round(layout *l, plane cells, int64_t rows, int64_t cols,
                                      mg_wrap wrap) {
  if (wrap & MG_WRAP_VERTICAL) rows %= l->rows;
  if (wrap & MG_WRAP_HORIZONTAL) cols %= l->cols;
  bool split_rows = wrap & MG_WRAP_VERTICAL && rows, split_cols = wrap & MG_WRAP_HORIZONTAL && cols;
  int64_t other_rows = rows > 0 ? rows - l->rows : rows + l->rows;
  int64_t other_cols = cols > 0 ? cols - l->cols : cols + l->cols;

  plane out = plane_shifted_closed(l, cells, rows, cols);
  if (split_rows) plane_absorb(l, &out, MG_OR, plane_shifted_closed(l, cells, other_rows, cols));
  if (split_cols) plane_absorb(l, &out, MG_OR, plane_shifted_closed(l, cells, rows, other_cols));
  if (split_rows && split_cols) {
    plane_absorb(l, &out, MG_OR, plane_shifted_closed(l, cells, other_rows, other_cols));
  }
  return out;
}

// The plane moved by `times` times `offset`.
INLINE plane plane_shifted(layout *l, plane cells, mg_point offset, int64_t times, mg_wrap wrap) {
  int64_t rows = offset.row * times, cols = offset.col * times;
  return wrap == MG_CLOSED ? plane_shifted_closed(l, cells, rows, cols)
                           : plane_shifted_round(l, cells, rows, cols, wrap);
}

// ---- The planes of a grid ----

// Binary digit `k` of every cell, whether its plane is stored or implied. Takes no reference.
INLINE plane grid_bit(const mg_grid *grid, int k) {
  if (k < grid->depth) return PLANES(grid)[k];
  return grid->is_signed ? PLANES(grid)[grid->depth - 1] : plane_zero(grid->layout);
}

// The same for a value.
INLINE plane value_bit(const layout *l, mg_value value, int k) {
  if (value.grid) return grid_bit(value.grid, k);
  return (uint64_t)(int64_t)value.number >> k & 1 ? plane_ones(l) : plane_zero(l);
}

// The cells that are not 0.
INLINE plane grid_occupied(const mg_grid *grid) {
  if (__builtin_expect(grid->depth == 1, true)) return plane_retain(PLANES(grid)[0]);
  layout *l = grid->layout;
  int k = grid->depth % 2;
  plane cells = plane_retain(k ? PLANES(grid)[0] : plane_zero(l));
  for (; k < grid->depth; k += 2) {
    plane_apply_gate(l, &cells, GATE_ANY, PLANES(grid)[k], PLANES(grid)[k + 1]);
  }
  return cells;
}

// The same for an optional mask, with `absent` standing in for NULL.
INLINE plane mask_plane(const mg_grid *mask, plane absent) {
  return mask ? grid_occupied(mask) : plane_retain(absent);
}

// Starts a grid in uninitialised memory, and takes over the reference to its one plane.
INLINE void grid_start_plane(mg_grid *grid, layout *l, mg_wrap wrap, plane cells) {
  grid_start(grid, l, wrap);
  PLANES(grid)[0] = cells;
  grid->depth = 1;
}

// ---- Results ----
//
// Nothing that is done to small planes can fail. So a result that cannot overflow goes straight to
// `out` if it is small, and only a large one is built in a spare grid and then committed.

OUT_OF_LINE mg_grid *change_layout(mg_grid *out, layout *l) {
  if (!can_receive(out, l)) return NULL;
  grid_restart(out, l, MG_CLOSED);
  return out;
}

// Gives the grid in which to write the planes, or NULL if `out` belongs to another pool. It may be
// one of the inputs, whose implied planes stay right only if the planes are written from the top
// down.
INLINE mg_grid *start_result(mg_grid *out, mg_grid *spare, layout *l) {
  if (small_words(l)) return out->layout == l ? out : change_layout(out, l);
  grid_start(spare, l, MG_CLOSED);
  return spare;
}

INLINE mg_status finish_result(mg_grid *out, mg_grid *result, mg_wrap wrap, cell_width width) {
  result->wrap = wrap;
  result->depth = width.depth;
  result->is_signed = width.is_signed;
  if (!small_words(result->layout)) return grid_commit(out, result);
  if (width.is_signed ||
      (width.depth > 0 && plane_is_known_empty(PLANES(result)[width.depth - 1]))) {
    grid_trim(result);
  }
  return MG_OK;
}

OUT_OF_LINE mg_status commit_mask_anywhere(mg_grid *out, layout *l, mg_wrap wrap, plane cells) {
  mg_status status = pool_status(l->pool);
  if (!can_receive(out, l)) status = MG_BAD_ARGUMENT;
  if (status != MG_OK || !out) {
    plane_release(l, cells);
    return status;
  }
  if (out->is_large) large_grid_release(out);
  grid_start_plane(out, l, wrap, cells);
  return MG_OK;
}

// Like grid_commit for a mask, and takes over the reference to its plane.
INLINE mg_status grid_commit_mask(mg_grid *out, layout *l, mg_wrap wrap, plane cells) {
  if (!small_words(l) || !out || (out->layout != l && out->layout))
    return commit_mask_anywhere(out, l, wrap, cells);
  grid_start_plane(out, l, wrap, cells);
  return MG_OK;
}

#endif
