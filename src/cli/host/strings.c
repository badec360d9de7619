// Work on strings that a batch does for every scenario, and that Lua's own library does slowly: its
// numbers go through snprintf, and its patterns take a call for each character.
#include <stdint.h>
#include <string.h>

#include "cli/host/host.h"
#include "format/writer.h"

enum { MICROSECONDS = 1000000, DECIMALS = 6 };

// luaL_prepbuffsize, without a call while there is room.
static char *reserve(luaL_Buffer *buffer, size_t count) {
  return buffer->size - buffer->n >= count ? buffer->b + buffer->n
                                           : luaL_prepbuffsize(buffer, count);
}

// ---- Joining ----

static void add_integer(luaL_Buffer *buffer, int64_t value) {
  char *start = reserve(buffer, INTEGER_ROOM);
  luaL_addsize(buffer, (size_t)(write_integer(start, value) - start));
}

// The fraction is written with a leading 1, which keeps its zeros and then becomes the point.
static void add_seconds(luaL_Buffer *buffer, double seconds) {
  int64_t count = (int64_t)(seconds * MICROSECONDS + 0.5);
  add_integer(buffer, count / MICROSECONDS);
  add_integer(buffer, MICROSECONDS + count % MICROSECONDS);
  luaL_buffaddr(buffer)[luaL_bufflen(buffer) - DECIMALS - 1] = '.';
}

// core.join(...) concatenates strings and numbers. A float is a duration, and gets six decimals.
static int core_join(lua_State *L) {
  int count = lua_gettop(L);
  luaL_Buffer buffer;
  luaL_buffinit(L, &buffer);
  for (int i = 1; i <= count; i++) {
    if (lua_type(L, i) != LUA_TNUMBER) {
      size_t length;
      const char *text = luaL_checklstring(L, i, &length);
      memcpy(reserve(&buffer, length), text, length);
      luaL_addsize(&buffer, length);
    } else if (lua_isinteger(L, i)) {
      add_integer(&buffer, lua_tointeger(L, i));
    } else {
      add_seconds(&buffer, lua_tonumber(L, i));
    }
  }
  luaL_pushresult(&buffer);
  return 1;
}

// ---- Replacing bytes ----

enum { KEPT_UPVALUE = 1, REPLACEMENTS_UPVALUE, BYTE_VALUES = 256 };

static size_t count_kept(const bool *is_kept, const char *text, size_t length) {
  size_t count = 0;
  while (count < length && is_kept[(uint8_t)text[count]]) count++;
  return count;
}

static int replace_bytes(lua_State *L) {
  size_t length;
  const char *text = luaL_checklstring(L, 1, &length);
  const bool *is_kept = lua_touserdata(L, lua_upvalueindex(KEPT_UPVALUE));
  size_t kept = count_kept(is_kept, text, length);
  lua_settop(L, 1);
  if (kept == length) return 1;
  luaL_Buffer buffer;
  luaL_buffinit(L, &buffer);
  for (; kept < length; kept = count_kept(is_kept, text, length)) {
    luaL_addlstring(&buffer, text, kept);
    int type = lua_rawgeti(L, lua_upvalueindex(REPLACEMENTS_UPVALUE), (uint8_t)text[kept]);
    if (type == LUA_TNIL) return 1;
    luaL_addvalue(&buffer);
    text += kept + 1, length -= kept + 1;
  }
  luaL_addlstring(&buffer, text, length);
  luaL_pushresult(&buffer);
  return 1;
}

// core.byte_replacer(replacements) gives a function that replaces each byte of a text by the string
// that the table has for its value. For a text with a byte that the table lacks, it gives nil.
static int core_byte_replacer(lua_State *L) {
  luaL_checktype(L, 1, LUA_TTABLE);
  bool *is_kept = lua_newuserdatauv(L, BYTE_VALUES * sizeof *is_kept, 0);
  for (int byte = 0; byte < BYTE_VALUES; byte++, lua_pop(L, 1)) {
    size_t length = 0;
    lua_rawgeti(L, 1, byte);
    const char *text = lua_tolstring(L, -1, &length);
    is_kept[byte] = length == 1 && (uint8_t)*text == byte;
  }
  lua_pushvalue(L, 1);
  lua_pushcclosure(L, replace_bytes, 2);
  return 1;
}

// ---- Messages: strings that each follow their length ----

typedef uint32_t message_length;

static void add_message(luaL_Buffer *buffer, const char *text, size_t length) {
  message_length prefix = (message_length)length;
  char *at = reserve(buffer, sizeof prefix + length);
  memcpy(mempcpy(at, &prefix, sizeof prefix), text, length);
  luaL_addsize(buffer, sizeof prefix + length);
}

// core.pack_messages(...)
static int core_pack_messages(lua_State *L) {
  int count = lua_gettop(L);
  luaL_Buffer buffer;
  luaL_buffinit(L, &buffer);
  for (int i = 1; i <= count; i++) {
    size_t length;
    const char *text = luaL_checklstring(L, i, &length);
    add_message(&buffer, text, length);
  }
  luaL_pushresult(&buffer);
  return 1;
}

// core.unpack_messages(bytes) gives a list of the whole messages, the bytes that follow them, and
// the size that those must reach before there can be another.
static int core_unpack_messages(lua_State *L) {
  size_t left, needed;
  const char *at = luaL_checklstring(L, 1, &left);
  lua_newtable(L);
  for (lua_Integer count = 1;; count++, at += needed, left -= needed) {
    message_length length = 0;
    if (left >= sizeof length) memcpy(&length, at, sizeof length);
    needed = sizeof length + length;
    if (left < needed) break;
    lua_pushlstring(L, at + sizeof length, length);
    lua_rawseti(L, -2, count);
  }
  lua_pushlstring(L, at, left);
  lua_pushinteger(L, (lua_Integer)needed);
  return 3;
}

const luaL_Reg string_functions[] = {
    {"join", core_join},
    {"byte_replacer", core_byte_replacer},
    {"pack_messages", core_pack_messages},
    {"unpack_messages", core_unpack_messages},
    {NULL, NULL},
};
