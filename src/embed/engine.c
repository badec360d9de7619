// Creates and frees an engine, and calls the embedding program's callbacks.
#include <dlfcn.h>
#include <lualib.h>

#include "embed/embed.h"
#include "script/runtime/check.h"

// Lua instructions between calls of `keep_going`: few enough for a prompt stop even if each one
// calls a primitive on a large board.
enum { POLL_INTERVAL = 100 };

extern const embedded_file embed_files[];

// The engine is stored in the state's extra space, which new coroutines inherit, as they do hooks.
static mg_engine **owner_of(lua_State *L) {
  return lua_getextraspace(L);
}

// Once `keep_going` returns false, the next instruction of a rule raises an error, and `halted`
// keeps the rule from catching it. The engine's own Lua code runs on, since it has to clean up.
static void poll_keep_going(lua_State *L, lua_Debug *event) {
  mg_engine *e = *owner_of(L);
  locale_t ours = uselocale(e->host_locale);
  if (!e->core->halted) e->core->halted = !e->options.keep_going(e->options.context);
  uselocale(ours);
  lua_sethook(L, poll_keep_going, LUA_MASKCOUNT, e->core->halted ? 1 : POLL_INTERVAL);
  if (!e->core->halted || !lua_getinfo(L, "S", event) || is_engine_source(event->source)) return;
  push_script_location(L);
  lua_pushstring(L, mg_status_text(MG_INTERRUPTED));
  lua_concat(L, 2);
  lua_error(L);
}

static int core_note(lua_State *L) {
  const mg_engine *e = *owner_of(L);
  const char *line = luaL_checkstring(L, 1);
  locale_t ours = uselocale(e->host_locale);
  if (e->options.note) e->options.note(e->options.context, line);
  uselocale(ours);
  return 0;
}

static int open_engine(lua_State *L) {
  static const luaL_Reg functions[] = {{"note", core_note}, {NULL, NULL}};
  mg_engine *e = *owner_of(L);
  collect_by_generations(L);
  luaL_openlibs(L);
  Dl_info library;
  const char *home = dladdr(embed_files, &library) ? library.dli_fname : ".";
  e->core = module_open(L, home, embed_files, (const luaL_Reg *const[]){functions, NULL});
  if (e->options.allocate != default_allocator) engine_expect_memory(e->core, 0);
  engine_require(L, "core");
  lua_pushstring(L, e->options.rule_path);
  lua_setfield(L, -2, "rule_path");
  engine_require(L, "embed.requests");
  return 0;
}

// For a new block, Lua passes a type tag as `old_size`. The program's allocator gets 0 instead.
static void *allocate(void *context, void *block, size_t old_size, size_t new_size) {
  const mg_engine_options *given = context;
  return given->allocate(given->context, block, block ? old_size : 0, new_size);
}

// Only a lack of memory or a wrong MOONGRID_SIMD can keep an engine from opening.
static mg_status start(mg_engine *e) {
  e->L = lua_newstate(allocate, &e->options);
  if (!e->L) return MG_NO_MEMORY;
  *owner_of(e->L) = e;
  lua_pushcfunction(e->L, open_engine);
  e->host_locale = c_locale_enter();
  int result = lua_pcall(e->L, 0, 0, 0);
  c_locale_leave(e->host_locale);
  if (result != LUA_OK) return kernels_choose(simd_wanted()) ? MG_NO_MEMORY : MG_BAD_SIMD;
  if (e->options.keep_going) lua_sethook(e->L, poll_keep_going, LUA_MASKCOUNT, POLL_INTERVAL);
  return MG_OK;
}

mg_status mg_engine_new(mg_engine **made, const mg_engine_options *given) {
  mg_engine_options chosen = given ? *given : (mg_engine_options){0};
  if (!chosen.allocate) chosen.allocate = default_allocator;
  mg_engine *e = chosen.allocate(chosen.context, NULL, 0, sizeof *e);
  if (e) *e = (mg_engine){.options = chosen, .error = ""};
  mg_status status = e ? start(e) : MG_NO_MEMORY;
  if (status != MG_OK) mg_engine_free(e);
  *made = status == MG_OK ? e : NULL;
  return status;
}

void mg_engine_free(mg_engine *e) {
  if (!e) return;
  if (e->L) lua_close(e->L);
  e->options.allocate(e->options.context, e, sizeof *e, 0);
}

mg_pool *mg_engine_pool(mg_engine *e) {
  return e->core->pool;
}

const char *mg_engine_error(const mg_engine *e) {
  return e ? e->error : "";
}
