#include "sim/state/key.h"

#include <math.h>
#include <stdlib.h>

#include "sim/state/flat.h"

enum { STACK_ROOM = 40, FIRST_ROOM = 512, FEW_ENTRIES = 16 };

// Never copy one, since it may point into itself.
typedef struct {
  lua_State *L;
  const state *state;
  // Indices on Lua's stack, or 0 for what the sim lacks.
  int fields, parts, locals, stateless;
  int numbers;  // of each object and upvalue that has been met, and each object by its number
  int buffer;   // what `bytes` points into, once there are many
  lua_Integer met;
  char *bytes;
  size_t length, room;
  char few[FIRST_ROOM];
} writer;

// ---- Bytes ----

static void *reserve(writer *w, size_t size) {
  if (size > w->room - w->length) {
    w->room = 2 * (w->length + size);
    w->bytes = memcpy(push_buffer(w->L, w->room, 1), w->bytes, w->length);
    lua_replace(w->L, w->buffer);
  }
  w->length += size;
  return w->bytes + w->length - size;
}

// A tag says what the number means, and so what follows it.
static void write_tagged(writer *w, char tag, uint64_t number) {
  *(char *)reserve(w, 1) = tag;
  for (; number > INT8_MAX; number >>= 7) *(uint8_t *)reserve(w, 1) = (uint8_t)(number | 0x80);
  *(uint8_t *)reserve(w, 1) = (uint8_t)number;
}

static void write_text(writer *w, char tag, const void *text, size_t length) {
  write_tagged(w, tag, length);
  memcpy(reserve(w, length), text, length);
}

// ---- Values ----

// 1 differs from 1.0, 0.0 from -0.0, and NaN equals itself.
static uint64_t bits_of_number(lua_State *L, int index) {
  if (lua_isinteger(L, index)) return (uint64_t)lua_tointeger(L, index);
  lua_Number number = lua_tonumber(L, index);
  uint64_t bits = UINT64_MAX;
  if (!isnan(number)) memcpy(&bits, &number, sizeof bits);
  return bits;
}

// 0 if it has not been met.
static lua_Integer number_of(const writer *w, int index) {
  lua_pushvalue(w->L, index);
  lua_rawget(w->L, w->numbers);
  lua_Integer number = lua_tointeger(w->L, -1);
  lua_pop(w->L, 1);
  return number;
}

// Gives whether it is met for the first time.
static bool write_number_of(writer *w, int index) {
  lua_Integer number = number_of(w, index);
  write_tagged(w, '#', (uint64_t)number);
  if (number) return false;
  lua_pushvalue(w->L, index);
  lua_pushinteger(w->L, ++w->met);
  lua_rawset(w->L, w->numbers);
  lua_pushvalue(w->L, index);
  lua_rawseti(w->L, w->numbers, w->met);
  return true;
}

// A clone has parts of its own, so a part is known by its place in the sim.
static void write_part(writer *w, int part) {
  lua_State *L = w->L;
  const handle *layer = to_handle(L, part);
  for (int i = 0; layer && i < w->state->layer_count; i++) {
    if (w->state->layers[i] == &layer->grid) write_tagged(w, 'l', (uint64_t)i);
  }
  if (layer) return;
  int top = lua_gettop(L);
  const char *name = "sim";
  for (lua_pushnil(L); lua_next(L, w->fields); lua_pop(L, 1)) {
    if (lua_rawequal(L, -1, part)) name = lua_tostring(L, -2);
  }
  write_text(w, 'p', name, strlen(name));
  lua_settop(L, top);
}

static void write_object(writer *w, int object) {
  lua_State *L = w->L;
  int top = lua_gettop(L);
  bool has_metatable = lua_istable(L, object) && lua_getmetatable(L, object);
  int behind = has_metatable ? lua_rawgetp(L, -1, &proxy_state_key) : LUA_TNIL;
  if (has_key(L, w->parts, object)) {
    write_part(w, object);
  } else if (behind != LUA_TNIL || has_key(L, w->locals, object) ||
             has_key(L, w->stateless, object)) {
    write_tagged(w, '@', (uintptr_t)lua_topointer(L, object));
    if (behind == LUA_TTABLE && !has_key(L, w->locals, -1)) write_number_of(w, lua_gettop(L));
  } else {
    write_number_of(w, object);
  }
  lua_settop(L, top);
}

// Writes the value on top, and pops it.
static void write_value(writer *w) {
  lua_State *L = w->L;
  int type = lua_type(L, -1);
  if (type == LUA_TSTRING) {
    write_text(w, 's', lua_tostring(L, -1), lua_rawlen(L, -1));
  } else if (type == LUA_TNUMBER) {
    write_tagged(w, lua_isinteger(L, -1) ? 'i' : 'n', bits_of_number(L, -1));
  } else if (is_object_type(type)) {
    write_object(w, lua_gettop(L));
  } else {
    write_tagged(w, type == LUA_TNIL ? '-' : 'b', (uint64_t)lua_toboolean(L, -1));
  }
  lua_pop(L, 1);
}

// ---- Tables ----

// What an entry is sorted by, and where its key is in a list.
typedef struct {
  int rank;
  uint64_t bits;     // for a string, its length
  const char *text;  // of a string
  lua_Integer place;
} entry;

static int compare_entries(const void *first, const void *second) {
  const entry *a = first, *b = second;
  if (a->rank != b->rank) return a->rank - b->rank;
  if (a->bits != b->bits) return a->bits < b->bits ? -1 : 1;
  return a->text ? memcmp(a->text, b->text, a->bits) : 0;
}

static entry entry_of(const writer *w, int key, lua_Integer place) {
  enum { INTEGER_RANK = LUA_NUMTYPES, MET_RANK };
  lua_State *L = w->L;
  int type = lua_type(L, key);
  if (type == LUA_TSTRING) return (entry){type, lua_rawlen(L, key), lua_tostring(L, key), place};
  if (type == LUA_TNUMBER) {
    int rank = lua_isinteger(L, key) ? INTEGER_RANK : type;
    return (entry){rank, bits_of_number(L, key), NULL, place};
  }
  if (type == LUA_TBOOLEAN) return (entry){type, (uint64_t)lua_toboolean(L, key), NULL, place};
  lua_Integer number = number_of(w, key);
  return number ? (entry){MET_RANK, (uint64_t)number, NULL, place}
                : (entry){type, (uintptr_t)lua_topointer(L, key), NULL, place};
}

// Writes either the entries whose keys are objects, or the others. Gives whether it left any out.
static bool write_entries(writer *w, int table, bool under_objects) {
  lua_State *L = w->L;
  lua_Integer total = count_entries(L, table, LUA_TTABLE), count = 0;
  int top = lua_gettop(L), keys = top + 1;
  lua_createtable(L, total < INT32_MAX ? (int)total : 0, 0);
  entry few[FEW_ENTRIES];
  entry *entries = total > FEW_ENTRIES ? push_buffer(L, (size_t)total, sizeof *entries) : few;
  for (lua_pushnil(L); count < total && lua_next(L, table);) {
    lua_pop(L, 1);
    if (is_object_type(lua_type(L, -1)) != under_objects) continue;
    entries[count] = entry_of(w, lua_gettop(L), count + 1);
    lua_pushvalue(L, -1);
    lua_rawseti(L, keys, ++count);
  }
  qsort(entries, (size_t)count, sizeof *entries, compare_entries);
  write_tagged(w, 't', (uint64_t)count);
  for (lua_Integer i = 0; i < count; i++) {
    lua_rawgeti(L, keys, entries[i].place);
    lua_pushvalue(L, -1);
    write_value(w);
    lua_rawget(L, table);
    write_value(w);
  }
  lua_settop(L, top);
  return count < total;
}

// ---- Functions and grids ----

static int write_code(lua_State *L, const void *code, size_t size, void *context) {
  (void)L;
  write_text(context, 'c', code, size);
  return 0;
}

static void write_upvalues(writer *w, int function) {
  lua_State *L = w->L;
  write_tagged(w, 'f', 0);
  for (int i = 1; lua_getupvalue(L, function, i); i++) {
    lua_pushlightuserdata(L, lua_upvalueid(L, function, i));
    bool is_new = write_number_of(w, lua_gettop(L));
    lua_pop(L, 1);
    is_new ? write_value(w) : lua_pop(L, 1);
  }
}

static void write_grid(writer *w, handle *h) {
  size_t count = grid_prepare_flat(&h->grid);
  word *words = push_buffer(w->L, count, sizeof *words);
  grid_flatten(&h->grid, words);
  write_text(w, h->is_mask ? 'm' : 'g', words, count * sizeof *words);
  lua_pop(w->L, 1);
}

// ---- All the objects ----

// Writes what the object on top contains, and pops it. Entries under objects have no order until
// those objects have numbers, so their table is put in the list `postponed`.
static void write_contents(writer *w, int postponed) {
  lua_State *L = w->L;
  int object = lua_gettop(L);
  if (lua_istable(L, object)) {
    if (!lua_getmetatable(L, object)) lua_pushnil(L);
    write_value(w);
    if (write_entries(w, object, false)) {
      lua_rawseti(L, postponed, (lua_Integer)lua_rawlen(L, postponed) + 1);
    }
  } else if (lua_isfunction(L, object)) {
    if (!has_key(L, w->locals, object)) lua_dump(L, write_code, w, true);
    write_upvalues(w, object);
  } else if (to_handle(L, object)) {
    write_grid(w, to_handle(L, object));
  }
  lua_settop(L, object - 1);
}

// `changed` is the list of the rule's locals, or 0 if they are as they were at first.
static void write_all_met(writer *w, int changed) {
  lua_State *L = w->L;
  lua_newtable(L);
  int postponed = lua_gettop(L);
  write_tagged(w, 'L', changed != 0);
  for (lua_Integer i = 1; changed && i <= (lua_Integer)lua_rawlen(L, changed); i++) {
    lua_rawgeti(L, changed, i);
    write_contents(w, postponed);
  }
  for (lua_Integer written = 0, caught_up = 0;;) {
    while (written < w->met) {
      lua_rawgeti(L, w->numbers, ++written);
      write_contents(w, postponed);
    }
    if (lua_rawgeti(L, postponed, ++caught_up) == LUA_TNIL) return;
    write_entries(w, lua_gettop(L), true);
    lua_pop(L, 1);
  }
}

// A field of a table that may be absent, as for push_field.
static int push_optional(lua_State *L, int table, const char *name) {
  return table ? push_field(L, table, name) : 0;
}

// Vars that have never been used are written as empty ones.
void push_objects_key(lua_State *L, int self) {
  luaL_checkstack(L, STACK_ROOM, NULL);
  int result = lua_gettop(L) + 1;
  writer w = {.L = L, .state = lua_touserdata(L, self), .room = FIRST_ROOM, .buffer = result};
  w.bytes = w.few;
  lua_pushnil(L);
  int view = lua_getiuservalue(L, self, VIEW_VALUE) == LUA_TNIL ? 0 : lua_gettop(L);
  int root = push_optional(L, view, "root"), changeable = push_optional(L, view, "locals");
  int initial = changeable ? changeable : push_optional(L, view, "stop_at");
  bool have_changed = changeable && !objects_match(L, changeable);
  w.locals = push_optional(L, initial, "parents");
  w.parts = push_optional(L, view, "parts");
  lua_getiuservalue(L, self, FIELDS_VALUE);
  w.fields = lua_gettop(L);
  lua_getiuservalue(L, lua_upvalueindex(ENGINE_UPVALUE), STATELESS_VALUE);
  w.stateless = lua_gettop(L);
  lua_createtable(L, 4, 4);
  w.numbers = lua_gettop(L);
  if (!push_optional(L, root, "sim.vars")) lua_newtable(L);
  write_value(&w);
  if (!push_optional(L, root, "params")) lua_pushnil(L);
  write_value(&w);
  write_all_met(&w, have_changed ? push_field(L, changeable, "objects") : 0);
  lua_pushlstring(L, w.bytes, w.length);
  lua_replace(L, result);
  lua_settop(L, result);
}

// core.state_key(state) leaves out the outcome.
static int core_state_key(lua_State *L) {
  state *s = check_state(L, 1);
  size_t count = state_prepare_flat(s);
  word *words = push_buffer(L, count, sizeof *words);
  state_flatten(s, words);
  const progress *p = &s->progress;
  lua_pushfstring(L, "%d %d %d ", p->stopped, p->in_turn, (int)p->turn_steps);
  lua_pushlstring(L, (const char *)words, count * sizeof *words);
  push_objects_key(L, 1);
  lua_concat(L, 3);
  return 1;
}

const luaL_Reg key_functions[] = {{"state_key", core_state_key}, {NULL, NULL}};
