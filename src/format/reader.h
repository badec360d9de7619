// The board reader: case after case of a header and a picture. It guesses only where one reading is
// possible; docs/formats.md lists what it takes. At anything else, such as a title or pasted code,
// it stops and leaves the line to its caller.
#ifndef MOONGRID_FORMAT_READER_H
#define MOONGRID_FORMAT_READER_H

#include "format/builder.h"
#include "format/small_case.h"

typedef struct {
  scanner scanner;
  symbols symbols;
  header_schema schema;
  builder builder;
  int64_t cases;             // read so far
  bool had_header;           // whether the latest board had one
  bool has_levels;           // a blank line alone separates boards that have no header
  bool after_text;           // the caller has taken lines since the latest board
  bool at_text;              // the latest call stopped at a line that opens no case
  int64_t line_below_board;  // the line that must not hold a further row; 0 for none
  bool takes_shortcuts;
  small_case small;
} reader;

// Afterwards set `symbols` and `schema`. The reader must not move.
void reader_start(reader *r, mg_pool *pool, byte_source *read, void *context);
void reader_release(reader *r);

// False at the end of the input, at text, or after a failure, which the scanner holds.
bool reader_next_case(reader *r, header *h, mg_grid *board);

// Reads a board alone. Without a number of rows, it ends at a blank line. Only what may be code
// counts as text here.
bool reader_board(reader *r, int rows, int cols, mg_grid *board);

// Counts a case that the caller has read, up to the current line.
void reader_count_case(reader *r);

#endif
