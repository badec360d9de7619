// Between planes and plain arrays of cells, for input, output and the algorithms that go cell by
// cell.
#ifndef MOONGRID_GRID_STORAGE_CELLS_H
#define MOONGRID_GRID_STORAGE_CELLS_H

#include "grid/storage/grid.h"

// How many cells a buffer must have room for, to be passed to the row functions below.
static inline size_t grid_row_room(const mg_grid *grid) {
  return padded_cols((size_t)grid->layout->cols);
}

void grid_get_row(const mg_grid *grid, int row, int32_t *cells);

// The lowest byte of each cell, in a grid that has no negative one.
void grid_get_row_bytes(const mg_grid *grid, int row, uint8_t *cells);

// Writes a row that is still all 0. Adds planes if its values need them, and zeroes the padding of
// `cells`. The caller must check pool_status afterwards.
void grid_set_row(mg_grid *grid, int row, int32_t *cells);

// The same for `count` rows of bytes, whose bitwise or is `bits_used`. Their padding is read, and
// may hold anything.
void grid_set_rows_bytes(mg_grid *grid, int row, int count, const uint8_t *cells,
                         uint8_t bits_used);

// A small grid's cells as bytes, row by row with nothing between, in a buffer of MOST_SMALL_CELLS.
void small_grid_get_bytes(const mg_grid *grid, uint8_t *cells);

// Every cell, row by row, in working memory of the grid's pool. NULL when out of memory.
int32_t *cells_of(const mg_grid *grid);

// Commits `cells` as a grid with the size and wrap of `like`. `cells` may be NULL if allocating it
// failed, which is then reported.
mg_status cells_commit(mg_grid *out, const mg_grid *like, const int32_t *cells);

static inline int32_t cell_index(const layout *l, mg_point cell) {
  return cell.row * l->cols + cell.col;
}

static inline mg_point cell_at(const layout *l, int32_t index) {
  return (mg_point){index / l->cols, index % l->cols};
}

static inline bool on_board(const layout *l, mg_point cell) {
  return (unsigned)cell.row < (unsigned)l->rows && (unsigned)cell.col < (unsigned)l->cols;
}

// ---- The bits of a plane of any form ----

static inline size_t bit_index(const layout *l, mg_point cell) {
  return (size_t)cell.row * l->pitch + (size_t)cell.col;
}

static inline bool plane_has(const layout *l, const word *bits, mg_point cell) {
  size_t at = bit_index(l, cell);
  return bits[at / WORD_BITS] >> at % WORD_BITS & 1;
}

static inline void plane_put(const layout *l, word *bits, mg_point cell) {
  size_t at = bit_index(l, cell);
  bits[at / WORD_BITS] |= (word)1 << at % WORD_BITS;
}

// Sets or clears `count` cells of one row.
void plane_set_range(const layout *l, word *bits, mg_point first, int count, bool on);

static inline bool spans_two_words(const layout *l, size_t skip, size_t count) {
  return small_words(l) != 1 && skip > 0 && skip + count > WORD_BITS;
}

// Up to 64 cells from `first` on, as far as its row goes.
static inline word plane_read_cells(const layout *l, const word *bits, mg_point first) {
  size_t at = bit_index(l, first), skip = at % WORD_BITS, count = (size_t)(l->cols - first.col);
  word cells = bits[at / WORD_BITS] >> skip;
  if (spans_two_words(l, skip, count)) cells |= bits[at / WORD_BITS + 1] << (WORD_BITS - skip);
  return cells & lowest_bits(count);
}

// Sets those of them that are set in `cells`.
static inline void plane_put_cells(const layout *l, word *bits, mg_point first, word cells) {
  size_t at = bit_index(l, first), skip = at % WORD_BITS, count = (size_t)(l->cols - first.col);
  cells &= lowest_bits(count);
  bits[at / WORD_BITS] |= cells << skip;
  if (spans_two_words(l, skip, count)) bits[at / WORD_BITS + 1] |= cells >> (WORD_BITS - skip);
}

// The same two from a column that is a multiple of 64, which is one whole word of a large plane.
// `cells` has none beyond the end of the row.
static inline word plane_read_word(const layout *l, const word *bits, mg_point first) {
  return small_words(l) ? plane_read_cells(l, bits, first) : bits[bit_index(l, first) / WORD_BITS];
}

static inline void plane_put_word(const layout *l, word *bits, mg_point first, word cells) {
  if (small_words(l)) {
    plane_put_cells(l, bits, first, cells);
  } else {
    bits[bit_index(l, first) / WORD_BITS] |= cells;
  }
}

// ---- Steps between cells ----

static inline bool step_axis(int *place, int distance, int side, bool wraps) {
  int64_t moved = (int64_t)*place + distance;
  if (moved < 0 || moved >= side) {
    if (!wraps) return false;
    moved = (moved % side + side) % side;
  }
  *place = (int)moved;
  return true;
}

// mg_step_cell, for inner loops. `cell` is meaningless after a false.
static inline bool step_cell(const layout *l, mg_wrap wrap, mg_point *cell, mg_point offset) {
  return step_axis(&cell->row, offset.row, l->rows, wrap & MG_WRAP_VERTICAL) &&
         step_axis(&cell->col, offset.col, l->cols, wrap & MG_WRAP_HORIZONTAL);
}

#endif
