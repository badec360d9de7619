#include "grid/storage/flat.h"

void large_grid_flatten_planes(const mg_grid *grid, word *into) {
  const word *bits[MAX_DEPTH];
  size_t words = grid->layout->words;
  grid_bits(grid, bits);
  for (int k = 0; k < grid->depth; k++, into += words) memcpy(into, bits[k], words * sizeof *into);
}

static int field_of(word header, int place, int next_place) {
  return (int)(header >> place & lowest_bits((size_t)(next_place - place)));
}

const word *grid_unflatten(mg_grid *grid, mg_pool *pool, const word *from) {
  word header = *from++;
  int rows = field_of(header, FLAT_ROWS, FLAT_COLS), cols = field_of(header, FLAT_COLS, WORD_BITS);
  layout *l = grid->layout;
  if (!l || l->rows != rows || l->cols != cols) l = layout_find(pool, rows, cols);
  if (!l) return NULL;
  grid_restart(grid, l, (mg_wrap)field_of(header, FLAT_WRAP, FLAT_ROWS));
  grid_widen(grid, (cell_width){field_of(header, FLAT_DEPTH, FLAT_SIGNED),
                                field_of(header, FLAT_SIGNED, FLAT_WRAP)});
  word *bits[MAX_DEPTH];
  if (!grid_edit(grid, bits)) return NULL;
  for (int k = 0; k < grid->depth; k++, from += l->words) {
    memcpy(bits[k], from, l->words * sizeof *from);
  }
  return from;
}
