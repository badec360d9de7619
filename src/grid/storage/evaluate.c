// Evaluates pending planes, running all their formulas over one strip of the board after another,
// so that intermediate results stay in cache. See formula.h.
#include "grid/storage/formula.h"
#include "grid/storage/totalistic.h"

enum {
  SHORTEST_STRIP = 64,
  LONGEST_STRIP = 256,
  SCRATCH_WORDS = (MAX_PENDING + 1) * SHORTEST_STRIP,
  BUSY_SCRATCH_WORDS = 2048,  // a third to a half of the first-level cache
  LONGEST_LONE_GATE = 2048,
};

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

typedef struct {
  layout *layout;
  uint64_t needed;  // a bit for each slot in the layout's pending list
  int count;
  bitplane *planes[MAX_PENDING];  // each after its inputs
  size_t strip;
  location locations[MAX_PENDING];  // by slot
  int operation_count;
  operation operations[MAX_PENDING];
} program;

static void add_needed(program *p, bitplane *plane) {
  if (plane->bits || p->needed >> plane->slot & 1) return;
  p->needed |= (uint64_t)1 << plane->slot;
  for (int i = 0; i < plane->input_count; i++) add_needed(p, plane->in[i]);
  p->planes[p->count++] = plane;
}

static size_t strip_length(const program *p) {
  size_t unowned = 1, length = LONGEST_STRIP;
  for (int i = 0; i < p->count; i++) unowned += p->planes[i]->owners == 0;
  while (length > SHORTEST_STRIP && length * unowned > BUSY_SCRATCH_WORDS) length /= 2;
  return length;
}

static location locate(const program *p, const bitplane *plane) {
  return plane->bits ? (location){plane->bits, SIZE_MAX} : p->locations[plane->slot];
}

static bool same_stencil(const bitplane *a, const bitplane *b) {
  return !a->is_gate && a->in[0] == b->in[0] && a->stencil.kind == b->stencil.kind &&
         a->stencil.rows == b->stencil.rows && a->stencil.cols == b->stencil.cols;
}

// One run of a stencil gives all its outputs. This finds an operation on the same stencil that so
// far discards the output that `plane` is.
static operation *find_sibling(program *p, const bitplane *plane, const word *discard) {
  for (operation *op = p->operations; op < p->operations + p->operation_count; op++) {
    if (same_stencil(op->plane, plane) && op->out[plane->output].base == discard) return op;
  }
  return NULL;
}

static void add_operation(program *p, const bitplane *plane, word *discard) {
  operation *op = plane->is_gate ? NULL : find_sibling(p, plane, discard);
  if (!op) {
    op = &p->operations[p->operation_count++];
    op->plane = plane;
    op->found = false;
    for (int i = 0; i < GATE_INPUTS; i++) {
      op->in[i] = locate(p, plane->in[i < plane->input_count ? i : 0]);
    }
    for (int i = 0; i < MAX_STENCIL_OUTPUTS; i++) op->out[i] = (location){discard, 0};
  }
  op->out[plane->is_gate ? 0 : plane->output] = p->locations[plane->slot];
}

// The first strip of `scratch` receives the stencil outputs that are discarded.
static void compile(program *p, word *scratch) {
  word *next = scratch;
  p->strip = strip_length(p);
  p->operation_count = 0;
  for (int i = 0; i < p->count; i++) {
    const bitplane *plane = p->planes[i];
    p->locations[plane->slot] = plane->owners > 0 ? (location){take_spare_bits(p->layout), SIZE_MAX}
                                                  : (location){next += p->strip, 0};
    add_operation(p, plane, scratch);
  }
}

static inline word *address(location at, size_t offset) {
  return at.base + (offset & at.offset_mask);
}

static inline void run_strip(program *p, size_t offset, size_t length, const word *inside) {
  const layout *l = p->layout;
  for (operation *op = p->operations; op < p->operations + p->operation_count; op++) {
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

// The plane of all ones repeats every BLOCK_WORDS rows, up to the padding at its end. So every
// strip but the last reads the start of that plane, which stays in cache.
static void run(program *p) {
  const layout *l = p->layout;
  size_t period = BLOCK_WORDS * l->stride, advance = p->strip % period, offset = 0;
  for (size_t phase = 0; offset + p->strip < l->words; offset += p->strip) {
    run_strip(p, offset, p->strip, l->ones->bits + phase);
    phase += advance;
    if (phase >= period) phase -= period;
  }
  run_strip(p, offset, l->words - offset, l->ones->bits + offset);
}

// Dropping a formula reorders the pending list and frees planes, so that comes last.
static void store_results(program *p) {
  layout *l = p->layout;
  for (const operation *op = p->operations; op < p->operations + p->operation_count; op++) {
    if (op->plane->is_gate)
      l->pending[op->plane->slot]->content = op->found ? SOME_CELLS : NO_CELLS;
  }
  int stored = 0;
  for (int i = 0; i < p->count; i++) {
    bitplane *plane = p->planes[i];
    if (plane->owners == 0) continue;
    plane->bits = p->locations[plane->slot].base;
    p->planes[stored++] = plane;
  }
  l->reserved -= (size_t)stored;
  for (int i = 0; i < stored; i++) plane_drop_formula(l, p->planes[i]);
}

static void store_result(layout *l, bitplane *plane, word *bits, bool any) {
  plane->bits = bits;
  plane->content = any ? SOME_CELLS : NO_CELLS;
  l->reserved--;
  plane_drop_formula(l, plane);
}

// One gate has no intermediate results, so it needs strips only to spare a large board from reading
// the whole plane of all ones.
static bool run_as_lone_gate(program *p) {
  layout *l = p->layout;
  bitplane *gate = p->planes[0];
  if (p->count > 1 || !gate->is_gate || l->words > LONGEST_LONE_GATE) return false;
  const word *in[GATE_INPUTS];
  for (int i = 0; i < GATE_INPUTS; i++) in[i] = gate->in[i < gate->input_count ? i : 0]->bits;
  word *out = take_spare_bits(l);
  store_result(l, gate, out,
               l->kernels->gate[gate->table](out, in[0], in[1], in[2], l->ones->bits, l->words));
  return true;
}

static bool run_as_totalistic(program *p) {
  layout *l = p->layout;
  totalistic_job job;
  if (!find_totalistic(l, p->planes, p->count, &job)) return false;
  job.out = take_spare_bits(l);
  store_result(l, p->planes[p->count - 1], job.out, l->kernels->totalistic(&job));
  return true;
}

void planes_evaluate(layout *l, bitplane *const *planes, int count) {
  program p;
  p.layout = l;
  p.needed = 0;
  p.count = 0;
  for (int i = 0; i < count; i++) add_needed(&p, planes[i]);
  if (p.count == 0 || run_as_lone_gate(&p) || run_as_totalistic(&p)) return;
  _Alignas(BLOCK_WORDS * sizeof(word)) word scratch[SCRATCH_WORDS];
  compile(&p, scratch);
  run(&p);
  store_results(&p);
}
