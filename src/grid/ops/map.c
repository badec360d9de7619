// There are three ways to apply a look-up table, and grid_map takes the cheapest: a comparison and
// a fill for each key, a circuit of gates for each digit of the result, or one cell at a time.
#include "grid/ops/map.h"

#include <stdlib.h>

#include "grid/storage/cells.h"
#include "grid/storage/plane.h"

enum {
  FEW_KEYS = 64,           // up to here, passes over the planes beat a look-up for each cell
  MOST_LISTED_DEPTH = 16,  // of a grid for which every possible value is listed
  GATES_PER_LOOKUP = 600,  // passes over a plane that take as long as a look-up for each cell
  GATE_OVERHEAD = 128,     // words that a gate could work on in the time that it takes to start
};

static int32_t value_without_key(const lookup_table *table, int32_t value) {
  return table->has_default ? table->default_value : value;
}

// ---- Key by key ----

static mg_status map_by_keys(mg_grid *out, const mg_grid *grid, const lookup_table *table) {
  mg_grid result, found;
  grid_start_copy(&result, grid);
  grid_vacate(&found);
  mg_status status = MG_OK;
  if (table->has_default) status = mg_fill(&result, NULL, (mg_value){NULL, table->default_value});
  for (size_t i = 0; status == MG_OK && i < table->count; i++) {
    if (table->values[i] == value_without_key(table, table->keys[i])) continue;
    status = mg_compare(&found, grid, MG_EQ, (mg_value){.number = table->keys[i]});
    if (status == MG_OK) status = mg_fill(&result, &found, (mg_value){.number = table->values[i]});
  }
  grid_release(&found);
  return grid_finish(out, &result, status);
}

// ---- By a search for each cell ----

typedef struct {
  int32_t key, value;
} entry;

static int compare_keys(const void *a, const void *b) {
  int32_t first = ((const entry *)a)->key, second = ((const entry *)b)->key;
  return (first > second) - (first < second);
}

// There is at least one entry.
static const entry *nearest_entry(const entry *sorted, size_t count, int32_t key) {
  for (; count > 1; count -= count / 2) sorted += sorted[count / 2].key <= key ? count / 2 : 0;
  return sorted;
}

static mg_status map_by_search(mg_grid *out, const mg_grid *grid, const lookup_table *table) {
  layout *l = grid->layout;
  entry *sorted = pool_alloc(l->pool, table->count, sizeof *sorted);
  if (!sorted) return pool_status(l->pool);
  for (size_t i = 0; i < table->count; i++) sorted[i] = (entry){table->keys[i], table->values[i]};
  qsort(sorted, table->count, sizeof *sorted, compare_keys);
  int32_t *cells = cells_of(grid);
  for (size_t i = 0; cells && i < cell_count(l); i++) {
    const entry *found = nearest_entry(sorted, table->count, cells[i]);
    cells[i] = found->key == cells[i] ? found->value : value_without_key(table, cells[i]);
  }
  mg_status status = cells_commit(out, grid, cells);
  pool_free(l->pool, cells);
  pool_free(l->pool, sorted);
  return status;
}

// ---- By a list of the result for every value that the grid's planes can hold ----

// The index of a value is its lowest `depth` digits. NULL when out of memory.
static int32_t *list_results(const mg_grid *grid, const lookup_table *table, int depth) {
  int32_t count = 1 << depth, least = grid->is_signed ? -count / 2 : 0;
  int32_t *results = pool_alloc(grid->layout->pool, (size_t)count, sizeof *results);
  if (!results) return NULL;
  for (int32_t i = 0; i < count; i++) {
    results[i] = value_without_key(table, i < least + count ? i : i - count);
  }
  for (size_t i = 0; i < table->count; i++) {
    int32_t key = table->keys[i];
    if (key >= least && key < least + count) results[key & (count - 1)] = table->values[i];
  }
  return results;
}

static mg_status map_by_cells(mg_grid *out, const mg_grid *grid, const int32_t *results,
                              int depth) {
  layout *l = grid->layout;
  int32_t *cells = cells_of(grid), digits = (1 << depth) - 1;
  for (size_t i = 0, count = cells ? cell_count(l) : 0; i < count; i++) {
    cells[i] = results[cells[i] & digits];
  }
  mg_status status = cells_commit(out, grid, cells);
  pool_free(l->pool, cells);
  return status;
}

static bool digits_differ(const int32_t *a, const int32_t *b, int count, int k) {
  for (int i = 0; i < count; i++) {
    if ((uint32_t)(a[i] ^ b[i]) >> k & 1) return true;
  }
  return false;
}

// Digit `k` of the results, as a function of the first `depth` planes of `in`. The last of those
// chooses between the two halves of the list, and a list of eight is the truth table of one gate.
// NOLINTNEXTLINE(misc-no-recursion): no deeper than MOST_LISTED_DEPTH
static plane result_digit(layout *l, const plane *in, int depth, const int32_t *results, int k) {
  if (depth == GATE_INPUTS) {
    int truth = 0;
    EACH(i, 1 << GATE_INPUTS) truth |= (int)((uint32_t)results[i] >> k & 1) << i;
    return plane_gate(l, truth, in[2], in[1], in[0]);
  }
  int top = depth - 1, half = 1 << top;
  plane digit = result_digit(l, in, top, results, k);
  if (!digits_differ(results, results + half, half, k)) return digit;
  plane upper = result_digit(l, in, top, results + half, k);
  plane_apply_gate(l, &digit, (GATE_A & ~GATE_C) | (GATE_B & GATE_C), upper, in[top]);
  plane_release(l, upper);
  return digit;
}

static mg_status map_by_gates(mg_grid *out, const mg_grid *grid, const int32_t *results, int depth,
                              cell_width width) {
  mg_grid in, result;
  grid_start_copy(&in, grid);
  grid_widen(&in, (cell_width){depth, grid->is_signed});
  grid_start(&result, grid->layout, grid->wrap);
  for (int k = 0; k < width.depth; k++) {
    PLANES(&result)[k] = result_digit(grid->layout, PLANES(&in), depth, results, k);
  }
  grid_release(&in);
  result.depth = width.depth;
  result.is_signed = width.is_signed;
  return grid_commit(out, &result);
}

// ---- Choosing the way ----

// Whether a circuit for results of this width beats the other ways. It has a gate for each eight
// results and as many to join those, at worst.
static bool gates_pay(const mg_grid *grid, const lookup_table *table, int depth, cell_width width) {
  size_t words = grid->layout->words, gates = (size_t)width.depth << (depth - 2);
  size_t gates_by_keys = table->count * (size_t)(depth / 2 + width.depth);
  if (!grid->is_large) return false;
  if (table->count <= FEW_KEYS) return gates <= gates_by_keys;
  return gates * (words + GATE_OVERHEAD) <= GATES_PER_LOOKUP * words;
}

mg_status grid_map(mg_grid *out, const mg_grid *grid, const lookup_table *table) {
  layout *l = grid->layout;
  int depth = grid->depth > GATE_INPUTS ? grid->depth : GATE_INPUTS;
  bool has_few_keys = table->count <= FEW_KEYS;
  if (has_few_keys && !grid->is_large) return map_by_keys(out, grid, table);
  // Listing the results must not take much longer than reading the keys or the cells.
  size_t longest_list = 16 * table->count + (has_few_keys ? 0 : cell_count(l));
  if (depth > MOST_LISTED_DEPTH || (size_t)1 << depth > longest_list) {
    return has_few_keys ? map_by_keys(out, grid, table) : map_by_search(out, grid, table);
  }
  int32_t *results = list_results(grid, table, depth);
  if (!results) return pool_status(l->pool);
  cell_width width = width_of_cells(results, (size_t)1 << depth);
  mg_status status = gates_pay(grid, table, depth, width)
                         ? map_by_gates(out, grid, results, depth, width)
                     : has_few_keys ? map_by_keys(out, grid, table)
                                    : map_by_cells(out, grid, results, depth);
  pool_free(l->pool, results);
  return status;
}

mg_status mg_map(mg_grid *out, const mg_grid *grid, const int32_t *keys, const int32_t *values,
                 size_t count) {
  for (size_t i = 1; i < count; i++) {
    if (keys[i - 1] >= keys[i]) return MG_BAD_ARGUMENT;
  }
  return grid_map(out, grid, &(lookup_table){.keys = keys, .values = values, .count = count});
}
