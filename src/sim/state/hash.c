// Hashing recorded objects. Entries and objects are summed, since like tables can list their keys
// in different orders, and so be recorded in different orders.
#include <math.h>

#include "sim/state/objects.h"

enum { MOST_IN_FINGERPRINT = 32 };

static uint64_t hash_float(lua_Number number) {
  uint64_t bits = 0;
  if (!isnan(number)) memcpy(&bits, &number, sizeof bits);
  return hash_join(LUA_TNUMBER, bits);
}

static uint64_t hash_string(lua_State *L, int index) {
  size_t length;
  const char *text = lua_tolstring(L, index, &length);
  uint64_t hash = LUA_TSTRING;
  for (size_t i = 0; i < length; i++) hash = hash * 0x100000001B3 + (unsigned char)text[i];
  return hash;
}

// An object counts only by its type.
static uint64_t hash_plain(lua_State *L, int index) {
  int type = lua_type(L, index);
  if (type == LUA_TSTRING) return hash_string(L, index);
  if (type != LUA_TNUMBER) return hash_join((uint64_t)type, (uint64_t)lua_toboolean(L, index));
  return lua_isinteger(L, index) ? (uint64_t)lua_tointeger(L, index)
                                 : hash_float(lua_tonumber(L, index));
}

uint64_t table_fingerprint(lua_State *L, int table) {
  uint64_t sum = 1;
  int count = 0, top = lua_gettop(L);
  for (lua_pushnil(L); count <= MOST_IN_FINGERPRINT && lua_next(L, table); lua_pop(L, 1), count++) {
    sum += hash_join(hash_plain(L, -2), hash_plain(L, -1));
  }
  lua_settop(L, top);
  return count > MOST_IN_FINGERPRINT ? 0 : sum;
}

// The members are indices on Lua's stack.
typedef struct {
  lua_State *L;
  int objects, slots, parents;
  int earlier;  // each object's hash from the round before, or 0 in the first
} hashing;

// An object outside the record counts by identity, as it does in a comparison.
static uint64_t hash_slot(const hashing *h, lua_Integer at) {
  lua_State *L = h->L;
  bool is_object = is_object_type(lua_rawgeti(L, h->slots, at));
  uint64_t hash = hash_plain(L, -1);
  if (is_object && !has_key(L, h->parents, -1)) {
    hash = (uintptr_t)lua_topointer(L, -1);
  } else if (is_object && h->earlier) {
    lua_rawget(L, h->earlier);
    hash = (uint64_t)lua_tointeger(L, -1);
  }
  lua_pop(L, 1);
  return hash;
}

static uint64_t hash_object(const hashing *h, int object, lua_Integer header) {
  lua_State *L = h->L;
  if (lua_isuserdata(L, object)) {
    lua_rawgeti(L, h->slots, header + 1);
    uint64_t hash = grid_hash(&to_handle(L, -1)->grid);
    lua_pop(L, 1);
    return hash;
  }
  uint64_t sum = hash_slot(h, header + 1);
  lua_Integer at = header + HEADER_SLOTS;
  for (lua_Integer left = integer_at(L, h->slots, header); left > 0; left--, at += 2) {
    sum += hash_join(hash_slot(h, at), hash_slot(h, at + 1));
  }
  return sum;
}

// Pushes a table of each object's hash, and gives their sum.
static uint64_t hash_round(const hashing *h) {
  lua_State *L = h->L;
  lua_newtable(L);
  int hashes = lua_gettop(L);
  uint64_t sum = 0;
  lua_Integer header = 1;
  for (lua_Integer i = 1; lua_rawgeti(L, h->objects, i) != LUA_TNIL; i++) {
    uint64_t hash = hash_join(0, hash_object(h, hashes + 1, header));
    lua_pushinteger(L, (lua_Integer)hash);
    lua_rawset(L, hashes);
    sum += hash;
    header += HEADER_SLOTS + 2 * integer_at(L, h->slots, header);
  }
  lua_pop(L, 1);
  return sum;
}

// The second round ties each object to its place, so that a list differs from its reverse.
uint64_t objects_hash(lua_State *L, int record) {
  int top = lua_gettop(L);
  luaL_checkstack(L, LUA_MINSTACK, NULL);
  hashing h = {.L = L, .objects = push_field(L, record, "objects")};
  h.slots = push_field(L, record, "slots");
  h.parents = push_field(L, record, "parents");
  hash_round(&h);
  h.earlier = lua_gettop(L);
  uint64_t hash = hash_round(&h);
  lua_settop(L, top);
  return hash;
}
