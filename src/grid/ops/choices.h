// The values that mg_fill_random draws from.
#ifndef MOONGRID_GRID_OPS_CHOICES_H
#define MOONGRID_GRID_OPS_CHOICES_H

#include "grid/ops/generator.h"

typedef struct {
  const int32_t *values;
  const double *totals;  // the running totals of the weights; NULL for equal chances
  size_t count;
} choices;

INLINE size_t draw_weighted(mg_random *random, const double *totals, size_t count) {
  double point = draw_fraction(random) * totals[count - 1];
  size_t first = 0;
  for (; count > 1; count -= count / 2)
    first += totals[first + count / 2 - 1] > point ? 0 : count / 2;
  return first;
}

// One try at the index of a value. One that is too large is rejected.
INLINE size_t draw_index(mg_random *random, choices from) {
  return from.totals ? draw_weighted(random, from.totals, from.count)
                     : draw_candidate(random, from.count - 1);
}

#endif
