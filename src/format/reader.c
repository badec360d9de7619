#include "format/reader.h"

#include <stdio.h>
#include <string.h>

#include "format/line_kind.h"
#include "format/picture.h"

enum { MAX_TITLE_LINES = 1000 };

void reader_start(reader *r, mg_pool *pool, byte_source *read, void *context) {
  scanner_start(&r->scanner, pool, read, context);
  symbols_start(&r->symbols, (span){NULL, NULL});
  builder_start(&r->builder, &r->scanner, &r->symbols);
  r->schema.count = 0;
  r->schema.steps_optional = false;
  r->cases = r->line_below_board = 0;
  r->had_header = r->has_levels = r->after_text = r->at_text = false;
  r->takes_shortcuts = true;
  r->small.header_length = 0;
  r->small.shape.table = NULL;
}

void reader_release(reader *r) {
  builder_release(&r->builder);
  scanner_release(&r->scanner);
}

static int64_t line_number(const reader *r) {
  return r->scanner.progress.line_number;
}

static line_kind kind_here(const reader *r) {
  return kind_of_line(r->scanner.rest, &r->symbols);
}

static bool at_header(const reader *r) {
  return r->schema.count > 0 && looks_like_header(r->scanner.rest, &r->schema, &r->symbols);
}

static bool at_bracket(const reader *r) {
  return has_bracket(r->scanner.rest, &r->symbols);
}

static bool stop_at_text(reader *r) {
  r->at_text = !r->scanner.failed;
  return false;
}

// Skips blank lines, and the line with which Excel names its separator. False at the end.
static bool find_content(reader *r) {
  scanner *s = &r->scanner;
  if (!skip_blank_lines(s, &r->symbols)) return false;
  if (line_number(r) > 1) return true;
  span line = s->rest;
  line.at += *line.at == '"';
  if (line.end - line.at < 5 || memcmp(line.at, "sep=", 4) != 0) return true;
  if (line.at[4] > ' ') r->symbols.separators[2] = line.at[4];
  s->rest.at = s->rest.end;
  return skip_blank_lines(s, &r->symbols);
}

// ---- Boards ----

static picture begin_picture(reader *r, int rows, int cols) {
  builder_begin_board(&r->builder, rows, cols);
  return (picture){.builder = &r->builder,
                   .next_header = r->had_header ? &r->schema : NULL,
                   .is_titled = r->after_text,
                   .blank_line_ends = r->has_levels,
                   .last_line = line_number(r) - !is_blank(r->scanner.rest, &r->symbols)};
}

// Moves to the first row. False if the input ends, or has pasted code there.
static bool find_picture(reader *r) {
  if (find_content(r)) return !at_bracket(r) || stop_at_text(r);
  bool may_be_all_spaces = has_space_symbol(&r->symbols) && r->builder.declared_cols > 0;
  return may_be_all_spaces || builder_fail_missing(&r->builder);
}

static bool finish_picture(reader *r, picture *p, mg_grid *board) {
  return read_picture(p) && builder_end_board(&r->builder, board);
}

bool reader_board(reader *r, int rows, int cols, mg_grid *board) {
  r->at_text = r->after_text = false;
  picture p = begin_picture(r, rows, cols);
  p.blank_line_ends = true;
  read_first_rows(&p);
  return (r->builder.rows > 0 || find_picture(r)) && finish_picture(r, &p, board);
}

// ---- Lines that may be rows or titles ----

static bool next_content(reader *r) {
  return scanner_next_line(&r->scanner) && skip_blank_lines(&r->scanner, &r->symbols);
}

// Whether the lines from here on are titles above a header. Only one may look like a clean row.
static bool leads_to_header(reader *r) {
  int clean_rows = 0;
  for (int i = 0; i < MAX_TITLE_LINES && !at_header(r); i++) {
    clean_rows += kind_here(r) == CLEAN_ROW;
    if (clean_rows > 1 || !next_content(r)) return false;
  }
  return at_header(r);
}

// Whether the next line is of another length, so that this one is not the first row of a board.
static bool is_unlike_next_line(reader *r) {
  size_t length = count_graphemes(trimmed(r->scanner.rest));
  return next_content(r) && count_graphemes(trimmed(r->scanner.rest)) != length;
}

static bool stands_alone(reader *r) {
  return !scanner_next_line(&r->scanner) || is_blank(r->scanner.rest, &r->symbols) ||
         kind_here(r) >= TEXT_LINE;
}

static bool look_ahead(reader *r, bool (*test)(reader *)) {
  blank_run above = r->scanner.blank_lines;
  scanner_mark(&r->scanner);
  bool holds = test(r);
  scanner_rewind(&r->scanner);
  r->scanner.blank_lines = above;
  return holds;
}

// Where dashes are spaces, a line of them is more often drawn between levels.
static bool at_dashes(const reader *r) {
  span line = trimmed(r->scanner.rest);
  while (is_syntax(&r->symbols, first_char(line), "-_")) line.at++;
  return is_empty(line);
}

// Whether a line that is no header is text, and not the first row of a board.
static bool at_title(reader *r) {
  line_kind kind = kind_here(r);
  if (kind >= TEXT_LINE) return true;
  if (kind == MIXED_CASE_ROW && look_ahead(r, is_unlike_next_line)) return true;
  if (at_dashes(r) && look_ahead(r, stands_alone)) return true;
  return r->schema.count > 0 && look_ahead(r, leads_to_header);
}

// ---- Cases ----

static bool fail_leftover(reader *r) {
  position here = {line_number(r), 0};
  if (!r->had_header) {
    return scanner_fail(&r->scanner, here,
                        "more input after the board; a blank line ends a board that has no header, "
                        "and the next needs a title, or levels = true in the rule");
  }
  if (kind_here(r) != CLEAN_ROW || r->builder.declared_rows == 0) {
    return fail_expected(&r->scanner, "the header of another case, or the end");
  }
  return scanner_fail(&r->scanner, here, "the header promises %d row%s and there are more",
                      r->builder.rows, r->builder.rows == 1 ? "" : "s");
}

// Refuses a row directly below a board that has a header, where it cannot be a title.
static bool check_line_below_board(reader *r) {
  span line = r->scanner.rest;
  if (line_number(r) != r->line_below_board || is_blank(line, &r->symbols)) return true;
  return is_digit(first_char(line)) || kind_here(r) != CLEAN_ROW || fail_leftover(r);
}

static bool check_next_line(reader *r) {
  return !scanner_next_line(&r->scanner) || check_line_below_board(r);
}

// Refuses surplus rows before the board is used, when that needs no waiting for input. Otherwise
// they are refused when the next case is asked for.
static bool check_no_surplus(reader *r) {
  scanner *s = &r->scanner;
  if (!r->had_header) {
    return r->has_levels || !skip_blank_lines(s, &r->symbols) || at_header(r) || at_bracket(r) ||
           at_title(r) || fail_leftover(r);
  }
  if (!is_blank(s->rest, &r->symbols) || r->symbols.numeric) return true;
  r->line_below_board = line_number(r) + 1;
  return !scanner_has_line(s) || look_ahead(r, check_next_line);
}

// Pasted code may follow a header, and then the caller needs the header's numbers too.
static bool read_with_header(reader *r, header *h, mg_grid *board) {
  scanner *s = &r->scanner;
  scanner_mark(s);
  r->had_header = true;
  bool found = header_read_plain(h, s, &r->schema) || header_read(h, s, &r->schema, &r->symbols);
  picture p = begin_picture(r, h->rows, h->cols);
  // This waits for one line at most, so the mark does not keep a large board's text.
  if (found) read_first_rows(&p);
  found = found && (r->builder.rows > 0 || find_picture(r));
  r->at_text ? scanner_rewind(s) : scanner_unmark(s);
  return found && finish_picture(r, &p, board);
}

static bool read_without_header(reader *r, header *h, mg_grid *board) {
  if (at_title(r)) return stop_at_text(r);
  bool is_new_level = !r->had_header && (r->after_text || r->has_levels);
  if (r->cases > 0 && !is_new_level) return fail_leftover(r);
  if (r->symbols.numeric && !header_check_complete(h, &r->scanner, &r->schema)) return false;
  picture p = begin_picture(r, 0, 0);
  return finish_picture(r, &p, board);
}

// In a board of numbers without a header, the first row is mistaken for one, and the error then
// appears elsewhere. This adds a hint to its message.
static bool hint_at_header(reader *r) {
  char *message = r->scanner.message;
  if (r->cases == 0 && r->schema.count > 0 && r->symbols.numeric && strstr(message, "header")) {
    size_t length = strlen(message);
    (void)snprintf(message + length, MESSAGE_ROOM - length, "; for a bare board, give --no-header");
  }
  return false;
}

OUT_OF_LINE bool read_any_case(reader *r, header *h, mg_grid *board) {
  scanner *s = &r->scanner;
  h->given = 0;
  h->rows = h->cols = 0;
  r->at_text = false;
  if (!find_content(r)) {
    bool is_empty_input = r->cases == 0 && !r->after_text;
    return is_empty_input && scanner_fail(s, (position){0, 0}, "the input is empty");
  }
  if (!check_line_below_board(r)) return false;
  if (at_bracket(r)) return stop_at_text(r);
  bool read = at_header(r) ? read_with_header(r, h, board) : read_without_header(r, h, board);
  if (!read) return hint_at_header(r);
  r->cases++;
  r->after_text = false;
  return check_no_surplus(r) && !s->failed;
}

void reader_count_case(reader *r) {
  r->cases++;
  r->had_header = r->after_text = false;
}

static void copy_header(header *h, const header *from, int count) {
  for (int i = 0; i < count; i++, plane_by_plane()) h->values[i] = from->values[i];
  h->given = from->given;
  h->rows = from->rows;
  h->cols = from->cols;
}

bool reader_next_case(reader *r, header *h, mg_grid *board) {
  scanner *s = &r->scanner;
  if (r->takes_shortcuts && r->had_header &&
      read_small_case(&r->small, s, &r->symbols, &r->schema, board)) {
    copy_header(h, &r->small.header, r->schema.count);
    r->cases++;
    r->after_text = r->at_text = false;
    r->builder.rows = h->rows;
    r->builder.cols = h->cols;
    return true;
  }
  return read_any_case(r, h, board);
}
