// A quick way through the usual case in a file of many small boards: a plain header, rows of ASCII
// symbols side by side or of digits separated by spaces, and then the digit that starts another
// header.
#ifndef MOONGRID_FORMAT_SMALL_CASE_H
#define MOONGRID_FORMAT_SMALL_CASE_H

#include "format/header.h"

enum { HEADER_ROOM = 16 };

// What the latest such case was like, since the next is often of the same size.
typedef struct {
  word header_bytes[2], header_mask[2];
  size_t header_length;  // with its line end; 0 if there has been no case
  header header;
  layout *layout;  // NULL if a case with this header cannot be read here
  byte_rows rows;
  text_shape shape;
  uint8_t digits[256];  // the table for a board of integers
} small_case;

// Reads such a case into `last->header` and the board, if all of it has arrived. Otherwise gives
// false, and leaves the scanner and the board as they were.
bool read_small_case(small_case *last, scanner *s, const symbols *set, const header_schema *schema,
                     mg_grid *board);

#endif
