// Evaluates pending planes (formula.h): from an earlier result where little has changed, and
// otherwise in full, on several threads if the pool has them.
#include <stdatomic.h>

#include "grid/storage/formula.h"
#include "grid/storage/results.h"
#include "grid/storage/threads.h"

enum {
  LONGEST_LONE_GATE = 2048,
  // Handing over less than this takes longer than it saves.
  LEAST_WORDS_PER_THREAD = 1 << 14,
};

typedef struct {
  const circuit *circuit;
  _Atomic slot_set found;
} shared_circuit;

static void run_part(void *context, int part, int parts) {
  shared_circuit *shared = context;
  size_t bands = band_count(shared->circuit->layout);
  size_t first = bands * (size_t)part / (size_t)parts;
  size_t end = bands * (size_t)(part + 1) / (size_t)parts;
  if (first < end) atomic_fetch_or(&shared->found, circuit_run_bands(shared->circuit, first, end));
}

static slot_set run_all_bands(const circuit *c) {
  const layout *l = c->layout;
  size_t parts = l->words / LEAST_WORDS_PER_THREAD;
  if (parts < 2) return circuit_run_bands(c, 0, band_count(l));
  shared_circuit shared = {.circuit = c};
  threads_share(l->pool, run_part, &shared, parts);
  return shared.found;
}

// One gate has no intermediate results, so it needs strips only to spare a large board from reading
// the whole plane of all ones.
static slot_set run_lone_gate(const circuit *c) {
  const layout *l = c->layout;
  const bitplane *gate = c->planes[0];
  const word *in[GATE_INPUTS];
  for (int i = 0; i < GATE_INPUTS; i++) in[i] = gate->in[i < gate->input_count ? i : 0]->bits;
  gate_kernel *kernel = l->kernels->gate[gate->table];
  return (slot_set)kernel(c->buffers[0], in[0], in[1], in[2], l->ones->bits, l->words)
         << gate->slot;
}

static void run_in_full(circuit *c) {
  layout *l = c->layout;
  for (int i = 0; i < c->output_count; i++) c->buffers[i] = take_spare_bits(l);
  bool is_lone_gate = c->count == 1 && c->planes[0]->is_gate && l->words <= LONGEST_LONE_GATE;
  slot_set found = is_lone_gate ? run_lone_gate(c) : run_all_bands(c);
  // The totalistic kernel does not tell which of the planes within it are empty.
  for (int i = c->is_totalistic ? c->count - 1 : 0; i < c->count; i++) {
    bitplane *plane = c->planes[i];
    if (!plane->is_gate && !c->is_totalistic) continue;
    plane->content = found >> plane->slot & 1 ? SOME_CELLS : NO_CELLS;
  }
}

// Dropping a formula reorders the pending list and frees planes, so that comes last.
static void store_outputs(const circuit *c) {
  layout *l = c->layout;
  for (int i = 0; i < c->output_count; i++) c->outputs[i]->bits = c->buffers[i];
  l->reserved -= (size_t)c->output_count;
  for (int i = 0; i < c->output_count; i++) plane_drop_formula(l, c->outputs[i]);
}

void planes_evaluate(layout *l, bitplane *const *planes, int count) {
  circuit c;
  circuit_gather(&c, l, planes, count);
  if (c.count == 0) return;
  const result *tracked = l->may_track ? results_begin(&c) : NULL;
  if (!tracked || !results_update(&c, tracked)) {
    run_in_full(&c);
    if (tracked) results_learn(&c, tracked);
  }
  store_outputs(&c);
}
