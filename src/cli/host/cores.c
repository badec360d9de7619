// How many cores the process can keep busy, and the threads that share the work on a large board.
#include <lualib.h>
#include <sched.h>

#include "cli/host/host.h"
#include "module/module.h"

extern const embedded_file command_files[];

enum { MOST_CORES = 8192 };

static int call_cpu_quota(lua_State *L) {
  const embedded_file *file = find_embedded_file(command_files, "cli.host.cpu_quota");
  luaL_openlibs(L);
  if (luaL_loadbufferx(L, (const char *)file->code, file->size, file->name, "b") != LUA_OK)
    return 0;
  lua_call(L, 0, 1);
  lua_getfield(L, -1, "cores");
  lua_pushliteral(L, "");
  lua_call(L, 1, 1);
  return 1;
}

// 0 if there is none. This has a Lua state of its own, so that it can be asked in the middle of a
// primitive.
static lua_Integer quota_in_cores(void) {
  lua_State *L = luaL_newstate();
  if (!L) return 0;
  lua_pushcfunction(L, call_cpu_quota);
  lua_Integer cores = lua_pcall(L, 0, 1, 0) == LUA_OK ? lua_tointeger(L, -1) : 0;
  lua_close(L);
  return cores;
}

static int usable_cores(void) {
  cpu_set_t allowed[MOST_CORES / CPU_SETSIZE];
  bool is_known = sched_getaffinity(0, sizeof allowed, allowed) == 0;
  int cores = is_known ? CPU_COUNT_S(sizeof allowed, allowed) : 1;
  lua_Integer quota = quota_in_cores();
  return quota > 0 && quota < cores ? (int)quota : cores;
}

static int core_cores(lua_State *L) {
  lua_pushinteger(L, usable_cores());
  return 1;
}

// core.set_threads([count]) is one for each core by default. Finding how many that is would slow
// the start of every run, so it waits until a board is large enough.
static int core_set_threads(lua_State *L) {
  mg_pool *pool = engine_pool(L);
  if (lua_isnoneornil(L, 1)) {
    pool->choose_thread_count = usable_cores;
    return 0;
  }
  lua_Integer count = luaL_checkinteger(L, 1);
  bool is_valid = count == (int)count && mg_pool_set_threads(pool, (int)count) == MG_OK;
  return is_valid ? 0 : luaL_argerror(L, 1, "out of range");
}

const luaL_Reg core_count_functions[] = {
    {"cores", core_cores}, {"set_threads", core_set_threads}, {NULL, NULL}};
