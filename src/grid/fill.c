// Changing the cells of a mask: fill and add. Both work in place on the planes that nobody shares,
// and take all the storage they need before they write.
#include "grid/grid.h"

// Finds where each plane's successor goes. False, with nothing held, if the pool starves.
static bool take_successors(mg_grid *grid, word **next) {
  for (int k = 0; k < grid->depth; k++) {
    next[k] = plane_successor(grid->frame, grid->plane[k]);
    if (next[k]) continue;
    while (k-- > 0) plane_release(grid->frame, next[k]);
    return false;
  }
  return true;
}

static void adopt_successors(mg_grid *grid, word **next) {
  for (int k = 0; k < grid->depth; k++) plane_replace(grid->frame, &grid->plane[k], next[k]);
}

static void fill_planes(mg_grid *grid, const word *mask, mg_value value) {
  const frame *f = grid->frame;
  word *next[MAX_DEPTH];
  grid_widen(grid, width_of_both(width_of_grid(grid), width_of_value(value)));
  if (!take_successors(grid, next)) return;
  if (!value.grid) f->kernels->fill(next, grid->plane, grid->depth, mask, value.number, f->words);
  for (int k = 0; value.grid && k < grid->depth; k++) {
    f->kernels->select(next[k], mask, grid_bit(value.grid, k), grid->plane[k], f->words);
  }
  adopt_successors(grid, next);
}

mg_status mg_fill(mg_grid *grid, const mg_grid *mask, mg_value value) {
  if (!fits_frame(grid, mask) || !fits_frame(grid, value.grid)) return MG_SIZE_MISMATCH;
  frame *f = grid->frame;
  if (!mask) {
    mg_grid result;
    grid_start_value(&result, grid, value);
    result.wrap = grid->wrap;
    return grid_commit(grid, &result);
  }
  word *plane = grid_occupied(mask);
  if (!f->pool->starved && plane_any(f, plane)) {
    fill_planes(grid, plane, value);
    grid_trim(grid);
  }
  plane_release(f, plane);
  return pool_status(f->pool);
}

mg_status mg_choose(mg_grid *out, const mg_grid *mask, mg_value inside, mg_value outside) {
  if (!fits_frame(mask, outside.grid)) return MG_SIZE_MISMATCH;
  mg_grid result;
  grid_start_value(&result, mask, outside);
  result.wrap = joint_wrap(&result, inside.grid);
  return grid_finish(out, &result, mg_fill(&result, mask, inside));
}

// One pass of the adder over the grid's present planes. False if the pool starves.
static bool add_planes(mg_grid *grid, const operand *amount, word *mask, bool subtract,
                       add_result *result) {
  word *next[MAX_DEPTH];
  if (!take_successors(grid, next)) return false;
  add_job job = {next, grid->plane, amount, mask, grid->depth, subtract};
  *result = grid->frame->kernels->add(&job, grid->frame->words);
  adopt_successors(grid, next);
  return true;
}

// Cells that count down seldom pass 0, so no sign plane is written unless one does. Those that did
// have wrapped round to the top `number` values, which no other cell of the mask can hold.
static void count_down(mg_grid *grid, const operand *amount, word *mask) {
  frame *f = grid->frame;
  word *reserve = plane_new(f);  // so that nothing can fail once the cells have changed
  add_result result;
  bool done = reserve && add_planes(grid, amount, mask, true, &result);
  plane_release(f, reserve);
  if (!done || !result.carried) return;
  mg_value lowest_wrapped = {.number = (int32_t)(((int64_t)1 << grid->depth) - amount->number)};
  word *sign = grid_compared(grid, MG_GE, lowest_wrapped);
  plane_apply(f, &sign, MG_AND, mask);
  grid->plane[grid->depth++] = sign;
  grid->is_signed = true;
}

void grid_accumulate(mg_grid *grid, mg_value amount, word *mask, bool subtract) {
  frame *f = grid->frame;
  // Subtracting a magnitude keeps a sign plane out of sums such as `timer - 1`.
  int64_t number = amount.number < 0 ? -(int64_t)amount.number : amount.number;
  if (!amount.grid && amount.number < 0) subtract = !subtract;
  cell_width width = width_of_both(
      width_of_grid(grid), amount.grid ? width_of_grid(amount.grid) : width_of_number(number));
  bool counts_down =
      subtract && !amount.grid && number > 0 && !width.is_signed && width.depth < CELL_BITS - 1;
  if (!counts_down) width = (cell_width){width.depth + 1, width.is_signed || subtract};

  grid_widen(grid, width);
  operand other;
  operand_start(&other, amount.grid, number, width.depth);
  add_result result;
  if (counts_down) {
    count_down(grid, &other, mask);
  } else if (add_planes(grid, &other, mask, subtract, &result) && !result.top_used) {
    plane_replace(f, &grid->plane[width.depth - 1], plane_retain(f, f->zero));
  }
  grid_trim(grid);
}

void grid_increment(mg_grid *grid, word *plane) {
  grid_accumulate(grid, (mg_value){.number = 1}, plane, false);
  plane_release(grid->frame, plane);
}

mg_status mg_add(mg_grid *grid, const mg_grid *mask, mg_value amount) {
  if (!fits_frame(grid, mask) || !fits_frame(grid, amount.grid)) return MG_SIZE_MISMATCH;
  frame *f = grid->frame;
  word *plane = mask_plane(f, mask, f->ones);
  bool may_overflow = width_of_both(width_of_grid(grid), width_of_value(amount)).depth >= 30;
  mg_status status = pool_status(f->pool);
  if (status == MG_OK && may_overflow) {
    mg_grid result;
    grid_start_copy(&result, grid);
    grid_accumulate(&result, amount, plane, false);
    status = grid_commit(grid, &result);
  } else if (status == MG_OK) {
    if (plane_any(f, plane)) grid_accumulate(grid, amount, plane, false);
    status = pool_status(f->pool);
  }
  plane_release(f, plane);
  return status;
}
