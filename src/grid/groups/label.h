// Finding the runs of a board and joining them into regions (regions.h). Which cells are joined is
// found a plane at a time.
#ifndef MOONGRID_GRID_GROUPS_LABEL_H
#define MOONGRID_GRID_GROUPS_LABEL_H

#include "grid/groups/regions.h"
#include "grid/ops/match.h"

// The cells that are joined to the cell `offset` away.
static plane joined_cells(const region_rule *rule, mg_point offset) {
  const mg_grid *values = rule->values;
  layout *l = values->layout;
  plane joined = matching_tiles(values, offset, values->wrap);
  if (rule->masks.wild) {
    plane wild = grid_occupied(rule->masks.wild);
    plane other = plane_shifted(l, wild, offset, -1, values->wrap);
    plane_apply_gate(l, &joined, (GATE_A & ~GATE_B & ~GATE_C) | (GATE_B & GATE_C), wild, other);
    plane_release(l, other);
    plane_release(l, wild);
  }
  // A link marks the left or upper cell of a pair. The offsets lead left and up, so the link that
  // counts is that of the cell `offset` away.
  const mg_grid *links = offset.row ? rule->masks.link_down : rule->masks.link_right;
  if (links) {
    plane linked = grid_occupied(links);
    plane_absorb(l, &joined, MG_AND, plane_shifted(l, linked, offset, -1, values->wrap));
    plane_release(l, linked);
  }
  return joined;
}

static const mg_point leftward = {0, -1};

static bool is_along_run(mg_point offset) {
  return offset.row == 0 && magnitude(offset.col) == 1;
}

// The cells that are joined to the one on their left, the first column aside.
static plane continuing_cells(const region_rule *rule) {
  layout *l = rule->values->layout;
  for (int i = 0; i < rule->offset_count; i++) {
    if (!is_along_run(rule->offsets[i])) continue;
    plane continuing = joined_cells(rule, leftward);
    if (rule->values->wrap & MG_WRAP_HORIZONTAL)
      plane_absorb(l, &continuing, MG_AND, plane_shifted_closed(l, plane_ones(l), 0, 1));
    return continuing;
  }
  return plane_retain(plane_zero(l));
}

// Makes each run a region of its own.
static void start_runs(regions *r, const region_rule *rule, plane continuing) {
  layout *l = rule->values->layout;
  enum { MEMBERS, STARTS, WILD, COUNT };
  grid_start(&r->planes, l, rule->values->wrap);
  r->planes.depth = COUNT;
  plane *planes = PLANES(&r->planes);
  planes[WILD] = mask_plane(rule->masks.wild, plane_zero(l));
  planes[MEMBERS] = grid_occupied(rule->values);
  plane_apply(l, &planes[MEMBERS], MG_OR, planes[WILD]);
  planes[STARTS] = plane_logic(l, planes[MEMBERS], MG_AND_NOT, continuing);
  r->members = plane_words(l, &planes[MEMBERS]);
  r->wild = plane_words(l, &planes[WILD]);
  r->runs = (run_sets){plane_words(l, &planes[STARTS]), plane_word_count(l),
                       pool_alloc(l->pool, plane_word_count(l), sizeof(int32_t)), NULL};
  int32_t count = l->pool->out_of_memory ? 0 : l->kernels->count_runs(&r->runs);
  int32_t *parent = r->runs.parent = pool_alloc(l->pool, (size_t)count, sizeof *parent);
  for (int32_t run = 0; parent && run < count; run++) parent[run] = run;
  r->count = r->run_count = count;
}

// Whether the offset at `index` in the rule is the one that lies `cols` beside `offset`.
static bool is_beside(const region_rule *rule, int index, mg_point offset, int cols) {
  return index >= 0 && index < rule->offset_count && rule->offsets[index].row == offset.row &&
         rule->offsets[index].col == (int64_t)offset.col + cols;
}

// Two runs need only one union, however many pairs of their cells are joined. So a pair is dropped
// if another is had by moving one or both of its cells a place to the left along their runs. Moving
// just one takes another offset, which in a named shape is listed next to the one at `index`.
static void drop_repeated_joins(plane *joined, const region_rule *rule, int index,
                                plane continuing) {
  layout *l = rule->values->layout;
  mg_point offset = rule->offsets[index];
  plane other_continues = plane_shifted(l, continuing, offset, -1, rule->values->wrap);
  plane joined_before = plane_shifted_closed(l, *joined, 0, 1);
  plane_apply(l, &joined_before, MG_AND, continuing);
  plane_apply_gate(l, joined, GATE_A & ~(GATE_B & GATE_C), joined_before, other_continues);
  if (is_beside(rule, index - 1, offset, -1)) plane_apply(l, joined, MG_AND_NOT, other_continues);
  if (is_beside(rule, index + 1, offset, 1)) plane_apply(l, joined, MG_AND_NOT, continuing);
  plane_release(l, joined_before);
  plane_release(l, other_continues);
}

// `offset` must lead each of `cells` to a cell on the board without crossing an edge.
static void join_directly(regions *r, plane cells, mg_point offset) {
  layout *l = r->planes.layout;
  if (l->pool->out_of_memory || !plane_any(l, cells)) return;
  ptrdiff_t bits = offset.row * (ptrdiff_t)l->pitch + offset.col;
  r->count -= l->kernels->join_runs(&r->runs, plane_words(l, &cells), bits);
}

// On a side that wraps, a step is the same as one of two that cross no edge, and that differ by the
// whole side. Gives the number of such steps.
static int direct_steps(int steps[2], int step, int side, bool wraps) {
  steps[0] = wraps ? step % side : step;
  steps[1] = steps[0] > 0 ? steps[0] - side : steps[0] + side;
  return wraps && steps[0] != 0 ? 2 : 1;
}

static void join_round_edges(regions *r, plane cells, mg_point offset) {
  layout *l = r->planes.layout;
  int rows[2], cols[2];
  int row_count = direct_steps(rows, offset.row, l->rows, r->planes.wrap & MG_WRAP_VERTICAL);
  int col_count = direct_steps(cols, offset.col, l->cols, r->planes.wrap & MG_WRAP_HORIZONTAL);
  for (int i = 0; i < row_count; i++) {
    for (int j = 0; j < col_count; j++) {
      mg_point direct = {rows[i], cols[j]};
      plane staying = plane_shifted(l, plane_ones(l), direct, -1, MG_CLOSED);
      plane_apply(l, &staying, MG_AND, cells);
      join_directly(r, staying, direct);
      plane_release(l, staying);
    }
  }
}

static void grid_find_regions(regions *r, const region_rule *rule) {
  layout *l = rule->values->layout;
  mg_wrap wrap = rule->values->wrap;
  plane continuing = continuing_cells(rule);
  start_runs(r, rule, continuing);
  for (int i = 0; i < rule->offset_count; i++) {
    bool is_along = is_along_run(rule->offsets[i]);
    if (is_along && !(wrap & MG_WRAP_HORIZONTAL)) continue;
    mg_point offset = is_along ? leftward : rule->offsets[i];
    plane cells = joined_cells(rule, offset);
    is_along ? plane_apply(l, &cells, MG_AND_NOT, continuing)
             : drop_repeated_joins(&cells, rule, i, continuing);
    wrap == MG_CLOSED ? join_directly(r, cells, offset) : join_round_edges(r, cells, offset);
    plane_release(l, cells);
  }
  plane_release(l, continuing);
}

#endif
