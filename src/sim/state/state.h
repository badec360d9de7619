// A sim's state, which is defined here and nowhere else: its board and layers, phase, generator,
// counters and clock, and the Lua objects that its hooks can reach (objects.h).
//
// There are four operations on it: capture, restore, compare and hash. Cloning, taking back an
// illegal move, calling `view` and finding a cycle are all built from them.
#ifndef MOONGRID_SIM_STATE_STATE_H
#define MOONGRID_SIM_STATE_STATE_H

#include "sim/state/objects.h"

enum { MAX_LAYERS = 1 + MG_MAX_CARRY, MAX_COUNTERS = 64 };

typedef struct {
  mg_random random;
  int phase;                  // of the next step, from 0
  int shown_phase;            // what sim.phase gives, from 0: that of the latest step
  bool stopped, has_outcome;  // the outcome itself is in the sim's fields
  int64_t tick;               // steps begun
  int64_t last_change;        // the last step that changed layers or vars
  int64_t turns;
} progress;

// The C side of a state as it was. Its grids share planes with the layers, so it copies no cells.
typedef struct {
  progress progress;
  bool has_vars;  // if not, they were empty, and the record may leave them out
  int64_t *counters;
  mg_grid *layers;
} snapshot;

// What steps have done with a counter.
typedef struct {
  int64_t read_at;      // the last step that learnt its value
  int64_t least, most;  // since the search for a cycle last set them
} counter_use;

// A state's Lua values. The last three are nil for a sim that keeps no state in Lua.
enum {
  LAYERS_VALUE = 1,
  FIELDS_VALUE,  // the table behind the sim, which shows the phase and the outcome
  VIEW_VALUE,    // of all its objects
  VARS_VALUE,  // records of its vars and of its rule's locals, which stepper/changes.c keeps up to
               // date
  LOCALS_VALUE,
  STATE_VALUES = LOCALS_VALUE
};

typedef struct {
  const void *tag;
  int phases, layer_count, counter_count;
  bool has_objects, has_vars, has_locals;

  progress progress;
  mg_grid *layers[MAX_LAYERS];  // the board first; their handles are in LAYERS_VALUE
  int64_t *counters;

  // The rest is not state. It tells whether a step depended on more than state_matches compares.
  int running_hooks;
  bool stepping;
  int64_t clock_read_at, cloned_at, outside_read_at;  // the last step that did each
  counter_use *counter_uses;
} state;

// In these, `self` is the index of the state's userdata, and `record` that of what capturing
// pushed.
void state_capture(lua_State *L, int self, snapshot *into);
void state_restore(lua_State *L, int self, const snapshot *from, int record, int stand_ins);

// These two leave out the counters and the clock, which only grow and which most rules never read.
bool state_matches(lua_State *L, int self, const snapshot *then, int record);
uint64_t state_hash(lua_State *L, int self);

// The parts of capture and compare, for steps, which can often do without the slower ones.
void snapshot_take(snapshot *into, const state *s);
bool layers_match(const snapshot *then, const state *s);
bool random_matches(const snapshot *then, const state *s);
bool snapshot_matches(const snapshot *then, const state *s);
bool record_matches(lua_State *L, int record);

// The bytes that a snapshot's arrays take. snapshot_place puts them in zeroed memory.
size_t snapshot_size(const state *s);
void snapshot_place(snapshot *into, const state *s, void *memory);
void snapshot_release(snapshot *old, int layer_count);

// Shows the phase in the sim's fields, which are at `fields`.
void show_phase(lua_State *L, const state *s, int fields);

// ---- For Lua, in methods.c ----

state *check_state(lua_State *L, int index);

// Like lua_pcall, for one of the sim's hooks.
int call_as_hook(lua_State *L, state *s, int handler, int count);

extern const luaL_Reg state_functions[];

#endif
