// Taking one step in Lua, and finding out what it did to the sim's Lua objects. Two things depend
// on that: whether the step changed anything, and whether it stored a grid that was lent to it
// (engine.h).
//
// Small vars are compared with their record after each step. Large ones are ignored for as long as
// each step changes something that is cheap to see: a layer, or a number directly in the vars. At
// the first step that does not, the run is replayed from its checkpoint to get the vars from before
// it.
//
// The rule's locals never keep a run going. They are looked through only when enough lent grids are
// waiting to make that worth while, so a large table in a local costs a step nothing.
#include "sim/stepper/hooks.h"

// Costs, in the time that it takes to compare a slot of a record.
enum {
  HANDLE_COST = 8,
  CAPTURE_COST = 1000,
  CELLS_PER_SLOT = 2048,
  HANDLES_IN_A_STEP = 16,
  FAR_LESS = 16
};

// What a grid of the board's size costs if it is left to the collector.
static lua_Integer grid_cost(const stepper *r) {
  const mg_grid *board = r->state->layers[0];
  return HANDLE_COST + (lua_Integer)mg_rows(board) * mg_cols(board) / CELLS_PER_SLOT;
}

static int push_record(const stepper *r, int value) {
  lua_getiuservalue(r->L, STATE, value);
  return lua_gettop(r->L);
}

static bool costs_more_than(const stepper *r, int value, int handles) {
  lua_Integer size = objects_size(r->L, push_record(r, value));
  lua_pop(r->L, 1);
  return size > handles * grid_cost(r);
}

static bool is_opaque(const stepper *r, int value) {
  bool found = objects_are_opaque(r->L, push_record(r, value));
  lua_pop(r->L, 1);
  return found;
}

// Gives whether the objects had changed. Any lent grid in them is now marked as kept.
static bool update(const stepper *r, int value, int flags) {
  if (r->engine->lent_count > 0) flags |= KEEP_DEPARTED;
  bool changed = objects_update(r->L, push_record(r, value), flags);
  lua_pop(r->L, 1);
  return changed;
}

// ---- The rule's locals ----

static void update_locals(stepper *r) {
  object_watch *watch = &r->run.watch;
  bool changed = update(r, LOCALS_VALUE, watch->locals_changed ? 0 : NAME_DIFFERENCE);
  watch->locals_changed |= changed && watch->knows_locals;
  watch->knows_locals = true;
}

void push_changed_local(stepper *r) {
  if (r->state->has_locals && r->run.watch.has_started) update_locals(r);
  if (!r->run.watch.locals_changed) {
    lua_pushnil(r->L);
    return;
  }
  lua_getfield(r->L, push_record(r, LOCALS_VALUE), "difference");
  lua_remove(r->L, -2);
}

// Catches up with whatever has happened to the sim's objects since its last run.
static void watch_objects(stepper *r) {
  const state *s = r->state;
  r->run.watch.has_started = true;
  if (s->has_vars) update(r, VARS_VALUE, 0);
  if (!s->has_locals || (r->task.is_unattended && r->engine->context.is_quiet)) return;
  if (r->run.open_ended || !costs_more_than(r, LOCALS_VALUE, HANDLES_IN_A_STEP)) update_locals(r);
}

// ---- Lent grids ----

// Whether looking through the locals costs less than leaving the lent grids to the collector. While
// there are few of those, it can wait until it costs far less.
static bool is_worth_looking(const stepper *r) {
  int lent = r->engine->lent_count;
  // Locals that have changed will probably have to be captured anew.
  if (r->run.watch.locals_changed) lent -= (int)(CAPTURE_COST / grid_cost(r));
  lua_Integer size = objects_size(r->L, push_record(r, LOCALS_VALUE));
  lua_pop(r->L, 1);
  return size * (r->engine->lent_count < FEW_LENT ? FAR_LESS : 1) <= lent * grid_cost(r);
}

// A table can be given a grid and then leave the sim, while the program around still holds it. Only
// a record that was made earlier in this run is sure to list every such table.
static bool mark_kept_in_locals(stepper *r) {
  bool was_known = r->run.watch.knows_locals || r->task.is_unattended;
  update_locals(r);
  return was_known && !is_opaque(r, LOCALS_VALUE);
}

// Takes the lent grids back if all that were stored are marked, or waits, or gives them up.
static void settle_loans(stepper *r, bool has_read_outside) {
  const state *s = r->state;
  engine *e = r->engine;
  bool are_marked =
      !has_read_outside && !r->run.watch.ignores_vars && !(s->has_vars && is_opaque(r, VARS_VALUE));
  if (are_marked && s->has_locals) {
    bool looks = is_worth_looking(r);
    if (!looks && e->lent_count < LENT_ROOM) return;
    are_marked = looks && mark_kept_in_locals(r);
  }
  are_marked ? engine_take_back(r->L, e) : engine_write_off(r->L, e);
  // A lent grid has more room than others, so this is the moment to notice the kept ones piling up.
  if (s->has_objects) engine_pace(r->L, e);
}

void settle_other_loans(stepper *r) {
  int lent = r->engine->lent_count;
  if (lent == 0 || !r->task.is_unattended || !r->task.is_outermost) return;
  if (r->state->has_objects && lent < FEW_LENT && !r->state->layers[0]->layout->defers) return;
  if (r->state->has_vars && costs_more_than(r, VARS_VALUE, lent)) {
    if (lent == LENT_ROOM) engine_write_off(r->L, r->engine);
    return;
  }
  if (r->state->has_vars) update(r, VARS_VALUE, 0);
  settle_loans(r, false);
}

// ---- A step ----

bool step_in_lua(stepper *r, const attempt *a) {
  state *s = r->state;
  engine *e = r->engine;
  if (!r->run.watch.has_started) watch_objects(r);
  snapshot_take(&r->before_step, s);
  uint64_t outside_reads = e->outside_reads;
  recorder *recorded = call_in_lua(r, STEP_HOOK, a, 0, 1);
  check_not_grid(r, STEP_HOOK, -1);
  lua_pop(r->L, 1);
  finish_hook(r, recorded, "", 0);
  bool has_read_outside = e->outside_reads != outside_reads;
  if (has_read_outside) s->outside_read_at = s->progress.tick;

  bool changed = s->has_vars && !r->run.watch.ignores_vars && update(r, VARS_VALUE, 0);
  if (r->task.is_outermost && e->lent_count > 0) settle_loans(r, has_read_outside);
  // With the temporaries gone, only the layers' planes are left to be stored.
  for (int i = 0; i < s->layer_count; i++) grid_evaluate_and_trim(s->layers[i]);
  return changed || !layers_match(&r->before_step, s);
}

// ---- Large vars ----

bool has_large_vars(const stepper *r) {
  return r->may_replay && r->state->has_vars && costs_more_than(r, VARS_VALUE, HANDLES_IN_A_STEP);
}

bool update_fingerprint(stepper *r) {
  lua_State *L = r->L;
  int top = lua_gettop(L), view = push_field(L, push_record(r, VARS_VALUE), "view");
  uint64_t old = r->run.watch.fingerprint;
  r->run.watch.fingerprint = table_fingerprint(L, push_field(L, view, "root"));
  lua_settop(L, top);
  return r->run.watch.fingerprint != old;
}

void ignore_vars_if_large(stepper *r) {
  if (r->run.is_in_pieces || !has_large_vars(r)) return;
  lua_getiuservalue(r->L, STEPPER, CHECKPOINT_RECORD);
  bool can_restore = !objects_are_opaque(r->L, lua_gettop(r->L));
  lua_pop(r->L, 1);
  if (!can_restore) {
    stop_ignoring_vars(r);
    return;
  }
  r->run.watch.ignores_vars = true;
  update_fingerprint(r);
}

void stop_ignoring_vars(stepper *r) {
  if (r->run.watch.ignores_vars) update(r, VARS_VALUE, 0);
  r->run.watch.ignores_vars = false;
}
