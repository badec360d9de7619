#include "script/bindings/primitives.h"

typedef enum { QUERY, VERB, MOVER } primitive_kind;

typedef struct {
  const char *name, *arguments, *verb;
  lua_CFunction function;  // NULL if it is written in Lua
  primitive_kind kind;
  bool is_never_compiled;
} primitive;

static const primitive primitives[] = {
#define IN_C(name, kind, arguments, verb, function) {name, arguments, verb, function, kind, false},
#define NOT_COMPILED(name, kind, arguments, verb, function) \
  {name, arguments, verb, function, kind, true},
#define IN_LUA(name, kind, arguments, verb) {name, arguments, verb, NULL, kind, false},
#include "script/bindings/primitive_table.h"
};

enum { PRIMITIVE_COUNT = sizeof primitives / sizeof *primitives };

void push_methods(lua_State *L) {
  // Every method call looks its name up here, and a sparse table has few hash collisions.
  lua_createtable(L, 0, 256);
  for (const primitive *p = primitives; p < primitives + PRIMITIVE_COUNT; p++) {
    if (!p->function) continue;
    engine_push_closure(L, p->function, 0);
    lua_setfield(L, -2, p->name);
  }
}

static void set_string(lua_State *L, const char *key, const char *value) {
  lua_pushstring(L, value);
  lua_setfield(L, -2, key);
}

static void set_true(lua_State *L, const char *key) {
  lua_pushboolean(L, true);
  lua_setfield(L, -2, key);
}

void push_primitives(lua_State *L) {
  lua_createtable(L, 0, PRIMITIVE_COUNT);
  for (const primitive *p = primitives; p < primitives + PRIMITIVE_COUNT; p++) {
    lua_createtable(L, 0, p->verb ? 3 : 2);
    set_string(L, "kind", p->kind == QUERY ? "query" : "verb");
    set_string(L, "arguments", p->arguments);
    if (p->verb) set_string(L, "verb", p->verb);
    if (p->kind == MOVER) set_true(L, "moves_tiles");
    if (p->is_never_compiled) set_true(L, "is_never_compiled");
    lua_setfield(L, -2, p->name);
  }
}
