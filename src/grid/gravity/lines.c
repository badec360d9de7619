// Gravity and merging a line at a time, where tiles pass through holes or have a limit.
#include "grid/gravity/lines.h"

#include "grid/gravity/workspace.h"

typedef struct {
  const workspace *workspace;
  int limit;
  const int32_t *values;  // NULL unless merging
  word *merged;
  int32_t *moves;
  int *places;  // the columns of this row where a tile can rest, since the last fixed cell
} line_fall;

// Lets one row fall to the left.
static void fall_in_row(const line_fall *fall, int row) {
  const workspace *ws = fall->workspace;
  const layout *l = ws->layout;
  int32_t start = cell_index(l, (mg_point){row, 0}), *moves = fall->moves + start;
  int seen = 0, taken = 0;
  int32_t unmerged = 0;  // the value of the last tile placed, if it may still merge
  for (mg_point cell = {row, 0}; cell.col < l->cols; cell.col++) {
    if (plane_has(l, ws->fixed.bits, cell)) {
      seen = taken = unmerged = 0;
      continue;
    }
    if (plane_has(l, ws->holes.bits, cell)) continue;
    fall->places[seen++] = cell.col;
    moves[cell.col] = NOTHING;
    if (!plane_has(l, ws->tiles.bits, cell)) continue;
    int32_t value = fall->values ? fall->values[start + cell.col] : 0;
    if (unmerged != 0 && value == unmerged) {
      plane_put(l, fall->merged, (mg_point){row, fall->places[taken - 1]});
      unmerged = 0;
      continue;
    }
    if (fall->limit > 0 && seen - 1 - fall->limit > taken) taken = seen - 1 - fall->limit;
    moves[fall->places[taken++]] = start + cell.col;
    unmerged = value;
  }
}

static mg_status fall_by_rows(workspace *ws, line_fall fall) {
  const layout *l = ws->layout;
  fall.workspace = ws;
  fall.moves = workspace_new_moves(ws);
  fall.places = pool_alloc(l->pool, (size_t)l->cols, sizeof *fall.places);
  for (int row = 0; !l->pool->out_of_memory && row < l->rows; row++) fall_in_row(&fall, row);
  pool_free(l->pool, fall.places);
  return workspace_apply_moves(ws, fall.moves);
}

mg_status fall_by_lines(mg_grid *grid, const mg_fall *fall) {
  workspace ws;
  mg_status status = workspace_start(&ws, grid, fall, MG_LEFT);
  if (status != MG_OK) return status;
  return workspace_finish(&ws, grid, fall, fall_by_rows(&ws, (line_fall){.limit = fall->limit}));
}

mg_status merge_by_lines(mg_grid *grid, const mg_fall *fall, mg_grid *merged) {
  workspace ws;
  mg_status status = workspace_start(&ws, grid, fall, MG_LEFT);
  if (status != MG_OK) return status;
  mg_grid *tiles = &ws.layers[0], sums;
  word *bits = NULL;
  grid_start_mask(&sums, tiles, NULL, false);
  grid_edit(&sums, &bits);
  int32_t *values = cells_of(tiles);
  status = fall_by_rows(&ws, (line_fall){.values = values, .merged = bits});
  pool_free(ws.layout->pool, values);
  if (status == MG_OK) status = mg_add(tiles, &sums, (mg_value){.grid = tiles});
  if (status == MG_OK) status = workspace_orient_back(&ws, &sums, &sums);
  return grid_finish(merged, &sums, workspace_finish(&ws, grid, fall, status));
}
