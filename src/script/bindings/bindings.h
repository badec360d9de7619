// The Lua side of grids, apart from their methods, which are in primitives.h.
#ifndef MOONGRID_SCRIPT_BINDINGS_BINDINGS_H
#define MOONGRID_SCRIPT_BINDINGS_BINDINGS_H

#include "format/symbols.h"
#include "script/runtime/check.h"

// The metamethods of grids and masks.
extern const luaL_Reg grid_operators[];

// Functions of the private "core" module, on which the engine's Lua files build.
extern const luaL_Reg cell_functions[], value_functions[], match_functions[], random_functions[],
    input_functions[], text_functions[];

// Sets up the grids' metatable, and adds the script layer's functions to the table on top.
void open_bindings(lua_State *L);

// A string of symbols, or nil for integers.
void check_symbols(lua_State *L, int index, symbols *set);

// Raises unless `set` has a symbol for every cell.
void check_encodable(lua_State *L, const mg_grid *grid, const symbols *set);

#endif
