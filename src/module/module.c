#include "module/module.h"

#include <string.h>

#include "script/bindings/bindings.h"
#include "script/runtime/core.h"
#include "sim/solver/search.h"
#include "sim/state/key.h"
#include "sim/state/saving.h"
#include "sim/stepper/stepper.h"

enum { LOADED_UPVALUE = 1, GLOBALS_UPVALUE, MORE_FILES_UPVALUE };

const embedded_file *find_embedded_file(const embedded_file *files, const char *name) {
  while (files && files->name && strcmp(files->name, name) != 0) files++;
  return files && files->name ? files : NULL;
}

// The `require` of the engine's own files. They stay out of package.loaded, where scripts could
// reach them, and each is loaded only when it is first needed.
static int require_embedded(lua_State *L) {
  const char *name = luaL_checkstring(L, 1);
  if (lua_getfield(L, lua_upvalueindex(LOADED_UPVALUE), name) != LUA_TNIL) return 1;
  const embedded_file *file = find_embedded_file(engine_files, name);
  if (!file)
    file = find_embedded_file(lua_touserdata(L, lua_upvalueindex(MORE_FILES_UPVALUE)), name);
  if (!file) return luaL_error(L, "the engine has no file '%s'", name);
  if (luaL_loadbufferx(L, (const char *)file->code, file->size, name, "b") != LUA_OK) {
    return lua_error(L);
  }
  lua_pushvalue(L, lua_upvalueindex(GLOBALS_UPVALUE));
  lua_setupvalue(L, -2, 1);
  lua_call(L, 0, 1);
  lua_pushvalue(L, -1);
  lua_setfield(L, lua_upvalueindex(LOADED_UPVALUE), name);
  return 1;
}

// A copy of the globals as they are now, so that a test framework's later changes do not reach us.
static void push_private_globals(lua_State *L) {
  lua_newtable(L);
  lua_pushglobaltable(L);
  for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
    lua_pushvalue(L, -2);
    lua_pushvalue(L, -2);
    lua_rawset(L, -6);
  }
  lua_pop(L, 1);
}

// Takes the core module from the top of the stack.
static void install_require(lua_State *L, const embedded_file *more_files) {
  lua_newtable(L);
  lua_insert(L, -2);
  lua_setfield(L, -2, "core");
  push_private_globals(L);
  lua_pushvalue(L, -1);
  lua_insert(L, -3);
  lua_pushlightuserdata(L, (void *)more_files);
  lua_pushcclosure(L, require_embedded, 3);
  lua_pushvalue(L, -1);
  lua_setfield(L, LUA_REGISTRYINDEX, ENGINE_REQUIRE_KEY);
  lua_setfield(L, -2, "require");
  lua_pop(L, 1);
}

// Builds the core module. It runs as a closure over the engine's shared upvalues, because
// engine_bind gives the running function's upvalues to each function that it registers.
static int push_core(lua_State *L) {
  const luaL_Reg *const *more_functions = lua_touserdata(L, 1);
  lua_newtable(L);
  open_bindings(L);
  open_runtime(L);
  engine_bind(L, state_functions);
  engine_bind(L, saving_functions);
  engine_bind(L, compiler_functions);
  engine_bind(L, stepper_functions);
  engine_bind(L, key_functions);
  engine_bind(L, search_functions);
  for (; more_functions && *more_functions; more_functions++) engine_bind(L, *more_functions);
  return 1;
}

// Lua creates a metatable the first time that a luaL_Buffer outgrows its inline storage. If memory
// ran out halfway through that, the metatable would stay incomplete and every later long buffer
// would fail. So create it now, when a failure only keeps the engine from opening.
static void prepare_buffers(lua_State *L) {
  luaL_Buffer buffer;
  luaL_buffinitsize(L, &buffer, sizeof buffer.init + 1);
  luaL_pushresult(&buffer);
  lua_pop(L, 1);
}

engine *module_open(lua_State *L, const char *home, const embedded_file *more_files,
                    const luaL_Reg *const *more_functions) {
  luaL_checkversion(L);
  prepare_buffers(L);
  engine *e = engine_new(L);
  lua_pushcclosure(L, push_core, SHARED_UPVALUES);
  lua_pushlightuserdata(L, (void *)more_functions);
  lua_call(L, 1, 1);
  lua_pushstring(L, home);
  lua_setfield(L, -2, "home");
  install_require(L, more_files);
  engine_require(L, "sim.api");
  lua_pop(L, 1);
  return e;
}
