// A board drawn as lines of text, and where it ends.
#ifndef MOONGRID_FORMAT_PICTURE_H
#define MOONGRID_FORMAT_PICTURE_H

#include "format/builder.h"
#include "format/header.h"

typedef struct {
  builder *builder;
  const header_schema *next_header;  // that of a case which may follow, or NULL
  bool is_titled;                    // any text ends it, as the next level's title
  bool blank_line_ends;              // even after its first row, so it cannot be double-spaced
  int64_t last_line;                 // that has been read; at first, the line above the picture
} picture;

// Reads the rows of a declared size that directly follow the current line, while they are plain.
void read_first_rows(picture *p);

// Reads the remaining rows into the builder. If it has none yet, the scanner is at the first.
bool read_picture(picture *p);

#endif
