#include "sim/solver/visited.h"

enum { FIRST_SLOTS = 256, FIRST_ROOM = 4096 };

// Lua's allocator is the one that a host limits. Unlike a userdata, its blocks can grow in place.
static void *resize(lua_State *L, void *block, size_t old_size, size_t new_size) {
  void *context;
  lua_Alloc allocate = lua_getallocf(L, &context);
  void *moved = allocate(context, block, old_size, new_size);
  if (!moved && new_size > 0) fail_status(L, MG_NO_MEMORY);
  return moved;
}

void visited_clear(lua_State *L, visited *v) {
  if (v->bytes) resize(L, v->bytes, v->room, 0);
  if (v->slots) resize(L, v->slots, v->slot_count * sizeof *v->slots, 0);
  *v = (visited){0};
}

size_t visited_bytes(const visited *v) {
  return v->room + v->slot_count * sizeof *v->slots;
}

// ---- Entries ----

static entry_id first_entry_from(size_t offset) {
  return (entry_id)((offset + ENTRY_ALIGNMENT - 1) / ENTRY_ALIGNMENT) + FIRST_ENTRY;
}

static uint8_t *start_of(const visited *v, entry_id id) {
  return v->bytes + (size_t)(id - FIRST_ENTRY) * ENTRY_ALIGNMENT;
}

entry_id visited_after(const visited *v, const uint8_t *end) {
  return first_entry_from((size_t)(end - v->bytes));
}

entry_id visited_end(const visited *v) {
  return first_entry_from(v->length);
}

const uint8_t *visited_key(const visited *v, entry_id id, size_t *key_size) {
  const uint8_t *at = start_of(v, id);
  *key_size = take_varint(&at);
  return at;
}

// Growing by an eighth leaves little unused, and the system moves a large block without copying.
static void make_room(lua_State *L, visited *v, size_t size) {
  size_t needed = v->length + ENTRY_ALIGNMENT + size;
  if (needed <= v->room) return;
  if (needed / ENTRY_ALIGNMENT >= UINT32_MAX - FIRST_ENTRY) fail_status(L, MG_NO_MEMORY);
  size_t room = needed + needed / 8 + FIRST_ROOM;
  v->bytes = resize(L, v->bytes, v->room, room);
  v->room = room;
}

// ---- The hash table ----

// The top bits choose the slot, so that a table which doubles is filled from start to end.
static size_t home_of(const visited *v, uint32_t hash) {
  return (size_t)((uint64_t)hash * v->slot_count >> 32);
}

static void put_slot(visited *v, visited_slot slot) {
  size_t at = home_of(v, slot.hash);
  while (v->slots[at].entry != NO_ENTRY) at = (at + 1) & (v->slot_count - 1);
  v->slots[at] = slot;
}

static void double_table(lua_State *L, visited *v) {
  visited_slot *old = v->slots;
  size_t old_count = v->slot_count, count = old ? 2 * old_count : FIRST_SLOTS;
  v->slots = memset(resize(L, NULL, 0, count * sizeof *old), 0, count * sizeof *old);
  v->slot_count = count;
  for (size_t i = 0; old && i < old_count; i++) {
    if (old[i].entry != NO_ENTRY) put_slot(v, old[i]);
  }
  if (old) resize(L, old, old_count * sizeof *old, 0);
}

void visited_prefetch(const visited *v, uint32_t hash) {
  if (v->slots) __builtin_prefetch(&v->slots[home_of(v, hash)]);
}

bool visited_has(const visited *v, const new_entry *e) {
  if (!v->slots) return false;
  for (size_t at = home_of(v, e->hash);; at = (at + 1) & (v->slot_count - 1)) {
    visited_slot slot = v->slots[at];
    if (slot.entry == NO_ENTRY) return false;
    if (slot.hash != e->hash) continue;
    size_t size;
    const uint8_t *key = visited_key(v, slot.entry, &size);
    if (size == e->key_size && memcmp(key, e->bytes, size) == 0) return true;
  }
}

void visited_add(lua_State *L, visited *v, const new_entry *e) {
  size_t size = e->key_size + e->payload_size;
  if ((size_t)v->count >= v->slot_count / 4 * 3) double_table(L, v);
  make_room(L, v, MOST_VARINT_BYTES + size);
  entry_id id = visited_end(v);
  uint8_t *at = put_varint(start_of(v, id), e->key_size);
  memcpy(at, e->bytes, size);
  v->length = (size_t)(at - v->bytes) + size;
  put_slot(v, (visited_slot){e->hash, id});
  v->count++;
}
