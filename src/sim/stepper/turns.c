#include "sim/stepper/turns.h"

#include "sim/stepper/hooks.h"

// What a compiled `move` hook gives.
typedef struct {
  bool is_refused;
  int32_t cause;  // a word of the vocabulary
} verdict;

void push_listed_move(stepper *r, const move_list *list, const move *m) {
  if (m->length != UNUSUAL_MOVE) {
    push_move(vocabulary_of(r), m);
    return;
  }
  lua_getfield(r->L, HOOKS, "prepare_move");
  lua_rawgeti(r->L, list->values_at, m->words[0]);
  lua_call(r->L, 1, 1);
}

// ---- Making a move ----

// Calls the hook on the move that is on top, and replaces that by the cause if it is refused.
static bool move_in_lua(stepper *r, hook_id hook, const attempt *a) {
  lua_State *L = r->L;
  int given = lua_gettop(L), first = given + 1, second = given + 2;
  recorder *recorded = call_in_lua(r, hook, a, given, 2);
  check_not_grid(r, hook, first);
  verdict result = {lua_isnil(L, first) ? !lua_isnil(L, second) : !lua_toboolean(L, first), 0};
  if (result.is_refused) {
    lua_type(L, second) == LUA_TSTRING ? lua_pushvalue(L, second)
                                       : (void)lua_pushliteral(L, "the rule refuses it");
    lua_copy(L, -1, given);
    if (recorded) result.cause = add_word(vocabulary_of(r));
  }
  lua_settop(L, given - !result.is_refused);
  finish_hook(r, recorded, &result, sizeof result);
  return !result.is_refused;
}

// Gives false if the hook must run in Lua.
INLINE bool replay_move(stepper *r, const move *m, attempt *a, bool *is_accepted) {
  begin_turn(r->state);
  show_phase(r->L, r->state, FIELDS);
  const ending *end = try_replay(r, MOVE_HOOK, move_key(m), a);
  if (!end) return false;
  commit(r, end, false);
  const verdict *result = end->result;
  if (result->is_refused) push_word(vocabulary_of(r), result->cause);
  *is_accepted = !result->is_refused;
  return true;
}

// A grid that is lent could be left in a part of an unusual move, where nobody would look for it.
static bool listed_move_in_lua(stepper *r, hook_id hook, const attempt *a, const move_list *list,
                               const move *m) {
  push_listed_move(r, list, m);
  bool is_accepted = move_in_lua(r, hook, a);
  if (m->length == UNUSUAL_MOVE && r->task.is_outermost) engine_write_off(r->L, r->engine);
  settle_other_loans(r);
  return is_accepted;
}

bool make_listed_move(stepper *r, const move_list *list, const move *m) {
  attempt a;
  bool is_accepted;
  return replay_move(r, m, &a, &is_accepted) ? is_accepted
                                             : listed_move_in_lua(r, MOVE_HOOK, &a, list, m);
}

// ---- Trying a candidate ----

static int push_trial_snapshot(stepper *r, bool *is_saved) {
  lua_State *L = r->L;
  if (lua_getiuservalue(L, STEPPER, TRIAL_SNAPSHOT) == LUA_TNIL) {
    lua_pop(L, 1);
    push_snapshot(L, r->state);
    lua_pushvalue(L, -1);
    lua_setiuservalue(L, STEPPER, TRIAL_SNAPSHOT);
  }
  int held = lua_gettop(L);
  if (*is_saved) return held;
  r->task.hook = MOVES_HOOK;
  capture_into(L, STATE, held);
  check_copyable(L, held, "trying the candidates");
  *is_saved = true;
  return held;
}

static bool try_in_lua(stepper *r, hook_id hook, const attempt *a, const move_list *list,
                       const move *m, bool *is_saved) {
  lua_State *L = r->L;
  int held = push_trial_snapshot(r, is_saved);
  locals_status locals = r->task.locals;
  bool was_quiet = r->engine->context.is_quiet;
  r->is_trying = r->task.is_in_trial = r->engine->context.is_quiet = true;
  begin_turn(r->state);
  show_phase(L, r->state, FIELDS);
  bool is_accepted = listed_move_in_lua(r, hook, a, list, m);
  r->is_trying = r->task.is_in_trial = false;
  r->engine->context.is_quiet = was_quiet;
  restore_from(L, STATE, held, 0);
  r->task.locals = locals;
  lua_settop(L, held - 1);
  return is_accepted;
}

bool try_candidate(stepper *r, const move_list *list, const move *m, bool *is_saved) {
  hook_id hook = r->has_hook[TRY_HOOK] ? TRY_HOOK : MOVE_HOOK;
  progress *p = &r->state->progress;
  int phase = p->phase, shown_phase = p->shown_phase;
  attempt a;
  begin_turn(r->state);
  const ending *end = try_replay(r, hook, move_key(m), &a);
  p->turns--, p->phase = phase, p->shown_phase = shown_phase;
  if (!end) return try_in_lua(r, hook, &a, list, m, is_saved);
  discard_replay(r->program, end);
  return !((const verdict *)end->result)->is_refused;
}

// ---- A case's own moves ----

// Makes a move only if a walk finds that the rule accepts it, so nothing has to be taken back.
static bool replay_accepted_move(stepper *r, const move *m) {
  progress *p = &r->state->progress;
  int phase = p->phase, shown_phase = p->shown_phase;
  attempt a;
  begin_turn(r->state);
  const ending *end = try_replay(r, MOVE_HOOK, move_key(m), &a);
  if (end && !((const verdict *)end->result)->is_refused) {
    show_phase(r->L, r->state, FIELDS);
    commit(r, end, false);
    return true;
  }
  if (end) discard_replay(r->program, end);
  p->turns--, p->phase = phase, p->shown_phase = shown_phase;
  return false;
}

static bool is_listed(const move_list *list, const move *m) {
  for (int i = 0; i < list->count; i++) {
    if (memcmp(&list->moves[i], m, sizeof *m) == 0) return true;
  }
  return false;
}

// stepper:replay_turns(moves) plays the next of the case's moves, each with its steps, and gives
// how many. It leaves to its caller the first that needs Lua, to be made, judged or refused.
static int replay_turns_task(lua_State *L) {
  stepper *r = stepper_of_task(L);
  progress *p = &r->state->progress;
  int64_t first = p->turns;
  bool is_judged_apart = r->has_hook[MOVES_HOOK] || r->has_hook[TRY_HOOK];
  move_list candidates;
  start_move_list(L, &candidates);
  if (r->has_candidates) list_all_candidates(r, &candidates);
  while (!is_judged_apart && !p->stopped && lua_rawgeti(L, FIRST_ARGUMENT, p->turns + 1)) {
    move m = to_move(vocabulary_of(r), lua_gettop(L));
    lua_pop(L, 1);
    if (m.length == UNUSUAL_MOVE || (r->has_candidates && !is_listed(&candidates, &m))) break;
    if (!replay_accepted_move(r, &m) || !finish_turn(r)) break;
  }
  lua_pushinteger(L, p->turns - first);
  return 1;
}

// ---- Settling before the first move ----

enum { MOST_SETTLINGS = 100 };

static void take_back_stop(stepper *r) {
  r->state->progress.stopped = r->state->progress.has_outcome = false;
  lua_pushnil(r->L);
  lua_setfield(r->L, FIELDS, "outcome");
}

// The player has earned nothing yet, so the counters and the clock are put back. A stop may have
// come from counters that are now gone, so it stands only if it comes again without them.
static void settle_first(stepper *r) {
  state *s = r->state;
  progress *p = &s->progress;
  int64_t counters[MAX_COUNTERS];
  size_t size = (size_t)s->counter_count * sizeof *counters;
  memcpy(counters, s->counters, size);
  for (int tries = 1; run_steps(r, UNTIL_SETTLED); tries++) {
    bool is_in_doubt = p->stopped && p->last_change > 0 && memcmp(counters, s->counters, size) != 0;
    memcpy(s->counters, counters, size);
    p->tick = p->last_change = p->phase = p->shown_phase = 0;
    show_phase(r->L, s, FIELDS);
    if (!is_in_doubt || tries == MOST_SETTLINGS) return;
    take_back_stop(r);
  }
}

// ---- For Lua ----

// stepper:move(move) gives the cause if it is refused.
static int move_task(lua_State *L) {
  stepper *r = stepper_of_task(L);
  move m = to_move(vocabulary_of(r), FIRST_ARGUMENT);
  attempt a;
  bool is_accepted;
  if (!replay_move(r, &m, &a, &is_accepted)) is_accepted = move_in_lua(r, MOVE_HOOK, &a);
  return !is_accepted;
}

static int settle_first_task(lua_State *L) {
  settle_first(stepper_of_task(L));
  return 0;
}

const luaL_Reg turn_tasks[] = {{"move", move_task},
                               {"replay_turns", replay_turns_task},
                               {"settle_first", settle_first_task},
                               {NULL, NULL}};
