// From a grid to numbers: counts, sums, extremes and tallies.
#ifndef MOONGRID_GRID_OPS_REDUCE_H
#define MOONGRID_GRID_OPS_REDUCE_H

#include <stdlib.h>

#include "grid/storage/cells.h"
#include "grid/storage/plane.h"

static bool grid_any(const mg_grid *mask) {
  grid_evaluate(mask);
  for (int k = 0; k < mask->depth; k++) {
    if (plane_any(mask->layout, PLANES(mask)[k])) return true;
  }
  return false;
}

static int64_t grid_count(const mg_grid *mask) {
  layout *l = mask->layout;
  grid_evaluate(mask);
  if (mask->depth == 1) return plane_count(l, PLANES(mask)[0], PLANES(mask)[0]);
#ifndef SMALL_WORDS
  int64_t tracked = tracked_grid_count(mask);
  if (tracked >= 0) return tracked;
#endif
  // Word by word, since a plane for their union might not be had, and this cannot fail.
  int64_t total = 0;
  for (size_t at = 0; at < l->words; at++) {
    word cells = 0;
    for (int k = 0; k < mask->depth; k++) cells |= plane_words(l, &PLANES(mask)[k])[at];
    total += __builtin_popcountll(cells);
  }
  return total;
}

static bool is_sign_plane(const mg_grid *grid, int k) {
  return grid->is_signed && k == grid->depth - 1;
}

static int64_t weight_of(const mg_grid *grid, int k) {
  return is_sign_plane(grid, k) ? -((int64_t)1 << k) : (int64_t)1 << k;
}

// Cannot overflow: 2^30 cells of at most 2^31 each.
static mg_status grid_sum(const mg_grid *grid, const mg_grid *mask, int64_t *sum) {
  if (!grid_sizes_match(grid, mask)) return MG_SIZE_MISMATCH;
  layout *l = grid->layout;
  plane within = mask_plane(mask, plane_ones(l));
  grid_evaluate(grid);
  int64_t total = 0;
  for (int k = grid->depth - 1; k >= 0; k--) {
    int64_t count = plane_count(l, PLANES(grid)[k], within);
    total = 2 * total + (is_sign_plane(grid, k) ? -count : count);
  }
  *sum = total;
  plane_release(l, within);
  return pool_status(l->pool);
}

// From the top digit down, narrows the candidates to those whose digit is the larger one (for
// MG_MIN, the smaller), unless that would leave none.
static mg_status grid_extreme(const mg_grid *grid, const mg_grid *mask, mg_operator which,
                              int32_t *value) {
  if (which != MG_MIN && which != MG_MAX) return MG_BAD_ARGUMENT;
  if (!grid_sizes_match(grid, mask)) return MG_SIZE_MISMATCH;
  layout *l = grid->layout;
  plane candidates = mask_plane(mask, plane_ones(l));
  grid_evaluate(grid);
  bool found = plane_any(l, candidates);
  int64_t best = 0;
  for (int k = grid->depth - 1; k >= 0; k--) {
    bool want_set = (which == MG_MAX) != is_sign_plane(grid, k);
    plane better = plane_logic(l, candidates, want_set ? MG_AND : MG_AND_NOT, PLANES(grid)[k]);
    bool exists = plane_any(l, better);
    if (exists == want_set) best += weight_of(grid, k);
    plane_release(l, exists ? candidates : better);
    if (exists) candidates = better;
  }
  plane_release(l, candidates);
  *value = (int32_t)best;
  mg_status status = pool_status(l->pool);
  return status == MG_OK && !found ? MG_OUT_OF_BOUNDS : status;
}

typedef struct {
  mg_tally_entry *entries;
  size_t count;
} tally;

// Splits `cells` by each digit in turn, the half with the smaller values first.
static void tally_by_planes(tally *t, const mg_grid *grid, plane cells, int k, int64_t value) {
  layout *l = grid->layout;
  if (!plane_any(l, cells)) return;
  if (k < 0) {
    t->entries[t->count++] =
        (mg_tally_entry){(int32_t)value, (int32_t)plane_count(l, cells, cells)};
    return;
  }
  for (int half = 0; half < 2; half++) {
    bool set = (half == 1) != is_sign_plane(grid, k);
    plane part = plane_logic(l, cells, set ? MG_AND : MG_AND_NOT, PLANES(grid)[k]);
    tally_by_planes(t, grid, part, k - 1, set ? value + weight_of(grid, k) : value);
    plane_release(l, part);
  }
}

static int compare_cells(const void *a, const void *b) {
  int32_t x = *(const int32_t *)a, y = *(const int32_t *)b;
  return (x > y) - (x < y);
}

static void tally_by_sorting(tally *t, const mg_grid *grid, const word *within) {
  layout *l = grid->layout;
  int32_t *cells = cells_of(grid);
  if (!cells) return;
  size_t kept = 0;
  for (int32_t i = 0; i < (int32_t)cell_count(l); i++) {
    if (plane_has(l, within, cell_at(l, i))) cells[kept++] = cells[i];
  }
  qsort(cells, kept, sizeof *cells, compare_cells);
  for (size_t i = 0; i < kept; i++) {
    if (i == 0 || cells[i] != cells[i - 1]) t->entries[t->count++] = (mg_tally_entry){cells[i], 0};
    t->entries[t->count - 1].count++;
  }
  pool_free(l->pool, cells);
}

static mg_status grid_tally(const mg_grid *grid, const mg_grid *mask, mg_tally_entry **entries,
                            size_t *count) {
  enum { FEW_PLANES = 10 };
  if (!grid_sizes_match(grid, mask)) return MG_SIZE_MISMATCH;
  layout *l = grid->layout;
  grid_evaluate(grid);
  bool shallow = grid->depth <= FEW_PLANES;
  size_t room = shallow ? (size_t)1 << grid->depth : cell_count(l);
  tally t = {.entries = pool_alloc(l->pool, room, sizeof *t.entries)};
  plane within = mask_plane(mask, plane_ones(l));
  if (t.entries && shallow) tally_by_planes(&t, grid, within, grid->depth - 1, 0);
  if (t.entries && !shallow) tally_by_sorting(&t, grid, plane_words(l, &within));
  plane_release(l, within);
  mg_status status = pool_status(l->pool);
  if (status != MG_OK) pool_free(l->pool, t.entries);
  *entries = status == MG_OK ? t.entries : NULL;
  *count = status == MG_OK ? t.count : 0;
  return status;
}

#endif
