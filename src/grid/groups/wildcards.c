#include "grid/groups/wildcards.h"

#include "grid/ops/generator.h"

// ---- Joining ----
//
// Meanwhile the contacts are a hash table by wild run and value, at most half full. Its room is a
// power of two, and a free slot has the value 0, which no tile has.

enum { FIRST_ROOM = 64 };

static contact *find_slot(contact *table, size_t room, contact key) {
  size_t at = mix_bits((uint64_t)key.wild << CELL_BITS | (uint32_t)key.value);
  for (;; at++) {
    contact *slot = &table[at & (room - 1)];
    if (slot->value == 0 || (slot->value == key.value && slot->wild == key.wild)) return slot;
  }
}

static bool grow_table(wildcards *w, mg_pool *pool) {
  size_t room = w->contact_room ? 2 * w->contact_room : FIRST_ROOM;
  contact *larger = pool_alloc_zeroed(pool, room, sizeof *larger);
  if (!larger) return false;
  for (size_t i = 0; i < w->contact_room; i++) {
    if (w->contacts[i].value != 0) *find_slot(larger, room, w->contacts[i]) = w->contacts[i];
  }
  pool_free(pool, w->contacts);
  w->contacts = larger;
  w->contact_room = room;
  return true;
}

// Keeps the first contact of each wild region and value, and joins the plain runs of later ones to
// its own.
static bool add_contact(wildcards *w, regions *r, contact found) {
  if (2 * w->contact_count == w->contact_room && !grow_table(w, r->planes.layout->pool))
    return false;
  contact *slot = find_slot(w->contacts, w->contact_room, found);
  if (slot->value != 0) {
    set_join(r->runs.parent, slot->plain, found.plain);
  } else {
    *slot = found;
    w->contact_count++;
  }
  return true;
}

// Adds a contact for each plain neighbour of one wildcard.
static bool add_contacts(wildcards *w, regions *r, const region_rule *rule, mg_point cell,
                         int32_t wild_run) {
  const layout *l = r->planes.layout;
  for (int i = 0; i < rule->offset_count; i++) {
    EACH(is_reversed, 2) {
      mg_point other = cell, offset = rule->offsets[i];
      if (is_reversed) offset = (mg_point){-offset.row, -offset.col};
      if (!step_cell(l, r->planes.wrap, &other, offset)) continue;
      if (!plane_has(l, r->members, other) || plane_has(l, r->wild, other)) continue;
      contact found = {set_root(r->runs.parent, wild_run), run_at(&r->runs, bit_index(l, other)),
                       0};
      mg_get(rule->values, other, &found.value);
      if (!add_contact(w, r, found)) return false;
    }
  }
  return true;
}

static bool find_contacts(wildcards *w, regions *r, const region_rule *rule) {
  const layout *l = r->planes.layout;
  int32_t run = 0;
  for (mg_point first = {0, 0}; first.row < l->rows; first.row++) {
    for (first.col = 0; first.col < l->cols; first.col += WORD_BITS) {
      for (word cells = plane_read_word(l, r->wild, first); cells; cells &= cells - 1) {
        mg_point cell = {first.row, first.col + __builtin_ctzll(cells)};
        if (plane_has(l, r->runs.starts, cell)) run = run_at(&r->runs, bit_index(l, cell));
        if (!add_contacts(w, r, rule, cell, run)) return false;
      }
    }
  }
  return true;
}

bool wildcards_join(wildcards *w, regions *r, const region_rule *rule) {
  if (!find_contacts(w, r, rule)) return false;
  for (size_t from = 0, to = 0; to < w->contact_count; from++) {
    w->contacts[to] = w->contacts[from];
    to += w->contacts[to].value != 0;
  }
  return true;
}

// ---- Sharing the wild regions among the groups ----

static void add_to_groups(wildcards *w, const regions *r, int32_t *sizes) {
  for (size_t i = 0; i < w->contact_count; i++) {
    contact *c = &w->contacts[i];
    c->wild = r->labels[c->wild];
    c->plain = r->labels[c->plain];
    sizes[c->plain] += sizes[c->wild];
    w->in_group[c->plain] += sizes[c->wild];
  }
}

// Each plain region shows itself, and each wild one nothing yet.
static void reset_shown(wildcards *w, const regions *r, int32_t *sizes) {
  for (int32_t region = 0; region < r->count; region++) w->shown[region] = region;
  for (size_t at = 0; at < r->runs.words; at++) {
    for (word cells = r->wild[at] & r->runs.starts[at]; cells; cells &= cells - 1) {
      int32_t region = r->labels[run_at(&r->runs, at * WORD_BITS + (size_t)__builtin_ctzll(cells))];
      w->region_count += w->shown[region] != NO_REGION;
      w->shown[region] = NO_REGION;
      sizes[region] = 0;
    }
  }
}

static void show_largest(wildcards *w, int32_t *sizes) {
  for (size_t i = 0; i < w->contact_count; i++) {
    contact c = w->contacts[i];
    int32_t lead = sizes[c.plain] - sizes[c.wild];
    if (lead < 0 || (lead == 0 && c.plain > w->shown[c.wild])) continue;
    w->shown[c.wild] = c.plain;
    sizes[c.wild] = sizes[c.plain];
  }
}

bool wildcards_share(wildcards *w, const regions *r, int32_t *sizes) {
  mg_pool *pool = r->planes.layout->pool;
  w->in_group = pool_alloc_zeroed(pool, (size_t)r->count, sizeof *w->in_group);
  w->shown = pool_alloc(pool, (size_t)r->count, sizeof *w->shown);
  if (!w->in_group || !w->shown) return false;
  add_to_groups(w, r, sizes);
  reset_shown(w, r, sizes);
  show_largest(w, sizes);
  return true;
}

void wildcards_release(wildcards *w, mg_pool *pool) {
  pool_free(pool, w->contacts);
  pool_free(pool, w->in_group);
  pool_free(pool, w->shown);
}
