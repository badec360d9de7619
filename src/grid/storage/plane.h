// Operations on single planes. A function that returns a plane returns a reference for the caller
// to release; one that takes `bitplane **` replaces that reference. None gives NULL unless it says
// so: see pool.h on starving.
#ifndef MOONGRID_PLANE_H
#define MOONGRID_PLANE_H

#include "grid/storage/formula.h"

static inline size_t word_index(const frame *f, int row, int col) {
  return (size_t)row * f->stride + (size_t)col / WORD_BITS;
}

static inline word column_bit(int col) {
  return (word)1 << (unsigned)col % WORD_BITS;
}

static inline size_t cell_count(const frame *f) {
  return (size_t)f->rows * (size_t)f->cols;
}

// ---- Reading, which evaluates a pending plane ----

static inline bool plane_any(frame *f, bitplane *plane) {
  if (plane->content == UNKNOWN_CELLS) plane_bits(f, plane);
  if (plane->content == UNKNOWN_CELLS) {
    plane->content = f->kernels->any(plane->bits, f->words) ? SOME_CELLS : NO_CELLS;
  }
  return plane->content != NO_CELLS;
}

static inline bool plane_equal(frame *f, bitplane *a, bitplane *b) {
  return a == b || f->kernels->equal(plane_bits(f, a), plane_bits(f, b), f->words);
}

// The cells that are in both.
static inline int64_t plane_count(frame *f, bitplane *plane, bitplane *mask) {
  return f->kernels->count(plane_bits(f, plane), plane_bits(f, mask), f->words);
}

// ---- Writing ----

static inline bitplane *plane_or_zero(const frame *f, bitplane *plane) {
  return plane ? plane : plane_retain(f->zero);
}

static inline void plane_replace(frame *f, bitplane **target, bitplane *plane) {
  plane_release(f, *target);
  *target = plane;
}

// A plane of 0 for the caller alone to write in. NULL when starved.
bitplane *plane_blank(frame *f);

bool plane_unshare(frame *f, bitplane **plane);

// Makes `*plane` the caller's alone, and gives its bits to write in until the plane is next read
// as a whole. NULL when starved.
static inline word *plane_edit(frame *f, bitplane **plane) {
  plane_bits(f, *plane);
  if (plane_is_shared(*plane) && !plane_unshare(f, plane)) return NULL;
  (*plane)->content = UNKNOWN_CELLS;
  return (*plane)->bits;
}

// Sets or clears the columns from `first` up to `end` in one row.
void row_set_range(word *row, int first, int end, bool on);

// ---- Formulas, which may stay pending ----

static inline void plane_apply_gate(frame *f, bitplane **a, int table, bitplane *b, bitplane *c) {
  plane_replace(f, a, plane_gate(f, table, *a, b, c));
}

static inline bitplane *plane_logic(frame *f, bitplane *a, mg_logic op, bitplane *b) {
  int table = op == MG_AND   ? GATE_A & GATE_B
              : op == MG_OR  ? GATE_A | GATE_B
              : op == MG_XOR ? GATE_A ^ GATE_B
                             : GATE_A & ~GATE_B;
  return plane_gate(f, table, a, b, f->zero);
}

static inline void plane_apply(frame *f, bitplane **target, mg_logic op, bitplane *b) {
  plane_replace(f, target, plane_logic(f, *target, op, b));
}

// Like plane_apply, and releases `b`.
static inline void plane_absorb(frame *f, bitplane **target, mg_logic op, bitplane *b) {
  plane_apply(f, target, op, b);
  plane_release(f, b);
}

// The plane moved by `times` times `offset`.
bitplane *plane_shifted(frame *f, bitplane *plane, mg_point offset, int64_t times, mg_wrap wrap);

// The cells of `rect` that are on the board.
bitplane *plane_rect(frame *f, mg_rect rect);

#endif
