// JSON as Lua values, through Jansson, whose integers are exact, or through plain_json.h.
#include "script/runtime/json.h"

#include <jansson.h>

#include "script/runtime/plain_json.h"

static void push_json(lua_State *L, json_t *value);

static void push_array(lua_State *L, json_t *array) {
  lua_newtable(L);
  for (size_t i = 0; i < json_array_size(array); i++) {
    push_json(L, json_array_get(array, i));
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
}

static void push_object(lua_State *L, json_t *object) {
  lua_newtable(L);
  for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at)) {
    push_json(L, json_object_iter_value(at));
    lua_setfield(L, -2, json_object_iter_key(at));
  }
}

// A null would vanish from a Lua table, and with it perhaps an expectation.
static void push_json(lua_State *L, json_t *value) {
  luaL_checkstack(L, 2, "nested JSON");
  switch (json_typeof(value)) {
    case JSON_OBJECT: push_object(L, value); break;
    case JSON_ARRAY: push_array(L, value); break;
    case JSON_STRING:
      lua_pushlstring(L, json_string_value(value), json_string_length(value));
      break;
    case JSON_INTEGER: lua_pushinteger(L, json_integer_value(value)); break;
    case JSON_REAL: lua_pushnumber(L, json_real_value(value)); break;
    case JSON_NULL: luaL_error(L, "null is no value here; leave the key out"); break;
    default: lua_pushboolean(L, json_is_true(value));
  }
}

static int convert(lua_State *L) {
  push_json(L, lua_touserdata(L, 1));
  return 1;
}

// Gives the value; or nil, the cause, the column and the line.
static int core_parse_json(lua_State *L) {
  size_t length;
  const char *text = luaL_checklstring(L, 1, &length);
  json_error_t error;
  json_t *value = json_loadb(text, length, JSON_REJECT_DUPLICATES | JSON_DECODE_ANY, &error);
  if (!value) {
    lua_pushnil(L);
    lua_pushfstring(L, "bad JSON: %s", error.text);
    lua_pushinteger(L, error.column);
    lua_pushinteger(L, error.line);
    return 4;
  }
  lua_pushcfunction(L, convert);
  lua_pushlightuserdata(L, value);
  int status = lua_pcall(L, 1, 1, 0);
  json_decref(value);
  if (status == LUA_OK) return 1;
  lua_pushnil(L);
  lua_insert(L, -2);
  return 2;
}

// Gives a scenario, or nil for a text that has to go to core.parse_json.
static int core_parse_plain_scenario(lua_State *L) {
  size_t length;
  const char *text = luaL_checklstring(L, 1, &length);
  if (!push_plain_scenario(L, (span){text, text + length})) lua_pushnil(L);
  return 1;
}

const luaL_Reg json_functions[] = {{"parse_json", core_parse_json},
                                   {"parse_plain_scenario", core_parse_plain_scenario},
                                   {NULL, NULL}};
