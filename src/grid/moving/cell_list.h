// Reading and writing a grid at a list of cells, such as those of its tiles. The time goes with the
// stretches of the grid that hold any of them.
#ifndef MOONGRID_GRID_MOVING_CELL_LIST_H
#define MOONGRID_GRID_MOVING_CELL_LIST_H

#include "grid/moving/cell_reader.h"

typedef struct {
  uint32_t *bits;  // ascending
  size_t count;
} cell_list;

// Lists the cells of a plane. There must be room for them.
void cell_list_of_plane(cell_list *list, const layout *l, const word *plane);

// Puts in `values` what the source has in each cell of the list.
void cell_list_read(cell_list list, mg_value source, int32_t *values);

// Starts a grid with the size and wrap of `like`, which has `values` in the cells of the list and 0
// elsewhere. The caller must check pool_status afterwards.
void cell_list_start_grid(mg_grid *grid, const mg_grid *like, cell_list list,
                          const int32_t *values);

#endif
