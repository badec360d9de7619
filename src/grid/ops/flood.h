// Flooding from seeds.
#ifndef MOONGRID_GRID_OPS_FLOOD_H
#define MOONGRID_GRID_OPS_FLOOD_H

#include "grid/ops/compare.h"
#include "grid/ops/neighbours.h"

// ---- A large closed board ----
//
// It keeps a list of words to spread from, so that time is linear on any maze.

// Moves of one cell. Each of the rows above, level and below has three bits: to the left, straight,
// and to the right. Staying in place is alrow_moves among them.
typedef unsigned move_set;

enum { GOES_LEFT = 1, GOES_STRAIGHT = 2, GOES_RIGHT = 4, ROW_MOVES = 3 };
enum { CROSS_MOVES = 0272 };  // an octal digit for each row

typedef struct {
  const word *open;
  word *reached;
  uint32_t *pending;  // the words with newly reached cells that have yet to spread
  bool *is_pending;
  size_t count;
} word_flood;

// 0 if the shape has a longer move, or is not valid.
static move_set moves_of_shape(const mg_shape *shape) {
  if (!shape_is_valid(shape)) return 0;
  move_set moves = GOES_STRAIGHT << ROW_MOVES;
  mg_point offset;
  for (int cursor = 0; mg_shape_next(shape, &cursor, &offset);) {
    if (offset.row < -1 || offset.row > 1 || offset.col < -1 || offset.col > 1) return 0;
    moves |= 1U << ((offset.row + 1) * ROW_MOVES + offset.col + 1);
  }
  return moves;
}

// Spreads `seeds` along the runs of `open` that they lie in.
INLINE word fill_runs(word seeds, word open, move_set moves) {
  word filled = seeds;
  // A carry runs up to the end of a run.
  if (moves >> ROW_MOVES & GOES_RIGHT) filled |= ((open + seeds) ^ open) & open;
  if (!(moves >> ROW_MOVES & GOES_LEFT)) return filled;
  for (int distance = 1; distance < WORD_BITS; distance *= 2) {
    filled |= filled >> distance & open;
    open &= open >> distance;
  }
  return filled;
}

// Adds the open cells among `arriving` to one word, and queues the word if any is new. `at` may lie
// in the spare rows, where nothing is open.
INLINE void flood_word(word_flood *flood, ptrdiff_t at, word arriving, move_set moves) {
  word fresh = arriving & flood->open[at] & ~flood->reached[at];
  if (!fresh) return;
  flood->reached[at] |= fill_runs(fresh, flood->open[at], moves);
  if (flood->is_pending[at]) return;
  flood->is_pending[at] = true;
  flood->pending[flood->count++] = (uint32_t)at;
}

// Spreads cells into one row, at word `at`. `row` is 0 if that is above them, 1 if level, or 2.
INLINE void flood_row(word_flood *flood, ptrdiff_t at, word cells, move_set moves, int row) {
  move_set row_moves = moves >> row * ROW_MOVES & (GOES_LEFT | GOES_STRAIGHT | GOES_RIGHT);
  if (!row_moves) return;
  word left = row_moves & GOES_LEFT ? cells : 0, right = row_moves & GOES_RIGHT ? cells : 0;
  flood_word(flood, at, (row_moves & GOES_STRAIGHT ? cells : 0) | left >> 1 | right << 1, moves);
  flood_word(flood, at - 1, left << (WORD_BITS - 1), moves);
  flood_word(flood, at + 1, right >> (WORD_BITS - 1), moves);
}

INLINE void spread_all(word_flood flood, const layout *l, const word *seeds, move_set moves) {
  ptrdiff_t stride = (ptrdiff_t)l->stride;
  for (ptrdiff_t start = 0; start < (ptrdiff_t)l->words; start++) {
    ptrdiff_t at = start;
    for (word cells = seeds[start]; cells; cells = flood.reached[at]) {
      flood_row(&flood, at, cells, moves, 1);
      flood_row(&flood, at - stride, cells, moves, 0);
      flood_row(&flood, at + stride, cells, moves, 2);
      if (flood.count == 0) break;
      at = flood.pending[--flood.count];
      flood.is_pending[at] = false;
    }
  }
}

static plane flood_by_words(layout *l, const word *seeds, const word *open, move_set moves) {
  plane reached = plane_retain(plane_zero(l));
  word_flood flood = {.open = open,
                      .reached = plane_edit(l, &reached),
                      .pending = pool_alloc(l->pool, l->words, sizeof *flood.pending),
                      .is_pending = pool_alloc_zeroed(l->pool, l->words, sizeof(bool))};
  if (flood.reached && flood.pending && flood.is_pending) {
    // The commonest moves get a loop of their own.
    moves == CROSS_MOVES ? spread_all(flood, l, seeds, CROSS_MOVES)
                         : spread_all(flood, l, seeds, moves);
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
  move_set moves = !small_words(l) && wrap == MG_CLOSED ? moves_of_shape(shape) : 0;
  if (!moves && !(small_words(l) && shape_is_nearest(shape, &corners))) {
    return flood_by_distances(out, seeds, within, shape);
  }
  plane sources = grid_occupied(seeds), open = mask_plane(within, plane_ones(l));
  plane reached = small_words(l)
                      ? flood_by_rings(l, sources, open, shape, wrap)
                      : flood_by_words(l, plane_words(l, &sources), plane_words(l, &open), moves);
  plane_release(l, sources);
  plane_release(l, open);
  return grid_commit_mask(out, l, wrap, reached);
}

#endif
