// The methods that go cell by cell: comparisons, fills and look-up tables.
#include "grid/ops/map.h"
#include "script/bindings/bindings.h"
#include "script/bindings/primitives.h"

static mg_status run_compare(const call *c, call_context *x) {
  (void)x;
  return mg_compare(c->out, c->in[0], (mg_comparison)c->number[0], value_in(c, 1));
}

void perform_compare(lua_State *L, mg_grid *out, const mg_grid *a, mg_comparison comparison,
                     mg_value b) {
  perform(L, (call){run_compare, out, .in = {a, b.grid}, .number = {(int)comparison, b.number}});
}

static int compare(lua_State *L, mg_comparison comparison) {
  const handle *self = check_method(L, 1);
  mg_value other = self->is_mask && lua_isboolean(L, 2) ? check_value_for(L, 2, self)
                                                        : check_value(L, 2, &self->grid);
  perform_compare(L, push_mask(L), &self->grid, comparison, other);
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
  perform_combine(L, found, grid, MG_XOR, grid);
  for (int i = 1; i <= count; i++, lua_pop(L, 1)) {
    lua_geti(L, 2, i);
    perform_compare(L, equal, grid, MG_EQ, check_value(L, -1, grid));
    perform_combine(L, found, found, MG_OR, equal);
  }
  return 1;
}

static mg_status run_fill(const call *c, call_context *x) {
  (void)x;
  return mg_fill(c->out, c->in[0], value_in(c, 1));
}

void perform_fill(lua_State *L, mg_grid *grid, const mg_grid *mask, mg_value value) {
  perform(L, (call){run_fill, grid, .in = {mask, value.grid}, .number = {0, value.number}});
}

int method_fill(lua_State *L) {
  bool masked = lua_gettop(L) > 2;
  handle *self = check_method(L, 2);
  const handle *lone = masked ? NULL : to_handle(L, 2);
  if (lone && lone->is_mask) fail(L, "expected a value after the mask");
  const mg_grid *mask = masked ? check_mask(L, 2, &self->grid) : NULL;
  perform_fill(L, &self->grid, mask, check_value_for(L, masked ? 3 : 2, self));
  return 0;
}

int method_clear(lua_State *L) {
  handle *self;
  const mg_grid *mask = check_method_within(L, &self);
  perform_fill(L, &self->grid, mask, (mg_value){0});
  return 0;
}

static mg_status run_add(const call *c, call_context *x) {
  (void)x;
  return mg_add(c->out, c->in[0], value_in(c, 1));
}

int method_add(lua_State *L) {
  bool masked = lua_gettop(L) > 2;
  mg_grid *grid = check_grid_verb(L, 2);
  const mg_grid *mask = masked ? check_mask(L, 2, grid) : NULL;
  mg_value amount = check_value(L, masked ? 3 : 2, grid);
  perform(L, (call){run_add, grid, .in = {mask, amount.grid}, .number = {0, amount.number}});
  return 0;
}

static mg_status run_choose(const call *c, call_context *x) {
  (void)x;
  return mg_choose(c->out, c->in[0], value_in(c, 1), value_in(c, 2));
}

int method_choose(lua_State *L) {
  const mg_grid *mask = &check_method(L, 2)->grid;
  mg_value inside = check_value(L, 2, mask), outside = check_value(L, 3, mask);
  perform(L, (call){run_choose, push_grid(L), .in = {mask, inside.grid, outside.grid},
                    .number = {0, inside.number, outside.number}});
  return 1;
}

static int cellwise(lua_State *L, mg_operator op) {
  int count = lua_gettop(L), first = 1;
  while (first < count && !to_handle(L, first)) first++;
  if (count < 2 || !to_handle(L, first)) fail(L, "expected two or more values, one of them a grid");
  const mg_grid *like = &check_handle(L, first)->grid;
  mg_grid *result = push_grid(L);
  perform_copy(L, result, like, mg_get_wrap(like));
  for (int i = 1; i <= count; i++) {
    if (i == first) continue;
    perform_calculate(L, result, (mg_value){.grid = result}, op, check_value(L, i, like));
  }
  return 1;
}

static int cellwise_min(lua_State *L) {
  return cellwise(L, MG_MIN);
}

static int cellwise_max(lua_State *L) {
  return cellwise(L, MG_MAX);
}

// Takes the number of entries, whether there is a default, and that.
static mg_status run_map(const call *c, call_context *x) {
  (void)x;
  lookup_table table = {c->data[0], c->data[1], (size_t)c->number[0], c->number[1], c->number[2]};
  return grid_map(c->out, c->in[0], &table);
}

static int push_mapped(lua_State *L, const mg_grid *grid, lookup_table table) {
  call c = {run_map, push_grid(L), .in = {grid},
            .number = {(int32_t)table.count, table.has_default, table.default_value}};
  size_t size = table.count * sizeof *table.keys;
  perform(L, with_data(with_data(c, 0, table.keys, size), 1, table.values, size));
  return 1;
}

// core.map(grid, keys, values), with distinct keys.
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
  return push_mapped(L, grid, (lookup_table){.keys = keys, .values = values, .count = count});
}

static bool to_cell_value(lua_State *L, int index, int32_t *value) {
  lua_Integer number = lua_isinteger(L, index) ? lua_tointeger(L, index) : LUA_MAXINTEGER;
  *value = (int32_t)number;
  return *value == number;
}

// core.map_by_entries(grid, lookup, default) does not ask what the grid holds, and so can be
// compiled. It gives nil if the table has a metatable or is too long, or if a key, a value or the
// default does not fit in a cell.
static int core_map_by_entries(lua_State *L) {
  enum { MOST_ENTRIES = 4096 };
  const mg_grid *grid = &check_handle(L, 1)->grid;
  int32_t keys[MOST_ENTRIES], values[MOST_ENTRIES];
  lookup_table table = {keys, values, .has_default = lua_toboolean(L, 3)};
  if (!lua_istable(L, 2) || lua_getmetatable(L, 2)) return 0;
  if (table.has_default && !to_cell_value(L, 3, &table.default_value)) return 0;
  for (lua_pushnil(L); lua_next(L, 2); lua_pop(L, 1), table.count++) {
    if (table.count == MOST_ENTRIES || !to_cell_value(L, -2, &keys[table.count]) ||
        !to_cell_value(L, -1, &values[table.count])) {
      return 0;
    }
  }
  return push_mapped(L, grid, table);
}

const luaL_Reg value_functions[] = {{"min", cellwise_min},
                                    {"max", cellwise_max},
                                    {"map", core_map},
                                    {"map_by_entries", core_map_by_entries},
                                    {NULL, NULL}};
