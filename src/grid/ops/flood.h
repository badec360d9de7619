// Flooding from seeds.
#ifndef MOONGRID_GRID_OPS_FLOOD_H
#define MOONGRID_GRID_OPS_FLOOD_H

#include "grid/ops/compare.h"
#include "grid/ops/neighbours.h"

// ---- A large closed board ----
//
// It keeps a list of words to spread from, so that time is linear on any maze.

typedef struct {
  const word *open;
  word *reached;
  uint32_t *pending;  // the words with newly reached cells that have yet to spread
  bool *is_pending;
  size_t count;
} word_flood;

// Spreads `seeds` along the runs of `open` that they lie in.
static word fill_runs(word seeds, word open) {
  word filled = seeds | (((open + seeds) ^ open) & open);  // a carry runs up to the end of a run
  for (int distance = 1; distance < WORD_BITS; distance *= 2) {
    filled |= filled >> distance & open;
    open &= open >> distance;
  }
  return filled;
}

// Adds the open cells among `arriving` to one word, and queues the word if any is new. `at` may lie
// in the spare rows, where nothing is open.
static inline void flood_word(word_flood *flood, ptrdiff_t at, word arriving) {
  word fresh = arriving & flood->open[at] & ~flood->reached[at];
  if (!fresh) return;
  flood->reached[at] |= fill_runs(fresh, flood->open[at]);
  if (flood->is_pending[at]) return;
  flood->is_pending[at] = true;
  flood->pending[flood->count++] = (uint32_t)at;
}

static inline void flood_row(word_flood *flood, ptrdiff_t at, word reached, bool sideways) {
  flood_word(flood, at, sideways ? reached | reached << 1 | reached >> 1 : reached);
  if (!sideways) return;
  flood_word(flood, at - 1, reached << (WORD_BITS - 1));
  flood_word(flood, at + 1, reached >> (WORD_BITS - 1));
}

static void spread(word_flood *flood, ptrdiff_t at, word reached, ptrdiff_t stride, bool corners) {
  flood_row(flood, at, reached, true);
  flood_row(flood, at - stride, reached, corners);
  flood_row(flood, at + stride, reached, corners);
}

static plane flood_by_words(layout *l, const word *seeds, const word *open, bool corners) {
  plane reached = plane_retain(plane_zero(l));
  word_flood flood = {.open = open,
                      .reached = plane_edit(l, &reached),
                      .pending = pool_alloc(l->pool, l->words, sizeof *flood.pending),
                      .is_pending = pool_alloc_zeroed(l->pool, l->words, sizeof(bool))};
  ptrdiff_t stride = (ptrdiff_t)l->stride;
  bool ready = flood.reached && flood.pending && flood.is_pending;
  for (ptrdiff_t start = 0; ready && start < (ptrdiff_t)l->words; start++) {
    if (seeds[start]) spread(&flood, start, seeds[start], stride, corners);
    while (flood.count > 0) {
      ptrdiff_t at = flood.pending[--flood.count];
      flood.is_pending[at] = false;
      spread(&flood, at, flood.reached[at], stride, corners);
    }
  }
  pool_free(l->pool, flood.pending);
  pool_free(l->pool, flood.is_pending);
  return reached;
}

// ---- A small board: a ring of neighbours at a time, since no path is long ----

static plane flood_by_rings(layout *l, plane seeds, plane open, const mg_shape *shape,
                            mg_wrap wrap) {
  plane reached = plane_logic(l, seeds, MG_AND, open), ring = plane_retain(seeds);
  while (plane_any(l, ring)) {
    plane_replace(l, &ring, neighbouring_cells(l, ring, shape, wrap));
    plane_apply_gate(l, &ring, GATE_A & GATE_B & ~GATE_C, open, reached);
    plane_apply(l, &reached, MG_OR, ring);
  }
  plane_release(l, ring);
  return reached;
}

static mg_status flood_by_distances(mg_grid *out, const mg_grid *seeds, const mg_grid *within,
                                    const mg_shape *shape) {
  mg_grid result;
  grid_vacate(&result);
  mg_status status = mg_distances(&result, seeds, within, shape);
  if (status == MG_OK) status = grid_compare(&result, &result, MG_GE, (mg_value){0});
  return grid_finish(out, &result, status);
}

static mg_status grid_flood(mg_grid *out, const mg_grid *seeds, const mg_grid *within,
                            const mg_shape *shape) {
  shape = shape_or_cross(shape);
  if (!grid_sizes_match(seeds, within)) return MG_SIZE_MISMATCH;
  layout *l = seeds->layout;
  mg_wrap wrap = joint_wrap(seeds, within);
  bool corners;
  if (!shape_is_nearest(shape, &corners) || (wrap != MG_CLOSED && !small_words(l))) {
    return flood_by_distances(out, seeds, within, shape);
  }
  plane sources = grid_occupied(seeds), open = mask_plane(within, plane_ones(l));
  plane reached = small_words(l)
                      ? flood_by_rings(l, sources, open, shape, wrap)
                      : flood_by_words(l, plane_words(l, &sources), plane_words(l, &open), corners);
  plane_release(l, sources);
  plane_release(l, open);
  return grid_commit_mask(out, l, wrap, reached);
}

#endif
