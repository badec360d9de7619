// As in Golly, each line says by its first character what it is, whichever version the file names,
// and a blank line is not a row.
#include "format/pattern_lif.h"

#include <string.h>

#include "format/pattern_words.h"

// The rest of the line is the place of the next cell. A sheet may leave separators at its end.
static bool read_place(canvas *c) {
  scanner *s = c->scanner;
  span text = s->rest;
  bool has_col = take_integer(&text, FARTHEST_CELL, &c->col);
  if (!take_literal(&text, ",")) take_literal(&text, ";");
  bool has_both = has_col && take_integer(&text, FARTHEST_CELL, &c->row);
  while (take_literal(&text, ",") || take_literal(&text, ";")) continue;
  return (has_both && is_empty(text)) ||
         scanner_fail(s, scanner_position(s, text.at),
                      "expected a column and a row, as two whole numbers of up to 18 digits");
}

static bool read_row(canvas *c) {
  scanner *s = c->scanner;
  int64_t left = c->col;
  for (span text = trimmed(s->rest); !is_empty(text);) {
    const char *start = text.at;
    if (!strchr(".*Oo", *start)) {
      return fail_at_char(s, start, "is not a cell; Life 1.05 has . for dead and * for live");
    }
    while (!is_empty(text) && *text.at == *start) text.at++;
    if (!canvas_draw(c, text.at - start, *start != '.')) return false;
  }
  c->row++;
  c->col = left;
  return true;
}

// "#N" alone means the normal rule. With more after it, it is the pattern's name.
static bool read_hash_line(canvas *c, pattern_info *info) {
  span *text = &c->scanner->rest;
  if (take_keyword(text, "#P")) return is_empty(trimmed(*text)) || read_place(c);
  if (span_is(trimmed(*text), "#N")) strcpy(info->rule, "B3/S23");
  return read_rule_line(c->scanner, info);
}

static bool read_line(canvas *c, pattern_info *info) {
  skip_spaces(&c->scanner->rest);
  switch (first_char(c->scanner->rest)) {
    case 0: return true;
    case '#': return read_hash_line(c, info);
    case '.':
    case '*':
    case 'O':
    case 'o': return read_row(c);
    default: return read_place(c) && canvas_add_run(c, 1, 1, 0);
  }
}

bool read_lif(canvas *c, pattern_info *info) {
  while (scanner_next_line(c->scanner)) {
    if (!read_line(c, info)) return false;
  }
  set_position(info, c->extent.top, c->extent.left);
  return true;
}
