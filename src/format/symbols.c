#include "format/symbols.h"

#include <stdio.h>
#include <string.h>

const char *symbols_start(symbols *set, span text) {
  set->count = 0;
  set->numeric = is_empty(text);
  memset(set->by_byte, NO_SYMBOL, sizeof set->by_byte);
  memset(set->by_value, NO_SYMBOL, sizeof set->by_value);
  set->is_ascii = true;
  bool upper = false, lower = false;
  while (!is_empty(text)) {
    uint32_t c = take_char(&text);
    if (c < ' ' || is_space(c)) return "a space or a control character cannot be a symbol";
    if (symbols_find(set, c) != NO_SYMBOL) return "a symbol is listed twice";
    if (set->count == MAX_SYMBOLS) return "there are more than 255 symbols";
    set->is_ascii &= c < 0x80;
    if (c < 0x80) set->by_byte[c] = (uint8_t)set->count;
    if (set->is_ascii) set->by_value[set->count] = (uint8_t)c;
    set->chars[set->count++] = c;
    set->numeric |= is_digit(c);
    upper |= is_letter(c) && c < 'a';
    lower |= is_letter(c) && c >= 'a';
  }
  set->folds_case = upper != lower;
  return NULL;
}

int symbols_find(const symbols *set, uint32_t c) {
  if (c < 0x80) return set->by_byte[c];
  for (int i = 0; i < set->count; i++) {
    if (set->chars[i] == c) return i;
  }
  return NO_SYMBOL;
}

bool is_syntax(const symbols *set, uint32_t c, const char *syntax) {
  return c > 0 && c < 0x80 && set->by_byte[c] == NO_SYMBOL && strchr(syntax, (int)c);
}

enum { NAME_ROOM = 32 };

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

void symbols_explain(const symbols *set, uint32_t c, char *message, size_t room) {
  enum { LIST_ROOM = 200 };
  char list[LIST_ROOM + 2 * CHAR_ROOM] = "", name[NAME_ROOM], twin_name[NAME_ROOM];
  int length = 0, shown = 0;
  for (; shown < set->count && length < LIST_ROOM; shown++) {
    list[length++] = ' ';
    length += encode_char(list + length, set->chars[shown]);
  }
  uint32_t twin = look_alike(set, c);
  (void)snprintf(message, room, "%s is not a symbol; the symbols are%s%s%s%s%s", name_char(name, c),
                 list, shown < set->count ? " and more" : "", twin ? " (did you mean " : "",
                 twin ? name_char(twin_name, twin) : "", twin ? "?)" : "");
}
