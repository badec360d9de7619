// The functions of the core module that parse JSON.
#ifndef MOONGRID_SCRIPT_RUNTIME_JSON_H
#define MOONGRID_SCRIPT_RUNTIME_JSON_H

#include <lauxlib.h>

extern const luaL_Reg json_functions[];

#endif
