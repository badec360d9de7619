// A grid's representation: one plane for each binary digit that its values need.
//
// Values are in two's complement. The planes above `depth` are implied: copies of the top plane in
// a signed grid, and 0 otherwise. A grid may be deeper than its values need.
//
// A primitive builds its result in a local grid and hands it over with grid_commit, which is why it
// may write to one of its inputs and why a failure changes nothing.
#ifndef MOONGRID_GRID_STORAGE_GRID_H
#define MOONGRID_GRID_STORAGE_GRID_H

#include "grid/storage/plane.h"

struct mg_grid {
  layout *layout;  // NULL in a vacant grid, which can only be written to or released
  int depth;
  bool is_signed;
  mg_wrap wrap;
  bitplane *plane[MAX_DEPTH];
};

// Makes uninitialised memory a vacant grid. The array of planes is not zeroed, since that would
// cost more than a whole operation on a small board.
static inline void grid_vacate(mg_grid *grid) {
  grid->layout = NULL;
  grid->depth = 0;
}

static inline bool grid_is_vacant(const mg_grid *grid) {
  return !grid->layout;
}

// Starts an all-0 grid in uninitialised memory.
static inline void grid_start(mg_grid *grid, layout *l, mg_wrap wrap) {
  l->users++;
  grid->layout = l;
  grid->depth = 0;
  grid->is_signed = false;
  grid->wrap = wrap;
}

static inline void grid_release(mg_grid *grid) {
  if (!grid->layout) return;
  for (int k = grid->depth; k-- > 0;) plane_release(grid->layout, grid->plane[k]);
  grid->layout->users--;
  grid_vacate(grid);
}

// Makes `out`, which may be vacant, an all-0 grid with the size and wrap of another.
static inline void grid_blank_like(mg_grid *out, const mg_grid *like) {
  grid_release(out);
  grid_start(out, like->layout, like->wrap);
}

// Binary digit `k` of every cell, whether its plane is stored or implied. Takes no reference.
static inline bitplane *grid_bit(const mg_grid *grid, int k) {
  if (k < grid->depth) return grid->plane[k];
  return grid->depth > 0 && grid->is_signed ? grid->plane[grid->depth - 1] : grid->layout->zero;
}

// Checks an enum argument from a caller, which C lets be any integer. The first member must be 0.
#define IS_UP_TO(last, member) ((unsigned)(member) <= (unsigned)(last))

// Whether an optional second grid has the size of the first, and comes from the same pool.
static inline bool grid_sizes_match(const mg_grid *grid, const mg_grid *other) {
  return !other || other->layout == grid->layout;
}

// Whether `out` may be given planes of this layout. It may not if it belongs to another pool,
// because it could then outlive the pool that owns the planes.
static inline bool can_receive(const mg_grid *out, const layout *l) {
  return !out || !out->layout || out->layout->pool == l->pool;
}

static inline mg_wrap joint_wrap(const mg_grid *grid, const mg_grid *other) {
  return other ? (mg_wrap)(grid->wrap | other->wrap) : grid->wrap;
}

// These four start a grid in uninitialised memory. If grid_start_sized fails, the grid is vacant.
mg_status grid_start_sized(mg_grid *grid, mg_pool *pool, int64_t rows, int64_t cols);
void grid_start_value(mg_grid *grid, const mg_grid *like, mg_value value);
void grid_start_shifted(mg_grid *grid, const mg_grid *source, mg_point offset);

static inline void grid_start_copy(mg_grid *grid, const mg_grid *source) {
  grid_start(grid, source->layout, source->wrap);
  grid->depth = source->depth;
  grid->is_signed = source->is_signed;
  for (int k = 0; k < source->depth; k++) grid->plane[k] = plane_retain(source->plane[k]);
}

// How many planes it takes to hold some values, and whether the top one is a sign.
typedef struct {
  int depth;
  bool is_signed;
} cell_width;

static inline cell_width width_of_number(int64_t number) {
  uint64_t digits = (uint64_t)(number < 0 ? ~number : number);
  int depth = digits ? WORD_BITS - __builtin_clzll(digits) : 0;
  return (cell_width){depth + (number < 0), number < 0};
}

static inline cell_width width_of_both(cell_width a, cell_width b) {
  bool is_signed = a.is_signed || b.is_signed;
  int digits_a = a.depth - a.is_signed, digits_b = b.depth - b.is_signed;
  return (cell_width){(digits_a > digits_b ? digits_a : digits_b) + is_signed, is_signed};
}

static inline cell_width width_of_grid(const mg_grid *grid) {
  return (cell_width){grid->depth, grid->is_signed};
}

static inline cell_width width_of_value(mg_value value) {
  return value.grid ? width_of_grid(value.grid) : width_of_number(value.number);
}

// Makes the implied planes explicit, up to a width that covers the grid's own.
void grid_widen(mg_grid *grid, cell_width width);

// Drops the top planes that are all 0 or only repeat the sign. Pending planes are not examined.
void grid_trim(mg_grid *grid);

// Moves `result` to `out`, unless the pool has run out of memory or a value is too large for a
// cell. Either way `result` is left vacant.
mg_status grid_commit(mg_grid *out, mg_grid *result);

// Commits if `status` is MG_OK, and otherwise releases `result` and passes the status on. `result`
// may be vacant only if `status` is a failure. Here and below, an `out` of NULL drops the result.
mg_status grid_finish(mg_grid *out, mg_grid *result, mg_status status);

// Commits a mask, and takes over the reference to its plane.
mg_status grid_commit_mask(mg_grid *out, layout *l, mg_wrap wrap, bitplane *plane);

// A reference to the plane of the cells that are not 0.
bitplane *grid_union(const mg_grid *grid);

static inline bitplane *grid_occupied(const mg_grid *grid) {
  return grid->depth == 1 ? plane_retain(grid->plane[0]) : grid_union(grid);
}

// The same for an optional mask, with `absent` standing in for NULL.
static inline bitplane *mask_plane(const mg_grid *mask, bitplane *absent) {
  return mask ? grid_occupied(mask) : plane_retain(absent);
}

// Binary digit `k` of a value.
static inline bitplane *value_bit(const layout *l, mg_value value, int k) {
  if (value.grid) return grid_bit(value.grid, k);
  return (uint64_t)(int64_t)value.number >> k & 1 ? l->ones : l->zero;
}

// Stores the planes that are pending, so that `bits` can be read in each.
static inline void grid_evaluate(const mg_grid *grid) {
  if (grid->layout->pending_count > 0) planes_evaluate(grid->layout, grid->plane, grid->depth);
}

// The same, and then drops the top planes that the values do not need.
static inline void grid_evaluate_and_trim(mg_grid *grid) {
  grid_evaluate(grid);
  grid_trim(grid);
}

// Evaluates a grid, and puts the bits of each plane in `bits`.
static inline void grid_bits(const mg_grid *grid, const word *bits[MAX_DEPTH]) {
  grid_evaluate(grid);
  for (int k = 0; k < grid->depth; k++) bits[k] = grid->plane[k]->bits;
}

// The same for writing, as in plane_edit. False when out of memory.
bool grid_edit(mg_grid *grid, word *bits[MAX_DEPTH]);

// Hands over a grid's references, and leaves it vacant.
static inline void grid_move(mg_grid *out, mg_grid *grid) {
  grid_release(out);
  out->layout = grid->layout;
  out->is_signed = grid->is_signed;
  out->wrap = grid->wrap;
  for (; out->depth < grid->depth; out->depth++) out->plane[out->depth] = grid->plane[out->depth];
  grid_vacate(grid);
}

// Grids that mg_equal finds equal hash alike, whatever their depth, signedness or wrap.
uint64_t grid_hash(const mg_grid *grid);

// The plane of the cells where the comparison holds.
bitplane *grid_compared(const mg_grid *a, mg_comparison comparison, mg_value b);

// The tiles that equal the cell `offset` away.
bitplane *grid_matching(const mg_grid *grid, mg_point offset);

// Adds or subtracts within `mask`. The sum may be too large for a cell.
void grid_accumulate(mg_grid *grid, mg_value amount, bitplane *mask, bool subtract);

// Adds 1 in the cells of `plane`, and releases it.
void grid_increment(mg_grid *grid, bitplane *plane);

#endif
