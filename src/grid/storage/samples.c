#include "grid/storage/samples.h"

#include "grid/storage/versions.h"

enum { MOST_DIFFERING_WORDS = SAMPLE_WORDS / 8 };

// Steps of the golden ratio spread the places evenly, whatever the length of a row.
void take_sample(const layout *l, sample *taken, const word *const *planes, int count) {
  for (uint32_t i = 0; i < SAMPLE_WORDS; i++) {
    size_t at = (size_t)((uint64_t)(uint32_t)((i + 1) * 0x9E3779B9U) * l->words >> 32);
    word mixed = 0;
    for (int k = 0; k < count; k++) mixed = mixed * 3 + planes[k][at];
    taken->words[i] = mixed;
  }
}

static int count_differing(const sample *a, const sample *b) {
  int differing = 0;
  for (int i = 0; i < SAMPLE_WORDS; i++) differing += a->words[i] != b->words[i];
  return differing;
}

bool are_similar(const sample *a, const sample *b) {
  return count_differing(a, b) <= MOST_DIFFERING_WORDS;
}

static const word *find_most_similar(const layout *l, const word *bits, const word *const *planes,
                                     int count) {
  sample wanted, other;
  take_sample(l, &wanted, &bits, 1);
  const word *best = NULL;
  int least = MOST_DIFFERING_WORDS + 1;
  for (int i = 0; i < count && least > 0; i++) {
    take_sample(l, &other, &planes[i], 1);
    int differing = count_differing(&wanted, &other);
    if (differing >= least) continue;
    best = planes[i];
    least = differing;
  }
  return best;
}

void derive_from_similar(layout *l, word *bits, const word *const *planes, int count) {
  const word *base = find_most_similar(l, bits, planes, count);
  if (base) add_differing_patches(l, derive_version(l, bits, version_of(l, base)), bits, base);
}
