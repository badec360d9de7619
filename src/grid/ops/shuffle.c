// Permuting the cells of a mask at random.
#include "grid/ops/carry.h"
#include "grid/ops/generator.h"
#include "grid/storage/cells.h"

// Row by row, cell i of `within` gets the value that is at bit `from[i]` of each plane.
typedef struct {
  const word *within;
  size_t count;
  uint32_t *from;
} permutation;

static void list_cells(const layout *l, permutation *p) {
  size_t i = 0;
  for (size_t at = 0; at < l->words; at++) {
    for (word cells = p->within[at]; cells; cells &= cells - 1, i++) {
      p->from[i] = (uint32_t)(at * WORD_BITS) + (uint32_t)__builtin_ctzll(cells);
    }
  }
}

// The method of Fisher and Yates: from the last cell back, each takes one of the values that are
// left, so that every order is equally likely.
static void draw_order(permutation *p, mg_random *random) {
  for (size_t i = p->count - 1; i > 0;) {
    uint64_t drawn = draw_candidate(random, i);
    if (drawn > i) continue;
    uint32_t taken = p->from[drawn];
    p->from[drawn] = p->from[i];
    p->from[i--] = taken;
  }
}

static void permute_plane(const layout *l, word *out, const word *in, const permutation *p) {
  const uint32_t *from = p->from;
  for (size_t at = 0; at < l->words; at++) {
    word moved = 0;
    for (word cells = p->within[at]; cells; cells &= cells - 1, from++) {
      moved |= cells & -cells & -(in[*from / WORD_BITS] >> *from % WORD_BITS & 1);
    }
    out[at] = moved | (in[at] & ~p->within[at]);
  }
}

// The caller must check pool_status afterwards.
static void start_permuted(mg_grid *result, const mg_grid *grid, const permutation *p) {
  const word *in[MAX_DEPTH];
  word *bits[MAX_DEPTH];
  grid_bits(grid, in);
  grid_start(result, grid->layout, grid->wrap);
  grid_widen(result, width_of_grid(grid));
  if (!grid_edit(result, bits)) return;
  for (int k = 0; k < grid->depth; k++) permute_plane(grid->layout, bits[k], in[k], p);
}

// Changes all of the grids, or none.
static mg_status permute_grids(mg_grid *const *grids, int count, const permutation *p) {
  mg_grid results[1 + MG_MAX_CARRY];
  for (int i = 0; i < count; i++) start_permuted(&results[i], grids[i], p);
  mg_status status = pool_status(grids[0]->layout->pool);
  for (int i = 0; i < count; i++) {
    status == MG_OK ? grid_move(grids[i], &results[i]) : grid_release(&results[i]);
  }
  return status;
}

mg_status mg_shuffle(mg_grid *grid, const mg_grid *mask, mg_grid *const *carry, int carry_count,
                     mg_random *random) {
  layout *l = grid->layout;
  mg_grid *grids[1 + MG_MAX_CARRY] = {grid}, within;
  if (!grid_sizes_match(grid, mask)) return MG_SIZE_MISMATCH;
  mg_status status = validate_carry(grid, carry, carry_count);
  if (status != MG_OK) return status;
  for (int i = 0; i < carry_count; i++) grids[1 + i] = carry[i];
  permutation p = {.within = grid_start_mask(&within, grid, mask, true)};
  p.count = (size_t)mg_count(&within);
  p.from = p.count > 1 ? pool_alloc(l->pool, p.count, sizeof *p.from) : NULL;
  mg_random local = *random;
  if (p.from) {
    list_cells(l, &p);
    draw_order(&p, &local);
  }
  status = p.from ? permute_grids(grids, 1 + carry_count, &p) : pool_status(l->pool);
  if (status == MG_OK) *random = local;
  pool_free(l->pool, p.from);
  grid_release(&within);
  return status;
}
