// Life as one hand-fused loop over vectors of bits, which is about as fast as a generation can be.
// Reads "rows cols generations" and a board of . and O, and prints the population.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LANES = 8 };

typedef uint64_t vec __attribute__((vector_size(LANES * sizeof(uint64_t)), aligned(8), may_alias));

typedef struct {
  vec ones, twos;
} sum;

static inline sum add(vec a, vec b, vec c) {
  return (sum){a ^ b ^ c, (a & b) | (c & (a | b))};
}

static inline sum add_row(const uint64_t *at, vec centre) {
  vec here = *(const vec *)at, before = *(const vec *)(at - 1), after = *(const vec *)(at + 1);
  return add(here << 1 | before >> 63, centre, here >> 1 | after << 63);
}

// Rows start on a vector's boundary, with a vector of 0 between them.
static void generation(uint64_t *restrict next, const uint64_t *restrict now, long rows,
                       long words) {
  long stride = words + LANES;
  for (long row = 0; row < rows; row++) {
    for (long i = row * stride; i < row * stride + words; i += LANES) {
      const uint64_t *at = now + i;
      sum above = add_row(at - stride, *(const vec *)(at - stride)), beside = add_row(at, (vec){0});
      sum below = add_row(at + stride, *(const vec *)(at + stride));
      sum ones = add(above.ones, beside.ones, below.ones);
      sum twos = add(above.twos, beside.twos, below.twos);
      *(vec *)(next + i) = (ones.twos ^ twos.ones) & ~twos.twos & (ones.ones | *(const vec *)at);
    }
  }
}

static uint64_t pack(const char *cells) {
  uint64_t bits = 0;
  for (int i = 0; i < 64; i += 8) {
    uint64_t eight;
    memcpy(&eight, cells + i, sizeof eight);
    bits |= ((eight & 0x0101010101010101) * 0x0102040810204080 >> 56) << i;  // O is odd, . is even
  }
  return bits;
}

int main(void) {
  static char line[1 << 16];
  long rows, cols, generations, population = 0;
  if (!fgets(line, sizeof line, stdin)) return 2;
  char *rest = line;
  rows = strtol(rest, &rest, 10), cols = strtol(rest, &rest, 10),
  generations = strtol(rest, NULL, 10);
  if (rows < 1 || cols < 1 || cols % (64L * LANES) != 0 || cols >= (long)sizeof line) return 2;
  long words = cols / 64, stride = words + LANES, size = (rows + 3) * stride;
  uint64_t *space = aligned_alloc(sizeof(vec), 2 * size * sizeof *space);
  memset(space, 0, 2 * size * sizeof *space);
  uint64_t *boards[] = {space + stride + LANES, space + size + stride + LANES};
  for (long row = 0; row < rows && fgets(line, sizeof line, stdin); row++) {
    for (long w = 0; w < words; w++) boards[0][row * stride + w] = pack(line + 64 * w);
  }
  for (long i = 0; i < generations; i++) generation(boards[~i & 1], boards[i & 1], rows, words);
  for (long i = 0; i < rows * stride; i++) {
    population += __builtin_popcountll(boards[generations & 1][i]);
  }
  printf("%ld\n", population);
  free(space);
  return 0;
}
