#include "script/runtime/check.h"

#include <string.h>

#include "script/runtime/errors.h"

void push_script_location(lua_State *L) {
  lua_Debug frame_info;
  for (int level = 0; lua_getstack(L, level, &frame_info); level++) {
    lua_getinfo(L, "Sl", &frame_info);
    if (frame_info.currentline < 0 || is_engine_source(frame_info.source)) continue;
    const char *file = frame_info.source[0] == '@' ? frame_info.source + 1 : frame_info.short_src;
    lua_pushfstring(L, "%s:%d: ", file, frame_info.currentline);
    return;
  }
  lua_pushliteral(L, "");
}

// Pushes "name: " for the method that the script called. Pushes "" for operators, iterators and the
// engine's own calls, where the script wrote no name.
static void push_method_name(lua_State *L) {
  lua_Debug callee, caller;
  bool by_script = lua_getstack(L, 1, &caller) && lua_getinfo(L, "S", &caller) &&
                   !is_engine_source(caller.source);
  bool named = by_script && lua_getstack(L, 0, &callee) && lua_getinfo(L, "n", &callee) &&
               (strcmp(callee.namewhat, "method") == 0 || strcmp(callee.namewhat, "field") == 0);
  lua_pushfstring(L, named ? "%s: " : "", named ? callee.name : "");
}

void fail(lua_State *L, const char *format, ...) {
  luaL_checkstack(L, 4, NULL);
  push_script_location(L);
  push_method_name(L);
  va_list arguments;
  va_start(arguments, format);
  lua_pushvfstring(L, format, arguments);
  va_end(arguments);
  lua_concat(L, 3);
  lua_error(L);
  __builtin_unreachable();
}

static const char *describe(lua_State *L, int index) {
  const handle *h = to_handle(L, index);
  if (h) return h->is_mask ? "a mask" : "a grid";
  switch (lua_type(L, index)) {
    case LUA_TNONE:
    case LUA_TNIL: return "nil";
    case LUA_TBOOLEAN:
      return lua_pushfstring(L, "%s (on grids, write :eq() for ==, and & | ~ for and, or, not)",
                             lua_toboolean(L, index) ? "true" : "false");
    case LUA_TNUMBER: return luaL_tolstring(L, index, NULL);
    case LUA_TSTRING: return lua_pushfstring(L, "the string '%s'", lua_tostring(L, index));
    default: return lua_pushfstring(L, "a %s", luaL_typename(L, index));
  }
}

void fail_type(lua_State *L, int index, const char *what) {
  fail(L, "expected %s, got %s", what, describe(L, index));
}

void fail_unknown(lua_State *L, int index, const char *kind, const char *const *names) {
  index = lua_absindex(L, index);
  engine_require(L, "script.runtime.errors");
  lua_getfield(L, -1, "unknown");
  lua_pushstring(L, kind);
  lua_pushvalue(L, index);
  lua_newtable(L);
  for (int i = 0; names[i]; i++) {
    lua_pushstring(L, names[i]);
    lua_rawseti(L, -2, i + 1);
  }
  lua_call(L, 3, 1);
  fail(L, "%s", lua_tostring(L, -1));
}

void fail_status(lua_State *L, mg_status status) {
  if (status != MG_NO_MEMORY) fail(L, "%s", mg_status_text(status));
  push_script_location(L);
  push_method_name(L);
  lua_pushstring(L, mg_status_text(status));
  lua_concat(L, 3);
  raise_error(L, MEMORY_ERROR);
}

handle *check_handle(lua_State *L, int index) {
  handle *h = to_handle(L, index);
  if (!h || grid_is_vacant(&h->grid)) fail_type(L, index, "a grid or a mask");
  return h;
}

handle *check_method(lua_State *L, int arity) {
  handle *self = to_handle(L, 1);
  if (!self || grid_is_vacant(&self->grid))
    fail(L, "call a method with a colon, as in board:count()");
  int given = lua_gettop(L) - 1;
  if (given > arity) {
    fail(L, "takes at most %d argument%s, and got %d", arity, arity == 1 ? "" : "s", given);
  }
  if (given < arity) lua_settop(L, arity + 1);
  return self;
}

mg_grid *check_grid_verb(lua_State *L, int arity) {
  handle *self = check_method(L, arity);
  if (self->is_mask) fail(L, "a mask holds no numbers; mask:choose(1, 0) makes a grid of it");
  return &self->grid;
}

static inline mg_grid *check_size(lua_State *L, mg_grid *grid, const mg_grid *like) {
  if (grid_sizes_match(like, grid)) return grid;
  fail(L, "the sizes differ: %dx%d and %dx%d", mg_rows(like), mg_cols(like), mg_rows(grid),
       mg_cols(grid));
}

mg_grid *check_grid(lua_State *L, int index, const mg_grid *like) {
  return check_size(L, &check_handle(L, index)->grid, like);
}

const mg_grid *check_mask(lua_State *L, int index, const mg_grid *like) {
  handle *h = to_handle(L, index);
  if (!h || grid_is_vacant(&h->grid) || !h->is_mask)
    fail_type(L, index, "a mask, such as grid:eq(1)");
  return check_size(L, &h->grid, like);
}

const mg_grid *check_mask_for(lua_State *L, int index, const char *name, const mg_grid *like) {
  const handle *h = to_handle(L, index);
  if (!h || !h->is_mask) {
    fail(L, "expected a mask, such as grid:eq(1), got %s for '%s'", describe(L, index), name);
  }
  return check_mask(L, index, like);
}

const mg_grid *check_method_within(lua_State *L, handle **self) {
  bool masked = lua_gettop(L) > 1;
  *self = check_method(L, 1);
  return masked ? check_mask(L, 2, &(*self)->grid) : NULL;
}

// Lua would take the string "1" for a number, which hides the mistake of passing a symbol.
static inline bool to_integer(lua_State *L, int index, lua_Integer *value) {
  int is_integer = 0;
  *value = lua_type(L, index) == LUA_TNUMBER ? lua_tointegerx(L, index, &is_integer) : 0;
  return is_integer;
}

lua_Integer check_integer(lua_State *L, int index, const char *what, lua_Integer least,
                          lua_Integer most) {
  lua_Integer value;
  if (!to_integer(L, index, &value)) {
    index = lua_absindex(L, index);
    fail(L, "expected a whole number for %s, got %s", what, describe(L, index));
  }
  if (value < least || value > most)
    fail(L, "%s is %I; it must be from %I to %I", what, value, least, most);
  return value;
}

int32_t check_cell_value(lua_State *L, int index) {
  lua_Integer value;
  if (!to_integer(L, index, &value)) {
    fail_type(L, index,
              lua_type(L, index) == LUA_TSTRING
                  ? "a whole number (cells hold numbers, and sim.symbols.A is that of the symbol A)"
                  : "a whole number");
  }
  if (value < INT32_MIN || value > INT32_MAX) fail(L, "%I: %s", value, mg_status_text(MG_OVERFLOW));
  return (int32_t)value;
}

mg_value check_value(lua_State *L, int index, const mg_grid *like) {
  if (lua_type(L, index) == LUA_TUSERDATA) return (mg_value){.grid = check_grid(L, index, like)};
  return (mg_value){.number = check_cell_value(L, index)};
}

mg_value check_value_for(lua_State *L, int index, const handle *target) {
  if (!target->is_mask) return check_value(L, index, &target->grid);
  if (lua_isboolean(L, index)) return (mg_value){.number = lua_toboolean(L, index)};
  if (lua_isuserdata(L, index)) return (mg_value){.grid = check_mask(L, index, &target->grid)};
  return (mg_value){.number = check_int(L, index, "a mask's cell", 0, 1)};
}

// Says what is wrong with a cell.
__attribute__((cold)) _Noreturn static void fail_cell(lua_State *L, int index,
                                                      const mg_grid *grid) {
  lua_Integer row = check_integer(L, index, "the row", LUA_MININTEGER, LUA_MAXINTEGER);
  lua_Integer col = check_integer(L, index + 1, "the column", LUA_MININTEGER, LUA_MAXINTEGER);
  fail(L, "row %I, column %I is outside the %dx%d grid; both count from 1", row, col, mg_rows(grid),
       mg_cols(grid));
}

mg_point check_cell(lua_State *L, int index, const mg_grid *grid) {
  lua_Integer row, col;
  if (!to_integer(L, index, &row) || !to_integer(L, index + 1, &col) ||
      !grid_has_cell(grid, (uint64_t)row - 1, (uint64_t)col - 1)) {
    fail_cell(L, index, grid);
  }
  return (mg_point){(int)row - 1, (int)col - 1};
}

// Names are short and most differ in the first character, so a loop is faster than calling strcmp.
static bool is_name(const char *name, const char *text, size_t length) {
  size_t i = 0;
  while (name[i] && name[i] == text[i]) i++;
  return i == length && !name[i];
}

int find_name(lua_State *L, int index, const char *const *names) {
  if (lua_type(L, index) != LUA_TSTRING) return -1;
  size_t length;
  const char *text = lua_tolstring(L, index, &length);
  for (int i = 0; names[i]; i++) {
    if (is_name(names[i], text, length)) return i;
  }
  return -1;
}

int check_choice(lua_State *L, int index, const char *kind, const char *const *names) {
  int found = find_name(L, index, names);
  if (found < 0) fail_unknown(L, index, kind, names);
  return found;
}

int check_list(lua_State *L, int index, const char *what) {
  index = lua_absindex(L, index);
  if (!lua_istable(L, index)) fail_type(L, index, what);
  lua_Integer length = luaL_len(L, index);
  if (length < 0 || length > MG_MAX_CELLS)
    fail(L, "expected %s, got a list that is too long", what);
  for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1)) {
    lua_Integer key;
    if (to_integer(L, -2, &key) && key >= 1 && key <= length) continue;
    bool is_string = lua_type(L, -2) == LUA_TSTRING;
    fail(L,
         is_string ? "expected %s, got a table with the key '%s'"
                   : "expected %s, got a table with the key %s",
         what, is_string ? lua_tostring(L, -2) : describe(L, lua_absindex(L, -2)));
  }
  return (int)length;
}

options check_options(lua_State *L, int index, const char *const *names) {
  options given = {0};
  int type = lua_type(L, index);
  if (type == LUA_TNIL || type == LUA_TNONE) return given;
  if (type != LUA_TTABLE) {
    fail(L, "expected a table of options, such as { %s = ... }, got %s", names[0],
         describe(L, index));
  }
  luaL_checkstack(L, 2 * MAX_OPTIONS + LUA_MINSTACK, NULL);
  int top = lua_gettop(L);
  for (lua_pushnil(L); lua_next(L, index); lua_pushvalue(L, -2)) {
    given.names[given.count] = names[check_choice(L, -2, "option", names)];
    given.indices[given.count++] = top += 2;
  }
  return given;
}

void *push_buffer(lua_State *L, size_t count, size_t size) {
  return lua_newuserdatauv(L, count * size, 0);
}
