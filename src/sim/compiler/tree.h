// The tree of a compiled hook (compiler.h), and the memory that it lives in.
#ifndef MOONGRID_SIM_COMPILER_TREE_H
#define MOONGRID_SIM_COMPILER_TREE_H

#include "grid/ops/generator.h"
#include "script/runtime/call.h"

// ---- Memory that is given out piece by piece, and freed all at once ----

typedef struct {
  struct chunk *chunks;
  char *free;
  size_t room;  // at `free`
} arena;

// Zeroed memory, or NULL. A failure is no error of the pool's: the hook just stays in Lua.
void *arena_take(arena *a, mg_pool *pool, size_t size);
void arena_free(arena *a, mg_pool *pool);

// ---- Nodes ----

typedef struct node node;

typedef struct {
  int64_t value;
  node *node;  // NULL in an empty slot
} branch;

// A hash table that is at most half full. All zeros is an empty one.
typedef struct {
  branch *slots;
  uint32_t last_slot, count;
} branches;

// What a path does to one counter, from its value at the start.
typedef struct {
  int index;
  int64_t total, least, most;
} counter_change;

// What a hook has done by the end of a path, besides its calls.
typedef struct {
  uint32_t written_layers;  // a bit for each
  int register_count;
  int change_count;
  const counter_change *changes;
  uint64_t counters_read;  // a bit for each
  bool has_large_grids, reads_clock, stops;
  // It has no large grid and no outcome, reads no counter and no clock, and another walk can
  // follow from the same root unless it stops the sim.
  bool is_plain;
  int32_t outcome;     // a word of the vocabulary, or 0
  const void *result;  // what it returned, in a form that its caller chose
} ending;

// A call; or, if that has nothing to run, the end of a path.
struct node {
  // NULL if the script sees what the call finds, and then there is a branch for each value.
  node *next;
  union {
    branches branches;
    const ending *ending;  // NULL where only Lua can do the rest
  };
  call call;
};

// Most values are small counts, and those keep their own order.
INLINE uint32_t first_slot(int64_t value) {
  return (uint32_t)value + (uint32_t)(((uint64_t)value >> 6) * GOLDEN_STEP >> 48);
}

INLINE branch *find_slot(const branches *b, int64_t value) {
  for (uint32_t i = first_slot(value);; i++) {
    branch *slot = &b->slots[i & b->last_slot];
    if (slot->value == value || !slot->node) return slot;
  }
}

// NULL for a value that has not been seen before.
INLINE node *follow_branch(const branches *b, int64_t value) {
  return b->slots ? find_slot(b, value)->node : NULL;
}

// For a value that has no branch yet. Gives the bytes that it took, or -1 when out of memory.
ptrdiff_t add_branch(branches *b, branch new_branch, arena *a, mg_pool *pool);

#endif
