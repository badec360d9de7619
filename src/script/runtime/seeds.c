#include "script/runtime/seeds.h"

// core.derive_seed(seed, ...) gives a seed for some numbers, such as a run's, so that nearby
// numbers give unrelated seeds.
static int core_derive_seed(lua_State *L) {
  uint64_t seed = (uint64_t)luaL_checkinteger(L, 1);
  for (int i = 2; i <= lua_gettop(L); i++)
    seed = derive_seed(seed, (uint64_t)luaL_checkinteger(L, i));
  lua_pushinteger(L, (lua_Integer)short_enough_to_type(seed));
  return 1;
}

const luaL_Reg seed_functions[] = {{"derive_seed", core_derive_seed}, {NULL, NULL}};
