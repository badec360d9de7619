// The part of a sim that every step touches: layers, clock, generator and counters. sim.lua owns
// one machine for each sim, and builds the public object round it.
#ifndef MOONGRID_MACHINE_H
#define MOONGRID_MACHINE_H

#include "script/runtime/check.h"

enum { MAX_LAYERS = 1 + MG_MAX_CARRY, MAX_COUNTERS = 64 };

typedef struct {
  mg_random random;
  int phase;            // of the next step, from 0
  int64_t tick;         // steps begun
  int64_t last_change;  // the last step that changed layers or vars
} progress;

// A machine as it was. Its grids share planes with the layers, so taking one copies no cells.
typedef struct {
  progress progress;
  int64_t *counters;
  mg_grid *layers;
} snapshot;

// A machine's Lua values.
enum { LAYERS_VALUE = 1, FIELDS_VALUE, MEMORY_VALUE, MACHINE_VALUES = MEMORY_VALUE };

typedef struct {
  const void *tag;
  progress progress;
  int phases, layer_count, counter_count;
  bool stopped, stepping;
  bool has_outcome;  // the sim's fields may hold one
  bool has_memory;   // there are vars or private state, which memory.lua watches
  bool may_lend;

  int64_t clock_read;    // the last step that read the clock
  int64_t cloned;        // the last step that cloned the sim
  int64_t outside_read;  // the last step that read something that cannot be watched

  mg_grid *layers[MAX_LAYERS];  // the board first; their handles are in LAYERS_VALUE
  int64_t *counters;
  int64_t *counter_read;  // the last step that read each

  snapshot before_step;  // to tell whether the step changed anything
  snapshot checkpoint;   // to find a repeat
  snapshot origin;       // the start of a run that has to settle, or of a move that may be illegal
  snapshot aside;        // to undo whatever a hook does that is called only to look
} machine;

// The machine is always a binding's first argument.
machine *check_machine(lua_State *L);

void snapshot_take(snapshot *s, const machine *m);
void snapshot_release(snapshot *s, const machine *m);
bool layers_match(const snapshot *s, const machine *m);
bool random_matches(const snapshot *s, const machine *m);

// Calls the function below `count` arguments as one of the machine's hooks, with the message
// handler at `handler`. Leaves true and its results, or false and a message, above the handler.
int call_as_hook(lua_State *L, machine *m, int handler, int count);

// Pushes machine:advance(handler, step, board, sim, count, skip, observer), which returns as
// call_as_hook does.
void push_advance_method(lua_State *L);

extern const luaL_Reg machine_functions[], intact_functions[];

#endif
