#include "grid/storage/results.h"

#include <string.h>

#include "grid/storage/versions.h"

enum {
  MOST_RESULTS = 64,
  MOST_OF_ONE_WIRING = 8,
  MISSES_TO_START = 2,  // one to keep the outputs, and one to relate them
  MOST_INPUTS = 48,
  MOST_OUTPUTS = 32,
  MOST_KEPT_PLANES = 128,
  MOST_KEPT_BYTES = 128 << 20,
  FEW_PLANES = 3,  // may be kept whatever their size
  SAMPLES = 64,
  MOST_DIFFERING_SAMPLES = SAMPLES / 8,

  // Counted in evaluations
  FIRST_TRIAL = 16,
  LONGEST_TRIAL = 512,
  PAUSE_PER_TRIAL = 32,
};

// One plane of a circuit. An input is the index of an earlier plane, or MAX_PENDING plus that of a
// stored one. Whatever does not apply is 0, so that two can be compared as bytes.
typedef struct {
  uint8_t is_gate, is_output, table, output, input_count, in[GATE_INPUTS];
  stencil stencil;
} wire;

struct result {
  int wire_count, input_count, output_count;
  wire wires[MAX_PENDING];
  const word *inputs[MOST_INPUTS];  // only while it is being evaluated
  version versions[MOST_INPUTS];
  bool is_kept;  // if not, it has neither versions nor outputs
  bitplane *outputs[MOST_OUTPUTS];
  word sample[SAMPLES];
  uint64_t used_at;
  int misses;  // how often it has been replaced by an evaluation in full, since it was last updated
};

struct results {
  int trial;   // how many evaluations may gain nothing before a pause
  int credit;  // how many of those are left
  int pause;   // how many evaluations are still to go untracked
  uint64_t clock;
  size_t kept_planes;
  int count;
  result now, earlier[MOST_RESULTS];
  patch_set stale;
  patch_run *runs;
  word memory[];
};

// ---- The table ----

// If the runs to work out cost more than this, too little is gained.
static size_t most_cost(const layout *l) {
  return patch_count(l) * 3 / 4;
}

static size_t results_bytes(const layout *l) {
  size_t most_runs = most_cost(l) / LEAST_RUN_COST + 1;
  return sizeof(struct results) + patch_set_room(l) * sizeof(word) + most_runs * sizeof(patch_run);
}

// Leaves the entries alone, since most of their memory is never touched.
static struct results *results_start(layout *l) {
  struct results *all = l->results = pool_try_take(l->pool, results_bytes(l));
  if (!all) return NULL;
  memset(all, 0, offsetof(struct results, now));
  all->trial = all->credit = FIRST_TRIAL;
  all->stale = patch_set_in(l, all->memory);
  all->runs = (patch_run *)(all->memory + patch_set_room(l));
  return all;
}

static void release_outputs(layout *l, result *r) {
  if (!r->is_kept) return;
  for (int i = 0; i < r->output_count; i++) plane_release(l, r->outputs[i]);
  l->results->kept_planes -= (size_t)r->output_count;
  r->is_kept = false;
}

static void keep_outputs(const circuit *c, result *r, const result *now) {
  layout *l = c->layout;
  for (int i = 0; i < r->input_count; i++) r->versions[i] = version_of(l, now->inputs[i]);
  for (int i = 0; i < r->output_count; i++) {
    r->outputs[i] = plane_retain(c->outputs[i]);
    version_of(l, c->buffers[i]);
  }
  l->results->kept_planes += (size_t)r->output_count;
  r->is_kept = true;
}

void results_forget(layout *l) {
  if (!l->results) return;
  for (int i = 0; i < l->results->count; i++) release_outputs(l, &l->results->earlier[i]);
  l->results->count = 0;
}

void results_free(layout *l) {
  results_forget(l);
  if (l->results) pool_give_back(l->pool, l->results, results_bytes(l));
}

// ---- Describing a circuit ----

// Gives the index of a stored plane among the inputs, or MOST_INPUTS if there are too many.
static int add_input(result *r, const word *bits) {
  int i = 0;
  while (i < r->input_count && r->inputs[i] != bits) i++;
  if (i == r->input_count && i < MOST_INPUTS) r->inputs[r->input_count++] = bits;
  return i;
}

// `places` has the index of each earlier plane of the circuit, by its slot.
static bool add_wire(result *r, const bitplane *plane, const uint8_t *places) {
  wire *w = &r->wires[r->wire_count++];
  *w = plane->is_gate ? (wire){.is_gate = true, .table = plane->table}
                      : (wire){.output = plane->output, .stencil = plane->stencil};
  w->is_output = plane->owners > 0;
  w->input_count = plane->input_count;
  for (int i = 0; i < plane->input_count; i++) {
    const bitplane *in = plane->in[i];
    int input = in->bits ? add_input(r, in->bits) : 0;
    if (input == MOST_INPUTS) return false;
    w->in[i] = in->bits ? (uint8_t)(MAX_PENDING + input) : places[in->slot];
  }
  return true;
}

static bool describe(result *r, const circuit *c) {
  uint8_t places[MAX_PENDING];
  r->wire_count = r->input_count = 0;
  r->output_count = c->output_count;
  r->is_kept = false;
  r->misses = 0;
  for (int i = 0; i < c->count; i++) {
    if (!add_wire(r, c->planes[i], places)) return false;
    places[c->planes[i]->slot] = (uint8_t)i;
  }
  return c->output_count <= MOST_OUTPUTS;
}

static bool have_same_wiring(const result *a, const result *b) {
  return a->wire_count == b->wire_count &&
         memcmp(a->wires, b->wires, (size_t)a->wire_count * sizeof(wire)) == 0;
}

result *results_begin(const circuit *c) {
  layout *l = c->layout;
  struct results *all = l->results;
  if (!all && !(is_tracked(l) && (all = results_start(l)))) return NULL;
  if (all->pause > 0) {
    all->pause--;
    return NULL;
  }
  return describe(&all->now, c) ? &all->now : NULL;
}

// ---- Updating an earlier result ----

static result *find_related(const layout *l, const result *now) {
  struct results *all = l->results;
  result *best = NULL;
  int least = UNRELATED;
  for (result *r = all->earlier; r < all->earlier + all->count; r++) {
    if (!r->is_kept || !have_same_wiring(r, now)) continue;
    int distance = 0;
    for (int i = 0; i < r->input_count && distance < least; i++) {
      distance += version_distance(l, r->versions[i], header_of(l, now->inputs[i])->version);
    }
    if (distance < least) {
      best = r;
      least = distance;
    }
  }
  return best;
}

// Finds the patches in which the outputs may have changed, and lists their runs. False if there are
// too many.
static bool find_stale(const circuit *c, const result *then, const result *now, size_t *count) {
  layout *l = c->layout;
  struct results *all = l->results;
  patch_set_clear(&all->stale);
  for (int i = 0; i < now->input_count; i++) {
    add_changes_between(l, &all->stale, then->versions[i], version_of(l, now->inputs[i]));
  }
  size_t cost = 0, most = most_cost(l), runs = 0;
  for (patch_run run = {0}; patch_set_next_run(l, &all->stale, &run);) {
    if ((cost += circuit_run_cost(c, run)) > most) return false;
    all->runs[runs++] = run;
  }
  *count = runs;
  return true;
}

// An old output that nothing else holds becomes the top spare when it is released, and is then
// taken as its own copy. Any other stays alive while the circuit runs.
static void take_buffers(circuit *c, result *then, const word **previous) {
  layout *l = c->layout;
  for (int i = 0; i < c->output_count; i++) {
    previous[i] = then->outputs[i]->bits;
    c->outputs[i]->content = then->outputs[i]->content;
    plane_release(l, then->outputs[i]);
    c->buffers[i] = take_spare_copy(l, previous[i], &l->results->stale);
  }
  l->results->kept_planes -= (size_t)c->output_count;
}

// An output that turns out not to have changed keeps its old version.
static void run_stale(const circuit *c, const word *const *previous, size_t run_count) {
  layout *l = c->layout;
  const patch_set *stale = &l->results->stale;
  version bases[MOST_OUTPUTS];
  patch_set *changes[MOST_OUTPUTS];
  word *changed[MOST_OUTPUTS];
  for (int i = 0; i < c->output_count; i++) {
    bases[i] = version_of(l, c->buffers[i]);
    changes[i] = derive_version(l, c->buffers[i], bases[i]);
    changed[i] = changes[i]->bits;
  }
  circuit_run_patches(c, l->results->runs, run_count, previous, changed);
  for (int i = 0; i < c->output_count; i++) {
    if (patch_set_accept_marks(l, changes[i], stale)) {
      c->outputs[i]->content = UNKNOWN_CELLS;
    } else {
      header_of(l, c->buffers[i])->version = bases[i];
    }
  }
}

bool results_update(circuit *c, const result *now) {
  layout *l = c->layout;
  struct results *all = l->results;
  result *then = find_related(l, now);
  size_t run_count;
  if (!then || !find_stale(c, then, now, &run_count)) return false;
  const word *previous[MOST_OUTPUTS];
  take_buffers(c, then, previous);
  if (run_count > 0) run_stale(c, previous, run_count);
  keep_outputs(c, then, now);
  then->used_at = ++all->clock;
  then->misses = 0;
  if (all->credit < all->trial) all->credit++;
  l->pool->updated_circuits++;
  return true;
}

// ---- Learning from an evaluation in full ----

// Steps of the golden ratio spread the places evenly, whatever the length of a row.
static void take_sample(const layout *l, word *sample, const word *const *planes, int count) {
  for (uint32_t i = 0; i < SAMPLES; i++) {
    size_t at = (size_t)((uint64_t)(uint32_t)((i + 1) * 0x9E3779B9U) * l->words >> 32);
    sample[i] = 0;
    for (int k = 0; k < count; k++) sample[i] = sample[i] * 3 + planes[k][at];
  }
}

// A result that is being updated would soon differ from the sample that it started with.
static const word *sample_of(const layout *l, result *r) {
  const word *planes[MOST_OUTPUTS];
  for (int i = 0; r->is_kept && i < r->output_count; i++) planes[i] = r->outputs[i]->bits;
  if (r->is_kept) take_sample(l, r->sample, planes, r->output_count);
  return r->sample;
}

// Of those with much the same sample this takes the oldest, as a step uses its circuits in turn. Also
// counts all that have the same wiring.
static result *find_similar(const layout *l, const result *now, const word *sample, int *alike) {
  struct results *all = l->results;
  result *oldest = NULL;
  for (result *r = all->earlier; r < all->earlier + all->count; r++) {
    if (!have_same_wiring(r, now)) continue;
    ++*alike;
    if (oldest && oldest->used_at < r->used_at) continue;
    const word *other = sample_of(l, r);
    int differing = 0;
    for (int i = 0; i < SAMPLES; i++) differing += sample[i] != other[i];
    if (differing <= MOST_DIFFERING_SAMPLES) oldest = r;
  }
  return oldest;
}

// Copies `now` to a new entry, or else to the one that was used longest ago.
static result *add_entry(layout *l, const result *now) {
  struct results *all = l->results;
  result *entry = all->earlier;
  if (all->count < MOST_RESULTS) {
    entry += all->count++;
  } else {
    for (result *r = all->earlier; r < all->earlier + all->count; r++) {
      if (r->used_at < entry->used_at) entry = r;
    }
    release_outputs(l, entry);
  }
  *entry = *now;
  return entry;
}

static void relate_outputs(const circuit *c, const result *then) {
  layout *l = c->layout;
  for (int i = 0; i < c->output_count; i++) {
    const word *old = then->outputs[i]->bits;
    add_differing_patches(l, derive_version(l, c->buffers[i], version_of(l, old)), c->buffers[i],
                          old);
  }
}

static bool has_room_to_keep(const layout *l, int count) {
  size_t planes = l->results->kept_planes + (size_t)count;
  return planes <= FEW_PLANES ||
         (planes <= MOST_KEPT_PLANES && planes * l->plane_bytes <= MOST_KEPT_BYTES);
}

static void spend_credit(layout *l) {
  struct results *all = l->results;
  if (--all->credit > 0) return;
  results_forget(l);
  all->pause = all->trial * PAUSE_PER_TRIAL;
  if (all->trial < LONGEST_TRIAL) all->trial *= 2;
  all->credit = all->trial;
}

// An entry that keeps missing may be serving several places in a step, whose results are similar
// but whose inputs are unrelated. Then this place gets an entry of its own.
static result *replace_similar(const circuit *c, result *r, const result *now, int alike) {
  layout *l = c->layout;
  if (r->is_kept) relate_outputs(c, r);
  if (r->misses++ >= MISSES_TO_START && alike < MOST_OF_ONE_WIRING) {
    r->misses = 0;
    r = add_entry(l, now);
  }
  release_outputs(l, r);
  if (has_room_to_keep(l, c->output_count)) keep_outputs(c, r, now);
  return r;
}

// A circuit that is new costs no credit while there is room for it, so that a rule's set-up does
// not use up the trial.
void results_learn(const circuit *c, const result *now) {
  layout *l = c->layout;
  word sample[SAMPLES];
  take_sample(l, sample, (const word *const *)c->buffers, c->output_count);
  int alike = 0;
  result *r = find_similar(l, now, sample, &alike);
  r = r ? replace_similar(c, r, now, alike) : add_entry(l, now);
  memcpy(r->sample, sample, sizeof sample);
  r->used_at = ++l->results->clock;
  if (alike > 0 || l->results->count == MOST_RESULTS) spend_credit(l);
}
