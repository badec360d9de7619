// The vector type of the instruction set being compiled for, and the few operations on it that C's
// operators cannot express. Only the kernels include this.
#ifndef MOONGRID_GRID_KERNELS_VECTOR_H
#define MOONGRID_GRID_KERNELS_VECTOR_H

#include <string.h>

#include "grid/kernels/kernels.h"

#if defined(TARGET_AVX512)
#include <immintrin.h>
#define VECTOR_BYTES 64
#define TARGET_NAME "avx512"
#define TARGET_TABLE kernels_avx512
#elif defined(TARGET_AVX2)
#include <immintrin.h>
#define VECTOR_BYTES 32
#define TARGET_NAME "avx2"
#define TARGET_TABLE kernels_avx2
#else
#define VECTOR_BYTES 16
#define TARGET_NAME "portable"
#define TARGET_TABLE kernels_portable
#endif

#define EACH_BYTE UINT64_C(0x0101010101010101)

typedef word vec __attribute__((vector_size(VECTOR_BYTES)));
typedef uint32_t cell_vec __attribute__((vector_size(VECTOR_BYTES)));

enum { HALF_BITS = WORD_BITS / 2 };
enum { LANES = VECTOR_BYTES / sizeof(word), CELL_LANES = VECTOR_BYTES / sizeof(uint32_t) };
enum { BLOCK_VECTORS = BLOCK_WORDS / LANES };

// Where vector `v` of a block starts. A loop that takes a whole block in each turn has less
// overhead.
INLINE size_t vector_in(size_t block, int v) {
  return block + (size_t)v * LANES;
}

INLINE vec load(const word *at) {
  vec v;
  memcpy(&v, at, sizeof v);
  return v;
}

INLINE void store(word *at, vec v) {
  memcpy(at, &v, sizeof v);
}

INLINE vec all_if(bool condition) {
  return (vec){0} - (word)condition;
}

INLINE vec majority(vec a, vec b, vec c) {
#if defined(TARGET_AVX512)
  return (vec)_mm512_ternarylogic_epi64((__m512i)a, (__m512i)b, (__m512i)c, 0xE8);
#else
  return (a & b) | (c & (a | b));
#endif
}

// `here` moved up by 0 to 63 bits, with the top bits of `before` coming in.
INLINE vec shifted_in(vec here, vec before, int bits) {
#if defined(TARGET_AVX512)
  return (vec)_mm512_shldv_epi64((__m512i)here, (__m512i)before, _mm512_set1_epi64(bits));
#else
  // Two shifts, because one by 64 would be undefined.
  return here << bits | before >> 1 >> (WORD_BITS - 1 - bits);
#endif
}

// Each cell's neighbour to the west, and to the east. Column 0 is a word's lowest bit.
INLINE vec west(const word *at) {
  return shifted_in(load(at), load(at - 1), 1);
}

INLINE vec east(const word *at) {
  return shifted_in(load(at + 1), load(at), WORD_BITS - 1);
}

// west(at) | east(at), where `at` is aligned to a block. AVX-512 gets both from aligned loads by
// moving lanes between vectors, which is faster than loads that straddle two cache lines.
INLINE vec beside(const word *at) {
#if defined(TARGET_AVX512)
  __m512i here = (__m512i)load(at);
  vec before = (vec)_mm512_alignr_epi64(here, (__m512i)load(at - LANES), LANES - 1);
  vec after = (vec)_mm512_alignr_epi64((__m512i)load(at + LANES), here, 1);
  return shifted_in((vec)here, before, 1) | shifted_in(after, (vec)here, WORD_BITS - 1);
#else
  return west(at) | east(at);
#endif
}

INLINE bool nonzero(vec v) {
#if defined(TARGET_AVX512)
  return _mm512_test_epi64_mask((__m512i)v, (__m512i)v) != 0;
#elif defined(TARGET_AVX2)
  return !_mm256_testz_si256((__m256i)v, (__m256i)v);
#else
  return (v[0] | v[1]) != 0;
#endif
}

// Bit `bit` of each of 64 bytes. If `is_half`, only the first 32 of them matter.
INLINE word gather_byte_bits(const uint8_t *cells, int bit, bool is_half) {
#if defined(TARGET_AVX512)
  (void)is_half;
  return _mm512_test_epi8_mask(_mm512_loadu_si512(cells), _mm512_set1_epi8((char)(1 << bit)));
#elif defined(TARGET_AVX2)
  const __m256i *halves = (const __m256i *)cells;
  uint32_t low = _mm256_movemask_epi8(_mm256_slli_epi64(_mm256_loadu_si256(halves), 7 - bit));
  if (is_half) return low;
  uint32_t high = _mm256_movemask_epi8(_mm256_slli_epi64(_mm256_loadu_si256(halves + 1), 7 - bit));
  return (word)high << HALF_BITS | low;
#else
  _Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "bytes are read eight at a time");
  word bits = 0;
  for (int i = 0; i < (is_half ? HALF_BITS : WORD_BITS); i += 8) {
    word eight;
    memcpy(&eight, cells + i, sizeof eight);
    // The product gathers the low bit of each byte in the top byte.
    bits |= ((eight >> bit & EACH_BYTE) * 0x0102040810204080 >> 56) << i;
  }
  return bits;
#endif
}

// The lowest bits of `bits`, each as a byte of 0 or 1.
INLINE vec scatter_byte_bits(word bits) {
#if defined(TARGET_AVX512)
  return (vec)_mm512_maskz_set1_epi8(bits, 1);
#elif defined(TARGET_AVX2)
  const vec bytes = {0, EACH_BYTE, 2 * EACH_BYTE, 3 * EACH_BYTE};
  vec copies = (vec)_mm256_shuffle_epi8(_mm256_set1_epi32((int)bits), (__m256i)bytes);
  return (vec)_mm256_min_epu8((__m256i)(copies & 0x8040201008040201), _mm256_set1_epi8(1));
#else
  vec copies = {0};
  for (int lane = 0; lane < LANES; lane++) copies[lane] = (bits >> 8 * lane & 0xFF) * EACH_BYTE;
  return ((copies & 0x8040201008040201) + 0x7F * EACH_BYTE) >> 7 & EACH_BYTE;
#endif
}

// `value` in the lanes whose bit is set in `bits`, and 0 in the others.
INLINE cell_vec scatter_bits(word bits, uint32_t value) {
#if defined(TARGET_AVX512)
  return (cell_vec)_mm512_maskz_set1_epi32((__mmask16)bits, (int)value);
#else
  cell_vec lane_bits;
  for (int lane = 0; lane < CELL_LANES; lane++) lane_bits[lane] = 1U << lane;
  return (cell_vec)((lane_bits & (uint32_t)bits) == lane_bits) & value;
#endif
}

#endif
