// Pushing chains of tiles, and rigid pieces.
//
// A search from the pushers lists every tile that has to move, and ends early if one cannot. Only
// then is anything written, in place, and only in the planes where those cells have a bit. Apart
// from one look through the mask, the time goes with the number of tiles that move. A route repeats
// the search and the move, and needs no further look since it knows where the pushers went.
#include <stdlib.h>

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
  mg_point *shape_offsets;  // in working memory, or NULL
  const mg_point *joins;    // each leads, either way, to a cell that may be of the same piece
  int join_count;

  word *is_listed;
  moving_tile *list;  // the pushers come first
  size_t pushers, count, room;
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

// Lists the tile that `offset` leads to, if it is of the same piece as the one at `from`.
INLINE void list_if_joined(push_search *s, mg_point cell, mg_point offset) {
  const mg_push_options *o = s->options;
  const cell_reader *links = offset.row ? &s->link_down : &s->link_right;
  bool needs_link = offset.row ? o->link_down : o->link_right;
  bool is_forward = offset.row + offset.col > 0;
  uint32_t from = bit_of_cell(s->layout, cell);
  if (needs_link && is_forward && !has_tile(links, from)) return;
  if (!step_cell(s->layout, s->wrap, &cell, offset)) return;
  uint32_t to = bit_of_cell(s->layout, cell);
  if (needs_link && !is_forward && !has_tile(links, to)) return;
  if (!is_unlisted_tile(s, to) || has_tile(&s->fixed, to)) return;
  int32_t kind = read_cell(&s->kinds, from);
  if (!o->kinds || (kind != 0 && kind == read_cell(&s->kinds, to))) list_tile(s, to);
}

// Lists the rest of the pieces of the tiles from `first` on.
static void complete_pieces(push_search *s, size_t first) {
  for (size_t tile = first; s->join_count > 0 && tile < s->count; tile++) {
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

// Gives false if there is none, or one is fixed.
static bool list_pushers(push_search *s, const mg_grid *mask) {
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
      list_tile(s, bit);
    }
  }
  grid_release(&cells);
  s->pushers = s->count;
  return are_loose && s->count > 0;
}

// Lists all that the pushers would take with them, and gives whether all of it can move.
static bool list_pushed(push_search *s, mg_point step) {
  const layout *l = s->layout;
  int64_t allowed = s->options->has_limit ? s->options->limit : INT64_MAX;
  complete_pieces(s, 0);
  for (size_t tile = 0; tile < s->count && !l->pool->out_of_memory; tile++) {
    mg_point ahead = cell_of_bit(l, s->list[tile].from);
    if (!step_cell(l, s->wrap, &ahead, step)) return false;
    uint32_t bit = s->list[tile].to = bit_of_cell(l, ahead);
    if (has_tile(&s->fixed, bit)) return false;
    if (!is_unlisted_tile(s, bit)) continue;
    if (allowed-- == 0) return false;
    list_tile(s, bit);
    complete_pieces(s, s->count - 1);
  }
  return !l->pool->out_of_memory;
}

static void choose_joins(push_search *s) {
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
  choose_joins(s);
  s->is_listed = pool_alloc_zeroed(s->layout->pool, s->layout->words, sizeof(word));
  s->list = pool_alloc(s->layout->pool, MOST_SMALL_CELLS, sizeof *s->list);
  s->count = 0;
  s->room = MOST_SMALL_CELLS;
}

static mg_status finish_search(const push_search *s) {
  mg_pool *pool = s->layout->pool;
  pool_free(pool, s->shape_offsets);
  pool_free(pool, s->list);
  pool_free(pool, s->is_listed);
  return pool_status(pool);
}

// ---- Moving it ----

static void move_bits(const push_search *s, word *bits) {
  moving_tile *end = s->list + s->count;
  for (moving_tile *tile = s->list; tile < end; tile++) {
    tile->digit = has_bit(bits, tile->from);
    clear_bit(bits, tile->from);
  }
  for (const moving_tile *tile = s->list; tile < end; tile++) {
    clear_bit(bits, tile->to);
    bits[tile->to / WORD_BITS] |= (word)tile->digit << tile->to % WORD_BITS;
  }
}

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

// Making a plane writable can fail but changes no cell, so that is done for all of them first.
static void move_tiles(const push_search *s, mg_grid *grid) {
  word *planes[(1 + MG_MAX_CARRY) * MAX_DEPTH], **end = edit_changing_planes(s, grid, planes);
  for (int i = 0; i < s->options->carry_count; i++) {
    end = edit_changing_planes(s, s->options->carry[i], end);
  }
  if (s->layout->pool->out_of_memory) return;
  for (word **bits = planes; bits < end; bits++) move_bits(s, *bits);
}

// ---- One push ----

static const mg_push_options no_options;

static bool is_step(mg_point step) {
  return (step.row || step.col) && llabs(step.row) <= 1 && llabs(step.col) <= 1;
}

static mg_status validate_push(const mg_grid *grid, const mg_grid *mask, const mg_push_options *o) {
  if (o->has_limit && o->limit < 0) return MG_BAD_ARGUMENT;
  if (o->shape && (!shape_is_valid(o->shape) || o->link_right || o->link_down)) {
    return MG_BAD_ARGUMENT;
  }
  bool sizes_match = grid_sizes_match(grid, mask) && grid_sizes_match(grid, o->fixed) &&
                     grid_sizes_match(grid, o->kinds) && grid_sizes_match(grid, o->link_right) &&
                     grid_sizes_match(grid, o->link_down);
  return sizes_match ? validate_carry(grid, o->carry, o->carry_count) : MG_SIZE_MISMATCH;
}

mg_status mg_push(mg_grid *grid, const mg_grid *mask, mg_point step, const mg_push_options *options,
                  bool *moved) {
  if (!options) options = &no_options;
  mg_status status = is_step(step) ? validate_push(grid, mask, options) : MG_BAD_ARGUMENT;
  if (status != MG_OK) return status;
  push_search s;
  start_search(&s, grid, options);
  bool moves = list_pushers(&s, mask ? mask : grid) && list_pushed(&s, step);
  if (moves) move_tiles(&s, grid);
  status = finish_search(&s);
  if (moved) *moved = moves && status == MG_OK;
  return status;
}

// ---- A route ----

// The grid, its layers, and the kinds and two links, which also have to go with their tiles.
enum { MOST_COPIES = 1 + MG_MAX_CARRY + 3 };

// A later push may run out of memory, so a route works on copies.
typedef struct {
  mg_grid grids[MOST_COPIES];
  word *planes[MOST_COPIES * MAX_DEPTH];
  int count, plane_count;
} working_copies;

// Gives NULL for NULL.
static const mg_grid *add_copy(working_copies *copies, const mg_grid *grid) {
  if (!grid) return NULL;
  mg_grid *copy = &copies->grids[copies->count++];
  grid_start_copy(copy, grid);
  if (grid_edit(copy, copies->planes + copies->plane_count)) copies->plane_count += copy->depth;
  return copy;
}

// Gives the options with the copies in place of their grids.
static mg_push_options start_copies(working_copies *copies, const mg_grid *grid,
                                    mg_push_options o) {
  copies->count = copies->plane_count = 0;
  add_copy(copies, grid);
  for (int i = 0; i < o.carry_count; i++) add_copy(copies, o.carry[i]);
  o.kinds = add_copy(copies, o.kinds);
  o.link_right = add_copy(copies, o.link_right);
  o.link_down = add_copy(copies, o.link_down);
  return o;
}

// Leaves only the pushers in the list, where they now are.
static void restart_search(push_search *s, bool has_moved) {
  for (size_t i = 0; i < s->count; i++) clear_bit(s->is_listed, s->list[i].from);
  s->count = s->pushers;
  for (moving_tile *tile = s->list; tile < s->list + s->count; tile++) {
    if (has_moved) tile->from = tile->to;
    set_bit(s->is_listed, tile->from);
  }
}

static bool push_copies(push_search *s, const working_copies *copies, mg_point step) {
  bool moves = list_pushed(s, step);
  for (int k = 0; moves && k < copies->plane_count; k++) move_bits(s, copies->planes[k]);
  restart_search(s, moves);
  return moves;
}

mg_status mg_push_along(mg_grid *grid, const mg_grid *mask, const mg_point *steps, size_t count,
                        const mg_push_options *options, size_t *moved) {
  if (!options) options = &no_options;
  mg_status status = validate_push(grid, mask, options);
  for (size_t i = 0; i < count; i++) {
    if (!is_step(steps[i])) return MG_BAD_ARGUMENT;
  }
  if (status != MG_OK) return status;
  working_copies copies;
  mg_push_options copied = start_copies(&copies, grid, *options);
  push_search s;
  start_search(&s, copies.grids, &copied);
  size_t made = 0;
  if (list_pushers(&s, mask ? mask : grid)) {
    for (size_t i = 0; i < count; i++) made += push_copies(&s, &copies, steps[i]);
  }
  status = finish_search(&s);
  for (int i = 0; i < copies.count; i++) {
    mg_grid *target = i == 0 ? grid : i <= options->carry_count ? options->carry[i - 1] : NULL;
    grid_finish(target, &copies.grids[i], status);
  }
  if (moved) *moved = status == MG_OK ? made : 0;
  return status;
}
