// The tiles of groups of at least some size.
//
// Tile games seldom ask for more than four, and up to that size no labelling is needed. Say that a
// tile has a "join" to each of its four neighbours that equals it. A group has at least three tiles
// if one of them has two joins. No three cells are all neighbours of each other, so it has at least
// four if one tile has three joins, or two joined tiles have two each. Every tile of the group is
// such a "core" tile, or is joined to one.
#ifndef MOONGRID_GRID_GROUPS_SMALL_GROUPS_H
#define MOONGRID_GRID_GROUPS_SMALL_GROUPS_H

#include "grid/groups/groups.h"
#include "grid/ops/match.h"

enum { WAYS = 4, MOST_BY_JOINS = 4 };

// Each way is followed by its opposite.
static const mg_point ways[WAYS] = {{0, 1}, {0, -1}, {1, 0}, {-1, 0}};

typedef struct {
  layout *layout;
  mg_wrap wrap;
  plane towards[WAYS];  // the tiles that are joined to the next one that way
} joins;

INLINE joins find_joins(const mg_grid *grid, mg_wrap wrap) {
  joins j = {.layout = grid->layout, .wrap = wrap};
  EACH(axis, WAYS / 2) {
    int way = 2 * axis;
    j.towards[way] = matching_tiles(grid, ways[way], wrap);
    j.towards[way + 1] = plane_shifted(j.layout, j.towards[way], ways[way], 1, j.wrap);
  }
  return j;
}

// Adds to `*found` the tiles that are joined to one of `tiles`.
INLINE void add_joined(const joins *j, plane *found, plane tiles) {
  EACH(way, WAYS) {
    plane ahead = plane_shifted(j->layout, tiles, ways[way], -1, j->wrap);
    plane_apply_gate(j->layout, found, GATE_A | (GATE_B & GATE_C), j->towards[way], ahead);
    plane_release(j->layout, ahead);
  }
}

// The tiles that have at least `count` joins, from 1 to 3.
INLINE plane with_joins(const joins *j, int count) {
  static const int at_least[] = {~0, GATE_ANY, GATE_MAJORITY, (GATE_A & GATE_B & GATE_C)};
  layout *l = j->layout;
  const plane *t = j->towards;
  plane enough = plane_gate(l, at_least[count], t[0], t[1], t[2]);
  plane one_short = plane_gate(l, at_least[count - 1], t[0], t[1], t[2]);
  plane_apply_gate(l, &enough, GATE_A | (GATE_B & GATE_C), one_short, t[3]);
  plane_release(l, one_short);
  return enough;
}

// The core tiles for a `size` of 3 or 4.
INLINE plane find_cores(const joins *j, int size) {
  layout *l = j->layout;
  plane two = with_joins(j, 2);
  if (size == 3) return two;
  plane cores = with_joins(j, 3);
  add_joined(j, &cores, two);
  plane_absorb(l, &cores, MG_AND, two);
  return cores;
}

INLINE plane grouped_by_joins(const mg_grid *grid, int size, mg_wrap wrap) {
  if (size == 1) return grid_occupied(grid);
  joins j = find_joins(grid, wrap);
  plane cores = size == 2 ? with_joins(&j, 1) : find_cores(&j, size);
  plane found = plane_retain(cores);
  if (size > 2) add_joined(&j, &found, cores);
  plane_release(j.layout, cores);
  for (int way = 0; way < WAYS; way++) plane_release(j.layout, j.towards[way]);
  return found;
}

OUT_OF_LINE plane grouped_round_edges(const mg_grid *grid, int size) {
  return grouped_by_joins(grid, size, grid->wrap);
}

// On a side that wraps and is shorter than four, counting joins fails: one neighbour would count
// twice, or three tiles would all be neighbours of each other.
static bool has_short_ring(const mg_grid *grid) {
  return (grid->wrap & MG_WRAP_VERTICAL && grid->layout->rows < MOST_BY_JOINS) ||
         (grid->wrap & MG_WRAP_HORIZONTAL && grid->layout->cols < MOST_BY_JOINS);
}

// Labelling takes time for each run, so the tiles whose groups are plainly too small go first.
OUT_OF_LINE mg_status in_larger_groups(mg_grid *out, const mg_grid *grid, int size, plane kept) {
  layout *l = grid->layout;
  if (!plane_any(l, kept)) return grid_commit_mask(out, l, grid->wrap, kept);
  mg_grid tiles;
  grid_start_copy(&tiles, grid);
  for (int k = 0; k < tiles.depth; k++) plane_apply(l, &PLANES(&tiles)[k], MG_AND, kept);
  plane_release(l, kept);
  mg_status status = in_groups_by_labels(out, &tiles, size, NULL, NULL);
  grid_release(&tiles);
  return status;
}

static mg_status grid_in_groups(mg_grid *out, const mg_grid *grid, int size, const mg_shape *shape,
                                const mg_group_options *options) {
  shape = shape_or_cross(shape);
  if (size < 1) return MG_BAD_ARGUMENT;
  bool corners,
      is_plain = !options || !(options->wild || options->link_right || options->link_down);
  if (!is_plain || !shape_is_nearest(shape, &corners) || corners || has_short_ring(grid))
    return in_groups_by_labels(out, grid, size, shape, options);
  int by_joins = size < MOST_BY_JOINS ? size : MOST_BY_JOINS;
  plane found = grid->wrap == MG_CLOSED ? grouped_by_joins(grid, by_joins, MG_CLOSED)
                                        : grouped_round_edges(grid, by_joins);
  if (size > MOST_BY_JOINS) return in_larger_groups(out, grid, size, found);
  return grid_commit_mask(out, grid->layout, grid->wrap, found);
}

#endif
