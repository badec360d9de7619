#include "grid/storage/results.h"

#include <string.h>

#include "grid/storage/samples.h"
#include "grid/storage/versions.h"

enum {
  MOST_RESULTS = 128,
  MOST_OF_ONE_WIRING = 8,
  MISSES_TO_START = 2,  // one to keep the outputs, and one to relate them
  MOST_DISTANT_USES = 16,
  MOST_INPUTS = 48,
  MOST_OUTPUTS = 32,
  MOST_KEPT_PLANES = 256,
  MOST_KEPT_BYTES = 128 << 20,
  FEW_PLANES = 3,  // may be kept whatever their size

  // Tracking pauses when its credit runs out. An evaluation in full costs some. If its results are
  // like earlier ones it costs little, as a long rule needs many of those to get going.
  MOST_CREDIT = 256,
  EARNED_BY_UPDATE = 2,
  COST_IF_SIMILAR = 1,
  COST_IF_DIFFERENT = 16,

  // Counted in evaluations
  FIRST_PAUSE = 512,
  LONGEST_PAUSE = 16384,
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
  const bitplane *inputs[MOST_INPUTS];  // only while it is being evaluated
  version versions[MOST_INPUTS];
  bool is_kept;  // if not, it has neither versions nor outputs
  bitplane *outputs[MOST_OUTPUTS];
  sample sample;
  uint64_t used_at;
  int misses;  // how often in a row its inputs have been distant or unrelated
};

struct results {
  int credit;
  int pause, next_pause;  // how many evaluations are still to go untracked, and will next time
  uint64_t clock;
  size_t kept_planes;
  int count;
  result now, earlier[MOST_RESULTS];
  patch_set stale;
  patch_run *runs;
  word memory[];
};

// ---- The table ----

static size_t results_bytes(const layout *l) {
  return sizeof(struct results) + patch_set_room(l) * sizeof(word) +
         most_patch_runs(l) * sizeof(patch_run);
}

static bool is_in_use(const struct results *all, const result *r) {
  return all->clock - r->used_at < MOST_RESULTS;
}

// Leaves the entries alone, since most of their memory is never touched.
static struct results *results_start(layout *l) {
  struct results *all = l->results = pool_try_take(l->pool, results_bytes(l));
  if (!all) return NULL;
  memset(all, 0, offsetof(struct results, now));
  all->credit = MOST_CREDIT;
  all->next_pause = FIRST_PAUSE;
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
  for (int i = 0; i < r->input_count; i++) r->versions[i] = version_of(l, now->inputs[i]->bits);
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
static int add_input(result *r, const bitplane *plane) {
  int i = 0;
  while (i < r->input_count && r->inputs[i] != plane) i++;
  if (i == r->input_count && i < MOST_INPUTS) r->inputs[r->input_count++] = plane;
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
    int input = in->bits ? add_input(r, in) : 0;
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

// An input may come from a primitive that tracks nothing, such as a flood. If it is nearly empty or
// nearly full, the work that follows can still be local.
static void relate_inputs(layout *l, const result *now) {
  const word *bases[] = {l->zero->bits, l->ones->bits};
  for (int i = 0; i < now->input_count; i++) {
    const bitplane *in = now->inputs[i];
    if (in == l->zero || in == l->ones || in->has_halo || has_version(l, in->bits)) continue;
    derive_from_similar(l, in->bits, bases, 2);
  }
}

result *results_begin(const circuit *c) {
  layout *l = c->layout;
  struct results *all = l->results;
  if (!all && !(is_tracked(l) && (all = results_start(l)))) return NULL;
  if (all->pause > 0) {
    all->pause--;
    return NULL;
  }
  if (!describe(&all->now, c)) return NULL;
  relate_inputs(l, &all->now);
  return &all->now;
}

// ---- Updating an earlier result ----

static int distance_of_inputs(const layout *l, const result *then, const result *now) {
  int distance = 0;
  for (int i = 0; i < now->input_count && distance < UNRELATED; i++) {
    distance += version_distance(l, then->versions[i], header_of(l, now->inputs[i]->bits)->version);
  }
  return distance;
}

// An entry that is often in use and yet always distant is serving several places in a step. It is
// then passed over, so that replace_similar gives this place an entry of its own.
static result *find_related(const layout *l, const result *now) {
  struct results *all = l->results;
  result *best = NULL;
  int least = UNRELATED;
  for (result *r = all->earlier; r < all->earlier + all->count; r++) {
    if (!r->is_kept || !have_same_wiring(r, now)) continue;
    int distance = distance_of_inputs(l, r, now);
    if (distance < least) {
      best = r;
      least = distance;
    }
  }
  if (!best) return NULL;
  bool is_shared = least >= DISTANT && is_in_use(all, best);
  best->misses = is_shared ? best->misses + 1 : 0;
  return best->misses > MOST_DISTANT_USES ? NULL : best;
}

// Finds the patches in which the outputs may have changed, and lists their runs. False if there are
// too many.
static bool find_stale(const circuit *c, const result *then, const result *now, size_t *count) {
  layout *l = c->layout;
  struct results *all = l->results;
  patch_set_clear(&all->stale);
  for (int i = 0; i < now->input_count; i++) {
    add_changes_between(l, &all->stale, then->versions[i], version_of(l, now->inputs[i]->bits));
  }
  return circuit_list_runs(c, &all->stale, all->runs, count);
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

// An output that turns out not to have changed keeps its old version, unless the history is soon
// to lose that.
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
    } else if (is_recent(l, bases[i])) {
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
  if (all->credit < MOST_CREDIT) all->credit += EARNED_BY_UPDATE;
  l->pool->updated_circuits++;
  return true;
}

// ---- Learning from an evaluation in full ----

// A result that is being updated would soon differ from the sample that it started with.
static const sample *sample_of(const layout *l, result *r) {
  const word *planes[MOST_OUTPUTS];
  for (int i = 0; r->is_kept && i < r->output_count; i++) planes[i] = r->outputs[i]->bits;
  if (r->is_kept) take_sample(l, &r->sample, planes, r->output_count);
  return &r->sample;
}

// Of those with much the same sample this takes the oldest, as a step uses its circuits in turn.
// Also counts all that have the same wiring.
static result *find_similar(const layout *l, const result *now, const sample *taken, int *alike) {
  struct results *all = l->results;
  result *oldest = NULL;
  for (result *r = all->earlier; r < all->earlier + all->count; r++) {
    if (!have_same_wiring(r, now)) continue;
    ++*alike;
    if (oldest && oldest->used_at < r->used_at) continue;
    if (are_similar(taken, sample_of(l, r))) oldest = r;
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

// Derives each output from the plane that it looks most like, if any: the empty or the full one, an
// input, or else its last value in `then`, which may be NULL. That order keeps the trees of
// versions few. A rule's next board may come from any of several circuits, and their results would
// not be related to each other if each were derived from its own last one.
static void relate_outputs(const circuit *c, const result *then, const result *now) {
  layout *l = c->layout;
  const word *bases[MOST_INPUTS + 3] = {l->zero->bits, l->ones->bits};
  int count = 2;
  for (int i = 0; i < now->input_count; i++) {
    if (!now->inputs[i]->has_halo) bases[count++] = now->inputs[i]->bits;
  }
  bool has_last = then && then->is_kept;
  for (int i = 0; i < c->output_count; i++) {
    if (has_last) bases[count] = then->outputs[i]->bits;
    derive_from_similar(l, c->buffers[i], bases, count + has_last);
  }
}

static bool has_room(const layout *l, int count) {
  size_t planes = l->results->kept_planes + (size_t)count;
  return planes <= FEW_PLANES ||
         (planes <= MOST_KEPT_PLANES && planes * l->plane_bytes <= MOST_KEPT_BYTES);
}

// Only results that have long been unused give way, or a step with too many would keep none of them
// until it came round again.
static bool make_room_to_keep(layout *l, int count) {
  struct results *all = l->results;
  while (!has_room(l, count)) {
    result *oldest = NULL;
    for (result *r = all->earlier; r < all->earlier + all->count; r++) {
      if (r->is_kept && (!oldest || r->used_at < oldest->used_at)) oldest = r;
    }
    if (!oldest || is_in_use(all, oldest)) return false;
    release_outputs(l, oldest);
  }
  return true;
}

static void spend_credit(layout *l, int cost) {
  struct results *all = l->results;
  if ((all->credit -= cost) > 0) return;
  results_forget(l);
  all->pause = all->next_pause;
  if (all->next_pause < LONGEST_PAUSE) all->next_pause *= 2;
  all->credit = MOST_CREDIT;
}

// An entry that keeps missing may be serving several places in a step, whose results are similar
// but whose inputs are unrelated. Then this place gets an entry of its own.
static result *replace_similar(const circuit *c, result *r, const result *now, int alike) {
  layout *l = c->layout;
  if (r->misses++ >= MISSES_TO_START) {
    r->misses = 0;
    if (alike < MOST_OF_ONE_WIRING) r = add_entry(l, now);
  }
  release_outputs(l, r);
  if (make_room_to_keep(l, c->output_count)) keep_outputs(c, r, now);
  return r;
}

// A circuit that is new costs no credit while there is room for it, so that a rule's set-up does
// not use that up.
void results_learn(const circuit *c, const result *now) {
  layout *l = c->layout;
  sample taken;
  take_sample(l, &taken, (const word *const *)c->buffers, c->output_count);
  int alike = 0;
  result *r = find_similar(l, now, &taken, &alike);
  relate_outputs(c, r, now);
  int cost = r ? COST_IF_SIMILAR : COST_IF_DIFFERENT;
  r = r ? replace_similar(c, r, now, alike) : add_entry(l, now);
  r->sample = taken;
  r->used_at = ++l->results->clock;
  if (alike > 0 || l->results->count == MOST_RESULTS) spend_credit(l, cost);
}
