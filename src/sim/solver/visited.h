// The states that a search has visited: a set of byte strings, which is also the search's queue.
//
// Entries lie one after the other in the order in which they were added. Each is its key's length,
// the key, and then a payload that is not compared. A hash table finds them, and a key counts as
// present only if all of its bytes match.
#ifndef MOONGRID_SIM_SOLVER_VISITED_H
#define MOONGRID_SIM_SOLVER_VISITED_H

#include "script/runtime/check.h"

// Where an entry starts, in units of ENTRY_ALIGNMENT bytes.
typedef uint32_t entry_id;

enum { NO_ENTRY = 0, FIRST_ENTRY = 1, ENTRY_ALIGNMENT = 4, MOST_VARINT_BYTES = 10 };

typedef struct {
  uint32_t hash;
  entry_id entry;
} visited_slot;

// All zeros is an empty one. The functions that take a Lua state raise when out of memory.
typedef struct {
  uint8_t *bytes;
  size_t length, room;
  visited_slot *slots;
  size_t slot_count;  // a power of two, of which at most three quarters are in use
  int64_t count;
} visited;

typedef struct {
  const uint8_t *bytes;  // the key, and then the payload
  size_t key_size, payload_size;
  uint32_t hash;
} new_entry;

// Starts to load the memory that adding a key with this hash will look at.
void visited_prefetch(const visited *v, uint32_t hash);

bool visited_has(const visited *v, const new_entry *e);

// The key must not be present.
void visited_add(lua_State *L, visited *v, const new_entry *e);

// Gives an entry's key, which its payload follows. It moves when an entry is added.
const uint8_t *visited_key(const visited *v, entry_id id, size_t *key_size);

// The entry that follows the one whose payload ends here.
entry_id visited_after(const visited *v, const uint8_t *end);

// The id that the next entry to be added will have.
entry_id visited_end(const visited *v);

size_t visited_bytes(const visited *v);

// Frees its memory, and leaves it empty.
void visited_clear(lua_State *L, visited *v);

// ---- Numbers in as few bytes as they need: seven bits in each, and the eighth if more follow ----

INLINE uint8_t *put_varint(uint8_t *at, uint64_t number) {
  for (; number > INT8_MAX; number >>= 7) *at++ = (uint8_t)(number | 0x80);
  *at = (uint8_t)number;
  return at + 1;
}

INLINE uint64_t take_varint(const uint8_t **at) {
  uint64_t number = 0;
  for (int shift = 0;; shift += 7) {
    uint8_t byte = *(*at)++;
    number |= (uint64_t)(byte & INT8_MAX) << shift;
    if (byte <= INT8_MAX) return number;
  }
}

#endif
