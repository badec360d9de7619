#include "grid/ops/generator.h"

void mg_random_seed(mg_random *random, uint64_t seed) {
  seed_generator(random, seed);
}

uint64_t mg_random_bits(mg_random *random) {
  return draw_bits(random);
}

uint64_t mg_random_up_to(mg_random *random, uint64_t most) {
  for (;;) {
    uint64_t draw = draw_candidate(random, most);
    if (draw <= most) return draw;
  }
}

double mg_random_fraction(mg_random *random) {
  return draw_fraction(random);
}
