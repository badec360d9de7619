// What stock Lua calls for `require "moongrid"`.
#include <dlfcn.h>

#include "module/module.h"

extern const embedded_file module_files[];

#define EXPORT __attribute__((visibility("default")))

// Busted forgets loaded modules between spec files, but the state keeps its one engine.
static int open_public(lua_State *L, const char *name) {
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
