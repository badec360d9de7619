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

mg_status validate_fall(const mg_grid *grid, const mg_fall *fall) {
  if (!IS_UP_TO(MG_RIGHT, fall->direction)) return MG_BAD_ARGUMENT;
  if (fall->limit < 0 || fall->carry_count < 0 || fall->carry_count > MG_MAX_CARRY) {
    return MG_BAD_ARGUMENT;
  }
  for (int i = 0; i < fall->carry_count; i++) {
    if (!grid_sizes_match(grid, fall->carry[i])) return MG_SIZE_MISMATCH;
  }
  return grid_sizes_match(grid, fall->fixed) && grid_sizes_match(grid, fall->holes)
             ? MG_OK
             : MG_SIZE_MISMATCH;
}

static bool is_reoriented(const workspace *ws) {
  return ws->transposed || ws->flipped;
}

static mg_status orient_mask(const workspace *ws, bitplane **plane, const mg_grid *mask) {
  if (!mask) return MG_OK;
  mg_grid oriented;
  grid_vacate(&oriented);
  mg_status status = is_reoriented(ws) ? workspace_orient(ws, &oriented, mask) : MG_OK;
  if (status == MG_OK)
    plane_replace(ws->layout, plane, grid_occupied(is_reoriented(ws) ? &oriented : mask));
  plane_bits(ws->layout, *plane);
  grid_release(&oriented);
  return status;
}

// A carried value belongs to its tile, so one that lies on an empty cell is cleared.
static void clear_under_empty_cells(workspace *ws, mg_grid *layer) {
  if (layer->depth == 0) return;
  layout *l = ws->layout;
  bitplane *kept = plane_gate(l, GATE_ANY, ws->tiles, ws->fixed, ws->holes);
  for (int k = 0; k < layer->depth; k++) plane_apply(l, &layer->plane[k], MG_AND, kept);
  plane_release(l, kept);
  grid_evaluate(layer);
}

static void find_tiles(workspace *ws) {
  layout *l = ws->layout;
  grid_evaluate(&ws->layers[0]);
  ws->tiles = grid_occupied(&ws->layers[0]);
  plane_apply(l, &ws->holes, MG_AND_NOT, ws->fixed);
  plane_apply(l, &ws->tiles, MG_AND_NOT, ws->fixed);
  plane_apply(l, &ws->tiles, MG_AND_NOT, ws->holes);
  plane_bits(l, ws->tiles);
  plane_bits(l, ws->holes);
  for (int i = 1; i < ws->count; i++) clear_under_empty_cells(ws, &ws->layers[i]);
}

static void release_planes(workspace *ws) {
  plane_release(ws->layout, ws->fixed);
  plane_release(ws->layout, ws->holes);
  plane_release(ws->layout, ws->tiles);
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
  mg_status status = validate_fall(grid, fall);
  if (status == MG_OK) status = orient_layers(ws, grid, fall);
  if (status != MG_OK) return status;

  layout *l = ws->layout = ws->layers[0].layout;
  ws->fixed = plane_retain(l->zero);
  ws->holes = plane_retain(l->zero);
  ws->tiles = NULL;
  status = orient_mask(ws, &ws->fixed, fall->fixed);
  if (status == MG_OK) status = orient_mask(ws, &ws->holes, fall->holes);
  if (status == MG_OK) {
    find_tiles(ws);
  } else {
    release_planes(ws);
    release_layers(ws);
  }
  return status;
}

int workspace_edit(workspace *ws, word *bits[MAX_WORKSPACE_PLANES]) {
  int count = 0;
  bits[count++] = plane_edit(ws->layout, &ws->tiles);
  for (mg_grid *layer = ws->layers; layer < ws->layers + ws->count; layer++) {
    for (int k = 0; k < layer->depth; k++) bits[count++] = plane_edit(ws->layout, &layer->plane[k]);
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
  release_planes(ws);
  for (int i = 0; status == MG_OK && is_reoriented(ws) && i < ws->count; i++) {
    status = workspace_orient_back(ws, &ws->layers[i], &ws->layers[i]);
  }
  for (int i = 0; status == MG_OK && i < ws->count; i++) {
    grid_move(i ? fall->carry[i - 1] : grid, &ws->layers[i]);
  }
  release_layers(ws);
  return status;
}
