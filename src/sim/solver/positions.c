// Between a sim's state and its position: the key under which a search keeps it.
//
// A position's words are the number of the sim's Lua objects, the counters and the clock as far as
// they are included, and then the flat state. Many states have the same objects, so each different
// set of them has one record, which its key (state/key.h) finds.
#include "sim/solver/packing.h"
#include "sim/solver/search.h"
#include "sim/state/flat.h"
#include "sim/state/key.h"

// The objects, the tick, the last change and the turns.
enum { MOST_EXTRA_WORDS = 4 + MAX_COUNTERS };

// ---- Lua objects ----
//
// Their number is twice the place of their record, and 1 more if they include vars.

// A misspelt var may be set in only a few states, so the names of all are kept for Lua to check.
static void keep_var_names(lua_State *L) {
  int top = lua_gettop(L);
  lua_getiuservalue(L, STATE, VIEW_VALUE);
  int vars = push_field(L, push_field(L, top + 1, "root"), "sim.vars");
  for (lua_pushnil(L); lua_next(L, vars); lua_settop(L, vars + 1)) {
    if (lua_type(L, -2) != LUA_TSTRING) continue;
    lua_pushvalue(L, -2);
    lua_pushboolean(L, true);
    lua_rawset(L, VAR_NAMES);
  }
  lua_settop(L, top);
}

static int64_t add_record(stepper *r, search *s) {
  lua_State *L = r->L;
  if (r->state->has_vars) keep_var_names(L);
  push_snapshot(L, r->state);
  int held = lua_gettop(L);
  capture_into(L, STATE, held);
  check_copyable(L, held, "solve");
  push_snapshot_record(L, held);
  lua_rawseti(L, RECORDS, ++s->codec.record_count);
  discard_snapshot(L, held);
  lua_pop(L, 1);
  return 2 * s->codec.record_count + r->state->has_vars;
}

static void find_objects(stepper *r, search *s) {
  lua_State *L = r->L;
  r->task.hook = HOOK_COUNT;
  push_objects_key(L, STATE);
  lua_pushvalue(L, -1);
  if (lua_rawget(L, RECORDS) == LUA_TNIL) {
    lua_pop(L, 1);
    lua_pushinteger(L, add_record(r, s));
  }
  s->codec.objects = lua_tointeger(L, -1);
  lua_rawset(L, RECORDS);
}

// Only a hook that runs in Lua can change them.
INLINE int64_t present_objects(stepper *r, search *s) {
  if (r->lua_calls != s->codec.lua_calls && r->state->has_objects) find_objects(r, s);
  s->codec.lua_calls = r->lua_calls;
  return s->codec.objects;
}

static void restore_with_objects(stepper *r, search *s) {
  s->parent.has_vars = s->parent_objects % 2;
  lua_rawgeti(r->L, RECORDS, s->parent_objects / 2);
  state_restore(r->L, STATE, &s->parent, lua_gettop(r->L), 0);
  lua_pop(r->L, 1);
  r->task.locals = LOCALS_UNKNOWN;
  s->codec.objects = s->parent_objects;
}

// ---- The parent ----

void take_parent(stepper *r, search *s) {
  s->parent_objects = present_objects(r, s);
  snapshot_take(&s->parent, r->state);
}

void restore_parent(stepper *r, search *s) {
  state *now = r->state;
  if (now->progress.has_outcome) {
    lua_pushnil(r->L);
    lua_setfield(r->L, FIELDS, "outcome");
  }
  bool may_differ = r->lua_calls != s->codec.lua_calls || s->codec.objects != s->parent_objects;
  if (now->has_objects && may_differ) {
    restore_with_objects(r, s);
  } else {
    snapshot_restore(now, &s->parent);
    show_phase(r->L, now, FIELDS);
  }
  s->codec.lua_calls = r->lua_calls;
}

// ---- Words ----

static void make_room(lua_State *L, codec *c, size_t count) {
  size_t room = 2 * count;
  size_t size = 2 * room * sizeof(word) + most_packed_bytes(room) + MOST_ORIGIN_BYTES;
  word *first = memset(push_buffer(L, size, 1), 0, size);
  if (c->room > 0) memcpy(first, c->first, c->room * sizeof *first);
  lua_setiuservalue(L, SEARCH, BUFFER_VALUE);
  c->room = room;
  c->first = first;
  c->words = first + room;
  c->packed = (uint8_t *)(c->words + room);
}

// Puts the sim's state in `words`, and gives their number.
INLINE size_t write_words(stepper *r, search *s) {
  const state *now = r->state;
  codec *c = &s->codec;
  int64_t objects = present_objects(r, s);
  size_t most = MOST_EXTRA_WORDS + state_prepare_flat(r->state);
  if (most > c->room) make_room(r->L, c, most);
  word *at = c->words;
  *at++ = (word)objects;
  for (uint64_t left = c->included.counters; left; left &= left - 1) {
    *at++ = (word)now->counters[__builtin_ctzll(left)];
  }
  if (c->included.turns) *at++ = (word)now->progress.turns;
  if (c->included.clock) {
    *at++ = (word)now->progress.tick;
    *at++ = (word)now->progress.last_change;
  }
  return (size_t)(state_flatten(now, at) - c->words);
}

new_entry pack_position(stepper *r, search *s) {
  size_t count = write_words(r, s);
  const codec *c = &s->codec;
  new_entry e = {.bytes = c->packed};
  e.key_size = (size_t)(pack_words(c->packed, c->words, c->first, count, &e.hash) - c->packed);
  return e;
}

// What a position lacks is as in the first state, but for the turns, which errors mention.
void unpack_position(stepper *r, search *s, const uint8_t *key, size_t size) {
  const codec *c = &s->codec;
  const snapshot *start = s->start;
  snapshot *parent = &s->parent;
  unpack_words(c->words, key, size, c->first);
  const word *at = c->words;
  s->parent_objects = (int64_t)*at++;
  parent->progress = start->progress;
  parent->progress.turns += s->depth;
  parent->origin = start->origin;
  for (int i = 0; i < r->state->counter_count; i++, plane_by_plane()) {
    parent->counters[i] = c->included.counters >> i & 1 ? (int64_t)*at++ : start->counters[i];
  }
  if (c->included.turns) parent->progress.turns = (int64_t)*at++;
  if (c->included.clock) {
    parent->progress.tick = (int64_t)*at++;
    parent->progress.last_change = (int64_t)*at++;
  }
  if (!state_unflatten(parent, s->layer_count, r->engine->pool, at)) {
    pool_status(r->engine->pool);
    fail_status(r->L, MG_NO_MEMORY);
  }
  restore_parent(r, s);
}

void restart_positions(stepper *r, search *s) {
  codec *c = &s->codec;
  restore_from(r->L, STATE, START, 0);
  r->task.locals = LOCALS_UNKNOWN;
  find_objects(r, s);
  c->lua_calls = r->lua_calls;
  size_t count = write_words(r, s);
  memset(c->first, 0, c->room * sizeof(word));
  memcpy(c->first, c->words, count * sizeof(word));
}
