// A state's words (state/flat.h) in few bytes.
//
// Most of a board is as it was when the search began. So what is kept is the exclusive or of each
// word with that of the first state, and of that only the bytes that are not 0. For each word that
// differs there are: how many words were passed over, a bit for each byte that is kept, and those
// bytes. Before them all is the number of words. Equal states give equal bytes, and no others do.
#ifndef MOONGRID_SIM_SOLVER_PACKING_H
#define MOONGRID_SIM_SOLVER_PACKING_H

#include "grid/ops/generator.h"
#include "sim/solver/visited.h"

INLINE size_t most_packed_bytes(size_t word_count) {
  return MOST_VARINT_BYTES + word_count * (sizeof(word) + 2);
}

INLINE uint8_t *pack_word(uint8_t *into, word value) {
  const word lower_bits = 0x7F7F7F7F7F7F7F7F, gathering = 0x0002040810204081;
  word tops = (((value & lower_bits) + lower_bits) | value) & ~lower_bits;  // of the bytes not 0
  *into++ = (uint8_t)(tops * gathering >> (WORD_BITS - 8));
  for (; tops; tops &= tops - 1) *into++ = (uint8_t)(value >> (__builtin_ctzll(tops) - 7));
  return into;
}

// `first` has at least `count` words, with zeros beyond its own. Gives the end of the bytes.
INLINE uint8_t *pack_words(uint8_t *into, const word *words, const word *first, size_t count,
                           uint32_t *hash) {
  uint64_t sum = count;
  into = put_varint(into, count);
  for (size_t i = 0, next = 0; i < count; i++) {
    word differing = words[i] ^ first[i];
    if (!differing) continue;
    sum = ((sum ^ sum >> 32) + i + differing) * GOLDEN_STEP;
    into = pack_word(put_varint(into, i - next), differing);
    next = i + 1;
  }
  *hash = (uint32_t)(mix_bits(sum) >> 32);
  return into;
}

INLINE void unpack_words(word *into, const uint8_t *bytes, size_t size, const word *first) {
  const uint8_t *end = bytes + size;
  memcpy(into, first, take_varint(&bytes) * sizeof *into);
  for (; bytes < end; into++) {
    into += take_varint(&bytes);
    for (unsigned kept = *bytes++; kept; kept &= kept - 1) {
      *into ^= (word)*bytes++ << 8 * __builtin_ctz(kept);
    }
  }
}

#endif
