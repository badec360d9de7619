// The built-in players of a sweep, as functions of the core module.
#ifndef MOONGRID_EXPLORE_PLAYERS_H
#define MOONGRID_EXPLORE_PLAYERS_H

#include <lauxlib.h>

extern const luaL_Reg player_functions[];

#endif
