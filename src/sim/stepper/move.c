#include "sim/stepper/move.h"

#include <ctype.h>

// A rule that makes up words as it goes must not fill the memory with them.
enum { MOST_WORDS = 1 << 12 };

// A word is stored under a float, which cannot be taken for a negative integer that is in a move.
static void push_word_key(lua_State *L, int32_t word_value) {
  lua_pushnumber(L, (lua_Number)word_value + 0.5);
}

void push_word(vocabulary v, int32_t word_value) {
  if (word_value >= 0) {
    lua_pushinteger(v.L, word_value);
    return;
  }
  push_word_key(v.L, word_value);
  lua_rawget(v.L, v.table_at);
}

// 0 for a value that the vocabulary lacks.
static int32_t find_word(vocabulary v, int index) {
  lua_pushvalue(v.L, index);
  lua_rawget(v.L, v.table_at);
  int32_t found = (int32_t)lua_tointeger(v.L, -1);
  lua_pop(v.L, 1);
  return found;
}

static int32_t store_word(vocabulary v, int index, bool is_in_moves) {
  lua_State *L = v.L;
  int32_t fresh = -++v.program->word_count;
  push_word_key(L, fresh);
  lua_pushvalue(L, index);
  lua_rawset(L, v.table_at);
  if (!is_in_moves) return fresh;
  lua_pushvalue(L, index);
  lua_pushinteger(L, fresh);
  lua_rawset(L, v.table_at);
  return fresh;
}

bool is_plain_word(lua_State *L, int index) {
  size_t length;
  const char *text = lua_tolstring(L, index, &length);
  size_t digits = text[0] == '-';
  while (isdigit((unsigned char)text[digits])) digits++;
  bool is_number = digits == length && length > (size_t)(text[0] == '-');
  return length > 0 && !is_number && strcspn(text, " \t\n\v\f\r:") == length;
}

// Only a plain word can be found again. So a string in the vocabulary needs no further look.
int32_t add_word(vocabulary v) {
  int index = lua_gettop(v.L);
  int32_t found = find_word(v, index);
  if (!found) found = store_word(v, index, !lua_isstring(v.L, index) || is_plain_word(v.L, index));
  lua_pop(v.L, 1);
  return found;
}

static bool to_word(vocabulary v, int index, int32_t *word_value) {
  lua_State *L = v.L;
  bool is_string = lua_type(L, index) == LUA_TSTRING;
  if (!is_string) {
    if (!lua_isinteger(L, index)) return false;
    lua_Integer number = lua_tointeger(L, index);
    *word_value = (int32_t)number;
    if (number >= 0) return number <= INT32_MAX;
  }
  if ((*word_value = find_word(v, index))) return true;
  if (v.program->word_count >= MOST_WORDS || (is_string && !is_plain_word(L, index))) return false;
  *word_value = store_word(v, index, true);
  return true;
}

static bool is_rules_own(vocabulary v, int index) {
  lua_State *L = v.L;
  int top = lua_gettop(L);
  lua_getiuservalue(L, v.program_at, INITIAL_LOCALS_VALUE);
  bool is_own = has_key(L, push_field(L, top + 1, "parents"), index);
  lua_settop(L, top);
  return is_own;
}

static bool to_list(vocabulary v, int index, move *m) {
  lua_State *L = v.L;
  int key = lua_gettop(L) + 1;
  bool is_usual = !lua_getmetatable(L, index);
  for (lua_pushnil(L); is_usual && lua_next(L, index); lua_settop(L, key)) {
    is_usual = m->length < MAX_MOVE_WORDS && lua_isinteger(L, key) &&
               lua_tointeger(L, key) == m->length + 1 &&
               to_word(v, key + 1, &m->words[m->length++]);
  }
  lua_settop(L, key - 1);
  return is_usual && m->length > 0;
}

move to_move(vocabulary v, int index) {
  move m = {0};
  if (!lua_istable(v.L, index))
    return to_word(v, index, m.words) ? m : (move){.length = UNUSUAL_MOVE};
  if (!to_list(v, index, &m)) return (move){.length = UNUSUAL_MOVE};
  if (!is_rules_own(v, index)) return m;
  lua_pushvalue(v.L, index);
  return (move){0, {add_word(v)}};
}

void push_move(vocabulary v, const move *m) {
  if (m->length == 0) {
    push_word(v, m->words[0]);
    return;
  }
  lua_createtable(v.L, m->length, 0);
  for (int i = 0; i < m->length; i++) {
    push_word(v, m->words[i]);
    lua_rawseti(v.L, -2, i + 1);
  }
}
