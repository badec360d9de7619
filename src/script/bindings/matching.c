// The methods that find blocks, runs and pictures.
#include "script/bindings/arguments.h"
#include "script/bindings/bindings.h"
#include "script/bindings/primitives.h"

static mg_status run_blocks(const call *c, call_context *x) {
  (void)x;
  return mg_blocks(c->out, c->in[0], c->number[0], c->number[1]);
}

int method_blocks(lua_State *L) {
  const mg_grid *grid = &check_method(L, 2)->grid;
  int rows = check_int(L, 2, "a block's height", 1, INT32_MAX);
  int cols = lua_isnil(L, 3) ? rows : check_int(L, 3, "a block's width", 1, INT32_MAX);
  perform(L, (call){run_blocks, push_mask(L), .in = {grid}, .number = {rows, cols}});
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

static mg_status run_runs(const call *c, call_context *x) {
  (void)x;
  return mg_runs(c->out, c->in[0], c->number[0], c->data[0], c->number[1]);
}

int method_runs(lua_State *L) {
  const mg_grid *grid = &check_method(L, 2)->grid;
  int length = check_int(L, 2, "a run's length", 1, INT32_MAX);
  mg_axis axes[AXES];
  int count = check_axes(L, 3, axes);
  call c = {run_runs, push_mask(L), .in = {grid}, .number = {length, count}};
  perform(L, with_data(c, 0, axes, (size_t)count * sizeof *axes));
  return 1;
}

static mg_status run_run_lengths(const call *c, call_context *x) {
  (void)x;
  return mg_run_lengths(c->out, c->in[0], (mg_axis)c->number[0]);
}

int method_run_lengths(lua_State *L) {
  const mg_grid *grid = &check_method(L, 1)->grid;
  mg_axis axis = check_axis(L, 2);
  perform(L, (call){run_run_lengths, push_grid(L), .in = {grid}, .number = {(int)axis}});
  return 1;
}

static mg_status run_find(const call *c, call_context *x) {
  (void)x;
  mg_pattern pattern = {c->number[0], c->number[1], c->data[0], (size_t)c->number[2]};
  return mg_find(c->out, c->more[0], c->in[0], &pattern);
}

// core.find(grid, values, wanted): the picture is `values` in the cells of the mask `wanted`. Both
// are made from the script's own text or table, so a compiled hook may keep their cells.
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
  call c = {run_find,
            covered,
            &corners,
            {grid},
            .number = {pattern.rows, pattern.cols, (int)pattern.count},
            .more_count = 1};
  perform(L, with_data(c, 0, cells, pattern.count * sizeof *cells));
  return 2;
}

const luaL_Reg match_functions[] = {{"find", core_find}, {NULL, NULL}};
