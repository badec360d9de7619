// Recognising the circuits of cellular automata, which have a kernel of their own.
#ifndef MOONGRID_GRID_STORAGE_TOTALISTIC_H
#define MOONGRID_GRID_STORAGE_TOTALISTIC_H

#include "grid/storage/layout.h"

// Whether the last of `planes`, which are pending and each after its inputs, is all that has to be
// stored, and depends only on one neighbour count and one stored plane. If so, fills in the job but
// for its output.
bool find_totalistic(const layout *l, bitplane *const *planes, int count, totalistic_job *job);

#endif
