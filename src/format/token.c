#include "format/token.h"

#include <string.h>

gap take_gap(span *text, const symbols *set) {
  gap found = {0, 0};
  for (skip_spaces(text); is_syntax(set, first_char(*text), set->separators); skip_spaces(text)) {
    found.mark = take_char(text);
    found.count++;
  }
  return found;
}

static bool is_quote_mark(const symbols *set, uint32_t c) {
  return is_quote(c) && symbols_find(set, c) == NO_SYMBOL;
}

static bool take_quoted(span *text, const symbols *set, token *out) {
  span rest = *text;
  if (!is_quote_mark(set, take_char(&rest))) return false;
  *out = (token){{rest.at, rest.at}, true};
  while (!is_empty(rest)) {
    out->text.end = rest.at;
    if (!is_quote_mark(set, take_char(&rest))) continue;
    *text = rest;
    return true;
  }
  return false;
}

token take_token(span *text, const symbols *set) {
  token found;
  if (take_quoted(text, set, &found)) return found;
  found = (token){{text->at, text->at}, false};
  for (span rest = *text; !is_empty(rest); found.text.end = rest.at) {
    uint32_t c = take_char(&rest);
    if (is_digit(c) || is_letter(c)) continue;
    if (is_space(c) || is_syntax(set, c, set->separators)) break;
  }
  text->at = found.text.end;
  return found;
}

// The line that closes a string of several lines.
static bool is_long_quote(span text, const symbols *set) {
  if (!is_quote_mark(set, first_char(text))) return false;
  return span_is(trimmed(text), "\"\"\"") || span_is(trimmed(text), "'''");
}

bool is_blank(span text, const symbols *set) {
  if (is_empty(text)) return true;
  unsigned char first = (unsigned char)*text.at;
  if ((first != ' ' && set->by_byte[first] != NO_SYMBOL) || is_digit(first)) return false;
  take_gap(&text, set);
  if (is_empty(text)) return true;
  if (is_long_quote(text, set)) return true;
  if (*text.at != '`' || text.end - text.at < 3 || memcmp(text.at, "```", 3) != 0) return false;
  text.at += 3;
  while (is_letter(first_char(text))) text.at++;
  skip_spaces(&text);
  return is_empty(text) && symbols_find(set, '`') == NO_SYMBOL;
}

static void count_blank_line(scanner *s) {
  blank_run *run = &s->blank_lines;
  size_t length = (size_t)(s->rest.end - s->rest.at);
  if (s->rest.at != s->line) return;
  bool continues = run->last_line == s->progress.line_number - 1 && run->length == length;
  *run = (blank_run){continues ? run->count + 1 : 1, length, s->progress.line_number};
}

int blank_lines_above(const scanner *s, size_t length) {
  const blank_run *run = &s->blank_lines;
  bool fits = run->last_line == s->progress.line_number - 1 && run->length == length;
  return fits && run->count <= MG_MAX_SIDE ? (int)run->count : 0;
}

bool skip_blank_lines(scanner *s, const symbols *set) {
  while (is_blank(s->rest, set)) {
    count_blank_line(s);
    if (!scanner_next_line(s)) return false;
  }
  return !s->failed;
}

bool fail_expected(scanner *s, const char *what) {
  skip_spaces(&s->rest);
  if (is_empty(s->rest)) {
    return scanner_fail(s, (position){s->progress.line_number, 0},
                        "expected %s, but the input ends", what);
  }
  return scanner_fail(s, scanner_position(s, s->rest.at), "expected %s, but found '%.*s'", what,
                      shown_length(s->rest), s->rest.at);
}
