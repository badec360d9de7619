// A loop for each of the 256 functions of three bits. With AVX-512 each is one instruction, and
// elsewhere the compiler reduces the formulas below, whose tables are constants, to at most five.
#ifndef MOONGRID_GRID_KERNELS_GATES_H
#define MOONGRID_GRID_KERNELS_GATES_H

#include "grid/kernels/vector.h"

#if defined(TARGET_AVX512)

// The compiler cannot tell which inputs the instruction ignores, and would load them all.
#define IF_USED(table, input, distance, bits) \
  ((__m512i)((((table) >> (distance)) ^ (table)) & ~(input)&0xFF ? (bits) : (vec){0}))

#define FUNCTION_OF_THREE(table, a, b, c)                                                     \
  ((vec)_mm512_ternarylogic_epi64(IF_USED(table, GATE_A, 4, a), IF_USED(table, GATE_B, 2, b), \
                                  IF_USED(table, GATE_C, 1, c), table))

#else

INLINE vec function_of_two(int table, vec b, vec c) {
  vec flip = all_if(table & 1);
  switch ((table & 1 ? ~table : table) & 0xF) {
    case GATE_B & 0xF: return b ^ flip;
    case GATE_C & 0xF: return c ^ flip;
    case GATE_B &GATE_C & 0xF: return (b & c) ^ flip;
    case GATE_B & ~GATE_C & 0xF: return (b & ~c) ^ flip;
    case ~GATE_B &GATE_C & 0xF: return (~b & c) ^ flip;
    case (GATE_B | GATE_C) & 0xF: return (b | c) ^ flip;
    case (GATE_B ^ GATE_C) & 0xF: return (b ^ c) ^ flip;
    default: return flip;
  }
}

INLINE vec function_of_three(int table, vec a, vec b, vec c) {
  int with_a = table >> 4, without_a = table & 0xF;
  vec with = function_of_two(with_a, b, c), without = function_of_two(without_a, b, c);
  if (with_a == 0) return ~a & without;
  if (with_a == 0xF) return a | without;
  if (without_a == 0xF) return ~a | with;
  return without ^ (a & function_of_two(with_a ^ without_a, b, c));
}

#define FUNCTION_OF_THREE function_of_three

#endif

// The spare bits hold 0, so they need masking off only if the function of three zeros is 1.
#define DEFINE_GATE(table)                                                          \
  static bool gate_##table(word *out, const word *a, const word *b, const word *c,  \
                           const word *inside, size_t n) {                          \
    vec found = {0};                                                                \
    for (size_t block = 0; block < n; block += BLOCK_WORDS) {                       \
      EACH(v, BLOCK_VECTORS) {                                                      \
        size_t i = vector_in(block, v);                                             \
        vec bits = FUNCTION_OF_THREE(table, load(a + i), load(b + i), load(c + i)); \
        if ((table)&1) bits &= load(inside + i);                                    \
        store(out + i, bits);                                                       \
        found |= bits;                                                              \
      }                                                                             \
    }                                                                               \
    return nonzero(found);                                                          \
  }

#define LIST_GATE(table) gate_##table,

// clang-format off
#define SIXTEEN(X, high) \
  X(high##0) X(high##1) X(high##2) X(high##3) X(high##4) X(high##5) X(high##6) X(high##7) \
  X(high##8) X(high##9) X(high##A) X(high##B) X(high##C) X(high##D) X(high##E) X(high##F)

#define EVERY_TABLE(X) \
  SIXTEEN(X, 0x0) SIXTEEN(X, 0x1) SIXTEEN(X, 0x2) SIXTEEN(X, 0x3) \
  SIXTEEN(X, 0x4) SIXTEEN(X, 0x5) SIXTEEN(X, 0x6) SIXTEEN(X, 0x7) \
  SIXTEEN(X, 0x8) SIXTEEN(X, 0x9) SIXTEEN(X, 0xA) SIXTEEN(X, 0xB) \
  SIXTEEN(X, 0xC) SIXTEEN(X, 0xD) SIXTEEN(X, 0xE) SIXTEEN(X, 0xF)
// clang-format on

EVERY_TABLE(DEFINE_GATE)

static gate_kernel *const gates[GATE_TABLES] = {EVERY_TABLE(LIST_GATE)};

#endif
