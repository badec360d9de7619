// What a `#` line, a line of numbers or a space means depends on the rest of the picture. So the
// text is surveyed first, and drawn only when one reading of it is left.
#include "format/pattern_picture.h"

#include <inttypes.h>

#include "format/pattern_words.h"

static bool is_live(uint32_t c) {
  return c == 'O' || c == 'o' || c == '*' || c == '#' || c == 'X' || c == 'x' || c == '1';
}

static bool is_dead(uint32_t c) {
  return c == '.' || c == '0';
}

// Files in the .cells format mix these three. Any other two symbols may stand for two states.
static uint32_t symbol_class(uint32_t c) {
  return c == 'o' || c == '*' ? 'O' : c;
}

static span without_indent(span line) {
  skip_spaces(&line);
  return line;
}

static uint32_t first_mark(span line) {
  return first_char(without_indent(line));
}

// ---- The size line ----

typedef struct {
  int64_t first, second;  // rows and columns in either order; `second` is 0 if there is one number
} size_line;

// Gives 0 if there is none. A size has no leading zero, and no more digits than the largest side.
static int64_t take_side(span *text) {
  enum { MOST_DIGITS = 7 };
  int64_t side = 0;
  skip_spaces(text);
  if (first_char(*text) == '0') return 0;
  for (int i = 0; i < MOST_DIGITS && is_digit(first_char(*text)); i++) {
    side = side * 10 + (take_char(text) - '0');
  }
  if (is_digit(first_char(*text))) return 0;
  skip_spaces(text);
  return side;
}

static bool parse_size(span line, size_line *size) {
  *size = (size_line){take_side(&line), 0};
  if (size->first == 0 || is_empty(line)) return size->first > 0;
  uint32_t mark = first_char(line);
  if (mark == ',' || mark == 'x' || mark == 'X') take_char(&line);
  size->second = take_side(&line);
  return size->second > 0 && is_empty(line);
}

bool is_size_line(span line) {
  size_line size;
  return parse_size(line, &size);
}

// ---- The lines before the rows ----

// The first live cell in a line that cannot be a comment or a size, or 0.
static uint32_t find_live_symbol(scanner *s) {
  do {
    uint32_t first = first_mark(s->rest);
    if (first == '#' || first == '!' || is_size_line(s->rest)) continue;
    while (!is_empty(s->rest)) {
      uint32_t c = take_char(&s->rest);
      if (is_live(c)) return c;
    }
  } while (scanner_next_line(s));
  return 0;
}

typedef enum { ROW, COMMENT, ROW_OR_COMMENT } hash_line;

// One stray character does not make a comment, or a row with a typing mistake would be dropped.
static hash_line classify_hash_line(span line, bool is_drawn_with_hashes) {
  int dead = 0, live = 0, others = 0;
  bool has_tag = line.end - line.at > 1 && line.at[1] >= 'A' && line.at[1] <= 'Z';
  for (; !is_empty(line); skip_spaces(&line)) {
    uint32_t c = take_char(&line);
    dead += is_dead(c);
    live += is_live(c) && c != '#';
    others += !is_dead(c) && !is_live(c);
  }
  if (has_tag && dead == 0) return COMMENT;
  if (!is_drawn_with_hashes) return others == 0 && dead > 0 ? ROW : COMMENT;
  if (others > 1 && others > dead) return COMMENT;
  return dead + live + others > 0 ? ROW : ROW_OR_COMMENT;
}

// The number of the first line after the comments, or 0 if there is none. A line of nothing but `#`
// is a comment if another comment follows it.
static int64_t find_first_line(scanner *s, bool is_drawn_with_hashes) {
  position undecided = {0, 0};
  bool has_comment = false, has_row = false;
  do {
    span line = without_indent(s->rest);
    if (is_empty(line) || first_char(line) == '!') continue;
    hash_line kind = first_char(line) == '#' ? classify_hash_line(line, is_drawn_with_hashes) : ROW;
    has_row = kind == ROW;
    has_comment |= kind == COMMENT;
    if (kind == COMMENT) undecided.line = 0;
    if (kind == ROW_OR_COMMENT && !undecided.line) undecided = scanner_position(s, line.at);
  } while (!has_row && scanner_next_line(s));
  if (undecided.line && has_comment) {
    scanner_fail(s, undecided,
                 "this could be a comment or a row of live cells; start the comments with !");
  }
  return undecided.line ? undecided.line : has_row ? s->progress.line_number : 0;
}

// ---- The survey ----

// Distances are in characters, and a line's first is at 0.
typedef struct {
  int64_t cells;
  int64_t start, end;  // of the first cell, and just after the last
  int64_t pitch;       // from each cell to the next; 0 if there is one, and -1 if it varies
  int64_t tabs;        // before the first cell
} row_shape;

typedef struct {
  uint32_t live, dead;  // the symbols, or 0 if there is none
  row_shape first;      // the first row, with the pitch of the first that has one
  int64_t first_line;
  int64_t most_cells, least_start, most_end;
  unsigned parities;  // bit 0 or 1 is set if a cell is at an even or an odd distance
  // Where each of these is first seen, if it is.
  position other_length;   // a row with more or fewer cells than the first
  position other_width;    // or whose cells span another distance
  position misaligned;     // or are not under those above
  position single_space;   // between two cells
  position uncertain_tab;  // after a cell, or in an indent unlike the first row's
} survey;

static void note_first(position *first, scanner *s, const char *at) {
  if (!first->line) *first = scanner_position(s, at);
}

static bool check_symbol(scanner *s, survey *v, const char *at, uint32_t c) {
  if (!is_live(c) && !is_dead(c)) {
    return fail_at_char(s, at,
                        "is not a cell; a dead cell is ., 0 or a space, "
                        "and a live one is O, *, #, X or 1");
  }
  uint32_t *known = is_live(c) ? &v->live : &v->dead;
  if (!*known) *known = c;
  if (symbol_class(*known) == symbol_class(c)) return true;
  return scanner_fail(s, scanner_position(s, at), "'%c' and '%c' cannot both be %s", (int)c,
                      (int)*known,
                      is_live(c) ? "live cells; draw them all with one symbol"
                                 : "dead cells; 0 is the digit, and a live cell is the letter O");
}

static void add_cell(row_shape *row, int64_t distance) {
  int64_t pitch = distance - (row->end - 1);
  if (row->cells == 0) row->start = distance;
  if (row->cells > 0) row->pitch = row->cells == 1 || row->pitch == pitch ? pitch : -1;
  row->end = distance + 1;
  row->cells++;
}

static bool measure_row(scanner *s, survey *v, row_shape *row) {
  const char *tab = NULL;
  span text = s->rest;
  for (int64_t distance = 0; !is_empty(text); distance++) {
    const char *at = text.at;
    uint32_t c = take_char(&text);
    if (c == '\t' && row->cells == 0) row->tabs++;
    if (c == '\t' && row->cells > 0) tab = at;
    if (is_space(c)) continue;
    if (!check_symbol(s, v, at, c)) return false;
    if (tab) note_first(&v->uncertain_tab, s, tab);
    if (row->cells > 0 && distance == row->end + 1) note_first(&v->single_space, s, at - 1);
    v->parities |= 1U << (distance & 1);
    add_cell(row, distance);
  }
  return true;
}

static void compare_row(scanner *s, survey *v, row_shape row) {
  row_shape *first = &v->first;
  const char *at = s->rest.at;
  if (first->cells == 0) {
    *first = row;
    v->first_line = s->progress.line_number;
    v->least_start = row.start;
  }
  if (first->pitch == 0) first->pitch = row.pitch;
  if (row.cells != first->cells) note_first(&v->other_length, s, at);
  if (row.end - row.start != first->end - first->start) note_first(&v->other_width, s, at);
  if (row.tabs != first->tabs) note_first(&v->uncertain_tab, s, at);
  if (row.start != first->start || row.pitch < 0 || (row.pitch && row.pitch != first->pitch)) {
    note_first(&v->misaligned, s, at);
  }
  if (row.cells > v->most_cells) v->most_cells = row.cells;
  if (row.start < v->least_start) v->least_start = row.start;
  if (row.end > v->most_end) v->most_end = row.end;
}

// ---- Choosing a reading ----

typedef struct {
  scanner *scanner;
  survey survey;
  int64_t rows, cols;  // up to the last that has a cell
} picture;

// Goes back to the mark, and on to a line.
static void go_to_line(scanner *s, int64_t line) {
  scanner_rewind(s);
  scanner_mark(s);
  while (s->progress.line_number < line && scanner_next_line(s)) continue;
}

static bool survey_rows(picture *p, int64_t from_line) {
  scanner *s = p->scanner;
  survey *v = &p->survey;
  *v = (survey){0};
  p->rows = 0;
  int64_t rows = 0;
  go_to_line(s, from_line);
  do {
    row_shape row = {0};
    if (first_mark(s->rest) == '!') continue;
    if (!measure_row(s, v, &row)) return false;
    rows += rows > 0 || row.cells > 0;
    if (row.cells == 0) continue;
    compare_row(s, v, row);
    p->rows = rows;
  } while (scanner_next_line(s));
  p->cols = v->dead ? v->most_cells : v->most_end - v->least_start;
  return !s->failed;
}

// Without a symbol for dead cells, the empty rows and columns at the edges cannot be seen.
static bool fits(const picture *p, int64_t rows, int64_t cols) {
  if (!p->survey.dead) return p->rows <= rows && p->cols <= cols;
  return p->rows == rows && (p->survey.other_length.line ? p->cols <= cols : p->cols == cols);
}

static bool has_size(const picture *p, size_line size) {
  if (size.second == 0) return fits(p, size.first, p->cols);
  return fits(p, size.first, size.second) || fits(p, size.second, size.first);
}

// The number of cells, if the line could be a row of 0 and 1; or else 0.
static int64_t count_binary_digits(span line) {
  int64_t count = 0;
  for (skip_spaces(&line); !is_empty(line); skip_spaces(&line), count++) {
    uint32_t c = take_char(&line);
    if (c != '0' && c != '1') return 0;
  }
  return count;
}

// Surveys the rows, which start at `line` unless that gives the size.
static bool survey_picture(picture *p, int64_t line) {
  scanner *s = p->scanner;
  size_line size;
  go_to_line(s, line);
  if (!parse_size(s->rest, &size)) return survey_rows(p, line);
  position where = scanner_position(s, without_indent(s->rest).at);
  int64_t digits = count_binary_digits(s->rest);
  if (!survey_rows(p, line + 1)) return false;
  const survey *v = &p->survey;
  bool may_be_row = digits > 0 && (v->live == '1' || v->live == 0);
  if (may_be_row && !v->dead) return survey_rows(p, line);
  if (!has_size(p, size)) {
    if (may_be_row) return survey_rows(p, line);
    return scanner_fail(
        s, where, "this size is not that of the picture, which has %" PRId64 " row(s) of %" PRId64,
        p->rows, p->cols);
  }
  return !may_be_row || digits != p->cols ||
         scanner_fail(s, where, "this could be the size or a row of cells; draw with . and O");
}

// Where dead cells have a symbol, spaces only lay the picture out. That is certain if the cells are
// in columns, or if every row is as long and as wide as the others.
static bool check_layout(scanner *s, const survey *v) {
  if (v->misaligned.line && (v->other_length.line || v->other_width.line)) {
    return scanner_fail(s, v->misaligned,
                        "the spaces here could be dead cells or only layout; "
                        "draw every dead cell as '%c'",
                        (int)v->dead);
  }
  return v->live != '1' || !v->other_length.line ||
         scanner_fail(s, v->other_length,
                      "this row is not as long as the first, which has %" PRId64 " cell(s)",
                      v->first.cells);
}

static bool check_dead_spaces(scanner *s, const survey *v) {
  enum { EVEN_AND_ODD = 3 };
  if (v->uncertain_tab.line) {
    return scanner_fail(s, v->uncertain_tab,
                        "a tab could be any number of dead cells; draw them as '.'");
  }
  return !v->single_space.line || v->parities == EVEN_AND_ODD ||
         scanner_fail(s, v->single_space,
                      "this space could be a dead cell or only separate two cells; "
                      "draw dead cells as '.'");
}

static bool choose_reading(picture *p) {
  scanner *s = p->scanner;
  uint32_t live = find_live_symbol(s);
  go_to_line(s, 0);
  int64_t line = find_first_line(s, live == '#' || live == 0);
  if (s->failed || (line && !survey_picture(p, line))) return false;
  if (p->rows == 0) return scanner_fail(s, (position){0, 0}, "the input has no pattern");
  return p->survey.dead ? check_layout(s, &p->survey) : check_dead_spaces(s, &p->survey);
}

// ---- Drawing ----

static bool draw_row(canvas *c, const survey *v) {
  c->col = v->dead ? 0 : -v->least_start;
  for (span text = c->scanner->rest; !is_empty(text);) {
    uint32_t cell = take_char(&text);
    if (is_space(cell)) {
      c->col += !v->dead;
    } else if (!canvas_extend(c, 1) || !canvas_draw(c, 1, is_live(cell))) {
      return false;
    }
  }
  c->row++;
  return true;
}

bool read_pattern_picture(canvas *c) {
  scanner *s = c->scanner;
  picture p = {.scanner = s};
  scanner_mark(s);
  bool is_read = choose_reading(&p);
  if (is_read) go_to_line(s, p.survey.first_line);
  scanner_unmark(s);
  for (bool has_line = is_read; has_line; has_line = is_read && scanner_next_line(s)) {
    is_read = first_mark(s->rest) == '!' || draw_row(c, &p.survey);
  }
  return is_read;
}
