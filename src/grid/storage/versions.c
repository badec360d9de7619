#include "grid/storage/versions.h"

#include <string.h>

enum {
  HISTORY_LENGTH = 512,  // the changes of a few steps of a long rule
  FARTHEST_RELATION = 32,
  MOST_EXTRA_SPARES = 12,
  SEARCH_WORDS = 64 * BLOCK_WORDS,
};

typedef struct {
  version made, base, root;
  // Where it may differ from its base, and that from the root. No bits until they are first used.
  patch_set patches, earlier;
} change;

struct history {
  version newest;
  size_t last_difference;  // a word in which two unrelated planes were found to differ
  patch_set between;
  change changes[HISTORY_LENGTH];  // by `made`, modulo the length
  word sets[];
};

static size_t history_bytes(const layout *l) {
  return sizeof(struct history) + (2 * HISTORY_LENGTH + 1) * patch_set_room(l) * sizeof(word);
}

bool history_start(layout *l) {
  struct history *h = l->history = pool_try_take(l->pool, history_bytes(l));
  l->may_track = h != NULL;
  if (!h) return false;
  memset(h, 0, sizeof *h);
  h->between = patch_set_in(l, h->sets);
  return true;
}

void history_free(layout *l) {
  if (l->history) pool_give_back(l->pool, l->history, history_bytes(l));
}

// ---- Making versions ----

// NULL if the version has no base, or the history has lost it.
static change *change_of(const layout *l, version v) {
  change *c = &l->history->changes[v % HISTORY_LENGTH];
  return c->made == v && v != NO_VERSION ? c : NULL;
}

version version_of(layout *l, const word *bits) {
  storage_header *header = header_of(l, bits);
  if (header->version == NO_VERSION) header->version = ++l->history->newest;
  header->is_being_edited = false;
  return header->version;
}

static version root_of(const layout *l, version v) {
  const change *c = change_of(l, v);
  return c ? c->root : v;
}

static void add_changes_since_root(const layout *l, patch_set *set, version v) {
  const change *c = change_of(l, v);
  if (!c) return;
  patch_set_join(set, &c->earlier);
  patch_set_join(set, &c->patches);
}

// Takes the place of the oldest.
static change *new_change(const layout *l) {
  struct history *h = l->history;
  size_t slot = ++h->newest % HISTORY_LENGTH, room = patch_set_room(l);
  change *c = &h->changes[slot];
  if (!c->patches.bits) {
    c->patches = patch_set_in(l, h->sets + (2 * slot + 1) * room);
    c->earlier = patch_set_in(l, h->sets + (2 * slot + 2) * room);
  }
  patch_set_clear(&c->patches);
  patch_set_clear(&c->earlier);
  c->made = h->newest;
  return c;
}

patch_set *derive_version(layout *l, word *bits, version base) {
  change *c = new_change(l);
  c->base = base;
  c->root = root_of(l, base);
  add_changes_since_root(l, &c->earlier, base);
  storage_header *header = header_of(l, bits);
  header->version = c->made;
  header->is_being_edited = false;
  return &c->patches;
}

bool is_recent(const layout *l, version v) {
  return l->history->newest - v < HISTORY_LENGTH / 4;
}

patch_set *edit_version(layout *l, word *bits) {
  storage_header *header = header_of(l, bits);
  change *open = header->is_being_edited ? change_of(l, header->version) : NULL;
  if (open) return &open->patches;
  patch_set *patches = derive_version(l, bits, version_of(l, bits));
  header->is_being_edited = true;
  return patches;
}

// ---- Relating versions ----

// A version is later than its base, so the later of two cannot be where their ways meet. This takes
// that one a step back, and gives the change that it undid; or NULL if there is no way back.
static const change *step_back(const layout *l, version *a, version *b) {
  version *later = *a > *b ? a : b;
  const change *c = change_of(l, *later);
  if (c) *later = c->base;
  return c;
}

int version_distance(const layout *l, version a, version b) {
  if (a == NO_VERSION || b == NO_VERSION) return UNRELATED;
  int if_far = root_of(l, a) == root_of(l, b) ? DISTANT : UNRELATED, distance = 0;
  for (; a != b; distance++) {
    if (distance == FARTHEST_RELATION || !step_back(l, &a, &b)) return if_far;
  }
  return distance;
}

void add_changes_between(const layout *l, patch_set *set, version a, version b) {
  if (version_distance(l, a, b) == DISTANT) {
    add_changes_since_root(l, set, a);
    add_changes_since_root(l, set, b);
    return;
  }
  for (const change *c; a != b && (c = step_back(l, &a, &b));) patch_set_join(set, &c->patches);
}

patch_set *changes_between(layout *l, version a, version b) {
  patch_set *between = &l->history->between;
  patch_set_clear(between);
  add_changes_between(l, between, a, b);
  return between;
}

// ---- Copying ----

// The link to the spare buffer that is nearest to a version; or else to one that has no version; or
// else to the one that has been spare for longest.
static word **find_spare(layout *l, version wanted) {
  word **best = &l->spare_bits;
  int least = UNRELATED + 1;
  for (word **link = best; *link && least > 0; link = &header_of(l, *link)->next_spare) {
    version had = header_of(l, *link)->version;
    int distance = version_distance(l, had, wanted);
    if (distance == UNRELATED && had != NO_VERSION) distance++;
    if (distance < least || least > UNRELATED) {
      best = link;
      least = distance;
    }
  }
  return best;
}

// A spare that is not near may be the one that another plane needs at each step, and the two would
// take it from each other for ever. So if it has a recent past, a new buffer is made, within
// bounds.
static void put_best_spare_on_top(layout *l, version wanted) {
  word **link = find_spare(l, wanted), *best = *link;
  version had = header_of(l, best)->version;
  if (change_of(l, had) && version_distance(l, had, wanted) >= DISTANT &&
      l->spare_count <= l->reserved + MOST_EXTRA_SPARES && layout_try_add_spare_bits(l)) {
    return;
  }
  *link = header_of(l, best)->next_spare;
  l->spare_count--;
  put_spare_bits(l, best);
}

word *take_spare_copy(layout *l, const word *source, const patch_set *except) {
  version wanted = version_of(l, source);
  put_best_spare_on_top(l, wanted);
  version had = header_of(l, l->spare_bits)->version;
  word *bits = take_spare_bits(l);
  if (version_distance(l, had, wanted) == UNRELATED) {
    memcpy(bits, source, l->words * sizeof(word));
  } else {
    patch_set *outdated = changes_between(l, had, wanted);
    if (except) patch_set_subtract(outdated, except);
    copy_patches(l, bits, source, outdated);
  }
  *header_of(l, bits) = (storage_header){.block = header_of(l, bits)->block, .version = wanted};
  return bits;
}

// ---- Comparing ----

// A search for a cycle compares each step with one long ago. They mostly differ where they did at
// the step before, which is why that word is remembered.
static bool unrelated_bits_equal(layout *l, const word *a, const word *b) {
  for (size_t at = 0; at < l->words; at += SEARCH_WORDS) {
    size_t length = l->words - at < SEARCH_WORDS ? l->words - at : SEARCH_WORDS;
    if (l->kernels->equal(a + at, b + at, length)) continue;
    while (a[at] == b[at]) at++;
    l->history->last_difference = at;
    return false;
  }
  return true;
}

bool tracked_bits_equal(layout *l, const word *a, const word *b) {
  size_t likely = l->history->last_difference;
  if (a[likely] != b[likely]) return false;
  version first = header_of(l, a)->version, second = header_of(l, b)->version;
  if (version_distance(l, first, second) == UNRELATED) return unrelated_bits_equal(l, a, b);
  return patches_equal(l, a, b, changes_between(l, first, second));
}
