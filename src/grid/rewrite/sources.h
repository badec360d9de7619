// Which tile of a before picture is which of the after picture.
#ifndef MOONGRID_GRID_REWRITE_SOURCES_H
#define MOONGRID_GRID_REWRITE_SOURCES_H

#include "moongrid/grid.h"

enum { NO_SOURCE = -1 };

static inline bool is_same_picture_cell(mg_picture_cell a, mg_picture_cell b) {
  return a.kind == b.kind && (a.kind == MG_ANY_CELL || a.value == b.value);
}

// Whether it stands for a tile. A class does, even one that has 0 among its values.
static inline bool is_pictured_tile(mg_picture_cell cell) {
  return cell.kind == MG_CLASS_CELL || (cell.kind == MG_VALUE_CELL && cell.value != 0);
}

// The index of the first such cell in the before picture, or NO_SOURCE.
static inline int first_cell_like(const mg_picture_pair *pair, mg_picture_cell cell) {
  for (int i = 0; i < pair->rows * pair->cols; i++) {
    if (is_same_picture_cell(pair->before[i], cell)) return i;
  }
  return NO_SOURCE;
}

// For each cell of the after picture, gives the index of the cell that its tile comes from, or
// NO_SOURCE if it is new or empty. No cell is the source of two.
void find_sources(const mg_picture_pair *pair, int *sources);

#endif
