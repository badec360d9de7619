// The fewest moves from seeds, breadth first and a cell at a time, for any shape and any edges.
#include "grid/ops/shape.h"
#include "grid/storage/cells.h"

static void search(int32_t *distance, int32_t *queue, const mg_grid *seeds, const word *open,
                   mg_wrap wrap, const mg_point *offsets, int offset_count) {
  const layout *l = seeds->layout;
  size_t end = 0;
  for (size_t i = 0; i < cell_count(l); i++) distance[i] = -1;
  for (mg_point seed = {0, 0}; mg_next_cell(seeds, &seed); seed.col++) {
    distance[queue[end++] = cell_index(l, seed)] = 0;
  }
  for (size_t next = 0; next < end; next++) {
    mg_point from = cell_at(l, queue[next]);
    for (int i = 0; i < offset_count; i++) {
      mg_point to = from;
      if (!step_cell(l, wrap, &to, offsets[i]) || !plane_has(l, open, to)) continue;
      int32_t index = cell_index(l, to);
      if (distance[index] < 0) distance[queue[end++] = index] = distance[queue[next]] + 1;
    }
  }
  for (mg_point seed = {0, 0}; mg_next_cell(seeds, &seed); seed.col++) {
    if (!plane_has(l, open, seed)) distance[cell_index(l, seed)] = -1;
  }
}

mg_status mg_distances(mg_grid *out, const mg_grid *seeds, const mg_grid *within,
                       const mg_shape *shape) {
  shape = shape_or_cross(shape);
  if (!shape_is_valid(shape)) return MG_BAD_ARGUMENT;
  if (!grid_sizes_match(seeds, within)) return MG_SIZE_MISMATCH;
  layout *l = seeds->layout;
  mg_wrap wrap = joint_wrap(seeds, within);
  int offset_count;
  mg_point *offsets = shape_offsets(l->pool, shape, &offset_count);
  int32_t *distance = pool_alloc(l->pool, cell_count(l), sizeof *distance);
  int32_t *queue = pool_alloc(l->pool, cell_count(l), sizeof *queue);
  mg_grid mask;
  const word *open = grid_start_mask(&mask, seeds, within, true);
  if (offsets && distance && queue)
    search(distance, queue, seeds, open, wrap, offsets, offset_count);
  grid_release(&mask);
  pool_free(l->pool, queue);
  pool_free(l->pool, offsets);
  mg_status status = cells_commit(out, seeds, distance);
  if (status == MG_OK) out->wrap = wrap;
  pool_free(l->pool, distance);
  return status;
}
