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

// Derives a version (versions.h) of `bits` from the first of the planes that look most like it, if
// any is similar. None may have a halo, since its rows lie outside the patches that are compared.
void derive_from_similar(layout *l, word *bits, const word *const *planes, int count);

#endif
