// Straight gravity.
//
// A tile falls as many cells as there are gaps beneath it, down to the floor or a fixed cell.
// Moving every tile by the lowest binary digit of its distance, then by the next and so on, never
// makes two collide, so a fall of any length takes a logarithmic number of passes over whole
// planes.
//
// The digits need no counters. The lowest is the parity of the gaps beneath. Keeping every second
// gap halves each count, and the parity of what is left is the next digit. Nor do the digits have
// to travel with the tiles: a tile that has moved by the low digits has passed at most that many
// gaps, so the count at its new place has the same high digits.
//
// Holes, a limit and merging break that argument, and go line by line instead.
#include <string.h>

#include "grid/gravity/workspace.h"

static void copy_strip(word *to, size_t to_stride, const word *from, size_t from_stride, int rows) {
  for (size_t row = 0; row < (size_t)rows; row++) {
    memcpy(to + row * to_stride, from + row * from_stride, BLOCK_WORDS * sizeof(word));
  }
}

// On a board that is too large for the cache, the rows of a column lie far apart, and each digit
// would fetch them anew. So one strip of columns after another falls in a copy, where they adjoin.
// The last strip overlaps the one before it.
static void fall_by_strips(const frame *f, const fall_job *job) {
  size_t words = (size_t)f->rows * BLOCK_WORDS;
  word *room = pool_alloc(f->pool, ((size_t)job->count + 2) * words + BLOCK_WORDS, sizeof(word));
  if (!room) return;
  word *planes[MAX_PILE_PLANES], *gaps = room + -((uintptr_t)room / sizeof(word)) % BLOCK_WORDS;
  for (int k = 0; k < job->count; k++) planes[k] = gaps + (size_t)(k + 2) * words;
  fall_job strip = {planes,       job->count, gaps,
                    gaps + words, f->rows,    BLOCK_WORDS * WORD_BITS,
                    BLOCK_WORDS,  words,      job->direction};
  for (size_t next = 0; next < f->stride; next += BLOCK_WORDS) {
    size_t w = next + BLOCK_WORDS < f->stride ? next : f->stride - BLOCK_WORDS;
    copy_strip(gaps, BLOCK_WORDS, job->gaps + w, f->stride, f->rows);
    copy_strip(gaps + words, BLOCK_WORDS, job->fixed + w, f->stride, f->rows);
    for (int k = 0; k < job->count; k++)
      copy_strip(planes[k], BLOCK_WORDS, job->planes[k] + w, f->stride, f->rows);
    f->kernels->fall(&strip);
    copy_strip(job->gaps + w, f->stride, gaps, BLOCK_WORDS, f->rows);
    for (int k = 0; k < job->count; k++)
      copy_strip(job->planes[k] + w, f->stride, planes[k], BLOCK_WORDS, f->rows);
  }
  pool_free(f->pool, room);
}

// `planes` are all that moves, with the tiles first, and `gaps` is used up.
static void run_fall(frame *f, word *const *planes, int count, word *gaps, const word *fixed,
                     mg_direction direction) {
  fall_job job = {.planes = planes,
                  .count = count,
                  .gaps = gaps,
                  .fixed = fixed,
                  .rows = f->rows,
                  .cols = f->cols,
                  .stride = f->stride,
                  .n = f->words,
                  .direction = direction};
  enum { LARGE = 1 << 17 };
  if (f->pool->starved) return;
  if (f->words >= LARGE && f->stride >= 2 * (size_t)BLOCK_WORDS) {
    fall_by_strips(f, &job);
  } else {
    f->kernels->fall(&job);
  }
}

static void fall_by_digits(pile *p, mg_direction direction) {
  frame *f = p->frame;
  bitplane *gaps = plane_gate(f, ~(GATE_A | GATE_B), p->tiles, p->fixed, f->zero);
  if (plane_any(f, gaps)) {
    word *planes[MAX_PILE_PLANES], *gap_bits = plane_edit(f, &gaps);
    int count = pile_edit(p, planes);
    run_fall(f, planes, count, gap_bits, p->fixed->bits, direction);
  }
  plane_release(f, gaps);
}

static bool carries_nothing(const mg_fall *fall) {
  for (int i = 0; i < fall->carry_count; i++) {
    if (fall->carry[i]->depth > 0) return false;
  }
  return true;
}

// The usual case needs no pile: nothing is carried or turned, and once all planes are at hand
// nothing can fail.
static mg_status fall_in_place(mg_grid *grid, const mg_fall *fall) {
  frame *f = grid->frame;
  bitplane *fixed = mask_plane(fall->fixed, f->zero), *tiles = plane_new(f), *gaps = plane_new(f);
  word *planes[1 + MAX_DEPTH];
  if (tiles && gaps && grid_edit(grid, planes + 1)) {
    planes[0] = tiles->bits;
    const word *fixed_bits = plane_bits(f, fixed);
    if (f->kernels->survey(planes, 1 + grid->depth, gaps->bits, fixed_bits, f->ones->bits,
                           f->words)) {
      run_fall(f, planes, 1 + grid->depth, gaps->bits, fixed_bits, fall->direction);
    }
  }
  plane_release(f, gaps);
  plane_release(f, tiles);
  plane_release(f, fixed);
  return pool_status(f->pool);
}

// The digits work along either vertical direction, which spares a flip.
static mg_direction nearest_vertical(mg_direction direction) {
  return direction == MG_UP || direction == MG_LEFT ? MG_UP : MG_DOWN;
}

typedef struct {
  const pile *pile;
  int limit;
  const int32_t *values;  // NULL unless merging
  word *merged;
  int32_t *moves;
  int *places;  // the columns of this row where a tile can rest, since the last fixed cell
} line_fall;

// Lets one row fall to the left.
static void fall_in_row(const line_fall *fall, int row) {
  const pile *p = fall->pile;
  const frame *f = p->frame;
  int32_t start = cell_index(f, (mg_point){row, 0}), *moves = fall->moves + start;
  int seen = 0, taken = 0;
  int32_t unmerged = 0;  // the value of the last tile placed, if it may still merge
  for (mg_point cell = {row, 0}; cell.col < f->cols; cell.col++) {
    if (plane_has(f, p->fixed->bits, cell)) {
      seen = taken = unmerged = 0;
      continue;
    }
    if (plane_has(f, p->holes->bits, cell)) continue;
    fall->places[seen++] = cell.col;
    moves[cell.col] = NOTHING;
    if (!plane_has(f, p->tiles->bits, cell)) continue;
    int32_t value = fall->values ? fall->values[start + cell.col] : 0;
    if (unmerged != 0 && value == unmerged) {
      plane_put(f, fall->merged, (mg_point){row, fall->places[taken - 1]});
      unmerged = 0;
      continue;
    }
    if (fall->limit > 0 && seen - 1 - fall->limit > taken) taken = seen - 1 - fall->limit;
    moves[fall->places[taken++]] = start + cell.col;
    unmerged = value;
  }
}

static mg_status fall_by_rows(pile *p, line_fall fall) {
  const frame *f = p->frame;
  fall.pile = p;
  fall.moves = pile_new_moves(p);
  fall.places = pool_alloc(f->pool, (size_t)f->cols, sizeof *fall.places);
  for (int row = 0; !f->pool->starved && row < f->rows; row++) fall_in_row(&fall, row);
  pool_free(f->pool, fall.places);
  return pile_apply_moves(p, fall.moves);
}

mg_status mg_gravity(mg_grid *grid, const mg_fall *fall) {
  bool plain = fall->limit == 0 && !fall->holes;
  mg_direction floor = !plain                     ? MG_LEFT
                       : grid->frame->stride == 1 ? fall->direction
                                                  : nearest_vertical(fall->direction);
  mg_status status = fall_status(grid, fall);
  if (status != MG_OK) return status;
  if (plain && floor == fall->direction && carries_nothing(fall)) return fall_in_place(grid, fall);
  pile p;
  status = pile_start(&p, grid, fall, floor);
  if (status != MG_OK) return status;
  if (plain) {
    fall_by_digits(&p, floor);
  } else {
    status = fall_by_rows(&p, (line_fall){.limit = fall->limit});
  }
  return pile_finish(&p, grid, fall, status);
}

mg_status mg_merge(mg_grid *grid, const mg_fall *fall, mg_grid *merged) {
  if (fall->limit != 0 || !can_receive(merged, grid->frame)) return MG_BAD_ARGUMENT;
  pile p;
  mg_status status = pile_start(&p, grid, fall, MG_LEFT);
  if (status != MG_OK) return status;
  mg_grid *tiles = &p.layers[0], sums;
  grid_start(&sums, p.frame, tiles->wrap);
  sums.plane[sums.depth++] = plane_or_zero(p.frame, plane_blank(p.frame));
  int32_t *values = cells_of(tiles);
  status = fall_by_rows(&p, (line_fall){.values = values, .merged = sums.plane[0]->bits});
  pool_free(p.frame->pool, values);
  if (status == MG_OK) status = mg_add(tiles, &sums, (mg_value){.grid = tiles});
  if (status == MG_OK) status = pile_turn_back(&p, &sums, &sums);
  return grid_finish(merged, &sums, pile_finish(&p, grid, fall, status));
}

// A row that holds any tile falls as if it were full.
mg_status mg_close_up(mg_grid *grid, const mg_fall *fall) {
  if (fall->limit != 0 || fall->fixed || fall->holes) return MG_BAD_ARGUMENT;
  mg_direction floor = nearest_vertical(fall->direction);
  pile p;
  mg_status status = pile_start(&p, grid, fall, floor);
  if (status != MG_OK) return status;
  frame *f = p.frame;
  word *tiles = plane_edit(f, &p.tiles);
  for (int row = 0; tiles && row < f->rows; row++) {
    word *line = tiles + word_index(f, row, 0), any = 0;
    for (size_t w = 0; w < f->stride; w++) any |= line[w];
    row_set_range(line, 0, f->cols, any != 0);
  }
  fall_by_digits(&p, floor);
  return pile_finish(&p, grid, fall, MG_OK);
}
