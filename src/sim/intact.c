// The check that memory.lua makes after every step of a rule that has vars or state of its own.
#include <math.h>

#include "sim/machine.h"

// Equality by which 1 differs from 1.0, 0.0 from -0.0, and NaN equals itself.
static bool indistinguishable(lua_State *L, int a, int b) {
  if (lua_type(L, a) != LUA_TNUMBER) return lua_rawequal(L, a, b);
  if (lua_isinteger(L, a) || lua_isinteger(L, b)) {
    return lua_isinteger(L, a) == lua_isinteger(L, b) && lua_rawequal(L, a, b);
  }
  lua_Number x = lua_tonumber(L, a), y = lua_tonumber(L, b);
  return lua_type(L, b) == LUA_TNUMBER &&
         (isnan(x) ? isnan(y) : x == y && !signbit(x) == !signbit(y));
}

static int core_indistinguishable(lua_State *L) {
  lua_settop(L, 2);
  lua_pushboolean(L, indistinguishable(L, 1, 2));
  return 1;
}

// The arguments of core.intact.
enum { OBJECT = 1, SLOTS, COUNT, METATABLE };

// These two give the number of slots, or -1 if one has changed.
static lua_Integer count_fields(lua_State *L) {
  lua_Integer count = 0;
  for (lua_pushnil(L); lua_next(L, OBJECT); lua_pop(L, 2), count++) {
    lua_pushvalue(L, -2);
    lua_rawget(L, SLOTS);
    if (!indistinguishable(L, -2, -1)) return -1;
  }
  if (!lua_getmetatable(L, OBJECT)) lua_pushnil(L);
  return lua_rawequal(L, -1, METATABLE) ? count : -1;
}

static lua_Integer count_upvalues(lua_State *L) {
  int count = 0;
  for (; lua_getupvalue(L, OBJECT, count + 1); lua_pop(L, 2)) {
    lua_rawgeti(L, SLOTS, ++count);
    if (!indistinguishable(L, -2, -1)) return -1;
  }
  return count;
}

// core.intact(table or function, slots, count, metatable)
static int core_intact(lua_State *L) {
  lua_settop(L, METATABLE);
  luaL_checktype(L, SLOTS, LUA_TTABLE);
  lua_Integer count = lua_istable(L, OBJECT) ? count_fields(L) : count_upvalues(L);
  lua_pushboolean(L, count == lua_tointeger(L, COUNT));
  return 1;
}

const luaL_Reg intact_functions[] = {
    {"indistinguishable", core_indistinguishable}, {"intact", core_intact}, {NULL, NULL}};
