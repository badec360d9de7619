// The methods that find connected groups.
#include "grid/groups/groups.h"

#include "script/bindings/arguments.h"
#include "script/bindings/primitives.h"

// Gives a call with the grid, the shape and the masks. The options are a table of them, or just a
// shape, which a radius may follow.
static call check_grouping(lua_State *L, call_runner *run, const mg_grid *grid, int index) {
  static const char *const names[] = {"shape", "wild", "link_right", "link_down", NULL};
  call c = {run, .in = {grid}};
  if (!lua_istable(L, index) || lua_rawlen(L, index) > 0) {
    return with_shape(c, optional_shape(L, index, index + 1));
  }
  if (!lua_isnil(L, index + 1)) fail_type(L, index + 1, "nothing after the options");
  options given = check_options(L, index, names);
  c = with_shape(c, optional_shape(L, option(&given, "shape"), 0));
  for (int i = 1; names[i]; i++) c.in[i] = mask_option(L, &given, names[i], grid);
  return c;
}

static mg_group_options masks_in(const call *c) {
  return (mg_group_options){c->in[1], c->in[2], c->in[3]};
}

static void check_grouped(lua_State *L, mg_status status) {
  if (status == MG_BAD_ARGUMENT) {
    fail(L, "links go with neither wildcards nor another shape than the cross");
  }
  check_status(L, status);
}

static int push_result(lua_State *L, call *c, bool is_mask) {
  int64_t seen;
  c->out = push_handle(L, is_mask);
  check_grouped(L, try_call(L, *c, &seen));
  return 1;
}

static mg_status run_in_groups(const call *c, call_context *x) {
  (void)x;
  mg_shape shape = shape_in(c);
  mg_group_options masks = masks_in(c);
  return mg_in_groups(c->out, c->in[0], c->number[0], &shape, &masks);
}

int method_in_groups(lua_State *L) {
  const mg_grid *grid = &check_method(L, 3)->grid;
  int size = check_int(L, 2, "a group's size", 1, INT32_MAX);
  call c = check_grouping(L, run_in_groups, grid, 3);
  c.number[0] = size;
  return push_result(L, &c, true);
}

static mg_status run_group_at(const call *c, call_context *x) {
  (void)x;
  mg_shape shape = shape_in(c);
  mg_group_options masks = masks_in(c);
  return mg_group_at(c->out, c->in[0], cell_in(c), &shape, &masks);
}

int method_group_at(lua_State *L) {
  const mg_grid *grid = &check_method(L, 4)->grid;
  mg_point cell = check_cell(L, 2, grid);
  call c = check_grouping(L, run_group_at, grid, 4);
  c.number[0] = cell.row;
  c.number[1] = cell.col;
  return push_result(L, &c, true);
}

static mg_status run_group_count(const call *c, call_context *x) {
  mg_shape shape = shape_in(c);
  mg_group_options masks = masks_in(c);
  return count_groups(&x->seen, c->in[0], &shape, &masks);
}

int method_group_count(lua_State *L) {
  call c = check_grouping(L, run_group_count, &check_method(L, 2)->grid, 2);
  int64_t count;
  c.is_seen = true;
  check_grouped(L, try_call(L, c, &count));
  lua_pushinteger(L, count);
  return 1;
}

enum { WEIGHTS = 4 };

// With no weights, each cell weighs 1.
static mg_status run_totals(const call *c, call_context *x) {
  (void)x;
  mg_shape shape = shape_in(c);
  mg_group_options masks = masks_in(c);
  return group_totals(c->out, c->in[0], c->in[WEIGHTS], &shape, &masks);
}

int method_group_sizes(lua_State *L) {
  call c = check_grouping(L, run_totals, &check_method(L, 2)->grid, 2);
  return push_result(L, &c, false);
}

int method_group_sums(lua_State *L) {
  const mg_grid *grid = &check_method(L, 3)->grid, *weights = check_grid(L, 2, grid);
  call c = check_grouping(L, run_totals, grid, 3);
  c.in[WEIGHTS] = weights;
  return push_result(L, &c, false);
}

// ---- Going through the groups, which is never compiled ----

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
  call c = check_grouping(L, NULL, grid, 2);
  mg_shape shape = shape_in(&c);
  mg_group_options masks = masks_in(&c);
  check_grouped(L, mg_groups_new(&iterator->groups, grid, &shape, &masks));
  lua_settop(L, 4);
  engine_push_closure(L, next_group, 1);
  return 1;
}
