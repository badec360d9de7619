#include "sim/state/state.h"

size_t snapshot_size(const state *s) {
  return (size_t)s->layer_count * sizeof(mg_grid) + (size_t)s->counter_count * sizeof(int64_t);
}

void snapshot_place(snapshot *into, const state *s, void *memory) {
  into->layers = memory;
  into->counters = (int64_t *)(into->layers + s->layer_count);
}

void snapshot_release(snapshot *old, int layer_count) {
  for (int i = 0; i < layer_count; i++) grid_release(&old->layers[i]);
}

// ---- Capture ----

void snapshot_take(snapshot *into, const state *s) {
  into->progress = s->progress;
  into->has_vars = s->has_vars;
  for (int i = 0; i < s->counter_count; i++) into->counters[i] = s->counters[i];
  for (int i = 0; i < s->layer_count; i++) mg_copy(&into->layers[i], s->layers[i]);
}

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

void show_phase(lua_State *L, const state *s, int fields) {
  lua_pushinteger(L, s->progress.shown_phase + 1);
  lua_setfield(L, fields, "phase");
}

void state_restore(lua_State *L, int self, const snapshot *from, int record, int stand_ins) {
  state *s = lua_touserdata(L, self);
  s->progress = from->progress;
  for (int i = 0; i < s->counter_count; i++) s->counters[i] = from->counters[i];
  for (int i = 0; i < s->layer_count; i++) mg_copy(s->layers[i], &from->layers[i]);
  if (!lua_isnil(L, record)) objects_restore(L, record, stand_ins);
  if (s->phases == 1) return;
  lua_getiuservalue(L, self, FIELDS_VALUE);
  show_phase(L, s, lua_gettop(L));
  lua_pop(L, 1);
}

// ---- Compare ----

bool layers_match(const snapshot *then, const state *s) {
  for (int i = 0; i < s->layer_count; i++) {
    const mg_grid *old = &then->layers[i], *now = s->layers[i];
    if (!mg_equal(old, now) || mg_get_wrap(old) != mg_get_wrap(now)) return false;
  }
  return true;
}

bool random_matches(const snapshot *then, const state *s) {
  return memcmp(&then->progress.random, &s->progress.random, sizeof(mg_random)) == 0;
}

bool snapshot_matches(const snapshot *then, const state *s) {
  return then->progress.phase == s->progress.phase && then->has_vars == s->has_vars &&
         then->progress.stopped == s->progress.stopped && random_matches(then, s) &&
         layers_match(then, s);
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
