// Replacing values by a look-up table.
#include "grid/storage/cells.h"

static int32_t look_up(int32_t key, const int32_t *keys, const int32_t *values, size_t count) {
  size_t low = 0, high = count;
  while (low < high) {
    size_t middle = low + (high - low) / 2;
    if (keys[middle] < key) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low < count && keys[low] == key ? values[low] : key;
}

mg_status mg_map(mg_grid *out, const mg_grid *grid, const int32_t *keys, const int32_t *values,
                 size_t count) {
  // A comparison and a fill for each key beat a search for each cell until there are many keys.
  enum { FEW_KEYS = 64 };
  for (size_t i = 1; i < count; i++) {
    if (keys[i - 1] >= keys[i]) return MG_BAD_ARGUMENT;
  }
  mg_status status = MG_OK;
  if (count > FEW_KEYS) {
    layout *l = grid->layout;
    int32_t *cells = cells_of(grid);
    for (size_t i = 0; cells && i < cell_count(l); i++) {
      cells[i] = look_up(cells[i], keys, values, count);
    }
    status = cells_commit(out, grid, cells);
    pool_free(l->pool, cells);
    return status;
  }
  mg_grid result, found;
  grid_start_copy(&result, grid);
  grid_vacate(&found);
  for (size_t i = 0; status == MG_OK && i < count; i++) {
    if (keys[i] == values[i]) continue;
    status = mg_compare(&found, grid, MG_EQ, (mg_value){.number = keys[i]});
    if (status == MG_OK) status = mg_fill(&result, &found, (mg_value){.number = values[i]});
  }
  grid_release(&found);
  return grid_finish(out, &result, status);
}
