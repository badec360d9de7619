// Readies a large grid for the kernel that lets tiles fall, by the method of straight.h.
#include "grid/gravity/large_falls.h"

#include <string.h>

#include "grid/gravity/lines.h"
#include "grid/gravity/workspace.h"
#include "grid/storage/plane.h"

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
  if (is_vertical(direction) && l->words >= LARGE && l->stride >= 2 * (size_t)BLOCK_WORDS) {
    fall_by_strips(l, &job);
  } else {
    l->kernels->fall(&job);
  }
}

static void fall_by_digits(workspace *ws, mg_direction direction) {
  word *planes[MAX_WORKSPACE_PLANES], *gaps;
  if (!mg_any(&ws->gaps.grid) || !grid_edit(&ws->gaps.grid, &gaps)) return;
  int count = workspace_edit(ws, planes);
  run_fall(ws->layout, planes, count, gaps, ws->fixed.bits, direction);
}

// The usual case needs no workspace: nothing is carried, and once all the planes are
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

mg_status fall_straight(mg_grid *grid, const mg_fall *fall) {
  if (fall->limit > 0) return fall_by_lines(grid, fall);
  if (carries_nothing(fall)) return fall_in_place(grid, fall);
  workspace ws;
  mg_status status = workspace_start(&ws, grid, fall, fall->direction);
  if (status != MG_OK) return status;
  fall_by_digits(&ws, fall->direction);
  return workspace_finish(&ws, grid, fall, MG_OK);
}
