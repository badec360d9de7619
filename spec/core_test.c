// Fails each allocation of each primitive in turn, through the C API. Every failure must be
// reported, change nothing and leak nothing; and the first run that is left alone must match an
// ordinary one. Writes TAP.
#include <stdio.h>
#include <stdlib.h>

#include "moongrid/grid.h"

// Formulas are worked out at once on the short board, and left pending on the tall one.
enum { SHORT = 9, TALL = 130, COLS = 70 };

typedef struct {
  int rows;
  mg_wrap wrap;
} setting;

static const setting settings[] = {
    {SHORT, MG_CLOSED}, {SHORT, MG_WRAP_BOTH}, {TALL, MG_CLOSED}, {TALL, MG_WRAP_BOTH}};

typedef struct {
  long granted_before_failing;  // negative for no failure
  bool has_failed;
  size_t bytes;
} budget;

static void *allocate(void *context, void *block, size_t old_size, size_t new_size) {
  budget *b = context;
  if (new_size == 0) {
    b->bytes -= old_size;
    free(block);
    return NULL;
  }
  if (b->granted_before_failing == 0) {
    b->has_failed = true;
    return NULL;
  }
  if (b->granted_before_failing > 0) b->granted_before_failing--;
  b->bytes += new_size;
  return malloc(new_size);
}

// A primitive may write to `grid`, `layer` and `extra`.
typedef struct {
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

#define GRID ((mg_value){.grid = o->grid})
#define LAYER ((mg_value){.grid = o->layer})
#define FALL \
  (&(mg_fall){.direction = MG_RIGHT, .fixed = o->mask, .carry = &o->layer, .carry_count = 1})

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
  X(set, mg_set(o->grid, (mg_point){1, 1}, -1000)) \
  X(neighbours, mg_neighbours(o->extra, o->grid, &cross)) \
  X(sum, mg_neighbour_sum(o->extra, o->grid, &wide)) \
  X(rays, mg_ray_count(o->extra, o->mask, &cross, &(mg_ray_options){5, o->layer, NULL})) \
  X(flood, mg_flood(o->extra, o->mask, o->grid, &cross)) \
  X(distances, mg_distances(o->extra, o->mask, o->grid, &wide)) \
  X(shift, mg_shift(o->grid, o->grid, (mg_point){2, -3})) \
  X(shift_along, mg_shift_along(o->grid, o->grid, (mg_point[]){{0, 0}, {3, 66}}, 2, 1)) \
  X(rotate, mg_rotate(o->grid, o->grid, 1)) \
  X(crop, mg_crop(o->grid, o->grid, (mg_rect){1, 1, 3, 3})) \
  X(paste, mg_paste(o->grid, o->layer, (mg_point){0, 0})) \
  X(positions, mg_positions(o->extra, o->grid, MG_HORIZONTAL, 1)) \
  X(blocks, mg_blocks(o->extra, o->grid, 2, 1)) \
  X(runs, mg_runs(o->extra, o->grid, 4, (mg_axis[]){MG_DIAGONAL}, 1)) \
  X(run_lengths, mg_run_lengths(o->extra, o->grid, MG_VERTICAL)) \
  X(find, mg_find(o->extra, o->layer, o->grid, &(mg_pattern){2, 2, picture, 2})) \
  X(groups, group_sums(o)) \
  X(grouped, mg_grouped(o->extra, o->grid, 4, &cross, NULL)) \
  X(fall_in_place, mg_gravity(o->grid, &(mg_fall){.direction = MG_UP, .fixed = o->mask})) \
  X(gravity, mg_gravity(o->grid, FALL)) \
  X(holes, mg_gravity(o->grid, &(mg_fall){.direction = MG_DOWN, .holes = o->mask})) \
  X(merge, mg_merge(o->grid, FALL, o->extra)) \
  X(close_up, mg_close_up(o->grid, &(mg_fall){.direction = MG_LEFT})) \
  X(slide, mg_slide(o->grid, FALL, MG_UP)) \
  X(drop_groups, mg_drop_groups(o->grid, FALL, NULL, &cross)) \
  X(random, mg_fill_random(o->grid, o->mask, (int32_t[]){5, -9}, (double[]){1, 2}, 2, &o->random)) \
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

static void require(bool condition) {
  if (condition) return;
  puts("Bail out! the test could not be set up");
  exit(EXIT_FAILURE);
}

// A grid of 0 to `most`, in which about one cell in `sparseness` is drawn.
static mg_grid *random_grid(mg_pool *pool, int rows, uint64_t seed, uint64_t most,
                            uint64_t sparseness) {
  int32_t cells[TALL * COLS];
  mg_random random;
  mg_random_seed(&random, seed);
  for (int i = 0; i < rows * COLS; i++) {
    cells[i] =
        mg_random_up_to(&random, sparseness - 1) ? 0 : (int32_t)mg_random_up_to(&random, most);
  }
  mg_grid *grid;
  require(mg_grid_new(&grid, pool, rows, COLS) == MG_OK && mg_set_cells(grid, cells) == MG_OK);
  return grid;
}

static operands operands_new(mg_pool *pool, setting s) {
  operands o = {random_grid(pool, s.rows, 1, 3, 1),
                random_grid(pool, s.rows, 2, 9, 2),
                random_grid(pool, s.rows, 3, 1, 1),
                random_grid(pool, s.rows, 4, 1, 5),
                {{1, 2, 3, 4}}};
  mg_set_wrap(o.grid, s.wrap);
  return o;
}

static bool operands_equal(const operands *a, const operands *b) {
  return mg_equal(a->grid, b->grid) && mg_equal(a->layer, b->layer) && mg_equal(a->extra, b->extra);
}

static void operands_free(const operands *o) {
  mg_grid_free(o->grid);
  mg_grid_free(o->layer);
  mg_grid_free(o->extra);
  mg_grid_free(o->mask);
}

// Gives what went wrong, or NULL. `*finished` says whether the primitive met no failure.
static const char *attempt(int which, setting s, long granted, bool *finished) {
  budget b = {.granted_before_failing = -1};
  mg_pool *pool;
  require(mg_pool_new(&pool, &(mg_pool_options){allocate, &b, getenv("MOONGRID_SIMD")}) == MG_OK);
  operands tried = operands_new(pool, s), expected = operands_new(pool, s);
  b.granted_before_failing = granted;
  mg_status status = primitives[which].run(&tried);
  b.granted_before_failing = -1;
  *finished = !b.has_failed;

  const char *problem = NULL;
  if (status != MG_OK && (status != MG_NO_MEMORY || *finished)) problem = mg_status_text(status);
  if (status != MG_OK && !operands_equal(&tried, &expected)) problem = "a failure changed a grid";
  if (primitives[which].run(&expected) != MG_OK) problem = "the pool did not recover";
  if (status == MG_OK && !operands_equal(&tried, &expected)) problem = "a wrong result was given";
  operands_free(&tried);
  operands_free(&expected);
  mg_pool_free(pool);
  return b.bytes == 0 ? problem : "memory leaked";
}

int main(void) {
  enum { COUNT = sizeof primitives / sizeof *primitives };
  int failures = 0;
  printf("1..%d\n", COUNT);
  for (int which = 0; which < COUNT; which++) {
    const char *problem = NULL;
    long granted = 0;
    for (size_t s = 0; !problem && s < sizeof settings / sizeof *settings; s++) {
      granted = 0;
      for (bool finished = false; !problem && !finished; granted++) {
        problem = attempt(which, settings[s], granted, &finished);
      }
    }
    printf("%s %d - %s survives each failed allocation\n", problem ? "not ok" : "ok", which + 1,
           primitives[which].name);
    if (problem) printf("# after %ld allocations: %s\n", granted - 1, problem);
    failures += problem != NULL;
  }
  return failures > 0;
}
