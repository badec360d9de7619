// The methods that go cell by cell: comparisons, fills and choices.
#include "script/bindings/bindings.h"
#include "script/bindings/primitives.h"

static mg_status run_compare(const call *c, call_context *x) {
  (void)x;
  return mg_compare(c->out, c->in[0], (mg_comparison)c->number[0], value_in(c, 1));
}

void perform_compare(lua_State *L, mg_grid *out, const mg_grid *a, mg_comparison comparison,
                     mg_value b) {
  perform(L, (call){run_compare, out, .in = {a, b.grid}, .number = {(int)comparison, b.number}});
}

static int compare(lua_State *L, mg_comparison comparison) {
  const handle *self = check_method(L, 1);
  mg_value other = self->is_mask && lua_isboolean(L, 2) ? check_value_for(L, 2, self)
                                                        : check_value(L, 2, &self->grid);
  perform_compare(L, push_mask(L), &self->grid, comparison, other);
  return 1;
}

int method_eq(lua_State *L) {
  return compare(L, MG_EQ);
}

int method_ne(lua_State *L) {
  return compare(L, MG_NE);
}

int method_lt(lua_State *L) {
  return compare(L, MG_LT);
}

int method_le(lua_State *L) {
  return compare(L, MG_LE);
}

int method_gt(lua_State *L) {
  return compare(L, MG_GT);
}

int method_ge(lua_State *L) {
  return compare(L, MG_GE);
}

static mg_status run_fill(const call *c, call_context *x) {
  (void)x;
  return mg_fill(c->out, c->in[0], value_in(c, 1));
}

void perform_fill(lua_State *L, mg_grid *grid, const mg_grid *mask, mg_value value) {
  perform(L, (call){run_fill, grid, .in = {mask, value.grid}, .number = {0, value.number}});
}

int method_fill(lua_State *L) {
  bool masked = lua_gettop(L) > 2;
  handle *self = check_method(L, 2);
  const handle *lone = masked ? NULL : to_handle(L, 2);
  if (lone && lone->is_mask) fail(L, "expected a value after the mask");
  const mg_grid *mask = masked ? check_mask(L, 2, &self->grid) : NULL;
  perform_fill(L, &self->grid, mask, check_value_for(L, masked ? 3 : 2, self));
  return 0;
}

int method_clear(lua_State *L) {
  handle *self;
  const mg_grid *mask = check_method_within(L, &self);
  perform_fill(L, &self->grid, mask, (mg_value){0});
  return 0;
}

static mg_status run_add(const call *c, call_context *x) {
  (void)x;
  return mg_add(c->out, c->in[0], value_in(c, 1));
}

int method_add(lua_State *L) {
  bool masked = lua_gettop(L) > 2;
  mg_grid *grid = check_grid_verb(L, 2);
  const mg_grid *mask = masked ? check_mask(L, 2, grid) : NULL;
  mg_value amount = check_value(L, masked ? 3 : 2, grid);
  perform(L, (call){run_add, grid, .in = {mask, amount.grid}, .number = {0, amount.number}});
  return 0;
}

static mg_status run_choose(const call *c, call_context *x) {
  (void)x;
  return mg_choose(c->out, c->in[0], value_in(c, 1), value_in(c, 2));
}

int method_choose(lua_State *L) {
  const mg_grid *mask = &check_method(L, 2)->grid;
  mg_value inside = check_value(L, 2, mask), outside = check_value(L, 3, mask);
  perform(L, (call){run_choose, push_grid(L), .in = {mask, inside.grid, outside.grid},
                    .number = {0, inside.number, outside.number}});
  return 1;
}

static int cellwise(lua_State *L, mg_operator op) {
  int count = lua_gettop(L), first = 1;
  while (first < count && !to_handle(L, first)) first++;
  if (count < 2 || !to_handle(L, first)) fail(L, "expected two or more values, one of them a grid");
  const mg_grid *like = &check_handle(L, first)->grid;
  mg_grid *result = push_grid(L);
  perform_copy(L, result, like, mg_get_wrap(like));
  for (int i = 1; i <= count; i++) {
    if (i == first) continue;
    perform_calculate(L, result, (mg_value){.grid = result}, op, check_value(L, i, like));
  }
  return 1;
}

static int cellwise_min(lua_State *L) {
  return cellwise(L, MG_MIN);
}

static int cellwise_max(lua_State *L) {
  return cellwise(L, MG_MAX);
}

const luaL_Reg value_functions[] = {{"min", cellwise_min}, {"max", cellwise_max}, {NULL, NULL}};
