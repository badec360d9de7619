// The operations of plane.h on a large board, where a plane is a reference to a bitplane. Gates and
// short shifts may stay pending (formula.h), and whatever reads a plane evaluates it.
#ifndef MOONGRID_GRID_STORAGE_LARGE_PLANES_H
#define MOONGRID_GRID_STORAGE_LARGE_PLANES_H

#include "grid/storage/formula.h"
#include "grid/storage/grid.h"
#include "grid/storage/summaries.h"

typedef bitplane *plane;
#define PLANES(grid) ((grid)->plane)

static inline size_t word_index(const layout *l, int row, int col) {
  return (size_t)row * l->stride + (size_t)col / WORD_BITS;
}

// ---- Constants. The first two take no reference ----

static inline plane plane_zero(const layout *l) {
  return l->zero;
}

static inline plane plane_ones(const layout *l) {
  return l->ones;
}

// `rect` lies within the board, and may be empty.
plane plane_rect(layout *l, mg_rect rect);

// ---- Reading ----

// Does no work, and so may be false of an empty plane.
static inline bool plane_is_known_empty(const bitplane *cells) {
  return cells->content == NO_CELLS;
}

void plane_find_content(layout *l, plane cells);

static inline bool plane_any(layout *l, plane cells) {
  if (cells->content == UNKNOWN_CELLS) plane_find_content(l, cells);
  return cells->content != NO_CELLS;
}

// How many cells are set in both planes.
int64_t plane_count(layout *l, plane cells, plane mask);

// How many cells of an evaluated grid are not 0; or -1 if its planes are not tracked, or there is
// no memory for their union.
int64_t tracked_grid_count(const mg_grid *grid);

static inline const word *plane_words(layout *l, const plane *cells) {
  return plane_bits(l, *cells);
}

// ---- Writing ----

// Replaces the NULL of a failed allocation by the all-0 plane, so that the work can go on.
static inline plane plane_or_zero(const layout *l, plane cells) {
  return cells ? cells : plane_retain(l->zero);
}

bool plane_unshare(layout *l, plane *cells);

// Copies `*cells` if it is shared, and gives its bits to write in. Writing must end before any
// other function here reads the plane, since they cache its `content`. NULL when out of memory.
static inline word *plane_edit(layout *l, plane *cells) {
  plane_bits(l, *cells);
  if (plane_is_shared(*cells) && !plane_unshare(l, cells)) return NULL;
  (*cells)->content = UNKNOWN_CELLS;
  drop_version(l, (*cells)->bits);
  return (*cells)->bits;
}

// The same for writing only in `rect`, which may reach past the edges. If the plane is tracked, the
// cost of that and of what follows depends on the rectangle alone.
word *plane_edit_rect(layout *l, plane *cells, mg_rect rect);

// ---- Looking at other cells ----

plane plane_shifted_closed(layout *l, plane cells, int64_t rows, int64_t cols);

// The tiles that equal the cell at an offset within MARGIN, on a closed board.
plane planes_matching(const mg_grid *grid, mg_point offset);

// Only large planes have this. It finds the tiles that equal the cells at all of up to MAX_NEAR
// such offsets, and gives them together with those cells.
plane planes_covering(const mg_grid *grid, const mg_point *near, int count);

// The cells that have one of `cells` among their 4 nearest, or with `corners` their 8. The second
// puts the binary digits of how many in `digits`, and gives their number.
plane plane_nearest(layout *l, plane cells, bool corners, mg_wrap wrap);
int plane_count_nearest(layout *l, plane *digits, plane cells, bool corners, mg_wrap wrap);

#endif
