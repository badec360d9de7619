// The methods that look at values: comparisons, fills, look-up tables and reductions.
#include "script/bindings/bindings.h"
#include "script/bindings/primitives.h"

static int compare(lua_State *L, mg_comparison comparison) {
  const handle *self = check_method(L, 1);
  mg_value other = self->is_mask && lua_isboolean(L, 2) ? check_value_for(L, 2, self)
                                                        : check_value(L, 2, &self->grid);
  check_status(L, mg_compare(push_mask(L), &self->grid, comparison, other));
  return 1;
}

int method_eq(lua_State *L) {
  return compare(L, MG_EQ);
}

int method_ne(lua_State *L) {
  return compare(L, MG_NE);
}

int method_lt(lua_State *L) {
  return compare(L, MG_LT);
}

int method_le(lua_State *L) {
  return compare(L, MG_LE);
}

int method_gt(lua_State *L) {
  return compare(L, MG_GT);
}

int method_ge(lua_State *L) {
  return compare(L, MG_GE);
}

int method_among(lua_State *L) {
  const mg_grid *grid = &check_method(L, 1)->grid;
  int count = check_list(L, 2, "a list of values");
  mg_grid *equal = push_mask(L), *found = push_mask(L);
  grid_blank_like(found, grid);
  for (int i = 1; i <= count; i++, lua_pop(L, 1)) {
    lua_geti(L, 2, i);
    check_status(L, mg_compare(equal, grid, MG_EQ, check_value(L, -1, grid)));
    check_status(L, mg_combine(found, found, MG_OR, equal));
  }
  return 1;
}

int method_fill(lua_State *L) {
  bool masked = lua_gettop(L) > 2;
  handle *self = check_method(L, 2);
  const handle *lone = masked ? NULL : to_handle(L, 2);
  if (lone && lone->is_mask) fail(L, "expected a value after the mask");
  const mg_grid *mask = masked ? check_mask(L, 2, &self->grid) : NULL;
  check_status(L, mg_fill(&self->grid, mask, check_value_for(L, masked ? 3 : 2, self)));
  return 0;
}

int method_clear(lua_State *L) {
  handle *self;
  const mg_grid *mask = check_method_within(L, &self);
  check_status(L, mg_fill(&self->grid, mask, (mg_value){0}));
  return 0;
}

int method_add(lua_State *L) {
  bool masked = lua_gettop(L) > 2;
  mg_grid *grid = check_grid_verb(L, 2);
  const mg_grid *mask = masked ? check_mask(L, 2, grid) : NULL;
  check_status(L, mg_add(grid, mask, check_value(L, masked ? 3 : 2, grid)));
  return 0;
}

int method_choose(lua_State *L) {
  const mg_grid *mask = &check_method(L, 2)->grid;
  mg_value inside = check_value(L, 2, mask), outside = check_value(L, 3, mask);
  check_status(L, mg_choose(push_grid(L), mask, inside, outside));
  return 1;
}

static int cellwise(lua_State *L, mg_operator op) {
  int count = lua_gettop(L), first = 1;
  while (first < count && !to_handle(L, first)) first++;
  if (count < 2 || !to_handle(L, first)) fail(L, "expected two or more values, one of them a grid");
  const mg_grid *like = &check_handle(L, first)->grid;
  mg_grid *result = push_grid(L);
  mg_copy(result, like);
  for (int i = 1; i <= count; i++) {
    if (i == first) continue;
    check_status(L, mg_calculate(result, (mg_value){.grid = result}, op, check_value(L, i, like)));
  }
  return 1;
}

static int cellwise_min(lua_State *L) {
  return cellwise(L, MG_MIN);
}

static int cellwise_max(lua_State *L) {
  return cellwise(L, MG_MAX);
}

// ---- Reductions ----

int method_count(lua_State *L) {
  if (lua_gettop(L) == 1) {
    lua_pushinteger(L, mg_count(&check_method(L, 0)->grid));
    return 1;
  }
  if (lua_type(L, 2) == LUA_TNUMBER || lua_type(L, 2) == LUA_TSTRING) {
    fail(L,
         "takes only a mask; count a value with grid:eq(n):count(), and add to a counter with "
         "sim:count(name), where sim is a hook's second parameter");
  }
  handle *self;
  const mg_grid *within = check_method_within(L, &self);
  mg_grid *both = push_mask(L);
  check_status(L, mg_combine(both, &self->grid, MG_AND, within));
  lua_pushinteger(L, mg_count(both));
  return 1;
}

int method_any(lua_State *L) {
  lua_pushboolean(L, mg_any(&check_method(L, 0)->grid));
  return 1;
}

int method_all(lua_State *L) {
  const mg_grid *grid = &check_method(L, 0)->grid;
  lua_pushboolean(L, mg_count(grid) == (int64_t)mg_rows(grid) * mg_cols(grid));
  return 1;
}

int method_sum(lua_State *L) {
  handle *self;
  const mg_grid *mask = check_method_within(L, &self);
  int64_t sum;
  check_status(L, mg_sum(&self->grid, mask, &sum));
  lua_pushinteger(L, sum);
  return 1;
}

static int extreme(lua_State *L, mg_operator which) {
  const handle *other = to_handle(L, 2);
  if (lua_isnumber(L, 2) || (other && !other->is_mask)) {
    const char *name = which == MG_MIN ? "min" : "max";
    fail(L, "gives one number for the whole grid; cell by cell, write moongrid.%s(a, b)", name);
  }
  handle *self;
  const mg_grid *mask = check_method_within(L, &self);
  int32_t value;
  mg_status status = mg_extreme(&self->grid, mask, which, &value);
  if (status == MG_OUT_OF_BOUNDS) {
    lua_pushnil(L);
    return 1;
  }
  check_status(L, status);
  lua_pushinteger(L, value);
  return 1;
}

int method_min(lua_State *L) {
  return extreme(L, MG_MIN);
}

int method_max(lua_State *L) {
  return extreme(L, MG_MAX);
}

// Runs under protection, so that the entries are freed even if Lua runs out of memory.
static int tally_to_table(lua_State *L) {
  const mg_tally_entry *entries = lua_touserdata(L, 1);
  lua_Integer count = lua_tointeger(L, 2);
  lua_newtable(L);
  for (lua_Integer i = 0; i < count; i++) {
    lua_pushinteger(L, entries[i].count);
    lua_rawseti(L, -2, entries[i].value);
  }
  return 1;
}

int method_tally(lua_State *L) {
  handle *self;
  const mg_grid *mask = check_method_within(L, &self), *grid = &self->grid;
  mg_tally_entry *entries;
  size_t count;
  check_status(L, mg_tally(grid, mask, &entries, &count));
  lua_pushcfunction(L, tally_to_table);
  lua_pushlightuserdata(L, entries);
  lua_pushinteger(L, (lua_Integer)count);
  int status = lua_pcall(L, 2, 1, 0);
  mg_tally_free(mg_grid_pool(grid), entries);
  return status == LUA_OK ? 1 : lua_error(L);
}

int method_bounds(lua_State *L) {
  mg_rect bounds;
  if (!mg_bounds(&check_method(L, 0)->grid, &bounds)) {
    lua_pushnil(L);
    return 1;
  }
  lua_pushinteger(L, bounds.row + 1);
  lua_pushinteger(L, bounds.col + 1);
  lua_pushinteger(L, bounds.rows);
  lua_pushinteger(L, bounds.cols);
  return 4;
}

// core.map(grid, keys, values), with the keys ascending.
static int core_map(lua_State *L) {
  const mg_grid *grid = &check_handle(L, 1)->grid;
  size_t count = (size_t)check_list(L, 2, "a list of keys");
  int32_t *keys = push_buffer(L, 2 * count, sizeof *keys), *values = keys + count;
  for (size_t i = 0; i < count; i++, lua_pop(L, 2)) {
    lua_geti(L, 2, (lua_Integer)i + 1);
    lua_geti(L, 3, (lua_Integer)i + 1);
    keys[i] = check_cell_value(L, -2);
    values[i] = check_cell_value(L, -1);
  }
  check_status(L, mg_map(push_grid(L), grid, keys, values, count));
  return 1;
}

const luaL_Reg value_functions[] = {
    {"min", cellwise_min}, {"max", cellwise_max}, {"map", core_map}, {NULL, NULL}};
