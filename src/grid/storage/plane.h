// Operations on single planes. A function that returns a plane returns a reference for the caller
// to release; one that takes `bitplane **` replaces that reference. None gives NULL unless it says
// so: pool.h explains what happens when memory runs out.
#ifndef MOONGRID_GRID_STORAGE_PLANE_H
#define MOONGRID_GRID_STORAGE_PLANE_H

#include "grid/storage/formula.h"

static inline size_t word_index(const layout *l, int row, int col) {
  return (size_t)row * l->stride + (size_t)col / WORD_BITS;
}

static inline word column_bit(int col) {
  return (word)1 << (unsigned)col % WORD_BITS;
}

static inline size_t cell_count(const layout *l) {
  return (size_t)l->rows * (size_t)l->cols;
}

// ---- Reading, which evaluates a pending plane ----

static inline bool plane_any(layout *l, bitplane *plane) {
  if (plane->content == UNKNOWN_CELLS) plane_bits(l, plane);
  if (plane->content == UNKNOWN_CELLS) {
    plane->content = l->kernels->any(plane->bits, l->words) ? SOME_CELLS : NO_CELLS;
  }
  return plane->content != NO_CELLS;
}

static inline bool plane_equal(layout *l, bitplane *a, bitplane *b) {
  return a == b || l->kernels->equal(plane_bits(l, a), plane_bits(l, b), l->words);
}

// How many cells are set in both planes.
static inline int64_t plane_count(layout *l, bitplane *plane, bitplane *mask) {
  return l->kernels->count(plane_bits(l, plane), plane_bits(l, mask), l->words);
}

// ---- Writing ----

// Replaces the NULL of a failed allocation by the all-0 plane, so that the work can go on.
static inline bitplane *plane_or_zero(const layout *l, bitplane *plane) {
  return plane ? plane : plane_retain(l->zero);
}

static inline void plane_replace(layout *l, bitplane **target, bitplane *plane) {
  plane_release(l, *target);
  *target = plane;
}

// A plane of 0 for the caller alone to write in. NULL when out of memory.
bitplane *plane_blank(layout *l);

bool plane_unshare(layout *l, bitplane **plane);

// Copies `*plane` if it is shared, and gives its bits to write in. Writing must end before any
// other function here reads the plane, since they cache its `content`. NULL when out of memory.
static inline word *plane_edit(layout *l, bitplane **plane) {
  plane_bits(l, *plane);
  if (plane_is_shared(*plane) && !plane_unshare(l, plane)) return NULL;
  (*plane)->content = UNKNOWN_CELLS;
  return (*plane)->bits;
}

// Sets or clears the columns from `first` up to `end` in one row.
void row_set_range(word *row, int first, int end, bool on);

// ---- Formulas, which may stay pending ----

static inline void plane_apply_gate(layout *l, bitplane **a, int table, bitplane *b, bitplane *c) {
  plane_replace(l, a, plane_gate(l, table, *a, b, c));
}

static inline bitplane *plane_logic(layout *l, bitplane *a, mg_logic op, bitplane *b) {
  int table = op == MG_AND   ? GATE_A & GATE_B
              : op == MG_OR  ? GATE_A | GATE_B
              : op == MG_XOR ? GATE_A ^ GATE_B
                             : GATE_A & ~GATE_B;
  return plane_gate(l, table, a, b, l->zero);
}

static inline void plane_apply(layout *l, bitplane **target, mg_logic op, bitplane *b) {
  plane_replace(l, target, plane_logic(l, *target, op, b));
}

// Like plane_apply, and releases `b`.
static inline void plane_absorb(layout *l, bitplane **target, mg_logic op, bitplane *b) {
  plane_apply(l, target, op, b);
  plane_release(l, b);
}

// The plane moved by `times` times `offset`.
bitplane *plane_shifted(layout *l, bitplane *plane, mg_point offset, int64_t times, mg_wrap wrap);

// The cells of `rect` that are on the board.
bitplane *plane_rect(layout *l, mg_rect rect);

#endif
