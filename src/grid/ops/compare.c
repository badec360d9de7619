// Making masks by comparison, and combining them.
#include "grid/storage/grid.h"

// A comparison goes through the binary digits, keeping a plane of the result so far. One gate takes
// that plane and a digit of each side, or two digits of the grid if the other side is a number.
// These two give the truth table of the result after one more digit of each side.
static int still_equal(int result, int a, int b) {
  return result & ~(a ^ b);
}

static int now_less(int result, int a, int b) {
  return (~a & b) | still_equal(result, a, b);
}

typedef struct {
  const mg_grid *a;
  mg_value b;
  cell_width width;
  bool is_ordered;
} comparison_state;

// An ordering goes from the lowest digit up, so that a higher digit overrules those below. Equality
// goes from the top down, so that tests for nearby numbers start with the same gates and share
// them.
static int digit_at(const comparison_state *c, int place) {
  return c->is_ordered ? place : c->width.depth - 1 - place;
}

static int next_result(const comparison_state *c, int k, int result, int a, int b) {
  if (!c->is_ordered) return still_equal(result, a, b);
  bool is_sign = c->width.is_signed && k == c->width.depth - 1;
  return is_sign ? now_less(result, b, a) : now_less(result, a, b);
}

// Puts the next one or two digits in `in`, as the inputs B and C of a gate, and advances `*place`
// past them. Gives the gate's truth table.
static int take_digits(const comparison_state *c, int *place, int result, bitplane *in[2]) {
  int k = digit_at(c, (*place)++);
  in[0] = grid_bit(c->a, k);
  in[1] = value_bit(c->a->layout, c->b, k);
  if (c->b.grid) return next_result(c, k, result, GATE_B, GATE_C);
  result = next_result(c, k, result, GATE_B, -(int)((uint32_t)c->b.number >> k & 1));
  if (*place == c->width.depth) return result;
  k = digit_at(c, (*place)++);
  in[1] = grid_bit(c->a, k);
  return next_result(c, k, result, GATE_C, -(int)((uint32_t)c->b.number >> k & 1));
}

bitplane *grid_compared(const mg_grid *a, mg_comparison comparison, mg_value b) {
  layout *l = a->layout;
  bool asks_for_tiles = comparison == MG_NE || (comparison == MG_GT && !a->is_signed);
  if (asks_for_tiles && !b.grid && b.number == 0) return grid_occupied(a);
  comparison_state c = {a, b, width_of_both(width_of_grid(a), width_of_value(b)),
                        comparison != MG_EQ && comparison != MG_NE};
  if (c.width.depth == 0) c.width.depth = 1;
  bool on_tie = comparison != MG_LT && comparison != MG_GE;
  bool negate = comparison == MG_NE || comparison == MG_GT || comparison == MG_GE;
  bitplane *result = plane_retain(l->zero), *in[2];
  for (int place = 0, so_far = -on_tie; place < c.width.depth; so_far = GATE_A) {
    int table = take_digits(&c, &place, so_far, in);
    plane_apply_gate(l, &result, negate && place == c.width.depth ? ~table : table, in[0], in[1]);
  }
  return result;
}

mg_status mg_compare(mg_grid *out, const mg_grid *a, mg_comparison comparison, mg_value b) {
  if (!IS_UP_TO(MG_GE, comparison)) return MG_BAD_ARGUMENT;
  if (!grid_sizes_match(a, b.grid)) return MG_SIZE_MISMATCH;
  return grid_commit_mask(out, a->layout, joint_wrap(a, b.grid), grid_compared(a, comparison, b));
}

mg_status mg_combine(mg_grid *out, const mg_grid *a, mg_logic logic, const mg_grid *b) {
  if (!IS_UP_TO(MG_AND_NOT, logic)) return MG_BAD_ARGUMENT;
  if (!grid_sizes_match(a, b)) return MG_SIZE_MISMATCH;
  bitplane *plane = grid_occupied(a);
  plane_absorb(a->layout, &plane, logic, grid_occupied(b));
  return grid_commit_mask(out, a->layout, joint_wrap(a, b), plane);
}

mg_status mg_invert(mg_grid *out, const mg_grid *mask) {
  bitplane *plane = grid_occupied(mask);
  plane_apply_gate(mask->layout, &plane, ~GATE_A, plane, plane);
  return grid_commit_mask(out, mask->layout, mask->wrap, plane);
}
