// Compiled hooks: running a rule's hooks without Lua.
//
// On a small board a primitive takes a few nanoseconds, and getting to it through Lua takes a
// hundred. But a hook mostly makes the same calls each time. Take this one:
//
//   local matched = board:blocks(2)
//   if not matched:any() then return sim:stop() end
//   sim:count("removed", matched:count())
//   board:clear(matched)
//
// Lua never sees the cells. It sees only what `any` and `count` tell it, and given the same answers
// it does the same again. So the hook is run once in Lua while its calls are recorded (record.c),
// and they become a path in a tree, which branches wherever Lua saw a value:
//
//   blocks - any -+- false: stop
//                 +- true: count -+- 4: clear - add 4 to "removed"
//                                 +- 6: clear - add 6 to "removed"
//
// Later calls walk down the tree in C (replay.h). At a value that has no branch yet, the hook runs
// in Lua from its start, and that adds one. Nothing here reads the hook's code, and nothing is
// remembered of any board.
//
// Why no result can differ:
//
// - All else that a hook can see is fixed, or is a branch too. There is a `program` of trees for
//   each rule and set of parameters. A tree's first branch is on the board's size, the wraps and
//   the phase. The move, a counter, the clock and a draw are each a branch where they are read.
// - The rule's locals must be as they were when it loaded, both before and after.
// - While it is recorded, a hook may call only the C functions that allowed.lua lists. Any other,
//   such as `print` or the one behind `sim.vars`, ends its path with a node that says "run Lua".
// - A walk works on copies, and changes the sim only once it has reached the end of a path. If a
//   call fails, Lua runs and fails in the same way, so each message has its line.
//
// Some hooks see so many values that no path is taken twice. Each tree therefore has a balance of
// time saved and spent, and is left alone while that is negative.
#ifndef MOONGRID_SIM_COMPILER_COMPILER_H
#define MOONGRID_SIM_COMPILER_COMPILER_H

#include "sim/compiler/tree.h"
#include "sim/state/state.h"

// TRY_HOOK is what decides whether a candidate move is legal, where that is not the move itself.
typedef enum {
  STEP_HOOK,
  MOVE_HOOK,
  MOVES_HOOK,
  TRY_HOOK,
  SETUP_HOOK,
  ANSWER_HOOK,
  HOOK_COUNT
} hook_id;

extern const char *const hook_names[HOOK_COUNT + 1];

// Changes to a balance. A call that runs in Lua untouched earns 1, and takes about 50 in time, so
// trying to compile a hook in vain costs it about 2%.
enum {
  FIRST_BALANCE = -8,  // so that a hook which is hardly called is never recorded
  GRANT = 12000,       // is added when the balance first reaches 0
  MOST_BALANCE = 60000,
  REPLAY_GAIN = 150,
  WALK_COST = 10,
  RECORDING_COST = 150,
  NODE_COST = 6,
  SLOT_COST = 2,  // of comparing the locals
};

typedef struct {
  branches roots;
  int64_t balance;
  bool has_grant;
  bool is_plain;  // so is each ending that does not stop the sim
  size_t bytes;
  int64_t replays, lua_calls, paths;
  const char *obstacle;  // why it was last not even tried, for --explain
} hook_tree;

// A program's Lua values.
enum {
  VOCABULARY_VALUE = 1,  // see move.h
  INITIAL_LOCALS_VALUE,  // the record of them
  NOTES_VALUE,           // nil, unless someone wants to know why a hook is not compiled
  PROGRAM_VALUES = NOTES_VALUE
};

enum { MAX_REGISTERS = 512 };

// The copies of the layers follow this in its userdata.
typedef struct {
  bool compiles, explains;
  hook_tree trees[HOOK_COUNT];
  arena arena;
  struct recorder *recorder;

  // What a walk works on. A register holds the result of a query.
  call_context context;  // has a state only during a walk, in which a finalizer must not start one
  mg_random random;
  int layer_count, register_count;
  mg_grid *layers, **registers;

  int32_t word_count;  // in the vocabulary
} program;

extern const luaL_Reg compiler_functions[];

#endif
