#include "format/pattern.h"

#include <stdio.h>
#include <string.h>

#include "format/token.h"
#include "grid/storage/cells.h"

enum { LETTER_STATES = 24, RLE_LINE = 70 };

// Cells of one value in one row: `length` consecutive cells from `col` or, if `bits` is not 0, the
// cells at `col` + i for each set bit i.
typedef struct {
  int row, col, length;
  int32_t value;
  word bits;
} run;

// Live runs are gathered first, since the size is known only at the end.
typedef struct {
  scanner *scanner;
  run *runs;
  size_t count, room;
  int32_t bits_used;   // the bitwise or of the values
  int64_t row, col;    // where the next cell goes
  int64_t rows, cols;  // the extent so far
} canvas;

static bool extend(canvas *c, int64_t length) {
  if (c->row + 1 > c->rows) c->rows = c->row + 1;
  if (c->col + length > c->cols) c->cols = c->col + length;
  return mg_size_allowed(c->rows, c->cols) || scanner_fail_status(c->scanner, MG_BAD_SIZE);
}

static bool add_run(canvas *c, int64_t length, int32_t value, word bits) {
  if (!extend(c, length)) return false;
  if (c->count == c->room) {
    run *larger = pool_grow(c->scanner->pool, c->runs, 2 * c->room + 64, sizeof *larger);
    if (!larger) return scanner_fail_status(c->scanner, pool_status(c->scanner->pool));
    c->runs = larger;
    c->room = 2 * c->room + 64;
  }
  c->bits_used |= value;
  c->runs[c->count++] = (run){(int)c->row, (int)c->col, (int)length, value, bits};
  return true;
}

static bool draw(canvas *c, int64_t length, int32_t value) {
  if (value != 0 && !add_run(c, length, value, 0)) return false;
  c->col += length;
  return true;
}

static void paint_run(const layout *l, word *bits, const run *r) {
  mg_point first = {r->row, r->col};
  r->bits ? plane_put_cells(l, bits, first, r->bits)
          : plane_set_range(l, bits, first, r->length, true);
}

static mg_status paint(const canvas *c, mg_grid *out) {
  mg_grid grid;
  mg_status status = grid_start_sized(&grid, c->scanner->pool, c->rows, c->cols);
  if (status != MG_OK) return status;
  word *bits[MAX_DEPTH];
  grid_widen(&grid, width_of_number(c->bits_used));
  bool ready = grid_edit(&grid, bits);
  for (size_t i = 0; ready && i < c->count; i++) {
    const run *r = &c->runs[i];
    for (int k = 0; k < grid.depth; k++) {
      if (r->value >> k & 1) paint_run(grid.layout, bits[k], r);
    }
  }
  return grid_commit(out, &grid);
}

static bool fail_char(scanner *s, const char *at, const char *why) {
  span text = {at, s->rest.end};
  take_char(&text);
  return scanner_fail(s, scanner_position(s, at), "'%.*s' %s", (int)(text.at - at), at, why);
}

// ---- Plaintext ----

static bool read_plain_row(canvas *c) {
  scanner *s = c->scanner;
  c->col = 0;
  for (skip_spaces(&s->rest); !is_empty(s->rest); skip_spaces(&s->rest)) {
    const char *at = s->rest.at;
    uint32_t cell = take_char(&s->rest);
    if (cell != '.' && cell != 'O' && cell != 'o' && cell != '*') {
      return fail_char(s, at,
                       cell == '0' ? "is the digit; a live cell is the letter O, or *"
                                   : "is not a cell; a dead cell is . and a live one is O or *");
    }
    if (!extend(c, 1) || !draw(c, 1, cell != '.')) return false;
  }
  c->row++;
  return true;
}

static bool read_plaintext(canvas *c) {
  scanner *s = c->scanner;
  do {
    skip_spaces(&s->rest);
    if (first_char(s->rest) != '!' && !read_plain_row(c)) return false;
  } while (scanner_next_line(s));
  return true;
}

// ---- RLE ----

static bool take_literal(span *text, const char *literal) {
  skip_spaces(text);
  size_t length = strlen(literal);
  if ((size_t)(text->end - text->at) < length || memcmp(text->at, literal, length) != 0)
    return false;
  text->at += length;
  return true;
}

static bool take_integer(span *text, int64_t *value) {
  skip_spaces(text);
  span digits = {text->at, text->at + (first_char(*text) == '-')};
  while (digits.end < text->end && is_digit((uint32_t)*digits.end)) digits.end++;
  if (parse_integer(digits, value) != NUMBER_OK || *value < INT32_MIN || *value > INT32_MAX) {
    return false;
  }
  text->at = digits.end;
  return true;
}

static bool take_rule(scanner *s, pattern_info *info) {
  skip_spaces(&s->rest);
  size_t length = 0;
  for (span rest = s->rest; !is_empty(rest);) {
    if (!is_space(take_char(&rest))) length = (size_t)(rest.at - s->rest.at);
  }
  if (length == 0 || length >= RULE_ROOM) return fail_expected(s, "a rule of up to 199 bytes");
  memcpy(info->rule, s->rest.at, length);
  info->rule[length] = '\0';
  return true;
}

static bool read_rle_header(scanner *s, pattern_info *info) {
  span *text = &s->rest;
  bool sized = take_literal(text, "x") && take_literal(text, "=") &&
               take_integer(text, &info->cols) && take_literal(text, ",") &&
               take_literal(text, "y") && take_literal(text, "=") &&
               take_integer(text, &info->rows) && info->rows >= 0 && info->cols >= 0;
  if (sized && take_literal(text, ",") && take_literal(text, "rule") && take_literal(text, "=")) {
    return take_rule(s, info);
  }
  skip_spaces(text);
  return (sized && is_empty(*text)) ||
         scanner_fail(s, scanner_position(s, text->at),
                      "the header is not 'x = W, y = H' or 'x = W, y = H, rule = R'");
}

// The comments that Golly acts on.
static bool read_comment(scanner *s, pattern_info *info) {
  span *text = &s->rest;
  if (take_literal(text, "#Life 1.0")) {
    return scanner_fail(s, (position){s->progress.line_number, 0},
                        "the Life 1.05 and 1.06 formats are not supported; save it as RLE");
  }
  if (take_literal(text, "#r ")) {
    span rest = *text;
    skip_spaces(&rest);
    bool is_rule = memchr(rest.at, '/', (size_t)(rest.end - rest.at)) != NULL;
    return !is_rule || take_rule(s, info);
  }
  if (!take_literal(text, "#CXRLE")) return true;
  while (!is_empty(*text) && !take_literal(text, "Pos=")) take_char(text);
  if (is_empty(*text)) return true;
  info->has_position =
      take_integer(text, &info->col) && take_literal(text, ",") && take_integer(text, &info->row);
  return info->has_position || fail_expected(s, "Pos=x,y");
}

// What has been read of an item, which may be split over lines.
typedef struct {
  int64_t count;  // -1 for none
  int32_t page;   // from a prefix of p to y
  bool ended;
} rle_item;

static bool read_rle_char(canvas *c, rle_item *item) {
  scanner *s = c->scanner;
  const char *at = s->rest.at;
  uint32_t ch = take_char(&s->rest);
  bool is_state = ch >= 'A' && ch < 'A' + LETTER_STATES;
  if (item->page && !is_state) return fail_char(s, at, "cannot end a state; that takes A to X");
  if (is_digit(ch)) {
    item->count = (item->count < 0 ? 0 : item->count * 10) + (ch - '0');
    return item->count <= INT32_MAX || scanner_fail_status(s, MG_BAD_SIZE);
  }
  if (ch >= 'p' && ch <= 'y') {
    item->page = (int32_t)(ch - 'p' + 1);
    return true;
  }
  int64_t count = item->count > 0 ? item->count : 1;
  int32_t state = is_state ? item->page * LETTER_STATES + (int32_t)(ch - 'A' + 1) : ch == 'o';
  *item = (rle_item){.count = -1, .ended = ch == '!'};
  if (ch == '$') c->row += count, c->col = 0;
  if (ch == '$' || ch == '!') return true;
  if (state > MAX_RLE_STATE) return fail_char(s, at, "makes a state above 255");
  if (state == 0 && ch != 'b' && ch != '.') return fail_char(s, at, "has no meaning in RLE");
  return draw(c, count, state);
}

// A fast path for two-state patterns: takes runs of b and o for as long as their cells fit in a
// word. In a random pattern the next character is unpredictable, so the loop does not branch on it.
static bool read_short_items(canvas *c, rle_item *item) {
  span text = c->scanner->rest;
  word bits = 0, next = 1;
  unsigned count = 0, used = 0;
  for (; !is_empty(text); text.at++) {
    unsigned ch = (unsigned char)*text.at, digit = ch - '0', is_count = digit < 10;
    unsigned length = (count + !count) & (is_count - 1), longer = (count * 10 + digit) & -is_count;
    if (!(is_count | (ch == 'o') | (ch == 'b')) | (used + length + longer >= WORD_BITS)) break;
    bits |= ((next << length) - next) & -(word)(ch == 'o');
    next <<= length;
    used += length;
    count = longer;
  }
  if (text.at > c->scanner->rest.at && is_digit((uint32_t)text.at[-1])) item->count = count;
  c->scanner->rest = text;
  if (bits && !add_run(c, WORD_BITS - __builtin_clzll(bits), 1, bits)) return false;
  c->col += used;
  return true;
}

static bool read_rle_items(canvas *c, rle_item *item) {
  span *text = &c->scanner->rest;
  for (; !is_empty(*text) && !item->ended; skip_spaces(text)) {
    if (item->count < 0 && item->page == 0 && !read_short_items(c, item)) return false;
    skip_spaces(text);
    if (!is_empty(*text) && !read_rle_char(c, item)) return false;
  }
  return true;
}

static bool read_rle(canvas *c, pattern_info *info) {
  scanner *s = c->scanner;
  rle_item item = {.count = -1};
  span ahead = s->rest;
  if (take_literal(&ahead, "x") && take_literal(&ahead, "=")) {
    if (!read_rle_header(s, info)) return false;
    s->rest.at = s->rest.end;
  }
  do {
    skip_spaces(&s->rest);
    if (first_char(s->rest) != '#' && !read_rle_items(c, &item)) return false;
  } while (scanner_next_line(s));
  if (item.count < 0 && item.page == 0) return true;
  return fail_expected(s, "a cell to finish the last item");
}

static bool is_plain_row(span line) {
  bool has_cell = false;
  while (!is_empty(line)) {
    uint32_t c = take_char(&line);
    has_cell |= c == '.' || c == 'O' || c == '*';
    if (c == '$' || c == '!' || c == 'b' || c == '=' || (c >= '1' && c <= '9') || c == 'A') {
      return false;
    }
    has_cell |= c == 'o';
  }
  return has_cell;
}

static bool read_any(canvas *c, pattern_info *info) {
  scanner *s = c->scanner;
  bool has_plain_comment = false;
  for (skip_spaces(&s->rest);; skip_spaces(&s->rest)) {
    uint32_t first = first_char(s->rest);
    if (first == '#' && !read_comment(s, info)) return false;
    has_plain_comment |= first == '!';
    if (first != 0 && first != '#' && first != '!') break;
    if (!scanner_next_line(s)) return scanner_fail(s, (position){0, 0}, "the input has no pattern");
  }
  span ahead = s->rest;
  if (take_literal(&ahead, "[M2]")) {
    return scanner_fail(s, (position){s->progress.line_number, 0},
                        "the macrocell format is not supported; save it as RLE");
  }
  return has_plain_comment || is_plain_row(s->rest) ? read_plaintext(c) : read_rle(c, info);
}

bool read_pattern(scanner *s, mg_grid *out, pattern_info *info) {
  canvas c = {.scanner = s, .rows = 1, .cols = 1};
  *info = (pattern_info){.rows = -1};
  if (read_any(&c, info) && !s->failed) {
    mg_status status = paint(&c, out);
    if (status != MG_OK) scanner_fail_status(s, status);
  }
  if (info->rows < 0) info->rows = c.rows, info->cols = c.cols;
  pool_free(s->pool, c.runs);
  return !s->failed;
}

// ---- Writing ----

typedef struct {
  text_sink *put;
  void *context;
  int column;
} rle_output;

static void put_item(rle_output *out, int count, const char *tag) {
  char item[24];
  int length = count == 1 ? snprintf(item, sizeof item, "%s", tag)
                          : snprintf(item, sizeof item, "%d%s", count, tag);
  if (out->column + length > RLE_LINE) {
    out->put(out->context, "\n", 1);
    out->column = 0;
  }
  out->put(out->context, item, (size_t)length);
  out->column += length;
}

static void put_cells(rle_output *out, int count, int32_t state, bool two_states) {
  int page = (state - 1) / LETTER_STATES;
  char tag[] = {(char)('p' + page - 1), (char)('A' + (state - 1) % LETTER_STATES), '\0'};
  if (two_states) {
    put_item(out, count, state ? "o" : "b");
  } else {
    put_item(out, count, state == 0 ? "." : page ? tag : tag + 1);
  }
}

void write_rle(const mg_grid *grid, bool two_states, int32_t *cells, text_sink *put,
               void *context) {
  rle_output out = {put, context, 0};
  for (int row = 0, written_row = 0; row < mg_rows(grid); row++) {
    grid_get_row(grid, row, cells);
    int end = mg_cols(grid);
    while (end > 0 && cells[end - 1] == 0) end--;
    if (end == 0) continue;
    if (row > written_row) put_item(&out, row - written_row, "$");
    written_row = row;
    for (int col = 0, start = 0; col < end; start = col) {
      while (col < end && cells[col] == cells[start]) col++;
      put_cells(&out, col - start, cells[start], two_states);
    }
  }
  put_item(&out, 1, "!");
}
