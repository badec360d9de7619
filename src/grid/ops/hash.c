// A hash of a grid's size and values, which does not depend on how many planes hold them.
#include "grid/storage/grid.h"

// The finaliser of SplitMix64: each bit of the input affects every bit of the output.
static uint64_t mix(uint64_t x) {
  x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9U;
  x = (x ^ x >> 27) * 0x94D049BB133111EBU;
  return x ^ x >> 31;
}

// Hashes the words in which two planes differ, with their positions. Equal planes give 0.
static uint64_t hash_difference(const word *a, const word *b, size_t count, uint64_t seed) {
  uint64_t sum = 0, position = mix(seed);
  for (size_t i = 0; i < count; i++, position += 0x9E3779B97F4A7C15U) {
    if (a[i] != b[i]) sum += mix(a[i] ^ b[i] ^ position);
  }
  return sum;
}

// A plane that the values do not need is a copy of the sign plane, which is all 0 in an unsigned
// grid. Hashing each plane's difference from the sign plane makes such planes add nothing.
uint64_t grid_hash(const mg_grid *grid) {
  const layout *l = grid->layout;
  grid_evaluate(grid);
  size_t count = (size_t)l->rows * l->stride;
  const word *sign = grid_bit(grid, grid->depth)->bits;
  uint64_t hash = mix((uint64_t)l->rows << 32 | (uint64_t)l->cols);
  if (grid->is_signed) hash += hash_difference(sign, l->zero->bits, count, MAX_DEPTH + 1);
  for (int k = 0; k < grid->depth; k++) {
    hash += hash_difference(grid->plane[k]->bits, sign, count, (uint64_t)k + 1);
  }
  return hash;
}
