// Recognising the circuits of cellular automata, which have a kernel of their own.
#ifndef MOONGRID_GRID_STORAGE_TOTALISTIC_H
#define MOONGRID_GRID_STORAGE_TOTALISTIC_H

#include "grid/storage/bitplane.h"

// `planes` are pending, and each comes after its inputs. Gives whether only the last has to be
// stored, and it depends on nothing but one neighbour count and one stored plane. If so, fills in
// all of `job` except `out`.
bool find_totalistic(const layout *l, bitplane *const *planes, int count, totalistic_job *job);

#endif
