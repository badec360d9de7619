// Building formulas. evaluate.c runs them.
#include "grid/storage/formula.h"

// A truth table has a bit for each of the eight combinations of a gate's inputs.
enum { ALWAYS = 0xFF };

static const unsigned input_tables[GATE_INPUTS] = {GATE_A, GATE_B, GATE_C};

typedef struct {
  unsigned table;
  int count;
  bitplane *in[GATE_INPUTS];
} gate;

// ---- Truth tables ----

static inline unsigned choose(unsigned condition, unsigned yes, unsigned no) {
  return no ^ (condition & (yes ^ no));
}

// The table of a gate whose inputs have the tables `in`.
static inline unsigned compose(unsigned table, const unsigned in[GATE_INPUTS]) {
  // Widens each bit of the table to a byte, then halves the candidates by one input at a time.
  const uint64_t bytes = 0x0101010101010101;
  uint64_t cases = ((table * bytes & 0x8040201008040201) + 0x7F * bytes) >> 7 & bytes;
  cases *= ALWAYS;
  unsigned rest = choose(in[0] * (unsigned)bytes, (unsigned)(cases >> 32), (unsigned)cases);
  rest = choose(in[1] * 0x0101, rest >> 16, rest);
  return choose(in[2], rest >> 8, rest) & ALWAYS;
}

static inline bool depends_on(unsigned table, int input) {
  return ((table << (4 >> input)) ^ table) & input_tables[input];
}

// ---- Merging gates ----

// Makes `plane` an input of `g`, unless it is one already or is constant. `*table` becomes the
// truth table of `plane` in terms of the inputs of `g`. False if `g` would need a fourth input.
static inline bool add_input(gate *g, bitplane *plane, unsigned *table) {
  if (plane->content <= ALL_CELLS) {
    *table = plane->content == ALL_CELLS ? ALWAYS : 0;
    return true;
  }
  int i = 0;
  while (i < g->count && g->in[i] != plane) i++;
  if (i == GATE_INPUTS) return false;
  if (i == g->count) g->in[g->count++] = plane;
  *table = input_tables[i];
  return true;
}

// The same for a pending gate, which is replaced by its own inputs.
static inline bool add_inputs_of(gate *g, const bitplane *plane, unsigned *table) {
  unsigned tables[GATE_INPUTS] = {0};
  for (int i = 0; i < plane->input_count; i++) {
    if (!add_input(g, plane->in[i], &tables[i])) return false;
  }
  *table = compose(plane->table, tables);
  return true;
}

// `inlined` has a bit for each of `in` that is to be replaced by its inputs.
static inline bool try_merge(gate *g, unsigned table, bitplane *const *in, unsigned inlined) {
  unsigned tables[GATE_INPUTS];
  g->count = 0;
  for (int i = 0; i < GATE_INPUTS; i++) {
    if (!(inlined >> i & 1 ? add_inputs_of(g, in[i], &tables[i])
                           : add_input(g, in[i], &tables[i]))) {
      return false;
    }
  }
  g->table = compose(table, tables);
  return true;
}

static void drop_unused_inputs(gate *g) {
  unsigned tables[GATE_INPUTS] = {0};
  int kept = 0;
  for (int i = 0; i < GATE_INPUTS && i < g->count; i++) {
    if (!depends_on(g->table, i)) continue;
    tables[i] = input_tables[kept];
    g->in[kept++] = g->in[i];
  }
  if (kept < g->count) g->table = compose(g->table, tables);
  g->count = kept;
}

// Builds the gate, replacing as many pending gates among its inputs by their own inputs as three
// inputs allow. It tries all of them first and then each subset; replacing none always succeeds.
static void merge(gate *g, unsigned table, bitplane *const *in) {
  unsigned pending = 0;
  for (int i = 0; i < GATE_INPUTS; i++) pending |= (unsigned)(!in[i]->bits && in[i]->is_gate) << i;
  for (unsigned inlined = pending; !try_merge(g, table, in, inlined);) {
    inlined = (inlined - 1) & pending;
  }
  drop_unused_inputs(g);
}

// ---- Pending planes ----

static void evaluate_all(layout *l) {
  bitplane *owned[MAX_PENDING];
  int count = 0;
  for (int i = 0; i < l->pending_count; i++) {
    if (l->pending[i]->owners > 0) owned[count++] = l->pending[i];
  }
  planes_evaluate(l, owned, count);
}

// After this, one more plane can be made without allocating or evaluating. False when out of
// memory.
static inline bool make_room(layout *l) {
  bool has_spares = layout_ensure_spares(l);
  if (l->pending_count == MAX_PENDING) evaluate_all(l);
  return has_spares;
}

static bitplane *pending_new(layout *l, bitplane *const *in, int count) {
  bitplane *plane = take_spare_plane(l);
  l->reserved++;
  plane->slot = (uint8_t)l->pending_count;
  l->pending[l->pending_count++] = plane;
  plane->input_count = (uint8_t)count;
  for (int i = 0; i < count; i++) (plane->in[i] = in[i])->readers++;
  return plane;
}

// Like plane_retain, for a plane that may have no owner. A pending plane that gains its first owner
// may have to be stored, so a buffer is reserved for it.
static bitplane *retain_input(layout *l, bitplane *plane) {
  if (plane->owners == 0 && !plane->bits) {
    l->reserved++;
    l->pool->in_use += l->plane_bytes;
  }
  return plane_retain(plane);
}

static bool is_same_gate(const bitplane *plane, const gate *g) {
  if (plane->table != g->table || !plane->is_gate || plane->input_count != g->count) return false;
  int alike = 0;
  while (alike < g->count && plane->in[alike] == g->in[alike]) alike++;
  return alike == g->count;
}

static bitplane *defer_gate(layout *l, const gate *g) {
  for (int i = 0; i < l->pending_count; i++) {
    if (is_same_gate(l->pending[i], g)) return retain_input(l, l->pending[i]);
  }
  bitplane *plane = pending_new(l, g->in, g->count);
  plane->is_gate = true;
  plane->table = (uint8_t)g->table;
  return plane;
}

// ---- Gates and stencils ----

static inline bitplane *run_gate(layout *l, unsigned table, const bitplane *a, const bitplane *b,
                                 const bitplane *c) {
  bitplane *out = take_spare_plane(l);
  out->bits = take_spare_bits(l);
  bool any = l->kernels->gate[table](out->bits, a->bits, b->bits, c->bits, l->ones->bits, l->words);
  out->content = any ? SOME_CELLS : NO_CELLS;
  return out;
}

__attribute__((noinline)) static bitplane *merged_gate(layout *l, unsigned table,
                                                       bitplane *const *in) {
  gate g;
  merge(&g, table, in);
  if (g.count == 0) return plane_retain(g.table ? l->ones : l->zero);
  return g.table == GATE_A ? retain_input(l, g.in[0]) : defer_gate(l, &g);
}

// Not inlined, so that plane_gate has no registers to save for a gate that needs no work.
__attribute__((noinline)) static bitplane *new_gate(layout *l, unsigned table, bitplane *a,
                                                    bitplane *b, bitplane *c) {
  if (!make_room(l)) return plane_retain(l->zero);
  return l->defers ? merged_gate(l, table, (bitplane *[]){a, b, c}) : run_gate(l, table, a, b, c);
}

// If `plane` is known to be all 0 or all 1, gives the table with that value put in for `input`.
static inline unsigned with_constant(unsigned table, const bitplane *plane, int input) {
  if (plane->content > ALL_CELLS) return table;
  int distance = 4 >> input;
  unsigned half = (plane->content == ALL_CELLS ? table >> distance : table) & ~input_tables[input];
  return half | half << distance;
}

// Many gates need no work once their constant inputs are put in, such as the digits of a number, a
// carry of 0 or an empty mask.
bitplane *plane_gate(layout *l, int table, bitplane *a, bitplane *b, bitplane *c) {
  unsigned left = with_constant(with_constant(with_constant(table & ALWAYS, a, 0), b, 1), c, 2);
  switch (left) {
    case 0: return plane_retain(l->zero);
    case ALWAYS: return plane_retain(l->ones);
    case GATE_A: return plane_retain(a);
    case GATE_B: return plane_retain(b);
    case GATE_C: return plane_retain(c);
    default: return new_gate(l, left, a, b, c);
  }
}

static bitplane *defer_stencil(layout *l, bitplane *source, stencil how, int output) {
  if (!make_room(l)) return plane_retain(l->zero);
  bitplane *plane = pending_new(l, &source, 1);
  plane->is_gate = false;
  plane->stencil = how;
  plane->output = (uint8_t)output;
  return plane;
}

static void run_stencil(layout *l, bitplane **out, const bitplane *source, stencil how) {
  word *bits[MAX_STENCIL_OUTPUTS];
  for (int i = 0; i < stencil_outputs(how); i++) {
    out[i] = plane_new(l);
    if (!out[i]) out[i] = plane_retain(l->zero);
    bits[i] = out[i]->bits;
  }
  if (l->pool->out_of_memory) return;
  l->kernels->stencil(bits, source->bits, how, l->ones->bits, l->stride, l->words);
}

void plane_stencil(layout *l, bitplane **out, bitplane *source, stencil how) {
  plane_bits(l, source);
  if (source->content != NO_CELLS && !l->defers) {
    run_stencil(l, out, source, how);
    return;
  }
  for (int i = 0; i < stencil_outputs(how); i++) {
    out[i] = source->content == NO_CELLS ? plane_retain(l->zero) : defer_stencil(l, source, how, i);
  }
}
