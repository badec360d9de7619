#include "sim/compiler/tree.h"

enum { CHUNK_BYTES = 8 << 10, FIRST_SLOTS = 4, MOST_SLOTS_EACH = 8 };

typedef struct chunk {
  struct chunk *next;
  size_t size;
  max_align_t contents[];
} chunk;

static bool add_chunk(arena *a, mg_pool *pool, size_t room) {
  size_t size = sizeof(chunk) + room;
  chunk *fresh = pool->allocate(pool->context, NULL, 0, size);
  if (!fresh) return false;
  pool->in_use += size;
  *fresh = (chunk){a->chunks, size};
  *a = (arena){fresh, (char *)fresh->contents, room};
  return true;
}

void *arena_take(arena *a, mg_pool *pool, size_t size) {
  const size_t alignment = _Alignof(max_align_t);
  size = (size + alignment - 1) / alignment * alignment;
  if (size >= a->room && !add_chunk(a, pool, size > CHUNK_BYTES ? size : CHUNK_BYTES)) return NULL;
  a->free += size;
  a->room -= size;
  return memset(a->free - size, 0, size);
}

void arena_free(arena *a, mg_pool *pool) {
  for (chunk *old; (old = a->chunks);) {
    a->chunks = old->next;
    pool->in_use -= old->size;
    pool_give_back(pool, old, old->size);
  }
  *a = (arena){0};
}

// A second probe is a jump that cannot be predicted, so a table also grows to avoid one.
static bool should_grow(const branches *b, int64_t value) {
  size_t slots = (size_t)b->last_slot + 1, count = (size_t)b->count + 1;
  if (!b->slots || 2 * count > slots) return true;
  return b->slots[first_slot(value) & b->last_slot].node && slots < MOST_SLOTS_EACH * count;
}

ptrdiff_t add_branch(branches *b, branch new_branch, arena *a, mg_pool *pool) {
  size_t slots = b->slots ? (size_t)b->last_slot + 1 : 0, taken = 0;
  if (should_grow(b, new_branch.value)) {
    size_t more = slots ? 4 * slots : FIRST_SLOTS;
    branches larger = {arena_take(a, pool, taken = more * sizeof(branch)), (uint32_t)more - 1,
                       b->count};
    if (!larger.slots) return -1;
    for (size_t i = 0; i < slots; i++) {
      if (b->slots[i].node) *find_slot(&larger, b->slots[i].value) = b->slots[i];
    }
    *b = larger;
  }
  *find_slot(b, new_branch.value) = new_branch;
  b->count++;
  return (ptrdiff_t)taken;
}
