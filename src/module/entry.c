// What stock Lua calls for `require "moongrid"`.
#include <dlfcn.h>

#include "module/module.h"

extern const embedded_file module_files[];

#define EXPORT __attribute__((visibility("default")))

// The Makefile makes all of Lua's names weak. This one, new in 5.4, is NULL under an older Lua.
#pragma weak lua_newuserdatauv

// Calls only what every Lua that has it defines alike. Even the registry's index differs in 5.5.
static void check_lua_version(lua_State *L) {
  const char *needs = "moongrid needs Lua 5.4";
  if (!lua_newuserdatauv) {
    luaL_error(L, "%s, and this is an older Lua or LuaJIT; LuaJIT can call libmoongrid by its FFI",
               needs);
  }
  int version = (int)lua_version(L);
  if (version != LUA_VERSION_NUM) {
    luaL_error(L, "%s, and this is Lua %d.%d", needs, version / 100, version % 100);
  }
}

// Busted forgets loaded modules between spec files, but the state keeps its one engine.
static int open_public(lua_State *L, const char *name) {
  check_lua_version(L);
  if (lua_getfield(L, LUA_REGISTRYINDEX, ENGINE_REQUIRE_KEY) == LUA_TNIL) {
    Dl_info library;
    module_open(L, dladdr(engine_files, &library) ? library.dli_fname : ".", module_files, NULL);
  }
  engine_require(L, name);
  return 1;
}

// The file of a test framework's helper returns a function. That is called with the program's own
// `require`, with which it loads the framework.
static int open_helper(lua_State *L, const char *name) {
  open_public(L, name);
  lua_getglobal(L, "require");
  lua_call(L, 1, 1);
  return 1;
}

// Lua also looks in moongrid.so for the modules called "moongrid.NAME".
EXPORT int luaopen_moongrid(lua_State *L);
EXPORT int luaopen_moongrid_busted(lua_State *L);
EXPORT int luaopen_moongrid_luaunit(lua_State *L);

int luaopen_moongrid(lua_State *L) {
  return open_public(L, "sim.api");
}

int luaopen_moongrid_busted(lua_State *L) {
  return open_helper(L, "module.busted");
}

int luaopen_moongrid_luaunit(lua_State *L) {
  return open_helper(L, "module.luaunit");
}
