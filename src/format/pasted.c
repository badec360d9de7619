#include "format/pasted.h"

#include <string.h>

static const char openers[] = "[{", closers[] = "]}", punctuation[] = "[]{}()=:";

static bool has_any(span text, const char *bytes) {
  for (; !is_empty(text); text.at++) {
    if (strchr(bytes, *text.at)) return true;
  }
  return false;
}

pasted_guess guess_pasted(span line, const symbols *set) {
  bool assigns = false;
  while (!is_empty(line)) {
    uint32_t c = take_char(&line);
    if (is_syntax(set, c, openers)) {
      return has_any(line, ",\"'") || !has_any(line, closers) ? SURELY_PASTED : MAYBE_PASTED;
    }
    assigns |= is_syntax(set, c, "=");
    bool is_code = is_letter(c) || is_digit(c) || is_space(c) || is_quote(c);
    if (!is_code && (c >= 0x80 || !strchr("_=(:,;<>.", (int)c))) return NOT_PASTED;
  }
  return assigns ? MAYBE_PASTED : NOT_PASTED;
}

typedef struct {
  scanner *scanner;
  const symbols *symbols;
  builder *builder;
  const header_schema *schema;
  header *header;
  int next_field;    // for a number without a name
  int open_objects;  // 0 or 1
  bool has_board, has_m;
} paste;

// The next character that is not a space, on this line or a later one. 0 at the end.
static uint32_t peek(const paste *p) {
  scanner *s = p->scanner;
  for (skip_spaces(&s->rest); is_empty(s->rest) && scanner_next_line(s);) skip_spaces(&s->rest);
  return first_char(s->rest);
}

static bool accept(const paste *p, const char *syntax) {
  if (!is_syntax(p->symbols, peek(p), syntax)) return false;
  take_char(&p->scanner->rest);
  return true;
}

static bool take_item(const paste *p, token *item) {
  peek(p);
  *item = take_token(&p->scanner->rest, p->symbols, "[]{}");
  return item->quoted || !is_empty(item->text) ||
         fail_expected(p->scanner, "a cell, a row or a closing bracket");
}

// Reads items with `add`, from after an opening bracket to after its closing one.
static bool read_items(const paste *p, bool (*add)(builder *, span)) {
  for (token item; !accept(p, closers); accept(p, ",;")) {
    if (!take_item(p, &item) || !add(p->builder, item.text)) return false;
  }
  return true;
}

static bool read_row_of_cells(const paste *p) {
  if (is_syntax(p->symbols, peek(p), closers)) return fail_expected(p->scanner, "a cell");
  return read_items(p, builder_add_cell) && builder_end_row(p->builder);
}

static bool read_nested_rows(const paste *p) {
  for (; !accept(p, closers); accept(p, ",;")) {
    if (!accept(p, openers)) return fail_expected(p->scanner, "a row in brackets or a closing one");
    if (!read_row_of_cells(p)) return false;
  }
  return true;
}

// A flat list is the board's rows, unless its items can only be cells.
static bool list_is_one_row(const paste *p) {
  span rest = p->scanner->rest;
  token first = take_token(&rest, p->symbols, "[]{}");
  if (p->symbols->numeric && !first.quoted) return true;
  take_char(&first.text);
  return p->symbols->count > 0 && is_empty(first.text) && p->builder->declared_cols > 1;
}

// One list for each row, as a loop prints them.
static bool read_lists_as_rows(const paste *p) {
  const builder *b = p->builder;
  do {
    if (!read_row_of_cells(p)) return false;
    accept(p, ",;");
  } while (b->rows != b->declared_rows && accept(p, openers));
  return true;
}

static bool read_list(paste *p) {
  builder *b = p->builder;
  p->has_board = true;
  builder_begin_board(b, p->header->rows, p->header->cols);
  if (is_syntax(p->symbols, peek(p), openers)) return read_nested_rows(p);
  if (list_is_one_row(p)) return read_lists_as_rows(p);
  if (!read_items(p, builder_add_text)) return false;
  bool unsure = b->cols == 1 && b->rows > 1 && b->declared_cols == 0;
  if (!unsure || !is_syntax(p->symbols, peek(p), openers)) return true;
  return scanner_fail(p->scanner, (position){p->scanner->progress.line_number, 0},
                      "these lists may be rows or boards; put one more pair of brackets round each "
                      "board");
}

static int field_for_key(paste *p, span key) {
  static const char *const aliases[][2] = {
      {"m", "rows"},  {"r", "rows"},        {"h", "rows"},     {"height", "rows"},
      {"c", "cols"},  {"w", "cols"},        {"width", "cols"}, {"columns", "cols"},
      {"t", "steps"}, {"seconds", "steps"},
  };
  for (int i = 0; i < p->schema->count; i++) {
    if (span_is(key, p->schema->names[i])) return i;
  }
  p->has_m |= span_is(key, "m");
  for (size_t i = 0; i < sizeof aliases / sizeof *aliases; i++) {
    if (span_is(key, aliases[i][0])) return header_field(p->schema, aliases[i][1]);
  }
  if (!span_is(key, "n")) return -1;
  int field = p->has_m ? -1 : header_field(p->schema, "steps");
  if (field < 0) field = header_field(p->schema, "size");
  return field < 0 ? header_field(p->schema, "cols") : field;
}

static bool is_number(span text) {
  int64_t value;
  return parse_integer(text, &value) != NOT_A_NUMBER;
}

static bool fail_stray(const paste *p, span text, const char *why) {
  return scanner_fail(p->scanner, scanner_position(p->scanner, text.at), "'%.*s' %s",
                      shown_length(text), text.at, why);
}

// Reads a number, a name with its number, or a word such as `new`, which is ignored.
static bool read_word(paste *p) {
  scanner *s = p->scanner;
  token name = take_token(&s->rest, p->symbols, punctuation);
  if (is_number(name.text)) {
    if (p->next_field >= p->schema->count || p->has_board) {
      return fail_stray(p, name.text, "is a number that the header has no place for");
    }
    return header_set(p->header, s, p->schema, p->next_field++, name.text);
  }
  span rest = s->rest;
  skip_spaces(&rest);
  bool is_key = is_syntax(p->symbols, take_char(&rest), "=:");
  skip_spaces(&rest);
  span value = take_token(&rest, p->symbols, punctuation).text;
  if (is_key && is_number(value)) {
    int field = field_for_key(p, name.text);
    s->rest = rest;
    return field < 0 ? fail_stray(p, name.text, "is not a field of the header")
                     : header_set(p->header, s, p->schema, field, value);
  }
  if (!p->has_board && (is_key || (!name.quoted && !is_empty(name.text)))) return true;
  s->rest.at = name.text.at - (name.quoted && name.text.at[-1] == '"');
  return fail_expected(s, p->has_board ? "nothing more after the board" : "a list of rows");
}

// Whether the brace just taken opens an object, whose first token is followed by a colon.
static bool opens_object(const paste *p) {
  peek(p);
  span rest = p->scanner->rest;
  take_token(&rest, p->symbols, punctuation);
  skip_spaces(&rest);
  return is_syntax(p->symbols, first_char(rest), ":");
}

static bool read_piece(paste *p) {
  uint32_t c = peek(p);
  if (c == 0) return fail_expected(p->scanner, p->has_board ? "a closing brace" : "a list of rows");
  if (accept(p, ",;()=:")) return true;
  if (p->open_objects > 0 && accept(p, "}")) {
    p->open_objects--;
    return true;
  }
  if (p->has_board || !accept(p, openers)) return read_word(p);
  if (c == '[' && accept(p, "]")) return true;  // the brackets of a type, as in String[]
  if (c == '{' && p->open_objects == 0 && opens_object(p)) {
    p->open_objects++;
    return true;
  }
  return read_list(p);
}

// The size may be given after the board, too late to be checked row by row.
static bool check_size(const paste *p) {
  const header *h = p->header;
  const builder *b = p->builder;
  if ((!h->rows || h->rows == b->rows) && (!h->cols || h->cols == b->cols)) return true;
  return scanner_fail(p->scanner, (position){p->scanner->progress.line_number, 0},
                      "the header says %dx%d and the board is %dx%d", h->rows ? h->rows : b->rows,
                      h->cols ? h->cols : b->cols, b->rows, b->cols);
}

bool read_pasted(builder *b, const header_schema *schema, header *h, mg_grid *board) {
  scanner *s = b->scanner;
  paste p = {s, b->symbols, b, schema, h, .next_field = __builtin_popcount(h->given)};
  int64_t line = s->progress.line_number;
  while (!p.has_board || p.open_objects > 0) {
    if (!read_piece(&p)) return false;
  }
  // The rest of the line belongs to the board, unless a look ahead has already left that line.
  span before = {s->line, s->rest.at};
  bool on_own_line = line == s->progress.line_number || !is_blank(before, b->symbols);
  while (on_own_line && !is_blank(s->rest, b->symbols)) {
    if (!read_piece(&p)) return false;
  }
  if (p.next_field > 0 && !header_check_complete(h, s, schema)) return false;
  return builder_end_board(b, board) && check_size(&p);
}
