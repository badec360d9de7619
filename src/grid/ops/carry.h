// The check of the layers that a verb carries.
#ifndef MOONGRID_GRID_OPS_CARRY_H
#define MOONGRID_GRID_OPS_CARRY_H

#include "grid/storage/grid.h"

// What is wrong with the layers that a grid is to carry, if anything.
static inline mg_status validate_carry(const mg_grid *grid, mg_grid *const *carry, int count) {
  if (!IS_UP_TO(MG_MAX_CARRY, count)) return MG_BAD_ARGUMENT;
  for (int i = 0; i < count; i++) {
    if (!grid_sizes_match(grid, carry[i])) return MG_SIZE_MISMATCH;
    for (int other = -1; other < i; other++) {
      if (carry[i] == (other < 0 ? grid : carry[other])) return MG_BAD_ARGUMENT;
    }
  }
  return MG_OK;
}

#endif
