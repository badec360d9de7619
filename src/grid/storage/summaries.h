// Whether a tracked plane has any cells, how many, and where, without reading all of it.
//
// A layout keeps a few summaries, each of one version (versions.h). Asked about a plane, it takes
// the summary of the nearest related version, and reads only the patches that have changed since.
#ifndef MOONGRID_GRID_STORAGE_SUMMARIES_H
#define MOONGRID_GRID_STORAGE_SUMMARIES_H

#include "grid/storage/versions.h"

typedef struct summary summary;

// Lasts until the next call. NULL if the bits have no version, or there is no memory.
summary *find_summary(layout *l, const word *bits);
void summaries_free(layout *l);

static inline summary *summary_of(layout *l, const word *bits) {
  return has_version(l, bits) ? find_summary(l, bits) : NULL;
}

// A row above which there is no cell: near the first that has one, or the number of rows if none
// has.
int summary_empty_rows(const layout *l, summary *s);

int64_t summary_count(const layout *l, summary *s);

// False if there is no cell.
bool summary_bounds(const layout *l, summary *s, mg_rect *bounds);

#endif
