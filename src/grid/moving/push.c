// Pushing chains of tiles, and rigid pieces.
//
// Nothing is written until a search has found that every tile can move. They are then moved in
// place, and only the rectangle that holds them is made writable. A route repeats the search and
// the move, and needs no further look at the mask since it knows where the pushers went.
#include <stdlib.h>

#include "grid/moving/push_search.h"
#include "grid/ops/carry.h"
#include "grid/storage/plane.h"

// ---- Moving the listed tiles ----

// Takes as many planes as `digits` has bits, or fewer.
INLINE void move_digits(const push_search *s, word *const *planes, int count) {
  moving_tile *end = s->list + s->count;
  for (moving_tile *tile = s->list; tile < end; tile++) {
    size_t at = tile->from / WORD_BITS;
    word cell = (word)1 << tile->from % WORD_BITS, digits = 0;
    for (int k = count; k-- > 0; plane_by_plane()) {
      digits += digits + ((planes[k][at] & cell) != 0);
      planes[k][at] &= ~cell;
    }
    tile->digits = digits;
  }
  for (const moving_tile *tile = s->list; tile < end; tile++) {
    size_t at = tile->to / WORD_BITS;
    word cell = (word)1 << tile->to % WORD_BITS, digits = tile->digits;
    for (int k = 0; k < count; k++, digits >>= 1, plane_by_plane()) {
      planes[k][at] = (planes[k][at] & ~cell) | (cell & -(digits & 1));
    }
  }
}

INLINE void move_bits(const push_search *s, word *const *planes, int count) {
  for (; count > 0; planes += WORD_BITS, count -= WORD_BITS) {
    move_digits(s, planes, count < WORD_BITS ? count : WORD_BITS);
  }
}

static void widen_range(int *least, int *most, int a, int b) {
  if (a < *least) *least = a;
  if (b < *least) *least = b;
  if (a > *most) *most = a;
  if (b > *most) *most = b;
}

// The part of the board within `margin` of the rectangle that the tiles move in.
static mg_rect moving_area(const push_search *s, int margin) {
  mg_point first = s->list->cell, last = first;
  for (const moving_tile *tile = s->list; tile < s->list + s->count; tile++) {
    widen_range(&first.row, &last.row, tile->cell.row, tile->ahead.row);
    widen_range(&first.col, &last.col, tile->cell.col, tile->ahead.col);
  }
  int top = first.row > margin ? first.row - margin : 0;
  int left = first.col > margin ? first.col - margin : 0;
  int bottom = last.row + margin < s->layout->rows ? last.row + margin : s->layout->rows - 1;
  int right = last.col + margin < s->layout->cols ? last.col + margin : s->layout->cols - 1;
  return (mg_rect){top, left, bottom - top + 1, right - left + 1};
}

static bool would_change(const push_search *s, const word *bits) {
  for (const moving_tile *tile = s->list; tile < s->list + s->count; tile++) {
    if (has_bit(bits, tile->from) || has_bit(bits, tile->to)) return true;
  }
  return false;
}

// Adds to `planes` the writable bits of the layer's planes that change, and gives the new end.
static word **edit_changing_planes(const push_search *s, mg_grid *layer, mg_rect area,
                                   word **planes) {
  cell_reader cells;
  start_reading(&cells, layer);
  for (int k = 0; k < cells.depth; k++) {
    if (!would_change(s, cells.bits[k])) continue;
    *planes++ = layer->is_large ? plane_edit_rect(s->layout, &layer->plane[k], area)
                                : layer->words + (size_t)k * s->layout->words;
  }
  return planes;
}

// Making a plane writable can fail but changes no cell, so that is done for all of them first.
static void move_tiles(const push_search *s, mg_grid *grid) {
  mg_rect area = moving_area(s, 0);
  word *planes[(1 + MG_MAX_CARRY) * MAX_DEPTH];
  word **end = edit_changing_planes(s, grid, area, planes);
  for (int i = 0; i < s->options->carry_count; i++) {
    end = edit_changing_planes(s, s->options->carry[i], area, end);
  }
  if (!s->layout->pool->out_of_memory) move_bits(s, planes, (int)(end - planes));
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
  mg_rect writable;  // the part of `planes` that is; empty at first
} working_copies;

// Gives NULL for NULL.
static const mg_grid *add_copy(working_copies *copies, const mg_grid *grid) {
  if (!grid) return NULL;
  mg_grid *copy = &copies->grids[copies->count++];
  grid_start_copy(copy, grid);
  return copy;
}

// Gives the options with the copies in place of their grids.
static mg_push_options start_copies(working_copies *copies, const mg_grid *grid,
                                    mg_push_options o) {
  copies->count = 0;
  copies->writable = (mg_rect){0};
  add_copy(copies, grid);
  for (int i = 0; i < o.carry_count; i++) add_copy(copies, o.carry[i]);
  o.kinds = add_copy(copies, o.kinds);
  o.link_right = add_copy(copies, o.link_right);
  o.link_down = add_copy(copies, o.link_down);
  return o;
}

static bool is_in_rect(mg_rect rect, mg_point cell) {
  return ((unsigned)(cell.row - rect.row) < (unsigned)rect.rows) &
         ((unsigned)(cell.col - rect.col) < (unsigned)rect.cols);
}

static bool tiles_move_within(const push_search *s, mg_rect rect) {
  if (rect.rows == s->layout->rows && rect.cols == s->layout->cols) return true;
  for (const moving_tile *tile = s->list; tile < s->list + s->count; tile++) {
    if (!is_in_rect(rect, tile->cell) || !is_in_rect(rect, tile->ahead)) return false;
  }
  return true;
}

// Takes in the tiles' surroundings too, so that it is seldom needed. False when out of memory.
static bool make_writable(push_search *s, working_copies *copies) {
  enum { SURROUNDINGS = 128 };
  mg_rect area = moving_area(s, SURROUNDINGS);
  copies->writable = (mg_rect){0};
  copies->plane_count = 0;
  for (mg_grid *copy = copies->grids; copy < copies->grids + copies->count; copy++) {
    if (!grid_edit_rect(copy, copies->planes + copies->plane_count, area)) return false;
    copies->plane_count += copy->depth;
  }
  copies->writable = area;
  start_readers(s, copies->grids);
  return true;
}

static bool push_copies(push_search *s, working_copies *copies, mg_point step) {
  bool moves =
      list_pushed(s, step) && (tiles_move_within(s, copies->writable) || make_writable(s, copies));
  if (moves) move_bits(s, copies->planes, copies->plane_count);
  restart_search(s, moves);
  return moves;
}

static void move_one_tile(const working_copies *copies, uint32_t from, uint32_t to) {
  for (int k = 0; k < copies->plane_count; k++, plane_by_plane()) {
    word *bits = copies->planes[k], digit = has_bit(bits, from);
    clear_bit(bits, from);
    clear_bit(bits, to);
    bits[to / WORD_BITS] |= digit << to % WORD_BITS;
  }
}

// Most steps of a route take one tile into an empty cell or against a wall, and need no search.
// Takes such steps from the start of `steps`, adds those that moved to `made`, and gives how many
// there were in all.
static size_t walk_alone(push_search *s, const working_copies *copies, const mg_point *steps,
                         size_t count, size_t *made) {
  const layout *l = s->layout;
  moving_tile walker = *s->list;
  if (s->pushers > 1 || !is_in_rect(copies->writable, walker.cell)) return 0;
  size_t taken = 0;
  for (; taken < count && is_surely_alone(s, walker.cell, walker.from); taken++) {
    mg_point ahead = {walker.cell.row + steps[taken].row, walker.cell.col + steps[taken].col};
    if (!is_in_rect(copies->writable, ahead)) break;
    uint32_t to = bit_of_cell(l, ahead);
    if (has_tile(&s->fixed, to)) continue;
    if (has_tile(&s->tiles, to)) break;
    move_one_tile(copies, walker.from, to);
    walker = (moving_tile){ahead, .from = to};
    ++*made;
  }
  clear_bit(s->is_listed, s->list->from);
  set_bit(s->is_listed, walker.from);
  *s->list = walker;
  return taken;
}

// Gives how many of the pushes were made.
static size_t follow_route(push_search *s, working_copies *copies, const mg_point *steps,
                           size_t count) {
  size_t made = 0;
  for (size_t i = 0; i < count && !s->layout->pool->out_of_memory;) {
    made += push_copies(s, copies, steps[i++]);
    i += walk_alone(s, copies, steps + i, count - i, &made);
  }
  return made;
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
  size_t made = list_pushers(&s, mask ? mask : grid) ? follow_route(&s, &copies, steps, count) : 0;
  status = finish_search(&s);
  for (int i = 0; i < copies.count; i++) {
    mg_grid *target = i == 0 ? grid : i <= options->carry_count ? options->carry[i - 1] : NULL;
    grid_finish(target, &copies.grids[i], status);
  }
  if (moved) *moved = status == MG_OK ? made : 0;
  return status;
}
