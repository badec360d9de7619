// Running a plan (plan.h) on whole planes.
//
// The matches of a variant are a plane of their corners: the cells that each cell of the picture
// wants, shifted back to the corner and combined. Replacing them is the reverse. Matches are sought
// in the grid as it was, and only in the cells that no earlier match covers.
#ifndef MOONGRID_GRID_REWRITE_REWRITE_H
#define MOONGRID_GRID_REWRITE_REWRITE_H

#include "grid/ops/fill.h"
#include "grid/ops/match.h"
#include "grid/rewrite/overlaps.h"

typedef struct {
  layout *l;
  mg_grid *grid;
  const rewrite_plan *plan;
  const rewrite_run *run;
  plane free;        // the cells that a match may cover
  int64_t room;      // how many more the limit allows
  bool has_results;  // they are started at the first match
  mg_random random;
  mg_grid result, carried[MG_MAX_CARRY];
} rewriting;

// Nearly every picture has a cell at its corner, and a small plane is not quicker to shift by 0.
INLINE plane shifted_unless_corner(layout *l, plane cells, mg_point offset, int times,
                                   mg_wrap wrap) {
  return offset.row | offset.col ? plane_shifted(l, cells, offset, times, wrap)
                                 : plane_retain(cells);
}

// ---- Finding ----

INLINE plane free_cells_equal_to(const rewriting *r, int32_t value) {
  const mg_grid *grid = r->grid;
  layout *l = r->l;
  if (grid->is_signed || (uint32_t)value >> grid->depth) {
    plane cells = compared_cells(grid, MG_EQ, (mg_value){.number = value});
    plane_apply(l, &cells, MG_AND, r->free);
    return cells;
  }
  plane cells = plane_retain(r->free);
  for (int k = 0; k < grid->depth; k++)
    plane_apply(l, &cells, value >> k & 1 ? MG_AND : MG_AND_NOT, PLANES(grid)[k]);
  return cells;
}

OUT_OF_LINE plane free_cells_in_class(const rewriting *r, const int32_t *class) {
  plane cells = plane_retain(plane_zero(r->l));
  for (int i = 0; i < class[CLASS_COUNT]; i++)
    plane_absorb(r->l, &cells, MG_OR, free_cells_equal_to(r, class[CLASS_VALUES + i]));
  if (class[CLASS_IS_INVERTED]) plane_apply(r->l, &cells, MG_XOR, r->free);
  return cells;
}

INLINE plane free_cells_like(const rewriting *r, mg_picture_cell wanted) {
  if (wanted.kind == MG_VALUE_CELL) return free_cells_equal_to(r, wanted.value);
  if (wanted.kind == MG_ANY_CELL) return plane_retain(r->free);
  return free_cells_in_class(r, r->plan->classes + wanted.value);
}

INLINE plane find_matches(const rewriting *r, const plan_variant *variant, mg_wrap wrap) {
  layout *l = r->l;
  bool needs_bounds = variant->can_overhang || variant->rows > l->rows || variant->cols > l->cols;
  plane corners = needs_bounds ? possible_corners(r->grid, variant->rows, variant->cols)
                               : plane_retain(plane_ones(l));
  const plan_cell *cell = variant->cells, *end = cell + variant->count;
  for (; cell < end && !plane_is_known_empty(corners); cell++) {
    plane cells = free_cells_like(r, cell->wanted);
    plane_absorb(l, &corners, MG_AND, shifted_unless_corner(l, cells, cell->offset, -1, wrap));
    plane_release(l, cells);
  }
  return corners;
}

// ---- Replacing ----

INLINE void set_cells(layout *l, mg_grid *result, plane cells, int32_t value) {
  for (int k = 0; k < result->depth; k++)
    plane_apply(l, &PLANES(result)[k], value >> k & 1 ? MG_OR : MG_AND_NOT, cells);
}

OUT_OF_LINE void copy_cells(const rewriting *r, mg_grid *result, const mg_grid *source, plane cells,
                            mg_point travel) {
  for (int k = 0; k < result->depth; k++) {
    plane *digit = &PLANES(result)[k];
    plane moved = plane_shifted(r->l, grid_bit(source, k), travel, 1, r->grid->wrap);
    plane_replace(r->l, digit, plane_gate(r->l, B_IF_A_ELSE_C, cells, moved, *digit));
    plane_release(r->l, moved);
  }
}

OUT_OF_LINE void carry_cells(rewriting *r, plane cells, const plan_cell *cell) {
  for (int i = 0; i < r->run->carry_count; i++) {
    if (cell->on_layers == SET_CELL) set_cells(r->l, &r->carried[i], cells, 0);
    if (cell->on_layers == COPY_CELL)
      copy_cells(r, &r->carried[i], r->run->carry[i], cells, cell->travel);
  }
}

INLINE void start_results(rewriting *r) {
  r->has_results = true;
  grid_start_copy(&r->result, r->grid);
  cell_width width = width_of_both(width_of_grid(r->grid), r->plan->width);
  if (width.depth > r->grid->depth) grid_widen(&r->result, width);
  for (int i = 0; i < r->run->carry_count; i++) grid_start_copy(&r->carried[i], r->run->carry[i]);
}

INLINE void replace_matches(rewriting *r, const plan_variant *variant, plane corners,
                            mg_wrap wrap) {
  layout *l = r->l;
  if (!r->has_results) start_results(r);
  for (const plan_cell *cell = variant->cells, *end = cell + variant->count; cell < end; cell++) {
    plane cells = shifted_unless_corner(l, corners, cell->offset, 1, wrap);
    if (cell->on_grid == SET_CELL) set_cells(l, &r->result, cells, cell->value);
    if (cell->on_grid == COPY_CELL) copy_cells(r, &r->result, r->grid, cells, cell->travel);
    if (r->run->carry_count > 0) carry_cells(r, cells, cell);
    plane_absorb(l, &r->free, MG_AND_NOT, cells);
  }
}

// ---- Groups of variants ----

// Takes over the sets' planes.
OUT_OF_LINE void replace_contested(rewriting *r, match_set *sets, int count, int64_t found) {
  contest c = {r->l,    r->grid->wrap, sets, count, r->plan->is_random ? &r->random : NULL,
               r->room, NULL};
  if (found > 0) choose_matches(&c, found);
  r->room = c.room;
  for (match_set *set = sets; set < sets + count; set++) {
    if (plane_any(r->l, set->corners)) replace_matches(r, set->variant, set->corners, c.wrap);
    plane_release(r->l, set->corners);
  }
}

// Each of these two gives the variant that follows the group.
OUT_OF_LINE const plan_variant *rewrite_rivals(rewriting *r, const plan_variant *variant) {
  int count = variant->rivals;
  match_set *sets = pool_alloc(r->l->pool, (size_t)count, sizeof *sets);
  int64_t found = 0;
  for (int i = 0; i < count; i++, variant = next_variant(variant)) {
    if (!sets) continue;
    sets[i] = (match_set){variant, .corners = find_matches(r, variant, r->grid->wrap)};
    found += plane_count(r->l, sets[i].corners, sets[i].corners);
  }
  if (sets) replace_contested(r, sets, count, found);
  pool_free(r->l->pool, sets);
  return variant;
}

INLINE const plan_variant *rewrite_alone(rewriting *r, const plan_variant *variant, mg_wrap wrap) {
  plane corners = find_matches(r, variant, wrap);
  int64_t found = plane_any(r->l, corners) ? plane_count(r->l, corners, corners) : 0;
  if (found > 1 && (variant->can_overlap_itself || found > r->room)) {
    replace_contested(r, &(match_set){variant, .corners = corners}, 1, found);
    return next_variant(variant);
  }
  if (found > 0) replace_matches(r, variant, corners, wrap);
  r->room -= found;
  plane_release(r->l, corners);
  return next_variant(variant);
}

INLINE void hand_over(mg_grid *grid, mg_grid *result, mg_status status) {
  if (status == MG_OK) grid_trim(result);
  status == MG_OK ? grid_move(grid, result) : grid_release(result);
}

INLINE mg_status rewrite_with_wrap(mg_grid *grid, const rewrite_plan *plan, rewrite_run *run,
                                   mg_wrap wrap) {
  rewriting r;  // too large to be zeroed
  r.l = grid->layout, r.grid = grid, r.plan = plan, r.run = run;
  r.free = mask_plane(run->within, plane_ones(r.l));
  r.room = run->limit;
  r.has_results = false;
  if (plan->is_random) r.random = *run->random;
  grid_evaluate(grid);
  const plan_variant *variant = variant_at(plan, plan->first_variant);
  for (const plan_variant *end = variant_at(plan, plan->size); variant < end && r.room > 0;)
    variant = variant->rivals > 1 ? rewrite_rivals(&r, variant) : rewrite_alone(&r, variant, wrap);
  plane_release(r.l, r.free);

  mg_status status = pool_status(r.l->pool);
  run->replaced = run->limit - r.room;
  if (!r.has_results) return status;
  if (status == MG_OK && plan->is_random) *run->random = r.random;
  hand_over(grid, &r.result, status);
  for (int i = 0; i < run->carry_count; i++) hand_over(run->carry[i], &r.carried[i], status);
  return status;
}

OUT_OF_LINE mg_status rewrite_wrapped(mg_grid *grid, const rewrite_plan *plan, rewrite_run *run) {
  return rewrite_with_wrap(grid, plan, run, grid->wrap);
}

static mg_status grid_rewrite(mg_grid *grid, const rewrite_plan *plan, rewrite_run *run) {
  return grid->wrap == MG_CLOSED ? rewrite_with_wrap(grid, plan, run, MG_CLOSED)
                                 : rewrite_wrapped(grid, plan, run);
}

#endif
