// Lua's operators on grids and masks. Those that cannot mean what they seem to raise a hint.
#include "script/bindings/bindings.h"

static mg_status run_calculate(const call *c, call_context *x) {
  (void)x;
  return mg_calculate(c->out, value_in(c, 0), (mg_operator)c->number[2], value_in(c, 1));
}

void perform_calculate(lua_State *L, mg_grid *out, mg_value a, mg_operator op, mg_value b) {
  perform(L, (call){run_calculate, out, .in = {a.grid, b.grid},
                    .number = {a.number, b.number, (int)op}});
}

static int calculate(lua_State *L, mg_operator op) {
  const mg_grid *like = &check_handle(L, to_handle(L, 1) ? 1 : 2)->grid;
  mg_value a = check_value(L, 1, like), b = check_value(L, 2, like);
  perform_calculate(L, push_grid(L), a, op, b);
  return 1;
}

static int add(lua_State *L) {
  return calculate(L, MG_ADD);
}

static int subtract(lua_State *L) {
  return calculate(L, MG_SUBTRACT);
}

static int multiply(lua_State *L) {
  return calculate(L, MG_MULTIPLY);
}

static int divide(lua_State *L) {
  return calculate(L, MG_DIVIDE);
}

static int modulo(lua_State *L) {
  return calculate(L, MG_MODULO);
}

static int negate(lua_State *L) {
  mg_value grid = {.grid = &check_handle(L, 1)->grid};
  perform_calculate(L, push_grid(L), (mg_value){0}, MG_SUBTRACT, grid);
  return 1;
}

static const mg_grid *check_first_mask(lua_State *L) {
  const handle *h = to_handle(L, 1);
  if (!h || grid_is_vacant(&h->grid) || !h->is_mask) fail_type(L, 1, "a mask, such as grid:eq(1)");
  return &h->grid;
}

static mg_status run_combine(const call *c, call_context *x) {
  (void)x;
  return mg_combine(c->out, c->in[0], (mg_logic)c->number[0], c->in[1]);
}

void perform_combine(lua_State *L, mg_grid *out, const mg_grid *a, mg_logic logic,
                     const mg_grid *b) {
  perform(L, (call){run_combine, out, .in = {a, b}, .number = {(int)logic}});
}

static int combine(lua_State *L, mg_logic logic) {
  const mg_grid *a = check_first_mask(L), *b = check_mask(L, 2, a);
  perform_combine(L, push_mask(L), a, logic, b);
  return 1;
}

static int both(lua_State *L) {
  return combine(L, MG_AND);
}

static int either(lua_State *L) {
  return combine(L, MG_OR);
}

static int differing(lua_State *L) {
  return combine(L, MG_XOR);
}

static mg_status run_invert(const call *c, call_context *x) {
  (void)x;
  return mg_invert(c->out, c->in[0]);
}

void perform_invert(lua_State *L, mg_grid *out, const mg_grid *mask) {
  perform(L, (call){run_invert, out, .in = {mask}});
}

static int invert(lua_State *L) {
  const mg_grid *mask = check_first_mask(L);
  perform_invert(L, push_mask(L), mask);
  return 1;
}

static mg_status run_equal(const call *c, call_context *x) {
  x->seen = grids_equal(c->in[0], c->in[1]);
  return MG_OK;
}

static int equal(lua_State *L) {
  bool are_grids = to_handle(L, 1) && to_handle(L, 2);
  lua_pushboolean(L, are_grids && observe(L, (call){run_equal, .in = {&check_handle(L, 1)->grid,
                                                                      &check_handle(L, 2)->grid}}));
  return 1;
}

static int refuse_order(lua_State *L) {
  fail(L,
       "<, <=, >, >=, math.min and math.max do not work on grids; write grid:lt(n), :le(n), "
       ":gt(n), :ge(n), moongrid.min(a, b) or moongrid.max(a, b)");
}

static int refuse_division(lua_State *L) {
  fail(L, "cells are whole numbers; divide with //");
}

static int refuse_power(lua_State *L) {
  fail(L, "^ does not work on grids; write a * a for a square, and a ~ b for an exclusive or");
}

static int refuse_shift(lua_State *L) {
  fail(L, "<< and >> do not work on grids; to move cells, write grid:shifted(direction)");
}

static int refuse_length(lua_State *L) {
  fail(L, "# does not work on grids; write grid:rows(), grid:cols() or mask:count()");
}

static int refuse_field(lua_State *L) {
  fail(L, "a grid has no fields to write; change a cell with grid:set(row, col, value)");
}

const luaL_Reg grid_operators[] = {
    {"__add", add},
    {"__sub", subtract},
    {"__mul", multiply},
    {"__idiv", divide},
    {"__mod", modulo},
    {"__unm", negate},
    {"__band", both},
    {"__bor", either},
    {"__bxor", differing},
    {"__bnot", invert},
    {"__eq", equal},
    {"__lt", refuse_order},
    {"__le", refuse_order},
    {"__div", refuse_division},
    {"__pow", refuse_power},
    {"__shl", refuse_shift},
    {"__shr", refuse_shift},
    {"__len", refuse_length},
    {"__newindex", refuse_field},
    {NULL, NULL},
};
