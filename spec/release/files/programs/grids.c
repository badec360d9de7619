// Primitives through the public header. Structs are filled by position, to hold their layout.
#include <moongrid/grid.h>
#include <stdio.h>
#include <stdlib.h>

enum { ROWS = 4, COLS = 6 };

static void check(mg_status status) {
  if (status == MG_OK) return;
  printf("unexpected status %d\n", (int)status);
  abort();
}

// Prints the grid that a call has just written, on one line.
static void show(const char *title, const mg_grid *grid, mg_status status) {
  int32_t cells[ROWS * COLS];
  check(status);
  mg_get_cells(grid, cells);
  printf("%s:", title);
  for (int i = 0; i < mg_rows(grid) * mg_cols(grid); i++) {
    printf("%s %d", i > 0 && i % mg_cols(grid) == 0 ? " /" : "", (int)cells[i]);
  }
  printf("\n");
}

static void query(mg_grid *out, mg_grid *mask, const mg_grid *board) {
  const mg_shape square = {MG_SQUARE, 1, NULL, 0};
  const mg_ray_options rays = {2, NULL, board};
  const mg_axis axes[] = {MG_HORIZONTAL, MG_DIAGONAL};
  const mg_value cells = {board, 0}, two = {NULL, 2};
  mg_groups *groups;
  show("compare", mask, mg_compare(mask, board, MG_EQ, two));
  show("calculate", out, mg_calculate(out, cells, MG_MODULO, two));
  show("neighbour sum", out, mg_neighbour_sum(out, board, &square));
  show("rays", out, mg_rays(out, mask, NULL, &rays));
  show("distances", out, mg_distances(out, mask, board, NULL));
  show("blocks", out, mg_blocks(out, board, 1, 2));
  show("runs", out, mg_runs(out, board, 2, axes, 2));
  show("rotate", out, mg_rotate(out, board, 1));
  show("crop", out, mg_crop(out, board, (mg_rect){1, 4, 2, 3}));
  check(mg_groups_new(&groups, board, &square, NULL));
  const mg_group group = mg_groups_get(groups, 1);
  printf("groups: %d, the second of %d at %d %d\n", mg_groups_count(groups), (int)group.size,
         group.first.row, group.first.col);
  show("group sizes", out, mg_groups_sizes(out, groups));
  mg_groups_free(groups);
}

static void fall(mg_grid *out, const mg_grid *mask, const mg_grid *board) {
  const mg_fall down = {MG_DOWN, 0, mask, NULL, NULL, 0}, left = {MG_LEFT, 0, NULL, mask, NULL, 0};
  check(mg_copy(out, board));
  show("gravity", out, mg_gravity(out, &down));
  show("merge", out, mg_merge(out, &left, NULL));
  check(mg_copy(out, board));
  show("slide", out, mg_slide(out, &down, MG_RIGHT));
  check(mg_copy(out, board));
  show("drop groups", out, mg_drop_groups(out, &down, NULL, NULL));
}

int main(void) {
  const int32_t values[] = {0, 1, 2, 3};
  const double weights[] = {3, 3, 1, 1};
  mg_pool *pool;
  mg_grid *board, *mask, *out, *none;
  mg_random random;
  check(mg_pool_new(&pool, NULL));
  check(mg_grid_new(&board, pool, ROWS, COLS));
  check(mg_grid_new(&mask, pool, 1, 1));
  check(mg_grid_new(&out, pool, 1, 1));
  printf("bad size: %d\n", (int)mg_grid_new(&none, pool, 0, 1));
  printf("mismatch: %d\n", (int)mg_combine(out, board, MG_AND, mask));
  printf("off the grid: %d\n", (int)mg_set(board, (mg_point){ROWS, 0}, 1));
  mg_random_seed(&random, 42);
  printf("bits: %llu\n", (unsigned long long)mg_random_bits(&random));
  printf("up to: %llu\n", (unsigned long long)mg_random_up_to(&random, 1000));
  printf("fraction: %.17g\n", mg_random_fraction(&random));
  show("fill", board, mg_fill_random(board, NULL, values, weights, 4, &random));
  show("sample", out, mg_sample(out, board, 0.5, &random));
  show("pick", out, mg_pick(out, board, 3, &random));
  query(out, mask, board);
  fall(out, mask, board);
  mg_grid_free(out);
  mg_grid_free(mask);
  mg_grid_free(board);
  mg_pool_free(pool);
  return 0;
}
