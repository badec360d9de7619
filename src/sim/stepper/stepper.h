// The stepper calls a sim's hooks for its steps and turns, compiled if it can and otherwise in Lua.
// A run of steps goes to a count or until the sim settles. It begins, and its caller then pulls as
// many steps at a time as it likes.
#ifndef MOONGRID_SIM_STEPPER_STEPPER_H
#define MOONGRID_SIM_STEPPER_STEPPER_H

#include "sim/stepper/move.h"

// A stepper's Lua values.
enum {
  ORIGIN_RECORD = 1,  // the Lua side of that snapshot
  STATE,
  HOOKS,  // core.Hooks
  BOARD,
  SIM,
  FIELDS,
  PROGRAM,
  VOCABULARY,
  HANDLER,  // of errors
  REPORT,   // called with what the user may need to be told
  CHECKPOINT_RECORD,
  CANDIDATES_BUFFER,
  TRIAL_SNAPSHOT,  // from before a candidate is tried
  STEPPER_VALUES = TRIAL_SNAPSHOT
};

// While it works, it is at the bottom of the stack. Its values from STATE to VOCABULARY follow at
// the same indices, and then the arguments of the task (see call_task).
enum { STEPPER = 1, FIRST_ARGUMENT = VOCABULARY + 1 };

// The search for a cycle, in cycles.c.
typedef struct {
  bool is_on;
  bool has_checkpoint;
  int64_t next_checkpoint, window;
  int64_t period, inside;  // of the first repeat found, and a step in its cycle; or 0
  const char *obstacle;    // why the layers' repeat in this window was not one of the whole state
} cycle_search;

// What is known of the sim's Lua objects, in changes.c.
typedef struct {
  bool has_started;   // a step of this run has been in Lua
  bool ignores_vars;  // their record is out of date, and only their fingerprint is kept
  uint64_t fingerprint;
  bool knows_locals;  // their record has been up to date at some time in this run
  bool locals_changed;
} object_watch;

typedef struct {
  int64_t last_tick;
  bool open_ended;          // it goes on until the sim settles
  bool is_observed;         // its caller wants to know of any cycle, however soon
  bool is_in_pieces;        // it is a turn's, and a script may change the sim between its steps
  bool is_over;             // it has settled, or never will
  bool has_ended;           // and its caller has been told
  bool step_is_unsearched;  // the latest step has yet to be compared with the checkpoint
  int quiet_steps;
  cycle_search search;
  object_watch watch;
} run;

typedef enum { LOCALS_UNKNOWN, LOCALS_INITIAL, LOCALS_CHANGED } locals_status;

// What holds for one call from Lua. A hook can make another, as by sim:moves().
typedef struct {
  hook_id hook;  // the latest to be called, or HOOK_COUNT
  locals_status locals;
  bool is_outermost;   // a run inside a step leaves the lent handles to that step
  bool takes_steps;    // so a failure ends the run
  bool is_in_trial;    // so a failure must restore TRIAL_SNAPSHOT
  bool never_settles;  // is how it has failed
  // Nobody but the rule sees the sim until the task ends. So grids can be lent to every hook, and
  // finding where an endless cycle starts is not worth a capture at each turn.
  bool is_unattended;
} task;

typedef enum { NO_ORIGIN, PLAIN_ORIGIN, RECORDED_ORIGIN } origin_kind;

// The snapshots' arrays follow this in its userdata.
typedef struct {
  lua_State *L;
  engine *engine;
  state *state;
  program *program;
  int layer_count;
  bool has_hook[HOOK_COUNT], has_candidates;
  const move *candidates;  // NULL until they are first needed
  int candidate_count;
  int64_t lua_calls;  // of any hook
  bool is_trying;     // a candidate
  bool may_skip;
  bool may_replay;  // taking a step again has no effect outside the state
  bool may_jump;    // before the next step
  task task;
  run run;
  origin_kind origin_kind;  // a plain one has no vars, and the locals as they were at first
  snapshot before_step;     // to tell whether the step changed anything
  snapshot checkpoint;      // to find a repeat
  snapshot origin;          // to find where a cycle starts
} stepper;

INLINE vocabulary vocabulary_of(const stepper *r) {
  return (vocabulary){r->L, r->program, PROGRAM, VOCABULARY};
}

// Calls the REPORT function with the `count` values on top.
static inline void report(const stepper *r, int count) {
  lua_getiuservalue(r->L, STEPPER, REPORT);
  lua_insert(r->L, -(count + 1));
  lua_call(r->L, count, 0);
}

// ---- changes.c ----

// Takes a step in Lua, and gives whether it is seen to have changed layers or vars.
struct attempt;
bool step_in_lua(stepper *r, const struct attempt *a);

// Takes back the grids that were lent to other hooks than `step`, when that is worth the time.
void settle_other_loans(stepper *r);

// Gives whether vars that are being ignored are seen to have changed since the last call.
bool update_fingerprint(stepper *r);

// Whether the vars are so large that looking through them would take longer than a step does.
bool has_large_vars(const stepper *r);

// The first may be called just after a checkpoint is set. The second must be before it is given up.
void ignore_vars_if_large(stepper *r);
void stop_ignoring_vars(stepper *r);

// Pushes the name of a local that the run has changed, or nil.
void push_changed_local(stepper *r);

// ---- cycles.c ----

// Most runs are over by then, and pay nothing. An observed run looks from its first step.
enum { FIRST_WINDOW = 16 };

INLINE void plan_checkpoint(stepper *r) {
  cycle_search *search = &r->run.search;
  int64_t tick = r->state->progress.tick;
  search->next_checkpoint = search->window < INT64_MAX - tick ? tick + search->window : 0;
}

// An endless cycle is an error with or without skipping, so an open-ended run searches either way.
INLINE void start_search(stepper *r) {
  r->run.search.is_on = r->run.open_ended || r->run.is_observed || r->may_skip;
  r->run.search.window = r->run.is_observed ? 1 : FIRST_WINDOW;
  plan_checkpoint(r);
}

// Compares the latest step with the checkpoint, and acts on a repeat.
void search_for_cycle(stepper *r);

// ---- steps.c ----

// Takes a whole run of steps. If it would never settle, gives false and notes that in the task.
bool run_steps(stepper *r, int64_t count);

// Lets go of what the run holds.
void end_run(stepper *r, int self);

extern const luaL_Reg step_tasks[], step_methods[];

// ---- stepper.c ----

// For a function whose first argument is a stepper. Calls the body as a hook of the sim, with the
// stack as above, and gives Lua true and its results. After an error it gives false, the message
// and the name of any hook; after a run that would never settle, just false.
int call_task(lua_State *L, lua_CFunction body);

INLINE stepper *stepper_of_task(lua_State *L) {
  return lua_touserdata(L, STEPPER);
}

extern const luaL_Reg stepper_functions[];

#endif
