// Evaluating a circuit only where its inputs have changed.
//
// A rule evaluates the same circuits at every step. So a layout remembers its last evaluations: how
// each was wired, the versions of its inputs (versions.h), and its results. When the same wiring
// comes again with related inputs, the new results are the old ones, but for the patches in or
// near which an input has changed. The new results are then related to the old, and so the next
// circuit and the next step gain too.
//
// At first no input has a past. So whatever is evaluated in full is sampled (samples.h), and a
// result that looks like the empty plane, an input or its own last value is compared with that,
// which relates the two. Results are kept once a wiring has given much the same sample twice. On a
// board that changes all over, nothing gets past the sample. And whenever too many evaluations have
// gained nothing, all this is switched off, for longer each time.
#ifndef MOONGRID_GRID_STORAGE_RESULTS_H
#define MOONGRID_GRID_STORAGE_RESULTS_H

#include "grid/storage/circuit.h"

// What an evaluation is remembered as.
typedef struct result result;

// Describes a circuit that is about to be evaluated. NULL if it is not to be tracked. Otherwise the
// caller must pass that to one of the next two functions, or to both.
result *results_begin(const circuit *c);

// Takes and writes the circuit's buffers, and gives each output its `content`, if an earlier result
// makes that cheap. Otherwise does nothing, and gives false.
bool results_update(circuit *c, const result *now);

// Learns from a circuit whose buffers were written in full.
void results_learn(const circuit *c, const result *now);

// Releases the planes that are kept as results; and the second frees all.
void results_forget(layout *l);
void results_free(layout *l);

#endif
