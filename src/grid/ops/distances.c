// The fewest moves from seeds, breadth first.
//
// The search has a byte for each cell, with a margin round the board, so a move is one addition and
// one test. Moves that would need a wider margin are left to cheapest.c.
#include <stdlib.h>
#include <string.h>

#include "grid/ops/shape.h"
#include "grid/storage/cells.h"

enum { LONGEST_MOVE = 2, MOST_MOVES = (2 * LONGEST_MOVE + 1) * (2 * LONGEST_MOVE + 1) };

// A cell is FREE while it is open and not yet reached. The margin is BLOCKED if no edge wraps.
enum { BLOCKED, FREE, PAST_EDGE };

// A place is an index in `state` and `distance`.
typedef struct {
  layout *layout;
  mg_wrap wrap;
  int margin, move_count;
  ptrdiff_t width;  // of a row with its margins
  ptrdiff_t moves[MOST_MOVES];
  bool is_cross;
  uint8_t *state;
  int32_t *distance;       // -1 until reached
  uint32_t *front, *next;  // the places that are equally far, and those one move further
} search;

static inline ptrdiff_t place_of(const search *s, mg_point cell) {
  return (cell.row + s->margin) * s->width + cell.col + s->margin;
}

// ---- Starting ----

// False if the shape is too large for this search.
static bool set_moves(search *s, const mg_shape *shape) {
  mg_point offsets[MOST_MOVES], offset;
  for (int cursor = 0; mg_shape_next(shape, &cursor, &offset);) {
    if (abs(offset.row) > s->margin) s->margin = abs(offset.row);
    if (abs(offset.col) > s->margin) s->margin = abs(offset.col);
    if (s->margin > LONGEST_MOVE || s->move_count == MOST_MOVES) return false;
    offsets[s->move_count++] = offset;
  }
  s->width = s->layout->cols + 2 * s->margin;
  for (int i = 0; i < s->move_count; i++) s->moves[i] = offsets[i].row * s->width + offsets[i].col;
  bool corners;
  s->is_cross = shape_is_nearest(shape, &corners) && !corners;
  return true;
}

// Each row is followed by its right margin and the left one of the next row.
static void set_states(const search *s, const mg_grid *open) {
  const layout *l = s->layout;
  int beyond = s->wrap == MG_CLOSED ? BLOCKED : PAST_EDGE;
  size_t corner = (size_t)place_of(s, (mg_point){0, 0});
  uint8_t *cells = s->state + corner;
  memset(s->state, beyond, corner);
  for (int row = 0; row < l->rows; row++, cells += s->width) {
    grid_get_row_bytes(open, row, cells);
    memset(cells + l->cols, beyond, row + 1 < l->rows ? 2 * (size_t)s->margin : corner);
  }
}

// Lists the places of a plane's cells in `front`, and gives how many there are.
static size_t list_places(const search *s, const word *cells) {
  const layout *l = s->layout;
  size_t count = 0;
  for (mg_point first = {0, 0}; first.row < l->rows; first.row++) {
    for (first.col = 0; first.col < l->cols; first.col += WORD_BITS) {
      for (word rest = plane_read_word(l, cells, first); rest; rest &= rest - 1)
        s->front[count++] = (uint32_t)(place_of(s, first) + __builtin_ctzll(rest));
    }
  }
  return count;
}

// ---- The search ----

static inline word eight_states(const uint8_t *first) {
  word states;
  memcpy(&states, first, sizeof states);
  return states;
}

// Goes along a row, by `ahead` of 1 or -1, eight cells at a time while no other way opens.
INLINE ptrdiff_t follow_row(const search *s, ptrdiff_t at, ptrdiff_t ahead, int32_t *far) {
  const word all_free = ~(word)0 / UINT8_MAX * FREE;
  for (ptrdiff_t down = s->width; at >= 8; at += 8 * ahead, *far += 8) {
    uint8_t *passed = s->state + (ahead > 0 ? at : at - 7), *entered = passed + ahead;
    if (eight_states(entered) != all_free) break;
    if (eight_states(passed - down) | eight_states(passed + down)) break;
    memset(entered, BLOCKED, 8);
    for (int32_t i = 0, first = *far; i < 8; i++) s->distance[at + i * ahead] = first + i;
  }
  return at;
}

// Walks from the one cell of a front for as long as there is just one way on, and gives where it
// stopped. In a winding corridor that is most of the search, and needs no lists.
static inline ptrdiff_t follow_corridor(const search *s, ptrdiff_t at, int32_t *far) {
  uint8_t *state = s->state;
  int32_t *distance = s->distance, reached = *far;
  ptrdiff_t down = s->width;
  while (state[at - down] + state[at - 1] + state[at + 1] + state[at + down] == FREE) {
    ptrdiff_t ahead = state[at - down] ? -down : state[at + down] ? down : state[at + 1] ? 1 : -1;
    ptrdiff_t aside = ahead == 1 || ahead == -1 ? down : 1;
    if (ahead == 1) at = follow_row(s, at, 1, &reached);
    if (ahead == -1) at = follow_row(s, at, -1, &reached);
    while (state[at + ahead] > (state[at - aside] | state[at + aside])) {
      distance[at] = reached++;
      at += ahead;
      state[at] = BLOCKED;
    }
  }
  *far = reached;
  return at;
}

// The place on the board that one in the margin stands for; or, past a closed edge, the same place.
static ptrdiff_t round_edge(const search *s, ptrdiff_t at) {
  uint32_t place = (uint32_t)at, width = (uint32_t)s->width;
  mg_point offset = {(int)(place / width) - s->margin, (int)(place % width) - s->margin};
  mg_point cell = {0, 0};
  return step_cell(s->layout, s->wrap, &cell, offset) ? place_of(s, cell) : at;
}

// Gives a number above every distance. Being inlined, this is compiled once more with the moves of
// the usual search as constants.
INLINE int32_t spread(const search *s, size_t count, const ptrdiff_t *moves, int move_count,
                      bool is_closed_cross) {
  uint8_t *state = s->state;
  int32_t *distance = s->distance, far = 0;
  for (uint32_t *front = s->front, *next = s->next; count > 0; far++) {
    if (is_closed_cross && count == 1) front[0] = (uint32_t)follow_corridor(s, front[0], &far);
    size_t next_count = 0;
    for (size_t i = 0; i < count; i++) {
      ptrdiff_t at = front[i];
      distance[at] = far;
      for (int k = 0; k < move_count; k++) {
        ptrdiff_t to = at + moves[k];
        if (state[to] == BLOCKED) continue;
        if (!is_closed_cross && state[to] == PAST_EDGE) {
          to = round_edge(s, to);
          if (state[to] != FREE) continue;
        }
        state[to] = BLOCKED;
        next[next_count++] = (uint32_t)to;
      }
    }
    uint32_t *spent = front;
    front = next, next = spent, count = next_count;
  }
  return far;
}

static int32_t find_distances(const search *s, const word *seeds) {
  size_t count = list_places(s, seeds);
  for (size_t i = 0; i < count; i++) s->state[s->front[i]] = BLOCKED;
  return s->is_cross && s->wrap == MG_CLOSED
             ? spread(s, count, (ptrdiff_t[]){-s->width, -1, 1, s->width}, 4, true)
             : spread(s, count, s->moves, s->move_count, false);
}

// ---- The result ----

// The seeds that are not open are not reached.
static void forget_closed_seeds(const search *s, const word *seeds, const word *open) {
  const layout *l = s->layout;
  for (size_t at = 0; at < l->words; at++) {
    for (word rest = seeds[at] & ~open[at]; rest; rest &= rest - 1) {
      size_t bit = at * WORD_BITS + (size_t)__builtin_ctzll(rest);
      s->distance[place_of(s, (mg_point){(int)(bit / l->pitch), (int)(bit % l->pitch)})] = -1;
    }
  }
}

// Unlike cells_commit, this needs no pass to close up the margins, and none to find the depth.
static void pack_distances(mg_grid *result, const search *s, int32_t bound) {
  const layout *l = s->layout;
  word *bits[MAX_DEPTH], lone[CELL_BITS], *lone_bits[CELL_BITS];
  grid_widen(result, width_of_number(~bound));
  if (!grid_edit(result, bits)) return;
  for (int k = 0; k < result->depth; k++) lone_bits[k] = &lone[k];
  for (mg_point first = {0, 0}; first.row < l->rows; first.row++) {
    for (first.col = 0; first.col < l->cols; first.col += WORD_BITS) {
      const int32_t *cells = s->distance + place_of(s, first);
      if (result->is_large && first.col + WORD_BITS <= l->cols) {
        l->kernels->pack(bits, result->depth, bit_index(l, first) / WORD_BITS, cells);
        continue;
      }
      l->kernels->pack(lone_bits, result->depth, 0, cells);
      for (int k = 0; k < result->depth; k++) plane_put_cells(l, bits[k], first, lone[k]);
    }
  }
}

static mg_status search_with_margin(mg_grid *out, search *s, const mg_grid *seeds,
                                    const mg_grid *within) {
  layout *l = s->layout;
  // Rows are unpacked and packed 64 cells at a time.
  size_t room = (size_t)((l->rows + 2 * s->margin) * s->width) + WORD_BITS;
  s->state = pool_alloc(l->pool, room, sizeof *s->state);
  s->distance = pool_alloc(l->pool, room, sizeof *s->distance);
  s->front = pool_alloc(l->pool, cell_count(l), sizeof *s->front);
  s->next = pool_alloc(l->pool, cell_count(l), sizeof *s->next);
  mg_grid seed_mask, open_mask;
  const word *sources = grid_start_mask(&seed_mask, seeds, seeds, false);
  const word *open = grid_start_mask(&open_mask, seeds, within, true);
  mg_grid result;
  grid_start(&result, l, s->wrap);
  if (s->state && s->distance && s->front && s->next) {
    set_states(s, &open_mask);
    memset(s->distance, -1, room * sizeof *s->distance);
    int32_t bound = find_distances(s, sources);
    forget_closed_seeds(s, sources, open);
    pack_distances(&result, s, bound);
  }
  grid_release(&open_mask);
  grid_release(&seed_mask);
  pool_free(l->pool, s->next);
  pool_free(l->pool, s->front);
  pool_free(l->pool, s->distance);
  pool_free(l->pool, s->state);
  return grid_commit(out, &result);
}

static mg_status search_by_costs(mg_grid *out, const mg_grid *seeds, const mg_grid *within,
                                 const mg_shape *shape) {
  mg_pool *pool = seeds->layout->pool;
  mg_path_move *moves = pool_alloc(pool, (size_t)shape_room(shape), sizeof *moves);
  if (!moves) return pool_status(pool);
  int count = 0;
  mg_point offset;
  for (int cursor = 0; mg_shape_next(shape, &cursor, &offset);)
    moves[count++] = (mg_path_move){offset, .cost.number = 1};
  mg_status status = mg_path_costs(out, seeds, within, moves, count);
  pool_free(pool, moves);
  return status;
}

mg_status mg_distances(mg_grid *out, const mg_grid *seeds, const mg_grid *within,
                       const mg_shape *shape) {
  shape = shape_or_cross(shape);
  if (!shape_is_valid(shape)) return MG_BAD_ARGUMENT;
  if (!grid_sizes_match(seeds, within)) return MG_SIZE_MISMATCH;
  search s = {.layout = seeds->layout, .wrap = joint_wrap(seeds, within)};
  return set_moves(&s, shape) ? search_with_margin(out, &s, seeds, within)
                              : search_by_costs(out, seeds, within, shape);
}
