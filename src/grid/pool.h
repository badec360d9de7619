// Storage: pools, frames and planes.
//
// A plane holds one bit for each cell. A row takes `stride` words and ends in at least two spare
// bits, and a spare row lies above and below, so a kernel can treat the plane as one flat array and
// still look one cell in any direction. Every bit outside the board is 0.
//
// A frame is what all planes of one size share: the layout, the planes of all 0 and all 1, and a
// stack of freed planes. Planes are counted references, and one with several owners never changes.
//
// Running out of memory is sticky at this level, so that a formula over planes needs no branch
// after each term: the pool is marked as starved, the work goes on with well-formed but meaningless
// planes, and grid_commit throws the result away.
#ifndef MOONGRID_POOL_H
#define MOONGRID_POOL_H

#include "grid/kernels.h"

typedef struct frame frame;

struct mg_pool {
  mg_allocator allocate;
  void *context;
  const kernels *kernels;
  frame *frames;  // most recently asked for first
  size_t in_use;  // bytes held by grids and work in progress, freed planes not included
  bool starved;

  // Asked to free unreachable grids before an allocation is given up. May be NULL.
  void (*reclaim)(void *owner);
  void *owner;
};

struct frame {
  mg_pool *pool;
  const kernels *kernels;
  int rows, cols;
  size_t stride;       // words in a row
  size_t words;        // words in all rows, rounded up to whole blocks
  size_t lead;         // words from a plane's header to its first row
  size_t plane_bytes;  // of one allocation
  size_t plane_count;  // allocated, whether in use or freed
  size_t users;
  word *zero, *ones;
  word *freed;
  frame *next;
};

typedef struct {
  size_t owners;
  word *next_freed;
  void *block;
} plane_header;

// Working memory for `count` items. Starves the pool and gives NULL if there is none.
void *pool_alloc(mg_pool *pool, size_t count, size_t size);
void *pool_alloc_zeroed(mg_pool *pool, size_t count, size_t size);
void pool_free(mg_pool *pool, void *memory);

// Moves `memory` to a larger block. On failure gives NULL, and `memory` stays valid.
void *pool_grow(mg_pool *pool, void *memory, size_t count, size_t size);

// Reports whether the pool has starved since the last call.
static inline mg_status pool_status(mg_pool *pool) {
  if (!pool->starved) return MG_OK;
  pool->starved = false;
  return MG_NO_MEMORY;
}

// The frame of an allowed size, with one more user. NULL if the pool starves.
frame *frame_acquire(mg_pool *pool, int rows, int cols);

word *plane_allocate(frame *f);

static inline plane_header *header_of(const frame *f, word *plane) {
  return (plane_header *)(plane - f->lead);
}

// A plane whose rows the caller must write in full. NULL if the pool starves.
static inline word *plane_new(frame *f) {
  word *plane = f->freed;
  if (!plane) return plane_allocate(f);
  plane_header *header = header_of(f, plane);
  f->freed = header->next_freed;
  header->owners = 1;
  f->pool->in_use += f->plane_bytes;
  return plane;
}

static inline word *plane_retain(const frame *f, word *plane) {
  header_of(f, plane)->owners++;
  return plane;
}

static inline void plane_release(frame *f, word *plane) {
  if (!plane) return;
  plane_header *header = header_of(f, plane);
  if (--header->owners > 0) return;
  header->next_freed = f->freed;
  f->freed = plane;
  f->pool->in_use -= f->plane_bytes;
}

static inline bool plane_is_shared(const frame *f, word *plane) {
  return header_of(f, plane)->owners > 1;
}

#endif
