// Many draws of the generator (ops/generator.h) at once, in the order that it would give them.
//
// Each lane holds a copy of the generator, and makes one stretch of STREAM_DRAWS draws. A step of
// the generator is linear over bits, so the state that many steps ahead is the exclusive or of some
// of the next 256 states. That is how each lane gets to the start of its stretch.
#ifndef MOONGRID_GRID_KERNELS_DRAWS_H
#define MOONGRID_GRID_KERNELS_DRAWS_H

#include "grid/kernels/vector.h"

enum { STATE_WORDS = 4, STREAM_DRAWS = 4096 };

typedef struct {
  vec state[STATE_WORDS];
} streams;

INLINE vec lanes_rotated(vec bits, int by) {
  return bits << by | bits >> (WORD_BITS - by);
}

// draw_bits in each lane. Few instruction sets multiply lanes of 64 bits, so 5 and 9 are shifts.
INLINE vec draw_lanes(streams *all) {
  vec *s = all->state, a = s[0], b = s[1], c = s[2] ^ a, d = s[3] ^ b;
  *all = (streams){{a ^ d, b ^ c, c ^ b << 17, lanes_rotated(d, 45)}};
  vec rotated = lanes_rotated(b + (b << 2), 7);
  return rotated + (rotated << 3);
}

// The bits say which states to take. They are the coefficients of x^STREAM_DRAWS, modulo the
// characteristic polynomial of a step.
INLINE streams next_stretch(streams from) {
  _Static_assert(STREAM_DRAWS == 4096, "the polynomial is for this many");
  static const word polynomial[STATE_WORDS] = {0xD7F4E8DA7E228B85, 0xD638D47EC5BCF595,
                                               0xAA6EB691CBF9CE10, 0x0F41CCE3698FAD39};
  streams ahead = {0};
  for (unsigned i = 0; i < STATE_WORDS * WORD_BITS; i++, draw_lanes(&from)) {
    if (!(polynomial[i / WORD_BITS] >> i % WORD_BITS & 1)) continue;
    EACH(k, STATE_WORDS) ahead.state[k] ^= from.state[k];
  }
  return ahead;
}

INLINE streams start_streams(const mg_random *random) {
  streams all, ahead;
  EACH(k, STATE_WORDS) all.state[k] = ahead.state[k] = (vec){0} + random->state[k];
  for (int lane = 1; lane < LANES; lane++) {
    ahead = next_stretch(ahead);
    EACH(k, STATE_WORDS) all.state[k][lane] = ahead.state[k][0];
  }
  return all;
}

// The vector goes through memory, since loading its bytes leaves the vector units free to draw.
INLINE uint8_t top_byte(const vec *drawn, int lane) {
  return ((const volatile uint8_t *)drawn)[(size_t)(lane + 1) * sizeof(word) - 1];
}

// Each lane fills its own stretch of `out`, and these are then closed up.
static size_t draw_values(int32_t *out, const byte_choices *from, mg_random *random) {
  streams all = start_streams(random);
  size_t accepted[LANES] = {0}, limit = from->limit;
  for (int i = 0; i < STREAM_DRAWS; i++) {
    vec drawn = draw_lanes(&all);
    EACH(lane, LANES) {
      size_t byte = top_byte(&drawn, lane);
      out[(size_t)lane * STREAM_DRAWS + accepted[lane]] = from->values[byte];
      accepted[lane] += byte < limit;
    }
  }
  EACH(k, STATE_WORDS) random->state[k] = all.state[k][LANES - 1];
  size_t count = 0;
  EACH(lane, LANES) {
    memmove(out + count, out + (size_t)lane * STREAM_DRAWS, accepted[lane] * sizeof *out);
    count += accepted[lane];
  }
  return count;
}

#endif
