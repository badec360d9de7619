// The stepper's loop, and its methods: core.Stepper in types/core.lua.
#include "sim/stepper/stepper.h"

enum { SNAPSHOTS = 3 };

static void forget_record(lua_State *L, int self, int value) {
  lua_pushnil(L);
  lua_setiuservalue(L, self, value);
}

// Replaces the arguments, of which the stepper is the first, by what stepper.h expects on the
// stack.
static stepper *lay_out_stack(lua_State *L) {
  stepper *r = lua_touserdata(L, 1);
  r->L = L;
  lua_settop(L, 1);
  for (int index = STATE; index <= SIM; index++) lua_getiuservalue(L, STEPPER, index);
  if (r->state->phases > 1) lua_getiuservalue(L, STATE, FIELDS_VALUE);
  return r;
}

// ---- The loop ----

static bool has_settled(stepper *r, bool changed) {
  const state *s = r->state;
  bool quiet =
      !changed && random_matches(&r->before_step, s) && s->clock_read_at != s->progress.tick;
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
  if (!is_counting && !s->has_locals) return;
  lua_pushliteral(r->L, "settled");
  is_counting ? (void)lua_pushliteral(r->L, "a counter that it reads") : push_changed_local(r);
  lua_isnil(r->L, -1) ? lua_pop(r->L, 2) : report(r, 2);
}

// A step is searched only when the next is asked for, since a jump would change what its caller
// sees.
static bool next_step(stepper *r) {
  run *now = &r->run;
  progress *p = &r->state->progress;
  if (now->step_is_unsearched) search_for_cycle(r);
  now->has_ended = now->is_over || p->stopped || p->tick == now->last_tick;
  if (now->has_ended) return false;
  bool changed = take_step(r);
  if (changed) p->last_change = p->tick;
  now->is_over = now->open_ended && !p->stopped && has_settled(r, changed);
  if (now->is_over) report_unrest(r);
  now->step_is_unsearched = !now->is_over && !p->stopped;
  return true;
}

// Takes the stepper. Lua calls this, so that an error in a step can be caught.
static int take_steps(lua_State *L) {
  stepper *r = lay_out_stack(L);
  r->is_outermost = !r->engine->context.lending;
  if (r->is_outermost) r->engine->last_tick = r->run.open_ended ? 0 : r->run.last_tick;
  while (next_step(r) && !r->pauses) continue;
  return 0;
}

// ---- Methods, which only the runner calls ----

static bool has_cycle(const stepper *r) {
  return r->run.search.period > 0 && (r->run.open_ended || r->run.is_observed);
}

// Takes the stepper, a count or nil to settle, and whether the run is observed.
static stepper *begin_run(lua_State *L) {
  stepper *r = lua_touserdata(L, 1);
  const state *s = r->state;
  int64_t room = INT64_MAX - s->progress.tick;
  bool open_ended = !lua_toboolean(L, 2);
  int64_t count = open_ended ? room : check_integer(L, 2, "the step count", 0, room);
  if (has_cycle(r)) forget_record(L, 1, ORIGIN_RECORD);
  r->run = (run){.last_tick = s->progress.tick + count,
                 .open_ended = open_ended,
                 .is_observed = lua_toboolean(L, 3)};
  start_search(r);
  bool needs_origin = open_ended || r->run.is_observed;
  if (!s->has_objects) {
    if (needs_origin) snapshot_take(&r->origin, s);
    return r;
  }
  lay_out_stack(L);
  watch_objects(r);
  needs_origin ? state_capture(L, STATE, &r->origin) : lua_pushnil(L);
  lua_setiuservalue(L, STEPPER, ORIGIN_RECORD);
  return r;
}

// The origin outlives a run that has met a cycle.
static void end_run(lua_State *L, stepper *r) {
  snapshot_release(&r->before_step, r->layer_count);
  snapshot_release(&r->checkpoint, r->layer_count);
  if (!has_cycle(r)) snapshot_release(&r->origin, r->layer_count);
  r->run.has_ended = true;
  if (!r->state->has_objects) return;
  forget_record(L, 1, CHECKPOINT_RECORD);
  if (!has_cycle(r)) forget_record(L, 1, ORIGIN_RECORD);
}

static int push_outcome(lua_State *L, const stepper *r) {
  if (!r->state->progress.has_outcome) return 0;
  lua_getiuservalue(L, STEPPER, STATE);
  lua_getiuservalue(L, -1, FIELDS_VALUE);
  lua_pushnil(L);
  lua_getfield(L, -2, "outcome");
  return 2;
}

enum { LOOP_UPVALUE = SHARED_UPVALUES + 1 };

// Calls take_steps as a hook. core.Stepper says what this gives.
static int pull(lua_State *L, stepper *r, bool only_one, bool may_jump) {
  enum { HANDLER_AT = 2 };
  lua_settop(L, 1);
  lua_getiuservalue(L, 1, HANDLER);
  lua_pushvalue(L, lua_upvalueindex(LOOP_UPVALUE));
  lua_pushvalue(L, 1);
  r->pauses = only_one;
  r->may_jump = may_jump || !only_one;
  bool is_ok = call_as_hook(L, r->state, HANDLER_AT, 1) == LUA_OK;
  r->state->stepping = false;
  if (!r->engine->context.lending) engine_write_off(L, r->engine);
  bool goes_on = is_ok && !r->run.has_ended;
  if (!goes_on) end_run(L, r);
  if (is_ok && !goes_on && !(r->run.open_ended && has_cycle(r))) return push_outcome(L, r);
  lua_pushboolean(L, goes_on);
  lua_replace(L, HANDLER_AT);
  return is_ok ? 1 : 2;
}

// stepper:begin(count, is_observed)
static int begin(lua_State *L) {
  begin_run(L);
  return 0;
}

// stepper:advance(only_one, may_jump)
static int advance(lua_State *L) {
  stepper *r = lua_touserdata(L, 1);
  return r->run.has_ended ? 0 : pull(L, r, lua_toboolean(L, 2), lua_toboolean(L, 3));
}

// stepper:run(count, is_observed) begins, and advances to the end.
static int run_to_end(lua_State *L) {
  return pull(L, begin_run(L), false, true);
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

// Goes back to where the latest run began, which must have met a cycle. Gives what state:restore
// gives.
static int rewind_run(lua_State *L) {
  stepper *r = lay_out_stack(L);
  lua_getiuservalue(L, STEPPER, ORIGIN_RECORD);
  state_restore(L, STATE, &r->origin, lua_gettop(L), 0);
  lua_pushboolean(L, r->origin.has_vars);
  return 1;
}

static int close_stepper(lua_State *L) {
  stepper *r = lua_touserdata(L, 1);
  snapshot_release(&r->before_step, r->layer_count);
  snapshot_release(&r->checkpoint, r->layer_count);
  snapshot_release(&r->origin, r->layer_count);
  return 0;
}

static void fill_metatable(lua_State *L) {
  static const luaL_Reg methods[] = {{"begin", begin},
                                     {"cycle", cycle},
                                     {"rewind", rewind_run},
                                     {"__gc", close_stepper},
                                     {NULL, NULL}};
  engine_bind_methods(L, methods);
  static const luaL_Reg pulling[] = {{"advance", advance}, {"run", run_to_end}};
  for (size_t i = 0; i < sizeof pulling / sizeof *pulling; i++) {
    engine_push_closure(L, take_steps, 0);
    engine_push_closure(L, pulling[i].func, 1);
    lua_setfield(L, -2, pulling[i].name);
  }
}

// core.stepper(state, step, board, sim, handler, report, may_skip, may_replay)
static int core_stepper(lua_State *L) {
  state *s = check_state(L, 1);
  size_t arrays = snapshot_size(s);
  stepper *r = push_zeroed(L, sizeof *r + SNAPSHOTS * arrays, STEPPER_VALUES);
  r->engine = engine_of(L);
  r->state = s;
  r->run.has_ended = true;
  r->layer_count = s->layer_count;
  r->may_skip = lua_toboolean(L, REPORT);
  r->may_replay = lua_toboolean(L, REPORT + 1);
  snapshot *all[SNAPSHOTS] = {&r->before_step, &r->checkpoint, &r->origin};
  for (size_t i = 0; i < SNAPSHOTS; i++) snapshot_place(all[i], s, (char *)(r + 1) + i * arrays);
  for (int value = STATE; value <= REPORT; value++) {
    lua_pushvalue(L, value - STATE + 1);
    lua_setiuservalue(L, -2, value);
  }
  engine_set_metatable(L, "moongrid.stepper", fill_metatable);
  return 1;
}

const luaL_Reg stepper_functions[] = {{"stepper", core_stepper}, {NULL, NULL}};
