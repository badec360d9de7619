// The engine of one Lua state: its pool, and who owns the grids that scripts hold.
//
// Lua's collector cannot see a grid's planes, and would free them long after they had left the
// cache. So grids are owned in two ways.
//
// During a step, new handles are lent from a short list. Afterwards, those that the step did not
// store (src/sim/stepper/changes.c finds out which) are taken back at once, and the next step
// reuses the same handles and planes. A step then allocates nothing.
//
// Every other handle belongs to the collector, which we run whenever planes have piled up.
#ifndef MOONGRID_SCRIPT_RUNTIME_ENGINE_H
#define MOONGRID_SCRIPT_RUNTIME_ENGINE_H

#include <lauxlib.h>
#include <lua.h>

#include "grid/storage/grid.h"

typedef struct {
  const void *tag;  // tells a handle from other userdata without a look-up by name
  bool is_mask;
  bool kept;  // a lent handle that the script has stored
  mg_grid grid;
} handle;

extern const char handle_tag;

enum { LENT_ROOM = 1024, FEW_LENT = 64, LEAST_LENT_BYTES = 16 << 20, MOST_LENT_BYTES = 128 << 20 };

// The symbols of a sim's rule, in which its hooks draw pictures.
typedef struct {
  const char *chars;      // NULL if it has none
  const int32_t *values;  // of each symbol on each layer in turn; NULL if they count up from 0
  int count;              // of symbols, if there are `values`
  int layer_count;
  mg_grid *const *layers;  // the board first
} sim_symbols;

// What holds while one of a sim's hooks runs.
typedef struct {
  mg_random *random;           // NULL while a rule loads
  const mg_grid *board;        // NULL outside hooks
  const sim_symbols *symbols;  // likewise
  bool lending;
  bool is_nested;  // some hook is running, even if it is now loading a file
  bool is_quiet;   // notes and prints are dropped
} hook_context;

typedef enum {
  RULE_ERROR,     // a fault in the rule
  INPUT_ERROR,    // bad input or bad usage
  ENDLESS_ERROR,  // a run that has to settle never will
  MEMORY_ERROR,
  LIMIT_ERROR,  // the host ran out of time or patience
} error_kind;

// The engine's Lua values.
enum {
  RAISED_VALUE = 1,  // the message last raised with a kind
  NO_MEMORY_VALUE,   // what Lua throws for its own lack of memory
  STATELESS_VALUE,   // the set of the engine's functions that scripts can hold
  PLANS_VALUE,       // the pictures that `rewrite` has read; nil until it is first called
  ENGINE_VALUES = PLANS_VALUE
};

// Its address is the key, in a proxy's metatable, of the state behind the proxy. See proxy.lua.
extern const char proxy_state_key;

typedef struct call call;

typedef struct {
  mg_pool *pool;  // NULL once the state is closing
  lua_State *main_thread;
  hook_context context;
  mg_random own_random;  // for draws outside any sim
  error_kind raised_kind;

  bool may_lend, reads_plain_text, keeps_plans;
  int lent_count, lendable_count;
  size_t lent_bytes;    // what a step's first few handles may take before the collector runs
  size_t handle_bytes;  // given to the collector since it last ran
  size_t closed_bytes;  // of the handles that the latest full collection finalized
  size_t collect_at, most_planes, most_heap;  // when to collect young garbage, and when all
  uint64_t notes_and_clones;                  // so far: what a hook can do without changing its sim
  uint64_t outside_reads;                     // by hooks, of things that cannot be watched

  // While a hook is being compiled, calls (call.h) go through this function.
  struct recorder *recorder;
  mg_status (*record_call)(lua_State *L, const call *c, int64_t *seen);

  void (*before_read)(void);  // lets the host show its answers before it waits for input

  // Signal handlers read these, and set `halted`.
  volatile int64_t tick, last_tick;
  volatile bool halted;  // a limit was reached: no script may catch the error

  handle *lendable[LENT_ROOM];
} engine;

// Every bound function has these upvalues.
enum {
  ENGINE_UPVALUE = 1,
  LENDABLE_UPVALUE,
  METATABLE_UPVALUE,
  SHARED_UPVALUES = METATABLE_UPVALUE
};

static inline engine *engine_of(lua_State *L) {
  return lua_touserdata(L, lua_upvalueindex(ENGINE_UPVALUE));
}

// Whether MOONGRID_DISABLE lists this optimisation.
bool is_disabled(const char *name);

// For a Lua state that is ours to set up. See engine_collect.
void collect_by_generations(lua_State *L);

// The instruction set that the environment asks for, or NULL.
const char *simd_wanted(void);

// Pushes the shared upvalues of a new engine.
engine *engine_new(lua_State *L);

// For a bound function that makes more: adds `functions` to the table on top, or pushes a closure
// whose own `count` upvalues are on top and will follow the shared ones.
void engine_bind(lua_State *L, const luaL_Reg *functions);
void engine_push_closure(lua_State *L, lua_CFunction function, int count);

// Makes the table on top a metatable that has these methods.
void engine_bind_methods(lua_State *L, const luaL_Reg *methods);

// Pushes a userdata of zeros with `values` Lua values, and counts it towards the next collection.
void *push_zeroed(lua_State *L, size_t size, int values);

// Gives the value on top the metatable called `name`, which `fill` completes on first use. Unlike
// luaL_newmetatable, this keeps no half-made one when memory runs out.
void engine_set_metatable(lua_State *L, const char *name, void (*fill)(lua_State *L));

// The pool, which raises once the state is closing.
mg_pool *engine_pool(lua_State *L);

// Lent grids cannot be freed to make room, so under a limit on memory they may take only a part of
// it. A limit of 0 is one that is not known.
static inline void engine_expect_memory(engine *e, size_t limit) {
  size_t part = limit / 16;
  e->lent_bytes = part < LEAST_LENT_BYTES  ? LEAST_LENT_BYTES
                  : part < MOST_LENT_BYTES ? part
                                           : MOST_LENT_BYTES;
}

void engine_collect(lua_State *L, engine *e);

// Runs the collector if planes have piled up. push_grid and push_mask do so themselves. A step's
// first few handles may take more: they come back at its end, and many are never even written.
static inline void engine_pace(lua_State *L, engine *e) {
  size_t limit =
      e->collect_at + (e->context.lending && e->lent_count < FEW_LENT ? e->lent_bytes : 0);
  if (e->pool && e->pool->in_use + e->handle_bytes > limit) engine_collect(L, e);
}

// Makes a handle, and adds it to those that are lent if it can.
handle *push_fresh_handle(lua_State *L, engine *e);

// Each pushes a handle and gives its vacant grid, for a primitive to write to.
static inline mg_grid *push_handle(lua_State *L, bool is_mask) {
  engine *e = engine_of(L);
  engine_pace(L, e);
  bool is_at_hand = e->context.lending && e->lent_count < e->lendable_count;
  handle *h = is_at_hand ? e->lendable[e->lent_count++] : push_fresh_handle(L, e);
  if (is_at_hand) lua_rawgeti(L, lua_upvalueindex(LENDABLE_UPVALUE), e->lent_count);
  h->is_mask = is_mask;
  return &h->grid;
}

static inline mg_grid *push_grid(lua_State *L) {
  return push_handle(L, false);
}

static inline mg_grid *push_mask(lua_State *L) {
  return push_handle(L, true);
}

// NULL unless the value is a userdata of this size whose first field is `tag`.
static inline void *to_tagged(lua_State *L, int index, size_t size, const void *tag) {
  const void **block = lua_touserdata(L, index);
  return block && lua_rawlen(L, index) == size && *block == tag ? block : NULL;
}

static inline handle *to_handle(lua_State *L, int index) {
  return to_tagged(L, index, sizeof(handle), &handle_tag);
}

// Takes back the lent handles that are not marked as kept; or leaves them all to the collector.
void engine_take_back(lua_State *L, engine *e);
void engine_write_off(lua_State *L, engine *e);

// Pushes one of the engine's own Lua modules, such as "script.runtime.errors".
void engine_require(lua_State *L, const char *name);

#define ENGINE_REQUIRE_KEY "moongrid.require"
#define ENGINE_CHUNK_PREFIX "=[moongrid] "

// Whether a function's source is one of the engine's own.
bool is_engine_source(const char *source);

#endif
