// Keys: strings that are equal exactly when two states are, apart from counters and the clock.
//
// A key spells out the sim's Lua objects, breadth first. Each is numbered where it is first met and
// is written as that number, so a key tells one shared table from two like ones. Entries are
// sorted, so it does not tell in which order a table was filled. What every sim of the rule shares,
// such as a local table, is written as its address.
#ifndef MOONGRID_SIM_STATE_KEY_H
#define MOONGRID_SIM_STATE_KEY_H

#include "sim/state/state.h"

// Pushes the key of the vars and the locals alone. `self` is the index of the state's userdata.
// The key is of no use if they hold something that cannot be captured.
void push_objects_key(lua_State *L, int self);

extern const luaL_Reg key_functions[];

#endif
