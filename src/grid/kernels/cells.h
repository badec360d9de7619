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
      planes[k][at] = gather_byte_bits(bytes, k - low, false);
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

// One word of each row, from the first 64 columns of `cells` or all that there are.
INLINE void pack_column(word *out, size_t stride, byte_rows cells, int bit, bool is_half) {
  word wanted = first_cells(cells.cols);
#pragma GCC unroll 2
  for (size_t row = 0; row < cells.rows; row++) {
    out[row * stride] = gather_byte_bits(cells.first + row * cells.pitch, bit, is_half) & wanted;
  }
}

static void pack_bytes(word *const *planes, int depth, size_t at, size_t stride, byte_rows cells) {
  for (int k = 0; k < depth; k++) {
    for (size_t i = 0; i < cells.cols; i += WORD_BITS) {
      byte_rows rest = {cells.first + i, cells.rows, cells.cols - i, cells.pitch};
      word *out = planes[k] + at + i / WORD_BITS;
      rest.cols <= HALF_BITS ? pack_column(out, stride, rest, k, true)
                             : pack_column(out, stride, rest, k, false);
    }
  }
}

static void unpack_bytes(uint8_t *cells, const word *const *planes, int depth, size_t at,
                         size_t count) {
  enum { PARTS = WORD_BITS / VECTOR_BYTES };
  for (size_t i = 0; i < count; i += WORD_BITS, at++) {
    vec parts[PARTS] = {0};
    for (int k = depth - 1; k >= 0; k--) {
      word bits = planes[k][at];
      for (int p = 0; p < PARTS; p++)
        parts[p] += parts[p] + scatter_byte_bits(bits >> p * VECTOR_BYTES);
    }
    for (int p = 0; p < PARTS; p++)
      memcpy(cells + i + (size_t)p * VECTOR_BYTES, &parts[p], sizeof(vec));
  }
}

INLINE uint8_t union_of_bytes(word bytes) {
  for (int half = HALF_BITS; half >= 8; half /= 2) bytes |= bytes >> half;
  return (uint8_t)bytes;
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
  return union_of_bytes((word)_mm512_reduce_or_epi64(seen));
}

#elif defined(TARGET_AVX2)

// One instruction looks up 16 entries, so the table is cut into slices of that many. Only those
// with an entry are kept, and inverted, so that a byte which is in no slice can give 0.
enum { SLICE = 16, SLICES = 128 / SLICE };

typedef struct {
  int count;
  __m256i first[SLICES], inverted[SLICES];
} sliced_table;

INLINE void slice_table(sliced_table *slices, const uint8_t *table) {
  slices->count = 0;
  EACH(i, SLICES) {
    __m256i inverted = ~_mm256_broadcastsi128_si256(_mm_loadu_si128((const __m128i *)table + i));
    slices->first[slices->count] = _mm256_set1_epi8((char)(i * SLICE));
    slices->inverted[slices->count] = inverted;
    slices->count += nonzero((vec)inverted);
  }
}

// The saturating sum sets the top bit of an index outside the slice, for which the lookup gives 0.
INLINE __m256i look_up(const sliced_table *slices, __m256i bytes) {
  __m256i found = _mm256_setzero_si256();
  EACH(i, SLICES) {
    if (i == slices->count) break;
    __m256i index = _mm256_adds_epu8(bytes ^ slices->first[i], _mm256_set1_epi8(0x80 - SLICE));
    found |= _mm256_shuffle_epi8(slices->inverted[i], index);
  }
  return ~found;
}

// A padded copy of the last bytes of the input, for the vectors that would reach past its end.
typedef struct {
  size_t start;
  uint8_t bytes[2 * VECTOR_BYTES];
} input_tail;

INLINE void copy_tail(input_tail *tail, byte_rows in) {
  size_t length = (in.rows - 1) * in.pitch + in.cols;
  *tail = (input_tail){0};
  if (length < VECTOR_BYTES) {
    memcpy(tail->bytes, in.first, length);
  } else {
    tail->start = length - VECTOR_BYTES;
    memcpy(tail->bytes, in.first + tail->start, VECTOR_BYTES);
  }
}

static uint8_t translate(uint8_t *out, byte_rows in, const uint8_t table[256]) {
  if (in.rows == 0) return 0;
  input_tail tail;
  sliced_table slices;
  copy_tail(&tail, in);
  slice_table(&slices, table);
  vec seen = {0};
  for (size_t i = 0; i < in.cols; i += VECTOR_BYTES) {
    vec column = {0};
    for (size_t row = 0, at = i; row < in.rows; row++, at += in.pitch) {
      const uint8_t *from = at < tail.start ? in.first + at : tail.bytes + (at - tail.start);
      __m256i found = look_up(&slices, _mm256_loadu_si256((const __m256i *)from));
      _mm256_storeu_si256((__m256i *)(out + row * padded_cols(in.cols) + i), found);
      column |= (vec)found;
    }
    size_t left = in.cols - i;
    seen |= left < VECTOR_BYTES ? column & scatter_byte_bits(first_cells(left)) * 0xFF : column;
  }
  return union_of_bytes(seen[0] | seen[1] | seen[2] | seen[3]);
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
