// What the primitives need to know about a shape, a direction or an axis.
#ifndef MOONGRID_GRID_OPS_SHAPE_H
#define MOONGRID_GRID_OPS_SHAPE_H

#include "grid/storage/pool.h"

static inline const mg_shape *shape_or_cross(const mg_shape *shape) {
  static const mg_shape cross = {.kind = MG_CROSS, .radius = 1};
  return shape ? shape : &cross;
}

static const mg_point direction_steps[] = {
    [MG_UP] = {-1, 0}, [MG_DOWN] = {1, 0}, [MG_LEFT] = {0, -1}, [MG_RIGHT] = {0, 1}};

static inline mg_point direction_step(mg_direction direction) {
  return direction_steps[direction];
}

static inline mg_point axis_step(mg_axis axis) {
  return (mg_point){axis != MG_HORIZONTAL, axis == MG_ANTIDIAGONAL ? -1 : axis != MG_VERTICAL};
}

// An upper bound on the length of a line of cells along `axis`. It is exact if the line wraps
// round.
int longest_line(const layout *l, mg_axis axis);

bool shape_is_valid(const mg_shape *shape);

// Whether the shape is the 4 or the 8 nearest cells, which have kernels of their own.
static inline bool shape_is_nearest(const mg_shape *shape, bool *corners) {
  *corners = shape->kind == MG_SQUARE;
  return (shape->kind == MG_CROSS || shape->kind == MG_DIAMOND || *corners) && shape->radius == 1;
}

// A bound on the number of offsets.
int shape_room(const mg_shape *shape);

// The offsets as an array in working memory. NULL when out of memory.
mg_point *shape_offsets(mg_pool *pool, const mg_shape *shape, int *count);

#endif
