// Frames, and the storage of their planes.
//
// A plane holds one bit for each cell. A row takes `stride` words and ends in at least two spare
// bits, and two spare rows lie above and below, so a kernel can treat the plane as one flat array
// and still look two cells in any direction. Every bit outside the board is 0.
//
// A frame is what all planes of one size share: the layout, the planes of all 0 and all 1, and a
// stack of spare storage, whose top is still in cache. Planes are counted references, and one that
// is shared never changes.
//
// A plane may be pending: a formula over other planes that has no bits yet (see formula.h). For
// each pending plane that has an owner, the frame holds back one spare, so evaluation cannot fail.
#ifndef MOONGRID_FRAME_H
#define MOONGRID_FRAME_H

#include "grid/storage/pool.h"

enum { MARGIN = 2, GATE_INPUTS = 3, MAX_PENDING = 64 };

// What is known of a plane without looking.
typedef enum { NO_CELLS, ALL_CELLS, SOME_CELLS, UNKNOWN_CELLS } plane_content;

typedef struct bitplane {
  word *bits;  // NULL while pending
  uint32_t owners;
  uint32_t readers;  // the pending planes that have this one as an input
  uint8_t content;   // a plane_content
  bool has_halo;     // bits are set outside the board, for a stencil alone to read

  // The formula of a pending plane: a gate's truth table, or else one output of a stencil.
  bool is_gate;
  uint8_t table, output;
  stencil stencil;
  uint8_t input_count;
  uint8_t place;  // in the frame's list of pending planes
  struct bitplane *in[GATE_INPUTS];

  struct bitplane *next_spare;
} bitplane;

// Lies `lead` words before a plane's bits.
typedef struct {
  word *next_spare;
  void *block;
} storage_header;

struct frame {
  mg_pool *pool;
  const kernels *kernels;
  int rows, cols;
  size_t stride;  // words in a row
  size_t words;   // words in all rows, rounded up to whole blocks
  size_t lead;
  size_t plane_bytes;  // of one allocation
  size_t users;
  bitplane *zero, *ones;

  bitplane *spare_planes;
  word *spare_bits;
  size_t spare_count;  // of spare_bits, and never less than
  size_t held_back;

  bool defers;  // planes are large enough to be worth leaving pending
  int pending_count;
  bitplane *pending[MAX_PENDING];

  frame *next;
};

// The frame of an allowed size, with one more user. NULL if the pool starves.
frame *frame_acquire(mg_pool *pool, int rows, int cols);

// Frees the frames without users, and the spares that are not held back.
void frames_drop_spares(mg_pool *pool);

// Adds one of the things that frame_stock wants.
bool frame_restock(frame *f);

// Makes sure that the next plane can be had without allocating. False if the pool starves.
static inline bool frame_stock(frame *f) {
  while (!f->spare_planes || f->spare_count == f->held_back) {
    if (!frame_restock(f)) return false;
  }
  return true;
}

static inline storage_header *header_of(const frame *f, word *bits) {
  return (storage_header *)(bits - f->lead);
}

static inline word *take_spare_bits(frame *f) {
  word *bits = f->spare_bits;
  f->spare_bits = header_of(f, bits)->next_spare;
  f->spare_count--;
  return bits;
}

static inline void put_spare_bits(frame *f, word *bits) {
  header_of(f, bits)->next_spare = f->spare_bits;
  f->spare_bits = bits;
  f->spare_count++;
}

// A plane with one owner, and neither bits nor a formula. The frame must be stocked.
static inline bitplane *take_spare_plane(frame *f) {
  bitplane *plane = f->spare_planes;
  f->spare_planes = plane->next_spare;
  f->pool->in_use += f->plane_bytes;
  plane->bits = NULL;
  plane->owners = 1;
  plane->content = UNKNOWN_CELLS;
  return plane;
}

// A plane whose rows the caller must write in full. NULL if the pool starves.
static inline bitplane *plane_new(frame *f) {
  if (!frame_stock(f)) return NULL;
  bitplane *plane = take_spare_plane(f);
  plane->bits = take_spare_bits(f);
  return plane;
}

static inline bitplane *plane_retain(bitplane *plane) {
  plane->owners++;
  return plane;
}

void plane_disown(frame *f, bitplane *plane);

static inline void plane_release(frame *f, bitplane *plane) {
  if (plane && --plane->owners == 0) plane_disown(f, plane);
}

// Takes a plane off the pending list, and lets go of its inputs.
void plane_drop_formula(frame *f, bitplane *plane);

static inline bool plane_is_shared(const bitplane *plane) {
  return plane->owners + plane->readers > 1;
}

#endif
