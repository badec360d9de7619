// Adding a path to a hook's tree (compiler.h) while the hook runs in Lua.
//
// A recording never makes a hook fail or act differently. Whatever goes wrong in it, such as a lack
// of memory, only stops it.
#ifndef MOONGRID_SIM_COMPILER_RECORD_H
#define MOONGRID_SIM_COMPILER_RECORD_H

#include "sim/compiler/compiler.h"

typedef struct recorder recorder;

// Which recording a caller began. A hook that stops its own can run other sims, which begin others.
typedef struct {
  recorder *recorder;  // NULL if there is none
  int64_t serial;
} recording;

// Call the hook right after this, and end_calls right after that. `program_at` is the index of the
// program, and `root` is its root_value.
recording begin_recording(lua_State *L, int program_at, hook_id hook, state *s, int64_t root);

// Gives whether the recording is still going. If so, end it with one of the next two.
bool end_calls(lua_State *L, recording which);

// The result is copied. `outcome` is that of the sim, as a word of the vocabulary.
void finish_recording(lua_State *L, recorder *r, const void *result, size_t size, int32_t outcome);
void abandon_recording(lua_State *L, recorder *r, const char *why);

// A copy that lasts as long as the tree, for a result to point to. NULL when out of memory.
const void *recording_copy(recorder *r, const void *data, size_t size);

// Where the value of one of the hook's grids is after a walk. NULL if that is not known.
const mg_grid *recorded_grid(lua_State *L, const recorder *r, const mg_grid *grid);

// Pushes what allowed.lua knows a C function by.
void push_function_id(lua_State *L, int index);

// ---- These do nothing unless a hook is being recorded ----

// Leaves the rest of this path to Lua. `why` completes "it ...", as in "uses sim.vars".
void stop_recording(lua_State *L, const char *why);

// Stops, and adds nothing more to the tree.
void cancel_recording(lua_State *L);

// The hook has been told one of these.
void record_move(lua_State *L, int64_t key);
void record_clock(lua_State *L);
void record_turns(lua_State *L);
void record_counter(lua_State *L, int index);

// The hook has added to a counter.
void record_count(lua_State *L, int index, int64_t amount);

#endif
