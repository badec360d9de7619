// Gravity with diagonal sliding.
//
// In one round each tile moves at most one cell, the rows nearest the floor first. Within a row,
// the tiles that can fall straight do; then those that can go to the preferred side; then those
// that can go to the other. Every move lowers a tile, so the rounds come to an end.
//
// A round visits only the rows where something can move. Also, when a row is empty and nothing is
// fixed above it, all higher rows fall together as one "block". The block's rows are not copied in
// each round: `block_fall` counts how far they have fallen, and a row is moved to its true place
// only when it meets something.
#include <string.h>

#include "grid/gravity/workspace.h"
#include "grid/storage/bitplane.h"

enum { WAYS = 3 };

typedef struct {
  int rows;
  size_t stride;
  int sideways[WAYS];  // in order of priority
  word **planes;
  int count;
  const word *fixed, *inside;
  int first_fixed_row;
  word *vacant, *movers, *leaving;  // scratch rows, with a word of 0 on either side

  bool *may_move;  // by row: it has gained a tile since it was last visited
  int lowest;      // the lowest row that may move, or -1
  int top;         // the first row beneath the block
  int block_fall;  // how far above their true place the block's rows are stored
} slide_state;

static inline size_t row_start(const slide_state *s, int row) {
  return (size_t)row * s->stride;
}

// Word `w` of a row, as seen from `sideways` columns away: bit c is the row's bit c + sideways.
static inline word seen_from(const word *row, size_t w, int sideways) {
  if (sideways > 0) return row[w] >> 1 | row[w + 1] << (WORD_BITS - 1);
  if (sideways < 0) return row[w] << 1 | (row + w)[-1] >> (WORD_BITS - 1);
  return row[w];
}

// Moves the tiles of the row at `at` one row down and `sideways` columns across, where that cell is
// vacant. Gives whether any moved.
static bool move_one_way(const slide_state *s, size_t at, int sideways) {
  const size_t stride = s->stride;
  const word *tiles = s->planes[0] + at, *fixed = s->fixed + at, *inside = s->inside;
  word *restrict vacant = s->vacant, *restrict movers = s->movers, *restrict leaving = s->leaving;
  word any = 0;
  for (size_t w = 0; w < stride; w++)
    vacant[w] = inside[w] & ~tiles[stride + w] & ~fixed[stride + w];
  for (size_t w = 0; w < stride; w++) any |= movers[w] = tiles[w] & seen_from(vacant, w, sideways);
  for (int k = 0; any && k < s->count; k++) {
    word *row = s->planes[k] + at;
    for (size_t w = 0; w < stride; w++) row[w] ^= leaving[w] = row[w] & movers[w];
    for (size_t w = 0; w < stride; w++) row[stride + w] |= seen_from(leaving, w, -sideways);
  }
  return any != 0;
}

static bool visit(slide_state *s, int row) {
  bool moved = false;
  s->may_move[row] = false;
  for (int way = 0; way < WAYS && row + 1 < s->rows; way++) {
    moved |= move_one_way(s, row_start(s, row), s->sideways[way]);
  }
  if (moved) s->may_move[row + 1] = true;
  if (moved && row + 1 > s->lowest) s->lowest = row + 1;
  return moved;
}

// Takes the lowest row out of the block, and moves it to its true place.
static void leave_block(slide_state *s) {
  s->top--;
  for (int k = 0; s->block_fall > 0 && k < s->count; k++) {
    word *lying = s->planes[k] + row_start(s, s->top - s->block_fall);
    memcpy(s->planes[k] + row_start(s, s->top), lying, s->stride * sizeof(word));
    memset(lying, 0, s->stride * sizeof(word));
  }
}

static bool block_can_fall(const slide_state *s) {
  if (s->top >= s->first_fixed_row) return false;
  word tiles = 0;
  const word *row = s->planes[0] + row_start(s, s->top);
  for (size_t w = 0; w < s->stride; w++) tiles |= row[w];
  return tiles == 0;
}

static bool run_round(slide_state *s) {
  int row = s->lowest;
  s->lowest = -1;
  for (bool made_room = false; row >= s->top; row--) {
    made_room = (made_room || s->may_move[row]) && visit(s, row);
  }
  for (; s->top > s->block_fall; visit(s, s->top)) {
    if (block_can_fall(s)) {
      s->top++, s->block_fall++;
      return true;
    }
    leave_block(s);
  }
  return s->lowest >= 0;
}

static int first_fixed_row(const slide_state *s) {
  size_t at = 0;
  while (at < row_start(s, s->rows) && !s->fixed[at]) at++;
  return (int)(at / s->stride);
}

static void run_rounds(slide_state *s, mg_pool *pool, int limit) {
  s->may_move = pool_alloc_zeroed(pool, (size_t)s->rows, sizeof *s->may_move);
  word *scratch = pool_alloc_zeroed(pool, 3 * (s->stride + 1) + 1, sizeof *scratch);
  if (!pool->out_of_memory) {
    s->first_fixed_row = first_fixed_row(s);
    s->vacant = scratch + 1;
    s->movers = s->vacant + s->stride + 1;
    s->leaving = s->movers + s->stride + 1;
    for (int64_t round = 0; (limit == 0 || round < limit) && run_round(s);) round++;
    while (s->top > s->block_fall) leave_block(s);
  }
  pool_free(pool, scratch);
  pool_free(pool, s->may_move);
}

// ---- Small grids, whose rows are spread out so that each starts at a word ----

static word *spread_rows(const layout *l, word *rows, const word *bits) {
  word *next = rows;
  for (mg_point at = {0, 0}; at.row < l->rows; at.row++) {
    for (at.col = 0; at.col < l->cols; at.col += WORD_BITS) *next++ = plane_read_cells(l, bits, at);
  }
  return rows;
}

static void gather_rows(const layout *l, word *bits, const word *rows) {
  memset(bits, 0, l->words * sizeof(word));
  for (mg_point at = {0, 0}; at.row < l->rows; at.row++) {
    for (at.col = 0; at.col < l->cols; at.col += WORD_BITS) plane_put_cells(l, bits, at, *rows++);
  }
}

static void slide_small(slide_state *s, const layout *l, word *const *planes, int limit) {
  size_t words = row_start(s, s->rows);
  word *room = pool_alloc(l->pool, (size_t)(s->count + 2) * words, sizeof *room);
  if (!room) return;
  s->inside = spread_rows(l, room, l->staying_down);
  s->fixed = spread_rows(l, room + words, s->fixed);
  for (int k = 0; k < s->count; k++)
    s->planes[k] = spread_rows(l, room + (size_t)(k + 2) * words, planes[k]);
  run_rounds(s, l->pool, limit);
  for (int k = 0; k < s->count; k++) gather_rows(l, planes[k], s->planes[k]);
  pool_free(l->pool, room);
}

static void slide(workspace *ws, int side, int limit) {
  const layout *l = ws->layout;
  word *planes[MAX_WORKSPACE_PLANES], *spread[MAX_WORKSPACE_PLANES];
  slide_state s = {.rows = l->rows, .sideways = {0, side, -side}, .lowest = -1, .top = l->rows};
  s.count = workspace_edit(ws, planes);
  s.fixed = ws->fixed.bits;
  s.planes = l->small_words ? spread : planes;
  s.stride = l->small_words ? padded_cols((size_t)l->cols) / WORD_BITS : l->stride;
  s.inside = l->small_words ? NULL : l->ones->bits;
  l->small_words ? slide_small(&s, l, planes, limit) : run_rounds(&s, l->pool, limit);
}

mg_status mg_slide(mg_grid *grid, const mg_fall *fall, mg_direction prefer) {
  if (!IS_UP_TO(MG_RIGHT, prefer)) return MG_BAD_ARGUMENT;
  if (fall->holes || is_vertical(fall->direction) == is_vertical(prefer)) return MG_BAD_ARGUMENT;
  workspace ws;
  mg_status status = validate_fall(grid, fall);
  if (status == MG_OK) status = workspace_start(&ws, grid, fall, MG_DOWN);
  if (status != MG_OK) return status;
  slide(&ws, prefer == MG_LEFT || prefer == MG_UP ? -1 : 1, fall->limit);
  return workspace_finish(&ws, grid, fall, MG_OK);
}
