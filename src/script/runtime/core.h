// What the engine's Lua files are told about the engine, through the private "core" module.
#ifndef MOONGRID_SCRIPT_RUNTIME_CORE_H
#define MOONGRID_SCRIPT_RUNTIME_CORE_H

#include <lua.h>

// Adds the runtime's functions and values to the table on top.
void open_runtime(lua_State *L);

#endif
