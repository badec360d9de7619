// Grids as text.
#include <string.h>

#include "format/pattern.h"
#include "format/writer.h"
#include "grid/storage/cells.h"
#include "grid/storage/flat.h"
#include "script/bindings/bindings.h"
#include "script/bindings/primitives.h"

span check_span(lua_State *L, int index) {
  size_t length;
  const char *text = luaL_checklstring(L, index, &length);
  return (span){text, text + length};
}

int push_span(lua_State *L, span text) {
  lua_pushlstring(L, text.at, (size_t)(text.end - text.at));
  return 1;
}

void check_symbols(lua_State *L, int index, symbols *set) {
  size_t length = 0;
  if (!lua_isnoneornil(L, index) && lua_type(L, index) != LUA_TSTRING) {
    fail_type(L, index, "a string of symbols");
  }
  const char *text = luaL_optlstring(L, index, "", &length);
  const char *problem = symbols_start(set, (span){text, text + length});
  if (problem) fail(L, "bad symbols '%s': %s", text, problem);
}

void check_encodable(lua_State *L, const mg_grid *grid, const symbols *set) {
  int32_t value;
  mg_point cell;
  mg_status status = find_unencodable(grid, set, &cell, &value);
  if (status == MG_OUT_OF_BOUNDS) {
    fail(L,
         "row %d, column %d holds %d, and there are symbols only for 0 to %d; a view can map it, "
         "and grid:to_text() gives integers",
         cell.row + 1, cell.col + 1, value, set->count - 1);
  }
  check_status(L, status);
}

// Building text allocates, which may run a finalizer that changes the grid. A copy cannot change.
static mg_grid *push_snapshot(lua_State *L, const handle *h) {
  mg_grid *copy = push_grid(L);
  mg_copy(copy, &h->grid);
  return copy;
}

int method_to_text(lua_State *L) {
  const handle *self = check_method(L, 1);
  if (self->is_mask && lua_isnil(L, 2)) {
    lua_pushliteral(L, ".#");
    lua_replace(L, 2);
  }
  symbols set;
  check_symbols(L, 2, &set);
  const mg_grid *grid = push_snapshot(L, self);
  check_encodable(L, grid, &set);
  char *line = push_buffer(L, row_text_room(mg_cols(grid), &set), 1);
  luaL_Buffer text;
  luaL_buffinit(L, &text);
  for (int row = 0; row < mg_rows(grid); row++) {
    if (row > 0) luaL_addchar(&text, '\n');
    luaL_addlstring(&text, line, write_row(line, grid, row, &set));
  }
  luaL_pushresult(&text);
  return 1;
}

static void append(void *buffer, const char *text, size_t length) {
  luaL_addlstring(buffer, text, length);
}

int method_to_rle(lua_State *L) {
  const mg_grid *grid = push_snapshot(L, check_method(L, 1));
  if (!lua_isnil(L, 2) && (lua_type(L, 2) != LUA_TSTRING || strpbrk(lua_tostring(L, 2), "\r\n"))) {
    fail_type(L, 2, "a rule string");
  }
  int32_t least, most;
  check_status(L, mg_extreme(grid, NULL, MG_MIN, &least));
  check_status(L, mg_extreme(grid, NULL, MG_MAX, &most));
  if (least < 0 || most > MAX_RLE_STATE) {
    fail(L, "RLE holds 0 to %d, and a cell is %d", MAX_RLE_STATE, least < 0 ? least : most);
  }
  int32_t *cells = push_buffer(L, grid_row_room(grid), sizeof *cells);
  lua_pushfstring(L, "x = %d, y = %d%s%s\n", mg_cols(grid), mg_rows(grid),
                  lua_isnil(L, 2) ? "" : ", rule = ", luaL_optstring(L, 2, ""));
  luaL_Buffer text;
  luaL_buffinit(L, &text);
  write_rle(grid, most <= 1, cells, append, &text);
  luaL_pushresult(&text);
  lua_concat(L, 2);
  return 1;
}

int method_key(lua_State *L) {
  mg_grid *grid = push_snapshot(L, check_method(L, 0));
  mg_set_wrap(grid, MG_CLOSED);
  size_t count = grid_prepare_flat(grid);
  word *words = push_buffer(L, count, sizeof *words);
  grid_flatten(grid, words);
  lua_pushlstring(L, (const char *)words, count * sizeof *words);
  return 1;
}

static int core_check_encodable(lua_State *L) {
  symbols set;
  check_symbols(L, 2, &set);
  check_encodable(L, &check_handle(L, 1)->grid, &set);
  return 0;
}

// core.graphemes(text) gives the list of what a person sees as its characters.
static int core_graphemes(lua_State *L) {
  span text = check_span(L, 1);
  lua_newtable(L);
  for (lua_Integer i = 1; !is_empty(text); i++) {
    push_span(L, take_grapheme(&text));
    lua_rawseti(L, -2, i);
  }
  return 1;
}

// core.copy_words(list) copies a plain list of strings and integers, and declines any other value.
static int core_copy_words(lua_State *L) {
  enum { LIST = 1, COPY };
  lua_settop(L, LIST);
  if (!lua_istable(L, LIST) || lua_getmetatable(L, LIST)) return 0;
  lua_Integer count = 0;
  lua_newtable(L);
  for (lua_pushnil(L); lua_next(L, LIST); lua_rawseti(L, COPY, count)) {
    if (!lua_isinteger(L, -2) || lua_tointeger(L, -2) != ++count) return 0;
    if (lua_type(L, -1) != LUA_TSTRING && !lua_isinteger(L, -1)) return 0;
  }
  return 1;
}

const luaL_Reg text_functions[] = {{"copy_words", core_copy_words},
                                   {"check_encodable", core_check_encodable},
                                   {"graphemes", core_graphemes},
                                   {NULL, NULL}};
