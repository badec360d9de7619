// A circuit: the pending planes (formula.h) that one evaluation works out together, and the loops
// that run it, over whole bands of the board or over single patches.
#ifndef MOONGRID_GRID_STORAGE_CIRCUIT_H
#define MOONGRID_GRID_STORAGE_CIRCUIT_H

#include "grid/storage/bitplane.h"
#include "grid/storage/patches.h"

// A bit for each slot in a layout's list of pending planes.
typedef uint64_t slot_set;

typedef struct {
  layout *layout;
  int count, output_count;
  bitplane *planes[MAX_PENDING];   // each after its inputs
  bitplane *outputs[MAX_PENDING];  // those of them that have an owner, and so are to be stored
  word *buffers[MAX_PENDING];      // for each output, once they are taken
  bool is_totalistic;
  totalistic_job job;  // if so; its `out` is not set
} circuit;

// Gathers those of `planes` that are pending, and the pending planes that they read.
void circuit_gather(circuit *c, layout *l, bitplane *const *planes, int count);

// Writes bands `first` to `end - 1` of the buffers, and gives the planes that were seen to have a
// cell there, which for a stencil is not looked at. Several threads may run different bands.
slot_set circuit_run_bands(const circuit *c, size_t first, size_t end);

// Writes those patches of the buffers. Where an output differs from `previous`, which may be its
// own buffer, this marks the patches nearby in its set in `changed`.
void circuit_run_patches(const circuit *c, const patch_run *runs, size_t count,
                         const word *const *previous, word *const *changed);

// Lists the patches of a set as the runs that circuit_run_patches needs, in room for
// most_patch_runs. False if that would take nearly as long as running every band.
bool circuit_list_runs(const circuit *c, const patch_set *set, patch_run *runs, size_t *count);
size_t most_patch_runs(const layout *l);

#endif
