// Making masks by comparison, and combining them.
#ifndef MOONGRID_GRID_OPS_COMPARE_H
#define MOONGRID_GRID_OPS_COMPARE_H

#include "grid/storage/plane.h"

// A comparison goes through the binary digits, keeping a plane of the result so far. These gates
// take that plane and one digit of each side.
enum {
  STILL_EQUAL = GATE_A & ~(GATE_B ^ GATE_C),
  NOW_DIFFERENT = GATE_A | (GATE_B ^ GATE_C),
  NOW_LESS = (~GATE_B & GATE_C) | STILL_EQUAL,
};

// From the top down, so that tests for nearby numbers start with the same gates and share them.
INLINE plane equal_cells(const mg_grid *a, mg_value b, int depth, bool is_negated) {
  layout *l = a->layout;
  plane result = plane_retain(is_negated ? plane_zero(l) : plane_ones(l));
  for (int k = depth - 1; k >= 0; k--) {
    int table = is_negated ? NOW_DIFFERENT : STILL_EQUAL;
    plane_apply_gate(l, &result, table, grid_bit(a, k), value_bit(l, b, k));
  }
  return result;
}

// From the lowest digit up, so that a higher digit overrules those below. A sign counts in reverse.
INLINE plane lesser_cells(layout *l, mg_value a, mg_value b, cell_width width, bool or_equal) {
  plane result = plane_retain(or_equal ? plane_ones(l) : plane_zero(l));
  int digits = width.depth - width.is_signed;
  for (int k = 0; k < digits; k++) {
    plane_apply_gate(l, &result, NOW_LESS, value_bit(l, a, k), value_bit(l, b, k));
  }
  if (width.is_signed) {
    plane_apply_gate(l, &result, NOW_LESS, value_bit(l, b, digits), value_bit(l, a, digits));
  }
  return result;
}

// The cells where the comparison holds.
static plane compared_cells(const mg_grid *a, mg_comparison comparison, mg_value b) {
  bool asks_for_tiles = comparison == MG_NE || (comparison == MG_GT && !a->is_signed);
  if (asks_for_tiles && !b.grid && b.number == 0) return grid_occupied(a);
  cell_width width = width_of_both(width_of_grid(a), width_of_value(b));
  if (comparison == MG_EQ) return equal_cells(a, b, width.depth, false);
  if (comparison == MG_NE) return equal_cells(a, b, width.depth, true);
  mg_value own = {.grid = a};
  return comparison <= MG_LE ? lesser_cells(a->layout, own, b, width, comparison == MG_LE)
                             : lesser_cells(a->layout, b, own, width, comparison == MG_GE);
}

OUT_OF_LINE mg_status compare_anyhow(mg_grid *out, const mg_grid *a, mg_comparison comparison,
                                     mg_value b) {
  if (!IS_UP_TO(MG_GE, comparison)) return MG_BAD_ARGUMENT;
  if (!grid_sizes_match(a, b.grid)) return MG_SIZE_MISMATCH;
  return grid_commit_mask(out, a->layout, joint_wrap(a, b.grid), compared_cells(a, comparison, b));
}

// Most comparisons are for equality, with a value that has no digit beyond the grid's own.
static mg_status grid_compare(mg_grid *out, const mg_grid *a, mg_comparison comparison,
                              mg_value b) {
  layout *l = a->layout;
  if (comparison != MG_EQ || a->is_signed) return compare_anyhow(out, a, comparison, b);
  if (b.grid && b.grid->layout == l && b.grid->depth == a->depth && !b.grid->is_signed) {
    return grid_commit_mask(out, l, joint_wrap(a, b.grid),
                            equal_cells(a, (mg_value){b.grid, 0}, a->depth, false));
  }
  if (b.grid || (uint32_t)b.number >> a->depth) return compare_anyhow(out, a, comparison, b);
  return grid_commit_mask(out, l, a->wrap,
                          equal_cells(a, (mg_value){NULL, b.number}, a->depth, false));
}

static mg_status grid_combine(mg_grid *out, const mg_grid *a, mg_logic logic, const mg_grid *b) {
  if (!IS_UP_TO(MG_AND_NOT, logic)) return MG_BAD_ARGUMENT;
  if (!grid_sizes_match(a, b)) return MG_SIZE_MISMATCH;
  plane cells = grid_occupied(a);
  plane_absorb(a->layout, &cells, logic, grid_occupied(b));
  return grid_commit_mask(out, a->layout, joint_wrap(a, b), cells);
}

static mg_status grid_invert(mg_grid *out, const mg_grid *mask) {
  plane cells = grid_occupied(mask);
  plane_apply_gate(mask->layout, &cells, ~GATE_A, cells, cells);
  return grid_commit_mask(out, mask->layout, mask->wrap, cells);
}

#endif
