// Finding the objects that a view reaches, and recording what they contain.
#include "sim/state/objects.h"

enum { STACK_ROOM = 48 };

// The members are indices on Lua's stack, or 0 for what the view lacks.
typedef struct {
  lua_State *L;
  int record, objects, slots;
  int parents;  // each object's: the one that it was found in, or true
  int names;    // each object's name in its parent, if it has one
  int parts, stateless, stop_at;
  bool follows_entries, follows_functions, is_opaque;
  lua_Integer found, recorded, size;
} walk;

static bool is_root(lua_State *L, int parents, int object) {
  lua_pushvalue(L, object);
  bool found = lua_rawget(L, parents) == LUA_TBOOLEAN;
  lua_pop(L, 1);
  return found;
}

static void push_value_of(lua_State *L, int table, int key) {
  lua_pushvalue(L, key);
  lua_rawget(L, table);
}

// A user knows an entry by the local, or the field of sim.vars, that it is nearest to.
void push_entry_name(lua_State *L, int parents, int names, int object) {
  int key = lua_gettop(L), holder = key + 1, parent = key + 2;
  lua_pushvalue(L, object);
  if (lua_isfunction(L, holder)) {
    lua_pushstring(L, lua_getupvalue(L, holder, (int)lua_tointeger(L, key)));
    lua_replace(L, key);
    lua_settop(L, holder);
  }
  push_value_of(L, parents, holder);
  while (!lua_isfunction(L, holder) && !lua_isboolean(L, parent) && !is_root(L, parents, parent)) {
    push_value_of(L, names, holder);
    lua_replace(L, key);
    lua_replace(L, holder);
    push_value_of(L, parents, holder);
  }
  const char *name = lua_type(L, key) == LUA_TSTRING ? lua_tostring(L, key) : NULL;
  push_value_of(L, names, holder);
  if (lua_isfunction(L, holder)) {
    lua_pushfstring(L, "the local '%s'", name);
  } else if (lua_isnil(L, -1)) {
    lua_pushliteral(L, "a table of the rule's");
  } else {
    lua_pushfstring(L, name ? "%s.%s" : "%s", lua_tostring(L, -1), name);
  }
  lua_replace(L, key);
  lua_settop(L, key);
}

// Where a value was found: an object, and the key of the entry. Both are 0 for a root.
typedef struct {
  int object, key;
} entry;

static void note_opaque(walk *w, entry where, const char *what) {
  if (w->is_opaque || !where.object) return;
  w->is_opaque = true;
  where.key ? lua_pushvalue(w->L, where.key) : lua_pushnil(w->L);
  push_entry_name(w->L, w->parents, w->names, where.object);
  lua_pushfstring(w->L, "%s holds %s", lua_tostring(w->L, -1), what);
  lua_setfield(w->L, w->record, "opaque");
  lua_pop(w->L, 1);
}

static void add_object(walk *w, int value, entry where) {
  lua_State *L = w->L;
  lua_pushvalue(L, value);
  lua_rawseti(L, w->objects, ++w->found);
  lua_pushvalue(L, value);
  where.object ? lua_pushvalue(L, where.object) : lua_pushboolean(L, true);
  lua_rawset(L, w->parents);
  if (!where.key) return;
  int top = lua_gettop(L);
  if (lua_isfunction(L, where.object)) {
    lua_pushstring(L, lua_getupvalue(L, where.object, (int)lua_tointeger(L, where.key)));
  } else if (lua_type(L, where.key) == LUA_TSTRING) {
    lua_pushvalue(L, where.key);
  } else {
    return;
  }
  lua_pushvalue(L, value);
  lua_insert(L, -2);
  lua_rawset(L, w->names);
  lua_settop(L, top);
}

// Following the program's globals would record the whole program.
static bool is_globals(lua_State *L, int table, entry where) {
  int top = lua_gettop(L);
  lua_pushglobaltable(L);
  bool found = lua_rawequal(L, -1, table);
  if (!found && where.key && lua_isfunction(L, where.object)) {
    const char *name = lua_getupvalue(L, where.object, (int)lua_tointeger(L, where.key));
    found = strcmp(name, "_ENV") == 0;
  }
  lua_settop(L, top);
  return found;
}

// A proxy says what state lies behind it: none, something described by a string, or a table.
static void visit_table(walk *w, int table, entry where) {
  lua_State *L = w->L;
  int top = lua_gettop(L);
  int behind = lua_getmetatable(L, table) ? lua_rawgetp(L, -1, &proxy_state_key) : LUA_TNIL;
  if (behind == LUA_TTABLE) {
    bool is_new = !has_key(L, w->parents, -1) && !has_key(L, w->stop_at, -1);
    if (is_new) add_object(w, lua_gettop(L), where);
  } else if (behind == LUA_TSTRING) {
    if (!has_key(L, w->parts, table)) note_opaque(w, where, lua_tostring(L, -1));
  } else if (behind == LUA_TNIL) {
    is_globals(L, table, where) ? note_opaque(w, where, "the globals of the program")
                                : add_object(w, table, where);
  }
  lua_settop(L, top);
}

// Only a script's own functions keep all their state in upvalues that mean something.
static void visit_function(walk *w, int function, entry where) {
  lua_State *L = w->L;
  if (!w->follows_functions) return;
  if (has_key(L, w->stateless, function) || has_key(L, w->parts, function)) return;
  lua_Debug about;
  lua_pushvalue(L, function);
  lua_getinfo(L, ">S", &about);
  if (lua_iscfunction(L, function) || is_engine_source(about.source)) {
    note_opaque(w, where, "an iterator, a coroutine or a function from outside");
  } else {
    add_object(w, function, where);
  }
}

static void visit_userdata(walk *w, int userdata, entry where) {
  handle *grid = to_handle(w->L, userdata);
  if (!grid) {
    note_opaque(w, where, "an object from outside");
  } else if (!has_key(w->L, w->parts, userdata)) {
    grid->kept = true;
    add_object(w, userdata, where);
  }
}

static void visit(walk *w, int value, entry where) {
  int type = lua_type(w->L, value);
  if (!is_object_type(type)) return;
  if (has_key(w->L, w->parents, value) || has_key(w->L, w->stop_at, value)) return;
  switch (type) {
    case LUA_TTABLE: visit_table(w, value, where); break;
    case LUA_TFUNCTION: visit_function(w, value, where); break;
    case LUA_TUSERDATA: visit_userdata(w, value, where); break;
    default: note_opaque(w, where, "a coroutine");
  }
}

// The copy shares the grid's planes until one of the two changes.
static void push_grid_copy(lua_State *L, const handle *grid) {
  mg_copy(push_handle(L, grid->is_mask), &grid->grid);
  to_handle(L, -1)->kept = true;
}

static void record_object(walk *w, int object, int type) {
  lua_State *L = w->L;
  lua_Integer header = w->size + 1, count = 0;
  int key = object + 1, value = object + 2;
  lua_pushinteger(L, 0);
  lua_rawseti(L, w->slots, header);
  if (type == LUA_TUSERDATA) {
    push_grid_copy(L, to_handle(L, object));
  } else if (type != LUA_TTABLE || !lua_getmetatable(L, object)) {
    lua_pushboolean(L, false);
  } else if (w->follows_entries) {
    visit(w, lua_gettop(L), (entry){object, 0});
  }
  lua_rawseti(L, w->slots, header + 1);
  w->size += HEADER_SLOTS;
  for (lua_pushnil(L); next_entry(L, object, type); count++, w->size += 2) {
    if (w->follows_entries) {
      visit(w, key, (entry){object, 0});
      visit(w, value, (entry){object, key});
    }
    lua_pushvalue(L, key);
    lua_rawseti(L, w->slots, w->size + 1);
    lua_rawseti(L, w->slots, w->size + 2);
  }
  lua_pushinteger(L, count);
  lua_rawseti(L, w->slots, header);
}

// Recording an object finds more, which join the end of the list.
static void record_found(walk *w) {
  while (w->recorded < w->found) {
    int type = lua_rawgeti(w->L, w->objects, ++w->recorded);
    record_object(w, lua_gettop(w->L), type);
    lua_pop(w->L, 1);
  }
}

// The rule's own objects count even when no hook can reach them just now, since the next case will.
static void record_locals(walk *w, int list) {
  for (lua_Integer i = 1; lua_rawgeti(w->L, list, i) != LUA_TNIL; i++) {
    if (!has_key(w->L, w->parents, -1)) add_object(w, lua_gettop(w->L), (entry){0, 0});
    lua_pop(w->L, 1);
  }
  record_found(w);
}

static int push_table(lua_State *L, lua_Integer items, lua_Integer keys) {
  lua_createtable(L, items < INT32_MAX ? (int)items : 0, keys < INT32_MAX ? (int)keys : 0);
  return lua_gettop(L);
}

// The new tables start at the size of the old, which is usually right.
static walk start_walk(lua_State *L, int record, int view) {
  walk w = {.L = L, .record = record, .follows_entries = true};
  int old = push_field(L, record, "objects");
  lua_Integer count = old ? (lua_Integer)lua_rawlen(L, old) : 4;
  lua_Integer size = old ? (lua_Integer)lua_rawlen(L, push_field(L, record, "slots")) : 32;
  w.objects = push_table(L, count, 0);
  w.slots = push_table(L, size, 0);
  w.parents = push_table(L, 0, count);
  w.names = push_table(L, 0, 0);
  w.parts = push_field(L, view, "parts");
  w.follows_functions = !push_field(L, view, "data_only");
  int stop_at = push_field(L, view, "stop_at");
  w.stop_at = stop_at ? push_field(L, stop_at, "parents") : 0;
  lua_getiuservalue(L, lua_upvalueindex(ENGINE_UPVALUE), STATELESS_VALUE);
  w.stateless = lua_gettop(L);
  return w;
}

// A record has no `objects` until it is whole, in case memory runs out on the way.
static void finish_walk(const walk *w, int base) {
  static const char *const fields[] = {"objects", "slots", "parents", "names"};
  lua_State *L = w->L;
  lua_pushnil(L);
  lua_setfield(L, w->record, "objects");
  if (!w->is_opaque) {
    lua_pushnil(L);
    lua_setfield(L, w->record, "opaque");
  }
  base ? lua_pushvalue(L, base) : lua_pushnil(L);
  lua_setfield(L, w->record, "base");
  lua_pushinteger(L, w->size + (base ? objects_size(L, base) : 0));
  lua_setfield(L, w->record, "size");
  for (int i = 3; i >= 0; i--) {
    lua_pushvalue(L, w->objects + i);
    lua_setfield(L, w->record, fields[i]);
  }
}

bool push_initial_locals(lua_State *L, int view) {
  int locals = push_field(L, view, "locals");
  return locals && !objects_are_opaque(L, locals) && objects_match(L, locals);
}

void objects_recapture(lua_State *L, int record) {
  int top = lua_gettop(L);
  luaL_checkstack(L, STACK_ROOM, NULL);
  int view = push_field(L, record, "view"), root = push_field(L, view, "root");
  int locals = push_field(L, view, "locals");
  int base = root && push_initial_locals(L, view) ? locals : 0;
  walk w = start_walk(L, record, view);
  if (base) w.stop_at = push_field(L, base, "parents");
  w.follows_entries = root != 0;
  if (root) add_object(&w, root, (entry){0, 0});
  record_found(&w);
  if (locals && !base) record_locals(&w, push_field(L, locals, "objects"));
  finish_walk(&w, base);
  lua_settop(L, top);
}

void objects_capture(lua_State *L) {
  lua_createtable(L, 0, 8);
  lua_insert(L, -2);
  lua_setfield(L, -2, "view");
  objects_recapture(L, lua_gettop(L));
}

lua_Integer objects_size(lua_State *L, int record) {
  lua_getfield(L, record, "size");
  lua_Integer size = lua_tointeger(L, -1);
  lua_pop(L, 1);
  return size;
}

bool objects_are_opaque(lua_State *L, int record) {
  bool is_opaque = push_field(L, record, "opaque") != 0;
  lua_pop(L, 1);
  return is_opaque;
}
