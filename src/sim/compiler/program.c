// A program as the engine's Lua files see it: core.Program in types/core.lua.
#include "sim/compiler/record.h"

const char *const hook_names[] = {"step", "move", "moves", "try", "setup", "answer", NULL};

// Between walks, no copy or register holds a reference.
static int close_program(lua_State *L) {
  program *p = lua_touserdata(L, 1);
  engine *e = engine_of(L);
  if (e->recorder && e->recorder == p->recorder) cancel_recording(L);
  if (e->pool) arena_free(&p->arena, e->pool);
  p->compiles = false;
  return 0;
}

// program:statistics(hook) gives its replays, its calls in Lua, its paths and any obstacle.
static int statistics(lua_State *L) {
  const program *p = lua_touserdata(L, 1);
  const hook_tree *tree = &p->trees[luaL_checkoption(L, 2, NULL, hook_names)];
  lua_pushinteger(L, tree->replays);
  lua_pushinteger(L, tree->lua_calls);
  lua_pushinteger(L, tree->paths);
  lua_pushstring(L, tree->obstacle);
  return 4;
}

static void fill_metatable(lua_State *L) {
  static const luaL_Reg methods[] = {
      {"statistics", statistics}, {"__gc", close_program}, {NULL, NULL}};
  engine_bind_methods(L, methods);
}

// core.program(layer_count, initial_locals, compiles, notes)
static int core_program(lua_State *L) {
  int layer_count = check_int(L, 1, "the number of layers", 1, MAX_LAYERS);
  lua_settop(L, 4);
  program *p = push_zeroed(L, sizeof *p + (size_t)layer_count * sizeof(mg_grid), PROGRAM_VALUES);
  p->context = (call_context){.pool = engine_pool(L), .random = &p->random};
  p->layer_count = layer_count;
  p->layers = (mg_grid *)(p + 1);
  p->compiles = lua_toboolean(L, 3);
  p->explains = lua_istable(L, 4);
  for (int hook = 0; hook < HOOK_COUNT; hook++)
    p->trees[hook] = (hook_tree){.balance = p->explains ? -1 : FIRST_BALANCE, .is_plain = true};
  lua_newtable(L);
  lua_setiuservalue(L, -2, VOCABULARY_VALUE);
  lua_pushvalue(L, 2);
  lua_setiuservalue(L, -2, INITIAL_LOCALS_VALUE);
  lua_pushvalue(L, 4);
  lua_setiuservalue(L, -2, NOTES_VALUE);
  engine_set_metatable(L, "moongrid.program", fill_metatable);
  return 1;
}

// core.function_id(f) is the same for all closures of one C function.
static int core_function_id(lua_State *L) {
  push_function_id(L, 1);
  return 1;
}

static int core_stop_recording(lua_State *L) {
  stop_recording(L, luaL_checkstring(L, 1));
  return 0;
}

const luaL_Reg compiler_functions[] = {{"program", core_program},
                                       {"function_id", core_function_id},
                                       {"stop_recording", core_stop_recording},
                                       {NULL, NULL}};
