// Rearranging bits: rows to columns, and cells to planes and back.
#ifndef MOONGRID_GRID_KERNELS_CELLS_H
#define MOONGRID_GRID_KERNELS_CELLS_H

#include "grid/kernels/vector.h"

// Swaps the two off-diagonal quarters of every square of side 2 * half.
INLINE void swap_quarters(word *block, int half, word low_columns) {
  for (int top = 0; top < WORD_BITS; top += 2 * half) {
    for (int row = top; row < top + half; row++) {
      word change = (block[row] >> half ^ block[row + half]) & low_columns;
      block[row] ^= change << half;
      block[row + half] ^= change;
    }
  }
}

static void transpose(word block[WORD_BITS]) {
  swap_quarters(block, 32, 0x00000000FFFFFFFF);
  swap_quarters(block, 16, 0x0000FFFF0000FFFF);
  swap_quarters(block, 8, 0x00FF00FF00FF00FF);
  swap_quarters(block, 4, 0x0F0F0F0F0F0F0F0F);
  swap_quarters(block, 2, 0x3333333333333333);
  swap_quarters(block, 1, 0x5555555555555555);
}

static void pack(word *const *planes, int depth, size_t at, const int32_t *cells) {
  for (int low = 0; low < depth; low += 8) {
    uint8_t bytes[WORD_BITS];
    for (int i = 0; i < WORD_BITS; i++) bytes[i] = (uint8_t)((uint32_t)cells[i] >> low);
    for (int k = low; k < depth && k < low + 8; k++)
      planes[k][at] = gather_byte_bits(bytes, k - low);
  }
}

static void unpack(int32_t *cells, const word *const *planes, int depth, bool is_signed,
                   size_t at) {
  enum { PARTS = WORD_BITS / CELL_LANES };
  cell_vec parts[PARTS] = {0};
  for (int k = 0; k < depth; k++) {
    uint32_t weight = (is_signed && k == depth - 1 ? UINT32_MAX : 1U) << k;
    word bits = planes[k][at];
    for (int p = 0; p < PARTS; p++) parts[p] |= scatter_bits(bits >> p * CELL_LANES, weight);
  }
  memcpy(cells, parts, sizeof parts);
}

INLINE word first_cells(size_t count) {
  return count < WORD_BITS ? ((word)1 << count) - 1 : ~(word)0;
}

static void pack_bytes(word *const *planes, int depth, size_t at, size_t stride, byte_rows cells) {
  for (int k = 0; k < depth; k++) {
    for (size_t i = 0; i < cells.cols; i += WORD_BITS) {
      word wanted = first_cells(cells.cols - i), *out = planes[k] + at + i / WORD_BITS;
      for (size_t row = 0; row < cells.rows; row++) {
        out[row * stride] = gather_byte_bits(cells.first + row * cells.pitch + i, k) & wanted;
      }
    }
  }
}

static void unpack_bytes(uint8_t *cells, const word *const *planes, int depth, size_t at,
                         size_t count) {
  for (size_t i = 0; i < count; i += WORD_BITS, at++) {
    for (size_t part = 0; part < WORD_BITS; part += VECTOR_BYTES) {
      vec bytes = {0};
      for (int k = 0; k < depth; k++) bytes |= scatter_byte_bits(planes[k][at] >> part) << k;
      memcpy(cells + i + part, &bytes, sizeof bytes);
    }
  }
}

#if defined(TARGET_AVX512)

static uint8_t translate(uint8_t *out, byte_rows in, const uint8_t table[256]) {
  const __m512i low = _mm512_loadu_si512(table), high = _mm512_loadu_si512(table + VECTOR_BYTES);
  __m512i seen = _mm512_setzero_si512();
  for (size_t row = 0; row < in.rows; row++) {
    for (size_t i = 0; i < in.cols; i += VECTOR_BYTES, out += VECTOR_BYTES) {
      __mmask64 wanted = first_cells(in.cols - i);
      __m512i bytes = _mm512_maskz_loadu_epi8(wanted, in.first + row * in.pitch + i);
      __m512i found = _mm512_maskz_permutex2var_epi8(wanted, low, bytes, high);
      found = _mm512_mask_set1_epi8(found, _mm512_movepi8_mask(bytes), (char)UNTRANSLATED);
      _mm512_storeu_si512(out, found);
      seen |= found;
    }
  }
  word all = (word)_mm512_reduce_or_epi64(seen);
  for (int half = WORD_BITS / 2; half >= 8; half /= 2) all |= all >> half;
  return (uint8_t)all;
}

#else

static uint8_t translate(uint8_t *out, byte_rows in, const uint8_t table[256]) {
  uint8_t seen = 0;
  for (size_t row = 0; row < in.rows; row++, out += padded_cols(in.cols)) {
    for (size_t i = 0; i < in.cols; i++) seen |= out[i] = table[in.first[row * in.pitch + i]];
  }
  return seen;
}

#endif

#endif
