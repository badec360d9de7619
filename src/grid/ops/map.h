// Replacing values by a look-up table.
#ifndef MOONGRID_GRID_OPS_MAP_H
#define MOONGRID_GRID_OPS_MAP_H

#include "moongrid/grid.h"

typedef struct {
  const int32_t *keys, *values;  // in any order; a key that is repeated has one value
  size_t count;
  bool has_default;  // if not, a value that is no key stays
  int32_t default_value;
} lookup_table;

mg_status grid_map(mg_grid *out, const mg_grid *grid, const lookup_table *table);

#endif
