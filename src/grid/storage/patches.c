#include "grid/storage/patches.h"

#include <string.h>

static size_t set_words(const layout *l) {
  return (patch_count(l) + WORD_BITS - 1) / WORD_BITS;
}

// A set has this many words of 0 on each side, so that one band more can be read either way.
static size_t padding(const layout *l) {
  return l->stride / WORD_BITS + 1;
}

size_t patch_set_room(const layout *l) {
  return set_words(l) + 2 * padding(l);
}

patch_set patch_set_in(const layout *l, word *memory) {
  memset(memory, 0, patch_set_room(l) * sizeof(word));
  return (patch_set){.bits = memory + padding(l)};
}

static void add_range(patch_set *set, size_t first, size_t end) {
  patch_set_cover(set, first / WORD_BITS, (end + WORD_BITS - 1) / WORD_BITS);
  for (size_t at = first; at < end; at = (at | (WORD_BITS - 1)) + 1) {
    set->bits[at / WORD_BITS] |= lowest_bits(end - at) << at % WORD_BITS;
  }
}

void patch_set_add_rect(const layout *l, patch_set *set, mg_rect cells) {
  if (cells.rows == 0 || cells.cols == 0) return;
  size_t left = (size_t)cells.col / WORD_BITS;
  size_t width = (size_t)(cells.col + cells.cols - 1) / WORD_BITS + 1 - left;
  size_t last = patch_at(l, cells.row + cells.rows - 1, left);
  for (size_t patch = patch_at(l, cells.row, left); patch <= last; patch += l->stride) {
    add_range(set, patch, patch + width);
  }
}

void patch_set_clear(patch_set *set) {
  memset(set->bits + set->first, 0, (set->end - set->first) * sizeof(word));
  set->first = set->end = 0;
}

void patch_set_fill(const layout *l, patch_set *set) {
  add_range(set, 0, patch_count(l));
}

void patch_set_join(patch_set *set, const patch_set *other) {
  size_t first = other->first, end = other->end;
  patch_set_cover(set, first, end);
  for (size_t i = first; i < end; i++) set->bits[i] |= other->bits[i];
}

void patch_set_subtract(patch_set *set, const patch_set *other) {
  for (size_t i = set->first, end = set->end; i < end; i++) set->bits[i] &= ~other->bits[i];
  patch_set_tighten(set);
}

bool patch_set_tighten(patch_set *set) {
  size_t first = set->first, end = set->end;
  while (first < end && !set->bits[first]) first++;
  while (first < end && !set->bits[end - 1]) end--;
  set->first = first < end ? first : 0;
  set->end = first < end ? end : 0;
  return first < end;
}

// Makes `out` the patches of `in`, and those `distance` before and after each.
static void spread(const layout *l, patch_set *out, const patch_set *in, size_t distance) {
  size_t words = distance / WORD_BITS, bits = distance % WORD_BITS, total = set_words(l);
  size_t first = in->first > words ? in->first - words - 1 : 0;
  size_t end = in->end + words < total ? in->end + words + 1 : total;
  patch_set_clear(out);
  patch_set_cover(out, first, end);
  const word *before = in->bits - words - 1, *after = in->bits + words;
  // The bits that cross between words take two shifts, because one by 64 would be undefined.
  for (size_t i = first; i < end; i++) {
    out->bits[i] = in->bits[i] | before[i + 1] << bits | before[i] >> 1 >> (WORD_BITS - 1 - bits) |
                   after[i] >> bits | after[i + 1] << 1 << (WORD_BITS - 1 - bits);
  }
  out->bits[total - 1] &= lowest_bits(patch_count(l) - (total - 1) * WORD_BITS);
}

void patch_set_grow(const layout *l, patch_set *set, patch_set *spare) {
  if (!patch_set_tighten(set)) return;
  spread(l, spare, set, 1);
  spread(l, set, spare, l->stride);
}

// ---- The words of planes, in some patches ----

void copy_patches(const layout *l, word *out, const word *in, const patch_set *set) {
  for (patch_run run = {0}; patch_set_next_run(l, set, &run);) {
    for (size_t row = 0, at = run.at; row < run.rows; row++, at += l->stride) {
      out[at] = in[at];
      if (run.words > 1) memcpy(out + at + 1, in + at + 1, (run.words - 1) * sizeof(word));
    }
  }
}

static bool patch_differs(const layout *l, const word *a, const word *b, size_t at, size_t rows) {
  word differing = 0;
  for (; rows > 0; rows--, at += l->stride) differing |= a[at] ^ b[at];
  return differing != 0;
}

bool patches_equal(const layout *l, const word *a, const word *b, const patch_set *set) {
  for (patch_run run = {0}; patch_set_next_run(l, set, &run);) {
    for (size_t i = 0; i < run.words; i++) {
      if (patch_differs(l, a, b, run.at + i, run.rows)) return false;
    }
  }
  return true;
}

// Most bands are equal, and a kernel finds that much sooner than a look at each patch.
void add_differing_patches(const layout *l, patch_set *set, const word *a, const word *b) {
  for (size_t patch = 0; patch < patch_count(l); patch += l->stride) {
    patch_run band = patch_run_at(l, patch, 1);
    size_t length = band.rows == BAND_ROWS ? BAND_ROWS * l->stride : l->words - band.at;
    if (l->kernels->equal(a + band.at, b + band.at, length)) continue;
    for (size_t i = 0; i < l->stride; i++) {
      if (patch_differs(l, a, b, band.at + i, band.rows)) patch_set_add(set, patch + i);
    }
  }
}
