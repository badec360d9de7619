#include "script/bindings/arguments.h"

#include <string.h>

mg_axis check_axis(lua_State *L, int index) {
  static const char *const names[] = {"horizontal", "vertical", "diagonal", "antidiagonal", NULL};
  return (mg_axis)check_choice(L, index, "axis", names);
}

mg_wrap check_wrap(lua_State *L, int index) {
  static const char *const names[] = {"none", "horizontal", "vertical", "both", NULL};
  if (lua_isboolean(L, index)) return lua_toboolean(L, index) ? MG_WRAP_BOTH : MG_CLOSED;
  return (mg_wrap)check_choice(L, index, "wrap", names);
}

mg_point check_pair(lua_State *L, int index) {
  index = lua_absindex(L, index);
  if (!lua_istable(L, index)) fail_type(L, index, "a pair such as { 2, 3 }");
  if (lua_rawlen(L, index) > 2) fail(L, "expected a pair such as { 2, 3 }, got a longer list");
  bool named = lua_rawlen(L, index) == 0;
  named ? lua_getfield(L, index, "row") : lua_geti(L, index, 1);
  named ? lua_getfield(L, index, "col") : lua_geti(L, index, 2);
  mg_point pair = {check_int(L, -2, "a pair's row", -MG_MAX_SIDE, MG_MAX_SIDE),
                   check_int(L, -1, "a pair's column", -MG_MAX_SIDE, MG_MAX_SIDE)};
  lua_pop(L, 2);
  return pair;
}

bool is_pair(lua_State *L, int index) {
  if (!lua_istable(L, index)) return false;
  int type = lua_rawlen(L, index) > 0 ? lua_geti(L, index, 1) : lua_getfield(L, index, "row");
  lua_pop(L, 1);
  return type == LUA_TNUMBER;
}

void push_pair(lua_State *L, mg_point pair) {
  lua_createtable(L, 2, 0);
  lua_pushinteger(L, pair.row);
  lua_rawseti(L, -2, 1);
  lua_pushinteger(L, pair.col);
  lua_rawseti(L, -2, 2);
}

void refuse_options_inside(lua_State *L, int index, const char *const *names) {
  for (; lua_istable(L, index) && *names; names++, lua_pop(L, 1)) {
    if (lua_getfield(L, index, *names) == LUA_TNIL) continue;
    fail(L, "options go in a table of their own, after the list: (..., { %s = ... })", *names);
  }
}

int32_t check_limit(lua_State *L, const options *given) {
  int index = option(given, "limit");
  lua_Integer limit = index ? check_integer(L, index, "limit", 0, LUA_MAXINTEGER) : INT32_MAX;
  return limit < INT32_MAX ? (int32_t)limit : INT32_MAX;
}

#define SHAPE_NAMES "cross", "square", "diamond", "diagonal", "hex", "moore", "von_neumann"

// Gives false if the value is the name of no shape and of no direction.
static bool find_shape(lua_State *L, int index, mg_shape *shape) {
  static const char *const names[] = {SHAPE_NAMES, NULL};
  static const mg_shape_kind kinds[] = {MG_CROSS, MG_SQUARE, MG_DIAMOND, MG_SALTIRE,
                                        MG_HEX,   MG_SQUARE, MG_DIAMOND};
  int choice = find_name(L, index, names);
  *shape = choice >= 0 ? (mg_shape){.kind = kinds[choice], .radius = 1}
                       : (mg_shape){MG_OFFSETS, 0, find_step(L, index), 1};
  return choice >= 0 || shape->offsets;
}

static mg_shape shape_called(lua_State *L, int index) {
  static const char *const offered[] = {SHAPE_NAMES, STRAIGHT_WORDS, DIAGONAL_WORDS, NULL};
  mg_shape shape;
  if (!find_shape(L, index, &shape)) fail_unknown(L, index, "shape", offered);
  return shape;
}

static mg_shape with_radius(lua_State *L, mg_shape shape, int radius) {
  if (shape.kind == MG_OFFSETS) fail(L, "only a shape such as \"square\" takes a radius");
  shape.radius = check_int(L, radius, "the radius", 0, MG_MAX_RADIUS);
  return shape.radius > 0 ? shape : (mg_shape){.kind = MG_OFFSETS};
}

// "square", or "square:2" with a radius, a form that can be typed on a command line.
static mg_shape shape_from_string(lua_State *L, int index) {
  mg_shape shape;
  if (find_shape(L, index, &shape)) return shape;
  const char *text = lua_tostring(L, index), *colon = strchr(text, ':');
  if (!colon) return shape_called(L, index);
  lua_pushlstring(L, text, (size_t)(colon - text));
  if (!lua_stringtonumber(L, colon + 1)) lua_pushstring(L, colon + 1);
  return with_radius(L, shape_called(L, -2), -1);
}

static mg_shape shape_from_table(lua_State *L, int index) {
  if (lua_getfield(L, index, "radius") != LUA_TNIL) {
    int radius = lua_gettop(L);
    lua_geti(L, index, 1);
    return with_radius(L, shape_called(L, -1), radius);
  }
  lua_pop(L, 1);
  if (is_pair(L, index)) {
    mg_point *offset = push_buffer(L, 1, sizeof *offset);
    *offset = check_pair(L, index);
    return (mg_shape){MG_OFFSETS, 0, offset, 1};
  }
  int count = check_list(L, index, "a list of offsets");
  if (count > MG_MAX_OFFSETS) fail(L, "a shape has at most %d offsets", MG_MAX_OFFSETS);
  mg_point *offsets = push_buffer(L, (size_t)count, sizeof *offsets);
  for (int i = 0; i < count; i++, lua_pop(L, 1)) {
    bool is_name = lua_geti(L, index, i + 1) == LUA_TSTRING;
    offsets[i] = is_name ? check_step(L, -1) : check_pair(L, -1);
  }
  return (mg_shape){MG_OFFSETS, 0, offsets, count};
}

mg_shape check_shape(lua_State *L, int index, int radius) {
  int type = lua_type(L, index);
  if (type != LUA_TSTRING && type != LUA_TTABLE) {
    fail_type(L, index, "a shape such as \"cross\", \"square\" or a list of offsets");
  }
  bool has_radius = radius && !lua_isnoneornil(L, radius);
  mg_shape shape = type == LUA_TSTRING ? shape_from_string(L, index) : shape_from_table(L, index);
  return has_radius ? with_radius(L, shape, radius) : shape;
}

mg_shape optional_shape(lua_State *L, int index, int radius) {
  bool is_absent = index == 0 || (lua_isnil(L, index) && (radius == 0 || lua_isnil(L, radius)));
  return is_absent ? (mg_shape){.kind = MG_CROSS, .radius = 1} : check_shape(L, index, radius);
}

// Leaves the layer on the stack.
static void add_layer(lua_State *L, layer_set *layers) {
  mg_grid *layer = check_grid(L, -1, layers->grids[0]);
  for (int i = 0; i < layers->count; i++) {
    if (layers->grids[i] == layer) fail(L, "a grid cannot carry itself, or a layer twice");
  }
  if (layers->count > MG_MAX_CARRY) fail(L, "at most %d layers can be carried", MG_MAX_CARRY);
  layers->grids[layers->count++] = layer;
  luaL_checkstack(L, LUA_MINSTACK, NULL);
}

void check_layers(lua_State *L, const options *given, mg_grid *grid, layer_set *layers) {
  layers->count = 1;
  layers->grids[0] = grid;
  int carry = option(given, "carry");
  if (!carry) return;
  if (!lua_istable(L, carry)) {
    lua_pushvalue(L, carry);
    add_layer(L, layers);
    return;
  }
  for (int i = 1, count = check_list(L, carry, "a list of layers"); i <= count; i++) {
    lua_geti(L, carry, i);
    add_layer(L, layers);
  }
}

void check_carry(lua_State *L, int index, mg_grid *grid, layer_set *layers) {
  options given = check_options(L, index, (const char *const[]){"carry", NULL});
  check_layers(L, &given, grid, layers);
}
