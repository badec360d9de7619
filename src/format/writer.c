#include "format/writer.h"

#include <string.h>

#include "grid/storage/cells.h"

static size_t cell_text_room(const symbols *set) {
  return set->is_ascii ? sizeof "-2147483648" : LONGEST_SYMBOL;
}

size_t row_text_room(int cols, const symbols *set) {
  return padded_cols((size_t)cols) * (cell_text_room(set) + sizeof(int32_t));
}

mg_status find_unencodable(const mg_grid *grid, const symbols *set, mg_point *cell,
                           int32_t *value) {
  if (set->count == 0 || (!grid->is_signed && 1LL << grid->depth <= set->count)) return MG_OK;
  mg_grid unencodable, negative;
  grid_vacate(&unencodable);
  grid_vacate(&negative);
  mg_status status = mg_compare(&unencodable, grid, MG_GE, (mg_value){.number = set->count});
  if (status == MG_OK) status = mg_compare(&negative, grid, MG_LT, (mg_value){0});
  if (status == MG_OK) status = mg_combine(&unencodable, &unencodable, MG_OR, &negative);
  grid_release(&negative);
  *cell = (mg_point){0, 0};
  if (status == MG_OK && mg_next_cell(&unencodable, cell)) {
    mg_get(grid, *cell, value);
    status = MG_OUT_OF_BOUNDS;
  }
  grid_release(&unencodable);
  return status;
}

char *write_integer(char *at, int64_t value) {
  uint64_t magnitude = value < 0 ? -(uint64_t)value : (uint64_t)value;
  if (value < 0) *at++ = '-';
  char *end = at + 1;
  for (uint64_t rest = magnitude / 10; rest > 0; rest /= 10) end++;
  for (char *digit = end; digit > at; magnitude /= 10) *--digit = (char)('0' + magnitude % 10);
  return end;
}

static size_t write_ascii(char *text, uint8_t *cells, const mg_grid *grid, int row,
                          const symbols *set) {
  size_t cols = (size_t)mg_cols(grid);
  grid_get_row_bytes(grid, row, cells);
  grid->layout->kernels->translate((uint8_t *)text, (byte_rows){cells, 1, cols, 0}, set->by_value);
  return cols;
}

static size_t write_digits(char *text, uint8_t *cells, const mg_grid *grid, int row) {
  size_t cols = (size_t)mg_cols(grid);
  grid_get_row_bytes(grid, row, cells);
  for (size_t col = 0; col < cols; col++) {
    text[2 * col] = (char)('0' + cells[col]);
    text[2 * col + 1] = ' ';
  }
  return 2 * cols - 1;
}

static size_t write_any(char *text, int32_t *cells, const mg_grid *grid, int row,
                        const symbols *set) {
  char *at = text;
  grid_get_row(grid, row, cells);
  for (int col = 0; col < grid->layout->cols; col++) {
    if (set->count > 0) {
      span symbol = symbol_text(set, cells[col]);
      at = mempcpy(at, symbol.at, (size_t)(symbol.end - symbol.at));
    } else {
      if (col > 0) *at++ = ' ';
      at = write_integer(at, cells[col]);
    }
  }
  return (size_t)(at - text);
}

static bool has_single_digits(const mg_grid *grid, const symbols *set) {
  enum { ONE_DIGIT_DEPTH = 3 };
  return set->count == 0 && !grid->is_signed && grid->depth <= ONE_DIGIT_DEPTH;
}

size_t write_row(void *room, const mg_grid *grid, int row, const symbols *set) {
  void *cells = (char *)room + padded_cols((size_t)mg_cols(grid)) * cell_text_room(set);
  if (set->count > 0 && set->is_ascii) return write_ascii(room, cells, grid, row, set);
  if (has_single_digits(grid, set)) return write_digits(room, cells, grid, row);
  return write_any(room, cells, grid, row, set);
}

// ---- Small grids ----
//
// These loops go by whole pieces, each of which becomes a few vector operations.

enum { PIECE = 16 };

bool is_short_text(const mg_grid *grid, const symbols *set) {
  return !grid->is_large && ((set->count > 0 && set->is_ascii) || has_single_digits(grid, set));
}

typedef uint8_t piece_of_cells __attribute__((vector_size(PIECE)));
typedef uint16_t piece_of_text __attribute__((vector_size(2 * PIECE)));

static char *write_short_digits(char *at, const uint8_t *cells, size_t count, size_t cols) {
  for (size_t done = 0; done < count; done += PIECE) {
    piece_of_cells values;
    memcpy(&values, cells + done, PIECE);
    piece_of_text text = __builtin_convertvector(values, piece_of_text) + (' ' << 8 | '0');
    memcpy(at + 2 * done, &text, sizeof text);
  }
  for (size_t end = cols; end <= count; end += cols, plane_by_plane()) at[2 * end - 1] = '\n';
  return at + 2 * count;
}

char *write_short_text(char *at, const mg_grid *grid, const symbols *set) {
  size_t count = cell_count(grid->layout), cols = (size_t)grid->layout->cols;
  uint8_t cells[MOST_SMALL_CELLS], text[MOST_SMALL_CELLS + PIECE];
  small_grid_get_bytes(grid, cells);
  if (set->count == 0) return write_short_digits(at, cells, count, cols);
  grid->layout->kernels->translate(text, (byte_rows){cells, 1, count, 0}, set->by_value);
  for (size_t first = 0; first < count; first += cols, at += cols + 1) {
    for (size_t i = 0; i < cols; i += PIECE, plane_by_plane())
      memcpy(at + i, text + first + i, PIECE);
    at[cols] = '\n';
  }
  return at;
}
