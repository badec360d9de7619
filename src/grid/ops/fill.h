// Changing the cells of a mask: fill and add.
#ifndef MOONGRID_GRID_OPS_FILL_H
#define MOONGRID_GRID_OPS_FILL_H

#include "grid/storage/plane.h"

enum {
  B_IF_A_ELSE_C = (GATE_A & GATE_B) | (~GATE_A & GATE_C),
  SUM = GATE_A ^ GATE_B ^ GATE_C,
  CARRY = GATE_MAJORITY,
  BORROW = (~GATE_A & GATE_B) | (GATE_C & (~GATE_A | GATE_B)),
};

// Makes `out` be `inside` in the cells of `within`, and `outside` in the others.
INLINE mg_status choose_cells(mg_grid *out, layout *l, mg_wrap wrap, plane within, mg_value inside,
                              mg_value outside) {
  cell_width width = width_of_both(width_of_value(inside), width_of_value(outside));
  mg_grid spare, *result = start_result(out, &spare, l);
  if (!result) return MG_BAD_ARGUMENT;
  for (int k = width.depth - 1; k >= 0; k--) {
    plane digit =
        plane_gate(l, B_IF_A_ELSE_C, within, value_bit(l, inside, k), value_bit(l, outside, k));
    PLANES(result)[k] = digit;
  }
  return finish_result(out, result, wrap, width);
}

// Starts a grid of a value, with the size of another.
static void start_value(mg_grid *result, const mg_grid *like, mg_value value) {
  cell_width width = width_of_value(value);
  grid_start(result, like->layout, joint_wrap(like, value.grid));
  for (int k = 0; k < width.depth; k++)
    PLANES(result)[k] = plane_retain(value_bit(like->layout, value, k));
  result->depth = width.depth;
  result->is_signed = width.is_signed;
}

// The usual fill, which needs neither a look at each digit of the value nor a change of depth.
INLINE mg_status clear_cells(mg_grid *out, const mg_grid *grid, plane cleared) {
  layout *l = grid->layout;
  cell_width width = width_of_grid(grid);
  mg_grid spare, *result = start_result(out, &spare, l);
  for (int k = 0; k < width.depth; k++)
    PLANES(result)[k] = plane_logic(l, PLANES(grid)[k], MG_AND_NOT, cleared);
  return finish_result(out, result, grid->wrap, width);
}

OUT_OF_LINE mg_status fill_cells(mg_grid *grid, plane within, mg_value value) {
  if (!grid_sizes_match(grid, value.grid)) return MG_SIZE_MISMATCH;
  if (plane_is_known_empty(within)) return pool_status(grid->layout->pool);
  return choose_cells(grid, grid->layout, grid->wrap, within, value, (mg_value){grid, 0});
}

static mg_status grid_fill(mg_grid *grid, const mg_grid *mask, mg_value value) {
  if (!grid_sizes_match(grid, mask)) return MG_SIZE_MISMATCH;
  layout *l = grid->layout;
  plane within = mask_plane(mask, plane_ones(l));
  mg_status status = value.grid || value.number ? fill_cells(grid, within, value)
                                                : clear_cells(grid, grid, within);
  plane_release(l, within);
  return status;
}

static mg_status grid_choose(mg_grid *out, const mg_grid *mask, mg_value inside, mg_value outside) {
  if (!grid_sizes_match(mask, inside.grid) || !grid_sizes_match(mask, outside.grid)) {
    return MG_SIZE_MISMATCH;
  }
  mg_wrap wrap = (mg_wrap)(joint_wrap(mask, inside.grid) | joint_wrap(mask, outside.grid));
  plane within = grid_occupied(mask);
  layout *l = mask->layout;
  mg_status status = choose_cells(out, l, wrap, within, inside, outside);
  plane_release(l, within);
  return status;
}

// Binary digit `k` of the magnitude of a number, or of a grid, within the mask.
INLINE plane amount_bit(layout *l, mg_value amount, int k, plane mask) {
  if (amount.grid) return plane_logic(l, grid_bit(amount.grid, k), MG_AND, mask);
  return plane_retain((uint64_t)magnitude(amount.number) >> k & 1 ? mask : plane_zero(l));
}

// Every addition adds a plane for the carry, and while that is pending it cannot be seen to be
// empty. Evaluating a deep grid keeps a long sum from growing by a plane for each term.
INLINE void drop_empty_planes(mg_grid *grid) {
  enum { SHALLOW = 8 };
  if (grid->depth > SHALLOW) grid_evaluate(grid);
  grid_trim(grid);
}

// Adds or subtracts within `mask`, by a ripple-carry adder. The sum may be too large for a cell. If
// neither operand is signed, the top plane of the result is the last carry.
static void accumulate(mg_grid *grid, mg_value amount, plane mask, bool subtract) {
  layout *l = grid->layout;
  // Subtracting a magnitude keeps a sign plane out of sums such as `timer - 1`.
  if (!amount.grid && amount.number < 0) subtract = !subtract;
  cell_width width =
      width_of_both(width_of_grid(grid), amount.grid ? width_of_grid(amount.grid)
                                                     : width_of_number(magnitude(amount.number)));
  mg_grid sum;
  grid_start(&sum, l, grid->wrap);
  sum.is_signed = width.is_signed || subtract;
  plane carry = plane_retain(plane_zero(l));
  for (int k = 0; k < width.depth + width.is_signed; k++) {
    plane a = grid_bit(grid, k), b = amount_bit(l, amount, k, mask), c = carry;
    PLANES(&sum)[sum.depth++] = plane_gate(l, SUM, a, b, c);
    if (k < width.depth) {
      plane_replace(l, &carry,
                    subtract ? plane_gate(l, BORROW, a, b, c) : plane_gate(l, CARRY, a, b, c));
    }
    plane_release(l, b);
  }
  if (!width.is_signed) PLANES(&sum)[sum.depth++] = plane_retain(carry);
  plane_release(l, carry);
  grid_move(grid, &sum);
  drop_empty_planes(grid);
}

// Adds 1 in the cells of a plane, and releases it.
static void increment(mg_grid *grid, plane cells) {
  accumulate(grid, (mg_value){.number = 1}, cells, false);
  plane_release(grid->layout, cells);
}

static mg_status grid_add(mg_grid *grid, const mg_grid *mask, mg_value amount) {
  if (!grid_sizes_match(grid, mask) || !grid_sizes_match(grid, amount.grid)) {
    return MG_SIZE_MISMATCH;
  }
  layout *l = grid->layout;
  plane within = mask_plane(mask, plane_ones(l));
  mg_grid result;
  grid_start_copy(&result, grid);
  if (!plane_is_known_empty(within)) accumulate(&result, amount, within, false);
  plane_release(l, within);
  return grid_commit(grid, &result);
}

#endif
