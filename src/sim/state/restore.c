// Putting recorded contents back into the objects, or into stand-ins for them.
#include "sim/state/objects.h"

typedef struct {
  lua_State *L;
  int slots, stand_ins;
} source;

// Pushes a recorded value, or its stand-in, and gives its type.
static int push_recorded(const source *s, int list, lua_Integer place) {
  int type = lua_rawgeti(s->L, list, place);
  if (!s->stand_ins || !is_object_type(type)) return type;
  lua_pushvalue(s->L, -1);
  lua_rawget(s->L, s->stand_ins) == LUA_TNIL ? lua_pop(s->L, 1) : lua_replace(s->L, -2);
  return type;
}

static void put_entries(const source *s, int object, lua_Integer first, lua_Integer count) {
  bool is_table = lua_istable(s->L, object);
  for (lua_Integer i = 0; i < count; i++) {
    if (is_table) push_recorded(s, s->slots, first + 2 * i);
    push_recorded(s, s->slots, first + 2 * i + 1);
    is_table ? lua_rawset(s->L, object) : (void)lua_setupvalue(s->L, object, (int)i + 1);
  }
}

void clear_table(lua_State *L, int table) {
  for (lua_pushnil(L); lua_next(L, table);) {
    lua_pushvalue(L, -2);
    lua_pushnil(L);
    lua_rawset(L, table);
    lua_pop(L, 1);
  }
}

// Gives the number of slots that the object takes.
static lua_Integer restore_object(const source *s, int object, int type, lua_Integer header) {
  lua_State *L = s->L;
  lua_Integer count = integer_at(L, s->slots, header);
  put_entries(s, object, header + HEADER_SLOTS, count);
  if (type == LUA_TUSERDATA) {
    lua_rawgeti(L, s->slots, header + 1);
    mg_copy(&to_handle(L, object)->grid, &to_handle(L, -1)->grid);
  } else if (type == LUA_TTABLE) {
    if (count_entries(L, object, type) != count) {
      clear_table(L, object);
      put_entries(s, object, header + HEADER_SLOTS, count);
    }
    if (push_recorded(s, s->slots, header + 1) == LUA_TBOOLEAN) lua_pushnil(L);
    lua_setmetatable(L, object);
  }
  return HEADER_SLOTS + 2 * count;
}

void objects_restore(lua_State *L, int record, int stand_ins) {
  int top = lua_gettop(L);
  luaL_checkstack(L, LUA_MINSTACK, NULL);
  int base = push_field(L, record, "base");
  if (base) objects_restore(L, base, 0);
  int objects = push_field(L, record, "objects");
  source s = {L, push_field(L, record, "slots"), stand_ins};
  lua_Integer header = 1;
  int type;
  for (lua_Integer i = 1; (type = push_recorded(&s, objects, i)) != LUA_TNIL; i++) {
    header += restore_object(&s, s.slots + 1, type, header);
    lua_settop(L, s.slots);
  }
  lua_settop(L, top);
}
