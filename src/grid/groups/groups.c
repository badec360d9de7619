// Connected groups of equal value, with wildcards.
//
// A wildcard can belong to many groups, and visiting it once for each would be quadratic. So the
// board is first cut into connected regions, each of equal tiles ("plain") or of wildcards. Plain
// regions of one value that touch the same wild region are one group, and a `contact` records that
// the wild region is part of it.
#include <stdlib.h>

#include "grid/groups/regions.h"

typedef struct {
  int32_t size, first, last;
  int32_t value;
  int32_t group;  // NO_REGION if the region is wild
} region;

typedef struct {
  int32_t wild;  // a region
  int32_t value;
  int32_t owner;  // the plain region; number_groups replaces it by that region's group
} contact;

struct mg_groups {
  mg_grid like;  // an empty grid with the layout and wrap of the one that was searched
  int32_t *labels;
  region *regions;
  int32_t region_count;
  contact *contacts;
  size_t contact_count, contact_room;
  mg_group *groups;
  int32_t group_count;
};

static mg_pool *pool_of(const mg_groups *g) {
  return g->like.layout->pool;
}

static bool describe_regions(mg_groups *g, const region_rule *rule) {
  layout *l = g->like.layout;
  int32_t *values = cells_of(rule->values);
  g->regions = pool_alloc_zeroed(l->pool, (size_t)g->region_count, sizeof *g->regions);
  mg_grid mask;
  const word *wild = grid_start_mask(&mask, &g->like, rule->masks.wild, false);
  bool ready = !l->pool->out_of_memory;
  // Backwards, so that `first` ends up as the region's first cell.
  for (int32_t i = (int32_t)cell_count(l) - 1; ready && i >= 0; i--) {
    if (g->labels[i] == NO_REGION) continue;
    region *r = &g->regions[g->labels[i]];
    *r = (region){r->size + 1, i, r->last > i ? r->last : i, values[i], 0};
    if (rule->masks.wild && plane_has(l, wild, cell_at(l, i))) r->group = NO_REGION;
  }
  grid_release(&mask);
  pool_free(l->pool, values);
  return ready;
}

static bool add_contact(mg_groups *g, int32_t wild, int32_t plain) {
  if (g->contact_count == g->contact_room) {
    size_t room = g->contact_room * 2 + 16;
    contact *larger = pool_grow(pool_of(g), g->contacts, room, sizeof *larger);
    if (!larger) return false;
    g->contacts = larger;
    g->contact_room = room;
  }
  g->contacts[g->contact_count++] = (contact){wild, g->regions[plain].value, plain};
  return true;
}

static bool find_contacts(mg_groups *g, const region_rule *rule, const mg_grid *wild) {
  const layout *l = g->like.layout;
  for (mg_point cell = {0, 0}; mg_next_cell(wild, &cell); cell.col++) {
    for (int i = 0; i < 2 * rule->offset_count; i++) {
      mg_point other = cell, offset = rule->offsets[i / 2];
      if (i % 2) offset = (mg_point){-offset.row, -offset.col};
      if (!step_cell(l, g->like.wrap, &other, offset)) continue;
      int32_t plain = g->labels[cell_index(l, other)];
      if (plain == NO_REGION || g->regions[plain].group == NO_REGION) continue;
      if (!add_contact(g, g->labels[cell_index(l, cell)], plain)) return false;
    }
  }
  return true;
}

static int compare_contacts(const void *left, const void *right) {
  const contact *a = left, *b = right;
  if (a->wild != b->wild) return a->wild < b->wild ? -1 : 1;
  return (a->value > b->value) - (a->value < b->value);
}

// Joins the plain regions that a wild one connects, and keeps one contact for each such set.
static void join_through_contacts(mg_groups *g, int32_t *parent) {
  if (g->contact_count == 0) return;
  qsort(g->contacts, g->contact_count, sizeof *g->contacts, compare_contacts);
  size_t kept = 1;
  for (size_t i = 1; i < g->contact_count; i++) {
    if (compare_contacts(&g->contacts[kept - 1], &g->contacts[i]) == 0) {
      set_join(parent, g->contacts[kept - 1].owner, g->contacts[i].owner);
    } else {
      g->contacts[kept++] = g->contacts[i];
    }
  }
  g->contact_count = kept;
}

static void number_groups(mg_groups *g, int32_t *parent) {
  for (int32_t i = 0; i < g->region_count; i++) {
    region *r = &g->regions[i];
    if (r->group == NO_REGION) continue;
    int32_t root = set_root(parent, i);
    r->group = root == i ? g->group_count++ : g->regions[root].group;
    if (root == i)
      g->groups[r->group] = (mg_group){r->value, 0, 0, cell_at(g->like.layout, r->first)};
    g->groups[r->group].size += r->size;
  }
  for (size_t i = 0; i < g->contact_count; i++) {
    contact *s = &g->contacts[i];
    s->owner = g->regions[s->owner].group;
    g->groups[s->owner].size += g->regions[s->wild].size;
    g->groups[s->owner].wildcards += g->regions[s->wild].size;
  }
}

static void form_groups(mg_groups *g) {
  int32_t *parent = pool_alloc(pool_of(g), (size_t)g->region_count, sizeof *parent);
  g->groups = pool_alloc(pool_of(g), (size_t)g->region_count, sizeof *g->groups);
  if (parent && g->groups) {
    for (int32_t i = 0; i < g->region_count; i++) parent[i] = i;
    join_through_contacts(g, parent);
    number_groups(g, parent);
  }
  pool_free(pool_of(g), parent);
}

static void find_groups(mg_groups *g, const mg_grid *grid, const mg_shape *shape,
                        const mg_group_options *options) {
  layout *l = grid->layout;
  const mg_grid *wild = options->wild;
  int offset_count;
  mg_point *offsets = joining_offsets(l->pool, shape, &offset_count);
  region_rule rule = {grid, offsets, offset_count, *options};
  g->labels = pool_alloc(l->pool, cell_count(l), sizeof *g->labels);
  if (!l->pool->out_of_memory) {
    g->region_count = label_regions(g->labels, &rule);
    if (describe_regions(g, &rule) && (!wild || find_contacts(g, &rule, wild))) form_groups(g);
  }
  pool_free(l->pool, offsets);
}

static const mg_group_options no_options;

mg_status mg_groups_new(mg_groups **groups, const mg_grid *grid, const mg_shape *shape,
                        const mg_group_options *options) {
  shape = shape_or_cross(shape);
  *groups = NULL;
  if (!options) options = &no_options;
  bool corners, may_link = shape_is_nearest(shape, &corners) && !corners && !options->wild;
  if (!shape_is_valid(shape) || ((options->link_right || options->link_down) && !may_link))
    return MG_BAD_ARGUMENT;
  if (!grid_sizes_match(grid, options->wild) || !grid_sizes_match(grid, options->link_right) ||
      !grid_sizes_match(grid, options->link_down)) {
    return MG_SIZE_MISMATCH;
  }
  mg_pool *pool = grid->layout->pool;
  mg_groups *g = pool_alloc_zeroed(pool, 1, sizeof *g);
  if (g) {
    grid_start(&g->like, grid->layout, grid->wrap);
    find_groups(g, grid, shape, options);
  }
  if (pool->out_of_memory) {
    mg_groups_free(g);
  } else {
    *groups = g;
  }
  return pool_status(pool);
}

void mg_groups_free(mg_groups *groups) {
  if (!groups) return;
  mg_pool *pool = pool_of(groups);
  pool_free(pool, groups->labels);
  pool_free(pool, groups->regions);
  pool_free(pool, groups->contacts);
  pool_free(pool, groups->groups);
  grid_release(&groups->like);
  pool_free(pool, groups);
}

int mg_groups_count(const mg_groups *groups) {
  return groups->group_count;
}

mg_group mg_groups_get(const mg_groups *groups, int index) {
  return index >= 0 && index < groups->group_count ? groups->groups[index] : (mg_group){0};
}

static void draw_region(const mg_groups *g, word *plane, int32_t label) {
  const layout *l = g->like.layout;
  for (int32_t i = g->regions[label].first; i <= g->regions[label].last; i++) {
    if (g->labels[i] == label) plane_put(l, plane, cell_at(l, i));
  }
}

// Only wildcards can join regions, so a group without them is the region of its first cell.
static void draw_group(const mg_groups *g, word *plane, int index) {
  const layout *l = g->like.layout;
  if (g->groups[index].wildcards == 0) {
    draw_region(g, plane, g->labels[cell_index(l, g->groups[index].first)]);
    return;
  }
  bool *member = pool_alloc(l->pool, (size_t)g->region_count, sizeof *member);
  if (!member) return;
  for (int32_t i = 0; i < g->region_count; i++) member[i] = g->regions[i].group == index;
  for (size_t i = 0; i < g->contact_count; i++)
    member[g->contacts[i].wild] |= g->contacts[i].owner == index;
  for (int32_t i = 0; i < (int32_t)cell_count(l); i++) {
    if (g->labels[i] != NO_REGION && member[g->labels[i]]) plane_put(l, plane, cell_at(l, i));
  }
  pool_free(l->pool, member);
}

// NO_REGION gives an empty mask.
static mg_status commit_group(mg_grid *out, const mg_groups *g, int index) {
  mg_grid mask;
  word *bits[MAX_DEPTH];
  grid_start_mask(&mask, &g->like, NULL, false);
  if (index != NO_REGION && grid_edit(&mask, bits)) draw_group(g, bits[0], index);
  return grid_commit(out, &mask);
}

mg_status mg_groups_mask(mg_grid *out, const mg_groups *groups, int index) {
  if (index < 0 || index >= groups->group_count) return MG_OUT_OF_BOUNDS;
  return commit_group(out, groups, index);
}

// The one group that stands for each region. A plain region has its own. A wild region has the
// largest of the groups that it belongs to, and the first of those if several tie.
static int32_t *shown_groups(const mg_groups *g) {
  int32_t *shown = pool_alloc(pool_of(g), (size_t)g->region_count, sizeof *shown);
  for (int32_t i = 0; shown && i < g->region_count; i++) shown[i] = g->regions[i].group;
  for (size_t i = 0; shown && i < g->contact_count; i++) {
    int32_t *best = &shown[g->contacts[i].wild], rival = g->contacts[i].owner;
    int32_t lead = *best == NO_REGION ? 1 : g->groups[rival].size - g->groups[*best].size;
    if (lead > 0 || (lead == 0 && rival < *best)) *best = rival;
  }
  return shown;
}

mg_status mg_group_at(mg_grid *out, const mg_grid *grid, mg_point cell, const mg_shape *shape,
                      const mg_group_options *options) {
  if (!on_board(grid->layout, cell)) return MG_OUT_OF_BOUNDS;
  mg_groups *groups;
  mg_status status = mg_groups_new(&groups, grid, shape, options);
  if (!groups) return status;
  layout *l = grid->layout;
  int32_t *shown = shown_groups(groups), label = groups->labels[cell_index(l, cell)];
  status = commit_group(out, groups, shown && label != NO_REGION ? shown[label] : NO_REGION);
  pool_free(l->pool, shown);
  mg_groups_free(groups);
  return status;
}

// Commits the grid in which each cell has its group's total, or its size if `totals` is NULL.
static mg_status paint(mg_grid *out, const mg_groups *g, const int64_t *totals) {
  const layout *l = g->like.layout;
  int32_t *shown = shown_groups(g), *cells = pool_alloc(l->pool, cell_count(l), sizeof *cells);
  mg_status status = MG_OK;
  for (int32_t i = 0; shown && cells && i < g->region_count; i++) {
    int64_t total = shown[i] == NO_REGION ? 0
                    : totals              ? totals[shown[i]]
                                          : g->groups[shown[i]].size;
    if (total < INT32_MIN || total > INT32_MAX) status = MG_OVERFLOW;
    shown[i] = (int32_t)total;
  }
  for (size_t i = 0; shown && cells && i < cell_count(l); i++) {
    cells[i] = g->labels[i] == NO_REGION ? 0 : shown[g->labels[i]];
  }
  if (status == MG_OK) status = cells_commit(out, &g->like, cells);
  pool_free(l->pool, shown);
  pool_free(l->pool, cells);
  return status;
}

mg_status mg_groups_sizes(mg_grid *out, const mg_groups *groups) {
  return paint(out, groups, NULL);
}

static void sum_groups(const mg_groups *g, const int32_t *weights, int64_t *by_region,
                       int64_t *by_group) {
  for (size_t i = 0; i < cell_count(g->like.layout); i++) {
    if (g->labels[i] != NO_REGION) by_region[g->labels[i]] += weights[i];
  }
  for (int32_t i = 0; i < g->region_count; i++) {
    if (g->regions[i].group != NO_REGION) by_group[g->regions[i].group] += by_region[i];
  }
  for (size_t i = 0; i < g->contact_count; i++) {
    by_group[g->contacts[i].owner] += by_region[g->contacts[i].wild];
  }
}

mg_status mg_groups_sums(mg_grid *out, const mg_groups *groups, const mg_grid *weights) {
  if (!grid_sizes_match(&groups->like, weights)) return MG_SIZE_MISMATCH;
  mg_pool *pool = pool_of(groups);
  int32_t *cells = cells_of(weights);
  int64_t *by_region = pool_alloc_zeroed(pool, (size_t)groups->region_count, sizeof *by_region);
  int64_t *by_group = pool_alloc_zeroed(pool, (size_t)groups->group_count, sizeof *by_group);
  if (cells && by_region && by_group) sum_groups(groups, cells, by_region, by_group);
  pool_free(pool, cells);
  pool_free(pool, by_region);
  mg_status status = pool->out_of_memory ? pool_status(pool) : paint(out, groups, by_group);
  pool_free(pool, by_group);
  return status;
}
