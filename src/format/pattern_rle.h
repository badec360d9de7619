// Reading RLE, and the `#` lines that Golly acts on. format/pattern.h declares the writer.
#ifndef MOONGRID_FORMAT_PATTERN_RLE_H
#define MOONGRID_FORMAT_PATTERN_RLE_H

#include "format/pattern.h"
#include "format/pattern_canvas.h"

// Takes a rule or a position from the current line, which starts with `#`, if it gives one.
bool read_pattern_comment(scanner *s, pattern_info *info);

// Reads from the current line, which is the header or the first with cells, to the end.
bool read_rle(canvas *c, pattern_info *info);

#endif
