// A breadth-first search over a sim's turns, for the fewest moves that win or for those that raise
// a counter most. It knows no game, prunes nothing, and merges two states only if they are equal.
//
// A state is kept as a position (positions.c), which has all that state_matches compares. That
// leaves out the counters and the clock, or a game that counts its moves would never come to the
// same state twice. But a rule that reads one can act on it. So the state notes each reading, and
// at the first of a kind the search starts again, with that number in its positions. A search that
// ends has therefore seen no hook read anything that its positions lack.
//
// Lua pulls a search on a little at a time (solver.lua), and decides when to give up.
#ifndef MOONGRID_SIM_SOLVER_SEARCH_H
#define MOONGRID_SIM_SOLVER_SEARCH_H

#include "sim/solver/visited.h"
#include "sim/stepper/turns.h"

// A search's Lua values.
enum {
  START_VALUE = 1,  // a held snapshot of the first state
  RECORDS_VALUE,    // of each different set of Lua objects, by its number; its number, by its key
  UNUSUAL_VALUE,    // the list that unusual moves are places in
  OUTCOMES_VALUE,   // the set of outcomes that turns have ended in, unless there is a goal
  VAR_NAMES_VALUE,  // the set of names that the vars of any state have had
  BUFFER_VALUE,     // what `first`, `words` and `packed` point into
  SEARCH_VALUES = BUFFER_VALUE
};

// During a task, these follow the stepper's values on the stack.
enum { SEARCH = FIRST_ARGUMENT, START, RECORDS, UNUSUAL, OUTCOMES, VAR_NAMES };

enum { NO_GOAL = -1 };

// How a state was first reached. It is the payload of the state's entry.
typedef struct {
  entry_id from;  // NO_ENTRY for the first state
  move by;
} origin;

enum { MOST_ORIGIN_BYTES = sizeof(entry_id) + (size_t)(1 + MAX_MOVE_WORDS) * MOST_VARINT_BYTES };

// What turns states into positions and back.
typedef struct {
  readings included;  // the numbers that a position has besides
  int64_t record_count;
  int64_t objects;    // the number of the sim's present Lua objects, as of `lua_calls`
  int64_t lua_calls;  // the stepper's count of them
  size_t room;        // in words, of each of these
  word *first, *words;
  uint8_t *packed;
} codec;

// The snapshot's arrays follow this in its userdata.
typedef struct {
  int goal;  // the index of a counter, or NO_GOAL to win
  int64_t most_moves, most_states;
  const snapshot *start;

  visited visited;
  codec codec;
  entry_id next, end_of_depth;  // the next state to go on from, and the first that is deeper
  int64_t depth;                // the moves that lead to `next`
  origin trying;                // the turn that is being taken; `by` is unset while `is_listing`
  bool is_listing;

  origin best;  // of a win, or else of the state whose counter is the largest so far
  int64_t best_count;
  int64_t endless_turns;
  bool draws;  // some turn has changed the generator

  int layer_count;
  snapshot parent;  // the state that the moves are made in
  int64_t parent_objects;
} search;

// ---- positions.c ----

// Restores the first state, and forgets all others.
void restart_positions(stepper *r, search *s);

// Packs the sim's state, and leaves room after the key for an origin.
new_entry pack_position(stepper *r, search *s);

// Puts a position in `parent`, and the sim in that state.
void unpack_position(stepper *r, search *s, const uint8_t *key, size_t size);

// Puts the sim's state in `parent`; or the sim back in that state.
void take_parent(stepper *r, search *s);
void restore_parent(stepper *r, search *s);

// ---- search.c ----

extern const luaL_Reg search_functions[];

#endif
