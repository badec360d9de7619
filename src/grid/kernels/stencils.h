// The kernels that read around the word that they write.
#ifndef MOONGRID_GRID_KERNELS_STENCILS_H
#define MOONGRID_GRID_KERNELS_STENCILS_H

#include "grid/kernels/vector.h"

// The vector that would be at `at` if the plane, as one flat array, were shifted left by `bits`.
INLINE vec moved(const word *at, ptrdiff_t bits) {
  int within = (int)(bits & (WORD_BITS - 1));
  at -= (bits - within) / WORD_BITS;
  return shifted_in(load(at), load(at - 1), within);
}

static void shift(word *out, const word *in, ptrdiff_t bits, const word *inside, size_t n) {
  for (size_t i = 0; i < n; i += LANES) store(out + i, moved(in + i, bits) & load(inside + i));
}

INLINE void dilate(word *out, const word *in, bool corners, const word *inside, size_t stride,
                   size_t n) {
  for (size_t i = 0; i < n; i += LANES) {
    const word *at = in + i, *above = at - stride, *below = at + stride;
    vec near = beside(at) | load(above) | load(below);
    if (corners) near |= west(above) | east(above) | west(below) | east(below);
    store(out + i, near & load(inside + i));
  }
}

typedef struct {
  vec ones, twos;
} small_sum;

INLINE small_sum add_three(vec a, vec b, vec c) {
  return (small_sum){a ^ b ^ c, majority(a, b, c)};
}

INLINE small_sum add_row(const word *at, bool sides) {
  return sides ? add_three(west(at), load(at), east(at)) : (small_sum){load(at), {0}};
}

INLINE void count_around(word *const *out, const word *in, bool corners, const word *inside,
                         size_t stride, size_t n) {
  word *out1 = out[0], *out2 = out[1], *out4 = out[2], *out8 = corners ? out[3] : NULL;
  for (size_t i = 0; i < n; i += LANES) {
    const word *at = in + i;
    small_sum above = add_row(at - stride, corners), below = add_row(at + stride, corners);
    vec left = west(at), right = east(at), m = load(inside + i);
    small_sum ones = add_three(above.ones, below.ones, left ^ right);
    small_sum twos = add_three(above.twos, below.twos, left & right);
    vec fours = ones.twos & twos.ones;
    store(out1 + i, ones.ones & m);
    store(out2 + i, (ones.twos ^ twos.ones) & m);
    store(out4 + i, (fours ^ twos.twos) & m);
    if (corners) store(out8 + i, fours & twos.twos & m);
  }
}

static void apply_stencil(word *const *out, const word *in, stencil how, const word *inside,
                          size_t stride, size_t n) {
  switch ((stencil_kind)how.kind) {
    case SHORT_SHIFT:
      shift(out[0], in, bits_to(stride, (mg_point){how.rows, how.cols}), inside, n);
      break;
    case ANY_OF_4: dilate(out[0], in, false, inside, stride, n); break;
    case ANY_OF_8: dilate(out[0], in, true, inside, stride, n); break;
    case COUNT_OF_4: count_around(out, in, false, inside, stride, n); break;
    case COUNT_OF_8: count_around(out, in, true, inside, stride, n); break;
  }
}

INLINE bool match_as(word *out, const word *const *in, int depth, near_offsets near, int count,
                     size_t n) {
  vec found = {0};
  for (size_t i = 0; i < n; i += LANES) {
    vec tiles = {0}, differ = {0};
    for (int k = 0; k < depth; k++) {
      vec here = load(in[k] + i);
      tiles |= here;
      for (int o = 0; o < count; o++) differ |= here ^ moved(in[k] + i, -near.bits[o]);
    }
    store(out + i, tiles & ~differ);
    found |= tiles & ~differ;
  }
  return nonzero(found);
}

// The tiles that equal the cells at all the offsets, and whether there are any. Spare bits are 0
// and a tile is not, so no match reaches over an edge.
static bool match(word *out, const word *const *in, int depth, const near_offsets *near, size_t n) {
  switch (near->count) {
    case 1: return match_as(out, in, depth, *near, 1, n);
    case 2: return match_as(out, in, depth, *near, 2, n);
    default: return match_as(out, in, depth, *near, MAX_NEAR, n);
  }
}

// Marks the tiles that `match` found, and the tiles at the offsets from each of them.
static void cover(word *out, const word *matched, const near_offsets *near, size_t n) {
  const near_offsets by = *near;
  for (size_t i = 0; i < n; i += LANES) {
    vec cells = load(matched + i);
    for (int o = 0; o < MAX_NEAR; o++) cells |= moved(matched + i, by.bits[o]);
    store(out + i, cells);
  }
}

#endif
