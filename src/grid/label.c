#include "grid/label.h"

#include "grid/shape.h"

mg_point *joining_offsets(mg_pool *pool, const mg_shape *shape, int *count) {
  mg_point *offsets = shape_offsets(pool, shape, count);
  // A named shape is symmetric and listed row by row, so its first half points backwards.
  if (shape->kind != MG_OFFSETS) *count /= 2;
  return offsets;
}

static void join_neighbours(int32_t *parent, const region_rule *rule, mg_point cell) {
  const frame *f = rule->frame;
  int32_t here = cell_index(f, cell);
  bool has_wild = rule->wild != f->zero, wild = has_wild && plane_has(f, rule->wild, cell);
  if (!wild && rule->values[here] == 0) {
    parent[here] = NO_REGION;
    return;
  }
  for (int i = 0; i < rule->offset_count; i++) {
    mg_point other = cell;
    if (!step_cell(f, rule->wrap, &other, rule->offsets[i])) continue;
    int32_t there = cell_index(f, other);
    if (!wild && rule->values[there] != rule->values[here]) continue;
    // The cross's backward offsets lead up and left, so a link is the other cell's.
    const word *link = rule->offsets[i].row ? rule->link_down : rule->link_right;
    if (link && !plane_has(f, link, other)) continue;
    if (!has_wild || wild == plane_has(f, rule->wild, other)) set_join(parent, here, there);
  }
}

int32_t label_regions(int32_t *labels, const region_rule *rule) {
  const frame *f = rule->frame;
  int32_t cells = (int32_t)cell_count(f), count = 0;
  for (int32_t i = 0; i < cells; i++) labels[i] = i;
  for (mg_point cell = {0, 0}; cell.row < f->rows; cell.row++) {
    for (cell.col = 0; cell.col < f->cols; cell.col++) join_neighbours(labels, rule, cell);
  }
  // A parent comes before its child, so it already holds their label.
  for (int32_t i = 0; i < cells; i++) {
    if (labels[i] != NO_REGION) labels[i] = labels[i] == i ? count++ : labels[labels[i]];
  }
  return count;
}
