// Random cells. Whether a draw is rejected cannot be predicted, so the loops here do not branch on
// it: a rejected draw merely leaves the same cell for the next.
#ifndef MOONGRID_GRID_OPS_RANDOM_H
#define MOONGRID_GRID_OPS_RANDOM_H

#include <math.h>

#include "grid/ops/bulk_draws.h"
#include "grid/ops/fill.h"

// The running totals of the weights. MG_BAD_ARGUMENT if one is negative, or their sum is not a
// positive, finite number.
static mg_status add_up(double *totals, const double *weights, size_t count) {
  double total = 0;
  for (size_t i = 0; i < count; i++) {
    if (!(weights[i] >= 0)) return MG_BAD_ARGUMENT;
    totals[i] = total += weights[i];
  }
  return isnormal(total) ? MG_OK : MG_BAD_ARGUMENT;
}

// So many of the lowest digits are gathered in registers, where a draw need not wait for the last.
enum { HELD_DIGITS = 3 };

// Draws for each of `cells`, and adds the value's digits to word `at` of each plane.
INLINE void draw_cells(word *const *bits, int depth, size_t at, word cells, choices from,
                       mg_random *random) {
  word held[HELD_DIGITS] = {0};
  while (cells) {
    size_t index = draw_index(random, from);
    word accepted = -(word)(index < from.count), cell = cells & -cells & accepted;
    uint32_t value = (uint32_t)from.values[index & accepted];
    EACH(k, HELD_DIGITS) held[k] |= cell * (value >> k & 1);
    for (int k = HELD_DIGITS; k < depth; k++) bits[k][at] |= cell * (value >> k & 1);
    cells ^= cell;
  }
  EACH(k, HELD_DIGITS) {
    if (k < depth) bits[k][at] |= held[k];
  }
}

INLINE mg_status fill_drawn(mg_grid *grid, plane within, choices from, mg_random *random) {
  layout *l = grid->layout;
  cell_width drawn = width_of_cells(from.values, from.count);
  cell_width width = width_of_both(width_of_grid(grid), drawn);
  mg_grid spare, *result = start_result(grid, &spare, l);
  for (int k = width.depth - 1; k >= 0; k--)
    PLANES(result)[k] = plane_logic(l, grid_bit(grid, k), MG_AND_NOT, within);
  word *bits[MAX_DEPTH];
  int depth = drawn.is_signed ? width.depth : drawn.depth;
  for (int k = 0; k < depth; k++) bits[k] = plane_edit(l, &PLANES(result)[k]);
  const word *cells = plane_words(l, &within);
  if (small_words(l) || !draw_in_bulk(l, bits, depth, cells, from, random)) {
    mg_random local = *random;
    for (size_t at = 0; !l->pool->out_of_memory && at < plane_word_count(l); at++)
      draw_cells(bits, depth, at, cells[at], from, &local);
    *random = local;
  }
  return finish_result(grid, result, grid->wrap, width);
}

static mg_status grid_fill_random(mg_grid *grid, const mg_grid *mask, const int32_t *values,
                                  const double *weights, size_t count, mg_random *random) {
  if (count == 0) return MG_BAD_ARGUMENT;
  if (!grid_sizes_match(grid, mask)) return MG_SIZE_MISMATCH;
  layout *l = grid->layout;
  double few[8], *totals = count <= sizeof few / sizeof *few ? few : NULL;
  if (weights && !totals) totals = pool_alloc(l->pool, count, sizeof *totals);
  mg_status status = weights && totals ? add_up(totals, weights, count) : pool_status(l->pool);
  plane within = mask_plane(mask, plane_ones(l));
  if (status == MG_OK && plane_any(l, within)) {
    status = weights ? fill_drawn(grid, within, (choices){values, totals, count}, random)
                     : fill_drawn(grid, within, (choices){values, NULL, count}, random);
  }
  plane_release(l, within);
  if (totals && totals != few) pool_free(l->pool, totals);
  return status == MG_OK ? pool_status(l->pool) : status;
}

static mg_status grid_sample(mg_grid *out, const mg_grid *mask, double chance, mg_random *random) {
  if (!(chance >= 0 && chance <= 1)) return MG_BAD_ARGUMENT;
  layout *l = mask->layout;
  plane cells = chance == 0 ? plane_retain(plane_zero(l)) : grid_occupied(mask);
  word *candidates = chance > 0 && chance < 1 ? plane_edit(l, &cells) : NULL;
  for (size_t at = 0; candidates && at < plane_word_count(l); at++) {
    word kept = 0;
    for (word bits = candidates[at]; bits; bits &= bits - 1) {
      kept |= bits & -bits & -(word)(draw_fraction(random) < chance);
    }
    candidates[at] = kept;
  }
  return grid_commit_mask(out, l, mask->wrap, cells);
}

// Selection sampling: keeps each cell with the probability (cells still wanted) / (cells still to
// come), which makes every subset equally likely.
static mg_status grid_pick(mg_grid *out, const mg_grid *mask, int64_t count, mg_random *random) {
  if (count < 0) return MG_BAD_ARGUMENT;
  layout *l = mask->layout;
  plane cells = grid_occupied(mask);
  int64_t left = plane_count(l, cells, cells);
  word *candidates = count < left ? plane_edit(l, &cells) : NULL;
  mg_random local = *random;
  for (size_t at = 0; candidates && at < plane_word_count(l); at++) {
    word kept = 0;
    for (word bits = candidates[at]; bits && count > 0;) {
      int64_t draw = (int64_t)draw_candidate(&local, (uint64_t)left - 1);
      bool is_accepted = draw < left, is_kept = draw < count;
      kept |= bits & -bits & -(word)is_kept;
      bits &= bits - is_accepted;
      left -= is_accepted;
      count -= is_kept;
    }
    candidates[at] = kept;
  }
  *random = local;
  return grid_commit_mask(out, l, mask->wrap, cells);
}

#endif
