#include "grid/gravity/workspace.h"

static bool is_forward(mg_direction direction) {
  return direction == MG_DOWN || direction == MG_RIGHT;
}

mg_status pile_turn(const pile *p, mg_grid *out, const mg_grid *grid) {
  mg_copy(out, grid);
  mg_status status = p->transposed ? mg_transpose(out, out) : MG_OK;
  return status == MG_OK && p->flipped ? mg_flip(out, out, p->flip_axis) : status;
}

mg_status pile_turn_back(const pile *p, mg_grid *out, const mg_grid *grid) {
  mg_copy(out, grid);
  mg_status status = p->flipped ? mg_flip(out, out, p->flip_axis) : MG_OK;
  return status == MG_OK && p->transposed ? mg_transpose(out, out) : status;
}

mg_status fall_status(const mg_grid *grid, const mg_fall *fall) {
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

static bool is_turned(const pile *p) {
  return p->transposed || p->flipped;
}

static mg_status turn_mask(const pile *p, bitplane **plane, const mg_grid *mask) {
  if (!mask) return MG_OK;
  mg_grid turned;
  grid_vacate(&turned);
  mg_status status = is_turned(p) ? pile_turn(p, &turned, mask) : MG_OK;
  if (status == MG_OK) plane_replace(p->frame, plane, grid_occupied(is_turned(p) ? &turned : mask));
  plane_bits(p->frame, *plane);
  grid_release(&turned);
  return status;
}

// A carried value belongs to its tile, so one that lies on an empty cell goes.
static void drop_strays(pile *p, mg_grid *layer) {
  if (layer->depth == 0) return;
  frame *f = p->frame;
  bitplane *kept = plane_gate(f, GATE_ANY, p->tiles, p->fixed, p->holes);
  for (int k = 0; k < layer->depth; k++) plane_apply(f, &layer->plane[k], MG_AND, kept);
  plane_release(f, kept);
  grid_evaluate(layer);
}

static void find_tiles(pile *p) {
  frame *f = p->frame;
  grid_evaluate(&p->layers[0]);
  p->tiles = grid_occupied(&p->layers[0]);
  plane_apply(f, &p->holes, MG_AND_NOT, p->fixed);
  plane_apply(f, &p->tiles, MG_AND_NOT, p->fixed);
  plane_apply(f, &p->tiles, MG_AND_NOT, p->holes);
  plane_bits(f, p->tiles);
  plane_bits(f, p->holes);
  for (int i = 1; i < p->count; i++) drop_strays(p, &p->layers[i]);
}

static void release_planes(pile *p) {
  plane_release(p->frame, p->fixed);
  plane_release(p->frame, p->holes);
  plane_release(p->frame, p->tiles);
}

static void release_layers(pile *p) {
  for (int i = 0; i < p->count; i++) grid_release(&p->layers[i]);
}

static mg_status turn_layers(pile *p, const mg_grid *grid, const mg_fall *fall) {
  mg_status status = MG_OK;
  for (p->count = 0; status == MG_OK && p->count <= fall->carry_count; p->count++) {
    mg_grid *layer = &p->layers[p->count];
    grid_start_copy(layer, p->count ? fall->carry[p->count - 1] : grid);
    if (is_turned(p)) status = pile_turn(p, layer, layer);
  }
  if (status != MG_OK) release_layers(p);
  return status;
}

mg_status pile_start(pile *p, const mg_grid *grid, const mg_fall *fall, mg_direction floor) {
  p->transposed = is_vertical(fall->direction) != is_vertical(floor);
  p->flipped = is_forward(fall->direction) != is_forward(floor);
  p->flip_axis = is_vertical(floor) ? MG_VERTICAL : MG_HORIZONTAL;
  mg_status status = fall_status(grid, fall);
  if (status == MG_OK) status = turn_layers(p, grid, fall);
  if (status != MG_OK) return status;

  frame *f = p->frame = p->layers[0].frame;
  p->fixed = plane_retain(f->zero);
  p->holes = plane_retain(f->zero);
  p->tiles = NULL;
  status = turn_mask(p, &p->fixed, fall->fixed);
  if (status == MG_OK) status = turn_mask(p, &p->holes, fall->holes);
  if (status == MG_OK) {
    find_tiles(p);
  } else {
    release_planes(p);
    release_layers(p);
  }
  return status;
}

int pile_edit(pile *p, word *bits[MAX_PILE_PLANES]) {
  int count = 0;
  bits[count++] = plane_edit(p->frame, &p->tiles);
  for (mg_grid *layer = p->layers; layer < p->layers + p->count; layer++) {
    for (int k = 0; k < layer->depth; k++) bits[count++] = plane_edit(p->frame, &layer->plane[k]);
  }
  return count;
}

int32_t *pile_new_moves(const pile *p) {
  int32_t *moves = pool_alloc(p->frame->pool, cell_count(p->frame), sizeof *moves);
  for (int32_t i = 0; moves && i < (int32_t)cell_count(p->frame); i++) moves[i] = i;
  return moves;
}

mg_status pile_apply_moves(pile *p, int32_t *moves) {
  const frame *f = p->frame;
  int32_t *before = pool_alloc(f->pool, cell_count(f), sizeof *before);
  int32_t *after = pool_alloc(f->pool, cell_count(f), sizeof *after);
  mg_status status = pool_status(f->pool);
  for (int n = 0; moves && before && after && status == MG_OK && n < p->count; n++) {
    mg_get_cells(&p->layers[n], before);
    for (size_t i = 0; i < cell_count(f); i++)
      after[i] = moves[i] == NOTHING ? 0 : before[moves[i]];
    status = mg_set_cells(&p->layers[n], after);
  }
  pool_free(f->pool, before);
  pool_free(f->pool, after);
  pool_free(f->pool, moves);
  return status;
}

mg_status pile_finish(pile *p, mg_grid *grid, const mg_fall *fall, mg_status status) {
  if (pool_status(p->frame->pool) != MG_OK) status = MG_NO_MEMORY;
  release_planes(p);
  for (int i = 0; status == MG_OK && is_turned(p) && i < p->count; i++) {
    status = pile_turn_back(p, &p->layers[i], &p->layers[i]);
  }
  for (int i = 0; status == MG_OK && i < p->count; i++) {
    grid_move(i ? fall->carry[i - 1] : grid, &p->layers[i]);
  }
  release_layers(p);
  return status;
}
