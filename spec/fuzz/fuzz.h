// What the fuzz targets share. Each aborts when a claim about a parser fails.
#ifndef MOONGRID_SPEC_FUZZ_H
#define MOONGRID_SPEC_FUZZ_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "grid/storage/grid.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static inline void claim(bool holds, const char *what) {
  if (holds) return;
  (void)fprintf(stderr, "It is false that %s\n", what);
  abort();
}

// A few bytes can ask for a huge board, which is refused as a user's limit would refuse it.
static inline void *capped_allocator(void *context, void *block, size_t old_size, size_t new_size) {
  enum { LARGEST_BLOCK = 1 << 20 };
  return new_size > LARGEST_BLOCK ? NULL : default_allocator(context, block, old_size, new_size);
}

static inline mg_pool *capped_pool(void) {
  mg_pool *pool;
  claim(mg_pool_new(&pool, &(mg_pool_options){.allocate = capped_allocator}) == MG_OK,
        "a pool opens");
  return pool;
}

// Bytes that arrive at most `piece` at a time.
typedef struct {
  const uint8_t *at;
  size_t left, piece;
} trickle;

static inline ptrdiff_t read_trickle(void *context, char *buffer, size_t room) {
  trickle *t = context;
  size_t count = t->left < t->piece ? t->left : t->piece;
  if (count > room) count = room;
  memcpy(buffer, t->at, count);
  t->at += count;
  t->left -= count;
  return (ptrdiff_t)count;
}

#endif
