// Comparing objects with their record.
//
// Usually every object still holds the same objects under the same keys, and one pass that
// allocates nothing decides. Otherwise a second pass pairs each recorded object with the one now in
// its place.
#include <math.h>

#include "sim/state/objects.h"

// RESHAPED means that the first pass cannot tell.
typedef enum { SAME, DIFFERENT, RESHAPED } verdict;

// The members up to `taken` are indices on Lua's stack.
typedef struct {
  lua_State *L;
  int record, objects, slots;
  int parents, locals;  // the objects in the record, and those that are the rule's own
  int partners, taken;  // from recorded objects to present ones, and back
  bool updates, names_difference, has_differed;
} comparison;

// Equality by which 1 differs from 1.0, 0.0 from -0.0, and NaN equals itself.
static inline bool same_value(lua_State *L, int a, int b) {
  if (lua_isinteger(L, a)) return lua_isinteger(L, b) && lua_rawequal(L, a, b);
  if (lua_type(L, a) != LUA_TNUMBER) return lua_rawequal(L, a, b);
  if (lua_type(L, b) != LUA_TNUMBER || lua_isinteger(L, b)) return false;
  lua_Number x = lua_tonumber(L, a), y = lua_tonumber(L, b);
  return isnan(x) ? isnan(y) : x == y && !signbit(x) == !signbit(y);
}

static bool same_grid(const handle *a, const handle *b) {
  return b && a->is_mask == b->is_mask && mg_get_wrap(&a->grid) == mg_get_wrap(&b->grid) &&
         mg_equal(&a->grid, &b->grid);
}

// `key` is the index of the key that differs, or 0 if the object does as a whole.
static void note_difference(comparison *c, int object, int key) {
  bool is_first = !c->has_differed;
  c->has_differed = true;
  if (!is_first || !c->names_difference) return;
  lua_State *L = c->L;
  int top = lua_gettop(L);
  int parents = push_field(L, c->record, "parents"), names = push_field(L, c->record, "names");
  key ? lua_pushvalue(L, key) : lua_pushnil(L);
  push_entry_name(L, parents, names, object);
  lua_setfield(L, c->record, "difference");
  lua_settop(L, top);
}

static void push_metatable(lua_State *L, int table) {
  if (!lua_getmetatable(L, table)) lua_pushboolean(L, false);
}

// ---- The first pass ----

static verdict scan_grid(comparison *c, int object, lua_Integer header) {
  lua_rawgeti(c->L, c->slots, header + 1);
  handle *copy = to_handle(c->L, -1);
  const handle *grid = to_handle(c->L, object);
  if (same_grid(copy, grid)) return SAME;
  note_difference(c, object, 0);
  if (c->updates) mg_copy(&copy->grid, &grid->grid);
  return DIFFERENT;
}

// The entries are expected in the order in which they were recorded.
static verdict scan_entries(comparison *c, int object, int type, lua_Integer at, lua_Integer end) {
  lua_State *L = c->L;
  int key = object + 1, value = object + 2, old_key = object + 3, old_value = object + 4;
  verdict found = SAME;
  for (lua_pushnil(L); next_entry(L, object, type); lua_settop(L, key), at += 2) {
    if (at == end) return RESHAPED;
    lua_rawgeti(L, c->slots, at);
    int old_type = lua_rawgeti(L, c->slots, at + 1);
    if (!lua_rawequal(L, key, old_key)) return RESHAPED;
    if (same_value(L, old_value, value)) continue;
    if (is_object_type(old_type) || is_object_type(lua_type(L, value))) return RESHAPED;
    note_difference(c, object, key);
    if (!c->updates) return DIFFERENT;
    found = DIFFERENT;
    lua_settop(L, value);
    lua_rawseti(L, c->slots, at + 1);
  }
  return at == end ? found : RESHAPED;
}

static bool has_same_metatable(const comparison *c, int table, lua_Integer header) {
  push_metatable(c->L, table);
  lua_rawgeti(c->L, c->slots, header + 1);
  bool is_same = lua_rawequal(c->L, -1, -2);
  lua_pop(c->L, 2);
  return is_same;
}

// An object comes after the one that it was found in. So when it is reached, the way to it is known
// to be unchanged, and a difference in it is one that a script can see.
static verdict scan(comparison *c) {
  lua_State *L = c->L;
  int object = lua_gettop(L) + 1, type;
  lua_Integer header = 1;
  for (lua_Integer i = 1; (type = lua_rawgeti(L, c->objects, i)) != LUA_TNIL; i++) {
    lua_Integer end = header + HEADER_SLOTS + 2 * integer_at(L, c->slots, header);
    if (type == LUA_TTABLE && !has_same_metatable(c, object, header)) return RESHAPED;
    verdict found = type == LUA_TUSERDATA
                        ? scan_grid(c, object, header)
                        : scan_entries(c, object, type, header + HEADER_SLOTS, end);
    if (found == RESHAPED || (found == DIFFERENT && !c->updates)) return found;
    lua_settop(L, object - 1);
    header = end;
  }
  return c->has_differed ? DIFFERENT : SAME;
}

// ---- The second pass ----

static void set_key(lua_State *L, int table, int key, int value) {
  lua_pushvalue(L, key);
  lua_pushvalue(L, value);
  lua_rawset(L, table);
}

// Only a sim's own plain tables and grids can be replaced unnoticed.
static bool can_stand_for(const comparison *c, int old, int now) {
  lua_State *L = c->L;
  if (lua_rawequal(L, old, now)) return true;
  if (lua_type(L, old) != lua_type(L, now) || lua_isfunction(L, old)) return false;
  if (has_key(L, c->locals, old) || has_key(L, c->locals, now)) return false;
  if (lua_istable(L, now)) return true;
  int top = lua_gettop(L), parts = push_field(L, push_field(L, c->record, "view"), "parts");
  bool is_part = has_key(L, parts, now);
  lua_settop(L, top);
  return !is_part;
}

// Whether a present value can be in the place of a recorded one, given the pairs made so far.
static bool pair(const comparison *c, int old, int now) {
  lua_State *L = c->L;
  if (!is_object_type(lua_type(L, old)) || !has_key(L, c->parents, old)) {
    return same_value(L, old, now);
  }
  lua_pushvalue(L, old);
  bool has_partner = lua_rawget(L, c->partners) != LUA_TNIL, is_partner = lua_rawequal(L, -1, now);
  lua_pop(L, 1);
  if (has_partner) return is_partner;
  if (!can_stand_for(c, old, now) || has_key(L, c->taken, now)) return false;
  set_key(L, c->partners, old, now);
  set_key(L, c->taken, now, old);
  return true;
}

static bool entry_matches(comparison *c, int old, int now, lua_Integer at) {
  lua_State *L = c->L;
  int key = lua_gettop(L) + 1, old_value = key + 1, value = key + 2;
  lua_rawgeti(L, c->slots, at);
  lua_rawgeti(L, c->slots, at + 1);
  if (lua_istable(L, now)) {
    lua_pushvalue(L, key);
    lua_rawget(L, now);
  } else {
    lua_getupvalue(L, now, (int)lua_tointeger(L, key));
  }
  bool matches = pair(c, key, key) && pair(c, old_value, value);
  if (!matches) note_difference(c, old, key);
  lua_settop(L, key - 1);
  return matches;
}

static bool object_matches(comparison *c, int old, int now, lua_Integer header) {
  lua_State *L = c->L;
  lua_Integer count = integer_at(L, c->slots, header);
  for (lua_Integer i = 0; i < count; i++) {
    if (!entry_matches(c, old, now, header + HEADER_SLOTS + 2 * i)) return false;
  }
  int extra = lua_gettop(L) + 1;
  if (lua_rawgeti(L, c->slots, header + 1) == LUA_TUSERDATA) {
    return same_grid(to_handle(L, extra), to_handle(L, now));
  }
  if (!lua_istable(L, now)) return true;
  push_metatable(L, now);
  return pair(c, extra, extra + 1) && count_entries(L, now, LUA_TTABLE) == count;
}

static void start_pairing(comparison *c) {
  lua_State *L = c->L;
  lua_settop(L, c->slots);
  c->parents = push_field(L, c->record, "parents");
  int view = push_field(L, c->record, "view"), locals = push_field(L, view, "locals");
  if (!locals) locals = push_field(L, view, "stop_at");
  c->locals = locals ? push_field(L, locals, "parents") : 0;
  lua_newtable(L);
  lua_newtable(L);
  c->taken = lua_gettop(L);
  c->partners = c->taken - 1;
}

// An object that has no partner when its turn comes is a root, and stands for itself.
static bool all_pair_up(comparison *c) {
  lua_State *L = c->L;
  start_pairing(c);
  int old = c->taken + 1, now = c->taken + 2;
  lua_Integer header = 1;
  for (lua_Integer i = 1; lua_rawgeti(L, c->objects, i) != LUA_TNIL; i++) {
    bool is_paired = has_key(L, c->partners, old) || pair(c, old, old);
    lua_pushvalue(L, old);
    lua_rawget(L, c->partners);
    if (!is_paired || !object_matches(c, old, now, header)) {
      note_difference(c, old, 0);
      return false;
    }
    header += HEADER_SLOTS + 2 * integer_at(L, c->slots, header);
    lua_settop(L, c->taken);
  }
  return true;
}

// ---- Both ----

static comparison start_comparison(lua_State *L, int record) {
  luaL_checkstack(L, 2 * LUA_MINSTACK, NULL);
  comparison c = {.L = L, .record = record};
  c.objects = push_field(L, record, "objects");
  c.slots = push_field(L, record, "slots");
  return c;
}

static bool base_matches(lua_State *L, int record) {
  int base = push_field(L, record, "base");
  bool matches = !base || objects_match(L, base);
  if (!matches) {
    lua_getfield(L, base, "difference");
    lua_setfield(L, record, "difference");
  }
  lua_pop(L, 1);
  return matches;
}

// The base comes last, since it may be large and is the least likely to differ.
bool objects_match(lua_State *L, int record) {
  comparison c = start_comparison(L, record);
  c.names_difference = true;
  verdict found = scan(&c);
  bool matches = found == RESHAPED ? all_pair_up(&c) : found == SAME;
  lua_settop(L, c.objects - 1);
  return matches && base_matches(L, record);
}

// Capturing marks every grid that it meets, so this captures the old objects that the new record
// lacks.
static void keep_departed(const comparison *c) {
  lua_State *L = c->L;
  int parents = push_field(L, c->record, "parents"), departed = parents + 1;
  lua_Integer count = 0;
  lua_newtable(L);
  for (lua_Integer i = 1; lua_rawgeti(L, c->objects, i) != LUA_TNIL; i++) {
    bool is_gone = !lua_isuserdata(L, -1) && !has_key(L, parents, -1);
    is_gone ? lua_rawseti(L, departed, ++count) : lua_pop(L, 1);
  }
  if (count == 0) return;
  int view = push_field(L, c->record, "view");
  lua_createtable(L, 0, 3);
  lua_pushvalue(L, departed);
  lua_setfield(L, -2, "root");
  lua_getfield(L, view, "parts");
  lua_setfield(L, -2, "parts");
  lua_pushvalue(L, c->record);
  lua_setfield(L, -2, "stop_at");
  objects_capture(L);
}

bool objects_update(lua_State *L, int record, int flags) {
  int top = lua_gettop(L);
  comparison c = start_comparison(L, record);
  c.updates = true;
  c.names_difference = flags & NAME_DIFFERENCE;
  if (!c.objects) {
    objects_recapture(L, record);
  } else if (!base_matches(L, record)) {
    c.has_differed = true;
    objects_recapture(L, record);
  } else if (scan(&c) == RESHAPED) {
    if (!c.has_differed) all_pair_up(&c);
    lua_settop(L, c.slots);
    objects_recapture(L, record);
    if (flags & KEEP_DEPARTED) keep_departed(&c);
  }
  lua_settop(L, top);
  return c.has_differed;
}
