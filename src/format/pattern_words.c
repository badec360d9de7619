#include "format/pattern_words.h"

#include <string.h>

#include "format/token.h"

bool take_literal(span *text, const char *literal) {
  skip_spaces(text);
  size_t length = strlen(literal);
  if ((size_t)(text->end - text->at) < length || memcmp(text->at, literal, length) != 0)
    return false;
  text->at += length;
  return true;
}

static bool starts_with_word(span text) {
  return text.end - text.at > 1 && is_ascii_letter(text.at[0]) && is_ascii_letter(text.at[1]);
}

static int lower_case(char c) {
  return is_ascii_letter(c) ? c | 0x20 : c;
}

bool take_keyword(span *text, const char *keyword) {
  skip_spaces(text);
  span rest = *text;
  for (; *keyword; keyword++, rest.at++) {
    if (is_empty(rest) || lower_case(*rest.at) != lower_case(*keyword)) return false;
  }
  if (starts_with_word(rest)) return false;
  *text = rest;
  return true;
}

bool take_integer(span *text, int64_t most, int64_t *value) {
  skip_spaces(text);
  span digits = *text;
  if (!is_digit(first_char(*text))) take_char(&digits);  // a sign, or else no number
  while (!is_empty(digits) && is_digit((uint32_t)*digits.at)) digits.at++;
  if (parse_integer((span){text->at, digits.at}, value) != NUMBER_OK) return false;
  if (*value < -most || *value > most) return false;
  *text = digits;
  return true;
}

bool take_rule(scanner *s, pattern_info *info) {
  s->rest = trimmed(s->rest);
  size_t length = (size_t)(s->rest.end - s->rest.at);
  if (length == 0 || length >= RULE_ROOM) return fail_expected(s, "a rule of up to 199 bytes");
  memcpy(info->rule, s->rest.at, length);
  info->rule[length] = '\0';
  return true;
}

// Where a remark starts after a rule: at a space and two letters. Otherwise the end of the text.
static const char *find_remark(span text) {
  for (; !is_empty(text); text.at++) {
    bool is_gap = *text.at == ' ' || *text.at == '\t';
    if (is_gap && starts_with_word((span){text.at + 1, text.end})) break;
  }
  return text.at;
}

bool read_rule_line(scanner *s, pattern_info *info) {
  span text = s->rest;
  if (!take_keyword(&text, "#Rule") && !take_keyword(&text, "#R")) return true;
  if (!take_literal(&text, "=")) take_literal(&text, ":");
  skip_spaces(&text);
  if (is_empty(text)) return true;
  s->rest = (span){text.at, find_remark(text)};
  return take_rule(s, info);
}

bool fail_at_char(scanner *s, const char *at, const char *why) {
  span text = {at, s->rest.end};
  take_char(&text);
  return scanner_fail(s, scanner_position(s, at), "'%.*s' %s", (int)(text.at - at), at, why);
}
