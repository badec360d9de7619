// A grid's representation: one plane for each binary digit that its values need.
//
// Values are in two's complement. The planes above `depth` are implied: copies of the top plane in
// a signed grid, and 0 otherwise. A grid may be deeper than its values need.
//
// A primitive builds its result in a local grid and hands it over with grid_commit, which is why it
// may write to one of its inputs and why a failure changes nothing.
//
// What is here works on grids of any form. plane.h has the operations on single planes.
#ifndef MOONGRID_GRID_STORAGE_GRID_H
#define MOONGRID_GRID_STORAGE_GRID_H

#include "grid/storage/form.h"
#include "grid/storage/layout.h"

typedef word word_pair __attribute__((vector_size(2 * sizeof(word)), aligned(sizeof(word))));

struct mg_grid {
  layout *layout;  // NULL in a vacant grid, which can only be written to or released
  int depth;
  bool is_signed;
  bool is_large;  // and so holds references, to its layout and its planes
  uint8_t wrap;   // an mg_wrap
  union {
    bitplane *plane[MAX_DEPTH];
    word words[MAX_DEPTH * MOST_SMALL_WORDS];  // small planes, one after the other
    word_pair pairs[MAX_DEPTH];
  };
};

// The halves of the inline functions below that deal with a large grid's planes.
void large_grid_release(mg_grid *grid);
void large_grid_retain(mg_grid *grid, const mg_grid *source);
void large_grid_evaluate(const mg_grid *grid);
void large_grid_trim(mg_grid *grid);
bool large_grids_equal(const mg_grid *a, const mg_grid *b);

// ---- Starting, copying and releasing ----

// Makes uninitialised memory a vacant grid. The array of planes is not zeroed, since that would
// cost more than a whole operation on a small board.
INLINE void grid_vacate(mg_grid *grid) {
  grid->layout = NULL;
  grid->depth = 0;
  grid->is_large = false;
}

INLINE bool grid_is_vacant(const mg_grid *grid) {
  return !grid->layout;
}

// Starts an all-0 grid in uninitialised memory.
INLINE void grid_start(mg_grid *grid, layout *l, mg_wrap wrap) {
  if (!small_words(l)) l->users++;
  grid->layout = l;
  grid->depth = 0;
  grid->is_signed = false;
  grid->is_large = !small_words(l);
  grid->wrap = wrap;
}

INLINE void grid_release(mg_grid *grid) {
  if (grid->is_large) large_grid_release(grid);
  grid_vacate(grid);
}

// Starts an all-0 grid in place of one that is in use or vacant.
INLINE void grid_restart(mg_grid *grid, layout *l, mg_wrap wrap) {
  if (grid->is_large) large_grid_release(grid);
  grid_start(grid, l, wrap);
}

INLINE void grid_blank_like(mg_grid *out, const mg_grid *like) {
  grid_restart(out, like->layout, like->wrap);
}

// mg_size_allowed
INLINE bool is_size_allowed(int64_t rows, int64_t cols) {
  return rows >= 1 && cols >= 1 && rows <= MG_MAX_SIDE && cols <= MG_MAX_SIDE &&
         rows * cols <= MG_MAX_CELLS;
}

// If this fails, the grid is vacant.
mg_status grid_start_sized(mg_grid *grid, mg_pool *pool, int64_t rows, int64_t cols);

// A load must wait for memory if it spans several recent stores. So a loop over a few small planes
// is slower when the compiler turns it into vectors or memcpy, and this in its body prevents that.
INLINE void plane_by_plane(void) {
  __asm__ volatile("");
}

// Takes no references.
INLINE void copy_planes(mg_grid *grid, const mg_grid *source) {
  int depth = grid->depth = source->depth;
  grid->is_signed = source->is_signed;
  if (small_words(source->layout) == 2) {
    for (int k = 0; k < depth; k++, plane_by_plane()) grid->pairs[k] = source->pairs[k];
  } else if (small_words(source->layout) == 1) {
    for (int k = 0; k < depth; k++, plane_by_plane()) grid->words[k] = source->words[k];
  } else {
    for (int k = 0; k < depth; k++, plane_by_plane()) grid->plane[k] = source->plane[k];
  }
}

INLINE void grid_start_copy(mg_grid *grid, const mg_grid *source) {
  grid_start(grid, source->layout, source->wrap);
  grid->is_large ? large_grid_retain(grid, source) : copy_planes(grid, source);
}

// mg_copy, for two different grids of one pool.
INLINE void grid_assign(mg_grid *out, const mg_grid *source) {
  if (out->is_large) large_grid_release(out);
  grid_start_copy(out, source);
}

// Hands over a grid's references, and leaves it vacant.
INLINE void grid_move(mg_grid *out, mg_grid *grid) {
  if (out->is_large) large_grid_release(out);
  out->layout = grid->layout;
  out->is_large = grid->is_large;
  out->wrap = grid->wrap;
  copy_planes(out, grid);
  grid_vacate(grid);
}

// ---- Arguments ----

// Checks an enum argument from a caller, which C lets be any integer. The first member must be 0.
#define IS_UP_TO(last, member) ((unsigned)(member) <= (unsigned)(last))

// Whether an optional second grid has the size of the first, and comes from the same pool.
INLINE bool grid_sizes_match(const mg_grid *grid, const mg_grid *other) {
  return !other || other->layout == grid->layout;
}

INLINE bool grid_has_cell(const mg_grid *grid, uint64_t row, uint64_t col) {
  return row < (uint64_t)grid->layout->rows && col < (uint64_t)grid->layout->cols;
}

// Whether `out` may be given planes of this layout. It may not if it belongs to another pool,
// because it could then outlive the pool that owns the planes.
INLINE bool can_receive(const mg_grid *out, const layout *l) {
  return !out || out->layout == l || !out->layout || out->layout->pool == l->pool;
}

INLINE mg_wrap joint_wrap(const mg_grid *grid, const mg_grid *other) {
  return other ? (mg_wrap)(grid->wrap | other->wrap) : grid->wrap;
}

// ---- Depth ----

// How many planes it takes to hold some values, and whether the top one is a sign.
typedef struct {
  int depth;
  bool is_signed;
} cell_width;

INLINE int64_t magnitude(int32_t number) {
  return number < 0 ? -(int64_t)number : number;
}

INLINE cell_width width_of_number(int64_t number) {
  uint64_t digits = (uint64_t)(number < 0 ? ~number : number);
  int depth = digits ? WORD_BITS - __builtin_clzll(digits) : 0;
  return (cell_width){depth + (number < 0), number < 0};
}

INLINE cell_width width_of_cells(const int32_t *cells, size_t count) {
  int32_t digits = 0, signs = 0;
  for (size_t i = 0; i < count; i++) {
    digits |= cells[i] < 0 ? ~cells[i] : cells[i];
    signs |= cells[i];
  }
  return width_of_number(signs < 0 ? ~digits : digits);
}

INLINE cell_width width_of_both(cell_width a, cell_width b) {
  bool is_signed = a.is_signed || b.is_signed;
  int digits_a = a.depth - a.is_signed, digits_b = b.depth - b.is_signed;
  return (cell_width){(digits_a > digits_b ? digits_a : digits_b) + is_signed, is_signed};
}

INLINE cell_width width_of_grid(const mg_grid *grid) {
  return (cell_width){grid->depth, grid->is_signed};
}

INLINE cell_width width_of_value(mg_value value) {
  return value.grid ? width_of_grid(value.grid) : width_of_number(value.number);
}

// Makes the implied planes explicit, up to a width that covers the grid's own.
void grid_widen(mg_grid *grid, cell_width width);

// Word `at` of a small grid's plane `k`, whether that is stored or implied.
INLINE word small_word(const mg_grid *grid, int k, int at) {
  if (k >= grid->depth && !grid->is_signed) return 0;
  return grid->words[(k < grid->depth ? k : grid->depth - 1) * small_words(grid->layout) + at];
}

INLINE void small_grid_trim(mg_grid *grid) {
  int words = small_words(grid->layout), depth = grid->depth;
  for (; depth > 0; depth--) {
    const word *top = &grid->words[(ptrdiff_t)(depth - 1) * words];
    if (!(top[0] | top[words - 1])) {
      grid->is_signed = false;
    } else if (!grid->is_signed || depth == 1 || top[0] != top[-words] ||
               top[words - 1] != top[-1]) {
      break;
    }
  }
  grid->depth = depth;
}

// Drops the top planes that are all 0 or only repeat the sign. Pending planes are not examined.
INLINE void grid_trim(mg_grid *grid) {
  small_words(grid->layout) ? small_grid_trim(grid) : large_grid_trim(grid);
}

// ---- Reading and writing the bits ----

// Stores the planes that are pending.
INLINE void grid_evaluate(const mg_grid *grid) {
  if (!small_words(grid->layout) && grid->layout->pending_count > 0) large_grid_evaluate(grid);
}

// The same, and then drops the top planes that the values do not need.
INLINE void grid_evaluate_and_trim(mg_grid *grid) {
  grid_evaluate(grid);
  grid_trim(grid);
}

// Evaluates a grid, and puts the bits of each plane in `bits`. Those of a small grid move with it.
void grid_bits(const mg_grid *grid, const word *bits[MAX_DEPTH]);

// The same for writing, which must end before anything reads the grid. False when out of memory.
bool grid_edit(mg_grid *grid, word **bits);

// The same for writing only in `rect`, which lies within the board. A large grid is then not copied
// or looked at elsewhere (versions.h).
bool grid_edit_rect(mg_grid *grid, word **bits, mg_rect rect);

// Starts a grid of one plane, and gives its bits: the cells of `mask` that are not 0, or if that is
// NULL, every cell or none. If memory runs out, they are meaningless but can be read.
const word *grid_start_mask(mg_grid *grid, const mg_grid *like, const mg_grid *mask,
                            bool if_absent);

INLINE bool small_grids_equal(const mg_grid *a, const mg_grid *b) {
  int words = small_words(a->layout);
  word differing = 0;
  if (a->depth == b->depth && a->is_signed == b->is_signed) {
    for (int i = 0; i < a->depth * words; i++, plane_by_plane())
      differing |= a->words[i] ^ b->words[i];
    return !differing;
  }
  for (int k = a->depth > b->depth ? a->depth : b->depth; k >= 0 && !differing; k--) {
    for (int at = 0; at < words; at++) differing |= small_word(a, k, at) ^ small_word(b, k, at);
  }
  return !differing;
}

// mg_equal
INLINE bool grids_equal(const mg_grid *a, const mg_grid *b) {
  if (a->layout != b->layout) return false;
  return a->is_large ? large_grids_equal(a, b) : small_grids_equal(a, b);
}

// Copies one small grid to another, and gives whether that changes its size, cells or wrap.
INLINE bool small_grid_update(mg_grid *out, const mg_grid *source) {
  bool is_alike = out->layout == source->layout && out->wrap == source->wrap;
  if (!is_alike || out->depth != source->depth || out->is_signed != source->is_signed) {
    is_alike = is_alike && small_grids_equal(out, source);
    grid_start_copy(out, source);
    return !is_alike;
  }
  word differing = 0;
  for (int i = out->depth * small_words(out->layout); i-- > 0; plane_by_plane()) {
    differing |= out->words[i] ^ source->words[i];
    out->words[i] = source->words[i];
  }
  return differing;
}

// Grids that are equal hash alike, whatever their depth, signedness or wrap.
uint64_t grid_hash(const mg_grid *grid);

// ---- Handing over a result ----

INLINE bool is_too_deep(const mg_grid *grid) {
  return grid->depth - grid->is_signed >= CELL_BITS;
}

// Commits if `status` is MG_OK, and otherwise releases `result` and passes the status on. `result`
// may be vacant only if `status` is a failure. An `out` of NULL drops the result.
INLINE mg_status grid_finish(mg_grid *out, mg_grid *result, mg_status status) {
  if (!result->layout) return status;
  if (pool_status(result->layout->pool) != MG_OK) status = MG_NO_MEMORY;
  if (!can_receive(out, result->layout)) status = MG_BAD_ARGUMENT;
  if (status == MG_OK) {
    if (is_too_deep(result)) grid_evaluate(result);
    grid_trim(result);
    if (is_too_deep(result)) status = MG_OVERFLOW;
  }
  status == MG_OK &&out ? grid_move(out, result) : grid_release(result);
  return status;
}

// Moves `result` to `out`, unless the pool has run out of memory or a value is too large for a
// cell. Either way `result` is left vacant.
INLINE mg_status grid_commit(mg_grid *out, mg_grid *result) {
  return grid_finish(out, result, MG_OK);
}

#endif
