// The program's allocator, and its limit.
//
// A step on a small board makes and drops a few small tables, and the C library takes longer over
// those than the primitives take. Lua tells the size of what it frees, so a list of spare blocks
// for each small size needs no headers.
#include <stdlib.h>

#include "cli/host/host.h"

enum { GRAIN = 16, GRAINS = 33, MOST_SPARE_GRAINS = 1 << 17 };

// A sanitizer has to see every block come and go.
#ifdef MOONGRID_SANITIZE
static const bool keeps_spares = false;
#else
static const bool keeps_spares = true;
#endif

static struct {
  size_t used, limit, inherited;
  void *spares[GRAINS];  // by size; each holds the address of the next
  size_t spare_grains;
} memory;

// The C library has a word of its own before each block, and rounds the whole up to a grain.
static size_t grains_for(size_t size) {
  return (size + sizeof(size_t) + GRAIN - 1) / GRAIN;
}

static bool is_small(size_t size) {
  return keeps_spares && size <= (GRAINS - 1) * (size_t)GRAIN - sizeof(size_t);
}

static size_t size_to_ask(size_t size) {
  return is_small(size) ? grains_for(size) * GRAIN - sizeof(size_t) : size;
}

static void *take(size_t size) {
  size_t grains = grains_for(size);
  void *block = is_small(size) ? memory.spares[grains] : NULL;
  if (!block) return malloc(size_to_ask(size));
  memory.spares[grains] = *(void **)block;
  memory.spare_grains -= grains;
  return block;
}

static void give_back(void *block, size_t size) {
  size_t grains = grains_for(size);
  if (!is_small(size) || memory.spare_grains > MOST_SPARE_GRAINS) {
    free(block);
    return;
  }
  *(void **)block = memory.spares[grains];
  memory.spares[grains] = block;
  memory.spare_grains += grains;
}

void *limited_allocator(void *context, void *block, size_t old_size, size_t new_size) {
  (void)context;
  size_t others = memory.used - (block ? grains_for(old_size) * GRAIN : 0);
  if (new_size == 0) {
    if (block) give_back(block, old_size);
    memory.used = others;
    return NULL;
  }
  bool grows = !block || new_size > old_size;
  if (grows && memory.limit && (new_size > memory.limit || others > memory.limit - new_size)) {
    return NULL;
  }
  void *moved = block ? realloc(block, size_to_ask(new_size)) : take(new_size);
  if (moved) memory.used = others + grains_for(new_size) * GRAIN;
  return moved;
}

void memory_enter_child(void) {
  memory.inherited = memory.used;
}

void memory_limit(size_t bytes) {
  memory.limit = bytes ? memory.inherited + bytes : 0;
}
