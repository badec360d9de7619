// The generator is xoshiro256**, seeded by SplitMix64. Users store seeds, so neither these nor the
// way that draws become cells may ever change.
#ifndef MOONGRID_GRID_OPS_GENERATOR_H
#define MOONGRID_GRID_OPS_GENERATOR_H

#include "grid/storage/grid.h"

// The finaliser of SplitMix64: each bit of the input affects every bit of the output.
static inline uint64_t mix_bits(uint64_t x) {
  x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9U;
  x = (x ^ x >> 27) * 0x94D049BB133111EBU;
  return x ^ x >> 31;
}

#define GOLDEN_STEP UINT64_C(0x9E3779B97F4A7C15)

INLINE void seed_generator(mg_random *random, uint64_t seed) {
  for (int i = 0; i < 4; i++) random->state[i] = mix_bits(seed += GOLDEN_STEP);
}

static inline uint64_t rotated_left(uint64_t bits, int by) {
  return bits << by | bits >> (WORD_BITS - by);
}

// A state of all 0 would give 0 for ever. No seed gives it, but a caller may pass a zeroed struct.
INLINE void seed_if_zeroed(mg_random *random) {
  const uint64_t *s = random->state;
  if (!s[0] && !(s[1] | s[2] | s[3])) seed_generator(random, 0);
}

INLINE uint64_t draw_bits(mg_random *random) {
  seed_if_zeroed(random);
  uint64_t *s = random->state;
  uint64_t a = s[0], b = s[1], c = s[2] ^ a, d = s[3] ^ b;
  s[0] = a ^ d;
  s[1] = b ^ c;
  s[2] = c ^ b << 17;
  s[3] = rotated_left(d, 45);
  return rotated_left(b * 5, 7) * 9;
}

// One try at a number up to `most`, with as many bits as that has. Trying again whenever it is too
// large has no bias. For 0 the generator is left as it is, so that a run can be seen to settle.
INLINE uint64_t draw_candidate(mg_random *random, uint64_t most) {
  return most ? draw_bits(random) >> __builtin_clzll(most) : 0;
}

INLINE double draw_fraction(mg_random *random) {
  return (double)(int64_t)(draw_bits(random) >> 11) * 0x1p-53;
}

#endif
