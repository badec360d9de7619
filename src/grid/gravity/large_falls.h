// Straight gravity on a large grid.
#ifndef MOONGRID_GRID_GRAVITY_LARGE_FALLS_H
#define MOONGRID_GRID_GRAVITY_LARGE_FALLS_H

#include "moongrid/grid.h"

// mg_gravity, for valid arguments without holes.
mg_status fall_straight(mg_grid *grid, const mg_fall *fall);

#endif
