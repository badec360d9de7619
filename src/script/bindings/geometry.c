// The methods that move cells about, each as a verb and as a query, and those that make masks of
// rows, columns and rectangles.
#include <stdlib.h>

#include "script/bindings/arguments.h"
#include "script/bindings/bindings.h"
#include "script/bindings/primitives.h"

// One way of moving cells, such as a shift or a rotation, with its arguments already checked.
typedef struct motion motion;

struct motion {
  call call;    // lacks only its grids
  int options;  // the index just past its arguments

  // Of a motion that has an option besides `carry`. The function is given the index of its value,
  // and changes the motion to suit.
  const char *own_option;
  void (*read_own_option)(lua_State *L, int index, const handle *self, motion *how);

  // The value of the receiver's new cells. The call's second number holds the 0 that layers get.
  int32_t padding;
};

typedef motion motion_reader(lua_State *L, const mg_grid *grid);

enum { MOST_ARGUMENTS = 5 };

static void check_no_more(lua_State *L, int first) {
  for (int i = first; i <= MOST_ARGUMENTS + 1; i++) {
    if (!lua_isnil(L, i)) fail_type(L, i, "no further argument");
  }
}

INLINE call receivers_call(const motion *how) {
  call c = how->call;
  if (how->padding) c.number[1] = how->padding;
  return c;
}

INLINE void move_cells(lua_State *L, call c, mg_grid *out, const mg_grid *grid) {
  c.out = out;
  c.in[0] = grid;
  perform(L, c);
}

// Reads the table of options, in which only a verb may have `carry`.
INLINE options read_options(lua_State *L, const handle *self, motion *how, bool is_verb) {
  const char *const names[] = {how->own_option, is_verb ? "carry" : NULL, NULL};
  check_no_more(L, how->options + 1);
  options given = check_options(L, how->options, how->own_option ? names : names + 1);
  int own = how->own_option ? option(&given, how->own_option) : 0;
  if (own) how->read_own_option(L, own, self, how);
  return given;
}

INLINE int query(lua_State *L, motion_reader *read) {
  const handle *self = check_method(L, MOST_ARGUMENTS);
  motion how = read(L, &self->grid);
  if (how.own_option) {
    read_options(L, self, &how, false);
  } else {
    check_no_more(L, how.options);
  }
  move_cells(L, receivers_call(&how), push_handle(L, self->is_mask), &self->grid);
  return 1;
}

// Moves every layer, or none if one fails. The layers move round the edges as the receiver does.
INLINE int verb(lua_State *L, motion_reader *read) {
  handle *self = check_method(L, MOST_ARGUMENTS);
  mg_grid *grid = &self->grid, *moved[1 + MG_MAX_CARRY];
  motion how = read(L, grid);
  options given = read_options(L, self, &how, true);
  layer_set layers;
  check_layers(L, &given, grid, &layers);
  luaL_checkstack(L, layers.count + LUA_MINSTACK, NULL);
  for (int i = 1; i < layers.count; i++) {
    moved[i] = push_grid(L);
    perform_copy(L, moved[i], layers.grids[i], mg_get_wrap(grid));
    move_cells(L, how.call, moved[i], moved[i]);
  }
  move_cells(L, receivers_call(&how), grid, grid);
  for (int i = 1; i < layers.count; i++)
    perform_copy(L, layers.grids[i], moved[i], mg_get_wrap(moved[i]));
  return 0;
}

// Takes the optional number at `*index`, which is 1 if nil or the table of options stands there.
static lua_Integer optional_amount(lua_State *L, int *index, const char *what, lua_Integer most) {
  if (lua_istable(L, *index)) return 1;
  int at = (*index)++;
  return lua_isnil(L, at) ? 1 : check_integer(L, at, what, -most, most);
}

static mg_status run_shift(const call *c, call_context *x) {
  (void)x;
  return mg_shift(c->out, c->in[0], cell_in(c));
}

static motion read_shift(lua_State *L, const mg_grid *grid) {
  (void)grid;
  motion how = {.call.run = run_shift, .options = 3};
  if (lua_type(L, 2) == LUA_TNUMBER) {
    how.call.number[0] = check_int(L, 2, "the rows to move", -INT32_MAX, INT32_MAX);
    how.call.number[1] = check_int(L, how.options++, "the columns to move", -INT32_MAX, INT32_MAX);
    return how;
  }
  mg_point step = check_offset(L, 2);
  int stride = abs(step.row) > abs(step.col) ? abs(step.row) : abs(step.col);
  int farthest = stride > 1 ? INT32_MAX / stride : INT32_MAX;
  int distance = (int)optional_amount(L, &how.options, "the distance", farthest);
  how.call.number[0] = step.row * distance;
  how.call.number[1] = step.col * distance;
  return how;
}

static mg_status run_path(const call *c, call_context *x) {
  (void)x;
  return mg_shift_along(c->out, c->in[0], c->data[0], (size_t)c->number[0], c->number[1]);
}

static motion read_path(lua_State *L, const mg_grid *grid) {
  motion how = {.call.run = run_path, .options = 3};
  size_t length = (size_t)check_list(L, 2, "a list of cells");
  lua_Integer distance = optional_amount(L, &how.options, "the distance", LUA_MAXINTEGER);
  mg_point *path = push_buffer(L, length, sizeof *path);
  mg_grid *visited = push_mask(L);
  grid_blank_like(visited, grid);
  for (size_t i = 0; i < length; i++, lua_pop(L, 3)) {
    lua_geti(L, 2, (lua_Integer)i + 1);
    mg_point pair = check_pair(L, -1);
    lua_pushinteger(L, pair.row);
    lua_pushinteger(L, pair.col);
    path[i] = check_cell(L, -2, grid);
    int32_t seen;
    mg_get(visited, path[i], &seen);
    if (seen) fail(L, "the path visits row %d, column %d twice", pair.row, pair.col);
    check_status(L, mg_set(visited, path[i], 1));
  }
  how.call.number[0] = (int)length;
  how.call.number[1] = length ? (int)(distance % (lua_Integer)length) : 0;
  how.call = with_data(how.call, 0, path, length * sizeof *path);
  return how;
}

static mg_status run_rotation(const call *c, call_context *x) {
  (void)x;
  return mg_rotate(c->out, c->in[0], c->number[0]);
}

static mg_status run_block_rotation(const call *c, call_context *x) {
  (void)x;
  return mg_rotate_blocks(c->out, c->in[0], c->number[0], c->number[1]);
}

static void read_block(lua_State *L, int index, const handle *self, motion *how) {
  int side = check_int(L, index, "block", 1, MG_MAX_SIDE);
  int rows = mg_rows(&self->grid), cols = mg_cols(&self->grid);
  if (rows % side || cols % side) {
    fail(L, "block is %d; it must divide both sides of the %dx%d grid", side, rows, cols);
  }
  how->call.run = run_block_rotation;
  how->call.number[1] = side;
}

static motion read_rotation(lua_State *L, const mg_grid *grid) {
  (void)grid;
  motion how = {{.run = run_rotation}, 2, .own_option = "block", .read_own_option = read_block};
  how.call.number[0] = (int)optional_amount(L, &how.options, "the number of quarter turns", 4);
  return how;
}

static mg_status run_flip(const call *c, call_context *x) {
  (void)x;
  return mg_flip(c->out, c->in[0], (mg_axis)c->number[0]);
}

static motion read_flip(lua_State *L, const mg_grid *grid) {
  (void)grid;
  int axis = check_choice(L, 2, "axis", (const char *const[]){"horizontal", "vertical", NULL});
  return (motion){{run_flip, .number = {axis}}, .options = 3};
}

static mg_status run_transposition(const call *c, call_context *x) {
  (void)x;
  return mg_transpose(c->out, c->in[0]);
}

static motion read_transposition(lua_State *L, const mg_grid *grid) {
  (void)L, (void)grid;
  return (motion){.call.run = run_transposition, .options = 2};
}

static mg_rect check_rect(lua_State *L, int index, int least_side) {
  return (mg_rect){check_int(L, index, "the row", -INT32_MAX, INT32_MAX) - 1,
                   check_int(L, index + 1, "the column", -INT32_MAX, INT32_MAX) - 1,
                   check_int(L, index + 2, "the number of rows", least_side, INT32_MAX),
                   check_int(L, index + 3, "the number of columns", least_side, INT32_MAX)};
}

static void check_inside(lua_State *L, const mg_grid *grid, mg_rect area) {
  if (area.row >= 0 && area.col >= 0 && area.rows <= mg_rows(grid) - area.row &&
      area.cols <= mg_cols(grid) - area.col) {
    return;
  }
  fail(L, "%dx%d cells from row %d, column %d do not fit in the %dx%d grid", area.rows, area.cols,
       area.row + 1, area.col + 1, mg_rows(grid), mg_cols(grid));
}

static call with_rect(call c, mg_rect rect) {
  memcpy(c.number, &rect, sizeof rect);
  return c;
}

static mg_rect rect_in(const call *c) {
  return (mg_rect){c->number[0], c->number[1], c->number[2], c->number[3]};
}

// Cropping and padding give a closed grid, but the receiver of a verb keeps its wrap.
static mg_status keeping_wrap(const call *c, mg_wrap wrap, mg_status status) {
  if (c->out == c->in[0]) mg_set_wrap(c->out, wrap);
  return status;
}

static mg_status run_crop(const call *c, call_context *x) {
  (void)x;
  mg_wrap wrap = mg_get_wrap(c->in[0]);
  return keeping_wrap(c, wrap, mg_crop(c->out, c->in[0], rect_in(c)));
}

static motion read_crop(lua_State *L, const mg_grid *grid) {
  mg_rect window = check_rect(L, 2, 1);
  check_inside(L, grid, window);
  return (motion){with_rect((call){.run = run_crop}, window), .options = 6};
}

// Takes the margin and the value.
static mg_status run_padding(const call *c, call_context *x) {
  (void)x;
  mg_wrap wrap = mg_get_wrap(c->in[0]);
  return keeping_wrap(c, wrap, mg_pad(c->out, c->in[0], c->number[0], c->number[1]));
}

static void read_padding_value(lua_State *L, int index, const handle *self, motion *how) {
  int least = self->is_mask ? 0 : INT32_MIN, most = self->is_mask ? 1 : INT32_MAX;
  how->padding = self->is_mask && lua_isboolean(L, index)
                     ? lua_toboolean(L, index)
                     : check_int(L, index, "value", least, most);
}

static motion read_padding(lua_State *L, const mg_grid *grid) {
  (void)grid;
  call c = {run_padding, .number = {check_int(L, 2, "the margin", 0, MG_MAX_SIDE)}};
  return (motion){c, 3, .own_option = "value", .read_own_option = read_padding_value};
}

static mg_status run_tiling(const call *c, call_context *x) {
  (void)x;
  return mg_tile(c->out, c->in[0], c->number[0], c->number[1]);
}

static motion read_tiling(lua_State *L, const mg_grid *grid) {
  (void)grid;
  int down = check_int(L, 2, "the number of copies down", 1, MG_MAX_SIDE);
  int across = check_int(L, 3, "the number of copies across", 1, MG_MAX_SIDE);
  return (motion){{run_tiling, .number = {down, across}}, .options = 4};
}

#define MOTION(verb_name, query_name, reader) \
  int verb_name(lua_State *L) {               \
    return verb(L, reader);                   \
  }                                           \
  int query_name(lua_State *L) {              \
    return query(L, reader);                  \
  }

MOTION(method_shift, method_shifted, read_shift)
MOTION(method_shift_along, method_shifted_along, read_path)
MOTION(method_rotate, method_rotated, read_rotation)
MOTION(method_flip, method_flipped, read_flip)
MOTION(method_transpose, method_transposed, read_transposition)
MOTION(method_crop, method_cropped, read_crop)
MOTION(method_pad, method_padded, read_padding)
MOTION(method_tile, method_tiled, read_tiling)

static mg_status run_paste(const call *c, call_context *x) {
  (void)x;
  return mg_paste(c->out, c->in[0], cell_in(c));
}

int method_paste(lua_State *L) {
  handle *self = check_method(L, 3);
  const handle *piece = check_handle(L, 2);
  if (self->is_mask && !piece->is_mask) fail_type(L, 2, "a mask, such as grid:eq(1)");
  mg_point corner = check_cell(L, 3, &self->grid);
  check_inside(L, &self->grid,
               (mg_rect){corner.row, corner.col, mg_rows(&piece->grid), mg_cols(&piece->grid)});
  perform(L,
          (call){run_paste, &self->grid, .in = {&piece->grid}, .number = {corner.row, corner.col}});
  return 0;
}

static mg_status run_rect(const call *c, call_context *x) {
  (void)x;
  return mg_rect_mask(c->out, c->in[0], rect_in(c));
}

static int push_rect(lua_State *L, const mg_grid *like, mg_rect rect) {
  perform(L, with_rect((call){run_rect, push_mask(L), .in = {like}}, rect));
  return 1;
}

int method_rect(lua_State *L) {
  const mg_grid *grid = &check_method(L, 4)->grid;
  return push_rect(L, grid, check_rect(L, 2, 0));
}

int method_cell(lua_State *L) {
  const mg_grid *grid = &check_method(L, 2)->grid;
  mg_point cell = check_cell(L, 2, grid);
  return push_rect(L, grid, (mg_rect){cell.row, cell.col, 1, 1});
}

int method_row(lua_State *L) {
  const mg_grid *grid = &check_method(L, 1)->grid;
  int row = check_int(L, 2, "the row", 1, mg_rows(grid));
  return push_rect(L, grid, (mg_rect){row - 1, 0, 1, mg_cols(grid)});
}

int method_col(lua_State *L) {
  const mg_grid *grid = &check_method(L, 1)->grid;
  int col = check_int(L, 2, "the column", 1, mg_cols(grid));
  return push_rect(L, grid, (mg_rect){0, col - 1, mg_rows(grid), 1});
}

int method_border(lua_State *L) {
  const mg_grid *grid = &check_method(L, 0)->grid;
  push_rect(L, grid, (mg_rect){1, 1, mg_rows(grid) - 2, mg_cols(grid) - 2});
  mg_grid *mask = &to_handle(L, -1)->grid;
  perform_invert(L, mask, mask);
  return 1;
}

static mg_status run_positions(const call *c, call_context *x) {
  (void)x;
  return mg_positions(c->out, c->in[0], (mg_axis)c->number[0], 1);
}

static int numbers_along(lua_State *L, mg_axis axis) {
  const mg_grid *grid = &check_method(L, 0)->grid;
  perform(L, (call){run_positions, push_grid(L), .in = {grid}, .number = {(int)axis}});
  return 1;
}

int method_row_numbers(lua_State *L) {
  return numbers_along(L, MG_VERTICAL);
}

int method_col_numbers(lua_State *L) {
  return numbers_along(L, MG_HORIZONTAL);
}
