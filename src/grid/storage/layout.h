// Layouts, and the storage of their planes.
//
// A plane holds one bit for each cell. A row takes `stride` words and ends in at least two spare
// bits, and two spare rows lie above and below, so a kernel can treat the plane as one flat array
// and still look two cells in any direction. Every bit outside the board is 0.
//
// A layout is what all planes of one size share: their dimensions, the planes of all 0 and all 1,
// and a stack of spare storage, whose top was freed last and so is still in cache. Planes are
// reference counted, and one that is shared never changes.
//
// A plane may be pending: a formula over other planes that has no bits yet (see formula.h). For
// each pending plane that has an owner, the layout reserves one spare buffer of bits, so that
// evaluating it cannot fail.
#ifndef MOONGRID_GRID_STORAGE_LAYOUT_H
#define MOONGRID_GRID_STORAGE_LAYOUT_H

#include "grid/storage/pool.h"

enum { MARGIN = 2, GATE_INPUTS = 3, MAX_PENDING = 64 };

// Which cells of a plane are set, as far as that is known without reading its bits.
typedef enum { NO_CELLS, ALL_CELLS, SOME_CELLS, UNKNOWN_CELLS } plane_content;

typedef struct bitplane {
  word *bits;        // NULL while pending
  uint32_t owners;   // the references held by grids and by running code
  uint32_t readers;  // the pending planes that have this one as an input
  uint8_t content;   // a plane_content
  bool has_halo;     // the spare bits and rows hold the opposite edges, for a stencil to read

  // The formula of a pending plane: a gate's truth table, or else one output of a stencil.
  bool is_gate;
  uint8_t table, output;
  stencil stencil;
  uint8_t input_count;
  uint8_t slot;  // in the layout's list of pending planes
  struct bitplane *in[GATE_INPUTS];

  struct bitplane *next_spare;
} bitplane;

// Lies `lead` words before a plane's bits.
typedef struct {
  word *next_spare;
  void *block;
} storage_header;

struct layout {
  mg_pool *pool;
  const kernels *kernels;
  int rows, cols;
  size_t stride;       // words in a row
  size_t words;        // words in all rows, rounded up to whole blocks
  size_t lead;         // words allocated before the first row, and after the last
  size_t plane_bytes;  // of one allocation
  size_t users;        // the grids that have this layout
  bitplane *zero, *ones;

  bitplane *spare_planes;
  word *spare_bits;
  size_t spare_count;  // the buffers in spare_bits; never less than `reserved`
  size_t reserved;     // how many of them are set aside for pending planes

  bool defers;  // planes are large enough to be worth leaving pending
  int pending_count;
  bitplane *pending[MAX_PENDING];

  layout *next;
};

// Finds or makes the layout of a valid size, and counts one more user. NULL when out of memory.
layout *layout_acquire(mg_pool *pool, int rows, int cols);

// Frees the layouts without users, and the spares that are not reserved.
void layouts_drop_spares(mg_pool *pool);

// Allocates a spare plane if there is none, and otherwise a spare buffer of bits.
bool layout_add_spare(layout *l);

// Makes sure that the next plane can be had without allocating. False when out of memory.
static inline bool layout_ensure_spares(layout *l) {
  while (!l->spare_planes || l->spare_count == l->reserved) {
    if (!layout_add_spare(l)) return false;
  }
  return true;
}

static inline storage_header *header_of(const layout *l, word *bits) {
  return (storage_header *)(bits - l->lead);
}

static inline word *take_spare_bits(layout *l) {
  word *bits = l->spare_bits;
  l->spare_bits = header_of(l, bits)->next_spare;
  l->spare_count--;
  return bits;
}

static inline void put_spare_bits(layout *l, word *bits) {
  header_of(l, bits)->next_spare = l->spare_bits;
  l->spare_bits = bits;
  l->spare_count++;
}

// A plane with one owner, and neither bits nor a formula. Call layout_ensure_spares first.
static inline bitplane *take_spare_plane(layout *l) {
  bitplane *plane = l->spare_planes;
  l->spare_planes = plane->next_spare;
  l->pool->in_use += l->plane_bytes;
  plane->bits = NULL;
  plane->owners = 1;
  plane->content = UNKNOWN_CELLS;
  return plane;
}

// A plane whose rows the caller must write in full. NULL when out of memory.
static inline bitplane *plane_new(layout *l) {
  if (!layout_ensure_spares(l)) return NULL;
  bitplane *plane = take_spare_plane(l);
  plane->bits = take_spare_bits(l);
  return plane;
}

static inline bitplane *plane_retain(bitplane *plane) {
  plane->owners++;
  return plane;
}

// Called when a plane loses its last owner. Frees it, unless a pending plane still reads it.
void plane_disown(layout *l, bitplane *plane);

static inline void plane_release(layout *l, bitplane *plane) {
  if (plane && --plane->owners == 0) plane_disown(l, plane);
}

// Takes a plane off the pending list, and lets go of its inputs.
void plane_drop_formula(layout *l, bitplane *plane);

static inline bool plane_is_shared(const bitplane *plane) {
  return plane->owners + plane->readers > 1;
}

#endif
