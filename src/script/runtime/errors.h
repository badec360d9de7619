// The kind of an error, which decides who may catch it and what exit status it earns.
//
// Scripts and programs must see plain strings, so what Lua throws is only the message. The engine
// keeps the kind beside it, for whoever catches that same value.
#ifndef MOONGRID_SCRIPT_RUNTIME_ERRORS_H
#define MOONGRID_SCRIPT_RUNTIME_ERRORS_H

#include "script/runtime/engine.h"

// Throws the message on top of the stack.
_Noreturn void raise_error(lua_State *L, error_kind kind);

extern const luaL_Reg error_functions[];

#endif
