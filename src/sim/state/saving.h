// What src/sim/save needs from C: a state's progress as a table, a grid's cells from text, and the
// checksum.
#ifndef MOONGRID_SIM_STATE_SAVING_H
#define MOONGRID_SIM_STATE_SAVING_H

#include <lauxlib.h>

extern const luaL_Reg saving_functions[];

#endif
