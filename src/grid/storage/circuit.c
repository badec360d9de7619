// All the formulas of a circuit run over one strip of words after another, so that intermediate
// results stay in cache.
#include "grid/storage/circuit.h"

#include "grid/storage/totalistic.h"

enum {
  SHORTEST_STRIP = 64,
  LONGEST_STRIP = 256,
  SCRATCH_WORDS = (MAX_PENDING + 1) * SHORTEST_STRIP,
  BUSY_SCRATCH_WORDS = 2048,  // a third to a half of the first-level cache
};

_Static_assert((int)SHORTEST_STRIP >= (int)WORD_BITS, "a strip holds a row of the longest run");

// Where a plane's words are. A stored plane has its own bits, in which each strip has its offset.
// An intermediate result has one strip of scratch space, which every strip reuses.
typedef struct {
  word *base;
  size_t offset_mask;  // all ones for a stored plane, and 0 for scratch space
} location;

// A gate, or a stencil with all of its outputs that are needed.
typedef struct {
  const bitplane *plane;
  location in[GATE_INPUTS], out[MAX_STENCIL_OUTPUTS];
  bool found;  // a gate has set a bit
} operation;

// A circuit as one thread runs it.
typedef struct {
  const layout *layout;
  size_t strip;
  location locations[MAX_PENDING];  // by slot
  int count;
  operation operations[MAX_PENDING];
  _Alignas(BLOCK_WORDS * sizeof(word)) word scratch[SCRATCH_WORDS];
} schedule;

// ---- Gathering ----

static void gather(circuit *c, slot_set *gathered, bitplane *plane) {
  if (plane->bits || *gathered >> plane->slot & 1) return;
  *gathered |= (slot_set)1 << plane->slot;
  for (int i = 0; i < plane->input_count; i++) gather(c, gathered, plane->in[i]);
  c->planes[c->count++] = plane;
  if (plane->owners > 0) c->outputs[c->output_count++] = plane;
}

void circuit_gather(circuit *c, layout *l, bitplane *const *planes, int count) {
  slot_set gathered = 0;
  c->layout = l;
  c->count = c->output_count = 0;
  for (int i = 0; i < count; i++) gather(c, &gathered, planes[i]);
  bool may_be = c->output_count == 1 && (c->count > 1 || !c->planes[0]->is_gate);
  c->is_totalistic = may_be && find_totalistic(l, c->planes, c->count, &c->job);
}

// ---- Scheduling ----

static location locate(const schedule *s, const bitplane *plane) {
  return plane->bits ? (location){plane->bits, SIZE_MAX} : s->locations[plane->slot];
}

static bool same_stencil(const bitplane *a, const bitplane *b) {
  return !a->is_gate && a->in[0] == b->in[0] && a->stencil.kind == b->stencil.kind &&
         a->stencil.rows == b->stencil.rows && a->stencil.cols == b->stencil.cols;
}

// One run of a stencil gives all its outputs. This finds an operation on the same stencil that so
// far discards the output that `plane` is.
static operation *find_sibling(schedule *s, const bitplane *plane) {
  for (operation *op = s->operations; op < s->operations + s->count; op++) {
    if (same_stencil(op->plane, plane) && op->out[plane->output].base == s->scratch) return op;
  }
  return NULL;
}

static void add_operation(schedule *s, const bitplane *plane) {
  operation *op = plane->is_gate ? NULL : find_sibling(s, plane);
  if (!op) {
    op = &s->operations[s->count++];
    op->plane = plane;
    op->found = false;
    for (int i = 0; i < GATE_INPUTS; i++) {
      op->in[i] = locate(s, plane->in[i < plane->input_count ? i : 0]);
    }
    for (int i = 0; i < MAX_STENCIL_OUTPUTS; i++) op->out[i] = (location){s->scratch, 0};
  }
  op->out[plane->is_gate ? 0 : plane->output] = s->locations[plane->slot];
}

// Without `buffers`, the outputs go to scratch space too. Its first strip receives the outputs of
// stencils that are discarded.
static void make_schedule(schedule *s, const circuit *c, word *const *buffers) {
  size_t strips = (size_t)(1 + c->count - (buffers ? c->output_count : 0));
  s->layout = c->layout;
  s->count = 0;
  s->strip = LONGEST_STRIP;
  while (s->strip > SHORTEST_STRIP && s->strip * strips > BUSY_SCRATCH_WORDS) s->strip /= 2;
  word *next = s->scratch;
  for (int i = 0; i < c->count; i++) {
    const bitplane *plane = c->planes[i];
    s->locations[plane->slot] = buffers && plane->owners > 0 ? (location){*buffers++, SIZE_MAX}
                                                             : (location){next += s->strip, 0};
    add_operation(s, plane);
  }
}

static inline word *address(location at, size_t offset) {
  return at.base + (offset & at.offset_mask);
}

static inline void run_strip(schedule *s, size_t offset, size_t length, const word *inside) {
  const layout *l = s->layout;
  for (operation *op = s->operations; op < s->operations + s->count; op++) {
    const word *in = address(op->in[0], offset);
    if (op->plane->is_gate) {
      op->found |= l->kernels->gate[op->plane->table](address(op->out[0], offset), in,
                                                      address(op->in[1], offset),
                                                      address(op->in[2], offset), inside, length);
      continue;
    }
    word *out[MAX_STENCIL_OUTPUTS];
    for (int i = 0; i < MAX_STENCIL_OUTPUTS; i++) out[i] = address(op->out[i], offset);
    l->kernels->stencil(out, in, op->plane->stencil, inside, l->stride, length);
  }
}

// ---- Whole bands ----

// The plane of all ones repeats every BLOCK_WORDS rows, up to the padding at its end. So every
// strip but the last reads the start of that plane, which stays in cache.
static slot_set run_strips(const circuit *c, size_t offset, size_t end) {
  const layout *l = c->layout;
  schedule s;
  make_schedule(&s, c, c->buffers);
  size_t period = BLOCK_WORDS * l->stride, advance = s.strip % period;
  for (size_t phase = 0; offset + s.strip < end; offset += s.strip) {
    run_strip(&s, offset, s.strip, l->ones->bits + phase);
    phase += advance;
    if (phase >= period) phase -= period;
  }
  run_strip(&s, offset, end - offset, l->ones->bits + offset);
  slot_set found = 0;
  for (int i = 0; i < s.count; i++) {
    found |= (slot_set)s.operations[i].found << s.operations[i].plane->slot;
  }
  return found;
}

static slot_set run_totalistic(const circuit *c, size_t first_row, size_t end_row) {
  totalistic_job job = c->job;
  size_t offset = first_row * job.stride;
  job.out = c->buffers[0] + offset;
  job.in += offset;
  job.other += offset;
  job.inside += offset;
  job.rows = (end_row < job.rows ? end_row : job.rows) - first_row;
  return (slot_set)c->layout->kernels->totalistic(&job) << c->outputs[0]->slot;
}

slot_set circuit_run_bands(const circuit *c, size_t first, size_t end) {
  const layout *l = c->layout;
  if (c->is_totalistic) return run_totalistic(c, first * BAND_ROWS, end * BAND_ROWS);
  size_t band = BAND_ROWS * l->stride;
  return run_strips(c, first * band, end * band < l->words ? end * band : l->words);
}

// ---- Single patches ----

// Costs, in the time that circuit_run_bands takes for a patch.
enum { TOTALISTIC_PATCH_COST = 2, RUN_START_COST = 3 * BLOCK_WORDS };

static size_t most_cost(const layout *l) {
  return patch_count(l) * 3 / 4;
}

size_t most_patch_runs(const layout *l) {
  return most_cost(l) / TOTALISTIC_PATCH_COST;
}

// The totalistic kernel takes each patch by itself, and those are found far sooner than runs.
static bool list_single_patches(const layout *l, const patch_set *set, patch_run *runs,
                                size_t *count) {
  size_t listed = 0, most = most_patch_runs(l);
  for (size_t at = set->first, end = set->end; at < end; at++) {
    for (word left = set->bits[at]; left; left &= left - 1) {
      if (listed == most) return false;
      runs[listed++] = patch_run_at(l, at * WORD_BITS + (size_t)__builtin_ctzll(left), 1);
    }
  }
  *count = listed;
  return true;
}

bool circuit_list_runs(const circuit *c, const patch_set *set, patch_run *runs, size_t *count) {
  const layout *l = c->layout;
  if (c->is_totalistic) return list_single_patches(l, set, runs, count);
  size_t cost = 0, listed = 0;
  for (patch_run run = {0}; patch_set_next_run(l, set, &run);) {
    if ((cost += RUN_START_COST + run.words) > most_cost(l)) return false;
    runs[listed++] = run;
  }
  *count = listed;
  return true;
}

// Stores one row of a run, and marks the patches near each difference from `previous`.
static inline void store_row(word *out, const word *previous, const word *words, patch_run run,
                             size_t row, word *changed, size_t stride) {
  for (size_t i = 0; i < run.words; i++) {
    word differing = words[i] ^ previous[i];
    out[i] = words[i];
    if (!differing) continue;
    word sides = sides_near(differing);
    mark_sides(changed, run.patch + i, sides);
    if (row < MARGIN) mark_sides(changed, run.patch + i - stride, sides);
    if (row >= BAND_ROWS - MARGIN) mark_sides(changed, run.patch + i + stride, sides);
  }
}

// A row is worked out in whole blocks, of which only the run's own words are stored.
static void run_rows(schedule *s, const circuit *c, patch_run run, const word *const *previous,
                     word *const *changed) {
  const layout *l = c->layout;
  for (size_t row = 0, at = run.at; row < run.rows; row++, at += l->stride) {
    run_strip(s, at, whole_blocks(run.words), l->ones->bits + run.column);
    for (int i = 0; i < c->output_count; i++) {
      const word *words = s->locations[c->outputs[i]->slot].base;
      store_row(c->buffers[i] + at, previous[i] + at, words, run, row, changed[i], l->stride);
    }
  }
}

void circuit_run_patches(const circuit *c, const patch_run *runs, size_t count,
                         const word *const *previous, word *const *changed) {
  if (c->is_totalistic) {
    totalistic_job job = c->job;
    job.out = c->buffers[0];
    c->layout->kernels->totalistic_patches(&job, runs, count, previous[0], changed[0]);
    return;
  }
  schedule s;
  make_schedule(&s, c, NULL);
  for (size_t i = 0; i < count; i++) run_rows(&s, c, runs[i], previous, changed);
}
