#include "format/line_kind.h"

#include <string.h>

enum { SHORTEST_WORD = 3 };

typedef struct {
  int tokens, long_tokens;
  int cells, folded, unknown;
  bool has_exact_letter, has_word, has_marks;
  bool starts_with_cell, ends_with_cell;
} tally;

static bool starts_with_word(span text) {
  int letters = 0;
  while (is_letter(take_char(&text))) letters++;
  return letters >= SHORTEST_WORD;
}

static void count_cell(tally *t, bool is_cell) {
  if (t->cells + t->unknown == 0) t->starts_with_cell = is_cell;
  t->ends_with_cell = is_cell;
  t->cells += is_cell;
  t->unknown += !is_cell;
}

static void count_symbols(tally *t, span text, const symbols *set) {
  int length = 0;
  for (; !is_empty(text); length++) {
    uint64_t key = grapheme_key(take_grapheme(&text));
    bool is_exact = symbols_find(set, key) != NO_SYMBOL;
    bool is_folded = !is_exact && symbols_find_folded(set, key) != NO_SYMBOL;
    bool is_sok_syntax = has_space_symbol(set) && key < 0x80 && strchr("-_|()", (int)key);
    t->has_exact_letter |= is_exact && key < 0x80 && is_letter((uint32_t)key);
    t->folded += is_folded;
    count_cell(t, is_exact || is_folded || is_sok_syntax);
  }
  t->long_tokens += length > 1;
}

static tally tally_line(span line, const symbols *set) {
  tally t = {0};
  for (take_gap(&line, set); !is_empty(line); t.tokens++) {
    token next = take_token(&line, set);
    int64_t number;
    if (set->count > 0) count_symbols(&t, next.text, set);
    if (set->count == 0) count_cell(&t, parse_integer(next.text, &number) != NOT_A_NUMBER);
    t.has_word |= starts_with_word(next.text);
    t.has_marks |= take_gap(&line, set).count > 0 || next.quoted;
  }
  return t;
}

static line_kind kind_by_cells(span line, const symbols *set) {
  tally t = tally_line(line, set);
  bool is_mixed = t.folded > 0 && t.has_exact_letter;
  bool has_phrase = t.has_word && t.tokens > 1;
  if (t.folded > 0 && t.long_tokens > 1 && !t.has_marks) return TEXT_LINE;
  if (t.unknown == 0) {
    if (!is_mixed) return CLEAN_ROW;
    return has_phrase && !t.has_marks ? TEXT_LINE : MIXED_CASE_ROW;
  }
  bool has_fields = t.has_marks || has_byte(line, '\t');
  if (has_fields && !is_mixed && t.cells >= t.unknown) return DAMAGED_ROW;
  int sure_cells = t.cells - (is_mixed ? t.folded : 0);
  if (sure_cells == 0 || (has_phrase && (t.tokens < 4 || t.cells < 2 * t.unknown || is_mixed))) {
    return TEXT_LINE;
  }
  bool is_framed = t.starts_with_cell && t.ends_with_cell && !is_mixed;
  return sure_cells >= t.unknown || is_framed ? DAMAGED_ROW : TEXT_LINE;
}

static bool starts_with_key(span line, const symbols *set) {
  if (!starts_with_word(line)) return false;
  uint32_t c = take_char(&line);
  while (is_letter(c) || c == ' ' || c == '-') c = take_char(&line);
  return is_syntax(set, c, ":");
}

// Whether it has an equals sign with a number, a quote or nothing after it.
static bool assigns(span line, const symbols *set) {
  while (!is_empty(line)) {
    if (!is_syntax(set, take_char(&line), "=")) continue;
    skip_spaces(&line);
    if (is_empty(line) || is_digit(first_char(line)) || is_quote(first_char(line))) return true;
  }
  return false;
}

// A sheet's row starts with a semicolon too, if its first cell is blank. It then has another, or
// is one cell with no space before it.
static bool is_row_of_sheet(span after_semicolon, const symbols *set) {
  span rest = after_semicolon;
  tally t = tally_line(rest, set);
  if (t.unknown > 0 || t.long_tokens > 0) return false;
  while (!is_empty(rest)) {
    if (take_char(&rest) == ';') return true;
  }
  return t.tokens == 1 && !is_space(first_char(after_semicolon));
}

static bool is_all_symbols(span line, const symbols *set) {
  while (!is_empty(line) && set->by_byte[(uint8_t)*line.at] != NO_SYMBOL) line.at++;
  return is_empty(line);
}

line_kind kind_of_line(span line, const symbols *set) {
  if (is_all_symbols(line, set)) return CLEAN_ROW;
  skip_spaces(&line);
  span rest = line;
  if (is_syntax(set, take_char(&rest), ";") && !is_row_of_sheet(rest, set)) return NOTE_LINE;
  if (starts_with_key(line, set)) return NOTE_LINE;
  if (assigns(line, set)) return TEXT_LINE;
  // Symbols in another encoding are a row, so that the error can say what is wrong.
  if (!set->is_ascii && !is_utf8(line)) return DAMAGED_ROW;
  return kind_by_cells(line, set);
}

bool has_bracket(span line, const symbols *set) {
  // Where the space is a symbol, "2(#-)" is a repeat.
  for (bool after_count = false; !is_empty(line); line.at++) {
    char c = *line.at;
    bool opens = c == '[' || c == '{' || (c == '(' && !after_count);
    if (opens && symbols_find(set, (uint8_t)c) == NO_SYMBOL) return true;
    after_count = has_space_symbol(set) && is_digit((uint8_t)c);
  }
  return false;
}
