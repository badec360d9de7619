// The verbs that let tiles fall. Each takes a direction and a table of options.
#include "script/bindings.h"
#include "script/terms.h"

enum { DIRECTION = 2, OPTIONS = 3 };

// `layers` must outlive the result. `names` are the options that this verb has.
static mg_fall check_fall(lua_State *L, mg_grid *grid, layer_set *layers,
                          const char *const *names) {
  mg_fall fall = {.direction = check_direction(L, DIRECTION)};
  if (lua_isnil(L, OPTIONS)) return fall;
  check_options(L, OPTIONS, names);
  int limit = push_option(L, OPTIONS, "limit");
  if (limit) fall.limit = check_int(L, limit, "limit", 1, INT32_MAX);
  fall.fixed = mask_option(L, OPTIONS, "fixed", grid);
  fall.holes = mask_option(L, OPTIONS, "holes", grid);
  check_layers(L, OPTIONS, grid, layers);
  fall.carry = layers->grids + 1;
  fall.carry_count = layers->count - 1;
  return fall;
}

static int grid_gravity(lua_State *L) {
  static const char *const names[] = {"fixed", "holes", "limit", "carry", NULL};
  mg_grid *grid = &check_method(L, 2)->grid;
  layer_set layers;
  mg_fall fall = check_fall(L, grid, &layers, names);
  check_status(L, mg_gravity(grid, &fall));
  return 0;
}

static int grid_merge(lua_State *L) {
  static const char *const names[] = {"fixed", "holes", "carry", NULL};
  mg_grid *grid = check_grid_verb(L, 2);
  layer_set layers;
  mg_fall fall = check_fall(L, grid, &layers, names);
  check_status(L, mg_merge(grid, &fall, push_mask(L)));
  return 1;
}

static int grid_close_up(lua_State *L) {
  static const char *const names[] = {"carry", NULL};
  mg_grid *grid = &check_method(L, 2)->grid;
  layer_set layers;
  mg_fall fall = check_fall(L, grid, &layers, names);
  check_status(L, mg_close_up(grid, &fall));
  return 0;
}

static int grid_slide(lua_State *L) {
  static const char *const names[] = {"fixed", "prefer", "limit", "carry", NULL};
  mg_grid *grid = &check_method(L, 2)->grid;
  layer_set layers;
  mg_fall fall = check_fall(L, grid, &layers, names);
  int index = push_option(L, OPTIONS, "prefer");
  mg_direction prefer = offset_of(fall.direction).row ? MG_LEFT : MG_UP;
  if (index) prefer = check_direction(L, index);
  mg_status status = mg_slide(grid, &fall, prefer);
  if (status == MG_BAD_ARGUMENT) fail(L, "'prefer' must be a direction across the fall");
  check_status(L, status);
  return 0;
}

static int grid_drop_groups(lua_State *L) {
  static const char *const names[] = {"fixed", "by", "shape", "limit", "carry", NULL};
  mg_grid *grid = &check_method(L, 2)->grid;
  layer_set layers;
  mg_fall fall = check_fall(L, grid, &layers, names);
  int by = push_option(L, OPTIONS, "by");
  mg_shape shape = optional_shape(L, push_option(L, OPTIONS, "shape"));
  check_status(L, mg_drop_groups(grid, &fall, by ? check_grid(L, by, grid) : NULL, &shape));
  return 0;
}

const luaL_Reg gravity_methods[] = {
    {"gravity", grid_gravity},         {"merge", grid_merge},
    {"close_up", grid_close_up},       {"slide", grid_slide},
    {"drop_groups", grid_drop_groups}, {NULL, NULL},
};
