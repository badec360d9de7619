// The connected regions of a board, which label.h numbers.
#ifndef MOONGRID_GRID_GROUPS_REGIONS_H
#define MOONGRID_GRID_GROUPS_REGIONS_H

#include "grid/ops/shape.h"
#include "grid/storage/cells.h"

enum { NO_REGION = -1 };

// Two cells are joined when one is a neighbour of the other and both are wild, or neither is and
// they are equal tiles.
typedef struct region_rule {
  const mg_grid *values;  // its wrap applies too
  const mg_point *offsets;
  int offset_count;
  mg_group_options masks;
} region_rule;

// Gives each cell its region, numbered from 0 by first cell, or NO_REGION. Returns their number.
// If memory runs out, the labels mean nothing.
static inline int32_t label_regions(int32_t *labels, const region_rule *rule) {
  return rule->values->layout->form->label_regions(labels, rule);
}

// Union-find over an array in which every item's parent is itself or an earlier item.
static inline int32_t set_root(int32_t *parent, int32_t item) {
  while (parent[item] != item) item = parent[item] = parent[parent[item]];
  return item;
}

static inline void set_join(int32_t *parent, int32_t a, int32_t b) {
  a = set_root(parent, a);
  b = set_root(parent, b);
  parent[a > b ? a : b] = a > b ? b : a;
}

// The offsets of `shape` with every pair of opposites reduced to the one that points backwards,
// since joining is mutual. In working memory; NULL when out of memory.
static inline mg_point *joining_offsets(mg_pool *pool, const mg_shape *shape, int *count) {
  mg_point *offsets = shape_offsets(pool, shape, count);
  // A named shape is symmetric and listed row by row, so its first half points backwards.
  if (shape->kind != MG_OFFSETS) *count /= 2;
  return offsets;
}

#endif
