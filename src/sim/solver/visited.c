#include "sim/solver/visited.h"

enum { FIRST_SLOTS = 256, FIRST_ROOM = 4096 };

// Lua's allocator is the one that a host limits. Unlike a userdata, its blocks can grow in place.
static void *resize(lua_State *L, void *block, size_t old_size, size_t new_size) {
  void *context;
  lua_Alloc allocate = lua_getallocf(L, &context);
  void *moved = allocate(context, block, old_size, new_size);
  if (!moved) fail_status(L, MG_NO_MEMORY);
  return moved;
}

static void release(lua_State *L, void *block, size_t size) {
  void *context;
  lua_Alloc allocate = lua_getallocf(L, &context);
  if (block) allocate(context, block, size, 0);
}

void visited_clear(lua_State *L, visited *v) {
  release(L, v->bytes, v->room);
  release(L, v->slots, v->slot_count * sizeof *v->slots);
  *v = (visited){0};
}

size_t visited_bytes(const visited *v) {
  return v->room + v->slot_count * sizeof *v->slots;
}

// ---- Entries ----

static size_t aligned(size_t offset) {
  return (offset + ENTRY_ALIGNMENT - 1) / ENTRY_ALIGNMENT * ENTRY_ALIGNMENT;
}

static entry_id first_entry_from(size_t offset) {
  return (entry_id)(aligned(offset) / ENTRY_ALIGNMENT) + FIRST_ENTRY;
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
static void make_room(lua_State *L, visited *v, size_t needed) {
  if (v->bytes && needed <= v->room) return;
  if (needed / ENTRY_ALIGNMENT >= UINT32_MAX - FIRST_ENTRY) fail_status(L, MG_NO_MEMORY);
  size_t room = needed + needed / 8 + FIRST_ROOM;
  v->bytes = resize(L, v->bytes, v->room, room);
  v->room = room;
}

// ---- The hash table ----

// The top bits choose the slot, so that a larger table is filled from start to end.
static size_t home_of(const visited *v, uint32_t hash) {
  return (size_t)((uint64_t)hash * v->slot_count >> 32);
}

static size_t slot_after(const visited *v, size_t at) {
  return at + 1 < v->slot_count ? at + 1 : 0;
}

static void put_slot(visited *v, visited_slot slot) {
  size_t at = home_of(v, slot.hash);
  while (v->slots[at].entry != NO_ENTRY) at = slot_after(v, at);
  v->slots[at] = slot;
}

// Both tables are held for a moment, and that is the peak of a search's memory.
static void grow_table(lua_State *L, visited *v) {
  visited_slot *old = v->slots;
  size_t old_count = v->slot_count, count = old ? old_count + old_count / 2 : FIRST_SLOTS;
  v->slots = memset(resize(L, NULL, 0, count * sizeof *old), 0, count * sizeof *old);
  v->slot_count = count;
  for (size_t i = 0; old && i < old_count; i++) {
    if (old[i].entry != NO_ENTRY) put_slot(v, old[i]);
  }
  release(L, old, old_count * sizeof *old);
}

// The key's slot, or else the empty one where it belongs. There must be a table.
INLINE visited_slot *find_key(const visited *v, uint32_t hash, const uint8_t *key, size_t size) {
  for (size_t at = home_of(v, hash);; at = slot_after(v, at)) {
    visited_slot *slot = &v->slots[at];
    if (slot->entry == NO_ENTRY) return slot;
    if (slot->hash != hash) continue;
    size_t other_size;
    const uint8_t *other = visited_key(v, slot->entry, &other_size);
    if (other_size == size && memcmp(other, key, size) == 0) return slot;
  }
}

bool visited_has(const visited *v, const new_entry *e) {
  return v->slots && find_key(v, e->hash, e->bytes, e->key_size)->entry != NO_ENTRY;
}

// ---- Adding ----

// An offer is aligned as an entry is, so admitting it never moves it over a later one.
void visited_offer(lua_State *L, visited *v, const new_entry *e) {
  const offer *last = v->offer_count > 0 ? &v->offers[v->offer_count - 1] : NULL;
  size_t start = aligned(last ? last->start + last->size : v->length);
  size_t size = e->key_size + e->payload_size;
  make_room(L, v, start + MOST_VARINT_BYTES + size);
  uint8_t *at = memcpy(put_varint(v->bytes + start, e->key_size), e->bytes, size);
  v->offers[v->offer_count++] = (offer){e->hash, start, (size_t)(at - v->bytes) + size - start};
  if (v->slots) __builtin_prefetch(&v->slots[home_of(v, e->hash)]);
}

bool visited_admit(lua_State *L, visited *v, int64_t most) {
  int count = v->offer_count;
  v->offer_count = 0;
  if ((size_t)(v->count + count) > v->slot_count / 4 * 3) grow_table(L, v);
  for (const offer *o = v->offers; o < v->offers + count; o++) {
    const uint8_t *key = v->bytes + o->start;
    size_t key_size = take_varint(&key);
    visited_slot *slot = find_key(v, o->hash, key, key_size);
    if (slot->entry != NO_ENTRY) continue;
    if (v->count == most) return false;
    *slot = (visited_slot){o->hash, visited_end(v)};
    memmove(start_of(v, slot->entry), v->bytes + o->start, o->size);
    v->length = aligned(v->length) + o->size;
    v->count++;
  }
  return true;
}
