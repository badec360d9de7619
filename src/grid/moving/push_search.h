// Finding the tiles that a push moves, for push.c alone.
//
// A search from the pushers lists every tile that has to move, and ends early if one cannot. Apart
// from one look through the mask, the time goes with the number of those tiles.
#ifndef MOONGRID_GRID_MOVING_PUSH_SEARCH_H
#define MOONGRID_GRID_MOVING_PUSH_SEARCH_H

#include "grid/groups/regions.h"
#include "grid/moving/cell_reader.h"

typedef struct {
  mg_point cell, ahead;
  uint32_t from, to;  // the bits of those
  word digits;        // what it has in each of the planes that are being moved
} moving_tile;

typedef struct {
  layout *layout;
  mg_wrap wrap;
  const mg_push_options *options;
  cell_reader tiles, fixed, kinds, link_right, link_down;
  mg_point *shape_offsets;  // in working memory, or NULL
  const mg_point *joins;    // each leads, either way, to a cell that may be of the same piece
  int join_count;

  word *is_listed;
  moving_tile *list;  // the pushers come first
  size_t pushers, count, room;
} push_search;

static inline void list_tile(push_search *s, mg_point cell, uint32_t bit) {
  if (s->count == s->room) {
    moving_tile *larger = pool_grow(s->layout->pool, s->list, 2 * s->room, sizeof *larger);
    if (!larger) return;
    s->list = larger;
    s->room *= 2;
  }
  set_bit(s->is_listed, bit);
  s->list[s->count++] = (moving_tile){cell, .from = bit};
}

static inline bool is_unlisted_tile(const push_search *s, uint32_t bit) {
  return !has_bit(s->is_listed, bit) && has_tile(&s->tiles, bit);
}

// Lists the tile that `offset` leads to, if it is of the same piece as the one at `from`.
INLINE void list_if_joined(push_search *s, size_t tile, mg_point offset) {
  const mg_push_options *o = s->options;
  const cell_reader *links = offset.row ? &s->link_down : &s->link_right;
  bool needs_link = offset.row ? o->link_down : o->link_right;
  bool is_forward = offset.row + offset.col > 0;
  mg_point cell = s->list[tile].cell;
  uint32_t from = s->list[tile].from;
  if (needs_link && is_forward && !has_tile(links, from)) return;
  if (!step_cell(s->layout, s->wrap, &cell, offset)) return;
  uint32_t to = bit_of_cell(s->layout, cell);
  if (needs_link && !is_forward && !has_tile(links, to)) return;
  if (!is_unlisted_tile(s, to) || has_tile(&s->fixed, to)) return;
  int32_t kind = read_cell(&s->kinds, from);
  if (!o->kinds || (kind != 0 && kind == read_cell(&s->kinds, to))) list_tile(s, cell, to);
}

// Lists the rest of the pieces of the tiles from `first` on.
static inline void complete_pieces(push_search *s, size_t first) {
  for (size_t tile = first; s->join_count > 0 && tile < s->count; tile++) {
    for (const mg_point *join = s->joins; join < s->joins + s->join_count; join++) {
      list_if_joined(s, tile, *join);
      list_if_joined(s, tile, (mg_point){-join->row, -join->col});
    }
  }
}

// A quick test that a tile is a piece by itself. It may be one even if this gives false.
INLINE bool is_surely_alone(const push_search *s, mg_point cell, uint32_t bit) {
  const mg_push_options *o = s->options;
  if (o->kinds) return !has_tile(&s->kinds, bit);
  if (o->link_right &&
      (cell.col == 0 || has_tile(&s->link_right, bit) || has_tile(&s->link_right, bit - 1))) {
    return false;
  }
  return !o->link_down || (cell.row > 0 && !has_tile(&s->link_down, bit) &&
                           !has_tile(&s->link_down, bit - (uint32_t)s->layout->pitch));
}

// The first word at or after `at` that is not 0, or `end`.
static inline size_t skip_zeros(const word *bits, size_t at, size_t end) {
  while (at + 4 <= end && !(bits[at] | bits[at + 1] | bits[at + 2] | bits[at + 3])) at += 4;
  while (at < end && !bits[at]) at++;
  return at;
}

// Gives false if there is none, or one is fixed.
static inline bool list_pushers(push_search *s, const mg_grid *mask) {
  const layout *l = s->layout;
  mg_grid cells;
  const word *bits = grid_start_mask(&cells, mask, mask, false);
  size_t end = l->pool->out_of_memory ? 0 : l->words;
  bool are_loose = true;
  for (size_t at = 0; (at = skip_zeros(bits, at, end)) < end; at++) {
    for (word left = bits[at]; left && !l->pool->out_of_memory; left &= left - 1) {
      uint32_t bit = first_bit(left, at);
      if (!has_tile(&s->tiles, bit)) continue;
      are_loose &= !has_tile(&s->fixed, bit);
      list_tile(s, cell_of_bit(l, bit), bit);
    }
  }
  grid_release(&cells);
  s->pushers = s->count;
  return are_loose && s->count > 0;
}

// Lists all that the pushers would take with them, and gives whether all of it can move.
static inline bool list_pushed(push_search *s, mg_point step) {
  const layout *l = s->layout;
  int64_t allowed = s->options->has_limit ? s->options->limit : INT64_MAX;
  complete_pieces(s, 0);
  for (size_t tile = 0; tile < s->count && !l->pool->out_of_memory; tile++) {
    mg_point ahead = s->list[tile].cell;
    if (!step_cell(l, s->wrap, &ahead, step)) return false;
    s->list[tile].ahead = ahead;
    uint32_t bit = s->list[tile].to = bit_of_cell(l, ahead);
    if (has_tile(&s->fixed, bit)) return false;
    if (!is_unlisted_tile(s, bit)) continue;
    if (allowed-- == 0) return false;
    list_tile(s, ahead, bit);
    complete_pieces(s, s->count - 1);
  }
  return !l->pool->out_of_memory;
}

static inline void choose_joins(push_search *s) {
  static const mg_point right_and_down[] = {{0, 1}, {1, 0}};
  const mg_push_options *o = s->options;
  bool joins_right = o->kinds || o->link_right, joins_down = o->kinds || o->link_down;
  s->joins = right_and_down + !joins_right;
  s->join_count = joins_right + joins_down;
  s->shape_offsets = NULL;
  if (o->kinds && o->shape) {
    s->joins = s->shape_offsets = joining_offsets(s->layout->pool, o->shape, &s->join_count);
  }
}

// Needed again whenever one of the grids has been made writable.
static inline void start_readers(push_search *s, const mg_grid *grid) {
  start_reading(&s->tiles, grid);
  start_reading(&s->fixed, s->options->fixed);
  start_reading(&s->kinds, s->options->kinds);
  start_reading(&s->link_right, s->options->link_right);
  start_reading(&s->link_down, s->options->link_down);
}

// The readers are large, so this sets the fields one by one and does not zero the rest.
static inline void start_search(push_search *s, const mg_grid *grid,
                                const mg_push_options *options) {
  s->layout = grid->layout;
  s->wrap = grid->wrap;
  s->options = options;
  start_readers(s, grid);
  choose_joins(s);
  s->is_listed = pool_alloc_zeroed(s->layout->pool, s->layout->words, sizeof(word));
  s->list = pool_alloc(s->layout->pool, MOST_SMALL_CELLS, sizeof *s->list);
  s->count = 0;
  s->room = MOST_SMALL_CELLS;
}

static inline mg_status finish_search(const push_search *s) {
  mg_pool *pool = s->layout->pool;
  pool_free(pool, s->shape_offsets);
  pool_free(pool, s->list);
  pool_free(pool, s->is_listed);
  return pool_status(pool);
}

// Leaves only the pushers in the list, where they now are.
static inline void restart_search(push_search *s, bool has_moved) {
  for (size_t i = 0; i < s->count; i++) clear_bit(s->is_listed, s->list[i].from);
  s->count = s->pushers;
  for (moving_tile *tile = s->list; tile < s->list + s->count; tile++) {
    if (has_moved) *tile = (moving_tile){tile->ahead, .from = tile->to};
    set_bit(s->is_listed, tile->from);
  }
}

#endif
