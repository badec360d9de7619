#include "grid/gravity/workspace.h"

static bool is_forward(mg_direction direction) {
  return direction == MG_DOWN || direction == MG_RIGHT;
}

mg_status workspace_orient(const workspace *ws, mg_grid *out, const mg_grid *grid) {
  mg_copy(out, grid);
  mg_status status = ws->transposed ? mg_transpose(out, out) : MG_OK;
  return status == MG_OK && ws->flipped ? mg_flip(out, out, ws->flip_axis) : status;
}

mg_status workspace_orient_back(const workspace *ws, mg_grid *out, const mg_grid *grid) {
  mg_copy(out, grid);
  mg_status status = ws->flipped ? mg_flip(out, out, ws->flip_axis) : MG_OK;
  return status == MG_OK && ws->transposed ? mg_transpose(out, out) : status;
}

static bool is_reoriented(const workspace *ws) {
  return ws->transposed || ws->flipped;
}

static mg_status orient_mask(const workspace *ws, workspace_mask *out, const mg_grid *mask) {
  mg_grid oriented;
  grid_vacate(&oriented);
  mg_status status = mask ? workspace_orient(ws, &oriented, mask) : MG_OK;
  grid_start_mask(&out->grid, &ws->layers[0], mask && status == MG_OK ? &oriented : NULL, false);
  grid_release(&oriented);
  return status == MG_OK ? pool_status(ws->layout->pool) : status;
}

static mg_status find_masks(workspace *ws, const mg_fall *fall) {
  mg_grid *fixed = &ws->fixed.grid, *holes = &ws->holes.grid, *tiles = &ws->tiles.grid;
  mg_grid *gaps = &ws->gaps.grid;
  mg_status status = orient_mask(ws, &ws->fixed, fall->fixed);
  if (status == MG_OK) status = orient_mask(ws, &ws->holes, fall->holes);
  if (status == MG_OK) status = mg_combine(gaps, fixed, MG_OR, holes);
  if (status == MG_OK) status = mg_combine(tiles, &ws->layers[0], MG_AND_NOT, gaps);
  if (status == MG_OK) status = mg_combine(gaps, gaps, MG_OR, tiles);
  if (status == MG_OK) status = mg_invert(gaps, gaps);
  // A carried value belongs to its tile, so one that lies on an empty cell is cleared.
  for (int i = 1; status == MG_OK && i < ws->count; i++) {
    status = mg_fill(&ws->layers[i], gaps, (mg_value){0});
  }
  return status;
}

enum { MASKS = 4 };

static workspace_mask *nth_mask(workspace *ws, int n) {
  return (workspace_mask *[MASKS]){&ws->fixed, &ws->holes, &ws->tiles, &ws->gaps}[n];
}

static void release_masks(workspace *ws) {
  for (int n = 0; n < MASKS; n++) grid_release(&nth_mask(ws, n)->grid);
}

static void evaluate_all(workspace *ws) {
  const word *bits[MAX_DEPTH];
  for (int i = 0; i < ws->count; i++) grid_evaluate(&ws->layers[i]);
  for (int n = 0; n < MASKS; n++) {
    grid_bits(&nth_mask(ws, n)->grid, bits);
    nth_mask(ws, n)->bits = bits[0];
  }
}

static void release_layers(workspace *ws) {
  for (int i = 0; i < ws->count; i++) grid_release(&ws->layers[i]);
}

static mg_status orient_layers(workspace *ws, const mg_grid *grid, const mg_fall *fall) {
  mg_status status = MG_OK;
  for (ws->count = 0; status == MG_OK && ws->count <= fall->carry_count; ws->count++) {
    mg_grid *layer = &ws->layers[ws->count];
    grid_start_copy(layer, ws->count ? fall->carry[ws->count - 1] : grid);
    if (is_reoriented(ws)) status = workspace_orient(ws, layer, layer);
  }
  if (status != MG_OK) release_layers(ws);
  return status;
}

mg_status workspace_start(workspace *ws, const mg_grid *grid, const mg_fall *fall,
                          mg_direction floor) {
  ws->transposed = is_vertical(fall->direction) != is_vertical(floor);
  ws->flipped = is_forward(fall->direction) != is_forward(floor);
  ws->flip_axis = is_vertical(floor) ? MG_VERTICAL : MG_HORIZONTAL;
  mg_status status = orient_layers(ws, grid, fall);
  if (status != MG_OK) return status;

  ws->layout = ws->layers[0].layout;
  for (int n = 0; n < MASKS; n++) grid_vacate(&nth_mask(ws, n)->grid);
  status = find_masks(ws, fall);
  if (status == MG_OK) {
    evaluate_all(ws);
  } else {
    release_masks(ws);
    release_layers(ws);
  }
  return status;
}

int workspace_edit(workspace *ws, word *bits[MAX_WORKSPACE_PLANES]) {
  int count = grid_edit(&ws->tiles.grid, bits);
  for (mg_grid *layer = ws->layers; layer < ws->layers + ws->count; layer++) {
    if (grid_edit(layer, bits + count)) count += layer->depth;
  }
  return count;
}

int32_t *workspace_new_moves(const workspace *ws) {
  int32_t *moves = pool_alloc(ws->layout->pool, cell_count(ws->layout), sizeof *moves);
  for (int32_t i = 0; moves && i < (int32_t)cell_count(ws->layout); i++) moves[i] = i;
  return moves;
}

mg_status workspace_apply_moves(workspace *ws, int32_t *moves) {
  const layout *l = ws->layout;
  int32_t *before = pool_alloc(l->pool, cell_count(l), sizeof *before);
  int32_t *after = pool_alloc(l->pool, cell_count(l), sizeof *after);
  mg_status status = pool_status(l->pool);
  for (int n = 0; moves && before && after && status == MG_OK && n < ws->count; n++) {
    mg_get_cells(&ws->layers[n], before);
    for (size_t i = 0; i < cell_count(l); i++)
      after[i] = moves[i] == NOTHING ? 0 : before[moves[i]];
    status = mg_set_cells(&ws->layers[n], after);
  }
  pool_free(l->pool, before);
  pool_free(l->pool, after);
  pool_free(l->pool, moves);
  return status;
}

mg_status workspace_finish(workspace *ws, mg_grid *grid, const mg_fall *fall, mg_status status) {
  if (pool_status(ws->layout->pool) != MG_OK) status = MG_NO_MEMORY;
  release_masks(ws);
  for (int i = 0; status == MG_OK && is_reoriented(ws) && i < ws->count; i++) {
    status = workspace_orient_back(ws, &ws->layers[i], &ws->layers[i]);
  }
  for (int i = 0; status == MG_OK && i < ws->count; i++) {
    grid_move(i ? fall->carry[i - 1] : grid, &ws->layers[i]);
  }
  release_layers(ws);
  return status;
}
