// Making a stepper, and calling its tasks from Lua: see core.Stepper in types/core.lua.
#include "sim/stepper/hooks.h"
#include "sim/stepper/turns.h"

enum { SNAPSHOTS = 3 };

// ---- Tasks ----

enum { TASK_UPVALUE = SHARED_UPVALUES + 1 };

// Around a task's call, the stepper and the handler of errors are at the bottom of the stack.
enum { SELF = 1, HANDLER_AT };

// The task is on top. Gives the number of its arguments.
static int lay_out_call(lua_State *L) {
  int given = lua_gettop(L) - 2;
  lua_getiuservalue(L, SELF, HANDLER);
  lua_insert(L, -2);
  lua_pushvalue(L, SELF);
  for (int value = STATE; value <= VOCABULARY; value++) lua_getiuservalue(L, SELF, value);
  if (given > 0) lua_rotate(L, HANDLER_AT, -given);
  return VOCABULARY + given;
}

static void clean_up_after_error(stepper *r) {
  lua_State *L = r->L;
  cancel_recording(L);
  if (r->task.takes_steps) end_run(r, SELF);
  if (!r->task.is_in_trial) return;
  r->is_trying = false;
  lua_getiuservalue(L, SELF, STATE);
  lua_getiuservalue(L, SELF, TRIAL_SNAPSHOT);
  restore_from(L, lua_gettop(L) - 1, lua_gettop(L), 0);
  lua_pop(L, 2);
}

static int call_task_on_top(lua_State *L) {
  stepper *r = lua_touserdata(L, SELF);
  engine *e = r->engine;
  if (e->recorder) cancel_recording(L);
  int count = lay_out_call(L);
  lua_State *outer_thread = r->L;
  task outer = r->task;
  bool was_stepping = r->state->stepping;
  r->L = L;
  r->task = (task){.hook = HOOK_COUNT, .is_outermost = !e->context.lending};
  bool is_ok = call_as_hook(L, r->state, HANDLER_AT, count) == LUA_OK;
  r->state->stepping = was_stepping;
  luaL_checkstack(L, LUA_MINSTACK, NULL);
  if (r->task.is_outermost) engine_write_off(L, e);
  if (!is_ok) clean_up_after_error(r);
  if (!is_ok) lua_pushstring(L, hook_names[r->task.hook]);
  if (r->task.never_settles) lua_settop(L, HANDLER_AT);
  lua_pushboolean(L, is_ok && !r->task.never_settles);
  lua_replace(L, HANDLER_AT);
  r->L = outer_thread;
  r->task = outer;
  return lua_gettop(L) - SELF;
}

int call_task(lua_State *L, lua_CFunction body) {
  engine_push_closure(L, body, 0);
  return call_task_on_top(L);
}

// The same, with a closure that was made once.
static int call_bound_task(lua_State *L) {
  lua_pushvalue(L, lua_upvalueindex(TASK_UPVALUE));
  return call_task_on_top(L);
}

static void bind_tasks(lua_State *L, const luaL_Reg *tasks) {
  for (; tasks->name; tasks++) {
    engine_push_closure(L, tasks->func, 0);
    engine_push_closure(L, call_bound_task, 1);
    lua_setfield(L, -2, tasks->name);
  }
}

// ---- Making one ----

// stepper:use(program)
static int use_program(lua_State *L) {
  stepper *r = lua_touserdata(L, 1);
  if (r->program == lua_touserdata(L, 2)) return 0;
  r->program = lua_touserdata(L, 2);
  r->candidates = NULL;
  lua_getiuservalue(L, 2, VOCABULARY_VALUE);
  lua_setiuservalue(L, 1, VOCABULARY);
  lua_setiuservalue(L, 1, PROGRAM);
  return 0;
}

static int close_stepper(lua_State *L) {
  stepper *r = lua_touserdata(L, 1);
  snapshot_release(&r->before_step, r->layer_count);
  snapshot_release(&r->checkpoint, r->layer_count);
  snapshot_release(&r->origin, r->layer_count);
  return 0;
}

static void fill_metatable(lua_State *L) {
  static const luaL_Reg methods[] = {{"use", use_program}, {"__gc", close_stepper}, {NULL, NULL}};
  engine_bind_methods(L, methods);
  engine_bind(L, step_methods);
  bind_tasks(L, step_tasks);
  bind_tasks(L, hook_tasks);
  bind_tasks(L, turn_tasks);
  bind_tasks(L, listing_tasks);
}

static void keep_arguments(lua_State *L) {
  static const int values[] = {STATE, HOOKS, BOARD, SIM, FIELDS, HANDLER, REPORT};
  for (int i = 0; i < (int)(sizeof values / sizeof *values); i++) {
    lua_pushvalue(L, i + 1);
    lua_setiuservalue(L, -2, values[i]);
  }
}

// core.stepper(state, hooks, board, sim, fields, handler, report, may_skip, may_replay) must then
// be given a program.
static int core_stepper(lua_State *L) {
  state *s = check_state(L, 1);
  size_t arrays = snapshot_size(s);
  stepper *r = push_zeroed(L, sizeof *r + SNAPSHOTS * arrays, STEPPER_VALUES);
  r->engine = engine_of(L);
  r->state = s;
  r->run.has_ended = true;
  r->layer_count = s->layer_count;
  r->may_skip = lua_toboolean(L, 8);
  r->may_replay = lua_toboolean(L, 9);
  for (int hook = 0; hook < HOOK_COUNT; hook++, lua_pop(L, 1)) {
    r->has_hook[hook] = lua_rawgeti(L, 2, hook + 1) == LUA_TFUNCTION;
  }
  r->has_candidates = push_field(L, 2, "candidates") != 0;
  lua_pop(L, 1);
  snapshot *all[SNAPSHOTS] = {&r->before_step, &r->checkpoint, &r->origin};
  for (size_t i = 0; i < SNAPSHOTS; i++) snapshot_place(all[i], s, (char *)(r + 1) + i * arrays);
  keep_arguments(L);
  engine_set_metatable(L, "moongrid.stepper", fill_metatable);
  return 1;
}

const luaL_Reg stepper_functions[] = {{"stepper", core_stepper}, {NULL, NULL}};
