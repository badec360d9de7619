// Making grids, copying them, and reaching single cells.
#include "grid/storage/cells.h"

#include "grid/ops/shape.h"
#include "script/bindings/arguments.h"
#include "script/bindings/bindings.h"
#include "script/bindings/primitives.h"

// In a hook, a new grid of the board's size also gets the board's wrap.
static mg_grid *push_blank(lua_State *L, bool is_mask, lua_Integer rows, lua_Integer cols) {
  if (!mg_size_allowed(rows, cols)) fail(L, "%Ix%I: %s", rows, cols, mg_status_text(MG_BAD_SIZE));
  mg_grid *grid = push_handle(L, is_mask);
  check_status(L, grid_start_sized(grid, engine_pool(L), rows, cols));
  const mg_grid *board = engine_of(L)->context.board;
  if (board && grid_sizes_match(grid, board)) mg_set_wrap(grid, mg_get_wrap(board));
  return grid;
}

static void read_table_row(lua_State *L, int row, int cols, bool is_mask, int32_t *cells) {
  lua_geti(L, 1, row + 1);
  int length = check_list(L, -1, "a list of rows, each a list of cells");
  if (length != cols) fail(L, "row %d has %d cells where %d were expected", row + 1, length, cols);
  for (int col = 0; col < cols; col++, lua_pop(L, 1)) {
    bool is_boolean = lua_geti(L, -1, col + 1) == LUA_TBOOLEAN && is_mask;
    cells[col] = is_boolean ? lua_toboolean(L, -1)
                 : is_mask  ? check_int(L, -1, "a mask's cell", 0, 1)
                            : check_cell_value(L, -1);
  }
  lua_pop(L, 1);
}

static int from_table(lua_State *L, bool is_mask) {
  int rows = check_list(L, 1, "a list of rows");
  lua_geti(L, 1, 1);
  int cols = rows ? check_list(L, -1, "a list of rows, each a list of cells") : 0;
  mg_grid *grid = push_blank(L, is_mask, rows, cols);
  int32_t *cells = push_buffer(L, grid_row_room(grid), sizeof *cells);
  for (int row = 0; row < rows; row++) {
    read_table_row(L, row, cols, is_mask, cells);
    grid_set_row(grid, row, cells);
    check_status(L, pool_status(mg_grid_pool(grid)));
  }
  lua_pop(L, 1);
  return 1;
}

static int construct(lua_State *L, bool is_mask) {
  if (lua_istable(L, 1) && lua_gettop(L) == 1) return from_table(L, is_mask);
  lua_settop(L, 3);
  lua_Integer rows = check_integer(L, 1, "the number of rows", LUA_MININTEGER, LUA_MAXINTEGER);
  lua_Integer cols = check_integer(L, 2, "the number of columns", LUA_MININTEGER, LUA_MAXINTEGER);
  mg_grid *grid = push_blank(L, is_mask, rows, cols);
  if (!lua_isnil(L, 3))
    check_status(L, mg_fill(grid, NULL, check_value_for(L, 3, to_handle(L, -1))));
  return 1;
}

static int new_grid(lua_State *L) {
  return construct(L, false);
}

static int new_mask(lua_State *L) {
  return construct(L, true);
}

int method_rows(lua_State *L) {
  lua_pushinteger(L, mg_rows(&check_method(L, 0)->grid));
  return 1;
}

int method_cols(lua_State *L) {
  lua_pushinteger(L, mg_cols(&check_method(L, 0)->grid));
  return 1;
}

int method_size(lua_State *L) {
  const mg_grid *grid = &check_method(L, 0)->grid;
  lua_pushinteger(L, mg_rows(grid));
  lua_pushinteger(L, mg_cols(grid));
  return 2;
}

int method_contains(lua_State *L) {
  const mg_grid *grid = &check_method(L, 2)->grid;
  lua_Integer row = check_integer(L, 2, "the row", LUA_MININTEGER, LUA_MAXINTEGER);
  lua_Integer col = check_integer(L, 3, "the column", LUA_MININTEGER, LUA_MAXINTEGER);
  lua_pushboolean(L, row >= 1 && row <= mg_rows(grid) && col >= 1 && col <= mg_cols(grid));
  return 1;
}

// A mask's cell is a boolean, since 0 would be true in an `if`.
static void push_cell_value(lua_State *L, bool is_mask, int32_t value) {
  is_mask ? lua_pushboolean(L, value) : lua_pushinteger(L, value);
}

static int32_t value_at(const mg_grid *grid, mg_point cell) {
  int32_t value = 0;
  mg_get(grid, cell, &value);
  return value;
}

static int push_cell(lua_State *L, const handle *h, mg_point cell) {
  lua_pushinteger(L, cell.row + 1);
  lua_pushinteger(L, cell.col + 1);
  push_cell_value(L, h->is_mask, value_at(&h->grid, cell));
  return 3;
}

int method_get(lua_State *L) {
  const handle *self = check_method(L, 2);
  push_cell_value(L, self->is_mask, value_at(&self->grid, check_cell(L, 2, &self->grid)));
  return 1;
}

int method_set(lua_State *L) {
  handle *self = check_method(L, 3);
  mg_point cell = check_cell(L, 2, &self->grid);
  mg_value value = check_value_for(L, 4, self);
  check_status(L,
               mg_set(&self->grid, cell, value.grid ? value_at(value.grid, cell) : value.number));
  return 0;
}

int method_swap(lua_State *L) {
  mg_grid *grid = &check_method(L, 5)->grid;
  mg_point a = check_cell(L, 2, grid), b = check_cell(L, 4, grid);
  layer_set layers;
  check_carry(L, 6, grid, &layers);
  // Writing a cell's own value back first makes every allocation that the swap needs, so that it
  // cannot fail after changing only some layers.
  for (int i = 0; i < layers.count; i++) {
    check_status(L, mg_set(layers.grids[i], a, value_at(layers.grids[i], a)));
  }
  for (int i = 0; i < layers.count; i++) check_status(L, mg_swap(layers.grids[i], a, b));
  return 0;
}

static mg_grid *push_copy(lua_State *L, const handle *h) {
  mg_grid *copy = push_handle(L, h->is_mask);
  mg_copy(copy, &h->grid);
  return copy;
}

int method_copy(lua_State *L) {
  push_copy(L, check_method(L, 0));
  return 1;
}

// The receiver keeps its wrap, and stays a mask or a grid.
int method_assign(lua_State *L) {
  handle *self = check_method(L, 1);
  const handle *source = check_handle(L, 2);
  if (self->is_mask && !source->is_mask) fail_type(L, 2, "a mask, such as grid:eq(1)");
  mg_wrap wrap = mg_get_wrap(&self->grid);
  mg_copy(&self->grid, &source->grid);
  mg_set_wrap(&self->grid, wrap);
  return 0;
}

int method_wrap(lua_State *L) {
  handle *self = check_method(L, 1);
  mg_set_wrap(&self->grid, check_wrap(L, 2));
  return 0;
}

int method_wrapped(lua_State *L) {
  const handle *self = check_method(L, 1);
  mg_wrap wrap = check_wrap(L, 2);
  mg_set_wrap(push_copy(L, self), wrap);
  return 1;
}

int method_first(lua_State *L) {
  const handle *self = check_method(L, 0);
  mg_point cell = {0, 0};
  if (mg_next_cell(&self->grid, &cell)) return push_cell(L, self, cell);
  lua_pushnil(L);
  return 1;
}

// An iterator walks a copy, so the loop's body may change the grid.
enum { COPY_UPVALUE = SHARED_UPVALUES + 1, CURSOR_UPVALUE };

static int next_cell(lua_State *L) {
  const handle *copy = check_handle(L, lua_upvalueindex(COPY_UPVALUE));
  mg_point *cursor = lua_touserdata(L, lua_upvalueindex(CURSOR_UPVALUE));
  if (!mg_next_cell(&copy->grid, cursor)) return 0;
  return push_cell(L, copy, (mg_point){cursor->row, cursor->col++});
}

int method_cells(lua_State *L) {
  push_copy(L, check_method(L, 0));
  *(mg_point *)push_buffer(L, 1, sizeof(mg_point)) = (mg_point){0, 0};
  engine_push_closure(L, next_cell, 2);
  return 1;
}

typedef struct {
  bool is_mask;
  int next, count;
  struct {
    mg_point cell;
    int32_t value;
  } found[];
} cell_list;

static int next_listed(lua_State *L) {
  cell_list *list = lua_touserdata(L, lua_upvalueindex(SHARED_UPVALUES + 1));
  if (list->next == list->count) return 0;
  lua_pushinteger(L, list->found[list->next].cell.row + 1);
  lua_pushinteger(L, list->found[list->next].cell.col + 1);
  push_cell_value(L, list->is_mask, list->found[list->next++].value);
  return 3;
}

// Reads all the values before the loop starts. Iterating over a copy, as `cells` does, would share
// the planes, so that a `set` in the loop would have to duplicate the whole grid.
int method_around(lua_State *L) {
  const handle *self = check_method(L, 4);
  mg_point centre = check_cell(L, 2, &self->grid), offset;
  mg_shape shape = check_shape(L, 4, 5);
  cell_list *list =
      push_buffer(L, 1, sizeof *list + (size_t)shape_room(&shape) * sizeof *list->found);
  *list = (cell_list){.is_mask = self->is_mask};
  for (int cursor = 0; mg_shape_next(&shape, &cursor, &offset);) {
    mg_point cell = centre;
    if (!mg_step_cell(&self->grid, &cell, offset)) continue;
    list->found[list->count].cell = cell;
    list->found[list->count++].value = value_at(&self->grid, cell);
  }
  engine_push_closure(L, next_listed, 1);
  return 1;
}

int method_to_table(lua_State *L) {
  const handle *self = check_method(L, 0);
  const mg_grid *grid = push_copy(L, self);
  int rows = mg_rows(grid), cols = mg_cols(grid);
  int32_t *cells = push_buffer(L, grid_row_room(grid), sizeof *cells);
  lua_createtable(L, rows, 0);
  for (int row = 0; row < rows; row++) {
    grid_get_row(grid, row, cells);
    lua_createtable(L, cols, 0);
    for (int col = 0; col < cols; col++) {
      push_cell_value(L, self->is_mask, cells[col]);
      lua_rawseti(L, -2, col + 1);
    }
    lua_rawseti(L, -2, row + 1);
  }
  return 1;
}

const luaL_Reg cell_functions[] = {{"grid", new_grid}, {"mask", new_mask}, {NULL, NULL}};
