#include "grid/storage/layout.h"

#include <string.h>

enum {
  ALIGNMENT = BLOCK_WORDS * sizeof(word),
  IDLE_FRAMES = 32,
  IDLE_BYTES = 16 << 20,
  // Below this, a pass over a plane costs less than the bookkeeping that might save it.
  LEAST_DEFERRED_WORDS = 256,
};

// ---- Storage ----

// What surrounds the rows is zeroed once, here: nothing leaves a bit set there.
static bool add_spare_bits(frame *f) {
  char *block = pool_take(f->pool, f->plane_bytes);
  if (!block) return false;
  word *start = (word *)(block + (-(uintptr_t)block & (ALIGNMENT - 1)));
  word *bits = start + f->lead;
  size_t used = (size_t)f->rows * f->stride;
  memset(start, 0, f->lead * sizeof(word));
  memset(bits + used, 0, (f->words - used + f->lead) * sizeof(word));
  header_of(f, bits)->block = block;
  put_spare_bits(f, bits);
  return true;
}

static void put_spare_plane(frame *f, bitplane *plane) {
  plane->next_spare = f->spare_planes;
  f->spare_planes = plane;
}

bool frame_restock(frame *f) {
  if (f->spare_planes) return add_spare_bits(f);
  bitplane *plane = pool_take(f->pool, sizeof *plane);
  if (!plane) return false;
  *plane = (bitplane){0};
  put_spare_plane(f, plane);
  return true;
}

// The rows of spare bits may hold anything, but what surrounds them must be 0 again.
static void wipe_halo(const frame *f, bitplane *plane) {
  memset(plane->bits - f->stride - 1, 0, (f->stride + 1) * sizeof(word));
  memset(plane->bits + (size_t)f->rows * f->stride, 0, f->stride * sizeof(word));
  plane->has_halo = false;
}

static void plane_free(frame *f, bitplane *plane) {
  if (plane->bits) {
    if (plane->has_halo) wipe_halo(f, plane);
    put_spare_bits(f, plane->bits);
    f->pool->in_use -= f->plane_bytes;
  } else {
    plane_drop_formula(f, plane);
  }
  put_spare_plane(f, plane);
}

void plane_drop_formula(frame *f, bitplane *plane) {
  bitplane *last = f->pending[--f->pending_count];
  f->pending[last->place = plane->place] = last;
  for (int i = 0; i < plane->input_count; i++) {
    bitplane *input = plane->in[i];
    if (--input->readers == 0 && input->owners == 0) plane_free(f, input);
  }
}

// A pending plane that only other formulas read is never stored.
void plane_disown(frame *f, bitplane *plane) {
  if (!plane->bits) {
    f->held_back--;
    f->pool->in_use -= f->plane_bytes;
  }
  if (plane->readers == 0) plane_free(f, plane);
}

static void drop_spare_bits(frame *f) {
  while (f->spare_count > f->held_back) {
    pool_give_back(f->pool, header_of(f, take_spare_bits(f))->block, f->plane_bytes);
  }
}

// ---- Frames ----

static void frame_free(frame *f) {
  plane_release(f, f->zero);
  plane_release(f, f->ones);
  drop_spare_bits(f);
  for (bitplane *plane; (plane = f->spare_planes);) {
    f->spare_planes = plane->next_spare;
    pool_give_back(f->pool, plane, sizeof *plane);
  }
  pool_give_back(f->pool, f, sizeof *f);
}

// Frames without users are kept, within bounds, because the next board is often of the same size.
static void drop_idle_frames(mg_pool *pool, size_t keep_count, size_t keep_bytes) {
  size_t count = 0, bytes = 0;
  for (frame **link = &pool->frames; *link;) {
    frame *f = *link;
    if (f->users == 0) count++, bytes += (f->spare_count + 2) * f->plane_bytes;
    if (f->users == 0 && (count > keep_count || bytes > keep_bytes)) {
      *link = f->next;
      frame_free(f);
    } else {
      link = &f->next;
    }
  }
}

void frames_drop_spares(mg_pool *pool) {
  drop_idle_frames(pool, 0, 0);
  for (frame *f = pool->frames; f; f = f->next) drop_spare_bits(f);
}

static size_t whole_blocks(size_t words) {
  return (words + BLOCK_WORDS - 1) / BLOCK_WORDS * BLOCK_WORDS;
}

static void write_constants(frame *f) {
  size_t full = (size_t)f->cols / WORD_BITS, bytes = (size_t)f->rows * f->stride * sizeof(word);
  memset(f->zero->bits, 0, bytes);
  memset(f->ones->bits, 0, bytes);
  for (size_t row = 0; row < (size_t)f->rows; row++) {
    word *at = f->ones->bits + row * f->stride;
    memset(at, 0xFF, full * sizeof(word));
    at[full] = ((word)1 << f->cols % WORD_BITS) - 1;
  }
  f->zero->content = NO_CELLS;
  f->ones->content = ALL_CELLS;
}

static frame *frame_new(mg_pool *pool, int rows, int cols) {
  drop_idle_frames(pool, IDLE_FRAMES, IDLE_BYTES);
  frame *f = pool_take(pool, sizeof *f);
  if (!f) return NULL;
  *f = (frame){.pool = pool, .kernels = pool->kernels, .rows = rows, .cols = cols};
  f->stride = ((size_t)cols + MARGIN + WORD_BITS - 1) / WORD_BITS;
  f->words = whole_blocks((size_t)rows * f->stride);
  // A block for the header, then the spare rows and a vector's overreach.
  f->lead = BLOCK_WORDS + whole_blocks(MARGIN * f->stride + BLOCK_WORDS);
  f->plane_bytes = (f->words + 2 * f->lead) * sizeof(word) + ALIGNMENT;
  f->defers = f->words >= LEAST_DEFERRED_WORDS;
  f->zero = plane_new(f);
  f->ones = plane_new(f);
  if (!f->zero || !f->ones) {
    frame_free(f);
    return NULL;
  }
  write_constants(f);
  return f;
}

frame *frame_acquire(mg_pool *pool, int rows, int cols) {
  frame **link = &pool->frames;
  while (*link && ((*link)->rows != rows || (*link)->cols != cols)) link = &(*link)->next;
  frame *f = *link;
  if (f) {
    *link = f->next;
  } else if (!(f = frame_new(pool, rows, cols))) {
    return NULL;
  }
  f->next = pool->frames;
  pool->frames = f;
  f->users++;
  return f;
}
