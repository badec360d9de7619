#include "sim/state/saving.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "script/bindings/arguments.h"
#include "sim/state/state.h"

// ---- Progress ----

// One list of the fields serves both ways: from a state into a table, and back.
typedef struct {
  lua_State *L;
  int table;
  bool is_restoring;
} exchange;

static int64_t exchange_integer(const exchange *x, const char *name, int64_t value, int64_t least,
                                int64_t most) {
  if (!x->is_restoring) {
    lua_pushinteger(x->L, value);
    lua_setfield(x->L, x->table, name);
    return value;
  }
  lua_getfield(x->L, x->table, name);
  value = lua_tointeger(x->L, -1);
  if (!lua_isinteger(x->L, -1) || value < least || value > most) {
    luaL_error(x->L, "'%s' is missing or out of range", name);
  }
  lua_pop(x->L, 1);
  return value;
}

static bool exchange_flag(const exchange *x, const char *name, bool value) {
  return exchange_integer(x, name, value, 0, 1);
}

static uint64_t exchange_bits(const exchange *x, const char *name, uint64_t value) {
  return (uint64_t)exchange_integer(x, name, (int64_t)value, INT64_MIN, INT64_MAX);
}

// The names are part of the format of saves, in docs/saving.md.
static void exchange_progress(const exchange *x, state *s) {
  static const char *const words[] = {"random1", "random2", "random3", "random4"};
  progress *p = &s->progress;
  for (int i = 0; i < 4; i++) p->random.state[i] = exchange_bits(x, words[i], p->random.state[i]);
  p->phase = (int)exchange_integer(x, "next_phase", p->phase + 1, 1, s->phases) - 1;
  p->shown_phase = (int)exchange_integer(x, "phase", p->shown_phase + 1, 1, s->phases) - 1;
  p->stopped = exchange_flag(x, "stopped", p->stopped);
  p->tick = exchange_integer(x, "steps", p->tick, 0, INT64_MAX);
  p->last_change = exchange_integer(x, "last_change", p->last_change, 0, p->tick);
  p->turns = exchange_integer(x, "turns", p->turns, 0, INT64_MAX / 2);
  p->in_turn = exchange_flag(x, "in_turn", p->in_turn);
  int turn_length = s->steps_per_turn == UNTIL_SETTLED ? s->phases : s->steps_per_turn;
  p->turn_steps = (int32_t)exchange_integer(x, "turn_steps", p->turn_steps, 0,
                                            p->in_turn ? turn_length - 1 : 0);
  p->case_steps = exchange_integer(x, "case_steps", p->case_steps, UNTIL_SETTLED, INT64_MAX);
  p->has_origin = exchange_flag(x, "has_origin", p->has_origin);
  if (!p->has_origin) return;
  s->origin.down = exchange_bits(x, "origin_down", s->origin.down);
  s->origin.right = exchange_bits(x, "origin_right", s->origin.right);
}

// core.progress(state) gives a table of its progress, and a list of its counters.
static int core_progress(lua_State *L) {
  state *s = check_state(L, 1);
  lua_newtable(L);
  exchange_progress(&(exchange){L, lua_gettop(L), false}, s);
  lua_createtable(L, s->counter_count, 0);
  for (int i = 0; i < s->counter_count; i++) {
    lua_pushinteger(L, s->counters[i]);
    lua_rawseti(L, -2, i + 1);
  }
  return 2;
}

// core.set_progress(state, progress, counters, outcome)
static int core_set_progress(lua_State *L) {
  state *s = check_state(L, 1);
  lua_settop(L, 4);
  exchange_progress(&(exchange){L, 2, true}, s);
  if (generators_match(&s->progress.random, &(mg_random){0})) luaL_error(L, "the generator is 0");
  for (int i = 0; i < s->counter_count; i++) s->counters[i] = integer_at(L, 3, i + 1);
  s->progress.has_outcome = !lua_isnil(L, 4);
  lua_getiuservalue(L, 1, FIELDS_VALUE);
  show_phase(L, s, 5);
  lua_pushvalue(L, 4);
  lua_setfield(L, 5, "outcome");
  return 0;
}

// ---- Grids and tables ----

// core.wrap_of(grid)
static int core_wrap_of(lua_State *L) {
  static const char *const names[] = {"none", "horizontal", "vertical", "both"};
  lua_pushstring(L, names[mg_get_wrap(&check_handle(L, 1)->grid)]);
  return 1;
}

// Whether the text is exactly `count` integers from `least` to `most`, with white space between.
static bool read_cells(const char *text, int32_t *cells, size_t count, int32_t least,
                       int32_t most) {
  for (size_t i = 0; i < count; i++) {
    char *end;
    long long value = strtoll(text, &end, 10);
    if (end == text || (*end != ' ' && *end != '\n') || value < least || value > most) return false;
    cells[i] = (int32_t)value;
    text = end;
  }
  return strcmp(text, "\n") == 0;
}

// core.grid_of_cells(text, rows, cols, wrap, is_mask) gives nothing if the text does not fit.
static int core_grid_of_cells(lua_State *L) {
  size_t length;
  const char *text = luaL_checklstring(L, 1, &length);
  lua_Integer rows = luaL_checkinteger(L, 2), cols = luaL_checkinteger(L, 3);
  mg_wrap wrap = check_wrap(L, 4);
  bool is_mask = lua_toboolean(L, 5);
  if (!mg_size_allowed(rows, cols) || (size_t)(rows * cols) > length) return 0;
  size_t count = (size_t)(rows * cols);
  int32_t *cells = push_buffer(L, count, sizeof *cells);
  if (!read_cells(text, cells, count, is_mask ? 0 : INT32_MIN, is_mask ? 1 : INT32_MAX)) return 0;
  mg_grid *grid = push_handle(L, is_mask);
  check_status(L, grid_start_sized(grid, engine_pool(L), (int)rows, (int)cols));
  check_status(L, mg_set_cells(grid, cells));
  check_status(L, mg_set_wrap(grid, wrap));
  return 1;
}

// core.sized_table(items, others) has room for that many, so filling it does not rearrange it.
static int core_sized_table(lua_State *L) {
  lua_createtable(L, check_int(L, 1, "a size", 0, INT32_MAX),
                  check_int(L, 2, "a size", 0, INT32_MAX));
  return 1;
}

// core.checksum(text) is its 64-bit FNV-1a hash, as 16 hexadecimal digits.
static int core_checksum(lua_State *L) {
  size_t length;
  const char *text = luaL_checklstring(L, 1, &length);
  uint64_t hash = 0xCBF29CE484222325U;
  for (size_t i = 0; i < length; i++) hash = (hash ^ (uint8_t)text[i]) * 0x100000001B3U;
  char digits[17];
  (void)snprintf(digits, sizeof digits, "%016" PRIx64, hash);
  lua_pushstring(L, digits);
  return 1;
}

const luaL_Reg saving_functions[] = {{"progress", core_progress},
                                     {"set_progress", core_set_progress},
                                     {"wrap_of", core_wrap_of},
                                     {"grid_of_cells", core_grid_of_cells},
                                     {"sized_table", core_sized_table},
                                     {"checksum", core_checksum},
                                     {NULL, NULL}};
