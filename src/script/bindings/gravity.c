// The verbs that let tiles fall. Each takes a direction and a table of options.
#include "script/bindings/arguments.h"
#include "script/bindings/primitives.h"

enum { DIRECTION = 2, OPTIONS = 3 };

// The arguments that all these verbs have. The call points into `layers`, so never copy this.
typedef struct {
  call call;
  options given;
  layer_set layers;
  bool may_move;  // false for a limit of 0, which the C API takes for no limit
} fall_arguments;

// `names` are the options that this verb has.
static void check_fall(lua_State *L, mg_grid *grid, fall_arguments *f, call_runner *run,
                       const char *const *names) {
  call *c = &f->call;
  *c = (call){run, grid, .number = {(int)check_direction(L, DIRECTION)}};
  f->given = check_options(L, OPTIONS, names);
  int32_t limit = check_limit(L, &f->given);
  f->may_move = limit > 0;
  c->number[1] = limit < INT32_MAX ? limit : 0;
  c->in[0] = mask_option(L, &f->given, "fixed", grid);
  c->in[1] = mask_option(L, &f->given, "holes", grid);
  check_layers(L, &f->given, grid, &f->layers);
  *c = carrying(*c, &f->layers);
}

INLINE mg_fall fall_in(const call *c) {
  return (mg_fall){
      (mg_direction)c->number[0], c->number[1], c->in[0], c->in[1], c->more, c->more_count};
}

static mg_status run_gravity(const call *c, call_context *x) {
  (void)x;
  mg_fall fall = fall_in(c);
  return mg_gravity(c->out, &fall);
}

int method_gravity(lua_State *L) {
  static const char *const names[] = {"fixed", "holes", "limit", "carry", NULL};
  fall_arguments f;
  check_fall(L, &check_method(L, 2)->grid, &f, run_gravity, names);
  if (f.may_move) perform(L, f.call);
  return 0;
}

// The result comes before the carried layers.
static mg_status run_merge(const call *c, call_context *x) {
  (void)x;
  mg_fall fall = fall_in(c);
  fall.carry++, fall.carry_count--;
  return mg_merge(c->out, &fall, c->more[0]);
}

int method_merge(lua_State *L) {
  static const char *const names[] = {"fixed", "holes", "carry", NULL};
  fall_arguments f;
  check_fall(L, check_grid_verb(L, 2), &f, run_merge, names);
  f.layers.grids[0] = push_mask(L);
  f.call.more--, f.call.more_count++;
  perform(L, f.call);
  return 1;
}

static mg_status run_close_up(const call *c, call_context *x) {
  (void)x;
  mg_fall fall = fall_in(c);
  return mg_close_up(c->out, &fall);
}

int method_close_up(lua_State *L) {
  static const char *const names[] = {"carry", NULL};
  fall_arguments f;
  check_fall(L, &check_method(L, 2)->grid, &f, run_close_up, names);
  perform(L, f.call);
  return 0;
}

static mg_status run_slide(const call *c, call_context *x) {
  (void)x;
  mg_fall fall = fall_in(c);
  return mg_slide(c->out, &fall, (mg_direction)c->number[2]);
}

int method_slide(lua_State *L) {
  static const char *const names[] = {"fixed", "prefer", "limit", "carry", NULL};
  fall_arguments f;
  check_fall(L, &check_method(L, 2)->grid, &f, run_slide, names);
  int index = option(&f.given, "prefer");
  bool is_vertical = direction_step(fall_in(&f.call).direction).row != 0;
  mg_direction prefer = index ? check_direction(L, index) : is_vertical ? MG_LEFT : MG_UP;
  if ((direction_step(prefer).row != 0) == is_vertical)
    fail(L, "'prefer' must be a direction across the fall");
  f.call.number[2] = (int)prefer;
  if (f.may_move) perform(L, f.call);
  return 0;
}

static mg_status run_drop_groups(const call *c, call_context *x) {
  (void)x;
  mg_fall fall = fall_in(c);
  mg_shape shape = shape_in(c);
  return mg_drop_groups(c->out, &fall, c->in[2], &shape);
}

int method_drop_groups(lua_State *L) {
  static const char *const names[] = {"fixed", "by", "shape", "limit", "carry", NULL};
  mg_grid *grid = &check_method(L, 2)->grid;
  fall_arguments f;
  check_fall(L, grid, &f, run_drop_groups, names);
  int by = option(&f.given, "by");
  mg_shape shape = optional_shape(L, option(&f.given, "shape"), 0);
  if (by) f.call.in[2] = check_grid(L, by, grid);
  if (f.may_move) perform(L, with_shape(f.call, shape));
  return 0;
}
