#include "format/symbols.h"

#include <stdio.h>
#include <string.h>

static const char *add_symbol(symbols *set, span grapheme) {
  uint64_t key = grapheme_key(grapheme);
  uint32_t first = first_char(grapheme);
  if (first < ' ' || (is_space(first) && key != ' ')) {
    return "a control character, or any space but the plain one, cannot be a symbol";
  }
  if (symbols_find(set, key) != NO_SYMBOL) return "a symbol is listed twice";
  if (set->count == MAX_SYMBOLS) return "there are more than 255 symbols";
  int start = set->starts[set->count], end = start;
  while (!is_empty(grapheme)) {
    if (end + CHAR_ROOM > SYMBOL_TEXT_ROOM || end + CHAR_ROOM - start > LONGEST_SYMBOL) {
      return "the symbols are too long";
    }
    end += encode_char(set->text + end, take_char(&grapheme));
  }
  set->is_ascii &= end - start == 1;
  if (key < 0x80) set->by_byte[key] = (uint8_t)set->count;
  if (set->is_ascii) set->by_value[set->count] = (uint8_t)key;
  set->keys[set->count++] = key;
  set->starts[set->count] = (uint16_t)end;
  return NULL;
}

const char *symbols_start(symbols *set, span text) {
  set->count = set->starts[0] = 0;
  set->numeric = is_empty(text);
  memcpy(set->separators, ",;\0", sizeof set->separators);
  memset(set->by_byte, NO_SYMBOL, sizeof set->by_byte);
  memset(set->by_value, NO_SYMBOL, sizeof set->by_value);
  set->is_ascii = true;
  bool upper = false, lower = false;
  while (!is_empty(text)) {
    const char *problem = add_symbol(set, take_grapheme(&text));
    if (problem) return problem;
    uint64_t key = set->keys[set->count - 1];
    uint32_t c = key < 0x80 ? (uint32_t)key : 0;
    set->numeric |= is_digit(c);
    upper |= is_letter(c) && c < 'a';
    lower |= is_letter(c) && c >= 'a';
  }
  set->folds_case = upper != lower;
  return NULL;
}

int symbols_find(const symbols *set, uint64_t key) {
  if (key < 0x80) return set->by_byte[key];
  for (int i = 0; i < set->count; i++) {
    if (set->keys[i] == key) return i;
  }
  return NO_SYMBOL;
}

int symbols_find_folded(const symbols *set, uint64_t key) {
  bool folds = set->folds_case && key < 0x80 && is_letter((uint32_t)key);
  return folds ? set->by_byte[key ^ 0x20] : NO_SYMBOL;
}

bool is_syntax(const symbols *set, uint32_t c, const char *syntax) {
  return c > 0 && c < 0x80 && set->by_byte[c] == NO_SYMBOL && strchr(syntax, (int)c);
}

enum { NAME_ROOM = 64 };

static const char *name_char(char name[NAME_ROOM], uint32_t c) {
  char text[CHAR_ROOM];
  encode_char(text, c);
  if (is_digit(c) || is_letter(c)) {
    (void)snprintf(name, NAME_ROOM, "the %s %s", is_digit(c) ? "digit" : "letter", text);
  } else if (c > ' ' && c < 0x7F) {
    (void)snprintf(name, NAME_ROOM, "'%s'", text);
  } else if (c > 0xA0 && (c < 0xD800 || c > 0xDFFF) && c <= 0x10FFFF) {
    (void)snprintf(name, NAME_ROOM, "'%s' (U+%04X)", text, (unsigned)c);
  } else {
    (void)snprintf(name, NAME_ROOM, "U+%04X", (unsigned)c);
  }
  return name;
}

// The symbol that `c` is easily mistaken for, or 0.
static uint32_t look_alike(const symbols *set, uint32_t c) {
  static const char *const families[] = {"0Oo", "1Il|"};
  for (size_t i = 0; c > 0 && c < 0x80 && i < sizeof families / sizeof *families; i++) {
    if (!strchr(families[i], (int)c)) continue;
    for (const char *twin = families[i]; *twin; twin++) {
      if (symbols_find(set, (uint32_t)*twin) != NO_SYMBOL) return (uint32_t)*twin;
    }
  }
  return 0;
}

static const char *name_grapheme(char name[NAME_ROOM], span grapheme) {
  span rest = grapheme;
  uint32_t first = take_char(&rest);
  if (is_empty(rest) || !is_utf8(grapheme)) return name_char(name, first);
  (void)snprintf(name, NAME_ROOM, "'%.*s'", shown_length(grapheme), grapheme.at);
  return name;
}

static void write_hint(char hint[2 * NAME_ROOM], const symbols *set, span grapheme) {
  char name[NAME_ROOM];
  uint32_t twin = look_alike(set, first_char(grapheme));
  const char *encoding = is_utf8(grapheme) ? "" : " (the file's encoding is not UTF-8)";
  (void)snprintf(hint, 2 * (size_t)NAME_ROOM, "%s%s%s", twin ? " (did you mean " : "",
                 twin ? name_char(name, twin) : "", twin ? "?)" : encoding);
}

void symbols_explain(const symbols *set, span grapheme, char *message, size_t room) {
  enum { LIST_ROOM = 160 };
  char list[LIST_ROOM + 2 * LONGEST_SYMBOL] = "", name[NAME_ROOM], hint[2 * NAME_ROOM];
  int length = 0, shown = 0;
  for (; shown < set->count && length < LIST_ROOM; shown++) {
    span symbol = symbol_text(set, shown);
    const char *quote = set->keys[shown] == ' ' ? "'" : "";
    length += snprintf(list + length, sizeof list - (size_t)length, " %s%.*s%s", quote,
                       (int)(symbol.end - symbol.at), symbol.at, quote);
  }
  write_hint(hint, set, grapheme);
  (void)snprintf(message, room, "%s is not a symbol; the symbols are%s%s%s",
                 name_grapheme(name, grapheme), list, shown < set->count ? " and more" : "", hint);
}
