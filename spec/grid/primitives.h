// A call of each primitive, and random grids to make it on.
#ifndef MOONGRID_SPEC_PRIMITIVES_H
#define MOONGRID_SPEC_PRIMITIVES_H

#include "../support/harness.h"
#include "moongrid/grid.h"

// A primitive may write to `grid`, `layer` and `extra`.
typedef struct {
  mg_pool *pool;
  mg_grid *grid, *layer, *extra, *mask;
  mg_random random;
} operands;

static const mg_shape cross = {.kind = MG_CROSS, .radius = 1},
                      wide = {.kind = MG_SQUARE, .radius = 2};

static const mg_pattern_cell picture[] = {{{0, 0}, 1}, {{1, 1}, 2}};

static mg_status group_sums(operands *o) {
  mg_groups *groups;
  mg_status status = mg_groups_new(&groups, o->grid, &cross, &(mg_group_options){.wild = o->mask});
  if (status == MG_OK) status = mg_groups_sums(o->extra, groups, o->layer);
  mg_groups_free(groups);
  return status;
}

// A function of a neighbour count, whose temporaries are gone before the result is read.
static mg_status automaton(operands *o) {
  mg_grid *crowd;
  mg_status status = mg_grid_new(&crowd, o->pool, 1, 1);
  if (status == MG_OK)
    status = mg_neighbour_sum(crowd, o->mask, &(mg_shape){MG_SQUARE, 1, NULL, 0});
  if (status == MG_OK) status = mg_compare(crowd, crowd, MG_GE, (mg_value){.number = 2});
  if (status == MG_OK) status = mg_combine(o->extra, crowd, MG_XOR, o->mask);
  mg_grid_free(crowd);
  return status;
}

// On a torus nothing can block the push.
static mg_status push_round(operands *o, bool along) {
  mg_push_options how = {.kinds = o->extra, .shape = &wide, .carry = &o->layer, .carry_count = 1};
  mg_wrap wrap = mg_get_wrap(o->grid);
  mg_set_wrap(o->grid, MG_WRAP_BOTH);
  const mg_point steps[] = {{1, -1}, {0, 1}, {-1, 0}};
  mg_status status = along ? mg_push_along(o->grid, o->mask, steps, 3, &how, NULL)
                           : mg_push(o->grid, o->mask, steps[0], &how, NULL);
  mg_set_wrap(o->grid, wrap);
  return status;
}

static mg_status scatter_by_layer(operands *o) {
  mg_scatter_options how = {MG_COLLIDE_SUM, MG_EDGE_BOUNCE, &o->layer, 1, o->extra, NULL, NULL};
  return mg_scatter(o->grid, (mg_value){o->layer, 0}, (mg_value){NULL, -5}, &how);
}

// Tiles move into empty cells, two ways and with rivals, and others change where they are.
static mg_status rewrite(operands *o, mg_order order) {
  static const mg_picture_cell tile = {MG_CLASS_CELL, 0}, empty = {MG_VALUE_CELL, 0};
  const mg_picture_cell moving[] = {tile, empty, tile}, twins[] = {tile, tile};
  const mg_picture_cell changed[] = {{MG_VALUE_CELL, -9}, {MG_ANY_CELL, 0}};
  mg_rewrite_options options = {.classes = &(mg_class){(int32_t[]){1, 3}, 2, false},
                                .class_count = 1,
                                .facings = (mg_direction[]){MG_DOWN, MG_LEFT},
                                .facing_count = 2,
                                .mirror = MG_MIRROR_HORIZONTAL,
                                .order = order,
                                .random = &o->random,
                                .carry = &o->layer,
                                .carry_count = 1};
  mg_picture_pair pairs[] = {{1, 2, moving, moving + 1}, {2, 1, twins, changed}};
  return mg_rewrite(o->grid, pairs, 2, &options, NULL);
}

// Tables of many keys, which are applied by gates, by a list of results, or by a search.
static mg_status long_map(operands *o, size_t count, int32_t key_step, int32_t value_step) {
  enum { KEYS = 512 };
  int32_t keys[KEYS], values[KEYS];
  for (int i = 0; i < KEYS; i++) keys[i] = i * key_step, values[i] = i % 7 % 2 + value_step * i;
  mg_grid *numbers;
  mg_status status = mg_grid_new(&numbers, o->pool, 1, 1);
  if (status == MG_OK) status = mg_neighbourhood_numbers(numbers, o->mask, NULL);
  if (status == MG_OK) {
    status = mg_calculate(numbers, (mg_value){numbers, 0}, MG_MULTIPLY, (mg_value){NULL, key_step});
  }
  if (status == MG_OK) status = mg_map(o->extra, numbers, keys, values, count);
  mg_grid_free(numbers);
  return status;
}

// Tiling makes the sides multiples of the block's.
static mg_status rotate_blocks(operands *o, int side) {
  mg_grid *tiled;
  mg_status status = mg_grid_new(&tiled, o->pool, 1, 1);
  if (status == MG_OK) status = mg_crop(tiled, o->grid, (mg_rect){0, 0, 3, 6});
  if (status == MG_OK) status = mg_tile(tiled, tiled, side, side);
  if (status == MG_OK) status = mg_rotate_blocks(o->extra, tiled, 1, side);
  mg_grid_free(tiled);
  return status;
}

static mg_status ray_length(operands *o) {
  int64_t length;
  mg_ray_options path = {.stop_on = o->mask};
  mg_status status = mg_ray_length(o->grid, (mg_point){2, 2}, &cross, &path, &length);
  return status == MG_OK ? mg_set(o->extra, (mg_point){0, 0}, (int32_t)length) : status;
}

#define GRID ((mg_value){.grid = o->grid})
#define LAYER ((mg_value){.grid = o->layer})
#define FALL \
  (&(mg_fall){.direction = MG_RIGHT, .fixed = o->mask, .carry = &o->layer, .carry_count = 1})
#define MOVES        \
  ((mg_path_move[]){ \
      {{0, 1}, o->layer, LAYER}, {{1, 0}, NULL, LAYER}, {{-1, -1}, o->grid, {NULL, 70}}})

// Marks the middle of the path with its cost.
static mg_status path_to(operands *o) {
  mg_path path;
  mg_status status = mg_path_to(&path, o->mask, o->layer, o->grid, MOVES, 3);
  if (path.length > 0) status = mg_set(o->extra, path.cells[path.length / 2], path.cost + 2);
  mg_path_free(o->pool, &path);
  return status;
}

// clang-format off
#define PRIMITIVES(X) \
  X(compare, mg_compare(o->extra, o->grid, MG_LE, LAYER)) \
  X(invert, mg_invert(o->extra, o->grid)) \
  X(fill, mg_fill(o->grid, o->layer, (mg_value){.number = -300})) \
  X(add, mg_add(o->grid, o->layer, LAYER)) \
  X(count_down, mg_add(o->grid, o->layer, (mg_value){.number = -2})) \
  X(multiply, mg_calculate(o->grid, GRID, MG_MULTIPLY, LAYER)) \
  X(divide, mg_calculate(o->grid, GRID, MG_DIVIDE, (mg_value){.number = 2})) \
  X(modulo, mg_calculate(o->grid, GRID, MG_MODULO, (mg_value){.number = -2})) \
  X(max, mg_calculate(o->grid, GRID, MG_MAX, LAYER)) \
  X(choose, mg_choose(o->extra, o->mask, GRID, LAYER)) \
  X(map, mg_map(o->grid, o->grid, (int32_t[]){1, 2}, (int32_t[]){70, -1}, 2)) \
  X(map_by_gates, long_map(o, 512, 1, 0)) \
  X(map_by_cells, long_map(o, 512, 1, 77)) \
  X(map_by_search, long_map(o, 200, 1000, 1)) \
  X(swap, mg_swap(o->grid, (mg_point){0, 0}, (mg_point){3, 4})) \
  X(set, mg_set(o->grid, (mg_point){1, 1}, -1000)) \
  X(neighbours, mg_neighbours(o->extra, o->grid, &cross)) \
  X(sum, mg_neighbour_sum(o->extra, o->grid, &wide)) \
  X(automaton, automaton(o)) \
  X(neighbourhood_numbers, mg_neighbourhood_numbers(o->extra, o->grid, &wide)) \
  X(ray_length, ray_length(o)) \
  X(ray_lengths, mg_ray_lengths(o->extra, o->grid, &cross, &(mg_ray_options){5, o->mask, o->layer})) \
  X(rays, mg_ray_count(o->extra, o->mask, &cross, &(mg_ray_options){5, o->layer, NULL})) \
  X(flood, mg_flood(o->extra, o->mask, o->grid, &cross)) \
  X(distances, mg_distances(o->extra, o->mask, o->grid, &wide)) \
  X(near_distances, mg_distances(o->extra, o->mask, o->grid, &cross)) \
  X(far_distances, mg_distances(o->extra, o->mask, o->grid, &(mg_shape){MG_CROSS, 3, NULL, 0})) \
  X(path_costs, mg_path_costs(o->extra, o->mask, o->grid, MOVES, 3)) \
  X(path_to, path_to(o)) \
  X(shift, mg_shift(o->grid, o->grid, (mg_point){2, -3})) \
  X(shift_along, mg_shift_along(o->grid, o->grid, (mg_point[]){{0, 0}, {3, 6}}, 2, 1)) \
  X(rotate, mg_rotate(o->grid, o->grid, 1)) \
  X(rotate_short_blocks, rotate_blocks(o, 2)) \
  X(rotate_long_blocks, rotate_blocks(o, 10)) \
  X(pad, mg_pad(o->grid, o->grid, 2, -7)) \
  X(pad_by_one, mg_pad(o->grid, o->grid, 1, 2)) \
  X(tile, mg_tile(o->grid, o->grid, 2, 3)) \
  X(tile_across, mg_tile(o->grid, o->grid, 1, 2)) \
  X(crop, mg_crop(o->grid, o->grid, (mg_rect){1, 1, 3, 3})) \
  X(paste, mg_paste(o->grid, o->layer, (mg_point){0, 0})) \
  X(positions, mg_positions(o->extra, o->grid, MG_HORIZONTAL, 1)) \
  X(blocks, mg_blocks(o->extra, o->grid, 2, 1)) \
  X(runs, mg_runs(o->extra, o->grid, 4, (mg_axis[]){MG_DIAGONAL}, 1)) \
  X(squares, mg_blocks(o->extra, o->mask, 2, 2)) \
  X(threes, mg_runs(o->extra, o->grid, 3, (mg_axis[]){MG_HORIZONTAL, MG_VERTICAL}, 2)) \
  X(run_lengths, mg_run_lengths(o->extra, o->grid, MG_VERTICAL)) \
  X(find, mg_find(o->extra, o->layer, o->grid, &(mg_pattern){2, 2, picture, 2})) \
  X(rewrite, rewrite(o, MG_ORDER_ROWS)) \
  X(rewrite_at_random, rewrite(o, MG_ORDER_RANDOM)) \
  X(groups, group_sums(o)) \
  X(group_at, mg_group_at(o->extra, o->grid, (mg_point){2, 2}, &wide, NULL)) \
  X(in_groups, mg_in_groups(o->extra, o->grid, 4, &cross, NULL)) \
  X(in_larger_groups, mg_in_groups(o->extra, o->grid, 5, &cross, NULL)) \
  X(fall_in_place, mg_gravity(o->grid, &(mg_fall){.direction = MG_UP, .fixed = o->mask})) \
  X(gravity, mg_gravity(o->grid, FALL)) \
  X(holes, mg_gravity(o->grid, &(mg_fall){.direction = MG_DOWN, .holes = o->mask})) \
  X(merge, mg_merge(o->grid, FALL, o->extra)) \
  X(close_up, mg_close_up(o->grid, &(mg_fall){.direction = MG_LEFT})) \
  X(slide, mg_slide(o->grid, FALL, MG_UP)) \
  X(drop_groups, mg_drop_groups(o->grid, FALL, NULL, &cross)) \
  X(random_everywhere, mg_fill_random(o->grid, NULL, (int32_t[]){5, -9, 0}, NULL, 3, &o->random)) \
  X(push, push_round(o, false)) \
  X(push_along, push_round(o, true)) \
  X(scatter, scatter_by_layer(o)) \
  X(random, mg_fill_random(o->grid, o->mask, (int32_t[]){5, -9}, (double[]){1, 2}, 2, &o->random)) \
  X(shuffle, mg_shuffle(o->grid, o->mask, &o->layer, 1, &o->random)) \
  X(pick_weighted, mg_pick_weighted(o->extra, o->grid, 5, o->layer, &o->random)) \
  X(pick, mg_pick(o->extra, o->grid, 5, &o->random))
// clang-format on

#define DEFINE(name, call)                   \
  static mg_status try_##name(operands *o) { \
    return call;                             \
  }
#define LIST(name, call) {#name, try_##name},

PRIMITIVES(DEFINE)

static const struct {
  const char *name;
  mg_status (*run)(operands *);
} primitives[] = {PRIMITIVES(LIST)};

enum { PRIMITIVE_COUNT = sizeof primitives / sizeof *primitives };

typedef struct {
  int rows, cols;
  mg_wrap wrap;
} setting;

// A grid of 0 to `most`, in which about one cell in `sparseness` is drawn.
static mg_grid *random_grid(mg_pool *pool, setting s, mg_random *random, uint64_t most,
                            uint64_t sparseness) {
  int32_t *cells = calloc((size_t)s.rows * (size_t)s.cols, sizeof *cells);
  require(cells != NULL);
  for (int i = 0; i < s.rows * s.cols; i++) {
    if (mg_random_up_to(random, sparseness - 1) == 0)
      cells[i] = (int32_t)mg_random_up_to(random, most);
  }
  mg_grid *grid;
  require(mg_grid_new(&grid, pool, s.rows, s.cols) == MG_OK && mg_set_cells(grid, cells) == MG_OK);
  free(cells);
  return grid;
}

static operands operands_new(mg_pool *pool, setting s) {
  operands o = {.pool = pool};
  mg_random_seed(&o.random, 1);
  o.grid = random_grid(pool, s, &o.random, 3, 1);
  o.layer = random_grid(pool, s, &o.random, 9, 2);
  o.extra = random_grid(pool, s, &o.random, 1, 1);
  o.mask = random_grid(pool, s, &o.random, 1, 3);
  mg_set_wrap(o.grid, s.wrap);
  return o;
}

static void operands_free(const operands *o) {
  mg_grid_free(o->grid);
  mg_grid_free(o->layer);
  mg_grid_free(o->extra);
  mg_grid_free(o->mask);
}

#endif
