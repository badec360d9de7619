// Pools: where all memory comes from, and what happens when there is none.
//
// Running out of memory is sticky at this level, so that a formula over planes needs no branch
// after each term: the pool is marked as starved, the work goes on with well-formed but meaningless
// planes, and grid_commit throws the result away.
#ifndef MOONGRID_GRID_STORAGE_POOL_H
#define MOONGRID_GRID_STORAGE_POOL_H

#include "grid/kernels/kernels.h"

typedef struct layout layout;

struct mg_pool {
  mg_allocator allocate;
  void *context;
  const kernels *kernels;
  layout *layouts;  // most recently asked for first
  size_t in_use;  // bytes held by grids and work in progress, spare planes not included
  bool out_of_memory;

  // Asked to free unreachable grids before an allocation is given up. May be NULL.
  void (*reclaim)(void *owner);
  void *owner;
};

// The C library's, as an mg_allocator.
void *default_allocator(void *context, void *block, size_t old_size, size_t new_size);

// A block whose size the caller remembers. Starves the pool and gives NULL if there is none.
void *pool_take(mg_pool *pool, size_t size);
void pool_give_back(mg_pool *pool, void *block, size_t size);

// Working memory for `count` items. Starves the pool and gives NULL if there is none.
void *pool_alloc(mg_pool *pool, size_t count, size_t size);
void *pool_alloc_zeroed(mg_pool *pool, size_t count, size_t size);
void pool_free(mg_pool *pool, void *memory);

// Moves `memory` to a larger block. On failure gives NULL, and `memory` stays valid.
void *pool_grow(mg_pool *pool, void *memory, size_t count, size_t size);

// Reports whether the pool has starved since the last call.
static inline mg_status pool_status(mg_pool *pool) {
  if (!pool->out_of_memory) return MG_OK;
  pool->out_of_memory = false;
  return MG_NO_MEMORY;
}

#endif
