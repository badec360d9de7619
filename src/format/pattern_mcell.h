// Reading MCell's files, whose cells are RLE in lines that start with "#L".
#ifndef MOONGRID_FORMAT_PATTERN_MCELL_H
#define MOONGRID_FORMAT_PATTERN_MCELL_H

#include "format/pattern.h"
#include "format/pattern_canvas.h"

// Reads from the line after "#MCell" to the end. The file's board becomes the bounds of its rule.
bool read_mcell(canvas *c, pattern_info *info);

#endif
