// The storage of a large grid's planes.
//
// A row takes `stride` words and ends in at least two spare bits, and two spare rows lie above and
// below, so a kernel can treat the plane as one flat array and still look two cells in any
// direction. Planes are reference counted, and one that is shared never changes. Their layout keeps
// a stack of spare storage, whose top was freed last and so is still in cache.
//
// A plane may be pending: a formula over other planes that has no bits yet (see formula.h). For
// each pending plane that has an owner, the layout reserves one spare buffer of bits, so that
// evaluating it cannot fail.
#ifndef MOONGRID_GRID_STORAGE_BITPLANE_H
#define MOONGRID_GRID_STORAGE_BITPLANE_H

#include "grid/storage/layout.h"

enum { GATE_INPUTS = 3 };

// Which cells of a plane are set, as far as that is known without reading its bits.
typedef enum { NO_CELLS, ALL_CELLS, SOME_CELLS, UNKNOWN_CELLS } plane_content;

struct bitplane {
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
  bitplane *in[GATE_INPUTS];

  bitplane *next_spare;
};

// See versions.h.
typedef uint64_t version;
enum { NO_VERSION };

// Lies `lead` words before a plane's bits.
typedef struct {
  word *next_spare;
  void *block;
  version version;
  bool is_being_edited;  // and nothing else knows its version yet
} storage_header;

// Gives a new layout its dimensions and its constant planes. False when out of memory.
bool bitplanes_start(layout *l);

// Frees the spare buffers that are not reserved; or all that the layout owns.
void bitplanes_drop_spares(layout *l);
void bitplanes_release(layout *l);

// Allocates a spare plane if there is none, and otherwise a spare buffer of bits.
bool layout_add_spare(layout *l);

// Allocates a spare buffer if that is easily done, as in pool_try_take.
bool layout_try_add_spare_bits(layout *l);

// Makes sure that the next plane can be had without allocating. False when out of memory.
static inline bool layout_ensure_spares(layout *l) {
  while (!l->spare_planes || l->spare_count == l->reserved) {
    if (!layout_add_spare(l)) return false;
  }
  return true;
}

static inline storage_header *header_of(const layout *l, const word *bits) {
  return (storage_header *)(bits - l->lead);
}

// For bits that are about to be written in a way that is not tracked.
static inline void drop_version(const layout *l, word *bits) {
  header_of(l, bits)->version = NO_VERSION;
}

static inline word *take_spare_bits(layout *l) {
  word *bits = l->spare_bits;
  l->spare_bits = header_of(l, bits)->next_spare;
  l->spare_count--;
  drop_version(l, bits);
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
