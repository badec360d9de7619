#include "grid/storage/bitplane.h"

#include <string.h>

enum {
  ALIGNMENT = BLOCK_WORDS * sizeof(word),
  // Below this, a pass over a plane costs less than the bookkeeping that might save it.
  LEAST_DEFERRED_WORDS = 256,
  LEAST_TRACKED_WORDS = 4096,  // likewise
};

// The margins around the rows are zeroed only here: whatever writes in them clears them again.
static bool add_spare_bits(layout *l, char *block) {
  if (!block) return false;
  word *start = (word *)(block + (-(uintptr_t)block & (ALIGNMENT - 1)));
  word *bits = start + l->lead;
  size_t used = (size_t)l->rows * l->stride;
  memset(start, 0, l->lead * sizeof(word));
  memset(bits + used, 0, (l->words - used + l->lead) * sizeof(word));
  header_of(l, bits)->block = block;
  put_spare_bits(l, bits);
  return true;
}

bool layout_try_add_spare_bits(layout *l) {
  return add_spare_bits(l, pool_try_take(l->pool, l->plane_bytes));
}

static void put_spare_plane(layout *l, bitplane *plane) {
  plane->next_spare = l->spare_planes;
  l->spare_planes = plane;
}

bool layout_add_spare(layout *l) {
  if (l->spare_planes) return add_spare_bits(l, pool_take(l->pool, l->plane_bytes));
  bitplane *plane = pool_take(l->pool, sizeof *plane);
  if (!plane) return false;
  *plane = (bitplane){0};
  put_spare_plane(l, plane);
  return true;
}

// Clears the margins that add_halo wrote in, since a spare buffer's margins must be 0.
static void wipe_halo(const layout *l, bitplane *plane) {
  memset(plane->bits - l->stride - 1, 0, (l->stride + 1) * sizeof(word));
  memset(plane->bits + (size_t)l->rows * l->stride, 0, l->stride * sizeof(word));
  plane->has_halo = false;
}

static void plane_free(layout *l, bitplane *plane) {
  if (plane->bits) {
    if (plane->has_halo) wipe_halo(l, plane);
    put_spare_bits(l, plane->bits);
    l->pool->in_use -= l->plane_bytes;
  } else {
    plane_drop_formula(l, plane);
  }
  put_spare_plane(l, plane);
}

void plane_drop_formula(layout *l, bitplane *plane) {
  bitplane *last = l->pending[--l->pending_count];
  l->pending[last->slot = plane->slot] = last;
  for (int i = 0; i < plane->input_count; i++) {
    bitplane *input = plane->in[i];
    if (--input->readers == 0 && input->owners == 0) plane_free(l, input);
  }
}

// A pending plane without an owner will never be stored, so it needs no reserved buffer.
void plane_disown(layout *l, bitplane *plane) {
  if (!plane->bits) {
    l->reserved--;
    l->pool->in_use -= l->plane_bytes;
  }
  if (plane->readers == 0) plane_free(l, plane);
}

void bitplanes_drop_spares(layout *l) {
  while (l->spare_count > l->reserved) {
    pool_give_back(l->pool, header_of(l, take_spare_bits(l))->block, l->plane_bytes);
  }
}

void bitplanes_release(layout *l) {
  plane_release(l, l->zero);
  plane_release(l, l->ones);
  bitplanes_drop_spares(l);
  for (bitplane *plane; (plane = l->spare_planes);) {
    l->spare_planes = plane->next_spare;
    pool_give_back(l->pool, plane, sizeof *plane);
  }
}

static void write_constants(layout *l) {
  size_t full = (size_t)l->cols / WORD_BITS, bytes = (size_t)l->rows * l->stride * sizeof(word);
  memset(l->zero->bits, 0, bytes);
  memset(l->ones->bits, 0, bytes);
  for (size_t row = 0; row < (size_t)l->rows; row++) {
    word *at = l->ones->bits + row * l->stride;
    memset(at, 0xFF, full * sizeof(word));
    at[full] = ((word)1 << l->cols % WORD_BITS) - 1;
  }
  l->zero->content = NO_CELLS;
  l->ones->content = ALL_CELLS;
}

bool bitplanes_start(layout *l) {
  l->stride = ((size_t)l->cols + MARGIN + WORD_BITS - 1) / WORD_BITS;
  l->stride_inverse = (((uint64_t)1 << INVERSE_BITS) + l->stride - 1) / l->stride;
  l->pitch = l->stride * WORD_BITS;
  l->words = whole_blocks((size_t)l->rows * l->stride);
  // One block for the storage_header, then the spare rows, and one block that a vector load may
  // reach into beyond them.
  l->lead = BLOCK_WORDS + whole_blocks(MARGIN * l->stride + BLOCK_WORDS);
  l->plane_bytes = (l->words + 2 * l->lead) * sizeof(word) + ALIGNMENT;
  l->defers = l->words >= LEAST_DEFERRED_WORDS;
  l->may_track = l->pool->tracks_changes && l->words >= LEAST_TRACKED_WORDS;
  l->zero = plane_new(l);
  l->ones = plane_new(l);
  if (l->zero && l->ones) write_constants(l);
  return l->zero && l->ones;
}
