// Arithmetic on grids. Products and quotients are long multiplication and division in binary, on
// whole planes; the cases that this does not cover go cell by cell.
#ifndef MOONGRID_GRID_OPS_ARITHMETIC_H
#define MOONGRID_GRID_OPS_ARITHMETIC_H

#include "grid/ops/compare.h"
#include "grid/ops/fill.h"
#include "grid/storage/cells.h"

// Starts `out` as `grid` times 2 to the power `digits`.
static void start_scaled(mg_grid *out, const mg_grid *grid, int digits) {
  layout *l = grid->layout;
  grid_start(out, l, grid->wrap);
  out->depth = grid->depth + digits;
  out->is_signed = grid->is_signed;
  for (int k = 0; k < out->depth; k++) {
    PLANES(out)[k] = plane_retain(k < digits ? plane_zero(l) : PLANES(grid)[k - digits]);
  }
}

static void multiply(mg_grid *a, const mg_grid *b) {
  mg_grid product;
  grid_start(&product, a->layout, a->wrap);
  for (int k = 0; k < b->depth; k++) {
    if (plane_is_known_empty(PLANES(b)[k])) continue;
    mg_grid term;
    start_scaled(&term, a, k);
    bool is_sign = b->is_signed && k == b->depth - 1;
    accumulate(&product, (mg_value){.grid = &term}, PLANES(b)[k], is_sign);
    grid_release(&term);
  }
  mg_copy(a, &product);
  grid_release(&product);
}

// Long division of cells that are not negative by a positive number.
static void divide(mg_grid *a, int32_t divisor, bool keep_remainder) {
  mg_grid quotient;
  grid_start(&quotient, a->layout, a->wrap);
  int digits = a->depth - width_of_number(divisor).depth + 1;
  grid_widen(&quotient, (cell_width){digits, false});
  for (int k = digits - 1; k >= 0; k--) {
    mg_value part = {.number = divisor << k};
    plane_replace(a->layout, &PLANES(&quotient)[k], compared_cells(a, MG_GE, part));
    accumulate(a, part, PLANES(&quotient)[k], true);
  }
  if (!keep_remainder) mg_copy(a, &quotient);
  grid_release(&quotient);
}

static mg_status calculate_cell(int32_t *cell, mg_operator op, int64_t b) {
  int64_t a = *cell, result = a * b;
  if (op != MG_MULTIPLY) {
    if (b == 0) return MG_DIVISION_BY_ZERO;
    int64_t quotient = a / b - (a % b != 0 && (a < 0) != (b < 0));
    result = op == MG_DIVIDE ? quotient : a - quotient * b;
  }
  if (result < INT32_MIN || result > INT32_MAX) return MG_OVERFLOW;
  *cell = (int32_t)result;
  return MG_OK;
}

static mg_status calculate_cells(mg_grid *a, mg_operator op, const mg_grid *b) {
  layout *l = a->layout;
  int32_t *left = cells_of(a), *right = cells_of(b);
  mg_status status = MG_OK;
  for (size_t i = 0; left && right && status == MG_OK && i < cell_count(l); i++) {
    status = calculate_cell(&left[i], op, right[i]);
  }
  if (status == MG_OK) status = cells_commit(a, a, left);
  pool_free(l->pool, left);
  pool_free(l->pool, right);
  return status;
}

static mg_status keep_extreme(mg_grid *a, mg_operator op, mg_value b) {
  mg_grid beaten;
  grid_vacate(&beaten);
  mg_status status = grid_compare(&beaten, a, op == MG_MIN ? MG_GT : MG_LT, b);
  if (status == MG_OK) status = grid_fill(a, &beaten, b);
  grid_release(&beaten);
  return status;
}

static mg_status scale(mg_grid *a, mg_operator op, mg_value b) {
  mg_grid other;
  start_value(&other, a, b);
  // Division by planes needs an unsigned grid, and a pending sign plane may turn out to be empty.
  if (a->is_signed) grid_evaluate_and_trim(a);
  mg_status status = MG_OK;
  if (op == MG_MULTIPLY && a->depth + other.depth + 3 <= MAX_DEPTH) {
    multiply(a, &other);
  } else if (op != MG_MULTIPLY && !a->is_signed && !b.grid && b.number > 0) {
    divide(a, b.number, op == MG_MODULO);
  } else {
    status = calculate_cells(a, op, &other);
  }
  grid_release(&other);
  return status;
}

static mg_status grid_calculate(mg_grid *out, mg_value a, mg_operator op, mg_value b) {
  const mg_grid *like = a.grid ? a.grid : b.grid;
  if (!IS_UP_TO(MG_MAX, op)) return MG_BAD_ARGUMENT;
  if (!grid_sizes_match(like, b.grid)) return MG_SIZE_MISMATCH;
  mg_grid result;
  start_value(&result, like, a);
  result.wrap = joint_wrap(like, b.grid);
  mg_status status = MG_OK;
  if (op == MG_ADD || op == MG_SUBTRACT) {
    accumulate(&result, b, plane_ones(like->layout), op == MG_SUBTRACT);
  } else if (op == MG_MIN || op == MG_MAX) {
    status = keep_extreme(&result, op, b);
  } else {
    status = scale(&result, op, b);
  }
  return grid_finish(out, &result, status);
}

#endif
