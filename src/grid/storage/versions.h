// Tracking the changes to large planes, so that work can be left out where there were none.
//
// A buffer of bits may have a version, a number that stands for exactly those bits. It keeps it
// while it is spare, and loses it when it is written to in any way that is not tracked. A tracked
// change gives a new version, and the layout's history records its base, the version that it came
// from, with the patches (patches.h) in which, or within MARGIN of which, a cell may differ. So the
// versions form trees, and two that are related can differ only in the patches on the way from one
// to the other. If that way is long or partly lost, they can still differ only where either does
// from the root of their tree, which is recorded too. That serves to:
//
// - copy a plane, by bringing a related spare buffer up to date (here);
// - compare two planes (here);
// - evaluate a circuit only where its inputs have changed since its last results (results.h);
// - count a plane's cells, and find their bounds (summaries.h).
//
// The history is short, and a version that it has lost is a root. Unrelated planes are dealt with
// whole, so none of this can be told from the results. Nor can any of it fail: without memory
// for the history, nothing is tracked.
#ifndef MOONGRID_GRID_STORAGE_VERSIONS_H
#define MOONGRID_GRID_STORAGE_VERSIONS_H

#include "grid/storage/bitplane.h"
#include "grid/storage/patches.h"

// A distance: how many changes lie between two versions, or that they only have the same root.
enum { DISTANT = 1 << 10, UNRELATED = 1 << 16 };

// Starts the layout's history if it has none. False if its planes are not tracked. The functions
// below need a history.
bool history_start(layout *l);
void history_free(layout *l);

static inline bool is_tracked(layout *l) {
  return l->history || (l->may_track && history_start(l));
}

static inline bool has_version(const layout *l, const word *bits) {
  return l->history && header_of(l, bits)->version != NO_VERSION;
}

// The version of these bits, which is made if they have none. It may be kept to compare with later.
version version_of(layout *l, const word *bits);

// Gives `bits` a new version, and returns its empty set of changes, to which the caller must add
// the patches near every difference from `base`.
patch_set *derive_version(layout *l, word *bits, version base);

// The same for a buffer that is about to be edited in place. A series of edits shares one version,
// unless version_of is called between them.
patch_set *edit_version(layout *l, word *bits);

// Whether the history will still have the version for a good while.
bool is_recent(const layout *l, version v);

int version_distance(const layout *l, version a, version b);

// Adds the patches that may differ between two related versions.
void add_changes_between(const layout *l, patch_set *set, version a, version b);

// The same as a set of its own, which lasts until the next call of a function here.
patch_set *changes_between(layout *l, version a, version b);

// Takes a spare buffer, of which there must be one, and makes it a copy of `source` with the same
// version. If `except` is not NULL, those patches may hold anything, and the caller must write
// them.
word *take_spare_copy(layout *l, const word *source, const patch_set *except);

bool tracked_bits_equal(layout *l, const word *a, const word *b);

#endif
