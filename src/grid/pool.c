#include "grid/pool.h"

#include <stdlib.h>
#include <string.h>

enum {
  ALIGNMENT = BLOCK_WORDS * sizeof(word),
  SPARE_BITS = 2,  // room for a copy of each edge column, when the edges wrap
  IDLE_FRAMES = 32,
  IDLE_BYTES = 16 << 20,
};

// Working memory remembers its size, which the allocator wants back.
typedef union {
  size_t size;
  max_align_t alignment;
} memory_header;

static void *default_allocator(void *context, void *block, size_t old_size, size_t new_size) {
  (void)context, (void)old_size;
  if (new_size > 0) return realloc(block, new_size);
  free(block);
  return NULL;
}

static void give_back(mg_pool *pool, void *block, size_t size) {
  pool->allocate(pool->context, block, size, 0);
}

static void drop_freed_planes(frame *f) {
  while (f->freed) {
    plane_header *header = header_of(f, f->freed);
    f->freed = header->next_freed;
    f->plane_count--;
    give_back(f->pool, header->block, f->plane_bytes);
  }
}

static void frame_free(frame *f) {
  plane_release(f, f->zero);
  plane_release(f, f->ones);
  drop_freed_planes(f);
  give_back(f->pool, f, sizeof *f);
}

// Frames without users are kept, within bounds, because the next board is often of the same size.
static void drop_idle_frames(mg_pool *pool, size_t keep_count, size_t keep_bytes) {
  size_t count = 0, bytes = 0;
  for (frame **link = &pool->frames; *link;) {
    frame *f = *link;
    if (f->users == 0) count++, bytes += f->plane_count * f->plane_bytes;
    if (f->users == 0 && (count > keep_count || bytes > keep_bytes)) {
      *link = f->next;
      frame_free(f);
    } else {
      link = &f->next;
    }
  }
}

static void *take(mg_pool *pool, size_t size) {
  void *block = pool->allocate(pool->context, NULL, 0, size);
  if (block) return block;
  if (pool->reclaim && !pool->starved) pool->reclaim(pool->owner);
  drop_idle_frames(pool, 0, 0);
  for (frame *f = pool->frames; f; f = f->next) drop_freed_planes(f);
  block = pool->allocate(pool->context, NULL, 0, size);
  if (!block) pool->starved = true;
  return block;
}

mg_status mg_pool_new(mg_pool **pool, const mg_pool_options *options) {
  mg_pool_options chosen = options ? *options : (mg_pool_options){0};
  mg_pool fresh = {.allocate = chosen.allocate ? chosen.allocate : default_allocator,
                   .context = chosen.context,
                   .kernels = kernels_choose(chosen.simd)};
  if (!fresh.kernels) return MG_BAD_SIMD;
  *pool = take(&fresh, sizeof fresh);
  if (!*pool) return MG_NO_MEMORY;
  **pool = fresh;
  return MG_OK;
}

void mg_pool_free(mg_pool *pool) {
  if (!pool) return;
  drop_idle_frames(pool, 0, 0);
  give_back(pool, pool, sizeof *pool);
}

const char *mg_pool_simd(const mg_pool *pool) {
  return pool->kernels->name;
}

void *pool_alloc(mg_pool *pool, size_t count, size_t size) {
  size_t bytes;
  if (__builtin_mul_overflow(count, size, &bytes) ||
      __builtin_add_overflow(bytes, sizeof(memory_header), &bytes)) {
    pool->starved = true;
    return NULL;
  }
  memory_header *header = take(pool, bytes);
  if (!header) return NULL;
  header->size = bytes;
  pool->in_use += bytes;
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
  pool->in_use -= header->size;
  give_back(pool, header, header->size);
}

// What surrounds the rows is zeroed once, here: nothing leaves a bit set there.
word *plane_allocate(frame *f) {
  char *block = take(f->pool, f->plane_bytes);
  if (!block) return NULL;
  word *start = (word *)(block + (-(uintptr_t)block & (ALIGNMENT - 1)));
  word *plane = start + f->lead;
  size_t used = (size_t)f->rows * f->stride;
  memset(start, 0, f->lead * sizeof(word));
  memset(plane + used, 0, (f->words - used + f->lead) * sizeof(word));
  *header_of(f, plane) = (plane_header){.owners = 1, .block = block};
  f->plane_count++;
  f->pool->in_use += f->plane_bytes;
  return plane;
}

static size_t whole_blocks(size_t words) {
  return (words + BLOCK_WORDS - 1) / BLOCK_WORDS * BLOCK_WORDS;
}

static void write_constants(frame *f) {
  size_t full = (size_t)f->cols / WORD_BITS, bytes = (size_t)f->rows * f->stride * sizeof(word);
  memset(f->zero, 0, bytes);
  memset(f->ones, 0, bytes);
  for (size_t row = 0; row < (size_t)f->rows; row++) {
    word *at = f->ones + row * f->stride;
    memset(at, 0xFF, full * sizeof(word));
    at[full] = ((word)1 << f->cols % WORD_BITS) - 1;
  }
}

static frame *frame_new(mg_pool *pool, int rows, int cols) {
  drop_idle_frames(pool, IDLE_FRAMES, IDLE_BYTES);
  frame *f = take(pool, sizeof *f);
  if (!f) return NULL;
  *f = (frame){.pool = pool, .kernels = pool->kernels, .rows = rows, .cols = cols};
  f->stride = ((size_t)cols + SPARE_BITS + WORD_BITS - 1) / WORD_BITS;
  f->words = whole_blocks((size_t)rows * f->stride);
  // A block for the header, then the spare row and a vector's overreach.
  f->lead = BLOCK_WORDS + whole_blocks(f->stride + BLOCK_WORDS);
  f->plane_bytes = (f->words + 2 * f->lead) * sizeof(word) + ALIGNMENT;
  f->zero = plane_allocate(f);
  f->ones = plane_allocate(f);
  if (!f->zero || !f->ones) {
    frame_free(f);
    return NULL;
  }
  write_constants(f);
  return f;
}

frame *frame_acquire(mg_pool *pool, int rows, int cols) {
  frame **link = &pool->frames;
  while (*link && ((*link)->rows != rows || (*link)->cols != cols)) link = &(*link)->next;
  frame *f = *link;
  if (f) {
    *link = f->next;
  } else if (!(f = frame_new(pool, rows, cols))) {
    return NULL;
  }
  f->next = pool->frames;
  pool->frames = f;
  f->users++;
  return f;
}
