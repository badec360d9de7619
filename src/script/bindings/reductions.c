// The methods that reduce a grid to numbers.
#include "script/bindings/bindings.h"
#include "script/bindings/primitives.h"

static mg_status run_count(const call *c, call_context *x) {
  x->seen = mg_count(c->in[0]);
  return MG_OK;
}

static int push_count(lua_State *L, const mg_grid *mask) {
  lua_pushinteger(L, observe(L, (call){run_count, .in = {mask}}));
  return 1;
}

int method_count(lua_State *L) {
  if (lua_gettop(L) == 1) return push_count(L, &check_method(L, 0)->grid);
  if (lua_type(L, 2) == LUA_TNUMBER || lua_type(L, 2) == LUA_TSTRING) {
    fail(L,
         "takes only a mask; count a value with grid:eq(n):count(), and add to a counter with "
         "sim:count(name), where sim is a hook's second parameter");
  }
  handle *self;
  const mg_grid *within = check_method_within(L, &self);
  mg_grid *both = push_mask(L);
  perform_combine(L, both, &self->grid, MG_AND, within);
  return push_count(L, both);
}

static mg_status run_any(const call *c, call_context *x) {
  x->seen = mg_any(c->in[0]);
  return MG_OK;
}

int method_any(lua_State *L) {
  lua_pushboolean(L, (int)observe(L, (call){run_any, .in = {&check_method(L, 0)->grid}}));
  return 1;
}

static mg_status run_all(const call *c, call_context *x) {
  x->seen = mg_count(c->in[0]) == (int64_t)mg_rows(c->in[0]) * mg_cols(c->in[0]);
  return MG_OK;
}

int method_all(lua_State *L) {
  lua_pushboolean(L, (int)observe(L, (call){run_all, .in = {&check_method(L, 0)->grid}}));
  return 1;
}

static mg_status run_sum(const call *c, call_context *x) {
  return mg_sum(c->in[0], c->in[1], &x->seen);
}

int method_sum(lua_State *L) {
  handle *self;
  const mg_grid *mask = check_method_within(L, &self);
  lua_pushinteger(L, observe(L, (call){run_sum, .in = {&self->grid, mask}}));
  return 1;
}

// What a call sees of an empty mask.
#define NOTHING INT64_MIN

static mg_status run_extreme(const call *c, call_context *x) {
  int32_t value = 0;
  mg_status status = mg_extreme(c->in[0], c->in[1], (mg_operator)c->number[0], &value);
  x->seen = status == MG_OUT_OF_BOUNDS ? NOTHING : value;
  return status == MG_OUT_OF_BOUNDS ? MG_OK : status;
}

static int extreme(lua_State *L, mg_operator which) {
  const handle *other = to_handle(L, 2);
  if (lua_isnumber(L, 2) || (other && !other->is_mask)) {
    const char *name = which == MG_MIN ? "min" : "max";
    fail(L, "gives one number for the whole grid; cell by cell, write moongrid.%s(a, b)", name);
  }
  handle *self;
  const mg_grid *mask = check_method_within(L, &self);
  int64_t value =
      observe(L, (call){run_extreme, .in = {&self->grid, mask}, .number = {(int)which}});
  value == NOTHING ? lua_pushnil(L) : lua_pushinteger(L, value);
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

// Sees the indices of two opposite corners.
static mg_status run_bounds(const call *c, call_context *x) {
  mg_rect box;
  x->seen = NOTHING;
  if (!mg_bounds(c->in[0], &box)) return MG_OK;
  int64_t cols = mg_cols(c->in[0]), first = box.row * cols + box.col;
  x->seen = first << CELL_BITS | (first + (box.rows - 1) * cols + box.cols - 1);
  return MG_OK;
}

int method_bounds(lua_State *L) {
  const mg_grid *mask = &check_method(L, 0)->grid;
  int64_t corners = observe(L, (call){run_bounds, .in = {mask}}), cols = mg_cols(mask);
  if (corners == NOTHING) {
    lua_pushnil(L);
    return 1;
  }
  int64_t first = corners >> CELL_BITS, last = corners & UINT32_MAX;
  lua_pushinteger(L, first / cols + 1);
  lua_pushinteger(L, first % cols + 1);
  lua_pushinteger(L, last / cols - first / cols + 1);
  lua_pushinteger(L, last % cols - first % cols + 1);
  return 4;
}
