// The Lua side of grids, apart from their methods, which are in primitives.h.
#ifndef MOONGRID_SCRIPT_BINDINGS_BINDINGS_H
#define MOONGRID_SCRIPT_BINDINGS_BINDINGS_H

#include "format/reader.h"
#include "script/runtime/call.h"

// The metamethods of grids and masks.
extern const luaL_Reg grid_operators[];

// Functions of the private "core" module, on which the engine's Lua files build.
extern const luaL_Reg cell_functions[], value_functions[], lookup_functions[], match_functions[],
    random_functions[], input_functions[], text_functions[];

// Sets up the grids' metatable, and adds the script layer's functions to the table on top.
void open_bindings(lua_State *L);

// The calls that several files perform. Each is the function of that name in moongrid/grid.h, but
// that a copy is also given a wrap.
void perform_compare(lua_State *L, mg_grid *out, const mg_grid *a, mg_comparison comparison,
                     mg_value b);
void perform_combine(lua_State *L, mg_grid *out, const mg_grid *a, mg_logic logic,
                     const mg_grid *b);
void perform_invert(lua_State *L, mg_grid *out, const mg_grid *mask);
void perform_calculate(lua_State *L, mg_grid *out, mg_value a, mg_operator op, mg_value b);
void perform_copy(lua_State *L, mg_grid *out, const mg_grid *grid, mg_wrap wrap);
void perform_fill(lua_State *L, mg_grid *grid, const mg_grid *mask, mg_value value);

// Raises if there is no generator to draw from, as while a rule loads.
void check_generator(lua_State *L);

// The methods of an input that read boards.
extern const luaL_Reg board_input_methods[];

// Raises the failure, if there is one, of the input that is the first argument.
void check_reading(lua_State *L);

// The reader of an input that is open.
reader *check_reader(lua_State *L, int index);

span check_span(lua_State *L, int index);

// Gives 1, for a binding to return.
int push_span(lua_State *L, span text);

// A string of symbols, or nil for integers.
void check_symbols(lua_State *L, int index, symbols *set);

// Raises unless `set` has a symbol for every cell.
void check_encodable(lua_State *L, const mg_grid *grid, const symbols *set);

#endif
