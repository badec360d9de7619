// Seeds that are made from other seeds: for each run of a sweep, each random case, and each turn.
#ifndef MOONGRID_SCRIPT_RUNTIME_SEEDS_H
#define MOONGRID_SCRIPT_RUNTIME_SEEDS_H

#include <lauxlib.h>

#include "grid/ops/generator.h"

// Users save seeds and run numbers, so this must never change.
static inline uint64_t derive_seed(uint64_t seed, uint64_t part) {
  return mix_bits(seed * GOLDEN_STEP + part);
}

static inline uint64_t short_enough_to_type(uint64_t seed) {
  return seed >> 5;
}

extern const luaL_Reg seed_functions[];

#endif
