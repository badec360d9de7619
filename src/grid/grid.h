// A grid's representation: one plane for each binary digit that its values need.
//
// Values are in two's complement. The planes above `depth` are implied: copies of the top plane in
// a signed grid, and 0 otherwise. A grid may be deeper than its values need.
//
// A primitive builds its result in a local grid and hands it over with grid_commit, which is why it
// may write to one of its inputs and why a failure changes nothing.
#ifndef MOONGRID_GRID_INTERNAL_H
#define MOONGRID_GRID_INTERNAL_H

#include "grid/plane.h"

struct mg_grid {
  frame *frame;  // NULL in a vacant grid, which can only be written to or released
  int depth;
  bool is_signed;
  mg_wrap wrap;
  word *plane[MAX_DEPTH];
};

// The planes are left alone, since zeroing them would cost more than a small board's kernel.
static inline void grid_vacate(mg_grid *grid) {
  grid->frame = NULL;
  grid->depth = 0;
}

// Starts an all-0 grid in uninitialised memory.
static inline void grid_start(mg_grid *grid, frame *f, mg_wrap wrap) {
  f->users++;
  grid->frame = f;
  grid->depth = 0;
  grid->is_signed = false;
  grid->wrap = wrap;
}

static inline void grid_release(mg_grid *grid) {
  if (!grid->frame) return;
  for (int k = grid->depth; k-- > 0;) plane_release(grid->frame, grid->plane[k]);
  grid->frame->users--;
  grid_vacate(grid);
}

static inline word *grid_bit(const mg_grid *grid, int k) {
  if (k < grid->depth) return grid->plane[k];
  return grid->depth > 0 && grid->is_signed ? grid->plane[grid->depth - 1] : grid->frame->zero;
}

static inline bool fits_frame(const mg_grid *grid, const mg_grid *other) {
  return !other || other->frame == grid->frame;
}

static inline mg_wrap joint_wrap(const mg_grid *grid, const mg_grid *other) {
  return other ? (mg_wrap)(grid->wrap | other->wrap) : grid->wrap;
}

// These three start a grid in uninitialised memory. If the first fails, the grid is vacant.
mg_status grid_start_sized(mg_grid *grid, mg_pool *pool, int64_t rows, int64_t cols);
void grid_start_copy(mg_grid *grid, const mg_grid *source);
void grid_start_value(mg_grid *grid, const mg_grid *like, mg_value value);

// How many planes some values take.
typedef struct {
  int depth;
  bool is_signed;
} cell_width;

cell_width width_of_number(int64_t number);
cell_width width_of_both(cell_width a, cell_width b);

static inline cell_width width_of_grid(const mg_grid *grid) {
  return (cell_width){grid->depth, grid->is_signed};
}

static inline cell_width width_of_value(mg_value value) {
  return value.grid ? width_of_grid(value.grid) : width_of_number(value.number);
}

// Makes the implied planes explicit, up to a width that covers the grid's own.
void grid_widen(mg_grid *grid, cell_width width);

// Drops the top planes that say nothing.
void grid_trim(mg_grid *grid);

// Moves `result` to `out`, unless the pool has starved or a value is too large for a cell. Either
// way `result` is left vacant.
mg_status grid_commit(mg_grid *out, mg_grid *result);

// Commits if `status` is MG_OK, and otherwise releases `result` and passes the status on. Only a
// failure may leave `result` vacant.
mg_status grid_finish(mg_grid *out, mg_grid *result, mg_status status);

// Commits a mask, and takes over the reference to its plane.
mg_status grid_commit_mask(mg_grid *out, frame *f, mg_wrap wrap, word *plane);

// A reference to the plane of the cells that are not 0.
word *grid_occupied(const mg_grid *grid);

// The same for an optional mask, with `absent` standing in for NULL.
static inline word *mask_plane(frame *f, const mg_grid *mask, word *absent) {
  return mask ? grid_occupied(mask) : plane_retain(f, absent);
}

// `grid` or, when that is NULL, `number`.
void operand_start(operand *out, const mg_grid *grid, int64_t number, int depth);

// The plane of the cells where the comparison holds.
word *grid_compared(const mg_grid *a, mg_comparison comparison, mg_value b);

// Adds or subtracts within `mask`, in place where it can. The sum may be too large for a cell. If
// the pool starves, the values stay as they were.
void grid_accumulate(mg_grid *grid, mg_value amount, word *mask, bool subtract);

// Adds 1 in the cells of `plane`, and releases it.
void grid_increment(mg_grid *grid, word *plane);

#endif
