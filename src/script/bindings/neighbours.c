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

// Takes the reach, and whether to count.
static mg_status run_rays(const call *c, call_context *x) {
  (void)x;
  mg_shape shape = shape_in(c);
  mg_ray_options path = {c->number[0], c->in[1], c->in[2]};
  return (c->number[1] ? mg_ray_count : mg_rays)(c->out, c->in[0], &shape, &path);
}

static int cast_rays(lua_State *L, bool counting) {
  const mg_grid *mask = &check_method(L, 2)->grid;
  mg_shape shape = check_shape(L, 2, 0);
  if (shape.kind != MG_OFFSETS && shape.radius != 1) {
    fail(L, "a shape gives the directions of rays; give their length as { reach = n }");
  }
  options given =
      check_options(L, 3, (const char *const[]){"reach", "stop_before", "stop_on", NULL});
  int reach = option(&given, "reach");
  mg_ray_options path = {
      .reach = reach ? check_int(L, reach, "reach", 0, INT32_MAX) : 0,
      .stop_before = mask_option(L, &given, "stop_before", mask),
      .stop_on = mask_option(L, &given, "stop_on", mask),
  };
  if (reach && path.reach == 0) shape = (mg_shape){.kind = MG_OFFSETS};
  call c = {run_rays, push_handle(L, !counting), .in = {mask, path.stop_before, path.stop_on},
            .number = {path.reach, counting}};
  perform(L, with_shape(c, shape));
  return 1;
}

int method_rays(lua_State *L) {
  return cast_rays(L, false);
}

int method_ray_count(lua_State *L) {
  return cast_rays(L, true);
}
