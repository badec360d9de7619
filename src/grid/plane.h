// Formulas over single planes. A function that returns a plane returns a reference for the caller
// to release; one that takes `word **` replaces that reference, in place when it is the only one.
// None gives NULL unless it says so: see pool.h on starving.
#ifndef MOONGRID_PLANE_H
#define MOONGRID_PLANE_H

#include "grid/pool.h"

static inline size_t word_index(const frame *f, int row, int col) {
  return (size_t)row * f->stride + (size_t)col / WORD_BITS;
}

static inline word column_bit(int col) {
  return (word)1 << (unsigned)col % WORD_BITS;
}

static inline size_t cell_count(const frame *f) {
  return (size_t)f->rows * (size_t)f->cols;
}

static inline bool plane_any(const frame *f, const word *plane) {
  return plane != f->zero && f->kernels->any(plane, f->words);
}

static inline bool plane_equal(const frame *f, const word *a, const word *b) {
  return a == b || f->kernels->equal(a, b, f->words);
}

static inline int64_t plane_count(const frame *f, const word *plane, const word *mask) {
  return f->kernels->count(plane, mask, f->words);
}

static inline word *plane_or_zero(const frame *f, word *plane) {
  return plane ? plane : plane_retain(f, f->zero);
}

static inline void plane_replace(frame *f, word **target, word *plane) {
  plane_release(f, *target);
  *target = plane;
}

// Where to write the successor of `plane`: itself if nobody else holds it. NULL when starved.
static inline word *plane_successor(frame *f, word *plane) {
  return plane_is_shared(f, plane) ? plane_new(f) : plane_retain(f, plane);
}

// A plane of 0 for the caller alone to write in. NULL when starved.
word *plane_blank(frame *f);

// Makes `*plane` the caller's alone. False when starved.
bool plane_own(frame *f, word **plane);

word *plane_logic(frame *f, word *a, mg_logic op, word *b);
void plane_apply(frame *f, word **target, mg_logic op, word *b);

// Like plane_apply, and releases `b`.
void plane_absorb(frame *f, word **target, mg_logic op, word *b);

// The plane moved by `times` times `offset`.
word *plane_shifted(frame *f, word *plane, mg_point offset, int64_t times, mg_wrap wrap);

// The cells of `rect` that are on the board.
word *plane_rect(frame *f, mg_rect rect);

// Sets or clears the columns from `first` up to `end` in one row.
void row_set_range(word *row, int first, int end, bool on);

#endif
