// A quick way through the usual case in a file of many small boards: a plain header, rows of ASCII
// symbols side by side or of digits separated by spaces, and then the digit that starts another header.
#ifndef MOONGRID_FORMAT_SMALL_CASE_H
#define MOONGRID_FORMAT_SMALL_CASE_H

#include "format/header.h"

// Reads such a case, if all of it has arrived. Otherwise gives false, and changes only `h`.
bool read_small_case(scanner *s, const symbols *set, const header_schema *schema, header *h, mg_grid *board);

#endif
