// A hash of a grid's size and values, which does not depend on how many planes hold them.
#include "grid/ops/generator.h"

// Hashes the words in which two planes differ, with their positions. Equal planes give 0, and NULL
// stands for a plane of all 0.
static uint64_t hash_difference(const word *a, const word *b, size_t count, uint64_t seed) {
  uint64_t sum = 0, position = mix_bits(seed);
  for (size_t i = 0; i < count; i++, position += GOLDEN_STEP) {
    word differing = b ? a[i] ^ b[i] : a[i];
    if (differing) sum += mix_bits(differing ^ position);
  }
  return sum;
}

// A plane that the values do not need is a copy of the sign plane, which is all 0 in an unsigned
// grid. Hashing each plane's difference from the sign plane makes such planes add nothing.
uint64_t grid_hash(const mg_grid *grid) {
  const layout *l = grid->layout;
  const word *bits[MAX_DEPTH];
  grid_bits(grid, bits);
  const word *sign = grid->is_signed ? bits[grid->depth - 1] : NULL;
  uint64_t hash = mix_bits((uint64_t)l->rows << 32 | (uint64_t)l->cols);
  if (sign) hash += hash_difference(sign, NULL, l->words, MAX_DEPTH + 1);
  for (int k = 0; k < grid->depth; k++) {
    hash += hash_difference(bits[k], sign, l->words, (uint64_t)k + 1);
  }
  return hash;
}
