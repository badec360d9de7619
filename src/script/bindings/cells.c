// Making grids, copying them, and reaching single cells.
#include "grid/storage/cells.h"

#include "grid/ops/shape.h"
#include "script/bindings/arguments.h"
#include "script/bindings/bindings.h"
#include "script/bindings/primitives.h"

// Takes the rows, the columns and the wrap, and may have the cells as its data.
static mg_status run_new(const call *c, call_context *x) {
  grid_release(c->out);
  mg_status status = grid_start_sized(c->out, x->pool, c->number[0], c->number[1]);
  if (status == MG_OK) status = mg_set_wrap(c->out, (mg_wrap)c->number[2]);
  return status == MG_OK && c->data[0] ? mg_set_cells(c->out, c->data[0]) : status;
}

static void check_new_size(lua_State *L, lua_Integer rows, lua_Integer cols) {
  if (!mg_size_allowed(rows, cols)) fail(L, "%Ix%I: %s", rows, cols, mg_status_text(MG_BAD_SIZE));
}

// `cells` is NULL for all 0. In a hook, a new grid of the board's size also gets the board's wrap.
static mg_grid *push_new(lua_State *L, bool is_mask, int rows, int cols, const int32_t *cells) {
  const mg_grid *board = engine_of(L)->context.board;
  bool is_like_board = board && mg_rows(board) == rows && mg_cols(board) == cols;
  size_t size = cells ? (size_t)rows * (size_t)cols * sizeof *cells : 0;
  mg_grid *grid = push_handle(L, is_mask);
  call c = {run_new, grid, .number = {rows, cols, is_like_board ? (int)mg_get_wrap(board) : 0}};
  perform(L, with_data(c, 0, cells, size));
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
  check_new_size(L, rows, cols);
  int32_t *cells = push_buffer(L, (size_t)rows * (size_t)cols, sizeof *cells);
  for (int row = 0; row < rows; row++)
    read_table_row(L, row, cols, is_mask, cells + (ptrdiff_t)row * cols);
  push_new(L, is_mask, rows, cols, cells);
  return 1;
}

static int construct(lua_State *L, bool is_mask) {
  if (lua_istable(L, 1) && lua_gettop(L) == 1) return from_table(L, is_mask);
  lua_settop(L, 3);
  lua_Integer rows = check_integer(L, 1, "the number of rows", LUA_MININTEGER, LUA_MAXINTEGER);
  lua_Integer cols = check_integer(L, 2, "the number of columns", LUA_MININTEGER, LUA_MAXINTEGER);
  check_new_size(L, rows, cols);
  mg_grid *grid = push_new(L, is_mask, (int)rows, (int)cols, NULL);
  if (!lua_isnil(L, 3)) perform_fill(L, grid, NULL, check_value_for(L, 3, to_handle(L, -1)));
  return 1;
}

static int new_grid(lua_State *L) {
  return construct(L, false);
}

static int new_mask(lua_State *L) {
  return construct(L, true);
}

// core.constant(grid) gives a new grid of the same cells, which a compiled hook keeps as they are.
// It is for a grid that was read from text, and so is the same whenever the hook gets this far.
static int core_constant(lua_State *L) {
  const mg_grid *grid = &check_handle(L, 1)->grid;
  if (!engine_of(L)->recorder) {
    mg_grid *copy = push_new(L, false, mg_rows(grid), mg_cols(grid), NULL);
    perform_fill(L, copy, NULL, (mg_value){.grid = grid});
    return 1;
  }
  int32_t *cells = push_buffer(L, (size_t)mg_rows(grid) * (size_t)mg_cols(grid), sizeof *cells);
  mg_get_cells(grid, cells);
  push_new(L, false, mg_rows(grid), mg_cols(grid), cells);
  return 1;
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
  lua_pushboolean(L, grid_has_cell(grid, (uint64_t)row - 1, (uint64_t)col - 1));
  return 1;
}

// A mask's cell is a boolean, since 0 would be true in an `if`.
static void push_cell_value(lua_State *L, bool is_mask, int32_t value) {
  is_mask ? lua_pushboolean(L, value) : lua_pushinteger(L, value);
}

static mg_status run_get(const call *c, call_context *x) {
  int32_t value = 0;
  mg_status status = mg_get(c->in[0], cell_in(c), &value);
  x->seen = value;
  return status;
}

INLINE int32_t value_at(lua_State *L, const mg_grid *grid, mg_point cell) {
  return (int32_t)observe(L, (call){run_get, .in = {grid}, .number = {cell.row, cell.col}});
}

int method_get(lua_State *L) {
  const handle *self = check_method(L, 2);
  push_cell_value(L, self->is_mask, value_at(L, &self->grid, check_cell(L, 2, &self->grid)));
  return 1;
}

static mg_status run_set(const call *c, call_context *x) {
  (void)x;
  int32_t value = c->number[2];
  if (c->in[0]) mg_get(c->in[0], cell_in(c), &value);
  return mg_set(c->out, cell_in(c), value);
}

int method_set(lua_State *L) {
  handle *self = check_method(L, 3);
  mg_point cell = check_cell(L, 2, &self->grid);
  mg_value value = check_value_for(L, 4, self);
  perform(L, (call){run_set, &self->grid, .in = {value.grid},
                    .number = {cell.row, cell.col, value.number}});
  return 0;
}

// Swapping a cell of each carried layer with itself first makes every allocation that they need, so
// that the swap cannot fail after changing only some grids.
static mg_status run_swap(const call *c, call_context *x) {
  (void)x;
  mg_point a = cell_in(c), b = {c->number[2], c->number[3]};
  mg_status status = MG_OK;
  for (int i = 0; status == MG_OK && i < c->more_count; i++) status = mg_swap(c->more[i], a, a);
  if (status == MG_OK) status = mg_swap(c->out, a, b);
  for (int i = 0; status == MG_OK && i < c->more_count; i++) status = mg_swap(c->more[i], a, b);
  return status;
}

int method_swap(lua_State *L) {
  mg_grid *grid = &check_method(L, 5)->grid;
  mg_point a = check_cell(L, 2, grid), b = check_cell(L, 4, grid);
  layer_set layers;
  check_carry(L, 6, grid, &layers);
  perform(L, carrying((call){run_swap, grid, .number = {a.row, a.col, b.row, b.col}}, &layers));
  return 0;
}

// ---- Copies ----

static mg_status run_copy(const call *c, call_context *x) {
  (void)x;
  mg_status status = mg_copy(c->out, c->in[0]);
  return status == MG_OK ? mg_set_wrap(c->out, (mg_wrap)c->number[0]) : status;
}

void perform_copy(lua_State *L, mg_grid *out, const mg_grid *grid, mg_wrap wrap) {
  perform(L, (call){run_copy, out, .in = {grid}, .number = {(int)wrap}});
}

static mg_grid *push_copy(lua_State *L, const handle *h) {
  mg_grid *copy = push_handle(L, h->is_mask);
  perform_copy(L, copy, &h->grid, mg_get_wrap(&h->grid));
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
  perform_copy(L, &self->grid, &source->grid, mg_get_wrap(&self->grid));
  return 0;
}

int method_wrap(lua_State *L) {
  handle *self = check_method(L, 1);
  perform_copy(L, &self->grid, &self->grid, check_wrap(L, 2));
  return 0;
}

int method_wrapped(lua_State *L) {
  const handle *self = check_method(L, 1);
  mg_wrap wrap = check_wrap(L, 2);
  perform_copy(L, push_handle(L, self->is_mask), &self->grid, wrap);
  return 1;
}

// ---- Going through cells ----

enum { NO_CELL = -1 };

// Finds the first cell that is not 0 from a given one on: its index, and below that its value.
static mg_status run_next_cell(const call *c, call_context *x) {
  mg_point cell = cell_in(c);
  int32_t value;
  bool is_found = mg_next_cell(c->in[0], &cell) && mg_get(c->in[0], cell, &value) == MG_OK;
  x->seen = is_found
                ? (int64_t)(cell.row * mg_cols(c->in[0]) + cell.col) << CELL_BITS | (uint32_t)value
                : NO_CELL;
  return MG_OK;
}

// Pushes its row, column and value, and moves the cursor past it. Gives how many that is.
static int push_next_cell(lua_State *L, const handle *h, mg_point *cursor) {
  int64_t seen =
      observe(L, (call){run_next_cell, .in = {&h->grid}, .number = {cursor->row, cursor->col}});
  if (seen == NO_CELL) return 0;
  int index = (int)(seen >> CELL_BITS), cols = mg_cols(&h->grid);
  *cursor = (mg_point){index / cols, index % cols + 1};
  lua_pushinteger(L, cursor->row + 1);
  lua_pushinteger(L, cursor->col);
  push_cell_value(L, h->is_mask, (int32_t)seen);
  return 3;
}

int method_first(lua_State *L) {
  int count = push_next_cell(L, check_method(L, 0), &(mg_point){0, 0});
  if (count == 0) lua_pushnil(L);
  return count ? count : 1;
}

// An iterator walks a copy, so the loop's body may change the grid.
enum { COPY_UPVALUE = SHARED_UPVALUES + 1, CURSOR_UPVALUE };

static int next_cell(lua_State *L) {
  const handle *copy = check_handle(L, lua_upvalueindex(COPY_UPVALUE));
  return push_next_cell(L, copy, lua_touserdata(L, lua_upvalueindex(CURSOR_UPVALUE)));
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
    list->found[list->count++].value = value_at(L, &self->grid, cell);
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

const luaL_Reg cell_functions[] = {
    {"grid", new_grid}, {"mask", new_mask}, {"constant", core_constant}, {NULL, NULL}};
