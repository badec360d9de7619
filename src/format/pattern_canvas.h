// Where the readers of RLE and of pictures put a pattern's cells, and what else they share.
#ifndef MOONGRID_FORMAT_PATTERN_CANVAS_H
#define MOONGRID_FORMAT_PATTERN_CANVAS_H

#include "format/scanner.h"
#include "grid/storage/grid.h"

// Cells of one value in one row: `length` consecutive cells from `col` or, if `bits` is not 0, the
// cells at `col` + i for each set bit i.
typedef struct {
  int row, col, length;
  int32_t value;
  word bits;
} cell_run;

// Live runs are gathered first, since the size is known only at the end.
typedef struct {
  scanner *scanner;
  cell_run *runs;
  size_t count, room;
  int32_t bits_used;   // the bitwise or of the values
  int64_t row, col;    // where the next cell goes
  int64_t rows, cols;  // the extent so far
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

mg_status canvas_paint(const canvas *c, mg_grid *out);

static inline bool is_ascii_letter(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

// Records a failure that quotes the character at `at`, in the current line.
bool fail_at_char(scanner *s, const char *at, const char *why);

#endif
