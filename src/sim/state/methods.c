// A state as the engine's Lua files see it: core.State and core.Snapshot in types/core.lua.
#include "script/bindings/arguments.h"
#include "sim/compiler/record.h"

static const char state_tag, snapshot_tag;

// NULL unless the value is a userdata of at least this size whose first field is `tag`.
static void *to_block(lua_State *L, int index, size_t size, const void *tag) {
  const void **block = lua_touserdata(L, index);
  return block && lua_rawlen(L, index) >= size && *block == tag ? block : NULL;
}

state *check_state(lua_State *L, int index) {
  state *s = to_block(L, index, sizeof *s, &state_tag);
  if (!s) fail_type(L, index, "a sim");
  return s;
}

// ---- Snapshots ----

enum { RECORD_VALUE = 1, OUTCOME_VALUE, SNAPSHOT_VALUES = OUTCOME_VALUE };

// The snapshot's arrays follow this.
typedef struct {
  const void *tag;
  int layer_count;
  snapshot snapshot;
} held_snapshot;

static held_snapshot *check_held(lua_State *L, int index) {
  held_snapshot *held = to_block(L, index, sizeof *held, &snapshot_tag);
  if (!held) fail_type(L, index, "a snapshot");
  return held;
}

snapshot *check_snapshot(lua_State *L, int held) {
  return &check_held(L, held)->snapshot;
}

void discard_snapshot(lua_State *L, int held) {
  held_snapshot *old = check_held(L, held);
  snapshot_release(&old->snapshot, old->layer_count);
  lua_pushnil(L);
  lua_setiuservalue(L, held, RECORD_VALUE);
}

void push_snapshot_record(lua_State *L, int held) {
  lua_getiuservalue(L, held, RECORD_VALUE);
}

static int snapshot_discard(lua_State *L) {
  discard_snapshot(L, 1);
  return 0;
}

static void fill_snapshot_metatable(lua_State *L) {
  static const luaL_Reg methods[] = {
      {"discard", snapshot_discard}, {"__gc", snapshot_discard}, {NULL, NULL}};
  engine_bind_methods(L, methods);
}

snapshot *push_snapshot(lua_State *L, const state *s) {
  held_snapshot *held = push_zeroed(L, sizeof *held + snapshot_size(s), SNAPSHOT_VALUES);
  held->tag = &snapshot_tag;
  held->layer_count = s->layer_count;
  snapshot_place(&held->snapshot, s, held + 1);
  engine_set_metatable(L, "moongrid.snapshot", fill_snapshot_metatable);
  return &held->snapshot;
}

// Sets the state's outcome to the value on top, which it pops.
static void show_outcome(lua_State *L, int self) {
  lua_getiuservalue(L, self, FIELDS_VALUE);
  lua_pushliteral(L, "outcome");
  lua_rotate(L, -3, -1);
  lua_rawset(L, -3);
  lua_pop(L, 1);
}

void capture_into(lua_State *L, int self, int held) {
  const state *s = lua_touserdata(L, self);
  if (s->progress.has_outcome) {
    lua_getiuservalue(L, self, FIELDS_VALUE);
    lua_getfield(L, -1, "outcome");
    lua_setiuservalue(L, held, OUTCOME_VALUE);
    lua_pop(L, 1);
  }
  state_capture(L, self, check_snapshot(L, held));
  lua_setiuservalue(L, held, RECORD_VALUE);
}

void restore_from(lua_State *L, int self, int held, int stand_ins) {
  const state *s = lua_touserdata(L, self);
  const snapshot *from = check_snapshot(L, held);
  if (s->progress.has_outcome || from->progress.has_outcome) {
    from->progress.has_outcome ? (void)lua_getiuservalue(L, held, OUTCOME_VALUE) : lua_pushnil(L);
    show_outcome(L, self);
  }
  lua_getiuservalue(L, held, RECORD_VALUE);
  state_restore(L, self, from, lua_gettop(L), stand_ins);
  lua_pop(L, 1);
}

void check_copyable(lua_State *L, int held, const char *purpose) {
  int top = lua_gettop(L);
  if (lua_getiuservalue(L, held, RECORD_VALUE) != LUA_TNIL && push_field(L, top + 1, "opaque")) {
    fail(L, "%s: %s, and that cannot be copied", purpose, lua_tostring(L, -1));
  }
  lua_settop(L, top);
}

// state:capture([snapshot to use again]) gives the snapshot, and its record.
static int capture(lua_State *L) {
  const state *s = check_state(L, 1);
  lua_settop(L, 2);
  if (lua_isnil(L, 2)) {
    push_snapshot(L, s);
    lua_replace(L, 2);
  }
  capture_into(L, 1, 2);
  lua_getiuservalue(L, 2, RECORD_VALUE);
  return 2;
}

// state:restore(snapshot [, stand_ins])
static int restore(lua_State *L) {
  check_state(L, 1);
  restore_from(L, 1, 2, lua_isnoneornil(L, 3) ? 0 : 3);
  return 0;
}

static int matches(lua_State *L) {
  check_state(L, 1);
  const snapshot *then = check_snapshot(L, 2);
  lua_getiuservalue(L, 2, RECORD_VALUE);
  lua_pushboolean(L, state_matches(L, 1, then, lua_gettop(L)));
  return 1;
}

static int hash(lua_State *L) {
  check_state(L, 1);
  lua_pushinteger(L, (lua_Integer)state_hash(L, 1));
  return 1;
}

// ---- Starting a case ----

static int reseed(lua_State *L) {
  mg_random_seed(&check_state(L, 1)->progress.random, (uint64_t)luaL_checkinteger(L, 2));
  return 0;
}

// state:restart(seed [, board, wrap, steps])
static int restart(lua_State *L) {
  state *s = check_state(L, 1);
  int64_t steps = lua_toboolean(L, 5) ? luaL_checkinteger(L, 5) : UNTIL_SETTLED;
  if (lua_gettop(L) > 2) {
    mg_wrap wrap = lua_toboolean(L, 4) ? check_wrap(L, 4) : MG_CLOSED;
    mg_copy(s->layers[0], &check_handle(L, 3)->grid);
    lay_out_layers(s, wrap);
  }
  if (s->progress.has_outcome) {
    lua_pushnil(L);
    show_outcome(L, 1);
  }
  mg_random random;
  mg_random_seed(&random, (uint64_t)luaL_checkinteger(L, 2));
  restart_progress(s, &random, steps);
  lua_getiuservalue(L, 1, FIELDS_VALUE);
  show_phase(L, s, lua_gettop(L));
  return 0;
}

// state:steps_left() is nil for a case that gives no step count.
static int steps_left(lua_State *L) {
  const progress *p = &check_state(L, 1)->progress;
  if (p->case_steps == UNTIL_SETTLED) return 0;
  lua_pushinteger(L, p->case_steps > p->tick ? p->case_steps - p->tick : 0);
  return 1;
}

// state:track(view, vars, locals), any of which may be nil
static int track(lua_State *L) {
  state *s = check_state(L, 1);
  lua_settop(L, 4);
  s->has_objects = !lua_isnil(L, 2);
  s->has_vars = !lua_isnil(L, 3);
  s->has_locals = !lua_isnil(L, 4);
  for (int value = LOCALS_VALUE; value >= VIEW_VALUE; value--) lua_setiuservalue(L, 1, value);
  return 0;
}

// ---- What hooks read ----

// state:note_readings(places) has "file:line: " put in that table for each kind of reading below.
static int note_readings(lua_State *L) {
  check_state(L, 1)->notes_readings = true;
  lua_settop(L, 2);
  lua_setiuservalue(L, 1, READINGS_VALUE);
  return 0;
}

static void note_reading(lua_State *L, const state *s, int64_t *read_at, const char *kind) {
  if (!s->stepping) return;
  *read_at = s->progress.tick;
  if (!s->notes_readings) return;
  lua_getiuservalue(L, 1, READINGS_VALUE);
  push_script_location(L);
  lua_setfield(L, -2, kind);
  lua_pop(L, 1);
}

// Gives the tick, the steps finished and the last step that changed something.
static int read_clock(lua_State *L) {
  state *s = check_state(L, 1);
  note_reading(L, s, &s->clock_read_at, "clock");
  s->readings->clock = true;
  record_clock(L);
  lua_pushinteger(L, s->progress.tick);
  lua_pushinteger(L, s->progress.tick - s->stepping);
  lua_pushinteger(L, s->progress.last_change);
  return 3;
}

static int read_counter(lua_State *L) {
  state *s = check_state(L, 1);
  int index = check_int(L, 2, "a counter", 1, s->counter_count) - 1;
  note_reading(L, s, &s->counter_uses[index].read_at, "counter");
  s->readings->counters |= (uint64_t)1 << index;
  record_counter(L, index);
  lua_pushinteger(L, s->counters[index]);
  return 1;
}

// A step can learn the tick and the counters from a clone as well as from the sim itself.
static int note_clone(lua_State *L) {
  state *s = check_state(L, 1);
  note_reading(L, s, &s->cloned_at, "clone");
  uint64_t counters = lowest_bits((size_t)s->counter_count);
  *s->readings = (readings){counters, .clock = true, .turns = true};
  engine_of(L)->notes_and_clones++;
  return 0;
}

static int turns(lua_State *L) {
  const state *s = check_state(L, 1);
  s->readings->turns = true;
  record_turns(L);
  lua_pushinteger(L, s->progress.turns);
  return 1;
}

static int stopped(lua_State *L) {
  lua_pushboolean(L, check_state(L, 1)->progress.stopped);
  return 1;
}

static int in_turn(lua_State *L) {
  lua_pushboolean(L, check_state(L, 1)->progress.in_turn);
  return 1;
}

// ---- The origin ----

// state:move_origin(down, right)
static int move_origin(lua_State *L) {
  state *s = check_state(L, 1);
  int down = check_int(L, 2, "the number of rows", INT32_MIN, INT32_MAX);
  int right = check_int(L, 3, "the number of columns", INT32_MIN, INT32_MAX);
  if (!s->progress.has_origin) s->origin = (board_origin){0};
  s->progress.has_origin = true;
  s->origin.down += (uint64_t)down;
  s->origin.right += (uint64_t)right;
  return 0;
}

// Gives nothing if the rule has never moved it.
static int read_origin(lua_State *L) {
  const state *s = check_state(L, 1);
  if (!s->progress.has_origin) return 0;
  lua_pushinteger(L, (lua_Integer)s->origin.down);
  lua_pushinteger(L, (lua_Integer)s->origin.right);
  return 2;
}

// ---- Calling hooks ----

int call_as_hook(lua_State *L, state *s, int handler, int count) {
  engine *e = engine_of(L);
  hook_context outer = e->context;
  e->context.random = &s->progress.random;
  e->context.board = s->layers[0];
  e->context.symbols = &s->symbols;
  e->context.is_nested = true;
  s->running_hooks++;
  int status = lua_pcall(L, count, LUA_MULTRET, handler);
  s->running_hooks--;
  e->context = outer;
  return status;
}

// state:call(handler, hook, ...) is like xpcall.
static int call_hook(lua_State *L) {
  int status = call_as_hook(L, check_state(L, 1), 2, lua_gettop(L) - 3);
  luaL_checkstack(L, 1, NULL);
  lua_pushboolean(L, status == LUA_OK);
  lua_replace(L, 2);
  return lua_gettop(L) - 1;
}

static int in_hook(lua_State *L) {
  lua_pushboolean(L, check_state(L, 1)->running_hooks > 0);
  return 1;
}

// ---- sim:count and sim:stop, which are closures of one state since steps call them often ----

enum { STATE_UPVALUE = SHARED_UPVALUES + 1, TABLE_UPVALUE };

static state *own_state(lua_State *L) {
  if (!lua_istable(L, 1)) fail(L, "call a method with a colon, as in sim:stop()");
  return lua_touserdata(L, lua_upvalueindex(STATE_UPVALUE));
}

// Its table gives a name's index, and raises for any other name.
static int sim_count(lua_State *L) {
  state *s = own_state(L);
  lua_Integer amount =
      lua_gettop(L) < 3 ? 1 : check_integer(L, 3, "the amount", LUA_MININTEGER, LUA_MAXINTEGER);
  lua_settop(L, 2);
  lua_pushvalue(L, 2);
  lua_gettable(L, lua_upvalueindex(TABLE_UPVALUE));
  lua_Integer index = lua_tointeger(L, -1) - 1;
  counter_use *use = &s->counter_uses[index];
  int64_t sum;
  if (__builtin_add_overflow(s->counters[index], amount, &sum)) {
    use->read_at = s->progress.tick;  // a step that catches this has learnt about the counter
    fail(L, "overflow: the counter '%s' is past 64 bits", lua_tostring(L, 2));
  }
  s->counters[index] = sum;
  record_count(L, (int)index, amount);
  if (sum < use->least) use->least = sum;
  if (sum > use->most) use->most = sum;
  return 0;
}

// Its table receives the outcome. The first stop is the one that counts.
static int sim_stop(lua_State *L) {
  state *s = own_state(L);
  bool has_outcome = !lua_isnoneornil(L, 2);
  if (has_outcome && lua_type(L, 2) != LUA_TSTRING) fail_type(L, 2, "an outcome such as \"won\"");
  if (has_outcome && !s->progress.stopped) {
    lua_settop(L, 2);
    lua_setfield(L, lua_upvalueindex(TABLE_UPVALUE), "outcome");
    s->progress.has_outcome = true;
  }
  s->progress.stopped = true;
  return 0;
}

static int push_method(lua_State *L, lua_CFunction method) {
  check_state(L, 1);
  luaL_checktype(L, 2, LUA_TTABLE);
  lua_settop(L, 2);
  engine_push_closure(L, method, 2);
  return 1;
}

static int count_method(lua_State *L) {
  return push_method(L, sim_count);
}

static int stop_method(lua_State *L) {
  return push_method(L, sim_stop);
}

// ---- Making one ----

static void fill_state_metatable(lua_State *L) {
  static const luaL_Reg methods[] = {
      {"capture", capture},
      {"restore", restore},
      {"matches", matches},
      {"hash", hash},
      {"reseed", reseed},
      {"restart", restart},
      {"note_readings", note_readings},
      {"steps_left", steps_left},
      {"track", track},
      {"clock", read_clock},
      {"counter", read_counter},
      {"note_clone", note_clone},
      {"turns", turns},
      {"stopped", stopped},
      {"in_turn", in_turn},
      {"move_origin", move_origin},
      {"origin", read_origin},
      {"call", call_hook},
      {"in_hook", in_hook},
      {"count_method", count_method},
      {"stop_method", stop_method},
      {NULL, NULL},
  };
  engine_bind_methods(L, methods);
}

// The counters, their uses and the readings follow the state in its userdata.
static state *push_state(lua_State *L, int counter_count) {
  size_t arrays = (size_t)counter_count * (sizeof(int64_t) + sizeof(counter_use));
  state *s = push_zeroed(L, sizeof *s + arrays + sizeof(readings), STATE_VALUES);
  s->tag = &state_tag;
  s->counter_count = counter_count;
  s->counters = (int64_t *)(s + 1);
  s->counter_uses = (counter_use *)(s->counters + counter_count);
  s->readings = (readings *)(s->counter_uses + counter_count);
  engine_set_metatable(L, "moongrid.state", fill_state_metatable);
  return s;
}

// The state is on top.
static void keep_symbols(lua_State *L, state *s, int chars, int meanings) {
  size_t size;
  const void *values = lua_tolstring(L, meanings, &size);
  int count = (int)(size / sizeof(int32_t)) / s->layer_count;
  s->symbols = (sim_symbols){lua_tostring(L, chars), values, count, s->layer_count, s->layers};
  lua_pushvalue(L, chars);
  lua_setiuservalue(L, -2, CHARS_VALUE);
  lua_pushvalue(L, meanings);
  lua_setiuservalue(L, -2, MEANINGS_VALUE);
}

// core.state(layers, fields, phases, counter_count [, steps_per_turn, chars, packed_meanings])
static int core_state(lua_State *L) {
  lua_settop(L, 7);
  int layer_count = check_list(L, 1, "a list of layers");
  if (layer_count < 1 || layer_count > MAX_LAYERS)
    fail(L, "a rule has at most %d layers", MG_MAX_CARRY);
  luaL_checktype(L, 2, LUA_TTABLE);
  int phases = check_int(L, 3, "phases", 1, INT32_MAX);
  int steps_per_turn =
      lua_toboolean(L, 5) ? check_int(L, 5, "steps_per_turn", 0, INT32_MAX) : UNTIL_SETTLED;
  state *s = push_state(L, check_int(L, 4, "the number of counters", 0, MAX_COUNTERS));
  s->phases = phases;
  s->steps_per_turn = steps_per_turn;
  s->layer_count = layer_count;
  for (int i = 0; i < layer_count; i++, lua_pop(L, 1)) {
    lua_rawgeti(L, 1, i + 1);
    handle *layer = check_handle(L, -1);
    layer->kept = true;
    s->layers[i] = &layer->grid;
  }
  for (int i = LAYERS_VALUE; i <= FIELDS_VALUE; i++) {
    lua_pushvalue(L, i);
    lua_setiuservalue(L, -2, i);
  }
  keep_symbols(L, s, 6, 7);
  return 1;
}

// ---- Records by themselves, for a rule's locals ----

static int core_capture(lua_State *L) {
  luaL_checktype(L, 1, LUA_TTABLE);
  lua_settop(L, 1);
  objects_capture(L);
  return 1;
}

static int core_restore(lua_State *L) {
  luaL_checktype(L, 1, LUA_TTABLE);
  objects_restore(L, 1, lua_istable(L, 2) ? 2 : 0);
  return 0;
}

static int core_matches(lua_State *L) {
  luaL_checktype(L, 1, LUA_TTABLE);
  lua_pushboolean(L, objects_match(L, 1));
  return 1;
}

const luaL_Reg state_functions[] = {{"state", core_state},
                                    {"capture", core_capture},
                                    {"restore", core_restore},
                                    {"matches", core_matches},
                                    {NULL, NULL}};
