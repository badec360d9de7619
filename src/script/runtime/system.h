// The functions of the core module that look at files and folders.
#ifndef MOONGRID_SCRIPT_RUNTIME_SYSTEM_H
#define MOONGRID_SCRIPT_RUNTIME_SYSTEM_H

#include <lauxlib.h>

extern const luaL_Reg system_functions[];

#endif
