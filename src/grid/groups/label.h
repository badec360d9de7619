// Numbering the connected regions of a board, by union-find in time near linear in the cells.
// Which cells are joined is found a plane at a time, and a horizontal run needs no unions.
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

static bool is_leftward(mg_point offset) {
  return offset.row == 0 && offset.col == -1;
}

// Makes the first cell of each horizontal run the parent of all its cells. `continuing` holds the
// cells that are joined to the one on their left. Cells that are not `members` get NO_REGION.
static void link_runs(int32_t *parent, const layout *l, const word *members,
                      const word *continuing) {
  for (int32_t row = 0, index = 0; row < l->rows; row++) {
    int32_t first = index;
    for (int col = 0; col < l->cols; col += WORD_BITS) {
      mg_point at = {row, col};
      word present = plane_read_word(l, members, at), goes_on = plane_read_word(l, continuing, at);
      int32_t end = index + (l->cols - col < WORD_BITS ? l->cols - col : WORD_BITS);
      for (; index < end; index++, present >>= 1, goes_on >>= 1) {
        first = goes_on & 1 ? first : index;
        parent[index] = first | ((int32_t)(present & 1) - 1);
      }
    }
  }
}

static void join_at_offset(int32_t *parent, const mg_grid *values, const word *joined,
                           mg_point offset) {
  const layout *l = values->layout;
  for (int row = 0; row < l->rows; row++) {
    for (int col = 0; col < l->cols; col += WORD_BITS) {
      for (word bits = plane_read_word(l, joined, (mg_point){row, col}); bits; bits &= bits - 1) {
        mg_point cell = {row, col + __builtin_ctzll(bits)}, other = cell;
        step_cell(l, values->wrap, &other, offset);
        set_join(parent, cell_index(l, cell), cell_index(l, other));
      }
    }
  }
}

// The cells that are joined to the one on their left, the first column aside.
static plane find_runs(const region_rule *rule) {
  layout *l = rule->values->layout;
  for (int i = 0; i < rule->offset_count; i++) {
    if (!is_leftward(rule->offsets[i])) continue;
    plane continuing = joined_cells(rule, rule->offsets[i]);
    plane_absorb(l, &continuing, MG_AND,
                 plane_shifted(l, plane_ones(l), (mg_point){0, 1}, 1, MG_CLOSED));
    return continuing;
  }
  return plane_retain(plane_zero(l));
}

// Two horizontal runs that touch along several cells need only one union, so only the first of
// those joins is kept.
static void drop_repeated_joins(layout *l, plane *joined, plane continuing, mg_point offset,
                                mg_wrap wrap) {
  plane both_go_on = plane_shifted(l, continuing, offset, -1, wrap);
  plane joined_before = plane_shifted(l, *joined, (mg_point){0, 1}, 1, MG_CLOSED);
  plane_apply(l, &both_go_on, MG_AND, continuing);
  plane_apply_gate(l, joined, GATE_A & ~(GATE_B & GATE_C), both_go_on, joined_before);
  if (is_leftward(offset)) plane_apply(l, joined, MG_AND_NOT, continuing);
  plane_release(l, joined_before);
  plane_release(l, both_go_on);
}

static void join_all(int32_t *parent, const region_rule *rule) {
  const mg_grid *values = rule->values;
  layout *l = values->layout;
  plane members = grid_occupied(values), continuing = find_runs(rule);
  plane_absorb(l, &members, MG_OR, mask_plane(rule->masks.wild, plane_zero(l)));
  link_runs(parent, l, plane_words(l, &members), plane_words(l, &continuing));
  for (int i = 0; i < rule->offset_count; i++) {
    plane joined = joined_cells(rule, rule->offsets[i]);
    drop_repeated_joins(l, &joined, continuing, rule->offsets[i], values->wrap);
    if (!l->pool->out_of_memory)
      join_at_offset(parent, values, plane_words(l, &joined), rule->offsets[i]);
    plane_release(l, joined);
  }
  plane_release(l, continuing);
  plane_release(l, members);
}

static int32_t grid_label_regions(int32_t *labels, const region_rule *rule) {
  const layout *l = rule->values->layout;
  join_all(labels, rule);
  int32_t cells = l->pool->out_of_memory ? 0 : (int32_t)cell_count(l), count = 0;
  // A parent comes before its child, so it already holds their label.
  for (int32_t i = 0; i < cells; i++) {
    int32_t parent = labels[i], inherited = labels[parent == NO_REGION ? i : parent];
    labels[i] = parent == i ? count : inherited;
    count += parent == i;
  }
  return count;
}

#endif
