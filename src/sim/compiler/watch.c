// The debug hook that looks at each function which a hook calls while it is recorded, and the notes
// for --explain on what it finds.
#include "sim/compiler/recorder.h"

// A debug hook has no upvalues, so these are keys in the registry.
static const char program_key, allowed_key;

void push_recording_program(lua_State *L) {
  lua_rawgetp(L, LUA_REGISTRYINDEX, &program_key);
  lua_rawgeti(L, -1, 1);
  lua_remove(L, -2);
}

// It is held weakly, so that it does not keep a rule alive.
static void set_recording_program(lua_State *L, int program_at) {
  if (lua_rawgetp(L, LUA_REGISTRYINDEX, &program_key) == LUA_TNIL) {
    lua_pop(L, 1);
    lua_createtable(L, 1, 1);
    lua_pushliteral(L, "v");
    lua_setfield(L, -2, "__mode");
    lua_pushvalue(L, -1);
    lua_setmetatable(L, -2);
    lua_pushvalue(L, -1);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &program_key);
  }
  lua_pushvalue(L, program_at);
  lua_rawseti(L, -2, 1);
  lua_pop(L, 1);
}

void push_function_id(lua_State *L, int index) {
  lua_pushinteger(L, (lua_Integer)(uintptr_t)lua_tocfunction(L, index));
}

// ---- Notes ----

static void keep_note(lua_State *L, const recorder *r, const char *kind) {
  push_recording_program(L);
  lua_getiuservalue(L, -1, NOTES_VALUE);
  luaL_getsubtable(L, -1, hook_names[r->hook]);
  if (lua_getfield(L, -1, kind) == LUA_TNIL) {
    lua_pushvalue(L, -5);
    lua_setfield(L, -3, kind);
  }
  lua_pop(L, 5);
}

void explain(lua_State *L, const recorder *r, const char *kind, const char *why) {
  if (!r->program->explains) return;
  luaL_checkstack(L, LUA_MINSTACK, NULL);
  push_script_location(L);
  lua_pushfstring(L, "it %s", why);
  lua_concat(L, 2);
  keep_note(L, r, kind);
}

// The name of the function that the script itself called, on the way to the one that is running.
static const char *name_in_script(lua_State *L) {
  lua_Debug frame;
  const char *name = NULL;
  for (int level = 0; lua_getstack(L, level, &frame) && lua_getinfo(L, "Sln", &frame); level++) {
    if (frame.currentline >= 0 && !is_engine_source(frame.source)) break;
    name = frame.name;
  }
  return name ? name : "a function";
}

// Before each line and each return, sees whether the latest line changed a local.
static void explain_changed_local(lua_State *L, recorder *r, lua_Debug *event) {
  lua_getinfo(L, "S", event);
  if (is_engine_source(event->source)) return;
  push_recording_program(L);
  lua_getiuservalue(L, -1, NOTES_VALUE);
  luaL_getsubtable(L, -1, hook_names[r->hook]);
  if (lua_getfield(L, -1, "changed_local") != LUA_TNIL) return;
  lua_getiuservalue(L, -4, INITIAL_LOCALS_VALUE);
  bool has_changed = !objects_match(L, lua_gettop(L));
  has_changed ? (void)lua_getfield(L, -1, "difference") : push_script_location(L);
  lua_setfield(L, -4, has_changed ? "changed_local" : "latest_line");
}

// ---- The hook ----

static bool is_allowed(lua_State *L, int function) {
  lua_rawgetp(L, LUA_REGISTRYINDEX, &allowed_key);
  push_function_id(L, function);
  return lua_rawget(L, -2) != LUA_TNIL;
}

static void on_event(lua_State *L, lua_Debug *event) {
  int top = lua_gettop(L);
  push_recording_program(L);
  const program *p = lua_touserdata(L, -1);
  recorder *r = p ? p->recorder : NULL;
  if (!r || r->engine->recorder != r) {
    lua_sethook(L, NULL, 0, 0);  // a coroutine has inherited it
  } else if (event->event == LUA_HOOKLINE || event->event == LUA_HOOKRET) {
    explain_changed_local(L, r, event);
  } else if (lua_getinfo(L, "f", event) && lua_iscfunction(L, -1) && !is_allowed(L, top + 2)) {
    abandon_recording(
        L, r, r->program->explains ? lua_pushfstring(L, "calls %s", name_in_script(L)) : "");
  }
  lua_settop(L, top);
}

void start_watching(lua_State *L, int program_at, recorder *r) {
  engine_require(L, "sim.compiler.allowed");
  lua_rawsetp(L, LUA_REGISTRYINDEX, &allowed_key);
  set_recording_program(L, program_at);
  r->L = L;
  bool follows_lines = r->program->explains && r->state->has_locals;
  lua_sethook(L, on_event, LUA_MASKCALL | (follows_lines ? LUA_MASKLINE | LUA_MASKRET : 0), 0);
}

bool is_watching(const recorder *r) {
  return lua_gethook(r->L) == on_event;
}

void stop_watching(recorder *r) {
  if (is_watching(r)) lua_sethook(r->L, NULL, 0, 0);
}
