// The states that a search has visited: a set of byte strings, which is also the search's queue.
//
// Entries lie one after the other in the order in which they were added. Each is its key's length,
// the key, and then a payload that is not compared. A hash table finds them, and a key counts as
// present only if all of its bytes match.
//
// A large table is not in the cache, and waiting for a slot takes as long as a turn does. So a new
// entry is first offered, which starts to load its slot, and a few are then admitted together.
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

typedef struct {
  uint32_t hash;
  size_t start, size;  // in the bytes, after all the entries that have been admitted
} offer;

enum { MOST_OFFERS = 32 };

// All zeros is an empty one. The functions that take a Lua state raise when out of memory.
typedef struct {
  uint8_t *bytes;
  size_t length, room;  // `length` is that of the admitted entries
  visited_slot *slots;
  size_t slot_count;  // at most three quarters are in use
  int64_t count;
  int offer_count;
  offer offers[MOST_OFFERS];
} visited;

typedef struct {
  const uint8_t *bytes;  // the key, and then the payload
  size_t key_size, payload_size;
  uint32_t hash;
} new_entry;

// Looks only at the entries that have been admitted.
bool visited_has(const visited *v, const new_entry *e);

// There must be fewer than MOST_OFFERS.
void visited_offer(lua_State *L, visited *v, const new_entry *e);

// Adds the offers that are new, in order. Gives false if that would make more than `most` entries.
bool visited_admit(lua_State *L, visited *v, int64_t most);

// Gives an entry's key, which its payload follows. It moves when an entry is offered.
const uint8_t *visited_key(const visited *v, entry_id id, size_t *key_size);

// The entry that follows the one whose payload ends here.
entry_id visited_after(const visited *v, const uint8_t *end);

// The id that the next entry to be admitted will have.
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
