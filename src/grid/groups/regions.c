#include "grid/groups/regions.h"

void regions_release(regions *r) {
  mg_pool *pool = r->planes.layout->pool;
  pool_free(pool, r->runs.parent);
  pool_free(pool, r->runs.runs_before);
  grid_release(&r->planes);
}

// A parent comes before its child, so it already holds their label.
void regions_number(regions *r) {
  int32_t *labels = r->runs.parent, count = 0;
  for (int32_t run = 0, end = r->run_count; run < end; run++) {
    int32_t parent = labels[run];
    labels[run] = count;
    labels[run] = labels[parent];
    count += parent == run;
  }
  r->count = count;
  r->labels = labels;
}

// ---- Run by run ----

// The runs that have cells in one word, cut off at its ends.
typedef struct {
  word firsts, lasts;
  const int32_t *label;  // of the first; those of the others follow
} word_runs;

INLINE word_runs runs_in_word(const regions *r, size_t at) {
  word members = r->members[at], starts = r->runs.starts[at], continuing = members & ~starts;
  const int32_t *label = r->labels + r->runs.runs_before[at] - (continuing & 1);
  return (word_runs){starts | (members & 1), members & ~(continuing >> 1), label};
}

INLINE void next_run(word_runs *runs) {
  *runs = (word_runs){runs->firsts & (runs->firsts - 1), runs->lasts & (runs->lasts - 1),
                      runs->label + 1};
}

INLINE int run_length(word_runs runs) {
  return __builtin_ctzll(runs.lasts) - __builtin_ctzll(runs.firsts) + 1;
}

int32_t *region_sizes(const regions *r) {
  int32_t *sizes = pool_alloc_zeroed(r->planes.layout->pool, (size_t)r->count, sizeof *sizes);
  for (size_t at = 0; sizes && at < r->runs.words; at++) {
    for (word_runs runs = runs_in_word(r, at); runs.firsts; next_run(&runs))
      sizes[*runs.label] += run_length(runs);
  }
  return sizes;
}

// Each run is written down as the first of the next region, and stays if it is.
int32_t *region_firsts(const regions *r) {
  int32_t *firsts = pool_alloc(r->planes.layout->pool, (size_t)r->count + 1, sizeof *firsts);
  int32_t next = 0;
  for (size_t at = 0; firsts && at < r->runs.words; at++) {
    for (word_runs runs = runs_in_word(r, at); runs.firsts; next_run(&runs)) {
      firsts[next] = (int32_t)(at * WORD_BITS) + __builtin_ctzll(runs.firsts);
      next += *runs.label == next;
    }
  }
  return firsts;
}

static void draw_region(word *bits, const regions *r, int32_t region, size_t first, int32_t size) {
  for (size_t at = first / WORD_BITS; size > 0; at++) {
    for (word_runs runs = runs_in_word(r, at); runs.firsts && size > 0; next_run(&runs)) {
      if (*runs.label != region) continue;
      bits[at] |= lowest_bits((size_t)run_length(runs)) << __builtin_ctzll(runs.firsts);
      size -= run_length(runs);
    }
  }
}

mg_status region_mask(mg_grid *out, const regions *r, int32_t region, int32_t first, int32_t size) {
  mg_grid mask;
  word *bits[MAX_DEPTH];
  grid_start_mask(&mask, &r->planes, NULL, false);
  if (grid_edit(&mask, bits)) draw_region(bits[0], r, region, (size_t)first, size);
  return grid_commit(out, &mask);
}

// ---- Cell by cell ----

// The places in a word from its first member to its last. A gap between two runs counts as part of
// the earlier one, so that loops over these need no branches.
typedef struct {
  int first, end;
  word starts;           // the places after `first` at which a run starts, from the lowest bit
  const int32_t *label;  // at `first`
} word_cells;

// For a word that has members.
INLINE word_cells cells_in_word(const regions *r, size_t at) {
  int first = __builtin_ctzll(r->members[at]), end = WORD_BITS - __builtin_clzll(r->members[at]);
  return (word_cells){first, end, r->runs.starts[at] >> first >> 1, runs_in_word(r, at).label};
}

INLINE void next_cell(word_cells *cells) {
  cells->first++;
  cells->label += cells->starts & 1;
  cells->starts >>= 1;
}

int64_t *region_sums(const regions *r, const mg_grid *weights) {
  const layout *l = r->planes.layout;
  int64_t *sums = pool_alloc_zeroed(l->pool, (size_t)r->count, sizeof *sums);
  const word *bits[MAX_DEPTH];
  grid_bits(weights, bits);
  int32_t weight[WORD_BITS];
  for (size_t at = 0; sums && at < r->runs.words; at++) {
    word members = r->members[at];
    if (!members) continue;
    l->kernels->unpack(weight, bits, weights->depth, weights->is_signed, at);
    for (word_cells cells = cells_in_word(r, at); cells.first < cells.end; next_cell(&cells))
      sums[*cells.label] += weight[cells.first] & -(int32_t)(members >> cells.first & 1);
  }
  return sums;
}

static void paint_planes(word *const *bits, int depth, const regions *r, const int32_t *values) {
  int32_t painted[WORD_BITS] = {0};
  for (size_t at = 0; at < r->runs.words; at++) {
    if (!r->members[at]) continue;
    for (word_cells cells = cells_in_word(r, at); cells.first < cells.end; next_cell(&cells))
      painted[cells.first] = values[*cells.label];
    r->planes.layout->kernels->pack(bits, depth, at, painted);
    for (int k = 0; k < depth; k++) bits[k][at] &= r->members[at];
  }
}

mg_status regions_paint(mg_grid *out, const regions *r, const int32_t *values) {
  mg_grid result;
  word *bits[MAX_DEPTH];
  grid_start(&result, r->planes.layout, r->planes.wrap);
  if (values) grid_widen(&result, width_of_cells(values, (size_t)r->count));
  if (result.depth > 0 && grid_edit(&result, bits)) paint_planes(bits, result.depth, r, values);
  return grid_commit(out, &result);
}

static void label_cells(int32_t *labels, const regions *r) {
  const layout *l = r->planes.layout;
  int32_t run = -1;
  for (int row = 0; row < l->rows; row++, labels += l->cols) {
    for (int col = 0; col < l->cols; col++) labels[col] = NO_REGION;
    for (mg_point first = {row, 0}; first.col < l->cols; first.col += WORD_BITS) {
      word starts = plane_read_word(l, r->runs.starts, first);
      for (word cells = plane_read_word(l, r->members, first); cells; cells &= cells - 1) {
        run += (starts & cells & -cells) != 0;
        labels[first.col + __builtin_ctzll(cells)] = r->labels[run];
      }
    }
  }
}

int32_t label_regions(int32_t *labels, const region_rule *rule) {
  regions r;
  if (regions_start(&r, rule)) {
    regions_number(&r);
    label_cells(labels, &r);
  }
  regions_release(&r);
  return r.count;
}
