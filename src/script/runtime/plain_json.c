// Each function takes the position of a piece of JSON, and gives the position after it, or NULL to
// decline. None accepts a NUL, so none can pass the end of the text.
#include "script/runtime/plain_json.h"

#include <string.h>

#include "format/plain_board.h"

// An integer of LONGEST_INTEGER digits cannot overflow, nor can a fraction of LONGEST_NUMBER.
enum { LONGEST_TEXT = 8 << 10, DEEPEST = 16, LONGEST_INTEGER = 18, LONGEST_NUMBER = 40 };

// What a value is to its scenario.
typedef enum { TEXT_VALUE, BOARD, EXPECTATIONS, EXPECTED_VALUE, OTHER_VALUE } role;

// A key that is missing here would only send its scenarios to Jansson.
static const struct {
  const char *name;
  role part;
} scenario_keys[] = {
    {"rule", TEXT_VALUE},   {"board", BOARD},       {"expect", EXPECTATIONS},
    {"name", TEXT_VALUE},   {"steps", OTHER_VALUE}, {"params", OTHER_VALUE},
    {"moves", OTHER_VALUE}, {"seed", OTHER_VALUE},  {"input", OTHER_VALUE},
};

enum { KEY_COUNT = sizeof scenario_keys / sizeof *scenario_keys };

static const char *push_value(lua_State *L, const char *at, role part, int depth);

static const char *after_spaces(const char *at) {
  while (*at <= ' ' && (*at == ' ' || *at == '\t' || *at == '\r' || *at == '\n')) at++;
  return at;
}

static const char *after_text(const char *at, const char *text) {
  while (*text && *at == *text) at++, text++;
  return *text ? NULL : at;
}

// ---- Strings ----

static bool is_ordinary(unsigned char byte) {
  return byte >= ' ' && byte < 0x80 && byte != '"' && byte != '\\';
}

static bool is_allowed_char(uint32_t c) {
  return c > 0 && (c < 0xD800 || c > 0xDFFF) && c <= 0x10FFFF;
}

static const char *read_hex_char(const char *at, uint32_t *c) {
  *c = 0;
  for (const char *end = at + 4; at < end; at++) {
    uint32_t digit = (unsigned char)*at, letter = (digit | 0x20) - 'a';
    if (!is_digit(digit) && letter >= 6) return NULL;
    *c = *c << 4 | (is_digit(digit) ? digit - '0' : letter + 10);
  }
  return at;
}

// `at` follows the backslash.
static const char *read_escape(const char *at, uint32_t *c) {
  static const char letters[] = "n\"\\/trbf", meanings[] = "\n\"\\/\t\r\b\f";
  if (*at == 'u') return read_hex_char(at + 1, c);
  for (int i = 0; letters[i]; i++) {
    *c = (uint32_t)meanings[i];
    if (*at == letters[i]) return at + 1;
  }
  return NULL;
}

// take_wide_char forgives bad UTF-8, so the character must encode to the very bytes that it took.
static const char *read_wide_char(const char *at, uint32_t *c) {
  span rest = {at, at + strnlen(at, CHAR_ROOM - 1)};
  char encoded[CHAR_ROOM];
  *c = take_wide_char(&rest);
  return encode_char(encoded, *c) == rest.at - at ? rest.at : NULL;
}

// Decoding makes no string longer, so one always fits.
static const char *push_decoded_string(lua_State *L, const char *at) {
  char text[LONGEST_TEXT + CHAR_ROOM], *end = text;
  for (;;) {
    while (is_ordinary((unsigned char)*at)) *end++ = *at++;
    if (*at == '"') break;
    if ((unsigned char)*at < ' ') return NULL;
    uint32_t c;
    at = *at == '\\' ? read_escape(at + 1, &c) : read_wide_char(at, &c);
    if (!at || !is_allowed_char(c)) return NULL;
    end += encode_char(end, c);
  }
  lua_pushlstring(L, text, (size_t)(end - text));
  return at + 1;
}

// `at` follows the opening quote.
static const char *push_string(lua_State *L, const char *at) {
  const char *end = at;
  while (is_ordinary((unsigned char)*end)) end++;
  if (*end != '"') return push_decoded_string(L, at);
  lua_pushlstring(L, at, (size_t)(end - at));
  return end + 1;
}

// ---- Numbers and booleans ----

static const char *push_fraction(lua_State *L, const char *start, const char *point) {
  const char *end = point + 1;
  while (is_digit((uint32_t)*end)) end++;
  if (end == point + 1 || end - start > LONGEST_NUMBER) return NULL;
  char text[LONGEST_NUMBER + 1] = "";
  memcpy(text, start, (size_t)(end - start));
  return lua_stringtonumber(L, text) ? end : NULL;
}

static const char *read_integer(const char *start, int64_t *integer) {
  const char *digits = start + (*start == '-'), *at = digits;
  int64_t value = 0;
  for (; is_digit((uint32_t)*at); at++) {
    if (at - digits == LONGEST_INTEGER) return NULL;
    value = value * 10 + (*at - '0');
  }
  *integer = digits == start ? value : -value;
  return at == digits || (*digits == '0' && at - digits > 1) ? NULL : at;
}

// An exponent is left unread, and the caller declines it as it would any stray text.
static const char *push_number(lua_State *L, const char *start) {
  int64_t value;
  const char *at = read_integer(start, &value);
  if (!at) return NULL;
  if (*at == '.') return push_fraction(L, start, at);
  lua_pushinteger(L, value);
  return at;
}

static const char *push_boolean(lua_State *L, const char *at, const char *text) {
  lua_pushboolean(L, *text == 't');
  return after_text(at, text);
}

// ---- Boards ----
// In these, `at` is at an opening bracket, and nothing is pushed for a board that is declined.

static const char *read_cells(const char *at, plain_board *board) {
  if (*at != '[') return NULL;
  do {
    int64_t value;
    at = read_integer(after_spaces(at + 1), &value);
    if (!at || !plain_board_add_cell(board, value)) return NULL;
    at = after_spaces(at);
  } while (*at == ',');
  return *at == ']' && plain_board_end_row(board) ? at + 1 : NULL;
}

static const char *push_rows_as_grid(lua_State *L, const char *at) {
  plain_board board;
  plain_board_start(&board, (span){at, at});
  do {
    at = read_cells(after_spaces(at + 1), &board);
    if (!at) return NULL;
    at = after_spaces(at);
  } while (*at == ',');
  if (*at != ']') return NULL;
  mg_grid *grid = push_grid(L);
  check_status(L, plain_board_to_grid(&board, engine_pool(L), grid));
  return at + 1;
}

// A row must not start with a space, since a list may not have a blank row and a text may.
static const char *push_rows_as_text(lua_State *L, const char *at) {
  char text[LONGEST_TEXT], *end = text;
  do {
    at = after_spaces(at + 1);
    if (*at != '"' || at[1] == ' ' || at[1] == '"') return NULL;
    for (at++; is_ordinary((unsigned char)*at);) *end++ = *at++;
    if (*at != '"') return NULL;
    *end++ = '\n';
    at = after_spaces(at + 1);
  } while (*at == ',');
  if (*at != ']') return NULL;
  lua_pushlstring(L, text, (size_t)(end - text) - 1);
  return at + 1;
}

static const char *push_board(lua_State *L, const char *at, role part) {
  if (*after_spaces(at + 1) == '[') return push_rows_as_grid(L, at);
  return part == BOARD ? push_rows_as_text(L, at) : NULL;
}

// ---- Arrays and objects ----

// A key that is written with escapes may get OTHER_VALUE, which is right for any value.
static role role_of_member(role object, const char *key) {
  bool is_expected =
      object == EXPECTATIONS && (after_text(key, "\"board\"") || after_text(key, "\"answer\""));
  return is_expected ? EXPECTED_VALUE : OTHER_VALUE;
}

static const char *after_colon(const char *at) {
  at = after_spaces(at);
  return *at == ':' ? after_spaces(at + 1) : NULL;
}

static const char *push_key(lua_State *L, const char *at) {
  at = *at == '"' ? push_string(L, at + 1) : NULL;
  return at ? after_colon(at) : NULL;
}

// Leaves all the items on the stack, so that their table can be made at its final size. `at` is
// at the opening bracket.
static const char *push_items(lua_State *L, const char *at, role part, int depth) {
  char closer = *at == '{' ? '}' : ']';
  enum { ITEMS_PER_CHECK = 8, ROOM = 2 * ITEMS_PER_CHECK + 3 };
  at = after_spaces(at + 1);
  if (depth == DEEPEST) return NULL;
  for (int count = 0;; count++) {
    if (count % ITEMS_PER_CHECK == 0 && !lua_checkstack(L, ROOM)) return NULL;
    if (count == 0 && *at == closer) return at + 1;
    role member = role_of_member(part, at);
    if (closer == '}') at = push_key(L, at);
    if (at) at = push_value(L, at, member, depth + 1);
    if (!at) return NULL;
    at = after_spaces(at);
    if (*at != ',') return *at == closer ? at + 1 : NULL;
    at = after_spaces(at + 1);
  }
}

// The slot that the table takes is pushed first, so that each item is on top when it is stored.
static const char *push_array(lua_State *L, const char *at, role part, int depth) {
  const char *after_board =
      part == BOARD || part == EXPECTED_VALUE ? push_board(L, at, part) : NULL;
  if (after_board) return after_board;
  lua_pushnil(L);
  int table = lua_gettop(L);
  at = push_items(L, at, OTHER_VALUE, depth);
  if (!at) return NULL;
  int count = lua_gettop(L) - table;
  lua_createtable(L, count, 0);
  lua_replace(L, table);
  for (; count > 0; count--) lua_rawseti(L, table, count);
  return at;
}

static bool has_key_below_top(lua_State *L, int table) {
  lua_pushvalue(L, -2);
  bool has_key = lua_rawget(L, table) != LUA_TNIL;
  lua_pop(L, 1);
  return has_key;
}

static const char *push_object(lua_State *L, const char *at, role part, int depth) {
  lua_pushnil(L);
  int table = lua_gettop(L);
  at = push_items(L, at, part, depth);
  if (!at) return NULL;
  int count = (lua_gettop(L) - table) / 2;
  lua_createtable(L, 0, count);
  lua_replace(L, table);
  for (int stored = 0; stored < count; stored++) {
    if (stored > 0 && has_key_below_top(L, table)) return NULL;
    lua_rawset(L, table);
  }
  return at;
}

static const char *push_value(lua_State *L, const char *at, role part, int depth) {
  switch (*at) {
    case '"': return push_string(L, at + 1);
    case '[': return push_array(L, at, part, depth);
    case '{': return push_object(L, at, part, depth);
    case 't': return push_boolean(L, at, "true");
    case 'f': return push_boolean(L, at, "false");
    default: return push_number(L, at);
  }
}

// ---- The scenario ----

// Pushes a key and its value. `seen` has a bit for each key that has come before.
static const char *push_scenario_member(lua_State *L, const char *at, unsigned *seen) {
  if (*at != '"') return NULL;
  for (int key = 0; key < KEY_COUNT; key++) {
    const char *end = *seen >> key & 1 ? NULL : after_text(at + 1, scenario_keys[key].name);
    if (!end || *end != '"') continue;
    *seen |= 1U << key;
    lua_pushstring(L, scenario_keys[key].name);
    at = after_colon(end + 1);
    role part = scenario_keys[key].part;
    return !at || (part == TEXT_VALUE && *at != '"') ? NULL : push_value(L, at, part, 1);
  }
  return NULL;
}

static const char *push_scenario(lua_State *L, const char *at) {
  if (*at != '{' || !lua_checkstack(L, 2 * KEY_COUNT + LUA_MINSTACK)) return NULL;
  lua_pushnil(L);
  int table = lua_gettop(L), count = 0;
  unsigned seen = 0;
  do {
    at = push_scenario_member(L, after_spaces(at + 1), &seen);
    if (!at) return NULL;
    at = after_spaces(at);
    count++;
  } while (*at == ',');
  lua_createtable(L, 0, count);
  lua_replace(L, table);
  for (; count > 0; count--) lua_rawset(L, table);
  return *at == '}' ? at + 1 : NULL;
}

bool push_plain_scenario(lua_State *L, span text) {
  if (text.end - text.at > LONGEST_TEXT) return false;
  int top = lua_gettop(L);
  const char *end = push_scenario(L, after_spaces(text.at));
  if (end && after_spaces(end) == text.end) return true;
  lua_settop(L, top);
  return false;
}
