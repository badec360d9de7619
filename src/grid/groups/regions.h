// The connected regions of a board, found by runs.
//
// A run is a stretch of a row in which each cell is joined to the one before. Two planes describe
// all the runs, and the number of a cell's run is a count of bits. So nothing is stored by cell,
// and union-find works on runs, with one union for each pair of runs that touch.
//
// After regions_start, more runs may be joined. regions_number then labels each run with its
// region, and the functions below it read those labels.
#ifndef MOONGRID_GRID_GROUPS_REGIONS_H
#define MOONGRID_GRID_GROUPS_REGIONS_H

#include "grid/kernels/run_sets.h"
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

// The offsets of `shape` with every pair of opposites reduced to the one that points backwards,
// since joining is mutual. In working memory; NULL when out of memory.
static inline mg_point *joining_offsets(mg_pool *pool, const mg_shape *shape, int *count) {
  mg_point *offsets = shape_offsets(pool, shape, count);
  // A named shape is symmetric and listed row by row, so its first half points backwards.
  if (shape->kind != MG_OFFSETS) *count /= 2;
  return offsets;
}

// It points into itself, and so cannot be moved.
typedef struct regions {
  mg_grid planes;       // owns the planes below, and has the wrap of the rule
  const word *members;  // the cells that are in a run
  const word *wild;
  run_sets runs;
  int32_t run_count, count;
  const int32_t *labels;  // by run; regions_number writes them over the parents
} regions;

// False when out of memory. Either way the regions must be released.
static inline bool regions_start(regions *r, const region_rule *rule) {
  const layout *l = rule->values->layout;
  l->form->find_regions(r, rule);
  return !l->pool->out_of_memory;
}

void regions_release(regions *r);

// Numbers the regions from 0, by their first cells.
void regions_number(regions *r);

static inline int32_t region_at(const regions *r, mg_point cell) {
  const layout *l = r->planes.layout;
  if (!plane_has(l, r->members, cell)) return NO_REGION;
  return r->labels[run_at(&r->runs, bit_index(l, cell))];
}

// By region, in working memory: its number of cells, its sum of `weights`, and the bit_index of its
// first cell. NULL when out of memory.
int32_t *region_sizes(const regions *r);
int64_t *region_sums(const regions *r, const mg_grid *weights);
int32_t *region_firsts(const regions *r);

// Commits the grid in which each cell has the value of its region, or 0. `values` may be NULL if
// allocating it failed, which is then reported.
mg_status regions_paint(mg_grid *out, const regions *r, const int32_t *values);

// Commits the mask of one region, and looks no further than from its first cell to its last.
mg_status region_mask(mg_grid *out, const regions *r, int32_t region, int32_t first, int32_t size);

// All in one: gives each cell its region or NO_REGION, and returns the number of regions. If memory
// runs out, the labels mean nothing.
int32_t label_regions(int32_t *labels, const region_rule *rule);

#endif
