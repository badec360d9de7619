// The parsers that are written in Lua, which scripts.lua beside this file calls. A hook tells the
// fuzzer which of their lines ran.
#include <lualib.h>

#include "fuzz.h"
#include "module/module.h"

extern const embedded_file command_files[];

enum { COUNTERS = 1 << 14 };

__attribute__((section("__libfuzzer_extra_counters"))) static uint8_t counters[COUNTERS];

static void count_line(lua_State *L, lua_Debug *event) {
  lua_getinfo(L, "S", event);
  counters[(event->srclen * 1021 + (size_t)event->currentline) % COUNTERS]++;
}

static int open_parsers(lua_State *L) {
  luaL_openlibs(L);
  module_open(L, "/proc/self/exe", command_files, NULL);
  if (luaL_loadfile(L, "spec/fuzz/scripts.lua") != LUA_OK) return lua_error(L);
  lua_getfield(L, LUA_REGISTRYINDEX, ENGINE_REQUIRE_KEY);
  lua_call(L, 1, 1);
  return 1;
}

static void call_script(lua_State *L, int arguments, int results) {
  if (lua_pcall(L, arguments, results, 0) != LUA_OK) claim(false, lua_tostring(L, -1));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  static lua_State *L;
  if (!L) {
    L = lua_newstate(capped_allocator, NULL);
    lua_pushcfunction(L, open_parsers);
    call_script(L, 0, 1);
    lua_sethook(L, count_line, LUA_MASKLINE, 0);
  }
  lua_pushvalue(L, 1);
  lua_pushlstring(L, (const char *)data, size);
  call_script(L, 1, 0);
  return 0;
}
