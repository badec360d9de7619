// From the text of a small board straight to its planes.
#ifndef MOONGRID_GRID_KERNELS_SMALL_TEXT_H
#define MOONGRID_GRID_KERNELS_SMALL_TEXT_H

#include "grid/kernels/cells.h"

INLINE int depth_of(uint8_t bits_used) {
  return bits_used ? HALF_BITS - __builtin_clz(bits_used) : 0;
}

#if defined(TARGET_AVX2) || defined(TARGET_AVX512)

INLINE uint32_t bytes_equal_to(__m256i bytes, __m256i wanted) {
  return (uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(bytes, wanted));
}

// The complement of each byte's value, or 0 if it has none. The saturating sum sets the top bit of
// an index outside the slice, for which the lookup gives 0.
INLINE __m256i look_up_symbols(const text_shape *shape, __m256i bytes) {
  __m256i found = _mm256_setzero_si256();
  for (int i = 0; i < shape->slice_count; i++) {
    __m256i start = _mm256_set1_epi8((char)shape->slice_starts[i]);
    __m256i index = _mm256_adds_epu8(bytes ^ start, _mm256_set1_epi8(0x70));
    __m128i slice = _mm_loadu_si128((const __m128i *)(shape->table + shape->slice_starts[i]));
    found |= _mm256_shuffle_epi8(~_mm256_broadcastsi128_si256(slice), index);
  }
  return found;
}

INLINE uint8_t union_of_vector(__m256i bytes) {
  __m128i half = _mm256_castsi256_si128(bytes) | _mm256_extracti128_si256(bytes, 1);
  return union_of_bytes((word)(half[0] | half[1]));
}

// The bits of each plane are gathered for a whole piece, and those of the other bytes squeezed out.
INLINE int read_pieces(word *planes, const uint8_t *text, const text_shape *shape, int count,
                       int words) {
  __m256i values[MOST_TEXT_PIECES], used = _mm256_setzero_si256();
  uint32_t wrong = 0;
  EACH(i, count) {
    __m256i bytes = _mm256_loadu_si256((const __m256i *)text + i);
    values[i] = ~look_up_symbols(shape, bytes);
    wrong |= shape->pieces[i].cells & (uint32_t)_mm256_movemask_epi8(values[i]);
    wrong |= shape->pieces[i].line_ends & ~bytes_equal_to(bytes, _mm256_set1_epi8('\n'));
    wrong |= shape->pieces[i].separators &
             ~bytes_equal_to(bytes, _mm256_set1_epi8((char)shape->separator));
    used |= _mm256_max_epi8(values[i], _mm256_setzero_si256());
  }
  if (wrong) return -1;
  int depth = depth_of(union_of_vector(used));
  for (int k = 0; k < depth; k++) {
    unsigned __int128 cells = 0;
    EACH(back, count) {
      int i = count - 1 - back;
      uint32_t bits = (uint32_t)_mm256_movemask_epi8(_mm256_slli_epi64(values[i], 7 - k));
      int length = __builtin_popcount(shape->pieces[i].cells) & (WORD_BITS - 1);
      cells = (words == 1 ? (word)cells << length : cells << length) |
              _pext_u32(bits, shape->pieces[i].cells);
    }
    EACH(at, words) planes[k * words + at] = (word)(cells >> at * WORD_BITS);
  }
  return depth;
}

// The usual lengths are passed as constants, so that the pieces stay in registers.
static int read_small(word *planes, const uint8_t *text, const text_shape *shape) {
  int count = shape->piece_count;
  if (shape->plane_words == 2) {
    return count == 3   ? read_pieces(planes, text, shape, 3, 2)
           : count == 4 ? read_pieces(planes, text, shape, 4, 2)
                        : read_pieces(planes, text, shape, count, 2);
  }
  return count == 2   ? read_pieces(planes, text, shape, 2, 1)
         : count == 4 ? read_pieces(planes, text, shape, 4, 1)
                      : read_pieces(planes, text, shape, count, 1);
}

#else

INLINE bool are_all(const uint8_t *text, uint32_t places, uint8_t wanted) {
  while (places && text[__builtin_ctz(places)] == wanted) places &= places - 1;
  return !places;
}

static int read_small(word *planes, const uint8_t *text, const text_shape *shape) {
  uint8_t values[2 * WORD_BITS] = {0}, *next = values, used = 0;
  for (int i = 0; i < shape->piece_count; i++, text += TEXT_PIECE) {
    if (!are_all(text, shape->pieces[i].line_ends, '\n') ||
        !are_all(text, shape->pieces[i].separators, shape->separator))
      return -1;
    for (uint32_t left = shape->pieces[i].cells; left; left &= left - 1)
      used |= *next++ = shape->table[text[__builtin_ctz(left)]];
  }
  if (used == UNTRANSLATED) return -1;
  for (int k = 0; k < depth_of(used); k++) {
    for (int at = 0; at < shape->plane_words; at++)
      *planes++ = gather_byte_bits(values + (ptrdiff_t)at * WORD_BITS, k, false);
  }
  return depth_of(used);
}

#endif

#endif
