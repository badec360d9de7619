#include "sim/state/state.h"

size_t snapshot_size(const state *s) {
  return (size_t)s->layer_count * sizeof(mg_grid) + (size_t)s->counter_count * sizeof(int64_t);
}

void snapshot_place(snapshot *into, const state *s, void *memory) {
  into->layers = memory;
  into->counters = (int64_t *)(into->layers + s->layer_count);
}

// ---- Capture ----

// A sim with no vars, whose locals are as they were at first, needs no record of its own.
static void push_record(lua_State *L, int self) {
  const state *s = lua_touserdata(L, self);
  if (lua_getiuservalue(L, self, VIEW_VALUE) == LUA_TNIL) return;
  int view = lua_gettop(L);
  if (!s->has_vars && push_initial_locals(L, view)) {
    lua_replace(L, view);
    return;
  }
  lua_settop(L, view);
  objects_capture(L);
}

void state_capture(lua_State *L, int self, snapshot *into) {
  push_record(L, self);
  snapshot_take(into, lua_touserdata(L, self));
}

// ---- Restore ----

// A snapshot from before the vars were first used leaves them out. They stay the same table, since
// later snapshots may hold it.
static void empty_vars(lua_State *L, int self) {
  int top = lua_gettop(L);
  lua_getiuservalue(L, self, VIEW_VALUE);
  int vars = push_field(L, push_field(L, top + 1, "root"), "sim.vars");
  clear_table(L, vars);
  lua_pushnil(L);
  lua_setmetatable(L, vars);
  lua_settop(L, top);
}

void state_restore(lua_State *L, int self, const snapshot *from, int record, int stand_ins) {
  state *s = lua_touserdata(L, self);
  snapshot_restore(s, from);
  if (!lua_isnil(L, record)) objects_restore(L, record, stand_ins);
  if (s->has_vars && !from->has_vars) empty_vars(L, self);
  if (s->phases == 1) return;
  lua_getiuservalue(L, self, FIELDS_VALUE);
  show_phase(L, s, lua_gettop(L));
  lua_pop(L, 1);
}

// ---- Compare ----

bool layers_match(const snapshot *then, const state *s) {
  for (int i = 0; i < s->layer_count; i++) {
    const mg_grid *old = &then->layers[i], *now = s->layers[i];
    if (!grids_equal(old, now) || old->wrap != now->wrap) return false;
  }
  return true;
}

bool snapshot_matches(const snapshot *then, const state *s) {
  return then->progress.phase == s->progress.phase && then->has_vars == s->has_vars &&
         then->progress.stopped == s->progress.stopped &&
         then->progress.in_turn == s->progress.in_turn &&
         then->progress.turn_steps == s->progress.turn_steps &&
         generators_match(&then->progress.random, &s->progress.random) && layers_match(then, s);
}

bool record_matches(lua_State *L, int record) {
  return lua_isnil(L, record) || (!objects_are_opaque(L, record) && objects_match(L, record));
}

bool state_matches(lua_State *L, int self, const snapshot *then, int record) {
  const state *s = lua_touserdata(L, self);
  return snapshot_matches(then, s) && record_matches(L, record);
}

// ---- Hash ----

uint64_t state_hash(lua_State *L, int self) {
  const state *s = lua_touserdata(L, self);
  uint64_t words[sizeof(mg_random) / sizeof(uint64_t)];
  memcpy(words, &s->progress.random, sizeof words);
  uint64_t hash = hash_join((uint64_t)s->progress.phase, s->progress.stopped);
  for (size_t i = 0; i < sizeof words / sizeof *words; i++) hash = hash_join(hash, words[i]);
  for (int i = 0; i < s->layer_count; i++) {
    hash = hash_join(hash, grid_hash(s->layers[i]) + mg_get_wrap(s->layers[i]));
  }
  push_record(L, self);
  if (!lua_isnil(L, -1)) hash = hash_join(hash, objects_hash(L, lua_gettop(L)));
  lua_pop(L, 1);
  return hash;
}
