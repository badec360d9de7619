// Random numbers and random cells. The generator is xoshiro256**, seeded by SplitMix64. Users store
// seeds, so neither these nor the way that draws become cells may ever change.
#include <math.h>

#include "grid/storage/cells.h"

static uint64_t rotated(uint64_t bits, int by) {
  return bits << by | bits >> (WORD_BITS - by);
}

void mg_random_seed(mg_random *random, uint64_t seed) {
  for (int i = 0; i < 4; i++) {
    uint64_t mixed = seed += 0x9E3779B97F4A7C15;
    mixed = (mixed ^ mixed >> 30) * 0xBF58476D1CE4E5B9;
    mixed = (mixed ^ mixed >> 27) * 0x94D049BB133111EB;
    random->state[i] = mixed ^ mixed >> 31;
  }
}

// A state of all 0 would give 0 for ever. No seed gives it, but a caller may pass a zeroed struct.
uint64_t mg_random_bits(mg_random *random) {
  uint64_t *s = random->state;
  if (!(s[0] | s[1] | s[2] | s[3])) mg_random_seed(random, 0);
  uint64_t a = s[0], b = s[1], c = s[2] ^ a, d = s[3] ^ b;
  s[0] = a ^ d;
  s[1] = b ^ c;
  s[2] = c ^ b << 17;
  s[3] = rotated(d, 45);
  return rotated(b * 5, 7) * 9;
}

// Rejection sampling, which has no bias: draws as many bits as `most` has, until the number is in
// range. If `most` is 0 the generator is left as it is, so that a run can still be seen to settle.
uint64_t mg_random_up_to(mg_random *random, uint64_t most) {
  if (most == 0) return 0;
  for (;;) {
    uint64_t draw = mg_random_bits(random) >> __builtin_clzll(most);
    if (draw <= most) return draw;
  }
}

double mg_random_fraction(mg_random *random) {
  return (double)(mg_random_bits(random) >> 11) * 0x1p-53;
}

// The running totals of the weights. MG_BAD_ARGUMENT if one is negative, or their sum is not a
// positive, finite number.
static mg_status add_up(double *totals, const double *weights, size_t count) {
  double total = 0;
  for (size_t i = 0; i < count; i++) {
    if (!(weights[i] >= 0)) return MG_BAD_ARGUMENT;
    totals[i] = total += weights[i];
  }
  return isnormal(total) ? MG_OK : MG_BAD_ARGUMENT;
}

static size_t draw_index(mg_random *random, const double *totals, size_t count) {
  if (!totals) return mg_random_up_to(random, count - 1);
  double point = mg_random_fraction(random) * totals[count - 1];
  size_t low = 0, high = count - 1;
  while (low < high) {
    size_t middle = low + (high - low) / 2;
    if (totals[middle] > point) {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  return low;
}

static int lowest_column(size_t w, word bits) {
  return (int)w * WORD_BITS + __builtin_ctzll(bits);
}

static void draw_rows(mg_grid *grid, const word *within, const int32_t *values,
                      const double *totals, size_t count, mg_random *random) {
  const layout *l = grid->layout;
  int32_t *cells = pool_alloc(l->pool, padded_cols((size_t)l->cols), sizeof *cells);
  for (int row = 0; cells && row < l->rows; row++) {
    bool drawn = false;
    for (size_t w = 0; w < l->stride; w++) {
      for (word bits = within[word_index(l, row, 0) + w]; bits; bits &= bits - 1) {
        if (!drawn) grid_get_row(grid, row, cells);
        drawn = true;
        cells[lowest_column(w, bits)] = values[draw_index(random, totals, count)];
      }
    }
    if (drawn) grid_set_row(grid, row, cells);
  }
  pool_free(l->pool, cells);
}

mg_status mg_fill_random(mg_grid *grid, const mg_grid *mask, const int32_t *values,
                         const double *weights, size_t count, mg_random *random) {
  if (count == 0) return MG_BAD_ARGUMENT;
  if (!grid_sizes_match(grid, mask)) return MG_SIZE_MISMATCH;
  layout *l = grid->layout;
  double *totals = weights ? pool_alloc(l->pool, count, sizeof *totals) : NULL;
  mg_status status = totals ? add_up(totals, weights, count) : pool_status(l->pool);
  mg_grid result;
  grid_start_copy(&result, grid);
  bitplane *within = mask_plane(mask, l->ones);
  if (status == MG_OK) draw_rows(&result, plane_bits(l, within), values, totals, count, random);
  plane_release(l, within);
  pool_free(l->pool, totals);
  return grid_finish(grid, &result, status);
}

mg_status mg_sample(mg_grid *out, const mg_grid *mask, double chance, mg_random *random) {
  if (!(chance >= 0 && chance <= 1)) return MG_BAD_ARGUMENT;
  layout *l = mask->layout;
  bitplane *plane = chance == 0 ? plane_retain(l->zero) : grid_occupied(mask);
  word *candidates = chance > 0 && chance < 1 ? plane_edit(l, &plane) : NULL;
  for (size_t at = 0; candidates && at < l->words; at++) {
    word kept = 0;
    for (word bits = candidates[at]; bits; bits &= bits - 1) {
      kept |= bits & -bits & -(word)(mg_random_fraction(random) < chance);
    }
    candidates[at] = kept;
  }
  return grid_commit_mask(out, l, mask->wrap, plane);
}

// Selection sampling: keeps each cell with the probability (cells still wanted) / (cells still to
// come), which makes every subset equally likely.
mg_status mg_pick(mg_grid *out, const mg_grid *mask, int64_t count, mg_random *random) {
  if (count < 0) return MG_BAD_ARGUMENT;
  layout *l = mask->layout;
  bitplane *plane = grid_occupied(mask);
  int64_t left = plane_count(l, plane, plane);
  word *candidates = count < left ? plane_edit(l, &plane) : NULL;
  for (size_t at = 0; candidates && at < l->words; at++) {
    word kept = 0;
    for (word bits = candidates[at]; bits && count > 0; bits &= bits - 1) {
      if (mg_random_up_to(random, (uint64_t)--left) >= (uint64_t)count) continue;
      kept |= bits & -bits;
      count--;
    }
    candidates[at] = kept;
  }
  return grid_commit_mask(out, l, mask->wrap, plane);
}
