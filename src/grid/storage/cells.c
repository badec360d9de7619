#include "grid/storage/cells.h"

#include <limits.h>
#include <string.h>

#include "grid/storage/plane.h"
#include "grid/storage/summaries.h"

bool mg_step_cell(const mg_grid *grid, mg_point *cell, mg_point offset) {
  mg_point moved = *cell;
  if (!step_cell(grid->layout, grid->wrap, &moved, offset)) return false;
  *cell = moved;
  return true;
}

void plane_set_range(const layout *l, word *bits, mg_point first, int count, bool on) {
  size_t end = bit_index(l, first) + (size_t)count;
  for (size_t at = bit_index(l, first); at < end; at = (at | (WORD_BITS - 1)) + 1) {
    word range = lowest_bits(end - at) << at % WORD_BITS, *cells = bits + at / WORD_BITS;
    *cells = on ? *cells | range : *cells & ~range;
  }
}

// ---- Single cells ----

// Word `at` of plane `k` of an evaluated grid.
static inline word word_of(const mg_grid *grid, int k, size_t at) {
  return grid->is_large ? grid->plane[k]->bits[at]
                        : grid->words[(size_t)(k * grid->layout->small_words) + at];
}

static inline word *word_to_write(mg_grid *grid, int k, size_t at) {
  return grid->is_large ? &grid->plane[k]->bits[at]
                        : &grid->words[(size_t)(k * grid->layout->small_words) + at];
}

static inline word occupied_word(const mg_grid *grid, size_t at) {
  word cells = 0;
  for (int k = 0; k < grid->depth; k++, plane_by_plane()) cells |= word_of(grid, k, at);
  return cells;
}

mg_status mg_get(const mg_grid *grid, mg_point cell, int32_t *value) {
  if (!on_board(grid->layout, cell)) return MG_OUT_OF_BOUNDS;
  grid_evaluate(grid);
  size_t at = bit_index(grid->layout, cell);
  int64_t sum = 0;
  for (int k = grid->depth; k-- > 0; plane_by_plane()) {
    sum = 2 * sum + (int64_t)(word_of(grid, k, at / WORD_BITS) >> at % WORD_BITS & 1);
  }
  if (grid->is_signed) sum -= sum >> (grid->depth - 1) << grid->depth;
  *value = (int32_t)sum;
  return MG_OK;
}

static inline void widen_for(mg_grid *grid, cell_width width) {
  if (width.is_signed || width.depth > grid->depth - grid->is_signed) {
    grid_widen(grid, width_of_both(width_of_grid(grid), width));
  }
}

// Makes the grid wide enough for `width`, and gives its bits to write in.
static bool prepare_to_write(mg_grid *grid, cell_width width, word *bits[MAX_DEPTH]) {
  widen_for(grid, width);
  return grid_edit(grid, bits);
}

// Readies a cell of a large grid for word_to_write. False when out of memory.
OUT_OF_LINE bool own_cell(mg_grid *grid, mg_point cell) {
  word *bits[MAX_DEPTH];
  return grid_edit_rect(grid, bits, (mg_rect){cell.row, cell.col, 1, 1});
}

// Makes only the planes whose digit changes writable, and all of them before it writes in any.
OUT_OF_LINE mg_status set_large_cell(mg_grid *grid, mg_point cell, int32_t value) {
  layout *l = grid->layout;
  size_t at = bit_index(l, cell);
  word bit = (word)1 << at % WORD_BITS, digits = 0;
  grid_evaluate(grid);
  for (int k = grid->depth; k-- > 0; plane_by_plane()) {
    digits += digits + ((grid->plane[k]->bits[at / WORD_BITS] & bit) != 0);
  }
  word changing = (digits ^ (word)(int64_t)value) & lowest_bits((size_t)grid->depth);
  word *words[MAX_DEPTH];
  int count = 0;
  for (; changing; changing &= changing - 1) {
    plane *cells = &grid->plane[__builtin_ctzll(changing)];
    word *bits = l->may_track ? plane_edit_rect(l, cells, (mg_rect){cell.row, cell.col, 1, 1})
                              : plane_edit(l, cells);
    if (!bits) return pool_status(l->pool);
    words[count++] = bits + at / WORD_BITS;
  }
  while (count > 0) *words[--count] ^= bit;
  return MG_OK;
}

// Does not trim, since a scan of the board for each cell would make a loop of these quadratic.
mg_status mg_set(mg_grid *grid, mg_point cell, int32_t value) {
  if (!on_board(grid->layout, cell)) return MG_OUT_OF_BOUNDS;
  widen_for(grid, width_of_number(value));
  if (grid->is_large) return set_large_cell(grid, cell, value);
  size_t at = bit_index(grid->layout, cell);
  word bit = (word)1 << at % WORD_BITS;
  for (int k = 0; k < grid->depth; k++, plane_by_plane()) {
    word *cells = word_to_write(grid, k, at / WORD_BITS);
    *cells = (*cells & ~bit) | (bit & -(word)((uint32_t)value >> k & 1));
  }
  return MG_OK;
}

OUT_OF_LINE mg_status swap_bits(mg_grid *grid, mg_point a, mg_point b) {
  const layout *l = grid->layout;
  if (grid->is_large && !(own_cell(grid, a) && own_cell(grid, b))) return pool_status(l->pool);
  size_t i = bit_index(l, a), j = bit_index(l, b);
  for (int k = 0; k < grid->depth; k++, plane_by_plane()) {
    word *first = word_to_write(grid, k, i / WORD_BITS);
    word *second = word_to_write(grid, k, j / WORD_BITS);
    word differs = (*first >> i % WORD_BITS ^ *second >> j % WORD_BITS) & 1;
    *first ^= differs << i % WORD_BITS;
    *second ^= differs << j % WORD_BITS;
  }
  return MG_OK;
}

mg_status mg_swap(mg_grid *grid, mg_point a, mg_point b) {
  const layout *l = grid->layout;
  if (!on_board(l, a) || !on_board(l, b)) return MG_OUT_OF_BOUNDS;
  return grid->depth == 0 ? MG_OK : swap_bits(grid, a, b);
}

// How many rows at the top of an evaluated large grid are known to be empty.
OUT_OF_LINE size_t count_empty_rows(const mg_grid *grid) {
  layout *l = grid->layout;
  int least = l->rows;
  for (int k = 0; k < grid->depth && least > 0; k++) {
    summary *s = summary_of(l, grid->plane[k]->bits);
    int rows = s ? summary_empty_rows(l, s) : 0;
    if (rows < least) least = rows;
  }
  return (size_t)least;
}

bool mg_next_cell(const mg_grid *mask, mg_point *cell) {
  const layout *l = mask->layout;
  if (cell->row < 0 || cell->row >= l->rows || cell->col < 0 || cell->col > l->cols) return false;
  grid_evaluate(mask);
  size_t from = bit_index(l, *cell);
  if (from == 0 && l->history) from = count_empty_rows(mask) * l->pitch;
  word wanted = ~(word)0 << from % WORD_BITS;
  for (size_t at = from / WORD_BITS; at < l->words; at++, wanted = ~(word)0) {
    word cells = occupied_word(mask, at) & wanted;
    if (!cells) continue;
    size_t found = at * WORD_BITS + (size_t)__builtin_ctzll(cells);
    *cell = (mg_point){(int)(found / l->pitch), (int)(found % l->pitch)};
    return true;
  }
  return false;
}

// ---- Rows ----

// The kernels need a row to start at a word, which those of a small grid do not. This holds one
// such row of each plane, as a grid of its own.
typedef struct {
  word words[MAX_DEPTH][MOST_SMALL_WORDS];
  word *bits[MAX_DEPTH];
} lone_row;

static word *const *start_lone_row(lone_row *lone, int depth) {
  for (int k = 0; k < depth; k++) lone->bits[k] = lone->words[k];
  return lone->bits;
}

// Gives the bits of each plane, and the index of the word at which the row starts in them.
static size_t find_row(const mg_grid *grid, int row, const word **bits, lone_row *lone) {
  const layout *l = grid->layout;
  grid_bits(grid, bits);
  if (grid->is_large) return (size_t)row * l->stride;
  for (int k = 0; k < grid->depth; k++) {
    for (int col = 0; col < l->cols; col += WORD_BITS) {
      lone->words[k][col / WORD_BITS] = plane_read_cells(l, bits[k], (mg_point){row, col});
    }
    bits[k] = lone->words[k];
  }
  return 0;
}

static void put_lone_row(const mg_grid *grid, word *const *bits, int row, const lone_row *lone) {
  const layout *l = grid->layout;
  for (int k = 0; k < grid->depth; k++) {
    for (int col = 0; col < l->cols; col += WORD_BITS) {
      plane_put_cells(l, bits[k], (mg_point){row, col}, lone->words[k][col / WORD_BITS]);
    }
  }
}

void grid_get_row(const mg_grid *grid, int row, int32_t *cells) {
  const layout *l = grid->layout;
  const word *bits[MAX_DEPTH];
  lone_row lone;
  size_t at = find_row(grid, row, bits, &lone);
  for (int col = 0; col < l->cols; col += WORD_BITS) {
    l->kernels->unpack(cells + col, bits, grid->depth, grid->is_signed, at++);
  }
}

static int byte_depth(const mg_grid *grid) {
  return grid->depth < CHAR_BIT ? grid->depth : CHAR_BIT;
}

void grid_get_row_bytes(const mg_grid *grid, int row, uint8_t *cells) {
  const word *bits[MAX_DEPTH];
  lone_row lone;
  size_t at = find_row(grid, row, bits, &lone);
  grid->layout->kernels->unpack_bytes(cells, bits, byte_depth(grid), at, (size_t)mg_cols(grid));
}

void grid_set_row(mg_grid *grid, int row, int32_t *cells) {
  const layout *l = grid->layout;
  size_t cols = (size_t)l->cols, at = grid->is_large ? (size_t)row * l->stride : 0;
  memset(cells + cols, 0, (padded_cols(cols) - cols) * sizeof *cells);
  word *bits[MAX_DEPTH];
  if (!prepare_to_write(grid, width_of_cells(cells, cols), bits)) return;
  lone_row lone;
  word *const *target = grid->is_large ? bits : start_lone_row(&lone, grid->depth);
  for (int col = 0; col < l->cols; col += WORD_BITS) {
    l->kernels->pack(target, grid->depth, at++, cells + col);
  }
  if (!grid->is_large) put_lone_row(grid, bits, row, &lone);
}

void grid_set_rows_bytes(mg_grid *grid, int row, int count, const uint8_t *cells,
                         uint8_t bits_used) {
  const layout *l = grid->layout;
  word *bits[MAX_DEPTH];
  if (!prepare_to_write(grid, width_of_number(bits_used), bits)) return;
  byte_rows rows = {cells, (size_t)count, (size_t)l->cols, padded_cols((size_t)l->cols)};
  if (grid->is_large) {
    l->kernels->pack_bytes(bits, grid->depth, (size_t)row * l->stride, l->stride, rows);
    return;
  }
  lone_row lone;
  for (rows.rows = 1; count > 0; count--, rows.first += rows.pitch) {
    l->kernels->pack_bytes(start_lone_row(&lone, grid->depth), grid->depth, 0, 0, rows);
    put_lone_row(grid, bits, row++, &lone);
  }
}

// ---- Whole grids ----

void small_grid_get_bytes(const mg_grid *grid, uint8_t *cells) {
  const word *bits[MAX_DEPTH];
  grid_bits(grid, bits);
  grid->layout->kernels->unpack_bytes(cells, bits, byte_depth(grid), 0, cell_count(grid->layout));
}

// The stretches of cells that each start at a word: the rows of a large plane, or all of a small
// one.
typedef struct {
  size_t count, length, stride;
} stretches;

static stretches stretches_of(const layout *l) {
  return l->small_words ? (stretches){1, cell_count(l), 0}
                        : (stretches){(size_t)l->rows, (size_t)l->cols, l->stride};
}

void mg_get_cells(const mg_grid *grid, int32_t *cells) {
  const word *bits[MAX_DEPTH];
  grid_bits(grid, bits);
  stretches all = stretches_of(grid->layout);
  int32_t rest[WORD_BITS];
  for (size_t i = 0; i < all.count; i++, cells += all.length) {
    for (size_t done = 0, at = i * all.stride; done < all.length; done += WORD_BITS, at++) {
      int32_t *target = all.length - done < WORD_BITS ? rest : cells + done;
      grid->layout->kernels->unpack(target, bits, grid->depth, grid->is_signed, at);
      if (target == rest) memcpy(cells + done, rest, (all.length - done) * sizeof *rest);
    }
  }
}

int32_t *cells_of(const mg_grid *grid) {
  int32_t *cells = pool_alloc(grid->layout->pool, cell_count(grid->layout), sizeof *cells);
  if (cells) mg_get_cells(grid, cells);
  return cells;
}

static void pack_all(const mg_grid *grid, word *const *bits, const int32_t *cells) {
  const kernels *set = grid->layout->kernels;
  stretches all = stretches_of(grid->layout);
  size_t whole = all.length / WORD_BITS * WORD_BITS;
  int32_t rest[WORD_BITS] = {0};
  for (size_t i = 0; i < all.count; i++, cells += all.length) {
    size_t at = i * all.stride;
    for (size_t done = 0; done < whole; done += WORD_BITS)
      set->pack(bits, grid->depth, at++, cells + done);
    memcpy(rest, cells + whole, (all.length - whole) * sizeof *rest);
    if (whole < all.length) set->pack(bits, grid->depth, at, rest);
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
