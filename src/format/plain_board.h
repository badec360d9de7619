// A quick reader of a small board that is in memory, and has nothing in it but rows of one length:
// ASCII symbols side by side, or two or more integers separated by single spaces. It diagnoses
// nothing. Where a function gives false, reader.h has to read the text from its start.
#ifndef MOONGRID_FORMAT_PLAIN_BOARD_H
#define MOONGRID_FORMAT_PLAIN_BOARD_H

#include "format/text.h"
#include "grid/storage/grid.h"

enum { MOST_PLAIN_CELLS = 1024 };

typedef struct {
  bool has_symbols;
  uint8_t by_byte[256];  // each symbol's value plus 1, and 0 for any other byte
  int rows, cols, count;
  int32_t cells[MOST_PLAIN_CELLS];
} plain_board;

// The symbols must be ones that symbols_start accepts. With none, the cells are integers.
bool plain_board_start(plain_board *board, span symbol_text);

bool plain_board_add_row(plain_board *board, span row);

// For rows that come a cell at a time.
static inline bool plain_board_add_cell(plain_board *board, int64_t value) {
  if (board->count == MOST_PLAIN_CELLS || value < INT32_MIN || value > INT32_MAX) return false;
  board->cells[board->count++] = (int32_t)value;
  return true;
}

bool plain_board_end_row(plain_board *board);

// Adds rows that each end in '\n', which the last may lack.
bool plain_board_add_lines(plain_board *board, span text);

mg_status plain_board_to_grid(const plain_board *board, mg_pool *pool, mg_grid *out);

#endif
