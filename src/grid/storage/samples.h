// Samples of large planes, which tell cheaply whether it is worth comparing them in full.
#ifndef MOONGRID_GRID_STORAGE_SAMPLES_H
#define MOONGRID_GRID_STORAGE_SAMPLES_H

#include "grid/storage/layout.h"

enum { SAMPLE_WORDS = 64 };

typedef struct {
  word words[SAMPLE_WORDS];
} sample;

// One sample stands for all of `planes` together.
void take_sample(const layout *l, sample *taken, const word *const *planes, int count);

bool are_similar(const sample *a, const sample *b);

// The first of the planes that look most like `bits`, or NULL if none is similar.
const word *find_most_similar(const layout *l, const word *bits, const word *const *planes,
                              int count);

#endif
