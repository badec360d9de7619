// A grid as a list of words: a header that gives its size, depth, sign and wrap, and then each
// plane. Two grids of one pool have the same words exactly when they have the same cells and wrap.
#ifndef MOONGRID_GRID_STORAGE_FLAT_H
#define MOONGRID_GRID_STORAGE_FLAT_H

#include <string.h>

#include "grid/storage/grid.h"

// Where each field is in the header.
enum { FLAT_DEPTH = 0, FLAT_SIGNED = 6, FLAT_WRAP = 8, FLAT_ROWS = 16, FLAT_COLS = 40 };

// Drops the planes that the values do not need, and gives the number of words.
INLINE size_t grid_prepare_flat(mg_grid *grid) {
  grid_evaluate_and_trim(grid);
  return 1 + (size_t)grid->depth * grid->layout->words;
}

void large_grid_flatten_planes(const mg_grid *grid, word *into);

// For a prepared grid. Gives the end of its words.
INLINE word *grid_flatten(const mg_grid *grid, word *into) {
  const layout *l = grid->layout;
  size_t count = (size_t)grid->depth * l->words;
  *into++ = (word)grid->depth << FLAT_DEPTH | (word)grid->is_signed << FLAT_SIGNED |
            (word)grid->wrap << FLAT_WRAP | (word)l->rows << FLAT_ROWS | (word)l->cols << FLAT_COLS;
  if (grid->is_large) {
    large_grid_flatten_planes(grid, into);
  } else {
    for (size_t i = 0; i < count; i++, plane_by_plane()) into[i] = grid->words[i];
  }
  return into + count;
}

// The reverse, into a grid that is in use or vacant. NULL when out of memory.
const word *grid_unflatten(mg_grid *grid, mg_pool *pool, const word *from);

#endif
