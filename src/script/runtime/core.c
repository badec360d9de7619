#include "script/runtime/core.h"

#include <string.h>

#include "script/runtime/c_locale.h"
#include "script/runtime/check.h"
#include "script/runtime/errors.h"
#include "script/runtime/json.h"
#include "script/runtime/seeds.h"
#include "script/runtime/system.h"

static int core_location(lua_State *L) {
  push_script_location(L);
  return 1;
}

// "grid", "mask" or nil.
static int core_kind(lua_State *L) {
  const handle *h = to_handle(L, 1);
  h ? (void)lua_pushstring(L, h->is_mask ? "mask" : "grid") : lua_pushnil(L);
  return 1;
}

// A Lua program can set only the process's locale, so a thread that has its own is in the engine.
static bool is_in_host_locale(void) {
  return uselocale((locale_t)0) == LC_GLOBAL_LOCALE && strcmp(setlocale(LC_ALL, NULL), "C") != 0;
}

static int call_in_c_locale(lua_State *L) {
  locale_t host = c_locale_enter();
  int status = lua_pcall(L, lua_gettop(L) - 1, LUA_MULTRET, 0);
  c_locale_leave(host);
  return status == LUA_OK ? lua_gettop(L) : lua_error(L);
}

static int call_upvalue(lua_State *L) {
  lua_pushvalue(L, lua_upvalueindex(1));
  lua_insert(L, 1);
  if (is_in_host_locale()) return call_in_c_locale(L);
  lua_call(L, lua_gettop(L) - 1, LUA_MULTRET);
  return lua_gettop(L);
}

// Wraps a Lua function in a C one. `return f()` erases its caller from the stack only if f is Lua,
// and errors need the caller's line. As the way into the engine, the wrapper also sets the locale.
static int core_anchored(lua_State *L) {
  lua_settop(L, 1);
  lua_pushcclosure(L, call_upvalue, 1);
  return 1;
}

// Moves the key on top down to its place among the sorted ones from `first` on.
static void sink_key(lua_State *L, int first) {
  int top = lua_gettop(L), place = top;
  while (place > first && lua_compare(L, top, place - 1, LUA_OPLT)) place--;
  if (place < top) lua_insert(L, place);
}

// core.few_sorted_keys(t) gives a sorted list if t has only a few keys, all strings or all numbers.
static int core_few_sorted_keys(lua_State *L) {
  enum { MOST_KEYS = 16, FIRST_KEY = 2 };
  luaL_checktype(L, 1, LUA_TTABLE);
  lua_settop(L, 1);
  luaL_checkstack(L, 2 * MOST_KEYS, NULL);
  int count = 0, kind = LUA_TNONE;
  for (lua_pushnil(L); lua_next(L, 1); lua_copy(L, -2, -1)) {
    int type = lua_type(L, -2);
    if (count++ == 0 && (type == LUA_TSTRING || type == LUA_TNUMBER)) kind = type;
    if (type != kind || count > MOST_KEYS) return 0;
  }
  lua_createtable(L, count, 0);
  for (int i = 0; i < count; i++) {
    lua_pushvalue(L, FIRST_KEY + i);
    sink_key(L, FIRST_KEY + count + 1);
  }
  for (int i = count; i > 0; i--) lua_rawseti(L, FIRST_KEY + count, i);
  return 1;
}

static int core_in_hook(lua_State *L) {
  lua_pushboolean(L, engine_of(L)->context.board != NULL);
  return 1;
}

static int core_is_nested(lua_State *L) {
  lua_pushboolean(L, engine_of(L)->context.is_nested);
  return 1;
}

static int core_note_outside_read(lua_State *L) {
  engine_of(L)->outside_reads++;
  return 0;
}

// core.quiet([wanted]) gives whether notes were being dropped. Only a note asks without setting it.
static int core_quiet(lua_State *L) {
  hook_context *context = &engine_of(L)->context;
  bool was_quiet = context->is_quiet;
  if (lua_isnone(L, 1) && !was_quiet) engine_of(L)->notes_and_clones++;
  if (!lua_isnone(L, 1)) context->is_quiet = lua_toboolean(L, 1);
  lua_pushboolean(L, was_quiet);
  return 1;
}

static int core_is_disabled(lua_State *L) {
  lua_pushboolean(L, is_disabled(luaL_checkstring(L, 1)));
  return 1;
}

static int core_updated_circuits(lua_State *L) {
  lua_pushinteger(L, (lua_Integer)engine_pool(L)->updated_circuits);
  return 1;
}

// core.run_file(chunk, handler, may_draw) is like xpcall. No grid is lent to a file. It has no
// generator unless it may draw, and then one that always starts alike.
static int core_run_file(lua_State *L) {
  engine *e = engine_of(L);
  hook_context outer = e->context;
  engine_write_off(L, e);
  mg_random random;
  mg_random_seed(&random, 0);
  e->context.random = lua_toboolean(L, 3) ? &random : NULL;
  e->context.board = NULL;
  e->context.symbols = NULL;
  e->context.lending = false;
  lua_settop(L, 2);
  lua_insert(L, 1);
  int status = lua_pcall(L, 0, 1, 1);
  e->context = outer;
  lua_pushboolean(L, status == LUA_OK);
  lua_insert(L, -2);
  return 2;
}

static const luaL_Reg engine_functions[] = {
    {"location", core_location},
    {"kind", core_kind},
    {"anchored", core_anchored},
    {"in_hook", core_in_hook},
    {"is_nested", core_is_nested},
    {"note_outside_read", core_note_outside_read},
    {"quiet", core_quiet},
    {"is_disabled", core_is_disabled},
    {"updated_circuits", core_updated_circuits},
    {"run_file", core_run_file},
    {"few_sorted_keys", core_few_sorted_keys},
    {NULL, NULL},
};

void open_runtime(lua_State *L) {
  engine_bind(L, engine_functions);
  engine_bind(L, error_functions);
  engine_bind(L, json_functions);
  engine_bind(L, seed_functions);
  engine_bind(L, system_functions);
  lua_getiuservalue(L, lua_upvalueindex(ENGINE_UPVALUE), STATELESS_VALUE);
  lua_setfield(L, -2, "stateless");
  lua_pushlightuserdata(L, (void *)&proxy_state_key);
  lua_setfield(L, -2, "proxy_state_key");
}
