// Picking cells one after another, each with a chance in proportion to its weight among those that
// are left. The arithmetic is in integers, so the chances are exact.
#include "grid/ops/generator.h"
#include "grid/storage/cells.h"

// A Fenwick tree over the cells, row by row. Counting from 1, `sums[i]` is the weight of the
// `i & -i` cells that end with cell i.
typedef struct {
  int64_t *sums, total;
  size_t count;
} weight_tree;

static void build_tree(weight_tree *tree, const int32_t *weights) {
  for (size_t i = 1; i <= tree->count; i++) {
    tree->total += weights[i - 1];
    tree->sums[i] += weights[i - 1];
    if (i + (i & -i) <= tree->count) tree->sums[i + (i & -i)] += tree->sums[i];
  }
}

// Lays the weights end to end, and gives the index from 0 of the cell that covers `point`.
static size_t cell_covering(const weight_tree *tree, int64_t point) {
  size_t passed = 0, widest = (size_t)1 << (WORD_BITS - 1 - __builtin_clzll(tree->count));
  for (size_t span = widest; span > 0; span /= 2) {
    if (passed + span > tree->count || tree->sums[passed + span] > point) continue;
    passed += span;
    point -= tree->sums[passed];
  }
  return passed;
}

static void remove_weight(weight_tree *tree, size_t index, int32_t weight) {
  tree->total -= weight;
  for (size_t i = index + 1; i <= tree->count; i += i & -i) tree->sums[i] -= weight;
}

// More than `count` cells have a weight. The caller must check pool_status afterwards.
static void draw_cells(mg_grid *picked, const mg_grid *weights, int64_t count, mg_random *random) {
  layout *l = weights->layout;
  int32_t *cells = cells_of(weights);
  weight_tree tree = {.count = cell_count(l)};
  tree.sums = pool_alloc_zeroed(l->pool, tree.count + 1, sizeof *tree.sums);
  word *bits[MAX_DEPTH];
  grid_widen(picked, width_of_number(1));
  if (cells && tree.sums && grid_edit(picked, bits)) {
    build_tree(&tree, cells);
    for (; count > 0; count--) {
      size_t at = cell_covering(&tree, (int64_t)mg_random_up_to(random, (uint64_t)tree.total - 1));
      remove_weight(&tree, at, cells[at]);
      plane_put(l, bits[0], cell_at(l, (int32_t)at));
    }
  }
  pool_free(l->pool, cells);
  pool_free(l->pool, tree.sums);
}

mg_status mg_pick_weighted(mg_grid *out, const mg_grid *mask, int64_t count, const mg_grid *weights,
                           mg_random *random) {
  if (count < 0) return MG_BAD_ARGUMENT;
  mg_grid within, picked;
  grid_vacate(&within);
  mg_status status = mg_choose(&within, mask, (mg_value){.grid = weights}, (mg_value){0});
  if (status != MG_OK) return status;
  grid_evaluate_and_trim(&within);
  grid_start(&picked, within.layout, within.wrap);
  mg_random local = *random;
  if (within.is_signed) {
    status = MG_BAD_ARGUMENT;
  } else if (count >= mg_count(&within)) {
    status = mg_compare(&picked, &within, MG_NE, (mg_value){0});
  } else {
    draw_cells(&picked, &within, count, &local);
  }
  grid_release(&within);
  status = grid_finish(out, &picked, status);
  if (status == MG_OK) *random = local;
  return status;
}
