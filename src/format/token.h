// Cutting a line into tokens at spaces, commas and semicolons, with quotes taken off.
#ifndef MOONGRID_FORMAT_TOKEN_H
#define MOONGRID_FORMAT_TOKEN_H

#include "format/scanner.h"
#include "format/symbols.h"

typedef struct {
  span text;
  bool quoted;
} token;

// What stands between two tokens.
typedef struct {
  uint32_t mark;  // a separator, or 0 for spaces alone
  int count;      // of marks
} gap;

gap take_gap(span *text, const symbols *set);

// Takes a token, which ends at a gap. It is empty if a gap comes first.
token take_token(span *text, const symbols *set);

// Whether the rest of a line holds no token. A line of commas, which is how a spreadsheet saves an
// empty row, counts as blank. So does a Markdown fence or a triple quote.
bool is_blank(span text, const symbols *set);

// Moves on to a line with a token in it, unless this one has one left. False at the end.
bool skip_blank_lines(scanner *s, const symbols *set);

// How many lines of that length were skipped just above this one. They may prove to be rows of
// empty cells.
int blank_lines_above(const scanner *s, size_t length);

// Records "expected WHAT" and what stands at the scanner's place instead.
bool fail_expected(scanner *s, const char *what);

#endif
