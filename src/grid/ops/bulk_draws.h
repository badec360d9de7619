// mg_fill_random for many cells that lie close together. The values are drawn into a list, apart
// from the cells that they are for, and turned into planes 64 at a time.
#ifndef MOONGRID_GRID_OPS_BULK_DRAWS_H
#define MOONGRID_GRID_OPS_BULK_DRAWS_H

#include "grid/ops/choices.h"

// Draws for each of `cells`, and adds the value's digits to the `depth` planes in `bits`. Gives
// false, and draws nothing, if the cells are too few or too sparse to gain, or memory runs out.
bool draw_in_bulk(const layout *l, word *const *bits, int depth, const word *cells, choices from,
                  mg_random *random);

#endif
