#include "grid/storage/pool.h"

#include <stdlib.h>
#include <string.h>

#include "grid/storage/layout.h"
#include "grid/storage/threads.h"

// Precedes each block of working memory, because the allocator must be told its size to free it.
typedef union {
  size_t size;
  max_align_t alignment;
} memory_header;

// Holds eight integers for each cell of a small board.
enum { SHORT_BLOCK_BYTES = sizeof(memory_header) + 8 * sizeof(int32_t) * MOST_SMALL_CELLS };

void *default_allocator(void *context, void *block, size_t old_size, size_t new_size) {
  (void)context, (void)old_size;
  if (new_size > 0) return realloc(block, new_size);
  free(block);
  return NULL;
}

void pool_give_back(mg_pool *pool, void *block, size_t size) {
  pool->allocate(pool->context, block, size, 0);
}

static void drop_short_blocks(mg_pool *pool) {
  while (pool->short_block_count > 0) {
    pool_give_back(pool, pool->short_blocks[--pool->short_block_count], SHORT_BLOCK_BYTES);
  }
}

void *pool_try_take(mg_pool *pool, size_t size) {
  return pool->allocate(pool->context, NULL, 0, size);
}

void *pool_take(mg_pool *pool, size_t size) {
  void *block = pool_try_take(pool, size);
  if (block) return block;
  if (pool->reclaim && !pool->out_of_memory) pool->reclaim(pool->owner);
  layouts_drop_spares(pool);
  drop_short_blocks(pool);
  block = pool_try_take(pool, size);
  if (!block) pool->out_of_memory = true;
  return block;
}

mg_status mg_pool_new(mg_pool **pool, const mg_pool_options *options) {
  mg_pool_options chosen = options ? *options : (mg_pool_options){0};
  mg_pool fresh = {.allocate = chosen.allocate ? chosen.allocate : default_allocator,
                   .context = chosen.context,
                   .kernels = kernels_choose(chosen.simd),
                   .has_small_forms = true,
                   .tracks_changes = true,
                   .thread_count = 1,
                   .draws_in_bulk = true};
  *pool = fresh.kernels ? pool_take(&fresh, sizeof fresh) : NULL;
  if (!*pool) return fresh.kernels ? MG_NO_MEMORY : MG_BAD_SIMD;
  **pool = fresh;
  return MG_OK;
}

void mg_pool_free(mg_pool *pool) {
  if (!pool) return;
  threads_stop(pool);
  layouts_free(pool);
  drop_short_blocks(pool);
  pool_give_back(pool, pool, sizeof *pool);
}

const char *mg_pool_simd(const mg_pool *pool) {
  return pool->kernels->name;
}

static size_t block_size(size_t bytes) {
  return bytes < SHORT_BLOCK_BYTES ? SHORT_BLOCK_BYTES : bytes;
}

void *pool_alloc(mg_pool *pool, size_t count, size_t size) {
  size_t bytes;
  if (__builtin_mul_overflow(count, size, &bytes) ||
      __builtin_add_overflow(bytes, sizeof(memory_header), &bytes)) {
    pool->out_of_memory = true;
    return NULL;
  }
  bool is_at_hand = bytes <= SHORT_BLOCK_BYTES && pool->short_block_count > 0;
  memory_header *header = is_at_hand ? pool->short_blocks[--pool->short_block_count]
                                     : pool_take(pool, block_size(bytes));
  if (!header) return NULL;
  header->size = bytes;
  pool->in_use += block_size(bytes);
  return header + 1;
}

void *pool_alloc_zeroed(mg_pool *pool, size_t count, size_t size) {
  void *memory = pool_alloc(pool, count, size);
  return memory ? memset(memory, 0, count * size) : NULL;
}

void *pool_grow(mg_pool *pool, void *memory, size_t count, size_t size) {
  void *larger = pool_alloc(pool, count, size);
  if (larger && memory) {
    memcpy(larger, memory, ((memory_header *)memory - 1)->size - sizeof(memory_header));
    pool_free(pool, memory);
  }
  return larger;
}

void pool_free(mg_pool *pool, void *memory) {
  if (!memory) return;
  memory_header *header = (memory_header *)memory - 1;
  size_t size = block_size(header->size);
  pool->in_use -= size;
  if (size == SHORT_BLOCK_BYTES && pool->short_block_count < MOST_SHORT_BLOCKS) {
    pool->short_blocks[pool->short_block_count++] = header;
  } else {
    pool_give_back(pool, header, size);
  }
}
