#include "format/pattern_rle.h"

#include <stdio.h>

#include "format/pattern_words.h"
#include "format/token.h"
#include "grid/storage/cells.h"

enum { LETTER_STATES = 24, PAGES = 10, RLE_LINE = 70 };

// ---- Reading ----

static bool read_rle_header(scanner *s, pattern_info *info) {
  span *text = &s->rest;
  bool sized = take_literal(text, "x") && take_literal(text, "=") &&
               take_integer(text, FARTHEST_CELL, &info->cols) && take_literal(text, ",") &&
               take_literal(text, "y") && take_literal(text, "=") &&
               take_integer(text, FARTHEST_CELL, &info->rows) && info->rows >= 0 && info->cols >= 0;
  if (sized && take_literal(text, ",") && take_literal(text, "rule") && take_literal(text, "=")) {
    return take_rule(s, info);
  }
  skip_spaces(text);
  return (sized && is_empty(*text)) ||
         scanner_fail(s, scanner_position(s, text->at),
                      "the header is not 'x = W, y = H' or 'x = W, y = H, rule = R'");
}

// In RLE only a small letter makes a rule, since "#R" gives a position in some programs' files.
static bool read_rule_comment(scanner *s, pattern_info *info) {
  span text = s->rest;
  return !take_literal(&text, "#r") || read_rule_line(s, info);
}

bool read_pattern_comment(scanner *s, pattern_info *info) {
  span *text = &s->rest;
  if (!take_literal(text, "#CXRLE")) return read_rule_comment(s, info);
  while (!is_empty(*text) && !take_literal(text, "Pos=")) take_char(text);
  if (is_empty(*text)) return true;
  info->has_position = take_integer(text, FARTHEST_CELL, &info->col) && take_literal(text, ",") &&
                       take_integer(text, FARTHEST_CELL, &info->row);
  return info->has_position || fail_expected(s, "Pos=x,y");
}

static bool read_rle_char(canvas *c, rle_item *item) {
  scanner *s = c->scanner;
  const char *at = s->rest.at;
  uint32_t ch = take_char(&s->rest);
  bool is_state = ch >= 'A' && ch < 'A' + LETTER_STATES;
  if (item->page && !is_state) return fail_at_char(s, at, "cannot end a state; that takes A to X");
  if (is_digit(ch)) {
    if (item->count > FARTHEST_CELL / 10) return fail_as_too_far(s);
    item->count = (item->count < 0 ? 0 : item->count * 10) + (ch - '0');
    return true;
  }
  if (ch >= item->first_page && ch < item->first_page + PAGES) {
    item->page = (int32_t)(ch - item->first_page + 1);
    return true;
  }
  int64_t count = item->count > 0 ? item->count : 1;
  int32_t state = is_state ? item->page * LETTER_STATES + (int32_t)(ch - 'A' + 1) : ch == 'o';
  *item = (rle_item){.first_page = item->first_page, .count = -1, .ended = ch == '!'};
  if ((ch == '$' ? c->row : c->col) + count > FARTHEST_CELL) return fail_as_too_far(s);
  if (ch == '$') c->row += count, c->col = 0;
  if (ch == '$' || ch == '!') return true;
  if (state > MAX_RLE_STATE) return fail_at_char(s, at, "makes a state above 255");
  if (state == 0 && ch != 'b' && ch != '.') return fail_at_char(s, at, "has no meaning in RLE");
  return canvas_draw(c, count, state);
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
  if (bits && !canvas_add_run(c, WORD_BITS - __builtin_clzll(bits), 1, bits)) return false;
  c->col += used;
  return true;
}

bool read_rle_items(canvas *c, rle_item *item) {
  span *text = &c->scanner->rest;
  for (; !is_empty(*text) && !item->ended; skip_spaces(text)) {
    bool may_be_short = item->count < 0 && item->page == 0 && item->first_page == 'p';
    if (may_be_short && !read_short_items(c, item)) return false;
    skip_spaces(text);
    if (!is_empty(*text) && !read_rle_char(c, item)) return false;
  }
  return true;
}

bool check_rle_end(scanner *s, const rle_item *item) {
  return (item->count < 0 && item->page == 0) || fail_expected(s, "a cell to finish the last item");
}

// Lines of b and o with no $ or ! are one row to Golly, but were more likely drawn as several.
static bool fail_as_picture(scanner *s, int64_t line) {
  return scanner_fail(s, (position){line, 1},
                      "this could be a new row of a picture, or more of one row of RLE; "
                      "end RLE with !, or draw with . and O and no header");
}

bool read_rle(canvas *c, pattern_info *info) {
  scanner *s = c->scanner;
  rle_item item = {.first_page = 'p', .count = -1};
  span ahead = s->rest;
  if (take_literal(&ahead, "x") && take_literal(&ahead, "=")) {
    if (!read_rle_header(s, info)) return false;
    s->rest.at = s->rest.end;
  }
  int64_t lines = 0, second_line = 0;
  do {
    skip_spaces(&s->rest);
    if (item.ended || is_empty(s->rest)) continue;
    bool is_comment = first_char(s->rest) == '#';
    if (!is_comment && ++lines == 2) second_line = s->progress.line_number;
    if (!(is_comment ? read_rule_comment(s, info) : read_rle_items(c, &item))) return false;
  } while (scanner_next_line(s));
  if (!check_rle_end(s, &item)) return false;
  bool is_one_open_row = !item.ended && c->row == 0 && info->rows != 1;
  return !(is_one_open_row && second_line) || fail_as_picture(s, second_line);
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
