// Reading Golly's macrocell files, of two states or more.
#ifndef MOONGRID_FORMAT_PATTERN_MACROCELL_H
#define MOONGRID_FORMAT_PATTERN_MACROCELL_H

#include "format/pattern.h"

// Reads from the line after "[M2]" to the end. The grid is the box round the live cells.
bool read_macrocell(scanner *s, mg_grid *out, pattern_info *info);

#endif
