// The C side of a state between two turns, as a list of words: its phase, its generator and its
// layers. Like state_matches, this leaves out the origin, the counters and the clock.
#ifndef MOONGRID_SIM_STATE_FLAT_H
#define MOONGRID_SIM_STATE_FLAT_H

#include "grid/storage/flat.h"
#include "sim/state/state.h"

enum { GENERATOR_WORDS = sizeof(mg_random) / sizeof(word), PHASE_BITS = 32 };

// Gives the number of words.
INLINE size_t state_prepare_flat(state *s) {
  size_t count = 1 + GENERATOR_WORDS;
  for (int i = 0; i < s->layer_count; i++) count += grid_prepare_flat(s->layers[i]);
  return count;
}

// For a prepared state. The board is last, since a change of its depth moves all that follows it.
INLINE word *state_flatten(const state *s, word *into) {
  *into++ = (word)s->progress.phase | (word)s->progress.shown_phase << PHASE_BITS;
  for (int i = 0; i < GENERATOR_WORDS; i++) *into++ = s->progress.random.state[i];
  for (int i = s->layer_count - 1; i >= 0; i--) into = grid_flatten(s->layers[i], into);
  return into;
}

// The reverse. Gives false when out of memory.
static inline bool state_unflatten(snapshot *into, int layer_count, mg_pool *pool,
                                   const word *from) {
  into->progress.phase = (int)(uint32_t)*from;
  into->progress.shown_phase = (int)(*from++ >> PHASE_BITS);
  for (int i = 0; i < GENERATOR_WORDS; i++) into->progress.random.state[i] = *from++;
  for (int i = layer_count - 1; from && i >= 0; i--) {
    from = grid_unflatten(&into->layers[i], pool, from);
  }
  return from != NULL;
}

#endif
