// Passes a request to Lua in a protected call, and passes its result back.
#include "embed/embed.h"

// What is on the stack while a request is served.
enum { ENGINE = 1, REQUEST, RESULT, STATUS };

static void push_grid_copy(lua_State *L, const mg_grid *grid) {
  engine_require(L, "core");
  lua_getfield(L, -1, "grid");
  lua_pushinteger(L, 1);
  lua_pushinteger(L, 1);
  lua_call(L, 2, 1);
  lua_remove(L, -2);
  mg_copy(&to_handle(L, -1)->grid, grid);
}

static void push_options(lua_State *L, const mg_sim_options *options) {
  lua_newtable(L);
  for (int i = 0; options->params && options->params[i]; i++) {
    lua_pushstring(L, options->params[i]);
    lua_rawseti(L, -2, i + 1);
  }
  lua_pushinteger(L, options->seed);
  lua_pushboolean(L, !options->no_header);
  lua_pushboolean(L, !options->no_skip);
}

static void push_arguments(lua_State *L, const request *r) {
  if (r->self) {
    lua_rawgetp(L, LUA_REGISTRYINDEX, r->self);
    lua_getiuservalue(L, -1, 1);
    lua_remove(L, -2);
  }
  for (int i = 0; i < r->text_count; i++) lua_pushstring(L, r->texts[i]);
  if (r->grid) push_grid_copy(L, r->grid);
  if (r->number) lua_pushinteger(L, *r->number);
  if (r->options) push_options(L, r->options);
}

anchor *anchor_new(lua_State *L, size_t size) {
  anchor *a = lua_newuserdatauv(L, size, 1);
  a->engine = lua_touserdata(L, ENGINE);
  lua_pushvalue(L, -2);
  lua_setiuservalue(L, -2, 1);
  lua_rawsetp(L, LUA_REGISTRYINDEX, a);
  return a;
}

// Clearing a key that exists allocates nothing, so this cannot raise.
void anchor_release(anchor *a) {
  if (!a) return;
  lua_pushnil(a->engine->L);
  lua_rawsetp(a->engine->L, LUA_REGISTRYINDEX, a);
}

static void take_result(lua_State *L, const request *r) {
  if (r->take) r->take(L, r->out);
  if (r->object_out) *r->object_out = anchor_new(L, sizeof(anchor));
  if (r->grid_out) mg_copy(r->grid_out, &to_handle(L, RESULT)->grid);
  if (r->text_out) *r->text_out = lua_tostring(L, RESULT);
  if (r->number_out) *r->number_out = lua_tointeger(L, RESULT);
}

// Gives the result or a message, and the status.
static int serve(lua_State *L) {
  static const char *const kinds[] = {"ok", "input", "rule", "endless", "memory", "limit", NULL};
  static const mg_status statuses[] = {MG_OK,          MG_BAD_INPUT, MG_RULE_FAILED,
                                       MG_RULE_FAILED, MG_NO_MEMORY, MG_INTERRUPTED};
  const request *r = lua_touserdata(L, REQUEST);
  engine_require(L, "embed.requests");
  lua_pushstring(L, r->name);
  push_arguments(L, r);
  lua_call(L, lua_gettop(L) - RESULT, 2);
  mg_status status = statuses[luaL_checkoption(L, STATUS, NULL, kinds)];
  lua_settop(L, RESULT);
  if (status == MG_OK) take_result(L, r);
  lua_settop(L, RESULT);
  lua_pushinteger(L, status);
  return 2;
}

static mg_status refuse(mg_engine *e, const char *why) {
  e->error = why;
  return MG_BAD_ARGUMENT;
}

static bool is_foreign(const mg_engine *e, const mg_grid *grid) {
  return grid && mg_grid_pool(grid) != e->core->pool;
}

// The result or error message stays on the Lua stack until the next call has finished, so that the
// strings given to the caller are not collected before then.
static mg_status call_protected(mg_engine *e, const request *r) {
  lua_State *L = e->L;
  int stale = lua_gettop(L);
  lua_pushcfunction(L, serve);
  lua_pushlightuserdata(L, e);
  lua_pushlightuserdata(L, (void *)r);
  int result = lua_pcall(L, 2, 2, 0);
  mg_status status = result == LUA_ERRMEM ? MG_NO_MEMORY : MG_RULE_FAILED;
  if (result == LUA_OK) status = (mg_status)lua_tointeger(L, -1);
  lua_settop(L, stale + 1);
  if (stale) lua_remove(L, stale);
  if (status == MG_OK) return status;
  e->error = lua_type(L, -1) == LUA_TSTRING ? lua_tostring(L, -1) : mg_status_text(status);
  return e->core->halted ? MG_INTERRUPTED : status;
}

mg_status embed_call(mg_engine *e, const request *r) {
  if (r->object_out) *r->object_out = NULL;
  if (r->text_out) *r->text_out = NULL;
  if (e->busy) return refuse(e, "an engine cannot be called from one of its own callbacks");
  if (is_foreign(e, r->grid) || is_foreign(e, r->grid_out)) {
    return refuse(e, "the grid is not from this engine's pool");
  }
  e->busy = true;
  e->host_locale = c_locale_enter();
  mg_status status = call_protected(e, r);
  c_locale_leave(e->host_locale);
  e->busy = e->core->halted = false;
  if (status == MG_OK) e->error = "";
  return status;
}

mg_status call_method(const anchor *self, request r) {
  r.self = self;
  return embed_call(self->engine, &r);
}
