#include "grid/groups/label.h"

#include "grid/ops/shape.h"

mg_point *joining_offsets(mg_pool *pool, const mg_shape *shape, int *count) {
  mg_point *offsets = shape_offsets(pool, shape, count);
  // A named shape is symmetric and listed row by row, so its first half points backwards.
  if (shape->kind != MG_OFFSETS) *count /= 2;
  return offsets;
}

// The cells that are joined to the cell `offset` away.
static bitplane *joined_cells(const region_rule *rule, mg_point offset) {
  const mg_grid *values = rule->values;
  frame *f = values->frame;
  bitplane *joined = grid_matching(values, offset);
  if (rule->wild->content != NO_CELLS) {
    bitplane *other = plane_shifted(f, rule->wild, offset, -1, values->wrap);
    plane_apply_gate(f, &joined, (GATE_A & ~GATE_B & ~GATE_C) | (GATE_B & GATE_C), rule->wild,
                     other);
    plane_release(f, other);
  }
  // The cross's backward offsets lead up and left, so a link is the other cell's.
  bitplane *link = offset.row ? rule->link_down : rule->link_right;
  if (link != f->ones) {
    plane_absorb(f, &joined, MG_AND, plane_shifted(f, link, offset, -1, values->wrap));
  }
  return joined;
}

static bool is_leftward(mg_point offset) {
  return offset.row == 0 && offset.col == -1;
}

// Makes each cell a child of the first cell of its run, where a run goes on through `continuing`.
static void link_runs(int32_t *parent, const frame *f, const word *members,
                      const word *continuing) {
  for (int32_t row = 0, index = 0; row < f->rows; row++) {
    int32_t first = index;
    for (int col = 0; col < f->cols; col += WORD_BITS) {
      size_t at = word_index(f, row, col);
      word present = members[at], goes_on = continuing[at];
      int32_t end = index + (f->cols - col < WORD_BITS ? f->cols - col : WORD_BITS);
      for (; index < end; index++, present >>= 1, goes_on >>= 1) {
        first = goes_on & 1 ? first : index;
        parent[index] = first | ((int32_t)(present & 1) - 1);
      }
    }
  }
}

static void join_at_offset(int32_t *parent, const mg_grid *values, const word *joined,
                           mg_point offset) {
  const frame *f = values->frame;
  for (int row = 0; row < f->rows; row++) {
    for (int col = 0; col < f->cols; col += WORD_BITS) {
      for (word bits = joined[word_index(f, row, col)]; bits; bits &= bits - 1) {
        mg_point cell = {row, col + __builtin_ctzll(bits)}, other = cell;
        step_cell(f, values->wrap, &other, offset);
        set_join(parent, cell_index(f, cell), cell_index(f, other));
      }
    }
  }
}

// The cells that are joined to the one on their left, the first column aside.
static bitplane *find_runs(const region_rule *rule) {
  frame *f = rule->values->frame;
  for (int i = 0; i < rule->offset_count; i++) {
    if (!is_leftward(rule->offsets[i])) continue;
    bitplane *continuing = joined_cells(rule, rule->offsets[i]);
    plane_absorb(f, &continuing, MG_AND, plane_shifted(f, f->ones, (mg_point){0, 1}, 1, MG_CLOSED));
    return continuing;
  }
  return plane_retain(f->zero);
}

// Where two runs touch, their first join is enough.
static void drop_repeated_joins(frame *f, bitplane **joined, bitplane *continuing, mg_point offset,
                                mg_wrap wrap) {
  bitplane *both_go_on = plane_shifted(f, continuing, offset, -1, wrap);
  bitplane *joined_before = plane_shifted(f, *joined, (mg_point){0, 1}, 1, MG_CLOSED);
  plane_apply(f, &both_go_on, MG_AND, continuing);
  plane_apply_gate(f, joined, GATE_A & ~(GATE_B & GATE_C), both_go_on, joined_before);
  if (is_leftward(offset)) plane_apply(f, joined, MG_AND_NOT, continuing);
  plane_release(f, joined_before);
  plane_release(f, both_go_on);
}

static void join_all(int32_t *parent, const region_rule *rule) {
  const mg_grid *values = rule->values;
  frame *f = values->frame;
  bitplane *members = grid_occupied(values), *continuing = find_runs(rule);
  plane_apply(f, &members, MG_OR, rule->wild);
  link_runs(parent, f, plane_bits(f, members), plane_bits(f, continuing));
  for (int i = 0; i < rule->offset_count; i++) {
    bitplane *joined = joined_cells(rule, rule->offsets[i]);
    drop_repeated_joins(f, &joined, continuing, rule->offsets[i], values->wrap);
    if (!f->pool->starved) join_at_offset(parent, values, plane_bits(f, joined), rule->offsets[i]);
    plane_release(f, joined);
  }
  plane_release(f, continuing);
  plane_release(f, members);
}

int32_t label_regions(int32_t *labels, const region_rule *rule) {
  const frame *f = rule->values->frame;
  join_all(labels, rule);
  int32_t cells = f->pool->starved ? 0 : (int32_t)cell_count(f), count = 0;
  // A parent comes before its child, so it already holds their label.
  for (int32_t i = 0; i < cells; i++) {
    int32_t parent = labels[i], inherited = labels[parent == NO_REGION ? i : parent];
    labels[i] = parent == i ? count : inherited;
    count += parent == i;
  }
  return count;
}
