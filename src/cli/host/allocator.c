// The allocator of the program's Lua state, which enforces --max-memory.
//
// A step on a small board makes and drops a few small tables, and malloc and free take longer over
// those than the primitives take. So freed blocks are kept for reuse, in a free list for each small
// size. Lua passes the size of each block that it frees, so the blocks need no headers.
//
// Starting makes thousands of small blocks, in pages that have never been touched. The first blocks
// are therefore cut from an arena, whose pages the kernel is asked for many at a time.
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "cli/host/host.h"
#include "script/runtime/engine.h"

// Sizes are counted in units of UNIT bytes, the step between the sizes that malloc gives.
enum { UNIT = 16, FREE_LISTS = 65, REFILL_UNITS = 256, MOST_FREE_UNITS = 1 << 17 };

// The collector lets garbage grow with the heap, and the lists must be able to hold one round of
// it.
enum { USED_PER_FREE = 24 };

// A sanitizer finds a use after free only if the block really is freed.
#ifdef MOONGRID_SANITIZE
static const bool reuses_blocks = false;
#else
static const bool reuses_blocks = true;
#endif

static struct {
  size_t used, limit, inherited;
  void *free_lists[FREE_LISTS];  // by size in units; a block holds the address of the next
  size_t free_units;
} heap;

enum { PAGE_BYTES = 4096, ARENA_PART = 1 << 16, ARENA_BYTES = 12 * ARENA_PART };

static struct {
  _Alignas(PAGE_BYTES) char bytes[ARENA_BYTES];
  size_t used;
} arena;

static bool is_in_arena(const void *block) {
  return (uintptr_t)block - (uintptr_t)arena.bytes < ARENA_BYTES;
}

// What a block really occupies: malloc puts a word before it, and rounds the whole up to a unit.
static size_t units_for(size_t size) {
  return (size + sizeof(size_t) + UNIT - 1) / UNIT;
}

static bool is_small(size_t size) {
  return reuses_blocks && size <= (FREE_LISTS - 1) * (size_t)UNIT - sizeof(size_t);
}

// A small block gets the largest size of its list, so that it can be reused for any other there.
static size_t size_to_ask(size_t size) {
  return is_small(size) ? units_for(size) * UNIT - sizeof(size_t) : size;
}

static void add_free(void *block, size_t units) {
  *(void **)block = heap.free_lists[units];
  heap.free_lists[units] = block;
  heap.free_units += units;
}

// Gives REFILL_UNITS of memory, or NULL once the arena is used up.
static char *take_from_arena(void) {
  if (arena.used == 0 && is_disabled("arena")) arena.used = ARENA_BYTES;
  if (arena.used == ARENA_BYTES) return NULL;
  char *taken = arena.bytes + arena.used;
#ifdef MADV_POPULATE_WRITE
  // If the kernel is too old for this, the pages come one by one.
  if (arena.used % ARENA_PART == 0) (void)madvise(taken, ARENA_PART, MADV_POPULATE_WRITE);
#endif
  arena.used += (size_t)REFILL_UNITS * UNIT;
  return taken;
}

// Blocks that are asked for together lie together. A list of small tables is then compact, whatever
// else was made between them, and the collector looks through it with few misses of the cache.
static void refill(size_t size) {
  size_t units = units_for(size);
  char *room = take_from_arena();
  for (size_t taken = 0; taken + units <= REFILL_UNITS; taken += units) {
    void *block = room ? room + taken * UNIT : malloc(size_to_ask(size));
    if (!block) return;
    add_free(block, units);
  }
}

static void *allocate(size_t size) {
  if (!is_small(size)) return malloc(size);
  size_t units = units_for(size);
  if (!heap.free_lists[units]) refill(size);
  void *block = heap.free_lists[units];
  if (!block) return NULL;
  heap.free_lists[units] = *(void **)block;
  heap.free_units -= units;
  return block;
}

static void release(void *block, size_t size) {
  bool keeps =
      is_small(size) && heap.free_units <= MOST_FREE_UNITS + heap.used / UNIT / USED_PER_FREE;
  keeps || is_in_arena(block) ? add_free(block, units_for(size)) : free(block);
}

static void *resize(void *block, size_t old_size, size_t new_size) {
  if (!is_in_arena(block)) return realloc(block, size_to_ask(new_size));
  if (units_for(new_size) == units_for(old_size)) return block;
  void *moved = allocate(new_size);
  if (!moved) return NULL;
  memcpy(moved, block, old_size < new_size ? old_size : new_size);
  release(block, old_size);
  return moved;
}

void *limited_allocator(void *context, void *block, size_t old_size, size_t new_size) {
  (void)context;
  size_t others = heap.used - (block ? units_for(old_size) * UNIT : 0);
  if (new_size == 0) {
    if (block) release(block, old_size);
    heap.used = others;
    return NULL;
  }
  bool grows = !block || new_size > old_size;
  if (grows && heap.limit && (new_size > heap.limit || others > heap.limit - new_size)) {
    return NULL;
  }
  void *moved = block ? resize(block, old_size, new_size) : allocate(new_size);
  if (moved) heap.used = others + units_for(new_size) * UNIT;
  return moved;
}

void allocator_enter_child(void) {
  heap.inherited = heap.used;
}

void allocator_set_limit(size_t bytes) {
  heap.limit = bytes ? heap.inherited + bytes : 0;
}
