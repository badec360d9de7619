#include "sim/machine.h"

#include <string.h>

#include "script/bindings/arguments.h"

#define MACHINE_TYPE "moongrid.machine"

static const char machine_tag;

static machine *machine_at(lua_State *L, int index) {
  machine *m = lua_touserdata(L, index);
  if (!m || lua_rawlen(L, index) < sizeof *m || m->tag != &machine_tag)
    fail_type(L, index, "a sim");
  return m;
}

machine *check_machine(lua_State *L) {
  return machine_at(L, 1);
}

static size_t counter_bytes(const machine *m) {
  return (size_t)m->counter_count * sizeof *m->counters;
}

void snapshot_take(snapshot *s, const machine *m) {
  s->progress = m->progress;
  for (int i = 0; i < m->counter_count; i++) s->counters[i] = m->counters[i];
  for (int i = 0; i < m->layer_count; i++) mg_copy(&s->layers[i], m->layers[i]);
}

void snapshot_release(snapshot *s, const machine *m) {
  for (int i = 0; i < m->layer_count; i++) grid_release(&s->layers[i]);
}

bool layers_match(const snapshot *s, const machine *m) {
  for (int i = 0; i < m->layer_count; i++) {
    const mg_grid *then = &s->layers[i], *now = m->layers[i];
    if (then->wrap != now->wrap || !mg_equal(then, now)) return false;
  }
  return true;
}

bool random_matches(const snapshot *s, const machine *m) {
  return memcmp(&s->progress.random, &m->progress.random, sizeof(mg_random)) == 0;
}

static void restore(machine *m, const snapshot *s) {
  m->progress = s->progress;
  memcpy(m->counters, s->counters, counter_bytes(m));
  for (int i = 0; i < m->layer_count; i++) mg_copy(m->layers[i], &s->layers[i]);
}

int call_as_hook(lua_State *L, machine *m, int handler, int count) {
  engine *e = engine_of(L);
  hook_context outer = e->context;
  e->context.random = &m->progress.random;
  e->context.board = m->layers[0];
  int status = lua_pcall(L, count, LUA_MULTRET, handler);
  e->context = outer;
  luaL_checkstack(L, 1, NULL);
  lua_pushboolean(L, status == LUA_OK);
  lua_insert(L, handler + 1);
  return lua_gettop(L) - handler;
}

// machine:call(handler, hook, ...)
static int machine_call(lua_State *L) {
  return call_as_hook(L, check_machine(L), 2, lua_gettop(L) - 3);
}

// Like machine:call, and then puts the machine back as it was.
static int machine_call_aside(lua_State *L) {
  machine *m = check_machine(L);
  bool stopped = m->stopped;
  snapshot_take(&m->aside, m);
  int results = machine_call(L);
  restore(m, &m->aside);
  snapshot_release(&m->aside, m);
  m->stopped = stopped;
  return results;
}

static int machine_reseed(lua_State *L) {
  mg_random_seed(&check_machine(L)->progress.random, (uint64_t)luaL_checkinteger(L, 2));
  return 0;
}

static void lay_out(machine *m, const mg_grid *board, mg_wrap wrap) {
  mg_copy(m->layers[0], board);
  m->layers[0]->wrap = wrap;
  for (int i = 1; i < m->layer_count; i++) {
    grid_release(m->layers[i]);
    grid_start(m->layers[i], m->layers[0]->layout, wrap);
  }
}

static void reset_fields(lua_State *L) {
  lua_getiuservalue(L, 1, FIELDS_VALUE);
  lua_pushnil(L);
  lua_setfield(L, -2, "outcome");
  lua_pushinteger(L, 1);
  lua_setfield(L, -2, "phase");
}

// machine:restart(seed [, board, wrap])
static int machine_restart(lua_State *L) {
  machine *m = check_machine(L);
  if (lua_gettop(L) > 2) {
    lay_out(m, &check_handle(L, 3)->grid, lua_toboolean(L, 4) ? check_wrap(L, 4) : MG_CLOSED);
  }
  if (m->has_outcome || m->phases > 1) reset_fields(L);
  m->has_outcome = false;
  m->progress = (progress){0};
  mg_random_seed(&m->progress.random, (uint64_t)luaL_checkinteger(L, 2));
  m->stopped = false;
  m->clock_read = m->outside_read = m->cloned = 0;
  for (int i = 0; i < m->counter_count; i++) m->counters[i] = m->counter_read[i] = 0;
  return 0;
}

// machine:watch(memory or nil, may_lend)
static int machine_watch(lua_State *L) {
  machine *m = check_machine(L);
  m->has_memory = !lua_isnil(L, 2);
  m->may_lend = lua_toboolean(L, 3);
  lua_settop(L, 2);
  lua_setiuservalue(L, 1, MEMORY_VALUE);
  return 0;
}

// Gives the tick, the steps finished and the last step that changed something.
static int machine_clock(lua_State *L) {
  machine *m = check_machine(L);
  if (m->stepping) m->clock_read = m->progress.tick;
  lua_pushinteger(L, m->progress.tick);
  lua_pushinteger(L, m->progress.tick - m->stepping);
  lua_pushinteger(L, m->progress.last_change);
  return 3;
}

static int machine_counter(lua_State *L) {
  machine *m = check_machine(L);
  int index = check_int(L, 2, "a counter", 1, m->counter_count) - 1;
  if (m->stepping) m->counter_read[index] = m->progress.tick;
  lua_pushinteger(L, m->counters[index]);
  return 1;
}

static int machine_stopped(lua_State *L) {
  lua_pushboolean(L, check_machine(L)->stopped);
  return 1;
}

static int machine_begin_turn(lua_State *L) {
  machine *m = check_machine(L);
  snapshot_take(&m->origin, m);
  m->progress.phase = 0;
  return 0;
}

// machine:load_origin(source) goes back to where a machine's latest turn or open-ended run began.
static int machine_load_origin(lua_State *L) {
  machine *m = check_machine(L);
  restore(m, &machine_at(L, 2)->origin);
  m->stopped = false;
  return 0;
}

static int machine_load(lua_State *L) {
  machine *m = check_machine(L), *source = machine_at(L, 2);
  snapshot_take(&m->origin, source);
  restore(m, &m->origin);
  snapshot_release(&m->origin, m);
  m->stopped = source->stopped;
  m->has_outcome = source->has_outcome;
  // A step can learn the tick and the counters from a copy as well as from the original.
  if (source->stepping) source->cloned = source->progress.tick;
  return 0;
}

// Whether two machines have the same layers, phase and generator.
static int machine_matches(lua_State *L) {
  machine *m = check_machine(L);
  const machine *other = machine_at(L, 2);
  snapshot *mine = &m->before_step;
  snapshot_take(mine, m);
  lua_pushboolean(L, mine->progress.phase == other->progress.phase && random_matches(mine, other) &&
                         layers_match(mine, other));
  snapshot_release(mine, m);
  return 1;
}

// ---- The two methods that steps call, as closures of one sim ----

enum { MACHINE_UPVALUE = SHARED_UPVALUES + 1, TABLE_UPVALUE };

static machine *own_machine(lua_State *L) {
  if (!lua_istable(L, 1)) fail(L, "call a method with a colon, as in sim:stop()");
  return lua_touserdata(L, lua_upvalueindex(MACHINE_UPVALUE));
}

// Its table gives a name's index, and raises for any other name.
static int sim_count(lua_State *L) {
  machine *m = own_machine(L);
  lua_Integer amount =
      lua_gettop(L) < 3 ? 1 : check_integer(L, 3, "the amount", LUA_MININTEGER, LUA_MAXINTEGER);
  lua_settop(L, 2);
  lua_pushvalue(L, 2);
  lua_gettable(L, lua_upvalueindex(TABLE_UPVALUE));
  int64_t *counter = &m->counters[lua_tointeger(L, -1) - 1], sum;
  if (__builtin_add_overflow(*counter, amount, &sum)) {
    fail(L, "overflow: the counter '%s' is past 64 bits", lua_tostring(L, 2));
  }
  *counter = sum;
  return 0;
}

// Its table receives the outcome. The first stop is the one that counts.
static int sim_stop(lua_State *L) {
  machine *m = own_machine(L);
  bool has_outcome = !lua_isnoneornil(L, 2);
  if (has_outcome && lua_type(L, 2) != LUA_TSTRING) fail_type(L, 2, "an outcome such as \"won\"");
  if (has_outcome && !m->stopped) {
    m->has_outcome = true;
    lua_settop(L, 2);
    lua_setfield(L, lua_upvalueindex(TABLE_UPVALUE), "outcome");
  }
  m->stopped = true;
  return 0;
}

static int push_method(lua_State *L, lua_CFunction method) {
  check_machine(L);
  luaL_checktype(L, 2, LUA_TTABLE);
  lua_settop(L, 2);
  engine_push_closure(L, method, 2);
  return 1;
}

static int machine_count_method(lua_State *L) {
  return push_method(L, sim_count);
}

static int machine_stop_method(lua_State *L) {
  return push_method(L, sim_stop);
}

// ---- Making one ----

static int machine_close(lua_State *L) {
  machine *m = check_machine(L);
  snapshot_release(&m->origin, m);
  snapshot_release(&m->checkpoint, m);
  snapshot_release(&m->before_step, m);
  m->tag = NULL;
  return 0;
}

static const luaL_Reg machine_methods[] = {
    {"call", machine_call},
    {"call_aside", machine_call_aside},
    {"reseed", machine_reseed},
    {"restart", machine_restart},
    {"watch", machine_watch},
    {"clock", machine_clock},
    {"counter", machine_counter},
    {"stopped", machine_stopped},
    {"begin_turn", machine_begin_turn},
    {"load_origin", machine_load_origin},
    {"load", machine_load},
    {"matches", machine_matches},
    {"count_method", machine_count_method},
    {"stop_method", machine_stop_method},
    {"__gc", machine_close},
    {NULL, NULL},
};

// The arrays follow the machine in its userdata: the snapshots' grids, then all the counters.
static machine *push_machine(lua_State *L, int layer_count, int counter_count) {
  enum { SNAPSHOTS = 4 };
  size_t layers = (size_t)layer_count, counters = (size_t)counter_count;
  size_t size = sizeof(machine) + SNAPSHOTS * layers * sizeof(mg_grid) +
                (SNAPSHOTS + 2) * counters * sizeof(int64_t);
  machine *m = memset(lua_newuserdatauv(L, size, MACHINE_VALUES), 0, size);
  m->tag = &machine_tag;
  m->layer_count = layer_count;
  m->counter_count = counter_count;
  mg_grid *grids = (mg_grid *)(m + 1);
  m->counters = (int64_t *)(grids + SNAPSHOTS * layers);
  m->counter_read = m->counters + counters;
  snapshot *all[SNAPSHOTS] = {&m->before_step, &m->checkpoint, &m->origin, &m->aside};
  for (size_t i = 0; i < SNAPSHOTS; i++) {
    all[i]->layers = grids + i * layers;
    all[i]->counters = m->counters + (2 + i) * counters;
  }
  engine_of(L)->handle_bytes += size;
  return m;
}

static void fill_metatable(lua_State *L) {
  engine_bind(L, machine_methods);
  push_advance_method(L);
  lua_setfield(L, -2, "advance");
  lua_pushvalue(L, -1);
  lua_setfield(L, -2, "__index");
}

// core.machine(layers, fields, phases, counter_count). Steps write their phase to `fields`.
static int core_machine(lua_State *L) {
  int layer_count = check_list(L, 1, "a list of layers");
  if (layer_count < 1 || layer_count > MAX_LAYERS)
    fail(L, "a rule has at most %d layers", MG_MAX_CARRY);
  luaL_checktype(L, 2, LUA_TTABLE);
  int phases = check_int(L, 3, "phases", 1, INT32_MAX);
  machine *m =
      push_machine(L, layer_count, check_int(L, 4, "the number of counters", 0, MAX_COUNTERS));
  m->phases = phases;
  m->may_lend = true;
  for (int i = 0; i < layer_count; i++, lua_pop(L, 1)) {
    lua_rawgeti(L, 1, i + 1);
    handle *layer = check_handle(L, -1);
    layer->kept = true;
    m->layers[i] = &layer->grid;
  }
  for (int i = LAYERS_VALUE; i <= FIELDS_VALUE; i++) {
    lua_pushvalue(L, i);
    lua_setiuservalue(L, -2, i);
  }
  engine_set_metatable(L, MACHINE_TYPE, fill_metatable);
  return 1;
}

const luaL_Reg machine_functions[] = {{"machine", core_machine}, {NULL, NULL}};
