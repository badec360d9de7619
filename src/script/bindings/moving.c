// The verbs that push tiles, and that move each by its own offset.
#include "script/bindings/arguments.h"
#include "script/bindings/primitives.h"

// Each has two arguments before their options.
enum { OPTIONS = 4 };

// ---- push and push_along ----

enum { NO_SHAPE = -1 };

static mg_push_options push_options_in(const call *c, const mg_shape *shape) {
  return (mg_push_options){
      .fixed = c->in[1],
      .kinds = c->in[2],
      .shape = c->number[2] == NO_SHAPE ? NULL : shape,
      .link_right = c->in[3],
      .link_down = c->in[4],
      .has_limit = true,
      .limit = c->number[1],
      .carry = c->more,
      .carry_count = c->more_count,
  };
}

static mg_status run_push(const call *c, call_context *x) {
  mg_shape shape = shape_in(c);
  mg_push_options how = push_options_in(c, &shape);
  bool moved = false;
  mg_status status = mg_push(c->out, c->in[0], *(const mg_point *)c->data[1], &how, &moved);
  x->seen = moved;
  return status;
}

static mg_status run_push_along(const call *c, call_context *x) {
  mg_shape shape = shape_in(c);
  mg_push_options how = push_options_in(c, &shape);
  size_t moved = 0;
  mg_status status =
      mg_push_along(c->out, c->in[0], c->data[1], (size_t)c->number[0], &how, &moved);
  x->seen = (int64_t)moved;
  return status;
}

// Adds the options that say which tiles are one piece.
static call with_pieces(lua_State *L, call c, const options *given) {
  int by = option(given, "by"), shape = option(given, "shape");
  c.in[2] = by ? check_grid(L, by, c.out) : NULL;
  c.in[3] = mask_option(L, given, "link_right", c.out);
  c.in[4] = mask_option(L, given, "link_down", c.out);
  c.number[2] = NO_SHAPE;
  if (!shape) return c;
  if (!by) fail(L, "'shape' says which equal cells of 'by' are connected, so it needs 'by'");
  if (c.in[3] || c.in[4]) fail(L, "'shape' does not go with 'link_right' or 'link_down'");
  return with_shape(c, check_shape(L, shape, 0));
}

// Gives how many of the pushes were made.
static int64_t perform_pushes(lua_State *L, call c, const mg_point *steps, int count) {
  static const char *const names[] = {"fixed",     "by",    "shape", "link_right",
                                      "link_down", "limit", "carry", NULL};
  options given = check_options(L, OPTIONS, names);
  c.number[0] = count;
  c.number[1] = check_limit(L, &given);
  c.in[1] = mask_option(L, &given, "fixed", c.out);
  c = with_data(with_pieces(L, c, &given), 1, steps, (size_t)count * sizeof *steps);
  layer_set layers;
  check_layers(L, &given, c.out, &layers);
  return observe(L, carrying(c, &layers));
}

int method_push(lua_State *L) {
  mg_grid *grid = &check_method(L, 3)->grid;
  call c = {run_push, grid, .in = {check_mask(L, 2, grid)}};
  mg_point step = check_step(L, 3);
  lua_pushboolean(L, perform_pushes(L, c, &step, 1) > 0);
  return 1;
}

int method_push_along(lua_State *L) {
  mg_grid *grid = &check_method(L, 3)->grid;
  call c = {run_push_along, grid, .in = {check_mask(L, 2, grid)}};
  int count;
  const mg_point *steps = check_route(L, 3, &count);
  lua_pushinteger(L, perform_pushes(L, c, steps, count));
  return 1;
}

// ---- scatter ----

enum { SCATTER_RESULTS = 2 };

// The results come before the carried layers. A collision leaves its cell in `seen`.
static mg_status run_scatter(const call *c, call_context *x) {
  mg_point collision = {0, 0};
  mg_scatter_options how = {
      .combine = (mg_collision)c->number[2],
      .edge = (mg_edge)c->number[3],
      .carry = c->more + SCATTER_RESULTS,
      .carry_count = c->more_count - SCATTER_RESULTS,
      .turned_vertically = c->more[0],
      .turned_horizontally = c->more[1],
      .collision = &collision,
  };
  mg_status status = mg_scatter(c->out, value_in(c, 0), value_in(c, 1), &how);
  x->seen = (int64_t)collision.row * MG_MAX_SIDE + collision.col;
  return status;
}

static mg_collision check_combine(lua_State *L, int index, const handle *self) {
  static const char *const names[] = {"sum", "max", "min", "stay", NULL};
  if (!index) return MG_COLLIDE_FAIL;
  mg_collision combine = MG_COLLIDE_SUM + check_choice(L, index, "value of 'combine'", names);
  if (combine == MG_COLLIDE_SUM && self->is_mask) {
    fail(L, "a mask holds no sums; combine by \"max\", or make a grid with mask:choose(1, 0)");
  }
  return combine;
}

static mg_edge check_edge(lua_State *L, int index) {
  static const char *const names[] = {"lose", "stay", "bounce", NULL};
  if (!index) return MG_EDGE_LOSE;
  if (find_name(L, index, (const char *const[]){"wrap", NULL}) == 0) {
    fail(L, "'edge' is for closed edges; join them with grid:wrap(true), or the rule's 'wrap'");
  }
  return (mg_edge)check_choice(L, index, "value of 'edge'", names);
}

static mg_value check_distance(lua_State *L, int index, const mg_grid *grid) {
  if (find_step(L, index) || is_pair(L, index)) {
    fail_type(L, index, "rows and columns, as from moongrid.offset");
  }
  return check_value(L, index, grid);
}

// The binding has checked every argument, so only a collision can be a bad one.
static void perform_scatter(lua_State *L, call c) {
  int64_t cell;
  mg_status status = try_call(L, c, &cell);
  if (status == MG_BAD_ARGUMENT) {
    fail(L,
         "tiles collide at row %d, column %d; give combine = \"sum\", \"max\", \"min\" or \"stay\"",
         (int)(cell / MG_MAX_SIDE) + 1, (int)(cell % MG_MAX_SIDE) + 1);
  }
  check_status(L, status);
}

int method_scatter(lua_State *L) {
  static const char *const names[] = {"combine", "edge", "carry", NULL};
  handle *self = check_method(L, 3);
  mg_grid *grid = &self->grid, *written[SCATTER_RESULTS + MG_MAX_CARRY];
  mg_value rows = check_distance(L, 2, grid), cols = check_distance(L, 3, grid);
  options given = check_options(L, OPTIONS, names);
  call c = {run_scatter, grid, written, .in = {rows.grid, cols.grid},
            .number = {rows.number, cols.number}};
  c.number[2] = (int32_t)check_combine(L, option(&given, "combine"), self);
  c.number[3] = (int32_t)check_edge(L, option(&given, "edge"));
  layer_set layers;
  check_layers(L, &given, grid, &layers);
  while (c.more_count < SCATTER_RESULTS) written[c.more_count++] = push_mask(L);
  for (int i = 1; i < layers.count; i++) written[c.more_count++] = layers.grids[i];
  perform_scatter(L, c);
  return SCATTER_RESULTS;
}
