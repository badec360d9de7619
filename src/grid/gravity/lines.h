// mg_gravity and mg_merge for any valid arguments, a cell at a time.
#ifndef MOONGRID_GRID_GRAVITY_LINES_H
#define MOONGRID_GRID_GRAVITY_LINES_H

#include "moongrid/grid.h"

mg_status fall_by_lines(mg_grid *grid, const mg_fall *fall);
mg_status merge_by_lines(mg_grid *grid, const mg_fall *fall, mg_grid *merged);

#endif
