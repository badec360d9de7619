// A priority queue of cells, for a search in which no key is less than the last one taken out.
//
// An entry's bucket is chosen by the highest binary digit in which its key differs from that last
// key. When the lowest bucket in use holds several keys, the least of them becomes the last key,
// and the bucket's entries are dealt out again, each to a lower bucket. So an entry moves at most
// once for each digit, however large the keys are. Keys that differ from the last only in the low
// digits have a bucket each, and never move.
#ifndef MOONGRID_GRID_OPS_RADIX_HEAP_H
#define MOONGRID_GRID_OPS_RADIX_HEAP_H

#include "grid/storage/pool.h"

enum { LOW_DIGITS = 5, EXACT_BUCKETS = 1 << LOW_DIGITS, FIRST_HEAP_ROOM = 128 };

typedef struct {
  uint32_t key, cell;
  uint32_t next;  // in its bucket, or among the free entries; 0 ends a list
} heap_entry;

// Starts as all 0 but for the pool.
typedef struct {
  mg_pool *pool;
  heap_entry *entries;  // entry 0 is not used
  uint32_t room, last_used, first_free;
  uint32_t last_key;
  word buckets_in_use;
  uint32_t buckets[WORD_BITS];
} radix_heap;

static inline void heap_link(radix_heap *heap, uint32_t entry) {
  uint32_t key = heap->entries[entry].key, high_digits = (key ^ heap->last_key) >> LOW_DIGITS;
  int bucket = high_digits ? EXACT_BUCKETS + CELL_BITS - 1 - __builtin_clz(high_digits)
                           : (int)(key % EXACT_BUCKETS);
  heap->entries[entry].next = heap->buckets[bucket];
  heap->buckets[bucket] = entry;
  heap->buckets_in_use |= (word)1 << bucket;
}

OUT_OF_LINE bool heap_grow(radix_heap *heap) {
  uint32_t room = heap->room ? 2 * heap->room : FIRST_HEAP_ROOM;
  size_t asked = room > heap->room ? room : SIZE_MAX;  // which is refused
  heap_entry *entries = pool_grow(heap->pool, heap->entries, asked, sizeof *entries);
  if (!entries) return false;
  heap->entries = entries;
  heap->room = room;
  return true;
}

// False when out of memory.
static inline bool heap_push(radix_heap *heap, uint32_t key, uint32_t cell) {
  uint32_t entry = heap->first_free;
  if (entry) {
    heap->first_free = heap->entries[entry].next;
  } else {
    if (heap->last_used + 1 >= heap->room && !heap_grow(heap)) return false;
    entry = ++heap->last_used;
  }
  heap->entries[entry] = (heap_entry){key, cell, 0};
  heap_link(heap, entry);
  return true;
}

static inline void heap_deal_out(radix_heap *heap, int bucket) {
  uint32_t first = heap->buckets[bucket], least = UINT32_MAX;
  heap->buckets[bucket] = 0;
  heap->buckets_in_use &= ~((word)1 << bucket);
  for (uint32_t entry = first; entry; entry = heap->entries[entry].next) {
    if (heap->entries[entry].key < least) least = heap->entries[entry].key;
  }
  heap->last_key = least;
  for (uint32_t entry = first, next; entry; entry = next) {
    next = heap->entries[entry].next;
    heap_link(heap, entry);
  }
}

// Takes out an entry with the least key. False if there is none.
static inline bool heap_pop(radix_heap *heap, heap_entry *least) {
  if (!heap->buckets_in_use) return false;
  int bucket = __builtin_ctzll(heap->buckets_in_use);
  if (bucket >= EXACT_BUCKETS) {
    heap_deal_out(heap, bucket);
    bucket = __builtin_ctzll(heap->buckets_in_use);
  }
  uint32_t entry = heap->buckets[bucket];
  *least = heap->entries[entry];
  heap->buckets[bucket] = least->next;
  heap->buckets_in_use &= ~((word)!least->next << bucket);
  heap->entries[entry].next = heap->first_free;
  heap->first_free = entry;
  return true;
}

static inline void heap_free(const radix_heap *heap) {
  pool_free(heap->pool, heap->entries);
}

#endif
