// The stepper takes a sim's steps, to a count or until it settles. A run begins, and its caller
// then pulls as many steps at a time as it likes.
#ifndef MOONGRID_SIM_STEPPER_STEPPER_H
#define MOONGRID_SIM_STEPPER_STEPPER_H

#include "sim/state/state.h"

// A stepper's Lua values. While it works, it is at the bottom of the stack, and those from STATE to
// SIM follow it at the same indices.
enum {
  ORIGIN_RECORD = 1,  // the Lua side of that snapshot
  STATE,
  STEP,
  BOARD,
  SIM,
  HANDLER,  // of errors
  REPORT,   // called with what the user may need to be told
  CHECKPOINT_RECORD,
  STEPPER_VALUES = CHECKPOINT_RECORD
};

// What else is on the stack then.
enum { STEPPER = 1, FIELDS = SIM + 1 };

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
  bool ignores_vars;  // their record is out of date, and only their fingerprint is kept
  uint64_t fingerprint;
  bool knows_locals;  // their record has been up to date at some time in this run
  bool locals_changed;
} object_watch;

typedef struct {
  int64_t last_tick;
  bool open_ended;          // it goes on until the sim settles
  bool is_observed;         // its caller wants to know of any cycle, however soon
  bool is_over;             // it has settled, or never will
  bool has_ended;           // and its caller has been told
  bool step_is_unsearched;  // the latest step has yet to be compared with the checkpoint
  int quiet_steps;
  cycle_search search;
  object_watch watch;
} run;

// The snapshots' arrays follow this in its userdata.
typedef struct {
  lua_State *L;
  engine *engine;
  state *state;
  int layer_count;
  bool may_skip;
  bool may_replay;    // taking a step again has no effect outside the state
  bool is_outermost;  // a run inside a step leaves the lent handles to that step
  bool pauses;        // the caller wants only one step
  bool may_jump;      // before that step
  run run;
  snapshot before_step;  // to tell whether the step changed anything
  snapshot checkpoint;   // to find a repeat
  snapshot origin;       // to find where a cycle starts
} stepper;

// Calls the REPORT function with the `count` values on top.
static inline void report(const stepper *r, int count) {
  lua_getiuservalue(r->L, STEPPER, REPORT);
  lua_insert(r->L, -(count + 1));
  lua_call(r->L, count, 0);
}

// ---- changes.c ----

// Catches up with whatever has happened to the sim's objects since its last run.
void watch_objects(stepper *r);

// Takes a step, and gives whether it changed layers or vars.
bool take_step(stepper *r);

// Whether the vars are so large that looking through them would take longer than a step does.
bool has_large_vars(const stepper *r);

// The first may be called just after a checkpoint is set. The second must be before it is given up.
void ignore_vars_if_large(stepper *r);
void stop_ignoring_vars(stepper *r);

// Pushes the name of a local that the run has changed, or nil.
void push_changed_local(stepper *r);

// ---- cycles.c ----

void start_search(stepper *r);

// Compares the latest step with the checkpoint, and acts on a repeat.
void search_for_cycle(stepper *r);

// ---- stepper.c ----

extern const luaL_Reg stepper_functions[];

#endif
