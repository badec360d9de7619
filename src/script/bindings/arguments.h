// Checks of the arguments that several methods take: axes, shapes and carried layers.
// Those that read a table leave values on the stack, so that the collector keeps what they return.
#ifndef MOONGRID_SCRIPT_BINDINGS_ARGUMENTS_H
#define MOONGRID_SCRIPT_BINDINGS_ARGUMENTS_H

#include "grid/ops/shape.h"
#include "script/bindings/directions.h"

mg_axis check_axis(lua_State *L, int index);
mg_wrap check_wrap(lua_State *L, int index);

// { row, col } or { row = , col = }. The numbers are not converted to count from 0.
mg_point check_pair(lua_State *L, int index);

// Whether a value is meant as a pair, and not as a list of pairs or of names.
bool is_pair(lua_State *L, int index);

void push_pair(lua_State *L, mg_point pair);

// Refuses a table at `index` that holds one of these options, which belong in the next argument.
void refuse_options_inside(lua_State *L, int index, const char *const *names);

// The option `limit`, which may be 0. Gives INT32_MAX, more than any board can reach, if it is
// absent or larger.
int32_t check_limit(lua_State *L, const options *given);

// `radius` is the index of an optional radius, or 0.
mg_shape check_shape(lua_State *L, int index, int radius);

// The shape at `index`, or the cross if that is nil or `index` is 0.
mg_shape optional_shape(lua_State *L, int index, int radius);

// The receiver of a verb, and then the layers in its `carry` option.
typedef struct {
  int count;
  mg_grid *grids[1 + MG_MAX_CARRY];
} layer_set;

INLINE call carrying(call c, const layer_set *layers) {
  c.more = layers->grids + 1;
  c.more_count = layers->count - 1;
  return c;
}

void check_layers(lua_State *L, const options *given, mg_grid *grid, layer_set *layers);

// The same for a verb whose only option is `carry`. Its table of options is at `index`.
void check_carry(lua_State *L, int index, mg_grid *grid, layer_set *layers);

#endif
