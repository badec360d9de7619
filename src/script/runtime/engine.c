#include "script/runtime/engine.h"

#include <stdlib.h>
#include <string.h>

// Small enough that what a collection frees is still in the second-level cache.
enum { LEAST_GARBAGE = 512 << 10, LARGE_HEAP = 2 << 20, HUGE_IN_HEAPS = 16 };

// A step looks through every old table that has gained a value, so larger heaps take fewer.
enum { HEAP_PER_GARBAGE = 32 };

const char handle_tag, proxy_state_key;

static int close_engine(lua_State *L) {
  engine *e = lua_touserdata(L, 1);
  mg_pool_free(e->pool);
  e->pool = NULL;
  return 0;
}

// No script can reach the metatable, so only the collector calls this.
static int close_handle(lua_State *L) {
  handle *h = lua_touserdata(L, 1);
  grid_release(&h->grid);
  engine_of(L)->closed_bytes += sizeof *h;
  return 0;
}

// Lent handles are still anchored here, but engine_pace keeps their planes within bounds.
static void reclaim(void *owner) {
  const engine *e = owner;
  lua_gc(e->main_thread, LUA_GCCOLLECT);
}

bool is_disabled(const char *name) {
  const char *list = getenv("MOONGRID_DISABLE");
  return list && strstr(list, name);
}

void collect_by_generations(lua_State *L) {
  if (!is_disabled("generations")) lua_gc(L, LUA_GCGEN, 0, 0);
}

const char *simd_wanted(void) {
  const char *simd = getenv("MOONGRID_SIMD");
  return simd && *simd ? simd : NULL;
}

static void set_threads_wanted(lua_State *L, mg_pool *pool) {
  const char *text = getenv("MOONGRID_THREADS");
  if (!text || !*text) return;
  char *end;
  long count = strtol(text, &end, 10);
  if (*end || count != (int)count || mg_pool_set_threads(pool, (int)count) != MG_OK) {
    luaL_error(L, "MOONGRID_THREADS=%s: give a number from 1 to %d", text, MG_MAX_THREADS);
  }
}

static void open_pool(lua_State *L, engine *e) {
  const char *simd = simd_wanted();
  mg_pool_options options = {.simd = simd};
  options.allocate = lua_getallocf(L, &options.context);
  mg_status status = mg_pool_new(&e->pool, &options);
  if (status == MG_BAD_SIMD) {
    luaL_error(L,
               "MOONGRID_SIMD=%s: %s; the sets are portable, avx2 and avx512, and its best is %s",
               simd, mg_status_text(status), kernels_choose(NULL)->name);
  }
  if (status != MG_OK) luaL_error(L, "%s", mg_status_text(status));
  e->pool->has_small_forms = !is_disabled("small");
  e->pool->draws_in_bulk = !is_disabled("draws");
  e->pool->tracks_changes = !is_disabled("tracking");
  e->pool->reclaim = reclaim;
  e->pool->owner = e;
  set_threads_wanted(L, e->pool);
}

// The finalizer's one upvalue is the engine, which is at `self`.
static void push_finalizer_table(lua_State *L, int self, lua_CFunction finalizer, int room) {
  lua_createtable(L, 0, room);
  lua_pushvalue(L, self);
  lua_pushcclosure(L, finalizer, 1);
  lua_setfield(L, -2, "__gc");
}

// Finalizers run in reverse order of creation, so the engine outlives its grids.
engine *engine_new(lua_State *L) {
  engine *e = lua_newuserdatauv(L, sizeof *e, ENGINE_VALUES);
  *e = (engine){
      .context.random = &e->own_random, .lent_bytes = MOST_LENT_BYTES, .collect_at = LEAST_GARBAGE};
  lua_pushliteral(L, "not enough memory");
  lua_setiuservalue(L, -2, NO_MEMORY_VALUE);
  lua_newtable(L);
  lua_setiuservalue(L, -2, STATELESS_VALUE);
  e->may_lend = !is_disabled("lending");
  e->reads_plain_text = !is_disabled("plain");
  e->keeps_plans = !is_disabled("pictures");
  int self = lua_gettop(L);
  push_finalizer_table(L, self, close_engine, 1);
  lua_setmetatable(L, -2);
  lua_rawgeti(L, LUA_REGISTRYINDEX, LUA_RIDX_MAINTHREAD);
  e->main_thread = lua_tothread(L, -1);
  lua_pop(L, 1);
  mg_random_seed(&e->own_random, 0);
  open_pool(L, e);
  lua_newtable(L);
  push_finalizer_table(L, self, close_handle, 64);  // so that __index, set next, is found at once
  return e;
}

static void push_shared_upvalues(lua_State *L) {
  for (int i = 1; i <= SHARED_UPVALUES; i++) lua_pushvalue(L, lua_upvalueindex(i));
}

void engine_bind(lua_State *L, const luaL_Reg *functions) {
  push_shared_upvalues(L);
  luaL_setfuncs(L, functions, SHARED_UPVALUES);
}

void engine_bind_methods(lua_State *L, const luaL_Reg *methods) {
  engine_bind(L, methods);
  lua_pushvalue(L, -1);
  lua_setfield(L, -2, "__index");
}

void *push_zeroed(lua_State *L, size_t size, int values) {
  engine_of(L)->handle_bytes += size;
  return memset(lua_newuserdatauv(L, size, values), 0, size);
}

void engine_push_closure(lua_State *L, lua_CFunction function, int count) {
  push_shared_upvalues(L);
  lua_rotate(L, -(SHARED_UPVALUES + count), SHARED_UPVALUES);
  lua_pushcclosure(L, function, SHARED_UPVALUES + count);
}

void engine_set_metatable(lua_State *L, const char *name, void (*fill)(lua_State *L)) {
  if (luaL_getmetatable(L, name) == LUA_TNIL) {
    lua_pop(L, 1);
    lua_newtable(L);
    fill(L);
    lua_pushvalue(L, -1);
    lua_setfield(L, LUA_REGISTRYINDEX, name);
  }
  lua_setmetatable(L, -2);
}

mg_pool *engine_pool(lua_State *L) {
  mg_pool *pool = engine_of(L)->pool;
  if (!pool) luaL_error(L, "the Lua state is closing");
  return pool;
}

static size_t heap_bytes(lua_State *L) {
  int kib = lua_gc(L, LUA_GCCOUNT);
  return kib > 0 ? (size_t)kib << 10 : 0;
}

// A full collection takes as long as the heap is large, so the next waits for that much garbage: in
// planes, or in Lua's own objects, since our steps keep Lua from starting one itself. After one
// that found next to none, the heap is only growing, and the next waits three times as long.
static void collect_all(lua_State *L, engine *e, bool is_running) {
  size_t before = e->pool->in_use + heap_bytes(L);
  e->closed_bytes = 0;
  if (is_running) lua_gc(L, LUA_GCCOLLECT);
  size_t planes = e->pool->in_use, heap = heap_bytes(L);
  // Lua frees a handle only in the collection after the one that finalizes it.
  size_t live = heap > e->closed_bytes ? heap - e->closed_bytes : 0;
  size_t room = (planes + live > before - before / 16 && live > LARGE_HEAP ? 3 : 1) * live;
  e->most_planes = planes + planes / 2 + room + LEAST_GARBAGE;
  e->most_heap = heap + room + LEAST_GARBAGE;
}

// In Lua's generational mode a step frees the young garbage, which is nearly all of it, while that
// is still in the cache. In its other mode a step does little, and full collections do the work.
void engine_collect(lua_State *L, engine *e) {
  engine_write_off(L, e);
  bool is_running = lua_gc(L, LUA_GCISRUNNING) == 1;
  // Beside the planes of a huge board, a full collection costs nothing, and may free whole boards.
  bool is_cheap = e->pool->in_use > e->collect_at + HUGE_IN_HEAPS * heap_bytes(L);
  if (is_running && !is_cheap) lua_gc(L, LUA_GCSTEP, 0);
  if (is_cheap || e->pool->in_use > e->most_planes || heap_bytes(L) > e->most_heap) {
    collect_all(L, e, is_running);
  }
  e->handle_bytes = 0;
  e->collect_at = e->pool->in_use + heap_bytes(L) / HEAP_PER_GARBAGE + LEAST_GARBAGE;
}

static handle *push_new_handle(lua_State *L, engine *e) {
  if (!e->pool) engine_pool(L);
  handle *h = lua_newuserdatauv(L, sizeof *h, 0);
  h->tag = &handle_tag;
  h->kept = false;
  grid_vacate(&h->grid);
  lua_pushvalue(L, lua_upvalueindex(METATABLE_UPVALUE));
  lua_setmetatable(L, -2);
  e->handle_bytes += sizeof *h;
  return h;
}

handle *push_fresh_handle(lua_State *L, engine *e) {
  handle *h = push_new_handle(L, e);
  // A finalizer may have run just now, and borrowed handles of its own.
  if (!e->context.lending || e->lent_count < e->lendable_count || e->lent_count == LENT_ROOM)
    return h;
  lua_pushvalue(L, -1);
  lua_rawseti(L, lua_upvalueindex(LENDABLE_UPVALUE), e->lent_count + 1);
  e->lendable[e->lendable_count++] = h;
  e->lent_count++;
  return h;
}

// Gives the handle in `slot` to the collector, and fills the slot with the last one.
static void stop_lending(lua_State *L, engine *e, int slot) {
  int list = lua_upvalueindex(LENDABLE_UPVALUE), last = --e->lendable_count;
  e->lendable[slot] = e->lendable[last];
  lua_rawgeti(L, list, last + 1);
  lua_rawseti(L, list, slot + 1);
  lua_pushnil(L);
  lua_rawseti(L, list, last + 1);
}

// In reverse, so that the next step's first plane is this step's first plane again.
void engine_take_back(lua_State *L, engine *e) {
  while (e->lent_count > 0) {
    handle *h = e->lendable[--e->lent_count];
    if (h->kept) {
      stop_lending(L, e, e->lent_count);
    } else {
      grid_release(&h->grid);
    }
  }
}

void engine_write_off(lua_State *L, engine *e) {
  while (e->lent_count > 0) stop_lending(L, e, --e->lent_count);
}

void engine_require(lua_State *L, const char *name) {
  lua_getfield(L, LUA_REGISTRYINDEX, ENGINE_REQUIRE_KEY);
  lua_pushstring(L, name);
  lua_call(L, 1, 1);
}

bool is_engine_source(const char *source) {
  return strncmp(source, ENGINE_CHUNK_PREFIX, sizeof ENGINE_CHUNK_PREFIX - 1) == 0;
}
