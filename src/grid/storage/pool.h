// Pools: where all memory comes from, and what happens when there is none.
//
// A failed allocation sets the pool's `out_of_memory` flag, which stays set until pool_status
// reports it. So a formula over planes needs no check after each term: the work goes on with valid
// planes whose contents are meaningless, and grid_commit sees the flag and throws the result away.
#ifndef MOONGRID_GRID_STORAGE_POOL_H
#define MOONGRID_GRID_STORAGE_POOL_H

#include "grid/kernels/kernels.h"

typedef struct layout layout;

enum { MOST_SHORT_BLOCKS = 12 };

struct mg_pool {
  mg_allocator allocate;
  void *context;
  const kernels *kernels;
  layout *layouts;  // most recently asked for first
  size_t in_use;    // bytes held by grids and work in progress, spare planes not included
  bool out_of_memory;

  // Switches, which are set before the first grid is made
  bool has_small_forms;  // if not, every grid is stored as a large one
  bool tracks_changes;   // on large boards (versions.h)

  uint64_t updated_circuits;  // how many were evaluated only where their inputs had changed

  int thread_count;                  // with the caller's
  int (*choose_thread_count)(void);  // if not NULL, asked for that when it first matters
  struct threads *threads;           // NULL until they are needed
  bool draws_in_bulk;                // see ops/bulk_draws.h

  // Short pieces of working memory are kept, so that work on a small board allocates nothing.
  int short_block_count;
  void *short_blocks[MOST_SHORT_BLOCKS];

  // Asked to free unreachable grids before an allocation is given up. May be NULL.
  void (*reclaim)(void *owner);
  void *owner;
};

// realloc and free, as an mg_allocator.
void *default_allocator(void *context, void *block, size_t old_size, size_t new_size);

// A block whose size the caller must remember. On failure, sets `out_of_memory` and gives NULL.
void *pool_take(mg_pool *pool, size_t size);
void pool_give_back(mg_pool *pool, void *block, size_t size);

// The same for a block that only saves time. It frees nothing to make room, and a failure only
// gives NULL.
void *pool_try_take(mg_pool *pool, size_t size);

// Working memory for `count` items. On failure, sets `out_of_memory` and gives NULL.
void *pool_alloc(mg_pool *pool, size_t count, size_t size);
void *pool_alloc_zeroed(mg_pool *pool, size_t count, size_t size);
void pool_free(mg_pool *pool, void *memory);

// Moves `memory` to a larger block. On failure gives NULL, and `memory` stays valid.
void *pool_grow(mg_pool *pool, void *memory, size_t count, size_t size);

// MG_NO_MEMORY if an allocation has failed since the last call. Clears the flag.
static inline mg_status pool_status(mg_pool *pool) {
  if (!pool->out_of_memory) return MG_OK;
  pool->out_of_memory = false;
  return MG_NO_MEMORY;
}

#endif
