// Changing the cells of a mask: fill and add.
#include <stdlib.h>

#include "grid/storage/grid.h"

enum {
  B_IF_A_ELSE_C = (GATE_A & GATE_B) | (~GATE_A & GATE_C),
  SUM = GATE_A ^ GATE_B ^ GATE_C,
  CARRY = GATE_MAJORITY,
  BORROW = (~GATE_A & GATE_B) | (GATE_C & (~GATE_A | GATE_B)),
};

mg_status mg_fill(mg_grid *grid, const mg_grid *mask, mg_value value) {
  if (!grid_sizes_match(grid, mask) || !grid_sizes_match(grid, value.grid)) return MG_SIZE_MISMATCH;
  layout *l = grid->layout;
  bitplane *within = mask_plane(mask, l->ones);
  if (within->content == NO_CELLS) {
    plane_release(l, within);
    return pool_status(l->pool);
  }
  mg_grid result;
  cell_width width = width_of_both(width_of_grid(grid), width_of_value(value));
  grid_start(&result, l, grid->wrap);
  result.depth = width.depth;
  result.is_signed = width.is_signed;
  for (int k = 0; k < result.depth; k++) {
    bitplane *filling = value_bit(l, value, k);
    result.plane[k] = mask ? plane_gate(l, B_IF_A_ELSE_C, within, filling, grid_bit(grid, k))
                           : plane_retain(filling);
  }
  plane_release(l, within);
  return grid_commit(grid, &result);
}

mg_status mg_choose(mg_grid *out, const mg_grid *mask, mg_value inside, mg_value outside) {
  if (!grid_sizes_match(mask, outside.grid)) return MG_SIZE_MISMATCH;
  mg_grid result;
  grid_start_value(&result, mask, outside);
  result.wrap = joint_wrap(&result, inside.grid);
  return grid_finish(out, &result, mg_fill(&result, mask, inside));
}

// Binary digit `k` of the magnitude of a number, or of a grid, within the mask.
static bitplane *amount_bit(layout *l, mg_value amount, int k, bitplane *mask) {
  if (!amount.grid) return plane_retain((uint64_t)llabs(amount.number) >> k & 1 ? mask : l->zero);
  bitplane *plane = grid_bit(amount.grid, k);
  return mask == l->ones ? plane_retain(plane) : plane_logic(l, plane, MG_AND, mask);
}

// Every addition adds a plane for the carry, and while that is pending it cannot be seen to be
// empty. Evaluating a deep grid keeps a long sum from growing by a plane for each term.
static void drop_empty_planes(mg_grid *grid) {
  enum { SHALLOW = 8 };
  if (grid->depth > SHALLOW) grid_evaluate(grid);
  grid_trim(grid);
}

// A ripple-carry adder. If neither operand is signed, the top plane of the result is the last
// carry.
void grid_accumulate(mg_grid *grid, mg_value amount, bitplane *mask, bool subtract) {
  layout *l = grid->layout;
  // Subtracting a magnitude keeps a sign plane out of sums such as `timer - 1`.
  if (!amount.grid && amount.number < 0) subtract = !subtract;
  cell_width width =
      width_of_both(width_of_grid(grid), amount.grid ? width_of_grid(amount.grid)
                                                     : width_of_number(llabs(amount.number)));
  mg_grid sum;
  grid_start(&sum, l, grid->wrap);
  sum.is_signed = width.is_signed || subtract;
  bitplane *carry = plane_retain(l->zero);
  for (int k = 0; k < width.depth + width.is_signed; k++) {
    bitplane *a = grid_bit(grid, k), *b = amount_bit(l, amount, k, mask), *c = carry;
    sum.plane[sum.depth++] = plane_gate(l, SUM, a, b, c);
    if (k < width.depth)
      plane_replace(l, &carry, plane_gate(l, subtract ? BORROW : CARRY, a, b, c));
    plane_release(l, b);
  }
  if (!width.is_signed) sum.plane[sum.depth++] = plane_retain(carry);
  plane_release(l, carry);
  grid_move(grid, &sum);
  drop_empty_planes(grid);
}

void grid_increment(mg_grid *grid, bitplane *plane) {
  grid_accumulate(grid, (mg_value){.number = 1}, plane, false);
  plane_release(grid->layout, plane);
}

mg_status mg_add(mg_grid *grid, const mg_grid *mask, mg_value amount) {
  if (!grid_sizes_match(grid, mask) || !grid_sizes_match(grid, amount.grid))
    return MG_SIZE_MISMATCH;
  layout *l = grid->layout;
  bitplane *within = mask_plane(mask, l->ones);
  mg_grid result;
  grid_start_copy(&result, grid);
  if (within->content != NO_CELLS) grid_accumulate(&result, amount, within, false);
  plane_release(l, within);
  return grid_commit(grid, &result);
}
