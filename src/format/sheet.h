// Boards from a spreadsheet, in which a cell may be left blank. Every row of a sheet has the same
// number of separators, so a blank between two keeps its place.
#ifndef MOONGRID_FORMAT_SHEET_H
#define MOONGRID_FORMAT_SHEET_H

#include "format/builder.h"

// Reads the board at the scanner's line, and stays on its last line, if it is such a sheet and has
// a blank in it. Gives false, with nothing read, for any other board. The builder must be empty.
bool read_sheet(builder *b);

#endif
