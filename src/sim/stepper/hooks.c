#include "sim/stepper/hooks.h"

void earn_credit(hook_tree *tree) {
  if (++tree->balance < 0 || tree->has_grant) return;
  tree->balance = GRANT;
  tree->has_grant = true;
}

void check_locals(stepper *r, hook_tree *tree) {
  lua_State *L = r->L;
  lua_getiuservalue(L, PROGRAM, INITIAL_LOCALS_VALUE);
  r->task.locals = objects_match(L, lua_gettop(L)) ? LOCALS_INITIAL : LOCALS_CHANGED;
  if (tree) tree->balance -= SLOT_COST * objects_size(L, lua_gettop(L));
  if (tree && r->task.locals == LOCALS_CHANGED) tree->obstacle = "a hook changes the rule's locals";
  lua_pop(L, 1);
}

void show_outcome_word(stepper *r, int32_t outcome) {
  push_word(vocabulary_of(r), outcome);
  lua_setfield(r->L, FIELDS, "outcome");
  r->state->progress.has_outcome = true;
}

// The sim's fields are made on first use, by functions that would stop a recording. Its vars must
// be asked for anew, since that is how a recording learns that they are used.
static recording prepare_recording(stepper *r, hook_id hook, const attempt *a) {
  lua_State *L = r->L;
  lua_getfield(L, HOOKS, "prepare_fields");
  lua_pushvalue(L, FIELDS);
  lua_call(L, 1, 0);
  recording started = begin_recording(L, PROGRAM, hook, r->state, a->root);
  if (hook == MOVE_HOOK || hook == TRY_HOOK) record_move(L, a->key);
  return started;
}

recorder *call_in_lua(stepper *r, hook_id hook, const attempt *a, int argument, int results) {
  lua_State *L = r->L;
  hook_tree *tree = &r->program->trees[hook];
  tree->lua_calls++;
  r->lua_calls++;
  r->task.hook = r->is_trying ? MOVES_HOOK : hook;
  recording started = a->records ? prepare_recording(r, hook, a) : (recording){0};
  lua_rawgeti(L, HOOKS, hook + 1);
  lua_pushvalue(L, BOARD);
  lua_pushvalue(L, SIM);
  if (argument) lua_pushvalue(L, argument);
  bool lends = r->task.is_outermost && (hook == STEP_HOOK || r->task.is_unattended);
  if (lends) r->engine->context.lending = r->engine->may_lend;
  lua_call(L, argument ? 3 : 2, results);
  if (lends) r->engine->context.lending = false;
  if (r->task.locals == LOCALS_INITIAL) r->task.locals = LOCALS_UNKNOWN;
  if (!started.recorder || !end_calls(L, started)) return NULL;
  luaL_checkstack(L, LUA_MINSTACK, NULL);
  if (has_initial_locals(r, tree)) return started.recorder;
  abandon_recording(L, started.recorder, "changes a local");
  return NULL;
}

void finish_hook(stepper *r, recorder *recorded, const void *result, size_t size) {
  if (!recorded) return;
  int32_t outcome = 0;
  if (r->state->progress.has_outcome) {
    lua_getfield(r->L, FIELDS, "outcome");
    outcome = add_word(vocabulary_of(r));
  }
  finish_recording(r->L, recorded, result, size, outcome);
}

void check_not_grid(stepper *r, hook_id hook, int index) {
  const handle *returned = to_handle(r->L, index);
  if (!returned || returned->is_mask || &returned->grid == r->state->layers[0]) return;
  fail(r->L, "%s returned a grid, which changes nothing; write board:assign(grid)",
       hook_names[hook]);
}

void call_setup(stepper *r) {
  attempt a;
  const ending *end = try_replay(r, SETUP_HOOK, 0, &a);
  if (end) {
    commit(r, end, false);
    return;
  }
  recorder *recorded = call_in_lua(r, SETUP_HOOK, &a, 0, 1);
  check_not_grid(r, SETUP_HOOK, -1);
  lua_pop(r->L, 1);
  finish_hook(r, recorded, "", 0);
}

static bool try_answer(stepper *r, int64_t *answer, attempt *a) {
  const ending *end = try_replay(r, ANSWER_HOOK, 0, a);
  if (!end) return false;
  *answer = *(const int64_t *)end->result;
  commit(r, end, false);
  return true;
}

bool replay_answer(stepper *r, int64_t *answer) {
  attempt unused;
  return try_answer(r, answer, &unused);
}

static int setup_task(lua_State *L) {
  call_setup(stepper_of_task(L));
  return 0;
}

// Gives all that the hook returns.
static int answer_task(lua_State *L) {
  stepper *r = stepper_of_task(L);
  attempt a;
  int64_t answer;
  if (try_answer(r, &answer, &a)) {
    lua_pushinteger(L, answer);
    return 1;
  }
  int top = lua_gettop(L);
  recorder *recorded = call_in_lua(r, ANSWER_HOOK, &a, 0, LUA_MULTRET);
  int count = lua_gettop(L) - top;
  if (recorded && count == 1 && lua_isinteger(L, -1) && !r->state->progress.has_outcome) {
    answer = lua_tointeger(L, -1);
    finish_hook(r, recorded, &answer, sizeof answer);
  } else if (recorded) {
    abandon_recording(L, recorded, "returns something other than one integer");
  }
  return count;
}

const luaL_Reg hook_tasks[] = {{"setup", setup_task}, {"answer", answer_task}, {NULL, NULL}};
