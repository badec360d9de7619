// Looking each cell's value up, in a table or in a list.
#include "grid/ops/map.h"
#include "script/bindings/bindings.h"
#include "script/bindings/primitives.h"

// Takes the number of entries, whether there is a default, and that.
static mg_status run_map(const call *c, call_context *x) {
  (void)x;
  lookup_table table = {c->data[0], c->data[1], (size_t)c->number[0], c->number[1], c->number[2]};
  return grid_map(c->out, c->in[0], &table);
}

static int push_mapped(lua_State *L, const mg_grid *grid, lookup_table table, bool is_mask) {
  call c = {run_map, push_handle(L, is_mask), .in = {grid},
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
  return push_mapped(L, grid, (lookup_table){.keys = keys, .values = values, .count = count},
                     false);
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
  return push_mapped(L, grid, table, false);
}

// A long list of numbers is a table that gives 1 for each. False if it holds anything else.
static bool push_among_numbers(lua_State *L, const mg_grid *grid, int count) {
  int32_t *keys = push_buffer(L, 2 * (size_t)count, sizeof *keys), *values = keys + count;
  for (int i = 0; i < count; i++) {
    lua_geti(L, 2, i + 1);
    bool is_number = to_cell_value(L, -1, &keys[i]);
    lua_pop(L, 1);
    if (!is_number) return false;
    values[i] = 1;
  }
  push_mapped(L, grid, (lookup_table){keys, values, (size_t)count, .has_default = true}, true);
  return true;
}

int method_among(lua_State *L) {
  enum { FEW_VALUES = 16 };
  const mg_grid *grid = &check_method(L, 1)->grid;
  int count = check_list(L, 2, "a list of values");
  if (count > FEW_VALUES && push_among_numbers(L, grid, count)) return 1;
  mg_grid *equal = push_mask(L), *found = push_mask(L);
  perform_combine(L, found, grid, MG_XOR, grid);
  for (int i = 1; i <= count; i++, lua_pop(L, 1)) {
    lua_geti(L, 2, i);
    perform_compare(L, equal, grid, MG_EQ, check_value(L, -1, grid));
    perform_combine(L, found, found, MG_OR, equal);
  }
  return 1;
}

const luaL_Reg lookup_functions[] = {
    {"map", core_map}, {"map_by_entries", core_map_by_entries}, {NULL, NULL}};
