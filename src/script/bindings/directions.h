// The names of the eight directions, and the functions that treat a direction as a value.
#ifndef MOONGRID_SCRIPT_BINDINGS_DIRECTIONS_H
#define MOONGRID_SCRIPT_BINDINGS_DIRECTIONS_H

#include "script/runtime/call.h"

// The words that an error offers.
#define STRAIGHT_WORDS "up", "down", "left", "right", "north", "south", "west", "east"
#define DIAGONAL_WORDS                                                                     \
  "up_left", "up_right", "down_left", "down_right", "northwest", "northeast", "southwest", \
      "southeast"

// The offset of one step in a direction, or NULL if the value names none.
const mg_point *find_step(lua_State *L, int index);

// Takes any direction: a name, or a pair such as { -1, 0 }.
mg_point check_step(lua_State *L, int index);

// Also takes a pair that leads further, or nowhere.
mg_point check_offset(lua_State *L, int index);

// Refuses a diagonal.
mg_direction check_direction(lua_State *L, int index);

// A list of directions, or a string of those that are one character. Pushes what holds the steps.
const mg_point *check_route(lua_State *L, int index, int *count);

// moongrid.offset and moongrid.turn
extern const luaL_Reg direction_functions[];

#endif
