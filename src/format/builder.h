// Building a board from rows of text. Each row is packed into planes as soon as it is read.
#ifndef MOONGRID_FORMAT_BUILDER_H
#define MOONGRID_FORMAT_BUILDER_H

#include "format/token.h"
#include "grid/storage/grid.h"

enum { LETTERS = 26, NO_EMPTY_VALUE = -1 };

typedef struct {
  scanner *scanner;
  const symbols *symbols;
  int empty_value;                   // of a blank cell
  int declared_rows, declared_cols;  // from the header; 0 where the text decides
  bool has_doubtful_edge;  // a sheet has blank rows or columns there, and no header counts them
  int rows, cols;          // so far
  mg_grid grid;            // may have spare rows

  int32_t *cells;  // the row being read: `room` integers, and then `room` bytes
  size_t count, room;

  // A letter is "folded" when it is accepted in the other case than its symbol has.
  uint32_t folded_letters;  // a bit for each
  int32_t folded_count[LETTERS];
  position first_folded[LETTERS];
} builder;

// One builder serves all the boards of an input.
void builder_start(builder *b, scanner *s, const symbols *set);
void builder_release(builder *b);

void builder_begin_board(builder *b, int declared_rows, int declared_cols);

// Reads a piece of the current line: cells, side by side or separated, or several whole rows.
bool builder_add_text(builder *b, span text);

// Reads the scanner's next lines for as long as they are plain rows of the declared size.
void builder_add_expected_lines(builder *b);

// For rows that come a cell at a time. A cell may be blank.
bool builder_add_cell(builder *b, span text);
bool builder_add_symbol(builder *b, span grapheme);
bool builder_add_value(builder *b, int32_t value);
bool builder_end_row(builder *b);

bool builder_fail_missing(builder *b);

// Checks the board against its declared size, and moves it to `board`.
bool builder_end_board(builder *b, mg_grid *board);

#endif
