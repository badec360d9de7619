// Assembles the grids' metatable and the core module, and gives the engine's Lua files their view
// of the engine.
#include "script/bindings/bindings.h"

#include "script/bindings/primitives.h"
#include "script/runtime/json.h"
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

// Whether two handles would behave alike in every way.
static int core_identical(lua_State *L) {
  const handle *a = check_handle(L, 1), *b = check_handle(L, 2);
  lua_pushboolean(
      L, a->is_mask == b->is_mask && a->grid.wrap == b->grid.wrap && mg_equal(&a->grid, &b->grid));
  return 1;
}

static int core_keep(lua_State *L) {
  check_handle(L, 1)->kept = true;
  return 0;
}

static int call_upvalue(lua_State *L) {
  lua_pushvalue(L, lua_upvalueindex(1));
  lua_insert(L, 1);
  lua_call(L, lua_gettop(L) - 1, LUA_MULTRET);
  return lua_gettop(L);
}

// Wraps a Lua function in a C one. `return f()` erases its caller from the stack only if f is Lua,
// and errors need the caller's line.
static int core_anchored(lua_State *L) {
  lua_settop(L, 1);
  lua_pushcclosure(L, call_upvalue, 1);
  return 1;
}

static int core_in_hook(lua_State *L) {
  lua_pushboolean(L, engine_of(L)->context.board != NULL);
  return 1;
}

static int core_note_outside_read(lua_State *L) {
  engine_of(L)->outside_reads++;
  return 0;
}

static int core_halted(lua_State *L) {
  lua_pushboolean(L, engine_of(L)->halted);
  return 1;
}

// core.run_file(chunk, handler, may_draw) is like xpcall. What a file makes is never lent, and it
// has no generator unless it may draw, and then one that always starts alike.
static int core_run_file(lua_State *L) {
  engine *e = engine_of(L);
  hook_context outer = e->context;
  engine_write_off(L, e);
  mg_random random;
  mg_random_seed(&random, 0);
  e->context = (hook_context){.random = lua_toboolean(L, 3) ? &random : NULL};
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
    {"identical", core_identical},
    {"keep", core_keep},
    {"anchored", core_anchored},
    {"in_hook", core_in_hook},
    {"note_outside_read", core_note_outside_read},
    {"halted", core_halted},
    {"run_file", core_run_file},
    {NULL, NULL},
};

static void bind_all(lua_State *L, const luaL_Reg *const *lists) {
  for (; *lists; lists++) engine_bind(L, *lists);
}

void open_bindings(lua_State *L) {
  bind_all(L, (const luaL_Reg *const[]){engine_functions, cell_functions, value_functions,
                                        match_functions, random_functions, input_functions,
                                        text_functions, json_functions, system_functions, NULL});
  lua_pushstring(L, mg_pool_simd(engine_pool(L)));
  lua_setfield(L, -2, "simd");
  lua_pushliteral(L, MG_VERSION);
  lua_setfield(L, -2, "version");
  push_primitives(L);
  lua_setfield(L, -2, "primitives");

  push_methods(L);
  lua_pushvalue(L, -1);
  lua_setfield(L, -3, "methods");

  lua_pushvalue(L, lua_upvalueindex(METATABLE_UPVALUE));
  lua_insert(L, -2);
  lua_setfield(L, -2, "__index");
  engine_bind(L, grid_operators);
  lua_pushliteral(L, "grid");
  lua_setfield(L, -2, "__name");
  lua_pushliteral(L, "grid");
  lua_setfield(L, -2, "__metatable");
  lua_setfield(L, -2, "metatable");
}
