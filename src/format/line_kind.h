// Tells a row of a board from the text around it. A row with a slip in it must not pass for a
// title, so a line counts as text only if it holds a word, or hardly any cells.
#ifndef MOONGRID_FORMAT_LINE_KIND_H
#define MOONGRID_FORMAT_LINE_KIND_H

#include "format/token.h"

typedef enum {
  CLEAN_ROW,
  MIXED_CASE_ROW,  // only symbols, but in both cases, as in the title "Easy"
  DAMAGED_ROW,
  TEXT_LINE,
  NOTE_LINE,  // plainly not a row, even next to one: "; a comment" or "Key: value"
} line_kind;

line_kind kind_of_line(span line, const symbols *set);

// Whether the line has a bracket, which a pasted list needs.
bool has_bracket(span line, const symbols *set);

#endif
