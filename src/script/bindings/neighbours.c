// The methods that spread from cells: neighbours, rays and floods.
#include "script/bindings/arguments.h"
#include "script/bindings/primitives.h"

int method_neighbours(lua_State *L) {
  const mg_grid *mask = &check_method(L, 2)->grid;
  mg_shape shape = check_shape(L, 2, 3);
  check_status(L, mg_neighbours(push_mask(L), mask, &shape));
  return 1;
}

int method_neighbour_count(lua_State *L) {
  const mg_grid *mask = &check_method(L, 2)->grid;
  mg_shape shape = check_shape(L, 2, 3);
  mg_grid *counts = push_grid(L);
  check_status(L, mg_compare(counts, mask, MG_NE, (mg_value){0}));
  check_status(L, mg_neighbour_sum(counts, counts, &shape));
  return 1;
}

int method_neighbour_sum(lua_State *L) {
  const mg_grid *grid = &check_method(L, 2)->grid;
  mg_shape shape = check_shape(L, 2, 3);
  check_status(L, mg_neighbour_sum(push_grid(L), grid, &shape));
  return 1;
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
  check_status(L, counting ? mg_ray_count(push_grid(L), mask, &shape, &path)
                           : mg_rays(push_mask(L), mask, &shape, &path));
  return 1;
}

int method_rays(lua_State *L) {
  return cast_rays(L, false);
}

int method_ray_count(lua_State *L) {
  return cast_rays(L, true);
}

static int spread(lua_State *L, bool measuring) {
  const mg_grid *seeds = &check_method(L, 3)->grid, *within = check_mask(L, 2, seeds);
  mg_shape shape = optional_shape(L, 3, 4);
  check_status(L, measuring ? mg_distances(push_grid(L), seeds, within, &shape)
                            : mg_flood(push_mask(L), seeds, within, &shape));
  return 1;
}

int method_flood(lua_State *L) {
  return spread(L, false);
}

int method_distances(lua_State *L) {
  return spread(L, true);
}
