// Reading Life 1.05, which has blocks of rows, and Life 1.06, which lists cells.
#ifndef MOONGRID_FORMAT_PATTERN_LIF_H
#define MOONGRID_FORMAT_PATTERN_LIF_H

#include "format/pattern.h"
#include "format/pattern_canvas.h"

// Reads from the line after "#Life 1.05" or "#Life 1.06" to the end.
bool read_lif(canvas *c, pattern_info *info);

#endif
