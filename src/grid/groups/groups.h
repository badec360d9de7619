// Single questions about groups. Each gives what mg_groups_new and one more call would, but skips
// the work that its answer does not need.
#ifndef MOONGRID_GRID_GROUPS_GROUPS_H
#define MOONGRID_GRID_GROUPS_GROUPS_H

#include "moongrid/grid.h"

mg_status count_groups(int64_t *count, const mg_grid *grid, const mg_shape *shape,
                       const mg_group_options *options);

// As mg_groups_sums, or mg_groups_sizes if `weights` is NULL.
mg_status group_totals(mg_grid *out, const mg_grid *grid, const mg_grid *weights,
                       const mg_shape *shape, const mg_group_options *options);

// mg_in_groups, for any size from 1.
mg_status in_groups_by_labels(mg_grid *out, const mg_grid *grid, int size, const mg_shape *shape,
                              const mg_group_options *options);

#endif
