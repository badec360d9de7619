// Flooding from seeds, with explicit work lists: time is linear in the cells on any maze.
#include "grid/ops/shape.h"
#include "grid/storage/cells.h"

// ---- The nearest cells on a closed board: a word at a time ----

typedef struct {
  const word *open;
  word *wet;
  uint32_t *pending;  // the words whose neighbours have not yet seen their latest cells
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

// `at` may lie in the spare rows, where nothing is open.
static inline void soak(word_flood *flood, ptrdiff_t at, word arriving) {
  word fresh = arriving & flood->open[at] & ~flood->wet[at];
  if (!fresh) return;
  flood->wet[at] |= fill_runs(fresh, flood->open[at]);
  if (flood->is_pending[at]) return;
  flood->is_pending[at] = true;
  flood->pending[flood->count++] = (uint32_t)at;
}

static inline void soak_around(word_flood *flood, ptrdiff_t at, word wet, bool sideways) {
  soak(flood, at, sideways ? wet | wet << 1 | wet >> 1 : wet);
  if (!sideways) return;
  soak(flood, at - 1, wet << (WORD_BITS - 1));
  soak(flood, at + 1, wet >> (WORD_BITS - 1));
}

static void spread(word_flood *flood, ptrdiff_t at, word wet, ptrdiff_t stride, bool corners) {
  soak_around(flood, at, wet, true);
  soak_around(flood, at - stride, wet, corners);
  soak_around(flood, at + stride, wet, corners);
}

static bitplane *flood_by_words(frame *f, const word *seeds, const word *open, bool corners) {
  bitplane *wet = plane_blank(f);
  word_flood flood = {.open = open,
                      .wet = wet ? wet->bits : NULL,
                      .pending = pool_alloc(f->pool, f->words, sizeof *flood.pending),
                      .is_pending = pool_alloc_zeroed(f->pool, f->words, sizeof(bool))};
  ptrdiff_t stride = (ptrdiff_t)f->stride;
  bool ready = flood.wet && flood.pending && flood.is_pending;
  for (ptrdiff_t start = 0; ready && start < (ptrdiff_t)f->words; start++) {
    if (seeds[start]) spread(&flood, start, seeds[start], stride, corners);
    while (flood.count > 0) {
      ptrdiff_t at = flood.pending[--flood.count];
      flood.is_pending[at] = false;
      spread(&flood, at, flood.wet[at], stride, corners);
    }
  }
  pool_free(f->pool, flood.pending);
  pool_free(f->pool, flood.is_pending);
  return plane_or_zero(f, wet);
}

// ---- Any shape and any edges: breadth first, a cell at a time ----

static void search(int32_t *distance, int32_t *queue, const mg_grid *seeds, const word *open,
                   mg_wrap wrap, const mg_point *offsets, int offset_count) {
  const frame *f = seeds->frame;
  size_t end = 0;
  for (size_t i = 0; i < cell_count(f); i++) distance[i] = -1;
  for (mg_point seed = {0, 0}; mg_next_cell(seeds, &seed); seed.col++) {
    distance[queue[end++] = cell_index(f, seed)] = 0;
  }
  for (size_t next = 0; next < end; next++) {
    mg_point from = cell_at(f, queue[next]);
    for (int i = 0; i < offset_count; i++) {
      mg_point to = from;
      if (!step_cell(f, wrap, &to, offsets[i]) || !plane_has(f, open, to)) continue;
      int32_t index = cell_index(f, to);
      if (distance[index] < 0) distance[queue[end++] = index] = distance[queue[next]] + 1;
    }
  }
  for (mg_point seed = {0, 0}; mg_next_cell(seeds, &seed); seed.col++) {
    if (!plane_has(f, open, seed)) distance[cell_index(f, seed)] = -1;
  }
}

mg_status mg_distances(mg_grid *out, const mg_grid *seeds, const mg_grid *within,
                       const mg_shape *shape) {
  shape = shape_or_cross(shape);
  if (!shape_is_valid(shape)) return MG_BAD_ARGUMENT;
  if (!grid_sizes_match(seeds, within)) return MG_SIZE_MISMATCH;
  frame *f = seeds->frame;
  mg_wrap wrap = joint_wrap(seeds, within);
  int offset_count;
  mg_point *offsets = shape_offsets(f->pool, shape, &offset_count);
  int32_t *distance = pool_alloc(f->pool, cell_count(f), sizeof *distance);
  int32_t *queue = pool_alloc(f->pool, cell_count(f), sizeof *queue);
  bitplane *open = mask_plane(within, f->ones);
  if (offsets && distance && queue)
    search(distance, queue, seeds, plane_bits(f, open), wrap, offsets, offset_count);
  plane_release(f, open);
  pool_free(f->pool, queue);
  pool_free(f->pool, offsets);
  mg_status status = cells_commit(out, seeds, distance);
  if (status == MG_OK) out->wrap = wrap;
  pool_free(f->pool, distance);
  return status;
}

mg_status mg_flood(mg_grid *out, const mg_grid *seeds, const mg_grid *within,
                   const mg_shape *shape) {
  shape = shape_or_cross(shape);
  if (!grid_sizes_match(seeds, within)) return MG_SIZE_MISMATCH;
  bool corners;
  if (joint_wrap(seeds, within) != MG_CLOSED || !shape_is_nearest(shape, &corners)) {
    mg_grid result;
    grid_vacate(&result);
    mg_status status = mg_distances(&result, seeds, within, shape);
    if (status == MG_OK) status = mg_compare(&result, &result, MG_GE, (mg_value){0});
    return grid_finish(out, &result, status);
  }
  frame *f = seeds->frame;
  bitplane *sources = grid_occupied(seeds), *open = mask_plane(within, f->ones);
  bitplane *wet = flood_by_words(f, plane_bits(f, sources), plane_bits(f, open), corners);
  plane_release(f, sources);
  plane_release(f, open);
  return grid_commit_mask(out, f, MG_CLOSED, wet);
}
