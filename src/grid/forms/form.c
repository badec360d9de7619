// The table of one form. The Makefile compiles this for large grids and for each width of small
// plane, and the small ones once more for AVX2.
#include "grid/gravity/straight.h"
#include "grid/groups/label.h"
#include "grid/groups/small_groups.h"
#include "grid/ops/arithmetic.h"
#include "grid/ops/flood.h"
#include "grid/ops/random.h"
#include "grid/ops/reduce.h"
#include "grid/rewrite/rewrite.h"

#ifndef FORM_TABLE
#define FORM_TABLE form_large
#endif

const form FORM_TABLE = {
    .compare = grid_compare,
    .combine = grid_combine,
    .invert = grid_invert,
    .calculate = grid_calculate,
    .choose = grid_choose,
    .fill = grid_fill,
    .add = grid_add,
    .any = grid_any,
    .count = grid_count,
    .sum = grid_sum,
    .extreme = grid_extreme,
    .tally = grid_tally,
    .neighbours = grid_neighbours,
    .neighbour_sum = grid_neighbour_sum,
    .neighbourhood_numbers = grid_neighbourhood_numbers,
    .rays = grid_rays,
    .ray_count = grid_ray_count,
    .flood = grid_flood,
    .shift = grid_shift,
    .rect_mask = grid_rect_mask,
    .blocks = grid_blocks,
    .runs = grid_runs,
    .find = grid_find,
    .rewrite = grid_rewrite,
    .in_groups = grid_in_groups,
    .find_regions = grid_find_regions,
    .gravity = grid_gravity,
    .merge = grid_merge,
    .close_up = grid_close_up,
    .fill_random = grid_fill_random,
    .sample = grid_sample,
    .pick = grid_pick,
};
