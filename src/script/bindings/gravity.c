// The verbs that let tiles fall. Each takes a direction and a table of options.
#include "script/bindings/arguments.h"
#include "script/bindings/primitives.h"

enum { DIRECTION = 2, OPTIONS = 3 };

// The arguments that all these verbs have. `fall` points into `layers`, so never copy this.
typedef struct {
  mg_fall fall;
  options given;
  layer_set layers;
} fall_arguments;

// `names` are the options that this verb has.
static void check_fall(lua_State *L, mg_grid *grid, fall_arguments *f, const char *const *names) {
  f->fall = (mg_fall){.direction = check_direction(L, DIRECTION)};
  f->given = check_options(L, OPTIONS, names);
  if (f->given.count == 0) return;
  int limit = option(&f->given, "limit");
  if (limit) f->fall.limit = check_int(L, limit, "limit", 1, INT32_MAX);
  f->fall.fixed = mask_option(L, &f->given, "fixed", grid);
  f->fall.holes = mask_option(L, &f->given, "holes", grid);
  check_layers(L, &f->given, grid, &f->layers);
  f->fall.carry = f->layers.grids + 1;
  f->fall.carry_count = f->layers.count - 1;
}

int method_gravity(lua_State *L) {
  static const char *const names[] = {"fixed", "holes", "limit", "carry", NULL};
  mg_grid *grid = &check_method(L, 2)->grid;
  fall_arguments f;
  check_fall(L, grid, &f, names);
  check_status(L, mg_gravity(grid, &f.fall));
  return 0;
}

int method_merge(lua_State *L) {
  static const char *const names[] = {"fixed", "holes", "carry", NULL};
  mg_grid *grid = check_grid_verb(L, 2);
  fall_arguments f;
  check_fall(L, grid, &f, names);
  check_status(L, mg_merge(grid, &f.fall, push_mask(L)));
  return 1;
}

int method_close_up(lua_State *L) {
  static const char *const names[] = {"carry", NULL};
  mg_grid *grid = &check_method(L, 2)->grid;
  fall_arguments f;
  check_fall(L, grid, &f, names);
  check_status(L, mg_close_up(grid, &f.fall));
  return 0;
}

int method_slide(lua_State *L) {
  static const char *const names[] = {"fixed", "prefer", "limit", "carry", NULL};
  mg_grid *grid = &check_method(L, 2)->grid;
  fall_arguments f;
  check_fall(L, grid, &f, names);
  int index = option(&f.given, "prefer");
  mg_direction prefer = offset_of(f.fall.direction).row ? MG_LEFT : MG_UP;
  if (index) prefer = check_direction(L, index);
  mg_status status = mg_slide(grid, &f.fall, prefer);
  if (status == MG_BAD_ARGUMENT) fail(L, "'prefer' must be a direction across the fall");
  check_status(L, status);
  return 0;
}

int method_drop_groups(lua_State *L) {
  static const char *const names[] = {"fixed", "by", "shape", "limit", "carry", NULL};
  mg_grid *grid = &check_method(L, 2)->grid;
  fall_arguments f;
  check_fall(L, grid, &f, names);
  int by = option(&f.given, "by");
  mg_shape shape = optional_shape(L, option(&f.given, "shape"), 0);
  check_status(L, mg_drop_groups(grid, &f.fall, by ? check_grid(L, by, grid) : NULL, &shape));
  return 0;
}
