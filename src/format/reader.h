// The board reader: case after case of a header and a board, in the forms that people write.
// It guesses only where one reading is possible; docs/formats.md lists what it takes.
#ifndef MOONGRID_FORMAT_READER_H
#define MOONGRID_FORMAT_READER_H

#include "format/builder.h"
#include "format/small_case.h"

typedef struct {
  scanner scanner;
  symbols symbols;
  header_schema schema;
  builder builder;
  int64_t cases;      // read so far
  int64_t board_end;  // the last line of the latest board
  bool had_header;    // whether the latest board had one
  bool takes_shortcuts;
  small_case small;
} reader;

// Afterwards set `symbols` and `schema`. The reader must not move.
void reader_start(reader *r, mg_pool *pool, byte_source *read, void *context);
void reader_release(reader *r);

// False at the end of the input, or after a failure, which the scanner holds.
bool reader_next_case(reader *r, header *h, mg_grid *board);

// Reads a board alone. Without a number of rows, it ends at a blank line.
bool reader_board(reader *r, int rows, int cols, mg_grid *board);

#endif
