// The inside of a recording, for record.c and watch.c.
#ifndef MOONGRID_SIM_COMPILER_RECORDER_H
#define MOONGRID_SIM_COMPILER_RECORDER_H

#include "sim/compiler/record.h"

struct recorder {
  engine *engine;
  program *program;
  lua_State *L;  // the thread that has the debug hook
  int64_t serial, root;
  hook_id hook;
  hook_tree *tree;
  state *state;

  // A path grows by stretches of nodes, each up to the next branch. A stretch joins the tree only
  // once it is whole, at `parent` under `value`.
  branches *parent;
  int64_t value;
  node *known;         // the next node, while the path is one that the tree has already
  node *first, *last;  // of the new stretch

  ending ending;
  counter_change changes[MAX_COUNTERS];

  int register_count;
  size_t register_cells;
  const mg_grid *grid_of_register[MAX_REGISTERS];
};

// ---- watch.c ----

// Sets the debug hook that stops the recording at a function that is not allowed; or removes it.
void start_watching(lua_State *L, int program_at, recorder *r);
void stop_watching(recorder *r);

// Whether the debug hook has seen every call. The host's timer can replace it.
bool is_watching(const recorder *r);

// Pushes the program of the recording that began last.
void push_recording_program(lua_State *L);

// For --explain: keeps "file:line: it WHY" under `kind` in the program's notes on this hook, unless
// one is there already.
void explain(lua_State *L, const recorder *r, const char *kind, const char *why);

#endif
