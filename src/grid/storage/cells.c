#include "grid/storage/cells.h"

#include <limits.h>
#include <string.h>

bool mg_step_cell(const mg_grid *grid, mg_point *cell, mg_point offset) {
  mg_point moved = *cell;
  if (!step_cell(grid->layout, grid->wrap, &moved, offset)) return false;
  *cell = moved;
  return true;
}

mg_status mg_get(const mg_grid *grid, mg_point cell, int32_t *value) {
  if (!on_board(grid->layout, cell)) return MG_OUT_OF_BOUNDS;
  grid_evaluate(grid);
  int64_t sum = 0;
  for (int k = 0; k < grid->depth; k++) {
    int64_t weight = (int64_t)plane_has(grid->layout, grid->plane[k]->bits, cell) << k;
    sum += grid->is_signed && k == grid->depth - 1 ? -weight : weight;
  }
  *value = (int32_t)sum;
  return MG_OK;
}

// Makes the grid wide enough for `width`, and gives its bits to write in.
static bool prepare_to_write(mg_grid *grid, cell_width width, word *bits[MAX_DEPTH]) {
  if (width.is_signed || width.depth >= grid->depth) {
    grid_widen(grid, width_of_both(width_of_grid(grid), width));
  }
  return grid_edit(grid, bits);
}

// Does not trim, since a scan of the board for each cell would make a loop of these quadratic.
mg_status mg_set(mg_grid *grid, mg_point cell, int32_t value) {
  if (!on_board(grid->layout, cell)) return MG_OUT_OF_BOUNDS;
  word *bits[MAX_DEPTH];
  if (!prepare_to_write(grid, width_of_number(value), bits)) return pool_status(grid->layout->pool);
  size_t at = word_index(grid->layout, cell.row, cell.col);
  word bit = column_bit(cell.col);
  for (int k = 0; k < grid->depth; k++) {
    bits[k][at] = (bits[k][at] & ~bit) | ((uint32_t)value >> k & 1 ? bit : 0);
  }
  return MG_OK;
}

// The first write leaves the planes unshared, so the second allocates nothing and cannot fail.
mg_status mg_swap(mg_grid *grid, mg_point a, mg_point b) {
  int32_t first, second;
  mg_status status = mg_get(grid, a, &first);
  if (status == MG_OK) status = mg_get(grid, b, &second);
  if (status == MG_OK) status = mg_set(grid, a, second);
  return status == MG_OK ? mg_set(grid, b, first) : status;
}

bool mg_next_cell(const mg_grid *mask, mg_point *cell) {
  const layout *l = mask->layout;
  if (cell->row < 0 || cell->row >= l->rows || cell->col < 0 || cell->col > l->cols) return false;
  grid_evaluate(mask);
  word wanted = -column_bit(cell->col);
  for (size_t at = word_index(l, cell->row, cell->col); at < l->words; at++, wanted = ~(word)0) {
    word bits = occupied_word(mask, at) & wanted;
    if (!bits) continue;
    cell->row = (int)(at / l->stride);
    cell->col = (int)(at % l->stride) * WORD_BITS + __builtin_ctzll(bits);
    return true;
  }
  return false;
}

static void unpack_word(const mg_grid *grid, const word *const *bits, int row, int col,
                        int32_t *cells) {
  const layout *l = grid->layout;
  l->kernels->unpack(cells, bits, grid->depth, grid->is_signed, word_index(l, row, col));
}

void grid_get_row(const mg_grid *grid, int row, int32_t *cells) {
  const word *bits[MAX_DEPTH];
  grid_bits(grid, bits);
  for (int col = 0; col < grid->layout->cols; col += WORD_BITS) {
    unpack_word(grid, bits, row, col, cells + col);
  }
}

void grid_get_row_bytes(const mg_grid *grid, int row, uint8_t *cells) {
  const layout *l = grid->layout;
  const word *bits[MAX_DEPTH];
  grid_bits(grid, bits);
  int depth = grid->depth < CHAR_BIT ? grid->depth : CHAR_BIT;
  l->kernels->unpack_bytes(cells, bits, depth, word_index(l, row, 0), (size_t)l->cols);
}

void mg_get_cells(const mg_grid *grid, int32_t *cells) {
  const layout *l = grid->layout;
  const word *bits[MAX_DEPTH];
  grid_bits(grid, bits);
  int whole = l->cols / WORD_BITS * WORD_BITS;
  for (int row = 0; row < l->rows; row++, cells += l->cols) {
    for (int col = 0; col < whole; col += WORD_BITS) unpack_word(grid, bits, row, col, cells + col);
    int32_t rest[WORD_BITS];
    unpack_word(grid, bits, row, whole, rest);
    memcpy(cells + whole, rest, (size_t)(l->cols - whole) * sizeof *rest);
  }
}

static cell_width width_of_cells(const int32_t *cells, size_t count) {
  int32_t digits = 0, signs = 0;
  for (size_t i = 0; i < count; i++) {
    digits |= cells[i] < 0 ? ~cells[i] : cells[i];
    signs |= cells[i];
  }
  return width_of_number(signs < 0 ? ~digits : digits);
}

void grid_set_row(mg_grid *grid, int row, int32_t *cells) {
  const layout *l = grid->layout;
  size_t cols = (size_t)l->cols;
  memset(cells + cols, 0, (padded_cols(cols) - cols) * sizeof *cells);
  word *bits[MAX_DEPTH];
  if (!prepare_to_write(grid, width_of_cells(cells, cols), bits)) return;
  for (int col = 0; col < l->cols; col += WORD_BITS) {
    l->kernels->pack(bits, grid->depth, word_index(l, row, col), cells + col);
  }
}

void grid_set_rows_bytes(mg_grid *grid, int row, int count, const uint8_t *cells,
                         uint8_t bits_used) {
  const layout *l = grid->layout;
  word *bits[MAX_DEPTH];
  if (!prepare_to_write(grid, width_of_number(bits_used), bits)) return;
  byte_rows rows = {cells, (size_t)count, (size_t)l->cols, padded_cols((size_t)l->cols)};
  l->kernels->pack_bytes(bits, grid->depth, word_index(l, row, 0), l->stride, rows);
}

int32_t *cells_of(const mg_grid *grid) {
  int32_t *cells = pool_alloc(grid->layout->pool, cell_count(grid->layout), sizeof *cells);
  if (cells) mg_get_cells(grid, cells);
  return cells;
}

static void pack_all(const mg_grid *grid, word *const *bits, const int32_t *cells) {
  const layout *l = grid->layout;
  int whole = l->cols / WORD_BITS * WORD_BITS;
  int32_t rest[WORD_BITS] = {0};
  for (int row = 0; row < l->rows; row++, cells += l->cols) {
    for (int col = 0; col < whole; col += WORD_BITS) {
      l->kernels->pack(bits, grid->depth, word_index(l, row, col), cells + col);
    }
    memcpy(rest, cells + whole, (size_t)(l->cols - whole) * sizeof *rest);
    l->kernels->pack(bits, grid->depth, word_index(l, row, whole), rest);
  }
}

mg_status cells_commit(mg_grid *out, const mg_grid *like, const int32_t *cells) {
  mg_grid result;
  word *bits[MAX_DEPTH];
  grid_start(&result, like->layout, like->wrap);
  if (cells && !like->layout->pool->out_of_memory &&
      prepare_to_write(&result, width_of_cells(cells, cell_count(like->layout)), bits)) {
    pack_all(&result, bits, cells);
  }
  return grid_commit(out, &result);
}

mg_status mg_set_cells(mg_grid *grid, const int32_t *cells) {
  return cells_commit(grid, grid, cells);
}
