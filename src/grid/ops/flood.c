// Flooding from seeds, with explicit work lists: time is linear in the cells on any maze.
#include "grid/ops/shape.h"
#include "grid/storage/cells.h"

// ---- The nearest cells on a closed board: a word at a time ----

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

static bitplane *flood_by_words(layout *l, const word *seeds, const word *open, bool corners) {
  bitplane *reached = plane_blank(l);
  word_flood flood = {.open = open,
                      .reached = reached ? reached->bits : NULL,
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
  return plane_or_zero(l, reached);
}

// ---- Any shape and any edges: breadth first, a cell at a time ----

static void search(int32_t *distance, int32_t *queue, const mg_grid *seeds, const word *open,
                   mg_wrap wrap, const mg_point *offsets, int offset_count) {
  const layout *l = seeds->layout;
  size_t end = 0;
  for (size_t i = 0; i < cell_count(l); i++) distance[i] = -1;
  for (mg_point seed = {0, 0}; mg_next_cell(seeds, &seed); seed.col++) {
    distance[queue[end++] = cell_index(l, seed)] = 0;
  }
  for (size_t next = 0; next < end; next++) {
    mg_point from = cell_at(l, queue[next]);
    for (int i = 0; i < offset_count; i++) {
      mg_point to = from;
      if (!step_cell(l, wrap, &to, offsets[i]) || !plane_has(l, open, to)) continue;
      int32_t index = cell_index(l, to);
      if (distance[index] < 0) distance[queue[end++] = index] = distance[queue[next]] + 1;
    }
  }
  for (mg_point seed = {0, 0}; mg_next_cell(seeds, &seed); seed.col++) {
    if (!plane_has(l, open, seed)) distance[cell_index(l, seed)] = -1;
  }
}

mg_status mg_distances(mg_grid *out, const mg_grid *seeds, const mg_grid *within,
                       const mg_shape *shape) {
  shape = shape_or_cross(shape);
  if (!shape_is_valid(shape)) return MG_BAD_ARGUMENT;
  if (!grid_sizes_match(seeds, within)) return MG_SIZE_MISMATCH;
  layout *l = seeds->layout;
  mg_wrap wrap = joint_wrap(seeds, within);
  int offset_count;
  mg_point *offsets = shape_offsets(l->pool, shape, &offset_count);
  int32_t *distance = pool_alloc(l->pool, cell_count(l), sizeof *distance);
  int32_t *queue = pool_alloc(l->pool, cell_count(l), sizeof *queue);
  bitplane *open = mask_plane(within, l->ones);
  if (offsets && distance && queue)
    search(distance, queue, seeds, plane_bits(l, open), wrap, offsets, offset_count);
  plane_release(l, open);
  pool_free(l->pool, queue);
  pool_free(l->pool, offsets);
  mg_status status = cells_commit(out, seeds, distance);
  if (status == MG_OK) out->wrap = wrap;
  pool_free(l->pool, distance);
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
  layout *l = seeds->layout;
  bitplane *sources = grid_occupied(seeds), *open = mask_plane(within, l->ones);
  bitplane *reached = flood_by_words(l, plane_bits(l, sources), plane_bits(l, open), corners);
  plane_release(l, sources);
  plane_release(l, open);
  return grid_commit_mask(out, l, MG_CLOSED, reached);
}
