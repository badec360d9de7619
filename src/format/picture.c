#include "format/picture.h"

#include "format/line_kind.h"
#include "format/sheet.h"
#include "format/spaces.h"

static int64_t line_number(const picture *p) {
  return p->builder->scanner->progress.line_number;
}

static bool fail_at_line(const picture *p, int64_t line, const char *why) {
  return scanner_fail(p->builder->scanner, (position){line, 0}, "%s", why);
}

static bool add_line(picture *p) {
  scanner *s = p->builder->scanner;
  span line = s->rest;
  s->rest.at = line.end;
  p->last_line = line_number(p);
  return has_space_symbol(p->builder->symbols) ? add_spaced_rows(p->builder, line)
                                               : builder_add_text(p->builder, line);
}

// Whether this line is the next case's header, which is where a board with too few rows ends. A
// number such as 000 is more likely a row with zeros for the letter O.
static bool at_next_case(const picture *p) {
  span line = p->builder->scanner->rest;
  const symbols *set = p->builder->symbols;
  return p->next_header && !set->numeric && is_digit(first_char(line)) && *line.at != '0' &&
         looks_like_header(line, p->next_header, set);
}

// Whether this line, which is not blank, ends a picture whose rows are not counted.
static bool at_text(const picture *p) {
  const builder *b = p->builder;
  span line = b->scanner->rest;
  // Nearly every row of a large board is settled by this, without a look at its cells.
  bool may_be_note = first_char(trimmed_start(line)) == ';' || has_byte(line, ':');
  if (!p->is_titled && !may_be_note) return at_next_case(p);
  line_kind kind = kind_of_line(line, b->symbols);
  if (kind == MIXED_CASE_ROW && b->cols > 0) return p->is_titled && line.end - line.at != b->cols;
  return kind == NOTE_LINE || (kind == TEXT_LINE && p->is_titled) || at_next_case(p);
}

// The fast path, for rows of a declared size. It stops at any unusual line.
static void read_plain_rows(picture *p) {
  int64_t before = line_number(p);
  if (is_empty(p->builder->scanner->rest)) builder_add_expected_lines(p->builder);
  if (line_number(p) > before) p->last_line = line_number(p);
}

static bool is_row_of_spaces(span line, int cols) {
  if (line.end - line.at != cols) return false;
  while (!is_empty(line) && *line.at == ' ') line.at++;
  return is_empty(line);
}

// The fast path takes a full row of spaces for the first row, but only if it has arrived. So that
// the result is the same either way, such a line is never skipped as a blank one.
void read_first_rows(picture *p) {
  builder *b = p->builder;
  scanner *s = b->scanner;
  read_plain_rows(p);
  if (b->rows > 0 || b->declared_rows == 0 || b->declared_cols == 0) return;
  if (!has_space_symbol(b->symbols) || !is_empty(s->rest) || !scanner_next_line(s)) return;
  if (is_row_of_spaces(s->rest, b->declared_cols)) add_line(p);
}

// ---- Where spaces separate cells ----

// Text pasted from some web pages has a blank line after every row, which is accepted. In a board
// of numbers, a blank line after only some rows is taken to mean that rows are missing.
static bool read_counted_rows(picture *p) {
  builder *b = p->builder;
  for (bool double_spaced = false; b->rows < b->declared_rows;) {
    if (!skip_blank_lines(b->scanner, b->symbols) || at_next_case(p)) {
      return builder_fail_missing(b);
    }
    bool after_blank = b->rows > 0 && line_number(p) > p->last_line + 1;
    if (b->rows == 1) double_spaced = after_blank;
    if (b->rows > 1 && after_blank != double_spaced && b->symbols->numeric) {
      return fail_at_line(p, line_number(p), "a blank line inside the board; are rows missing?");
    }
    if (!add_line(p)) return false;
    if (!double_spaced) read_plain_rows(p);
  }
  return true;
}

// Moves to the next row, if there is one after as many blank lines as the second row had.
static bool find_next_row(const picture *p, int lines, bool *double_spaced) {
  scanner *s = p->builder->scanner;
  const symbols *set = p->builder->symbols;
  if (!scanner_next_line(s)) return false;
  if (!is_blank(s->rest, set)) return !*double_spaced && !at_text(p);
  if (lines == 1) *double_spaced = !p->blank_line_ends;
  return *double_spaced && scanner_next_line(s) && !is_blank(s->rest, set) &&
         kind_of_line(s->rest, set) < TEXT_LINE && !at_text(p);
}

static bool read_uncounted_rows(picture *p) {
  builder *b = p->builder;
  int64_t first_line = line_number(p);
  overlay drawn = {0};
  bool double_spaced = false;
  int lines = 0;
  do {
    overlay_add(&drawn, b->scanner->rest, b->symbols);
    if (!add_line(p)) return false;
  } while (find_next_row(p, ++lines, &double_spaced));
  if (b->declared_cols > 0 || !overlay_has_gaps(&drawn, b->cols, b->symbols)) return true;
  return fail_at_line(p, first_line,
                      "these rows are not indented or spaced alike, so spaces may stand for cells; "
                      "write each empty cell, or line the rows up");
}

// ---- Where a space is a cell ----

// Whether this line belongs to the picture. One of spaces does if it keeps the picture a rectangle.
static bool at_spaced_row(const picture *p, picture_width width) {
  span line = p->builder->scanner->rest;
  if (p->builder->declared_rows > 0) return !at_next_case(p);
  if (!is_blank(line, p->builder->symbols)) return !at_text(p);
  return !width.is_ragged && is_empty(trimmed(line)) && count_graphemes(line) == width.drawn;
}

// Goes through at most that many lines, and gives how many belong to the picture.
static int measure_lines(const picture *p, int most, picture_width *width) {
  scanner *s = p->builder->scanner;
  int lines = 0;
  scanner_mark(s);
  while (lines < most && (lines == 0 || scanner_next_line(s))) {
    if ((lines > 0 || p->builder->declared_rows > 0) && !at_spaced_row(p, *width)) break;
    if (!measure_spaced_rows(p->builder, s->rest, width)) break;
    lines++;
  }
  scanner_rewind(s);
  return lines;
}

// Under a count of rows, every line is a row, even an empty one.
static bool read_spaced_rows(picture *p) {
  builder *b = p->builder;
  scanner *s = b->scanner;
  int most = b->declared_rows > 0 ? b->declared_rows - b->rows : MG_MAX_SIDE + 1;
  if (most == 0) return true;
  if (b->rows > 0 && !scanner_next_line(s)) return builder_fail_missing(b);
  int64_t above = b->declared_rows > 0 ? line_number(p) - p->last_line - !is_empty(s->rest) : 0;
  if (b->rows > 0) above = 0;
  if (above > most) above = most;
  picture_width width = {0};
  bool is_at_end = b->rows == 0 && is_empty(s->rest);
  int lines = is_at_end ? 0 : measure_lines(p, most - (int)above, &width);
  if (b->declared_rows == 0 && !width.is_ragged) above = blank_lines_above(s, width.drawn);
  if (b->declared_cols == 0) builder_begin_board(b, b->declared_rows, columns_of(width));
  for (; above > 0 && !s->failed; above--) add_spaced_rows(b, (span){s->line, s->line});
  for (int i = 0; i < lines && (i == 0 || scanner_next_line(s)); i++) add_line(p);
  return !s->failed;
}

bool read_picture(picture *p) {
  builder *b = p->builder;
  if (b->rows == 0 && read_sheet(b)) {
    p->last_line = line_number(p);
    return !b->scanner->failed;
  }
  if (has_space_symbol(b->symbols)) return read_spaced_rows(p);
  return b->declared_rows > 0 ? read_counted_rows(p) : read_uncounted_rows(p);
}
