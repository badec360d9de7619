// Pictures in which a space stands for a cell.
//
// Where the space is a symbol, rows follow the .sok format of Sokoban packs: they keep their
// indentation, short ones are filled with spaces, `-` and `_` are spaces too, `3#` and `2(#-)` are
// repeats, and `|` ends a row. Where it is not, such a picture is noticed, so that it can be
// refused.
#ifndef MOONGRID_FORMAT_SPACES_H
#define MOONGRID_FORMAT_SPACES_H

#include "format/builder.h"

// The width of a picture, as its rows are measured one by one.
typedef struct {
  size_t visible;  // the most cells in a row, without spaces at its end
  size_t drawn;    // the cells of every row, with those, unless `is_ragged`
  bool is_ragged;
} picture_width;

// Spaces at the ends of rows are cells only where they make the picture a rectangle.
static inline int columns_of(picture_width width) {
  return (int)(width.is_ragged ? width.visible : width.drawn);
}

// Each takes a piece of the current line. Adding needs the builder to have its columns declared.
bool measure_spaced_rows(builder *b, span text, picture_width *width);
bool add_spaced_rows(builder *b, span text);

// The columns of the text in which any of a picture's first rows has something.
enum { OVERLAY_ROWS = 64, OVERLAY_COLS = 512 };
typedef struct {
  bool is_used[OVERLAY_COLS];
  int rows;
  int first_indent, second_indent, first_length;
  bool later_indents_differ, lengths_differ, has_touching_cells;
  bool cannot_tell;  // it is too wide, or its cells have separators or quotes
} overlay;

void overlay_add(overlay *o, span line, const symbols *set);

// Whether the cells stand in more columns than a row has, so that gaps must stand for cells.
bool overlay_has_gaps(const overlay *o, int cols, const symbols *set);

#endif
