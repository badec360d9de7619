#include "grid/ops/shape.h"

#include <stdlib.h>

#include "grid/storage/grid.h"

static bool named_shape_has(const mg_shape *shape, mg_point at) {
  if (at.row == 0 && at.col == 0) return false;
  switch (shape->kind) {
    case MG_CROSS: return at.row == 0 || at.col == 0;
    case MG_DIAMOND: return abs(at.row) + abs(at.col) <= shape->radius;
    case MG_SALTIRE: return abs(at.row) == abs(at.col);
    case MG_HEX: return abs(at.row - at.col) <= shape->radius;
    default: return true;
  }
}

bool mg_shape_next(const mg_shape *shape, int *cursor, mg_point *offset) {
  shape = shape_or_cross(shape);
  if (shape->kind == MG_OFFSETS) {
    if (*cursor >= shape->count) return false;
    *offset = shape->offsets[(*cursor)++];
    return true;
  }
  if (!shape_is_valid(shape)) return false;
  for (int side = 2 * shape->radius + 1; *cursor < side * side;) {
    *offset = (mg_point){*cursor / side - shape->radius, *cursor % side - shape->radius};
    ++*cursor;
    if (named_shape_has(shape, *offset)) return true;
  }
  return false;
}

static bool within_reach(int distance) {
  return distance >= -MG_MAX_SIDE && distance <= MG_MAX_SIDE;
}

bool shape_is_valid(const mg_shape *shape) {
  if (!IS_UP_TO(MG_OFFSETS, shape->kind)) return false;
  if (shape->kind != MG_OFFSETS) return shape->radius >= 1 && shape->radius <= MG_MAX_RADIUS;
  if (shape->count < 0 || shape->count > MG_MAX_OFFSETS) return false;
  for (int i = 0; i < shape->count; i++) {
    if (!within_reach(shape->offsets[i].row) || !within_reach(shape->offsets[i].col)) return false;
  }
  return true;
}

int longest_line(const layout *l, mg_axis axis) {
  if (axis == MG_HORIZONTAL) return l->cols;
  if (axis == MG_VERTICAL) return l->rows;
  int divisor = l->rows;
  for (int rest = l->cols; rest > 0;) {
    int next = divisor % rest;
    divisor = rest;
    rest = next;
  }
  return l->rows / divisor * l->cols;
}

int shape_room(const mg_shape *shape) {
  int side = 2 * shape->radius + 1;
  return shape->kind == MG_OFFSETS ? shape->count : side * side;
}

mg_point *shape_offsets(mg_pool *pool, const mg_shape *shape, int *count) {
  mg_point *offsets = pool_alloc(pool, (size_t)shape_room(shape), sizeof *offsets), offset;
  *count = 0;
  for (int cursor = 0; offsets && mg_shape_next(shape, &cursor, &offset);) {
    offsets[(*count)++] = offset;
  }
  return offsets;
}
