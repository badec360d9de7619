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

// Adds planes if the row's values need them, and zeroes the padding of `cells`. The caller must
// check pool_status afterwards.
void grid_set_row(mg_grid *grid, int row, int32_t *cells);

// The same for `count` rows of bytes, whose bitwise or is `bits_used`. Their padding is read, and
// may hold anything.
void grid_set_rows_bytes(mg_grid *grid, int row, int count, const uint8_t *cells,
                         uint8_t bits_used);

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
  return cell.row >= 0 && cell.row < l->rows && cell.col >= 0 && cell.col < l->cols;
}

static inline bool plane_has(const layout *l, const word *plane, mg_point cell) {
  return plane[word_index(l, cell.row, cell.col)] & column_bit(cell.col);
}

static inline void plane_put(const layout *l, word *plane, mg_point cell) {
  plane[word_index(l, cell.row, cell.col)] |= column_bit(cell.col);
}

// The cells that are not 0 in one word of an evaluated grid.
static inline word occupied_word(const mg_grid *grid, size_t at) {
  word bits = 0;
  for (int k = 0; k < grid->depth; k++) bits |= grid->plane[k]->bits[at];
  return bits;
}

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
