// The methods that spread from cells: neighbours and rays.
#include "script/bindings/arguments.h"
#include "script/bindings/bindings.h"
#include "script/bindings/primitives.h"

static mg_status run_neighbours(const call *c, call_context *x) {
  (void)x;
  mg_shape shape = shape_in(c);
  return mg_neighbours(c->out, c->in[0], &shape);
}

int method_neighbours(lua_State *L) {
  const mg_grid *mask = &check_method(L, 2)->grid;
  mg_shape shape = check_shape(L, 2, 3);
  perform(L, with_shape((call){run_neighbours, push_mask(L), .in = {mask}}, shape));
  return 1;
}

static mg_status run_neighbour_sum(const call *c, call_context *x) {
  (void)x;
  mg_shape shape = shape_in(c);
  return mg_neighbour_sum(c->out, c->in[0], &shape);
}

int method_neighbour_count(lua_State *L) {
  const mg_grid *mask = &check_method(L, 2)->grid;
  mg_shape shape = check_shape(L, 2, 3);
  mg_grid *counts = push_grid(L);
  perform_compare(L, counts, mask, MG_NE, (mg_value){0});
  perform(L, with_shape((call){run_neighbour_sum, counts, .in = {counts}}, shape));
  return 1;
}

int method_neighbour_sum(lua_State *L) {
  const mg_grid *grid = &check_method(L, 2)->grid;
  mg_shape shape = check_shape(L, 2, 3);
  perform(L, with_shape((call){run_neighbour_sum, push_grid(L), .in = {grid}}, shape));
  return 1;
}

// Takes whether there is a shape.
static mg_status run_neighbourhood_numbers(const call *c, call_context *x) {
  (void)x;
  mg_shape shape = shape_in(c);
  return mg_neighbourhood_numbers(c->out, c->in[0], c->number[0] ? &shape : NULL);
}

int method_neighbourhood_numbers(lua_State *L) {
  const mg_grid *mask = &check_method(L, 2)->grid;
  bool has_shape = !lua_isnil(L, 2) || !lua_isnil(L, 3);
  mg_shape shape = optional_shape(L, 2, 3);
  call c = {run_neighbourhood_numbers, push_grid(L), .in = {mask}, .number = {has_shape}};
  int64_t seen;
  mg_status status = try_call(L, with_shape(c, shape), &seen);
  if (status == MG_BAD_ARGUMENT) fail(L, "the shape has more than 31 cells, too many for a number");
  check_status(L, status);
  return 1;
}

// A call on rays has their reach as its first number, and their masks after its first input.
static mg_ray_options path_in(const call *c) {
  return (mg_ray_options){c->number[0], c->in[1], c->in[2]};
}

// Adds the shape at `index`, and the options after it, to a call that has its first input.
static call with_rays(lua_State *L, call c, int index) {
  static const char *const names[] = {"reach", "stop_before", "stop_on", NULL};
  refuse_options_inside(L, index, names);
  mg_shape shape = check_shape(L, index, 0);
  if (shape.kind != MG_OFFSETS && shape.radius != 1) {
    fail(L, "a shape gives the directions of rays; give their length as { reach = n }");
  }
  options given = check_options(L, index + 1, names);
  int reach = option(&given, "reach");
  c.number[0] = reach ? check_int(L, reach, "reach", 0, INT32_MAX) : 0;
  c.in[1] = mask_option(L, &given, "stop_before", c.in[0]);
  c.in[2] = mask_option(L, &given, "stop_on", c.in[0]);
  return with_shape(c, reach && c.number[0] == 0 ? (mg_shape){.kind = MG_OFFSETS} : shape);
}

typedef enum { ENTERED_CELLS, RAY_COUNTS, RAY_LENGTHS } ray_result;

static mg_status run_rays(const call *c, call_context *x) {
  (void)x;
  mg_shape shape = shape_in(c);
  mg_ray_options path = path_in(c);
  switch ((ray_result)c->number[1]) {
    case ENTERED_CELLS: return mg_rays(c->out, c->in[0], &shape, &path);
    case RAY_COUNTS: return mg_ray_count(c->out, c->in[0], &shape, &path);
    default: return mg_ray_lengths(c->out, c->in[0], &shape, &path);
  }
}

static int cast_rays(lua_State *L, ray_result result) {
  const mg_grid *mask = &check_method(L, 2)->grid;
  call c = with_rays(L, (call){run_rays, .in = {mask}, .number = {0, (int)result}}, 2);
  c.out = push_handle(L, result == ENTERED_CELLS);
  perform(L, c);
  return 1;
}

// Takes the index of the cell as its second number.
static mg_status run_ray_length(const call *c, call_context *x) {
  mg_shape shape = shape_in(c);
  mg_ray_options path = path_in(c);
  mg_point cell = {c->number[1] / mg_cols(c->in[0]), c->number[1] % mg_cols(c->in[0])};
  return mg_ray_length(c->in[0], cell, &shape, &path, &x->seen);
}

int method_ray_length(lua_State *L) {
  const mg_grid *grid = &check_method(L, 4)->grid;
  mg_point cell = check_cell(L, 2, grid);
  int32_t index = cell.row * mg_cols(grid) + cell.col;
  call c = with_rays(L, (call){run_ray_length, .in = {grid}, .number = {0, index}}, 4);
  lua_pushinteger(L, observe(L, c));
  return 1;
}

int method_ray_lengths(lua_State *L) {
  return cast_rays(L, RAY_LENGTHS);
}

int method_rays(lua_State *L) {
  return cast_rays(L, ENTERED_CELLS);
}

int method_ray_count(lua_State *L) {
  return cast_rays(L, RAY_COUNTS);
}
