#include "sim/compiler/recorder.h"
#include "sim/compiler/replay.h"

// Limits on one tree, and on what a walk holds at once.
enum { MOST_TREE_BYTES = 2 << 20, MOST_DATA_BYTES = 64 << 10, MOST_REGISTER_CELLS = 1 << 23 };

static const char too_long[] = "makes too many calls", out_of_room[] = "has too many paths";

// ---- Growing the tree ----

static void *take(recorder *r, size_t size) {
  r->tree->bytes += size;
  return arena_take(&r->program->arena, r->engine->pool, size);
}

const void *recording_copy(recorder *r, const void *data, size_t size) {
  void *copy = take(r, size);
  return copy ? memcpy(copy, data, size) : NULL;
}

static node *add_node(recorder *r) {
  node *fresh = take(r, sizeof *fresh);
  if (!fresh) return NULL;
  *(r->first ? &r->last->next : &r->first) = fresh;
  r->tree->balance -= NODE_COST;
  return r->last = fresh;
}

static bool join_stretch(recorder *r) {
  ptrdiff_t taken =
      add_branch(r->parent, (branch){r->value, r->first}, &r->program->arena, r->engine->pool);
  r->tree->bytes += taken > 0 ? (size_t)taken : 0;
  r->first = NULL;
  return taken >= 0;
}

static void take_branch(recorder *r, branches *parent, int64_t value) {
  r->parent = parent;
  r->value = value;
  r->known = follow_branch(parent, value);
}

static void end_path(recorder *r, const ending *end) {
  if (r->known || !add_node(r)) return;
  r->last->ending = end;
  if (join_stretch(r) && end) r->tree->paths++;
}

// ---- Stopping ----

static void detach(recorder *r) {
  stop_watching(r);
  r->engine->recorder = NULL;
}

void cancel_recording(lua_State *L) {
  recorder *r = engine_of(L)->recorder;
  if (r) detach(r);
}

// The calls since the last branch would be made for nothing, so they are left out.
void abandon_recording(lua_State *L, recorder *r, const char *why) {
  bool has_seen_all = r->engine->recorder != r || is_watching(r);
  if (r->engine->recorder == r) detach(r);
  r->first = NULL;
  if (has_seen_all) end_path(r, NULL);
  explain(L, r, "obstacle", why);
}

void stop_recording(lua_State *L, const char *why) {
  recorder *r = engine_of(L)->recorder;
  if (r) abandon_recording(L, r, why);
}

// ---- Grids ----

static int layer_of(const recorder *r, const mg_grid *grid) {
  int layer = r->state->layer_count - 1;
  while (layer >= 0 && r->state->layers[layer] != grid) layer--;
  return layer;
}

// The newest comes first, since a grid that has been collected can leave its address to another.
static mg_grid *register_or_layer(const recorder *r, const mg_grid *grid) {
  for (int i = r->register_count - 1; i >= 0; i--) {
    if (r->grid_of_register[i] == grid) return r->program->registers[i];
  }
  int layer = layer_of(r, grid);
  return layer < 0 ? NULL : &r->program->layers[layer];
}

static bool is_among_locals(lua_State *L, const mg_grid *grid) {
  int top = lua_gettop(L);
  bool is_found = false;
  push_recording_program(L);
  lua_getiuservalue(L, -1, INITIAL_LOCALS_VALUE);
  int objects = push_field(L, lua_gettop(L), "objects");
  for (lua_Integer i = 1; !is_found && lua_rawgeti(L, objects, i) != LUA_TNIL; i++, lua_pop(L, 1)) {
    const handle *h = to_handle(L, -1);
    is_found = h && &h->grid == grid;
  }
  lua_settop(L, top);
  return is_found;
}

// A grid among the locals is read where it is: it lasts as long as the program, and a walk counts
// only if the locals are unchanged.
const mg_grid *recorded_grid(lua_State *L, const recorder *r, const mg_grid *grid) {
  const mg_grid *place = register_or_layer(r, grid);
  return place ? place : lua_checkstack(L, LUA_MINSTACK) && is_among_locals(L, grid) ? grid : NULL;
}

// Paths number their registers alike as far as they are the same, and share them beyond that.
static mg_grid *new_register(recorder *r, const mg_grid *grid) {
  program *p = r->program;
  if (r->register_count == MAX_REGISTERS) return NULL;
  if (r->register_count == p->register_count) {
    p->registers[p->register_count] = take(r, sizeof(mg_grid));
    if (!p->registers[p->register_count]) return NULL;
    p->register_count++;
  }
  r->grid_of_register[r->register_count] = grid;
  return p->registers[r->register_count++];
}

// Gives NULL, or why the grid cannot be written by a walk.
static const char *place_output(recorder *r, mg_grid *grid, mg_grid **place) {
  if (grid_is_vacant(grid)) return (*place = new_register(r, grid)) ? NULL : too_long;
  int layer = layer_of(r, grid);
  if (layer >= 0) r->ending.written_layers |= (uint32_t)1 << layer;
  return (*place = register_or_layer(r, grid)) ? NULL : "changes a grid that it keeps in a local";
}

static const char *place_grids(lua_State *L, recorder *r, call *c, mg_grid **more) {
  if (c->more_count > 1 + MG_MAX_CARRY) return "gives a primitive too many grids";
  const char *problem = NULL;
  for (int i = 0; i < CALL_INPUTS; i++) {
    if (c->in[i] && !(c->in[i] = recorded_grid(L, r, c->in[i])))
      problem = "uses a grid from outside";
  }
  if (c->out && !problem) problem = place_output(r, c->out, &c->out);
  for (int i = 0; i < c->more_count && !problem; i++)
    problem = place_output(r, c->more[i], &more[i]);
  c->more = c->more_count > 0 ? more : NULL;
  return problem;
}

static bool note_result(recorder *r, const mg_grid *grid) {
  if (!grid || !grid->is_large) return true;
  r->ending.has_large_grids = true;
  r->register_cells += cell_count(grid->layout);
  return r->register_cells <= MOST_REGISTER_CELLS;
}

// ---- Calls ----

static bool keep_data(recorder *r, call *c) {
  bool is_kept = true;
  for (int i = 0; is_kept && i < 2; i++) {
    if (!c->data[i]) continue;
    is_kept = c->data_size[i] <= MOST_DATA_BYTES &&
              (c->data[i] = recording_copy(r, c->data[i], c->data_size[i]));
  }
  size_t size = (size_t)c->more_count * sizeof(mg_grid *);
  return is_kept && (!c->more || (c->more = recording_copy(r, c->more, size)));
}

// Adds a call whose grids are those of the walk, unless the tree has it already.
static void append(lua_State *L, recorder *r, call *c, int64_t seen) {
  node *at = r->known;
  if (!is_watching(r) || (at && at->call.run != c->run)) {
    detach(r);
    return;
  }
  if (!at) {
    if (r->tree->bytes > MOST_TREE_BYTES || !keep_data(r, c) || !(at = add_node(r))) {
      abandon_recording(L, r, out_of_room);
      return;
    }
    at->call = *c;
    if (c->is_seen && !join_stretch(r)) detach(r);
  }
  bool was_known = r->known != NULL;
  c->is_seen ? take_branch(r, &at->branches, seen) : (void)(r->known = was_known ? at->next : NULL);
  if (was_known && !r->known) explain(L, r, "variety", "sees too many different values");
}

static mg_status record_call(lua_State *L, const call *c, int64_t *seen) {
  engine *e = engine_of(L);
  recorder *r = e->recorder;
  int64_t serial = r->serial;
  call placed = *c;
  mg_grid *more[2 + MG_MAX_CARRY];  // a verb has up to two results, besides its layers
  const char *problem = place_grids(L, r, &placed, more);
  call_context x = {.pool = e->pool, .random = e->context.random};
  mg_status status = c->run(c, &x);
  *seen = x.seen;
  // Running it may have run a finalizer, which can do anything.
  if (e->recorder != r || r->serial != serial) return status;
  if (status != MG_OK) problem = "fails";
  if (!note_result(r, c->out) && !problem) problem = too_long;
  problem ? abandon_recording(L, r, problem) : append(L, r, &placed, x.seen);
  return status;
}

// ---- What a hook reads of its sim, and does to it ----

// A walk starts with the move as what has been seen.
static mg_status read_move(const call *c, call_context *x) {
  (void)c, (void)x;
  return MG_OK;
}

static mg_status read_tick(const call *c, call_context *x) {
  (void)c;
  x->state->readings->clock = true;
  x->seen = x->state->progress.tick;
  return MG_OK;
}

// Always follows read_tick.
static mg_status read_last_change(const call *c, call_context *x) {
  (void)c;
  x->seen = x->state->progress.last_change;
  return MG_OK;
}

static mg_status read_turns(const call *c, call_context *x) {
  (void)c;
  x->state->readings->turns = true;
  x->seen = x->state->progress.turns;
  return MG_OK;
}

static mg_status read_counter(const call *c, call_context *x) {
  x->state->readings->counters |= (uint64_t)1 << c->number[0];
  x->seen = x->state->counters[c->number[0]];
  return MG_OK;
}

static void record_reading(lua_State *L, call_runner *read, int index, int64_t seen) {
  recorder *r = engine_of(L)->recorder;
  if (r) append(L, r, &(call){read, .number = {index}, .is_seen = true}, seen);
}

void record_move(lua_State *L, int64_t key) {
  record_reading(L, read_move, 0, key);
}

void record_clock(lua_State *L) {
  recorder *r = engine_of(L)->recorder;
  if (!r) return;
  const progress *now = &r->state->progress;
  r->ending.reads_clock = true;
  record_reading(L, read_tick, 0, now->tick);
  record_reading(L, read_last_change, 0, now->last_change);
}

void record_turns(lua_State *L) {
  recorder *r = engine_of(L)->recorder;
  if (r) record_reading(L, read_turns, 0, r->state->progress.turns);
}

static counter_change *change_of(recorder *r, int index) {
  int place = 0;
  while (place < r->ending.change_count && r->changes[place].index != index) place++;
  if (place == r->ending.change_count)
    r->changes[r->ending.change_count++] = (counter_change){.index = index};
  return &r->changes[place];
}

// A walk counts only at its end, so its branch is on what the counter was at the start.
void record_counter(lua_State *L, int index) {
  recorder *r = engine_of(L)->recorder;
  if (!r) return;
  r->ending.counters_read |= (uint64_t)1 << index;
  record_reading(L, read_counter, index, r->state->counters[index] - change_of(r, index)->total);
}

void record_count(lua_State *L, int index, int64_t amount) {
  recorder *r = engine_of(L)->recorder;
  if (!r || amount == 0) return;
  counter_change *change = change_of(r, index);
  if (__builtin_add_overflow(change->total, amount, &change->total)) {
    abandon_recording(L, r, "counts past 64 bits");
    return;
  }
  if (change->total < change->least) change->least = change->total;
  if (change->total > change->most) change->most = change->total;
}

// ---- Beginning and ending ----

static recorder *recorder_of(program *p, engine *e) {
  if (!p->registers)
    p->registers = arena_take(&p->arena, e->pool, MAX_REGISTERS * sizeof(mg_grid *));
  if (p->registers && !p->recorder) p->recorder = arena_take(&p->arena, e->pool, sizeof(recorder));
  return p->recorder;
}

recording begin_recording(lua_State *L, int program_at, hook_id hook, state *s, int64_t root) {
  engine *e = engine_of(L);
  program *p = lua_touserdata(L, program_at);
  hook_tree *tree = &p->trees[hook];
  recorder *r = tree->bytes <= MOST_TREE_BYTES ? recorder_of(p, e) : NULL;
  if (!r) return (recording){0};
  tree->balance -= RECORDING_COST;
  r->serial++;
  r->root = root;
  r->engine = e;
  r->program = p;
  r->hook = hook;
  r->tree = tree;
  r->state = s;
  r->first = NULL;
  r->ending = (ending){.has_large_grids = s->layers[0]->is_large};
  r->register_count = 0;
  r->register_cells = 0;
  start_watching(L, program_at, r);
  take_branch(r, &tree->roots, root);
  e->recorder = r;
  e->record_call = record_call;
  return (recording){r, r->serial};
}

bool end_calls(lua_State *L, recording which) {
  recorder *r = which.recorder;
  if (!r || engine_of(L)->recorder != r || r->serial != which.serial) return false;
  bool has_seen_all = is_watching(r);
  detach(r);
  return has_seen_all;
}

static bool is_plain(const recorder *r) {
  const ending *end = &r->ending;
  return !end->has_large_grids && !end->outcome && !end->counters_read && !end->reads_clock &&
         (end->stops || root_value(r->tree, r->state) == r->root);
}

void finish_recording(lua_State *L, recorder *r, const void *result, size_t size, int32_t outcome) {
  ending *end = &r->ending;
  end->register_count = r->register_count;
  end->stops = r->state->progress.stopped;
  end->outcome = outcome;
  end->is_plain = is_plain(r);
  r->tree->is_plain &= end->is_plain || end->stops;
  end->changes = recording_copy(r, r->changes, (size_t)end->change_count * sizeof *r->changes);
  end->result = recording_copy(r, result, size);
  const ending *kept = end->changes && end->result ? recording_copy(r, end, sizeof *end) : NULL;
  kept ? end_path(r, kept) : abandon_recording(L, r, out_of_room);
}
