// Pushing chains of tiles, and rigid pieces.
//
// A search from the pushers lists every tile that has to move, and ends early if one cannot. Only
// then is anything written, in place, and only in the planes where those cells have a bit. Apart
// from one look through the mask, the time goes with the number of tiles that move.
#include <stdlib.h>
#include <string.h>

#include "grid/groups/regions.h"
#include "grid/moving/cell_reader.h"
#include "grid/storage/plane.h"

typedef struct {
  uint32_t from, to;
  bool digit;  // its bit in the plane that is being moved
} moving_tile;

typedef struct {
  layout *layout;
  mg_wrap wrap;
  const mg_push_options *options;
  cell_reader tiles, fixed, kinds, link_right, link_down;
  const mg_point *joins;  // each leads, either way, to a cell that may be of the same piece
  int join_count;

  word *is_listed;
  moving_tile *list;
  size_t count, room;
} push_search;

// ---- Finding what moves ----

static void list_tile(push_search *s, uint32_t bit) {
  if (s->count == s->room) {
    moving_tile *larger = pool_grow(s->layout->pool, s->list, 2 * s->room, sizeof *larger);
    if (!larger) return;
    s->list = larger;
    s->room *= 2;
  }
  set_bit(s->is_listed, bit);
  s->list[s->count++] = (moving_tile){.from = bit};
}

static bool is_unlisted_tile(const push_search *s, uint32_t bit) {
  return !has_bit(s->is_listed, bit) && has_tile(&s->tiles, bit);
}

// Whether two tiles are of one piece, where `offset` leads from the first to the second.
static bool are_joined(const push_search *s, uint32_t first, uint32_t second, mg_point offset) {
  const mg_push_options *o = s->options;
  if (offset.row ? o->link_down : o->link_right) {
    const cell_reader *links = offset.row ? &s->link_down : &s->link_right;
    if (!has_tile(links, offset.row + offset.col > 0 ? first : second)) return false;
  }
  if (!o->kinds) return true;
  int32_t kind = read_cell(&s->kinds, first);
  return kind != 0 && kind == read_cell(&s->kinds, second);
}

static void list_if_joined(push_search *s, mg_point cell, mg_point offset) {
  uint32_t from = bit_of_cell(s->layout, cell);
  if (!step_cell(s->layout, s->wrap, &cell, offset)) return;
  uint32_t bit = bit_of_cell(s->layout, cell);
  if (are_joined(s, from, bit, offset) && is_unlisted_tile(s, bit) && !has_tile(&s->fixed, bit)) {
    list_tile(s, bit);
  }
}

static void list_piece(push_search *s, uint32_t bit) {
  size_t tile = s->count;
  for (list_tile(s, bit); tile < s->count; tile++) {
    mg_point cell = cell_of_bit(s->layout, s->list[tile].from);
    for (const mg_point *join = s->joins; join < s->joins + s->join_count; join++) {
      list_if_joined(s, cell, *join);
      list_if_joined(s, cell, (mg_point){-join->row, -join->col});
    }
  }
}

// The first word at or after `at` that is not 0, or `end`.
static size_t skip_zeros(const word *bits, size_t at, size_t end) {
  while (at + 4 <= end && !(bits[at] | bits[at + 1] | bits[at + 2] | bits[at + 3])) at += 4;
  while (at < end && !bits[at]) at++;
  return at;
}

// Gives false if one of them is fixed.
static bool list_pushers(push_search *s, const word *pushers) {
  const layout *l = s->layout;
  for (size_t at = 0; (at = skip_zeros(pushers, at, l->words)) < l->words; at++) {
    for (word left = pushers[at]; left && !l->pool->out_of_memory; left &= left - 1) {
      uint32_t bit = (uint32_t)(at * WORD_BITS) + (uint32_t)__builtin_ctzll(left);
      if (!is_unlisted_tile(s, bit)) continue;
      if (has_tile(&s->fixed, bit)) return false;
      list_piece(s, bit);
    }
  }
  return true;
}

// Lists the pieces in the way of those that are listed. Gives false if one is blocked.
static bool list_pushed(push_search *s, mg_point step) {
  int64_t allowed = s->options->has_limit ? s->options->limit : INT64_MAX;
  for (size_t tile = 0; tile < s->count; tile++) {
    mg_point ahead = cell_of_bit(s->layout, s->list[tile].from);
    if (s->layout->pool->out_of_memory || !step_cell(s->layout, s->wrap, &ahead, step))
      return false;
    uint32_t bit = s->list[tile].to = bit_of_cell(s->layout, ahead);
    if (has_tile(&s->fixed, bit)) return false;
    if (!is_unlisted_tile(s, bit)) continue;
    if (allowed-- == 0) return false;
    list_piece(s, bit);
  }
  return true;
}

// Gives whether there is something to move, and all of it can.
static bool search(push_search *s, const mg_grid *mask, mg_point step) {
  mg_grid pushers;
  const word *bits = grid_start_mask(&pushers, mask, mask, false);
  bool is_free = !s->layout->pool->out_of_memory && list_pushers(s, bits) && list_pushed(s, step);
  grid_release(&pushers);
  return is_free && s->count > 0;
}

// ---- Moving it ----

static bool would_change(const push_search *s, const word *bits) {
  for (const moving_tile *tile = s->list; tile < s->list + s->count; tile++) {
    if (has_bit(bits, tile->from) || has_bit(bits, tile->to)) return true;
  }
  return false;
}

// Adds to `planes` the writable bits of the layer's planes that change, and gives the new end.
static word **edit_changing_planes(const push_search *s, mg_grid *layer, word **planes) {
  cell_reader cells;
  start_reading(&cells, layer);
  for (int k = 0; k < cells.depth; k++) {
    if (!would_change(s, cells.bits[k])) continue;
    *planes++ = layer->is_large ? plane_edit(s->layout, &layer->plane[k])
                                : layer->words + (size_t)k * s->layout->words;
  }
  return planes;
}

static void clear_bit(word *bits, uint32_t bit) {
  bits[bit / WORD_BITS] &= ~((word)1 << bit % WORD_BITS);
}

static void move_bits(const push_search *s, word *bits) {
  moving_tile *end = s->list + s->count;
  for (moving_tile *tile = s->list; tile < end; tile++) {
    tile->digit = has_bit(bits, tile->from);
    clear_bit(bits, tile->from);
  }
  for (const moving_tile *tile = s->list; tile < end; tile++) {
    tile->digit ? set_bit(bits, tile->to) : clear_bit(bits, tile->to);
  }
}

// Making a plane writable can fail but changes no cell, so that is done for all of them first.
static void move_tiles(const push_search *s, mg_grid *grid) {
  word *planes[(1 + MG_MAX_CARRY) * MAX_DEPTH], **end = edit_changing_planes(s, grid, planes);
  for (int i = 0; i < s->options->carry_count; i++) {
    end = edit_changing_planes(s, s->options->carry[i], end);
  }
  if (s->layout->pool->out_of_memory) return;
  for (word **bits = planes; bits < end; bits++) move_bits(s, *bits);
}

// ---- The verb ----

static mg_status validate_push(const mg_grid *grid, const mg_grid *mask, mg_point step,
                               const mg_push_options *o) {
  bool is_step = (step.row || step.col) && llabs(step.row) <= 1 && llabs(step.col) <= 1;
  if (!is_step || (o->has_limit && o->limit < 0)) return MG_BAD_ARGUMENT;
  if (o->shape && (!shape_is_valid(o->shape) || o->link_right || o->link_down)) {
    return MG_BAD_ARGUMENT;
  }
  bool sizes_match = grid_sizes_match(grid, mask) && grid_sizes_match(grid, o->fixed) &&
                     grid_sizes_match(grid, o->kinds) && grid_sizes_match(grid, o->link_right) &&
                     grid_sizes_match(grid, o->link_down);
  return sizes_match ? validate_carry(grid, o->carry, o->carry_count) : MG_SIZE_MISMATCH;
}

// Gives the working memory that it took for them, if any.
static mg_point *choose_joins(push_search *s) {
  static const mg_point right_and_down[] = {{0, 1}, {1, 0}};
  const mg_push_options *o = s->options;
  if (o->kinds && o->shape) {
    mg_point *offsets = joining_offsets(s->layout->pool, o->shape, &s->join_count);
    s->joins = offsets;
    return offsets;
  }
  bool joins_right = o->kinds || o->link_right, joins_down = o->kinds || o->link_down;
  s->joins = right_and_down + !joins_right;
  s->join_count = joins_right + joins_down;
  return NULL;
}

// The readers are large, so this sets the fields one by one and does not zero the rest.
static void start_search(push_search *s, const mg_grid *grid, const mg_push_options *options) {
  s->layout = grid->layout;
  s->wrap = grid->wrap;
  s->options = options;
  start_reading(&s->tiles, grid);
  start_reading(&s->fixed, options->fixed);
  start_reading(&s->kinds, options->kinds);
  start_reading(&s->link_right, options->link_right);
  start_reading(&s->link_down, options->link_down);
  s->is_listed = pool_alloc_zeroed(s->layout->pool, s->layout->words, sizeof(word));
  s->list = pool_alloc(s->layout->pool, MOST_SMALL_CELLS, sizeof *s->list);
  s->count = 0;
  s->room = MOST_SMALL_CELLS;
}

mg_status mg_push(mg_grid *grid, const mg_grid *mask, mg_point step, const mg_push_options *options,
                  bool *moved) {
  static const mg_push_options defaults;
  if (!options) options = &defaults;
  mg_status status = validate_push(grid, mask, step, options);
  if (status != MG_OK) return status;
  mg_pool *pool = grid->layout->pool;
  push_search s;
  start_search(&s, grid, options);
  mg_point *offsets = choose_joins(&s);
  bool moves = search(&s, mask ? mask : grid, step);
  if (moves) move_tiles(&s, grid);
  pool_free(pool, offsets);
  pool_free(pool, s.list);
  pool_free(pool, s.is_listed);
  if (moved) *moved = moves && !pool->out_of_memory;
  return pool_status(pool);
}
