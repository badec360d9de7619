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
#pragma GCC unroll 2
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

// ---- Matching ----

// The columns of some near_offsets. Where they are constants, a shift by them takes fewer
// instructions, and none if they are 0.
typedef struct {
  int count, cols[MAX_NEAR];
} near_columns;

static const near_columns SQUARE = {3, {1, 0, 1}}, RIGHTWARDS = {2, {1, 2}}, UPRIGHT = {2, {0, 0}};

// Rows are whole words apart, so a column is the distance from the nearest multiple of a word.
INLINE near_columns columns_of(const near_offsets *near, int count) {
  near_columns columns = {.count = count};
  EACH(o, count) columns.cols[o] = (int)((near->bits[o] + HALF_BITS) & (WORD_BITS - 1)) - HALF_BITS;
  return columns;
}

INLINE bool has_columns(const near_offsets *near, near_columns wanted) {
  bool same = near->count == wanted.count;
  EACH(o, wanted.count) same = same && (near->bits[o] - wanted.cols[o]) % WORD_BITS == 0;
  return same;
}

// Each cell's neighbour at offset `o` if `sign` is 1, and at the opposite offset if it is -1.
INLINE vec at_offset(const word *at, const near_offsets *near, near_columns columns, int o,
                     int sign) {
  ptrdiff_t words = (near->bits[o] - columns.cols[o]) >> WORD_DIGITS;
  return moved(at + sign * words, (ptrdiff_t)-sign * columns.cols[o]);
}

INLINE bool match_as(word *out, const word *const *in, int depth, near_offsets near,
                     near_columns columns, size_t n) {
  vec found = {0};
  for (size_t block = 0; block < n; block += BLOCK_WORDS) {
    vec tiles[BLOCK_VECTORS] = {0}, differ[BLOCK_VECTORS] = {0};
    for (int k = 0; k < depth; k++) {
      EACH(v, BLOCK_VECTORS) {
        const word *at = in[k] + vector_in(block, v);
        tiles[v] |= load(at);
        EACH(o, columns.count) differ[v] |= load(at) ^ at_offset(at, &near, columns, o, 1);
      }
    }
    EACH(v, BLOCK_VECTORS) {
      store(out + vector_in(block, v), tiles[v] & ~differ[v]);
      found |= tiles[v] & ~differ[v];
    }
  }
  return nonzero(found);
}

// The tiles that equal the cells at all the offsets, and whether there are any. Spare bits are 0
// and a tile is not, so no match reaches over an edge.
static bool match(word *out, const word *const *in, int depth, const near_offsets *near, size_t n) {
  if (has_columns(near, SQUARE)) return match_as(out, in, depth, *near, SQUARE, n);
  if (has_columns(near, RIGHTWARDS)) return match_as(out, in, depth, *near, RIGHTWARDS, n);
  if (has_columns(near, UPRIGHT)) return match_as(out, in, depth, *near, UPRIGHT, n);
  switch (near->count) {
    case 1: return match_as(out, in, depth, *near, columns_of(near, 1), n);
    case 2: return match_as(out, in, depth, *near, columns_of(near, 2), n);
    default: return match_as(out, in, depth, *near, columns_of(near, MAX_NEAR), n);
  }
}

INLINE void cover_as(word *out, const word *matched, near_offsets near, near_columns columns,
                     size_t n) {
  for (size_t i = 0; i < n; i += LANES) {
    vec cells = load(matched + i);
    EACH(o, columns.count) cells |= at_offset(matched + i, &near, columns, o, -1);
    store(out + i, cells);
  }
}

// Marks the tiles that `match` found, and the tiles at the offsets from each of them.
static void cover(word *out, const word *matched, const near_offsets *near, size_t n) {
  if (has_columns(near, SQUARE)) {
    cover_as(out, matched, *near, SQUARE, n);
  } else if (has_columns(near, RIGHTWARDS)) {
    cover_as(out, matched, *near, RIGHTWARDS, n);
  } else if (has_columns(near, UPRIGHT)) {
    cover_as(out, matched, *near, UPRIGHT, n);
  } else {
    cover_as(out, matched, *near, columns_of(near, MAX_NEAR), n);
  }
}

#endif
