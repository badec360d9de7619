#include "format/plain_board.h"

#include <string.h>

bool plain_board_start(plain_board *board, span symbol_text) {
  board->has_symbols = !is_empty(symbol_text);
  board->rows = board->cols = board->count = 0;
  memset(board->by_byte, 0, sizeof board->by_byte);
  uint8_t bits_used = 0, count = 0;
  for (; !is_empty(symbol_text); symbol_text.at++) {
    bits_used |= (uint8_t)*symbol_text.at;
    board->by_byte[(uint8_t)*symbol_text.at] = ++count;
  }
  return bits_used < 0x80;
}

bool plain_board_end_row(plain_board *board) {
  if (board->rows++ == 0) board->cols = board->count;
  return board->cols > 0 && board->count == board->rows * board->cols;
}

static bool add_symbols(plain_board *board, span row) {
  if (row.end - row.at > MOST_PLAIN_CELLS - board->count) return false;
  int32_t *cell = board->cells + board->count;
  board->count += (int)(row.end - row.at);
  for (; !is_empty(row); row.at++, cell++) {
    *cell = board->by_byte[(uint8_t)*row.at] - 1;
    if (*cell < 0) return false;
  }
  return true;
}

// A lone integer is declined, since it may be digits side by side.
static bool add_integers(plain_board *board, span row) {
  for (bool is_first = true;; is_first = false, row.at++) {
    bool is_negative = !is_empty(row) && *row.at == '-';
    row.at += is_negative;
    int32_t value;
    if (!take_short_number(&row, &value)) return false;
    if (!plain_board_add_cell(board, is_negative ? -value : value)) return false;
    if (is_empty(row)) return !is_first;
    if (*row.at != ' ') return false;
  }
}

bool plain_board_add_row(plain_board *board, span row) {
  bool added = board->has_symbols ? add_symbols(board, row) : add_integers(board, row);
  return added && plain_board_end_row(board);
}

bool plain_board_add_lines(plain_board *board, span text) {
  do {
    const char *end = memchr(text.at, '\n', (size_t)(text.end - text.at));
    if (!plain_board_add_row(board, (span){text.at, end ? end : text.end})) return false;
    text.at = end ? end + 1 : text.end;
  } while (!is_empty(text));
  return true;
}

mg_status plain_board_to_grid(const plain_board *board, mg_pool *pool, mg_grid *out) {
  mg_grid result;
  mg_status status = grid_start_sized(&result, pool, board->rows, board->cols);
  if (status != MG_OK) return status;
  return grid_finish(out, &result, mg_set_cells(&result, board->cells));
}
