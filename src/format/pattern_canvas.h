// Where the readers of patterns put their cells.
#ifndef MOONGRID_FORMAT_PATTERN_CANVAS_H
#define MOONGRID_FORMAT_PATTERN_CANVAS_H

#include "format/scanner.h"
#include "grid/storage/grid.h"

// A reader keeps rows and columns within this distance of 0, so that no size overflows.
#define FARTHEST_CELL (INT64_C(1) << 61)

// Cells of one value in one row: `length` consecutive cells from `col` or, if `bits` is not 0, the
// cells at `col` + i for each set bit i.
typedef struct {
  int64_t row, col;
  int32_t length, value;
  word bits;
} cell_run;

// The bottom row and the right column are just outside. It is empty if top is bottom.
typedef struct {
  int64_t top, left, bottom, right;
} cell_box;

static inline bool is_empty_box(cell_box box) {
  return box.top == box.bottom;
}

// Makes `box` cover `other`, which is not empty.
void box_cover(cell_box *box, cell_box other);

// ---- Painting a grid whose size is known ----

typedef struct {
  scanner *scanner;
  cell_box box;  // the part of the pattern's plane that the grid is for
  mg_grid grid;
  word *bits[MAX_DEPTH];
} painting;

// `bits_used` is the bitwise or of the values to come. An empty box makes a grid of one cell, and
// one past the size limit is refused. If this gives true, painting_finish must follow.
bool painting_start(painting *p, scanner *s, cell_box box, int32_t bits_used);
void painting_add(painting *p, const cell_run *run);
bool painting_finish(painting *p, mg_grid *out);

// ---- Gathering runs, where the size is known only at the end ----

typedef struct {
  scanner *scanner;
  cell_run *runs;
  size_t count, room;
  int32_t bits_used;
  int64_t row, col;  // where the next cell goes
  cell_box extent;
  int64_t surplus;  // runs that were measured and not kept, as the extent was past the size limit
} canvas;

// Makes the extent cover the next `length` cells.
bool canvas_extend(canvas *c, int64_t length);

// Adds a run where the next cell goes, and does not move past it.
bool canvas_add_run(canvas *c, int64_t length, int32_t value, word bits);

// Moves past `length` cells of one value. Dead cells do not add to the extent.
static inline bool canvas_draw(canvas *c, int64_t length, int32_t value) {
  if (value != 0 && !canvas_add_run(c, length, value, 0)) return false;
  c->col += length;
  return true;
}

// The grid is of the extent.
bool canvas_paint(const canvas *c, mg_grid *out);

// Refuses a pattern that reaches beyond FARTHEST_CELL.
bool fail_as_too_far(scanner *s);

#endif
