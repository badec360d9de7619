// What the primitives need to know about a shape.
#ifndef MOONGRID_GRID_OPS_SHAPE_H
#define MOONGRID_GRID_OPS_SHAPE_H

#include "grid/storage/pool.h"

static inline const mg_shape *shape_or_cross(const mg_shape *shape) {
  static const mg_shape cross = {.kind = MG_CROSS, .radius = 1};
  return shape ? shape : &cross;
}

bool shape_is_valid(const mg_shape *shape);

// Whether the shape is the 4 or the 8 nearest cells, which have kernels of their own.
bool shape_is_nearest(const mg_shape *shape, bool *corners);

// A bound on the number of offsets.
int shape_room(const mg_shape *shape);

// The offsets as an array in working memory. NULL when out of memory.
mg_point *shape_offsets(mg_pool *pool, const mg_shape *shape, int *count);

#endif
