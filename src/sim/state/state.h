// A sim's state, which is defined here and nowhere else: its board and layers, phase, generator,
// counters, clock and origin, how far its turn has got, and the Lua objects that its hooks can
// reach (objects.h).
//
// There are four operations on it: capture, restore, compare and hash. Cloning, taking back an
// illegal move, calling `view` and finding a cycle are all built from them.
#ifndef MOONGRID_SIM_STATE_STATE_H
#define MOONGRID_SIM_STATE_STATE_H

#include "sim/state/objects.h"

enum { MAX_LAYERS = 1 + MG_MAX_CARRY, MAX_COUNTERS = 64 };

// In place of a number of steps.
enum { UNTIL_SETTLED = -1 };

typedef struct {
  mg_random random;
  int phase;                  // of the next step, from 0
  int shown_phase;            // what sim.phase gives, from 0: that of the latest step
  bool stopped, has_outcome;  // the outcome itself is in the sim's fields
  bool has_origin;            // the rule has moved its origin, if only by 0
  bool in_turn;               // a turn in pieces has steps to come; false during each of them
  int32_t turn_steps;         // those it has taken; if it is to settle, only the latest quiet ones
  int64_t tick;               // steps begun
  int64_t last_change;        // the last step that changed layers or vars
  int64_t turns;
  int64_t case_steps;  // how many the case asks for, or UNTIL_SETTLED
} progress;

// How far the board's corner has moved, modulo 2^64. Only pictures read it, so a state repeats
// wherever it is, and a jump over a cycle carries it like a counter. It is valid only if
// `has_origin`, and is kept out of `progress` so that other rules never clear or copy it.
typedef struct {
  uint64_t down, right;
} board_origin;

// The C side of a state as it was. Its grids share planes with the layers, so it copies no cells.
typedef struct {
  progress progress;
  bool has_vars;  // if not, they were empty, and the record may leave them out
  int64_t *counters;
  mg_grid *layers;
  board_origin origin;
} snapshot;

// What steps have done with a counter.
typedef struct {
  int64_t read_at;      // the last step that learnt its value
  int64_t least, most;  // since the search for a cycle last set them
} counter_use;

// What hooks have read of all that state_matches leaves out, since a solver last cleared this.
typedef struct {
  uint64_t counters;  // a bit for each
  bool clock, turns;
} readings;

// A state's Lua values. The view and the records are nil for a sim that keeps no state in Lua.
enum {
  LAYERS_VALUE = 1,
  FIELDS_VALUE,  // the table behind the sim, which shows the phase and the outcome
  VIEW_VALUE,    // of all its objects
  VARS_VALUE,    // records of vars and locals, which stepper/changes.c keeps up to date
  LOCALS_VALUE,
  READINGS_VALUE,  // nil, unless someone wants to know where steps read the clock or a counter
  CHARS_VALUE,     // the two strings that `symbols` points into
  MEANINGS_VALUE,
  STATE_VALUES = MEANINGS_VALUE
};

typedef struct state {
  const void *tag;
  int phases, layer_count, counter_count;
  int steps_per_turn;  // or UNTIL_SETTLED
  bool has_objects, has_vars, has_locals;
  sim_symbols symbols;

  progress progress;
  mg_grid *layers[MAX_LAYERS];  // the board first; their handles are in LAYERS_VALUE
  int64_t *counters;
  board_origin origin;

  // The rest is not state. It tells whether a step depended on more than state_matches compares.
  int running_hooks;
  bool stepping, notes_readings;
  int64_t clock_read_at, cloned_at, outside_read_at;  // the last step of this run that did each
  counter_use *counter_uses;
  readings *readings;
} state;

// In these, `self` is the index of the state's userdata, and `record` that of what capturing
// pushed.
void state_capture(lua_State *L, int self, snapshot *into);
void state_restore(lua_State *L, int self, const snapshot *from, int record, int stand_ins);

// These two leave out the origin, and the counters and the clock, which only grow and which most
// rules never read.
bool state_matches(lua_State *L, int self, const snapshot *then, int record);
uint64_t state_hash(lua_State *L, int self);

// The parts of those operations, for steps and turns, which can often do without the slower ones.
INLINE void snapshot_take(snapshot *into, const state *s) {
  into->progress = s->progress;
  into->has_vars = s->has_vars;
  if (s->progress.has_origin) into->origin = s->origin;
  for (int i = 0; i < s->counter_count; i++, plane_by_plane()) into->counters[i] = s->counters[i];
  for (int i = 0; i < s->layer_count; i++) grid_assign(&into->layers[i], s->layers[i]);
}

INLINE void snapshot_restore(state *s, const snapshot *from) {
  s->progress = from->progress;
  if (from->progress.has_origin) s->origin = from->origin;
  for (int i = 0; i < s->counter_count; i++, plane_by_plane()) s->counters[i] = from->counters[i];
  for (int i = 0; i < s->layer_count; i++) grid_assign(s->layers[i], &from->layers[i]);
}

INLINE bool generators_match(const mg_random *a, const mg_random *b) {
  uint64_t differing = 0;
  for (int i = 0; i < 4; i++) differing |= a->state[i] ^ b->state[i];
  return !differing;
}

bool layers_match(const snapshot *then, const state *s);
bool snapshot_matches(const snapshot *then, const state *s);
bool record_matches(lua_State *L, int record);

// The bytes that a snapshot's arrays take. snapshot_place puts them in zeroed memory.
size_t snapshot_size(const state *s);
void snapshot_place(snapshot *into, const state *s, void *memory);

INLINE void snapshot_release(snapshot *old, int layer_count) {
  for (int i = 0; i < layer_count; i++) grid_release(&old->layers[i]);
}

// ---- Starting a case or a turn ----

// Empties the other layers, and gives them the board's size and wrap.
INLINE void lay_out_layers(state *s, mg_wrap wrap) {
  s->layers[0]->wrap = wrap;
  for (int i = 1; i < s->layer_count; i++) grid_blank_like(s->layers[i], s->layers[0]);
}

// These two leave it to the caller to show the phase and the outcome.
INLINE void restart_progress(state *s, const mg_random *random, int64_t case_steps) {
  s->progress = (progress){.random = *random, .case_steps = case_steps};
  for (int i = 0; i < s->counter_count; i++, plane_by_plane()) s->counters[i] = 0;
}

// Turns of a fixed length go on round the phases, or a short turn would never reach the later ones.
INLINE void begin_turn(state *s) {
  progress *p = &s->progress;
  p->turns++;
  if (s->steps_per_turn == UNTIL_SETTLED) p->phase = 0;
  p->shown_phase = p->phase;
}

// Shows the phase in the sim's fields, which are at `fields`.
INLINE void show_phase(lua_State *L, const state *s, int fields) {
  if (s->phases == 1) return;
  lua_pushinteger(L, s->progress.shown_phase + 1);
  lua_setfield(L, fields, "phase");
}

// ---- For Lua, in methods.c ----

state *check_state(lua_State *L, int index);

// A snapshot that Lua holds, together with its record and its outcome. The first of these pushes an
// empty one. `held` is its index, and the others are as above.
snapshot *push_snapshot(lua_State *L, const state *s);
snapshot *check_snapshot(lua_State *L, int held);
void capture_into(lua_State *L, int self, int held);
void restore_from(lua_State *L, int self, int held, int stand_ins);
void discard_snapshot(lua_State *L, int held);
void push_snapshot_record(lua_State *L, int held);

// Raises if the snapshot lacks something that cannot be captured.
void check_copyable(lua_State *L, int held, const char *purpose);

// Like lua_pcall, for one of the sim's hooks.
int call_as_hook(lua_State *L, state *s, int handler, int count);

extern const luaL_Reg state_functions[];

#endif
