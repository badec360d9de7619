// Records of Lua objects: the part of a sim's state that lives in tables, upvalues and grids.
//
// A record is a Lua table (core.Record in types/core.lua). Its `view` says which objects it covers.
// `objects` lists them breadth first, so each comes after the one that it was found in. `slots`
// holds what they contained, in the same order. Each object takes:
//
//   its number of entries;  a table's metatable, a grid's copy, or false;  a key and a value per
//   entry
//
// A function's entries are its upvalues, by number. A record refers to the objects themselves, so
// restoring it changes their contents and never their identity.
//
// Most rules never change their locals. While those are as they were at first, a record leaves them
// out, and has that first record of them as its `base`.
#ifndef MOONGRID_SIM_STATE_OBJECTS_H
#define MOONGRID_SIM_STATE_OBJECTS_H

#include "script/runtime/check.h"

// Every index given to these functions is absolute.

// Replaces the view on top of the stack by a record of what it now reaches.
void objects_capture(lua_State *L);

// Takes the record again, from scratch.
void objects_recapture(lua_State *L, int record);

// With the index of a table of `stand_ins`, or else 0, each of its keys is taken to be its value.
void objects_restore(lua_State *L, int record, int stand_ins);

// Whether no script could tell the objects from the record. A table or a grid may have been
// replaced by a like one, as long as the same places share it. If not, sets the record's
// `difference`.
bool objects_match(lua_State *L, int record);

// Records that match hash alike, within one process.
uint64_t objects_hash(lua_State *L, int record);

enum {
  NAME_DIFFERENCE = 1,  // set the record's `difference`
  KEEP_DEPARTED = 2,    // also mark as kept the grids in objects that the view no longer reaches
};

// Brings a record up to date, or fills one that has only a view. Gives whether it had ceased to
// match. This allocates nothing as long as only numbers, strings, booleans and cells have changed.
bool objects_update(lua_State *L, int record, int flags);

// The slots of the record and its base, which is what each of the functions above costs.
lua_Integer objects_size(lua_State *L, int record);

// Whether the view reaches something that cannot be recorded, such as a coroutine.
bool objects_are_opaque(lua_State *L, int record);

// A hash of the plain values directly in a table, if it is small. Where it changes, the table has.
uint64_t table_fingerprint(lua_State *L, int table);

// Pushes the record of a view's locals as they were at first, and gives whether they still are.
bool push_initial_locals(lua_State *L, int view);

// ---- For the files that implement these ----

enum { HEADER_SLOTS = 2 };

void clear_table(lua_State *L, int table);

// Pushes "the local 'x'" or "sim.vars.y" for the entry of `object` whose key is on top, which it
// pops.
void push_entry_name(lua_State *L, int parents, int names, int object);

static inline bool is_object_type(int type) {
  return type >= LUA_TTABLE;
}

// Like lua_next, for the entries of a table or a function. A grid has none.
static inline bool next_entry(lua_State *L, int object, int type) {
  if (type == LUA_TTABLE) return lua_next(L, object);
  int number = (int)lua_tointeger(L, -1) + 1;
  lua_pop(L, 1);
  if (type != LUA_TFUNCTION || !lua_getupvalue(L, object, number)) return false;
  lua_pushinteger(L, number);
  lua_insert(L, -2);
  return true;
}

static inline lua_Integer count_entries(lua_State *L, int object, int type) {
  lua_Integer count = 0;
  for (lua_pushnil(L); next_entry(L, object, type); lua_pop(L, 1)) count++;
  return count;
}

static inline lua_Integer integer_at(lua_State *L, int table, lua_Integer key) {
  lua_rawgeti(L, table, key);
  lua_Integer value = lua_tointeger(L, -1);
  lua_pop(L, 1);
  return value;
}

// Whether the table at `set` has the value at `key` among its keys. A `set` of 0 is empty.
static inline bool has_key(lua_State *L, int set, int key) {
  if (!set) return false;
  lua_pushvalue(L, key);
  bool found = lua_rawget(L, set) != LUA_TNIL;
  lua_pop(L, 1);
  return found;
}

static inline uint64_t hash_join(uint64_t a, uint64_t b) {
  uint64_t mixed = ((a ^ a >> 29) * 0x9E3779B97F4A7C15U + b) * 0xBF58476D1CE4E5B9U;
  return mixed ^ mixed >> 32;
}

// Pushes a field, and gives its index; or 0 if it is nil or false.
static inline int push_field(lua_State *L, int table, const char *name) {
  lua_getfield(L, table, name);
  return lua_toboolean(L, -1) ? lua_gettop(L) : 0;
}

#endif
