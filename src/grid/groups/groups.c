// Connected groups of equal value. A group is a region (regions.h) that is not wild, with the
// wildcards that it reaches (wildcards.h).
#include "grid/groups/groups.h"

#include "grid/groups/wildcards.h"

struct mg_groups {
  regions regions;
  wildcards wild;
  int32_t *sizes;  // by region: that of the group that is shown for it

  // Only mg_groups_new lists the groups.
  int32_t *firsts;  // by group: the bit_index of its first cell
  mg_grid values;   // the grid that was searched
};

static mg_pool *pool_of(const mg_groups *g) {
  return g->regions.planes.layout->pool;
}

// ---- Finding the groups ----

static mg_status validate(const mg_grid *grid, const mg_shape *shape, mg_group_options masks) {
  bool corners, may_link = shape_is_nearest(shape, &corners) && !corners && !masks.wild;
  if (!shape_is_valid(shape) || ((masks.link_right || masks.link_down) && !may_link))
    return MG_BAD_ARGUMENT;
  bool sizes_match = grid_sizes_match(grid, masks.wild) &&
                     grid_sizes_match(grid, masks.link_right) &&
                     grid_sizes_match(grid, masks.link_down);
  return sizes_match ? MG_OK : MG_SIZE_MISMATCH;
}

static void measure_groups(mg_groups *g, const region_rule *rule) {
  const mg_grid *wild = rule->masks.wild;
  if (wild && !wildcards_join(&g->wild, &g->regions, rule)) return;
  regions_number(&g->regions);
  g->sizes = region_sizes(&g->regions);
  if (wild && g->sizes) wildcards_share(&g->wild, &g->regions, g->sizes);
}

static void groups_release(mg_groups *g) {
  pool_free(pool_of(g), g->sizes);
  wildcards_release(&g->wild, pool_of(g));
  regions_release(&g->regions);
}

typedef enum { COUNT_ONLY, WITH_SIZES } detail;

// On failure there is nothing to release.
static mg_status groups_start(mg_groups *g, const mg_grid *grid, const mg_shape *shape,
                              const mg_group_options *options, detail wanted) {
  region_rule rule = {grid, .masks = options ? *options : (mg_group_options){0}};
  shape = shape_or_cross(shape);
  mg_status status = validate(grid, shape, rule.masks);
  if (status != MG_OK) return status;
  mg_pool *pool = grid->layout->pool;
  mg_point *offsets = joining_offsets(pool, shape, &rule.offset_count);
  rule.offsets = offsets;
  g->wild = (wildcards){0};
  g->sizes = NULL;
  if (regions_start(&g->regions, &rule) && (wanted == WITH_SIZES || rule.masks.wild))
    measure_groups(g, &rule);
  pool_free(pool, offsets);
  status = pool_status(pool);
  if (status != MG_OK) groups_release(g);
  return status;
}

static mg_status list_groups(mg_groups *g, const mg_grid *grid) {
  grid_start_copy(&g->values, grid);
  g->firsts = region_firsts(&g->regions);
  if (!g->firsts || g->wild.region_count == 0) return pool_status(pool_of(g));
  for (int32_t region = 0, index = 0; region < g->regions.count; region++) {
    if (shown_group(&g->wild, region) == region) g->firsts[index++] = g->firsts[region];
  }
  return MG_OK;
}

mg_status mg_groups_new(mg_groups **groups, const mg_grid *grid, const mg_shape *shape,
                        const mg_group_options *options) {
  *groups = NULL;
  mg_pool *pool = grid->layout->pool;
  mg_groups *g = pool_alloc(pool, 1, sizeof *g);
  if (!g) return pool_status(pool);
  mg_status status = groups_start(g, grid, shape, options, WITH_SIZES);
  if (status != MG_OK) {
    pool_free(pool, g);
    return status;
  }
  status = list_groups(g, grid);
  if (status == MG_OK) {
    *groups = g;
  } else {
    mg_groups_free(g);
  }
  return status;
}

void mg_groups_free(mg_groups *groups) {
  if (!groups) return;
  mg_pool *pool = pool_of(groups);
  grid_release(&groups->values);
  pool_free(pool, groups->firsts);
  groups_release(groups);
  pool_free(pool, groups);
}

int mg_groups_count(const mg_groups *groups) {
  return groups->regions.count - groups->wild.region_count;
}

mg_status count_groups(int64_t *count, const mg_grid *grid, const mg_shape *shape,
                       const mg_group_options *options) {
  mg_groups g;
  mg_status status = groups_start(&g, grid, shape, options, COUNT_ONLY);
  *count = status == MG_OK ? mg_groups_count(&g) : 0;
  if (status == MG_OK) groups_release(&g);
  return status;
}

// ---- One group ----

static int32_t region_of_group(const mg_groups *g, int index) {
  if (g->wild.region_count == 0) return index;
  return g->regions.labels[run_at(&g->regions.runs, (size_t)g->firsts[index])];
}

static int32_t wildcards_in(const mg_groups *g, int32_t region) {
  return g->wild.in_group ? g->wild.in_group[region] : 0;
}

mg_group mg_groups_get(const mg_groups *groups, int index) {
  if (index < 0 || index >= mg_groups_count(groups)) return (mg_group){0};
  int32_t region = region_of_group(groups, index), first = groups->firsts[index];
  int pitch = (int)groups->values.layout->pitch;
  mg_group group = {
      0, groups->sizes[region], wildcards_in(groups, region), {first / pitch, first % pitch}};
  mg_get(&groups->values, group.first, &group.value);
  return group;
}

// The mask of a plain region and its wildcards. NO_REGION gives an empty one.
static mg_status paint_group(mg_grid *out, const mg_groups *g, int32_t region) {
  int32_t *is_member = pool_alloc_zeroed(pool_of(g), (size_t)g->regions.count, sizeof *is_member);
  if (is_member && region != NO_REGION) is_member[region] = 1;
  for (size_t i = 0; is_member && i < g->wild.contact_count; i++)
    is_member[g->wild.contacts[i].wild] |= g->wild.contacts[i].plain == region;
  mg_status status = regions_paint(out, &g->regions, is_member);
  pool_free(pool_of(g), is_member);
  return status;
}

mg_status mg_groups_mask(mg_grid *out, const mg_groups *groups, int index) {
  if (index < 0 || index >= mg_groups_count(groups)) return MG_OUT_OF_BOUNDS;
  int32_t region = region_of_group(groups, index);
  if (wildcards_in(groups, region) > 0) return paint_group(out, groups, region);
  return region_mask(out, &groups->regions, region, groups->firsts[index], groups->sizes[region]);
}

mg_status mg_group_at(mg_grid *out, const mg_grid *grid, mg_point cell, const mg_shape *shape,
                      const mg_group_options *options) {
  if (!on_board(grid->layout, cell)) return MG_OUT_OF_BOUNDS;
  mg_groups g;
  mg_status status = groups_start(&g, grid, shape, options, WITH_SIZES);
  if (status != MG_OK) return status;
  int32_t region = region_at(&g.regions, cell);
  status = paint_group(out, &g, region == NO_REGION ? region : shown_group(&g.wild, region));
  groups_release(&g);
  return status;
}

// ---- Every cell's group ----

mg_status mg_groups_sizes(mg_grid *out, const mg_groups *groups) {
  return regions_paint(out, &groups->regions, groups->sizes);
}

// Gives each region the sum of the group that is shown for it. Overwrites the `sums` of regions.
static mg_status total_groups(int32_t *totals, const mg_groups *g, int64_t *sums) {
  for (size_t i = 0; i < g->wild.contact_count; i++)
    sums[g->wild.contacts[i].plain] += sums[g->wild.contacts[i].wild];
  for (int32_t region = 0; region < g->regions.count; region++) {
    int32_t shown = shown_group(&g->wild, region);
    int64_t total = shown == NO_REGION ? 0 : sums[shown];
    if (total < INT32_MIN || total > INT32_MAX) return MG_OVERFLOW;
    totals[region] = (int32_t)total;
  }
  return MG_OK;
}

mg_status mg_groups_sums(mg_grid *out, const mg_groups *groups, const mg_grid *weights) {
  if (!grid_sizes_match(&groups->regions.planes, weights)) return MG_SIZE_MISMATCH;
  mg_pool *pool = pool_of(groups);
  int64_t *sums = region_sums(&groups->regions, weights);
  int32_t *totals = pool_alloc(pool, (size_t)groups->regions.count, sizeof *totals);
  mg_status status = sums && totals ? total_groups(totals, groups, sums) : pool_status(pool);
  pool_free(pool, sums);
  if (status == MG_OK) status = regions_paint(out, &groups->regions, totals);
  pool_free(pool, totals);
  return status;
}

mg_status group_totals(mg_grid *out, const mg_grid *grid, const mg_grid *weights,
                       const mg_shape *shape, const mg_group_options *options) {
  mg_groups g;
  mg_status status = groups_start(&g, grid, shape, options, WITH_SIZES);
  if (status != MG_OK) return status;
  status = weights ? mg_groups_sums(out, &g, weights) : mg_groups_sizes(out, &g);
  groups_release(&g);
  return status;
}

mg_status in_groups_by_labels(mg_grid *out, const mg_grid *grid, int size, const mg_shape *shape,
                              const mg_group_options *options) {
  mg_groups g;
  mg_status status = groups_start(&g, grid, shape, options, WITH_SIZES);
  if (status != MG_OK) return status;
  int32_t *is_large = g.sizes;
  for (int32_t i = 0, end = g.regions.count; i < end; i++) is_large[i] = g.sizes[i] >= size;
  status = regions_paint(out, &g.regions, is_large);
  groups_release(&g);
  return status;
}
