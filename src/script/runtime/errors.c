#include "script/runtime/errors.h"

static const char *const kind_names[] = {
    [RULE_ERROR] = "rule",     [INPUT_ERROR] = "input", [ENDLESS_ERROR] = "endless",
    [MEMORY_ERROR] = "memory", [LIMIT_ERROR] = "limit", NULL,
};

void raise_error(lua_State *L, error_kind kind) {
  engine_of(L)->raised_kind = kind;
  lua_pushvalue(L, -1);
  lua_setiuservalue(L, lua_upvalueindex(ENGINE_UPVALUE), RAISED_VALUE);
  lua_error(L);
  __builtin_unreachable();
}

// core.raise(kind, message)
static int core_raise(lua_State *L) {
  error_kind kind = (error_kind)luaL_checkoption(L, 1, NULL, kind_names);
  lua_settop(L, 2);
  raise_error(L, kind);
}

static bool is_engine_value(lua_State *L, int index, int value) {
  lua_getiuservalue(L, lua_upvalueindex(ENGINE_UPVALUE), value);
  return lua_rawequal(L, index, -1);
}

// core.error_kind(thrown). Whatever the engine did not raise is the rule's own fault.
static int core_error_kind(lua_State *L) {
  const engine *e = engine_of(L);
  lua_settop(L, 1);
  error_kind kind = RULE_ERROR;
  if (is_engine_value(L, 1, RAISED_VALUE)) kind = e->raised_kind;
  if (is_engine_value(L, 1, NO_MEMORY_VALUE)) kind = MEMORY_ERROR;
  lua_pushstring(L, kind_names[e->halted ? LIMIT_ERROR : kind]);
  return 1;
}

const luaL_Reg error_functions[] = {
    {"raise", core_raise}, {"error_kind", core_error_kind}, {NULL, NULL}};
