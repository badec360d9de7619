// Reading a pattern that is drawn with a character for each cell, as in a .cells file.
#ifndef MOONGRID_FORMAT_PATTERN_PICTURE_H
#define MOONGRID_FORMAT_PATTERN_PICTURE_H

#include "format/pattern_canvas.h"

// Whether a line has the form of a size: "4", "4 5", "4,5" or "4x5".
bool is_size_line(span line);

// Reads from the scanner's place, with any comments, to the end of the input.
bool read_pattern_picture(canvas *c);

#endif
