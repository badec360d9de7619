// Runs of steps, and the stepper's methods for them: see core.Stepper in types/core.lua.
#include "sim/stepper/hooks.h"

// ---- One step ----

// Gives whether the step is seen to have changed layers or vars.
INLINE bool step_once(stepper *r) {
  state *s = r->state;
  progress *p = &s->progress;
  p->shown_phase = p->phase;
  show_phase(r->L, s, FIELDS);
  p->tick++;
  if (r->task.is_outermost) r->engine->tick = p->tick;
  s->stepping = true;
  attempt a;
  const ending *end = try_replay(r, STEP_HOOK, 0, &a);
  if (end) r->before_step.progress.random = p->random;
  if (end && end->counters_read) snapshot_take(&r->before_step, s);
  bool changed = end ? commit(r, end, true) : step_in_lua(r, &a);
  s->stepping = false;
  if (++p->phase == s->phases) p->phase = 0;
  return changed;
}

__attribute__((noinline)) static bool step_out_of_line(stepper *r) {
  return step_once(r);
}

// For vars that are being ignored (changes.c).
// Every step from the checkpoint to the one before this changed something.
static bool retake_step(stepper *r) {
  progress *p = &r->state->progress;
  int64_t tick = p->tick;
  bool was_quiet = r->engine->context.is_quiet;
  r->engine->context.is_quiet = true;
  lua_getiuservalue(r->L, STEPPER, CHECKPOINT_RECORD);
  state_restore(r->L, STATE, &r->checkpoint, lua_gettop(r->L), 0);
  lua_pop(r->L, 1);
  r->task.locals = LOCALS_UNKNOWN;
  while (p->tick < tick - 1) {
    step_out_of_line(r);
    p->last_change = p->tick;
  }
  stop_ignoring_vars(r);
  bool changed = step_out_of_line(r);
  r->engine->context.is_quiet = was_quiet;
  return changed;
}

// ---- The loop ----

INLINE bool has_settled(stepper *r, bool changed) {
  const state *s = r->state;
  bool quiet = !changed && generators_match(&r->before_step.progress.random, &s->progress.random) &&
               s->clock_read_at != s->progress.tick;
  r->run.quiet_steps = quiet ? r->run.quiet_steps + 1 : 0;
  return r->run.quiet_steps == s->phases;
}

// Only layers and vars keep a run going, which surprises a rule that waits for something else.
static void report_unrest(stepper *r) {
  const state *s = r->state;
  bool is_counting = false;
  for (int i = 0; i < s->counter_count; i++) {
    is_counting |= s->counter_uses[i].read_at == s->progress.tick &&
                   s->counters[i] != r->before_step.counters[i];
  }
  if ((!is_counting && !s->has_locals) || r->engine->context.is_quiet) return;
  lua_pushliteral(r->L, "settled");
  is_counting ? (void)lua_pushliteral(r->L, "a counter that it reads") : push_changed_local(r);
  lua_isnil(r->L, -1) ? lua_pop(r->L, 2) : report(r, 2);
}

// A step is searched only when the next is asked for, since a jump would change what its caller
// sees.
INLINE bool next_step(stepper *r) {
  run *now = &r->run;
  progress *p = &r->state->progress;
  bool is_due = now->search.has_checkpoint || p->tick == now->search.next_checkpoint;
  if (now->step_is_unsearched && is_due) search_for_cycle(r);
  now->has_ended = now->is_over || p->stopped || p->tick == now->last_tick;
  if (now->has_ended) return false;
  bool changed = step_once(r);
  if (now->watch.ignores_vars) changed = update_fingerprint(r) || changed || retake_step(r);
  if (changed) p->last_change = p->tick;
  now->is_over = now->open_ended && !p->stopped && has_settled(r, changed);
  if (now->is_over) report_unrest(r);
  now->step_is_unsearched = !now->is_over && !p->stopped;
  return true;
}

// ---- A streak of plain steps ----
//
// Most runs on a small board are a few steps with plain endings (tree.h), before the first
// checkpoint. No Lua runs between those, so what next_step checks for each is here checked once.

INLINE const node *root_of_streak(stepper *r, hook_tree *tree) {
  const state *s = r->state;
  if (!tree->is_plain || tree->balance < 0 || s->phases > 1 || s->progress.stopped) return NULL;
  if (r->run.is_over || r->run.search.has_checkpoint || r->run.watch.ignores_vars) return NULL;
  const node *root = follow_branch(&tree->roots, root_value(tree, s));
  return root && may_walk(r, STEP_HOOK) && has_initial_locals(r, tree) ? root : NULL;
}

// Stops before any step that needs more. Being short, a streak does not hold up an interrupt.
INLINE void take_streak(stepper *r) {
  program *compiled = r->program;
  hook_tree *tree = &compiled->trees[STEP_HOOK];
  state *s = r->state;
  progress *p = &s->progress;
  run *now = &r->run;
  int64_t last = now->search.next_checkpoint;
  if (now->last_tick < last) last = now->last_tick;
  const node *root =
      p->tick < last && last - p->tick <= FIRST_WINDOW ? root_of_streak(r, tree) : NULL;
  if (!root) return;
  copy_state(compiled, s);
  do {
    bool is_new;
    const ending *end = replay(compiled, root, s, 0, &is_new);
    if (end && !end->is_plain) discard_replay(compiled, end);
    if (!end || !end->is_plain) break;
    count_replay(tree);
    p->tick++;
    bool changed = commit_plain_replay(compiled, end, s);
    if (changed) p->last_change = p->tick;
    now->is_over = now->open_ended && !changed && !end->stops &&
                   generators_match(&compiled->random, &p->random);
    p->random = compiled->random;
    now->step_is_unsearched = !now->is_over && !end->stops;
  } while (now->step_is_unsearched && p->tick < last);
  if (r->task.is_outermost) r->engine->tick = p->tick;
  if (now->is_over) report_unrest(r);
}

// ---- Beginning and ending ----

INLINE bool has_cycle(const stepper *r) {
  return r->run.search.period > 0 && (r->run.open_ended || r->run.is_observed);
}

static void forget_record(lua_State *L, int self, int value) {
  lua_pushnil(L);
  lua_setiuservalue(L, self, value);
}

INLINE void take_origin(stepper *r) {
  const state *s = r->state;
  if (!s->has_vars && (!s->has_locals || r->task.locals == LOCALS_INITIAL)) {
    snapshot_take(&r->origin, s);
    r->origin_kind = PLAIN_ORIGIN;
  } else {
    state_capture(r->L, STATE, &r->origin);
    lua_setiuservalue(r->L, STEPPER, ORIGIN_RECORD);
    r->origin_kind = RECORDED_ORIGIN;
  }
}

INLINE void drop_origin(stepper *r, int self) {
  if (r->origin_kind == RECORDED_ORIGIN) forget_record(r->L, self, ORIGIN_RECORD);
  if (r->origin_kind != NO_ORIGIN) snapshot_release(&r->origin, r->layer_count);
  r->origin_kind = NO_ORIGIN;
}

INLINE void begin_run(stepper *r, int64_t count, bool is_observed) {
  state *s = r->state;
  bool open_ended = count == UNTIL_SETTLED;
  drop_origin(r, STEPPER);
  // Part by part, since for the whole GCC uses a string instruction that takes as long as a step.
  r->run.search = (cycle_search){0};
  r->run.watch = (object_watch){0};
  r->run.last_tick = open_ended ? INT64_MAX : s->progress.tick + count;
  r->run.open_ended = open_ended;
  r->run.is_observed = is_observed;
  r->run.is_in_pieces = r->run.is_over = r->run.has_ended = r->run.step_is_unsearched = false;
  r->run.quiet_steps = 0;
  s->clock_read_at = s->outside_read_at = s->cloned_at = 0;
  for (int i = 0; i < s->counter_count; i++, plane_by_plane()) s->counter_uses[i].read_at = 0;
  start_search(r);
  if ((open_ended || is_observed) && !r->task.is_unattended) take_origin(r);
}

// The origin outlives a run that has met a cycle.
inline void end_run(stepper *r, int self) {
  snapshot_release(&r->before_step, r->layer_count);
  if (r->checkpoint.layers[0].layout) {
    snapshot_release(&r->checkpoint, r->layer_count);
    forget_record(r->L, self, CHECKPOINT_RECORD);
  }
  if (!has_cycle(r)) drop_origin(r, self);
  r->run.has_ended = true;
  r->run.watch.ignores_vars = false;
  r->task.takes_steps = false;
}

INLINE void resume_run(stepper *r, bool may_jump) {
  r->task.takes_steps = true;
  r->task.hook = STEP_HOOK;
  r->may_jump = may_jump;
  if (r->task.is_outermost) r->engine->last_tick = r->run.open_ended ? 0 : r->run.last_tick;
}

INLINE bool finish_run(stepper *r) {
  end_run(r, STEPPER);
  r->task.never_settles = r->run.open_ended && has_cycle(r);
  return !r->task.never_settles;
}

bool run_steps(stepper *r, int64_t count) {
  if (!r->has_hook[STEP_HOOK]) return true;
  begin_run(r, count, false);
  resume_run(r, true);
  do {
    take_streak(r);
  } while (next_step(r));
  return finish_run(r);
}

// ---- A turn in pieces ----
//
// All that decides when such a turn ends is in `progress`, so a clone or a restored sim can take it
// up. The run is kept from step to step only to find a cycle, and only while nobody else has
// changed the sim.

static bool is_where_it_paused(const stepper *r) {
  const run *now = &r->run;
  return now->is_in_pieces && !now->has_ended &&
         r->before_step.progress.tick == r->state->progress.tick &&
         snapshot_matches(&r->before_step, r->state);
}

// The steps see `progress` as they would in a whole turn, and an error leaves the turn over.
static void resume_turn(stepper *r) {
  state *s = r->state;
  bool goes_on = is_where_it_paused(r), settles = s->steps_per_turn == UNTIL_SETTLED;
  int steps = s->progress.turn_steps;
  s->progress.in_turn = false;
  s->progress.turn_steps = 0;
  if (!goes_on) {
    begin_run(r, settles ? UNTIL_SETTLED : s->steps_per_turn - steps, false);
    r->run.is_in_pieces = true;
    r->run.quiet_steps = settles ? steps : 0;
  }
  r->run.watch.has_started = false;
  resume_run(r, false);
}

// Takes the next step of a turn that has one. Gives false as run_steps does.
static bool advance_turn(stepper *r) {
  const run *now = &r->run;
  progress *p = &r->state->progress;
  int steps = p->turn_steps;
  resume_turn(r);
  if (!next_step(r) || now->is_over || p->stopped || p->tick == now->last_tick) {
    return finish_run(r);
  }
  p->in_turn = true;
  p->turn_steps = now->open_ended ? now->quiet_steps : steps + 1;
  snapshot_take(&r->before_step, r->state);
  return true;
}

// The rest of a turn counts towards the steps, and is all that settling takes.
static void run_from_mid_turn(stepper *r, int64_t count) {
  for (; r->state->progress.in_turn && count != 0; count -= count > 0) {
    if (!advance_turn(r)) return;
  }
  if (count > 0) run_steps(r, count);
}

// ---- For Lua ----

static int64_t check_count(lua_State *L, const stepper *r) {
  if (!lua_toboolean(L, FIRST_ARGUMENT)) return UNTIL_SETTLED;
  return check_integer(L, FIRST_ARGUMENT, "the step count", 0, INT64_MAX - r->state->progress.tick);
}

// stepper:run(count)
static int run_task(lua_State *L) {
  stepper *r = stepper_of_task(L);
  int64_t count = check_count(L, r);
  r->state->progress.in_turn ? run_from_mid_turn(r, count) : (void)run_steps(r, count);
  if (!r->state->progress.has_outcome) return 0;
  lua_getfield(L, FIELDS, "outcome");
  return 1;
}

// stepper:begin(count)
static int begin_task(lua_State *L) {
  stepper *r = stepper_of_task(L);
  if (r->has_hook[STEP_HOOK]) begin_run(r, check_count(L, r), true);
  return 0;
}

// stepper:advance(only_one, may_jump)
static int advance_task(lua_State *L) {
  stepper *r = stepper_of_task(L);
  if (r->run.has_ended) return 0;
  bool only_one = lua_toboolean(L, FIRST_ARGUMENT);
  resume_run(r, !only_one || lua_toboolean(L, FIRST_ARGUMENT + 1));
  while (next_step(r) && !only_one) continue;
  if (r->run.has_ended) finish_run(r);
  lua_pushboolean(L, !r->run.has_ended);
  return 1;
}

// stepper:pause_turn() follows a move, and leaves its steps to stepper:run.
static int pause_turn_task(lua_State *L) {
  stepper *r = stepper_of_task(L);
  state *s = r->state;
  s->progress.in_turn = r->has_hook[STEP_HOOK] && s->steps_per_turn != 0 && !s->progress.stopped;
  r->run.is_in_pieces = false;
  return 0;
}

// Goes back to where the latest run began, which must have met a cycle. Gives whether it could.
static int rewind_task(lua_State *L) {
  stepper *r = stepper_of_task(L);
  if (r->origin_kind == NO_ORIGIN) return 0;
  if (r->origin_kind == PLAIN_ORIGIN && r->state->has_locals) {
    lua_getiuservalue(L, PROGRAM, INITIAL_LOCALS_VALUE);
  } else {
    lua_getiuservalue(L, STEPPER, ORIGIN_RECORD);
  }
  state_restore(L, STATE, &r->origin, lua_gettop(L), 0);
  lua_pushboolean(L, true);
  return 1;
}

// Gives the period of the cycle that the latest run met and a step within it, if the run was
// observed or had to settle.
static int cycle(lua_State *L) {
  const stepper *r = lua_touserdata(L, 1);
  if (!has_cycle(r)) return 0;
  lua_pushinteger(L, r->run.search.period);
  lua_pushinteger(L, r->run.search.inside);
  return 2;
}

const luaL_Reg step_tasks[] = {{"run", run_task},         {"begin", begin_task},
                               {"advance", advance_task}, {"pause_turn", pause_turn_task},
                               {"rewind", rewind_task},   {NULL, NULL}};
const luaL_Reg step_methods[] = {{"cycle", cycle}, {NULL, NULL}};
