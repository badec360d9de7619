// The methods that find blocks, runs, pictures and groups.
#include "script/bindings/arguments.h"
#include "script/bindings/bindings.h"
#include "script/bindings/primitives.h"

int method_blocks(lua_State *L) {
  const mg_grid *grid = &check_method(L, 2)->grid;
  int rows = check_int(L, 2, "a block's height", 1, INT32_MAX);
  int cols = lua_isnil(L, 3) ? rows : check_int(L, 3, "a block's width", 1, INT32_MAX);
  check_status(L, mg_blocks(push_mask(L), grid, rows, cols));
  return 1;
}

enum { AXES = 4 };

// An axis or a list of them, and by default the two straight ones. Gives their number.
static int check_axes(lua_State *L, int index, mg_axis axes[AXES]) {
  int type = lua_type(L, index);
  if (type != LUA_TTABLE) {
    axes[0] = type == LUA_TNIL ? MG_HORIZONTAL : check_axis(L, index);
    axes[1] = MG_VERTICAL;
    return type == LUA_TNIL ? 2 : 1;
  }
  int count = check_list(L, index, "a list of axes");
  if (count < 1 || count > AXES) fail(L, "expected from 1 to %d axes, got %d", AXES, count);
  for (int i = 0; i < count; i++, lua_pop(L, 1)) {
    lua_geti(L, index, i + 1);
    axes[i] = check_axis(L, -1);
  }
  return count;
}

int method_runs(lua_State *L) {
  const mg_grid *grid = &check_method(L, 2)->grid;
  int length = check_int(L, 2, "a run's length", 1, INT32_MAX);
  mg_axis axes[AXES];
  int count = check_axes(L, 3, axes);
  check_status(L, mg_runs(push_mask(L), grid, length, axes, count));
  return 1;
}

int method_run_lengths(lua_State *L) {
  const mg_grid *grid = &check_method(L, 1)->grid;
  mg_axis axis = check_axis(L, 2);
  check_status(L, mg_run_lengths(push_grid(L), grid, axis));
  return 1;
}

// core.find(grid, values, wanted): the picture is `values` in the cells of the mask `wanted`.
static int core_find(lua_State *L) {
  const mg_grid *grid = &check_handle(L, 1)->grid, *values = &check_handle(L, 2)->grid;
  const mg_grid *wanted = check_mask(L, 3, values);
  mg_pattern_cell *cells = push_buffer(L, (size_t)mg_count(wanted), sizeof *cells);
  mg_pattern pattern = {mg_rows(values), mg_cols(values), cells, 0};
  for (mg_point cell = {0, 0}; mg_next_cell(wanted, &cell); cell.col++) {
    cells[pattern.count].offset = cell;
    mg_get(values, cell, &cells[pattern.count++].value);
  }
  mg_grid *covered = push_mask(L), *corners = push_mask(L);
  check_status(L, mg_find(covered, corners, grid, &pattern));
  return 2;
}

// ---- Groups ----

typedef struct {
  mg_shape shape;
  mg_group_options masks;
} grouping;

// The options are a table of them, or just a shape, which a radius may follow.
static grouping check_grouping(lua_State *L, const mg_grid *grid, int index) {
  static const char *const names[] = {"shape", "wild", "link_right", "link_down", NULL};
  if (!lua_istable(L, index) || lua_rawlen(L, index) > 0) {
    return (grouping){.shape = optional_shape(L, index, index + 1)};
  }
  if (!lua_isnil(L, index + 1)) fail_type(L, index + 1, "nothing after the options");
  options given = check_options(L, index, names);
  grouping how = {.shape = optional_shape(L, option(&given, "shape"), 0)};
  how.masks.wild = mask_option(L, &given, "wild", grid);
  how.masks.link_right = mask_option(L, &given, "link_right", grid);
  how.masks.link_down = mask_option(L, &given, "link_down", grid);
  return how;
}

static void check_grouped(lua_State *L, mg_status status) {
  if (status == MG_BAD_ARGUMENT) {
    fail(L, "links go with neither wildcards nor another shape than the cross");
  }
  check_status(L, status);
}

static void find_groups(lua_State *L, mg_groups **groups, const mg_grid *grid, int index) {
  grouping how = check_grouping(L, grid, index);
  check_grouped(L, mg_groups_new(groups, grid, &how.shape, &how.masks));
}

int method_in_groups(lua_State *L) {
  const mg_grid *grid = &check_method(L, 3)->grid;
  int size = check_int(L, 2, "a group's size", 1, INT32_MAX);
  grouping how = check_grouping(L, grid, 3);
  check_grouped(L, mg_in_groups(push_mask(L), grid, size, &how.shape, &how.masks));
  return 1;
}

int method_group_at(lua_State *L) {
  const mg_grid *grid = &check_method(L, 4)->grid;
  mg_point cell = check_cell(L, 2, grid);
  grouping how = check_grouping(L, grid, 4);
  check_grouped(L, mg_group_at(push_mask(L), grid, cell, &how.shape, &how.masks));
  return 1;
}

int method_group_count(lua_State *L) {
  mg_groups *groups;
  find_groups(L, &groups, &check_method(L, 2)->grid, 2);
  lua_pushinteger(L, mg_groups_count(groups));
  mg_groups_free(groups);
  return 1;
}

// With no weights, each cell weighs 1.
static int push_totals(lua_State *L, const mg_grid *grid, const mg_grid *weights, int index) {
  mg_grid *totals = push_grid(L);
  int result = lua_gettop(L);
  mg_groups *groups;
  find_groups(L, &groups, grid, index);
  mg_status status =
      weights ? mg_groups_sums(totals, groups, weights) : mg_groups_sizes(totals, groups);
  mg_groups_free(groups);
  check_status(L, status);
  lua_settop(L, result);
  return 1;
}

int method_group_sizes(lua_State *L) {
  return push_totals(L, &check_method(L, 2)->grid, NULL, 2);
}

int method_group_sums(lua_State *L) {
  const mg_grid *grid = &check_method(L, 3)->grid;
  return push_totals(L, grid, check_grid(L, 2, grid), 3);
}

typedef struct {
  mg_groups *groups;
  int next;
} group_iterator;

enum { ITERATOR_UPVALUE = SHARED_UPVALUES + 1, INDEX_UPVALUE };

static int close_iterator(lua_State *L) {
  group_iterator *iterator = lua_touserdata(L, 1);
  mg_groups_free(iterator->groups);
  iterator->groups = NULL;
  return 0;
}

static group_iterator *iterator_of(lua_State *L) {
  group_iterator *iterator = lua_touserdata(L, lua_upvalueindex(ITERATOR_UPVALUE));
  if (!iterator->groups) fail(L, "the Lua state is closing");
  return iterator;
}

static int group_mask(lua_State *L) {
  int index = (int)lua_tointeger(L, lua_upvalueindex(INDEX_UPVALUE));
  const group_iterator *iterator = iterator_of(L);
  check_status(L, mg_groups_mask(push_mask(L), iterator->groups, index));
  return 1;
}

static void set_integer(lua_State *L, const char *key, lua_Integer value) {
  lua_pushinteger(L, value);
  lua_setfield(L, -2, key);
}

static int refuse_group_field(lua_State *L) {
  static const char *const names[] = {"value", "size", "wildcards", "row", "col", "mask", NULL};
  fail_unknown(L, 2, "field of a group", names);
}

static void fill_group_metatable(lua_State *L) {
  lua_pushcfunction(L, refuse_group_field);
  lua_setfield(L, -2, "__index");
  lua_pushliteral(L, "group");
  lua_setfield(L, -2, "__metatable");
}

static int next_group(lua_State *L) {
  group_iterator *iterator = iterator_of(L);
  if (iterator->next == mg_groups_count(iterator->groups)) return 0;
  mg_group group = mg_groups_get(iterator->groups, iterator->next);
  lua_createtable(L, 0, 6);
  set_integer(L, "value", group.value);
  set_integer(L, "size", group.size);
  set_integer(L, "wildcards", group.wildcards);
  set_integer(L, "row", group.first.row + 1);
  set_integer(L, "col", group.first.col + 1);
  lua_pushvalue(L, lua_upvalueindex(ITERATOR_UPVALUE));
  lua_pushinteger(L, iterator->next++);
  engine_push_closure(L, group_mask, 2);
  lua_setfield(L, -2, "mask");
  engine_set_metatable(L, "moongrid.group", fill_group_metatable);
  return 1;
}

static void fill_iterator_metatable(lua_State *L) {
  lua_pushcfunction(L, close_iterator);
  lua_setfield(L, -2, "__gc");
}

int method_groups(lua_State *L) {
  const mg_grid *grid = &check_method(L, 2)->grid;
  engine_pace(L, engine_of(L));
  group_iterator *iterator = push_buffer(L, 1, sizeof *iterator);
  *iterator = (group_iterator){0};
  engine_set_metatable(L, "moongrid.groups", fill_iterator_metatable);
  find_groups(L, &iterator->groups, grid, 2);
  lua_settop(L, 4);
  engine_push_closure(L, next_group, 1);
  return 1;
}

const luaL_Reg match_functions[] = {{"find", core_find}, {NULL, NULL}};
