// Straight gravity, and what is built on it: merging and closing up.
//
// A tile falls as many cells as there are gaps beneath it, down to the floor or a fixed cell.
// Moving every tile by the lowest binary digit of its distance, then by the next and so on, never
// makes two collide, so a fall of any length takes a logarithmic number of passes over whole
// planes.
//
// The digits need no counters. The lowest is the parity of the gaps beneath. Keeping every second
// gap halves each count, and the parity of what is left is the next digit. Nor do the digits have
// to travel with the tiles: a tile that has moved by the low digits has passed at most that many
// gaps, so the count at its new place has the same high digits.
#ifndef MOONGRID_GRID_GRAVITY_STRAIGHT_H
#define MOONGRID_GRID_GRAVITY_STRAIGHT_H

#include "grid/gravity/lines.h"
#include "grid/gravity/workspace.h"
#include "grid/ops/rays.h"

#ifdef SMALL_WORDS
#include "grid/gravity/small_falls.h"
#else
#include "grid/gravity/large_falls.h"
#endif

OUT_OF_LINE mg_status let_fall(mg_grid *grid, const mg_fall *fall) {
  return fall_straight(grid, fall);
}

static mg_status grid_gravity(mg_grid *grid, const mg_fall *fall) {
  mg_status status = validate_fall(grid, fall);
  if (status != MG_OK) return status;
  return fall->holes ? fall_by_lines(grid, fall) : fall_straight(grid, fall);
}

// Copies of a grid and of the layers that it carries, and then a mask. Work that may fail part of
// the way is done on these.
typedef struct {
  int count;  // of the copies
  mg_grid *layer[MAX_FALLING_LAYERS];
  mg_grid storage[MAX_FALLING_LAYERS];
} layer_copies;

INLINE void copy_layers(layer_copies *copies, const mg_grid *grid, const mg_fall *fall) {
  copies->count = 1 + fall->carry_count;
  for (int i = 0; i <= copies->count; i++) copies->layer[i] = &copies->storage[i];
  grid_start_copy(&copies->storage[0], grid);
  for (int i = 0; i < fall->carry_count; i++)
    grid_start_copy(&copies->storage[i + 1], fall->carry[i]);
}

INLINE void finish_layers(layer_copies *copies, mg_grid *grid, const mg_fall *fall,
                          mg_status status) {
  for (int i = 0; i <= fall->carry_count; i++) {
    mg_grid *copy = &copies->storage[i];
    status == MG_OK ? grid_move(i ? fall->carry[i - 1] : grid, copy) : grid_release(copy);
  }
}

// ---- Merging ----

// Once the tiles have fallen, those that merge into the one ahead. In a line of tiles that each
// equal the one ahead, these are the first, the third and so on: a parity, whose span doubles in
// each pass. Starts `sums` as the mask of the tiles that they merge into.
INLINE plane merging_tiles(const mg_grid *grid, const mg_grid *fixed, mg_point way, mg_grid *sums) {
  layout *l = grid->layout;
  plane odd = planes_matching(grid, way);
  if (fixed) {
    plane staying = grid_occupied(fixed), behind = plane_shifted(l, staying, way, -1, MG_CLOSED);
    plane_apply_gate(l, &odd, GATE_A & ~GATE_B & ~GATE_C, staying, behind);
    plane_release(l, behind);
    plane_release(l, staying);
  }
  plane unbroken = plane_retain(odd);
  int side = way.row ? l->rows : l->cols;
  for (int span = 1; span < side - 1 && plane_any(l, unbroken); span *= 2) {
    plane ahead = plane_shifted(l, odd, way, -span, MG_CLOSED);
    plane_apply_gate(l, &odd, GATE_A ^ (GATE_B & GATE_C), ahead, unbroken);
    plane_release(l, ahead);
    plane_absorb(l, &unbroken, MG_AND, plane_shifted(l, unbroken, way, -span, MG_CLOSED));
  }
  plane_release(l, unbroken);
  grid_start_plane(sums, l, grid->wrap, plane_shifted(l, odd, way, 1, MG_CLOSED));
  return odd;
}

// Doubling moves each digit up by a plane. The grid may become too deep.
INLINE void double_and_clear(mg_grid *grid, plane doubled, plane cleared) {
  layout *l = grid->layout;
  int depth = grid->depth;
  PLANES(grid)[depth] = plane_retain(grid_bit(grid, depth));
  grid->depth++;
  plane changed = plane_logic(l, doubled, MG_OR, cleared);
  for (int k = depth; k >= 0; k--) {
    plane *digit = &PLANES(grid)[k];
    plane_apply(l, digit, MG_AND_NOT, changed);
    if (k > 0) plane_apply_gate(l, digit, GATE_A | (GATE_B & GATE_C), digit[-1], doubled);
  }
  plane_release(l, changed);
  if (is_too_deep(grid)) grid_evaluate(grid);
  grid_trim(grid);
}

// The tiles fall, the pairs merge, and the tiles fall again. The mask of the sums is started, and
// falls with them: it follows the layers in the list of those to carry.
INLINE mg_status merge_tiles(mg_grid *tiles, mg_fall fall) {
  layout *l = tiles->layout;
  mg_grid *sums = fall.carry[fall.carry_count];
  mg_status status = let_fall(tiles, &fall);
  mg_point way = direction_step(fall.direction);
  plane merging = way.row ? merging_tiles(tiles, fall.fixed, (mg_point){way.row, 0}, sums)
                          : merging_tiles(tiles, fall.fixed, (mg_point){0, way.col}, sums);
  if (status == MG_OK && plane_any(l, merging)) {
    double_and_clear(tiles, PLANES(sums)[0], merging);
    fall.carry_count++;
    status = is_too_deep(tiles) ? MG_OVERFLOW : let_fall(tiles, &fall);
  }
  plane_release(l, merging);
  return status;
}

OUT_OF_LINE mg_status merge_copies(mg_grid *grid, const mg_fall *fall, mg_grid *merged) {
  layer_copies copies;
  copy_layers(&copies, grid, fall);
  mg_fall own = *fall;
  own.carry = copies.layer + 1;
  mg_status status = merge_tiles(copies.layer[0], own);
  if (pool_status(grid->layout->pool) != MG_OK) status = MG_NO_MEMORY;
  finish_layers(&copies, grid, fall, status);
  return grid_finish(merged, copies.layer[copies.count], status);
}

static mg_status grid_merge(mg_grid *grid, const mg_fall *fall, mg_grid *merged) {
  layout *l = grid->layout;
  if (fall->limit != 0 || !can_receive(merged, l)) return MG_BAD_ARGUMENT;
  mg_status status = validate_fall(grid, fall);
  if (status != MG_OK) return status;
  if (fall->holes) return merge_by_lines(grid, fall, merged);
  bool cannot_fail = small_words(l) && grid->depth < CELL_BITS - 1;
  if (!cannot_fail || fall->carry_count > 0 || fall->fixed == grid)
    return merge_copies(grid, fall, merged);
  mg_grid sums;
  merge_tiles(grid, (mg_fall){fall->direction, .fixed = fall->fixed, .carry = &(mg_grid *){&sums}});
  return grid_commit_mask(merged, l, grid->wrap, PLANES(&sums)[0]);
}

// ---- Closing up ----

// The lines that hold any tile fall as if they were full, and carry the grid itself.
static mg_status grid_close_up(mg_grid *grid, const mg_fall *fall) {
  if (fall->limit != 0 || fall->fixed || fall->holes) return MG_BAD_ARGUMENT;
  mg_status status = validate_fall(grid, fall);
  if (status != MG_OK) return status;
  layer_copies copies;
  copy_layers(&copies, grid, fall);
  mg_grid *lines = &copies.storage[copies.count];
  grid_start_plane(lines, grid->layout, MG_CLOSED, grid_occupied(grid));
  for (int i = 1; status == MG_OK && i < copies.count; i++) {
    status =
        grid_choose(copies.layer[i], lines, (mg_value){.grid = copies.layer[i]}, (mg_value){0});
  }
  mg_point way = direction_step(fall->direction),
           across[] = {{way.col, way.row}, {-way.col, -way.row}};
  if (status == MG_OK)
    status = grid_rays(lines, lines, &(mg_shape){MG_OFFSETS, 0, across, 2}, NULL);
  if (status == MG_OK) status = mg_combine(lines, lines, MG_OR, grid);
  mg_fall own = {fall->direction, .carry = copies.layer, .carry_count = copies.count};
  if (status == MG_OK) status = let_fall(lines, &own);
  finish_layers(&copies, grid, fall, status);
  grid_release(lines);
  return status;
}

#endif
