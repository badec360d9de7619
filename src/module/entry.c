// What stock Lua calls for `require "moongrid"`.
#include <dlfcn.h>

#include "module/module.h"

#define EXPORT __attribute__((visibility("default")))

// Busted forgets loaded modules between spec files, but the state keeps its one engine.
static int open_public(lua_State *L, const char *name) {
  if (lua_getfield(L, LUA_REGISTRYINDEX, ENGINE_REQUIRE_KEY) == LUA_TNIL) {
    Dl_info library;
    module_open(L, dladdr(engine_files, &library) ? library.dli_fname : ".", NULL, NULL);
  }
  engine_require(L, name);
  return 1;
}

EXPORT int luaopen_moongrid(lua_State *L);

int luaopen_moongrid(lua_State *L) {
  return open_public(L, "module.moongrid");
}
