// Wildcards, which belong to every group that reaches them.
//
// Visiting a wildcard once for each of its groups would be quadratic. So the board is first cut
// into regions, each of equal tiles ("plain") or of wildcards. Plain regions of one value that
// touch the same wild region are then joined. Each plain region is now a group, and a `contact`
// records that a wild region is part of it.
#ifndef MOONGRID_GRID_GROUPS_WILDCARDS_H
#define MOONGRID_GRID_GROUPS_WILDCARDS_H

#include "grid/groups/regions.h"

// `wild` and `plain` are runs until the regions are numbered, and then regions.
typedef struct {
  int32_t wild, plain;
  int32_t value;
} contact;

// All 0 if there are no wildcards.
typedef struct {
  contact *contacts;
  size_t contact_count, contact_room;
  int32_t region_count;  // of the wild regions
  int32_t *in_group;     // by plain region: how many wildcards its group has
  int32_t *shown;        // by region; see shown_group
} wildcards;

// Finds the contacts, and joins the regions through them. Call this before regions_number. False
// when out of memory.
bool wildcards_join(wildcards *w, regions *r, const region_rule *rule);

// Fills in the rest, once the regions are numbered. Changes the size of each region to that of the
// group that is shown for it. False when out of memory.
bool wildcards_share(wildcards *w, const regions *r, int32_t *sizes);

void wildcards_release(wildcards *w, mg_pool *pool);

// The one group that stands for a region. A plain region is its own. A wild region has the largest
// of the groups that it belongs to, the first of those if several tie, or NO_REGION.
static inline int32_t shown_group(const wildcards *w, int32_t region) {
  return w->shown ? w->shown[region] : region;
}

#endif
