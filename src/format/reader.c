#include "format/reader.h"

#include <stdio.h>
#include <string.h>

#include "format/pasted.h"

enum { MAX_TITLE_LINES = 1000 };

void reader_start(reader *r, mg_pool *pool, byte_source *read, void *context) {
  scanner_start(&r->scanner, pool, read, context);
  symbols_start(&r->symbols, (span){NULL, NULL});
  builder_start(&r->builder, &r->scanner, &r->symbols);
  r->schema.count = 0;
  r->schema.steps_optional = false;
  r->cases = r->board_end = 0;
  r->had_header = false;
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

static bool at_header(const reader *r) {
  return r->schema.count > 0 && looks_like_header(r->scanner.rest, &r->schema, &r->symbols);
}

static bool fail_here(reader *r, const char *why) {
  return scanner_fail(&r->scanner, (position){line_number(r), 0}, "%s", why);
}

// ---- Boards ----

static bool add_line(reader *r) {
  span line = r->scanner.rest;
  r->scanner.rest.at = line.end;
  r->board_end = line_number(r);
  return builder_add_text(&r->builder, line);
}

// Whether this line is the next case's header, which is where a board with too few rows ends.
static bool at_next_case(const reader *r) {
  return !r->symbols.numeric && is_digit(first_char(r->scanner.rest)) && at_header(r);
}

// The fast path, which stops at any unusual line. Gives the number of lines read.
static int read_expected_lines(reader *r) {
  int64_t before = line_number(r);
  if (is_empty(r->scanner.rest)) builder_add_expected_lines(&r->builder);
  if (line_number(r) > before) r->board_end = line_number(r);
  return (int)(line_number(r) - before);
}

// Text pasted from some web pages has a blank line after every row, which is accepted. In a board
// of numbers, a blank line after only some rows is taken to mean that rows are missing.
static bool read_counted_rows(reader *r, int lines, mg_grid *out) {
  builder *board = &r->builder;
  bool double_spaced = false;
  for (; board->rows < board->declared_rows; lines++) {
    if (!skip_blank_lines(&r->scanner, &r->symbols) || at_next_case(r)) {
      return builder_fail_missing(board);
    }
    bool after_blank = line_number(r) > r->board_end + 1;
    if (lines == 1) double_spaced = after_blank;
    if (lines > 1 && after_blank != double_spaced && r->symbols.numeric) {
      return fail_here(r, "a blank line inside the board; are rows missing?");
    }
    if (!add_line(r)) return false;
    if (!double_spaced) lines += read_expected_lines(r);
  }
  return builder_end_board(board, out);
}

static bool read_rows_to_blank(reader *r) {
  scanner *s = &r->scanner;
  do {
    if (!add_line(r)) return false;
  } while (scanner_next_line(s) && !is_blank(s->rest, &r->symbols) &&
           !(r->had_header && at_next_case(r)));
  return true;
}

static bool read_board(reader *r, const header_schema *schema, header *h, mg_grid *board) {
  scanner *s = &r->scanner;
  builder_begin_board(&r->builder, h->rows, h->cols);
  int lines = read_expected_lines(r);
  if (lines > 0) return read_counted_rows(r, lines, board);
  if (!skip_blank_lines(s, &r->symbols)) return builder_fail_missing(&r->builder);
  pasted_guess guess = guess_pasted(s->rest, &r->symbols);
  // After a header, an equals sign is a stray symbol rather than the start of more numbers.
  bool has_list = memchr(s->rest.at, '[', (size_t)(s->rest.end - s->rest.at)) != NULL;
  if (guess == SURELY_PASTED || (guess == MAYBE_PASTED && (!h->given || has_list))) {
    bool read = read_pasted(&r->builder, schema, h, board);
    r->board_end = line_number(r);
    return read;
  }
  if (h->rows) return read_counted_rows(r, 0, board);
  return read_rows_to_blank(r) && builder_end_board(&r->builder, board);
}

bool reader_board(reader *r, int rows, int cols, mg_grid *board) {
  header h = {.rows = rows, .cols = cols};
  return read_board(r, &(header_schema){0}, &h, board);
}

// ---- Titles ----

// How many cells a line would have as a row, or 0 if it is plainly prose.
static int width_as_row(const symbols *set, span line) {
  int width = 0;
  bool exact = false, folded = false;
  while (!is_empty(line)) {
    uint32_t c = take_char(&line);
    if (is_space(c) || is_quote(c) || is_syntax(set, c, ",;[]{}")) continue;
    bool known = symbols_find(set, c) != NO_SYMBOL;
    if (!known && !(is_letter(c) && set->folds_case && symbols_find(set, c ^ 0x20) != NO_SYMBOL)) {
      return 0;
    }
    exact |= known && is_letter(c);
    folded |= !known;
    width++;
  }
  return exact && folded ? 0 : width;
}

// Whether a line of this width, here, would be one row too many for the latest board.
static bool continues_board(const reader *r, int width) {
  return r->cases > 0 && width > 0 &&
         (width == r->builder.cols || line_number(r) == r->board_end + 1);
}

typedef struct {
  int64_t line;
  int width;
} row_like_title;

// Skips the title lines above a header. If no header follows, the scanner stays where it was. A
// line that could be a row of cells is skipped only if it is the only one, and cannot belong to the
// latest board; it is returned, so that the caller can check it against the next board's width.
static row_like_title skip_titles(reader *r) {
  scanner *s = &r->scanner;
  row_like_title suspect = {0, 0};
  scanner_mark(s);
  for (int64_t first = line_number(r); line_number(r) - first < MAX_TITLE_LINES;) {
    if (at_header(r)) {
      scanner_unmark(s);
      return suspect;
    }
    int width = width_as_row(&r->symbols, s->rest);
    if ((width > 0 && suspect.width > 0) || continues_board(r, width)) break;
    if (guess_pasted(s->rest, &r->symbols) == SURELY_PASTED) break;
    if (width > 0) suspect = (row_like_title){line_number(r), width};
    if (!scanner_next_line(s)) break;
  }
  scanner_rewind(s);
  return (row_like_title){0, 0};
}

// ---- Cases ----

static bool fail_leftover(reader *r) {
  if (r->schema.count == 0 || !r->had_header) {
    return fail_here(r, "more input after the board; a blank line ends a board that has no header");
  }
  if (width_as_row(&r->symbols, r->scanner.rest) == 0) {
    return fail_expected(&r->scanner, "the header of another case, or the end");
  }
  return scanner_fail(&r->scanner, (position){line_number(r), 0},
                      "the header promises %d row%s and there are more", r->builder.rows,
                      r->builder.rows == 1 ? "" : "s");
}

// Refuses surplus rows before the board is used, when that needs no waiting for input.
static bool check_no_surplus(reader *r) {
  scanner *s = &r->scanner;
  if (r->schema.count == 0) return !skip_blank_lines(s, &r->symbols) || fail_leftover(r);
  if (!is_blank(s->rest, &r->symbols)) return true;
  if (!r->had_header && r->board_end < line_number(r)) {
    return !skip_blank_lines(s, &r->symbols) || fail_leftover(r);
  }
  if (!scanner_has_line(s) || !scanner_next_line(s)) return true;
  bool is_row = !r->symbols.numeric && !is_digit(first_char(s->rest)) &&
                continues_board(r, width_as_row(&r->symbols, s->rest));
  return !is_row || guess_pasted(s->rest, &r->symbols) != NOT_PASTED || fail_leftover(r);
}

static bool read_case(reader *r, header *h, mg_grid *board) {
  scanner *s = &r->scanner;
  if (header_read_plain(h, s, &r->schema)) {
    r->had_header = true;
    return read_board(r, &r->schema, h, board);
  }
  row_like_title title = r->schema.count > 0 ? skip_titles(r) : (row_like_title){0, 0};
  bool has_header = at_header(r);
  if (!has_header && guess_pasted(s->rest, &r->symbols) == NOT_PASTED) {
    if (r->cases > 0) return fail_leftover(r);
    if (r->symbols.numeric && !header_check_complete(h, s, &r->schema)) return false;
  }
  r->had_header = has_header;
  if (has_header && !header_read(h, s, &r->schema, &r->symbols)) return false;
  if (title.width > 0 && title.width == h->cols) {
    return scanner_fail(s, (position){title.line, 0},
                        "this line may be a title or a row of the board below; remove it");
  }
  return read_board(r, &r->schema, h, board);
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
  if (!skip_blank_lines(s, &r->symbols)) {
    return r->cases == 0 && scanner_fail(s, (position){0, 0}, "the input is empty");
  }
  if (!read_case(r, h, board)) return hint_at_header(r);
  r->cases++;
  return check_no_surplus(r) && !s->failed;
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
    r->board_end = line_number(r);
    r->builder.rows = h->rows;
    r->builder.cols = h->cols;
    return true;
  }
  return read_any_case(r, h, board);
}
