// The methods of grids and masks, as primitive_table.h lists them.
#ifndef MOONGRID_SCRIPT_BINDINGS_PRIMITIVES_H
#define MOONGRID_SCRIPT_BINDINGS_PRIMITIVES_H

#include "script/runtime/check.h"

// Declares the function of each primitive that is written in C.
#define IN_C(name, kind, arguments, verb, function) int function(lua_State *L);
#define NOT_COMPILED IN_C
#define IN_LUA(name, kind, arguments, verb)
#include "script/bindings/primitive_table.h"
#undef IN_C
#undef NOT_COMPILED
#undef IN_LUA

// Pushes core.methods: those functions by name. grids.lua adds the ones that are written in Lua.
void push_methods(lua_State *L);

// Pushes core.primitives: { kind, arguments, verb, moves_tiles, is_never_compiled } for each name.
void push_primitives(lua_State *L);

#endif
