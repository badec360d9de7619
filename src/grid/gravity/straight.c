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
// would fetch them from memory again. So each strip of columns is copied to a compact buffer, falls
// there, and is copied back. The last strip overlaps the one before it.
static void fall_by_strips(const layout *l, const fall_job *job) {
  size_t words = (size_t)l->rows * BLOCK_WORDS;
  word *room = pool_alloc(l->pool, ((size_t)job->count + 2) * words + BLOCK_WORDS, sizeof(word));
  if (!room) return;
  word *planes[MAX_WORKSPACE_PLANES],
      *gaps = room + -((uintptr_t)room / sizeof(word)) % BLOCK_WORDS;
  for (int k = 0; k < job->count; k++) planes[k] = gaps + (size_t)(k + 2) * words;
  fall_job strip = {planes,       job->count, gaps,
                    gaps + words, l->rows,    BLOCK_WORDS * WORD_BITS,
                    BLOCK_WORDS,  words,      job->direction};
  for (size_t next = 0; next < l->stride; next += BLOCK_WORDS) {
    size_t w = next + BLOCK_WORDS < l->stride ? next : l->stride - BLOCK_WORDS;
    copy_strip(gaps, BLOCK_WORDS, job->gaps + w, l->stride, l->rows);
    copy_strip(gaps + words, BLOCK_WORDS, job->fixed + w, l->stride, l->rows);
    for (int k = 0; k < job->count; k++)
      copy_strip(planes[k], BLOCK_WORDS, job->planes[k] + w, l->stride, l->rows);
    l->kernels->fall(&strip);
    copy_strip(job->gaps + w, l->stride, gaps, BLOCK_WORDS, l->rows);
    for (int k = 0; k < job->count; k++)
      copy_strip(job->planes[k] + w, l->stride, planes[k], BLOCK_WORDS, l->rows);
  }
  pool_free(l->pool, room);
}

// `planes` and `gaps` are as in fall_job.
static void run_fall(layout *l, word *const *planes, int count, word *gaps, const word *fixed,
                     mg_direction direction) {
  fall_job job = {.planes = planes,
                  .count = count,
                  .gaps = gaps,
                  .fixed = fixed,
                  .rows = l->rows,
                  .cols = l->cols,
                  .stride = l->stride,
                  .n = l->words,
                  .direction = direction};
  enum { LARGE = 1 << 17 };
  if (l->pool->out_of_memory) return;
  if (l->words >= LARGE && l->stride >= 2 * (size_t)BLOCK_WORDS) {
    fall_by_strips(l, &job);
  } else {
    l->kernels->fall(&job);
  }
}

static void fall_by_digits(workspace *ws, mg_direction direction) {
  layout *l = ws->layout;
  bitplane *gaps = plane_gate(l, ~(GATE_A | GATE_B), ws->tiles, ws->fixed, l->zero);
  if (plane_any(l, gaps)) {
    word *planes[MAX_WORKSPACE_PLANES], *gap_bits = plane_edit(l, &gaps);
    int count = workspace_edit(ws, planes);
    run_fall(l, planes, count, gap_bits, ws->fixed->bits, direction);
  }
  plane_release(l, gaps);
}

static bool carries_nothing(const mg_fall *fall) {
  for (int i = 0; i < fall->carry_count; i++) {
    if (fall->carry[i]->depth > 0) return false;
  }
  return true;
}

// The usual case needs no workspace: nothing is carried or reoriented, and once all the planes are
// allocated nothing can fail.
static mg_status fall_in_place(mg_grid *grid, const mg_fall *fall) {
  layout *l = grid->layout;
  bitplane *fixed = mask_plane(fall->fixed, l->zero), *tiles = plane_new(l), *gaps = plane_new(l);
  word *planes[1 + MAX_DEPTH];
  if (tiles && gaps && grid_edit(grid, planes + 1)) {
    planes[0] = tiles->bits;
    const word *fixed_bits = plane_bits(l, fixed);
    if (l->kernels->find_gaps(planes, 1 + grid->depth, gaps->bits, fixed_bits, l->ones->bits,
                              l->words)) {
      run_fall(l, planes, 1 + grid->depth, gaps->bits, fixed_bits, fall->direction);
    }
  }
  plane_release(l, gaps);
  plane_release(l, tiles);
  plane_release(l, fixed);
  return pool_status(l->pool);
}

// The kernel can fall both up and down, so choosing the matching one saves a flip.
static mg_direction nearest_vertical(mg_direction direction) {
  return direction == MG_UP || direction == MG_LEFT ? MG_UP : MG_DOWN;
}

typedef struct {
  const workspace *workspace;
  int limit;
  const int32_t *values;  // NULL unless merging
  word *merged;
  int32_t *moves;
  int *places;  // the columns of this row where a tile can rest, since the last fixed cell
} line_fall;

// Lets one row fall to the left.
static void fall_in_row(const line_fall *fall, int row) {
  const workspace *ws = fall->workspace;
  const layout *l = ws->layout;
  int32_t start = cell_index(l, (mg_point){row, 0}), *moves = fall->moves + start;
  int seen = 0, taken = 0;
  int32_t unmerged = 0;  // the value of the last tile placed, if it may still merge
  for (mg_point cell = {row, 0}; cell.col < l->cols; cell.col++) {
    if (plane_has(l, ws->fixed->bits, cell)) {
      seen = taken = unmerged = 0;
      continue;
    }
    if (plane_has(l, ws->holes->bits, cell)) continue;
    fall->places[seen++] = cell.col;
    moves[cell.col] = NOTHING;
    if (!plane_has(l, ws->tiles->bits, cell)) continue;
    int32_t value = fall->values ? fall->values[start + cell.col] : 0;
    if (unmerged != 0 && value == unmerged) {
      plane_put(l, fall->merged, (mg_point){row, fall->places[taken - 1]});
      unmerged = 0;
      continue;
    }
    if (fall->limit > 0 && seen - 1 - fall->limit > taken) taken = seen - 1 - fall->limit;
    moves[fall->places[taken++]] = start + cell.col;
    unmerged = value;
  }
}

static mg_status fall_by_rows(workspace *ws, line_fall fall) {
  const layout *l = ws->layout;
  fall.workspace = ws;
  fall.moves = workspace_new_moves(ws);
  fall.places = pool_alloc(l->pool, (size_t)l->cols, sizeof *fall.places);
  for (int row = 0; !l->pool->out_of_memory && row < l->rows; row++) fall_in_row(&fall, row);
  pool_free(l->pool, fall.places);
  return workspace_apply_moves(ws, fall.moves);
}

mg_status mg_gravity(mg_grid *grid, const mg_fall *fall) {
  bool plain = fall->limit == 0 && !fall->holes;
  mg_direction floor = !plain                      ? MG_LEFT
                       : grid->layout->stride == 1 ? fall->direction
                                                   : nearest_vertical(fall->direction);
  mg_status status = validate_fall(grid, fall);
  if (status != MG_OK) return status;
  if (plain && floor == fall->direction && carries_nothing(fall)) return fall_in_place(grid, fall);
  workspace ws;
  status = workspace_start(&ws, grid, fall, floor);
  if (status != MG_OK) return status;
  if (plain) {
    fall_by_digits(&ws, floor);
  } else {
    status = fall_by_rows(&ws, (line_fall){.limit = fall->limit});
  }
  return workspace_finish(&ws, grid, fall, status);
}

mg_status mg_merge(mg_grid *grid, const mg_fall *fall, mg_grid *merged) {
  if (fall->limit != 0 || !can_receive(merged, grid->layout)) return MG_BAD_ARGUMENT;
  workspace ws;
  mg_status status = workspace_start(&ws, grid, fall, MG_LEFT);
  if (status != MG_OK) return status;
  mg_grid *tiles = &ws.layers[0], sums;
  grid_start(&sums, ws.layout, tiles->wrap);
  sums.plane[sums.depth++] = plane_or_zero(ws.layout, plane_blank(ws.layout));
  int32_t *values = cells_of(tiles);
  status = fall_by_rows(&ws, (line_fall){.values = values, .merged = sums.plane[0]->bits});
  pool_free(ws.layout->pool, values);
  if (status == MG_OK) status = mg_add(tiles, &sums, (mg_value){.grid = tiles});
  if (status == MG_OK) status = workspace_orient_back(&ws, &sums, &sums);
  return grid_finish(merged, &sums, workspace_finish(&ws, grid, fall, status));
}

// A row that holds any tile falls as if it were full.
mg_status mg_close_up(mg_grid *grid, const mg_fall *fall) {
  if (fall->limit != 0 || fall->fixed || fall->holes) return MG_BAD_ARGUMENT;
  mg_direction floor = nearest_vertical(fall->direction);
  workspace ws;
  mg_status status = workspace_start(&ws, grid, fall, floor);
  if (status != MG_OK) return status;
  layout *l = ws.layout;
  word *tiles = plane_edit(l, &ws.tiles);
  for (int row = 0; tiles && row < l->rows; row++) {
    word *line = tiles + word_index(l, row, 0), any = 0;
    for (size_t w = 0; w < l->stride; w++) any |= line[w];
    row_set_range(line, 0, l->cols, any != 0);
  }
  fall_by_digits(&ws, floor);
  return workspace_finish(&ws, grid, fall, MG_OK);
}
