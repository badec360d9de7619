// Assembles the grids' metatable, and the functions of the core module that work on grids.
#include "script/bindings/bindings.h"

#include "script/bindings/directions.h"
#include "script/bindings/primitives.h"

static void bind_all(lua_State *L, const luaL_Reg *const *lists) {
  for (; *lists; lists++) engine_bind(L, *lists);
}

void open_bindings(lua_State *L) {
  bind_all(L, (const luaL_Reg *const[]){cell_functions, value_functions, match_functions,
                                        random_functions, input_functions, text_functions, NULL});
  engine_bind(L, lookup_functions);
  engine_bind(L, direction_functions);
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
