// Making masks by comparison, and combining them.
#include "grid/grid.h"

void operand_start(operand *out, const mg_grid *grid, int64_t number, int depth) {
  out->is_number = grid == NULL;
  out->number = number;
  for (int k = 0; grid && k < depth; k++) out->plane[k] = grid_bit(grid, k);
}

static bool holds_for_zero(mg_comparison comparison, int32_t b) {
  switch (comparison) {
    case MG_EQ: return b == 0;
    case MG_NE: return b != 0;
    case MG_LT: return b > 0;
    case MG_LE: return b >= 0;
    case MG_GT: return b < 0;
    case MG_GE: return b <= 0;
  }
  return false;
}

word *grid_compared(const mg_grid *a, mg_comparison comparison, mg_value b) {
  frame *f = a->frame;
  bool by_number = !b.grid && !a->is_signed;
  if (by_number && comparison == MG_GT && b.number == 0) comparison = MG_NE;
  bool asks_for_tiles = (comparison == MG_NE && b.number == 0 && a->depth <= 2) ||
                        (comparison == MG_EQ && b.number == 1 && a->depth <= 1);
  if (by_number && asks_for_tiles) return grid_occupied(a);

  cell_width width = width_of_both(width_of_grid(a), width_of_value(b));
  word *planes[MAX_DEPTH];
  for (int k = 0; k < width.depth; k++) planes[k] = grid_bit(a, k);
  operand other;
  operand_start(&other, b.grid, b.number, width.depth);
  // The spare bits hold 0, so they need masking off only if 0 passes the test.
  bool spills = holds_for_zero(comparison, b.grid ? 0 : b.number);
  compare_job job = {.a = planes,
                     .b = &other,
                     .depth = width.depth,
                     .is_signed = width.is_signed,
                     .comparison = comparison,
                     .inside = spills ? f->ones : NULL};
  word *out = plane_new(f);
  if (out && f->kernels->compare(out, &job, f->words)) return out;
  // Whatever is done with the plane of zeros takes no pass at all.
  plane_release(f, out);
  return plane_retain(f, f->zero);
}

mg_status mg_compare(mg_grid *out, const mg_grid *a, mg_comparison comparison, mg_value b) {
  if (!fits_frame(a, b.grid)) return MG_SIZE_MISMATCH;
  return grid_commit_mask(out, a->frame, joint_wrap(a, b.grid), grid_compared(a, comparison, b));
}

mg_status mg_combine(mg_grid *out, const mg_grid *a, mg_logic logic, const mg_grid *b) {
  if (!fits_frame(a, b)) return MG_SIZE_MISMATCH;
  word *plane = grid_occupied(a);
  plane_absorb(a->frame, &plane, logic, grid_occupied(b));
  return grid_commit_mask(out, a->frame, joint_wrap(a, b), plane);
}

mg_status mg_invert(mg_grid *out, const mg_grid *mask) {
  word *plane = grid_occupied(mask);
  plane_apply(mask->frame, &plane, MG_XOR, mask->frame->ones);
  return grid_commit_mask(out, mask->frame, mask->wrap, plane);
}
