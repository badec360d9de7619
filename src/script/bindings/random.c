// Random fills, masks and shuffles, and math.random, all from the generator of the running sim.
#include "script/bindings/arguments.h"
#include "script/bindings/bindings.h"
#include "script/bindings/primitives.h"

void check_generator(lua_State *L) {
  if (engine_of(L)->context.random) return;
  fail(L, "chance belongs to a run: draw in a hook such as setup, not as the rule loads");
}

static lua_Number check_real(lua_State *L, int index, const char *what) {
  if (lua_type(L, index) != LUA_TNUMBER) fail_type(L, index, what);
  return lua_tonumber(L, index);
}

// Lists this short need no buffer.
enum { FEW = 16 };

// A list of values, or a number n for 1 to n.
static const int32_t *check_values(lua_State *L, int index, size_t *count, int32_t few[FEW]) {
  bool is_range = lua_type(L, index) == LUA_TNUMBER;
  *count = (size_t)(is_range ? check_int(L, index, "the number of values", 1, MG_MAX_SIDE)
                             : check_list(L, index, "a list of values, or their number"));
  if (*count == 0) fail(L, "the list of values is empty");
  int32_t *values = *count <= FEW ? few : push_buffer(L, *count, sizeof *values);
  for (size_t i = 0; is_range && i < *count; i++) values[i] = (int32_t)i + 1;
  for (size_t i = 0; !is_range && i < *count; i++, lua_pop(L, 1)) {
    lua_geti(L, index, (lua_Integer)i + 1);
    values[i] = check_cell_value(L, -1);
  }
  return values;
}

static const double *optional_weights(lua_State *L, int index, size_t count, double few[FEW]) {
  if (lua_isnil(L, index)) return NULL;
  int given = check_list(L, index, "a list of weights");
  if ((size_t)given != count) fail(L, "there are %d values and %d weights", (int)count, given);
  double *weights = count <= FEW ? few : push_buffer(L, count, sizeof *weights);
  for (int i = 0; i < given; i++, lua_pop(L, 1)) {
    lua_geti(L, index, i + 1);
    weights[i] = check_real(L, lua_gettop(L), "a weight");
  }
  return weights;
}

static mg_status run_fill_random(const call *c, call_context *x) {
  return mg_fill_random(c->out, c->in[0], c->data[0], c->data[1], (size_t)c->number[0], x->random);
}

int method_fill_random(lua_State *L) {
  bool masked = lua_isuserdata(L, 2) || lua_gettop(L) > 3;
  mg_grid *grid = check_grid_verb(L, 3);
  const mg_grid *mask = masked ? check_mask(L, 2, grid) : NULL;
  size_t count;
  int32_t few_values[FEW];
  double few_weights[FEW];
  const int32_t *values = check_values(L, masked ? 3 : 2, &count, few_values);
  const double *weights = optional_weights(L, masked ? 4 : 3, count, few_weights);
  check_generator(L);
  call c = {run_fill_random, grid, .in = {mask}, .number = {(int)count}};
  c = with_data(c, 0, values, count * sizeof *values);
  int64_t seen;
  mg_status status =
      try_call(L, with_data(c, 1, weights, weights ? count * sizeof *weights : 0), &seen);
  if (status == MG_BAD_ARGUMENT) fail(L, "weights must be finite, not negative, and not all 0");
  check_status(L, status);
  return 0;
}

static mg_status run_sample(const call *c, call_context *x) {
  return mg_sample(c->out, c->in[0], *(const lua_Number *)c->data[0], x->random);
}

int method_sample(lua_State *L) {
  const mg_grid *mask = &check_method(L, 1)->grid;
  lua_Number chance = check_real(L, 2, "a chance from 0 to 1");
  if (!(chance >= 0 && chance <= 1)) fail_type(L, 2, "a chance from 0 to 1");
  check_generator(L);
  perform(L, with_data((call){run_sample, push_mask(L), .in = {mask}}, 0, &chance, sizeof chance));
  return 1;
}

static mg_status run_pick(const call *c, call_context *x) {
  return mg_pick(c->out, c->in[0], c->number[0], x->random);
}

static mg_status run_weighted_pick(const call *c, call_context *x) {
  return mg_pick_weighted(c->out, c->in[0], c->number[0], c->in[1], x->random);
}

static void pick_by_weight(lua_State *L, const mg_grid *mask, int count, int index) {
  if (!to_handle(L, index)) fail_type(L, index, "a grid of weights");
  const mg_grid *weights = check_grid(L, index, mask);
  call c = {run_weighted_pick, push_mask(L), .in = {mask, weights}, .number = {count}};
  int64_t seen;
  mg_status status = try_call(L, c, &seen);
  if (status == MG_BAD_ARGUMENT) fail(L, "a cell of the mask has a negative weight");
  check_status(L, status);
}

int method_pick(lua_State *L) {
  bool is_weighted = !lua_isnoneornil(L, 3);
  const mg_grid *mask = &check_method(L, 2)->grid;
  lua_Integer count = check_integer(L, 2, "the number of cells", 0, LUA_MAXINTEGER);
  check_generator(L);
  if (count > MG_MAX_CELLS) count = MG_MAX_CELLS;
  if (is_weighted) {
    pick_by_weight(L, mask, (int)count, 3);
  } else {
    perform(L, (call){run_pick, push_mask(L), .in = {mask}, .number = {(int)count}});
  }
  return 1;
}

static mg_status run_shuffle(const call *c, call_context *x) {
  return mg_shuffle(c->out, c->in[0], c->more, c->more_count, x->random);
}

int method_shuffle(lua_State *L) {
  bool masked = lua_gettop(L) > 2 || (lua_gettop(L) == 2 && !lua_istable(L, 2));
  mg_grid *grid = &check_method(L, 2)->grid;
  const mg_grid *mask = masked ? check_mask(L, 2, grid) : NULL;
  layer_set layers;
  check_carry(L, masked ? 3 : 2, grid, &layers);
  check_generator(L);
  perform(L, carrying((call){run_shuffle, grid, .in = {mask}}, &layers));
  return 0;
}

static mg_status run_draw(const call *c, call_context *x) {
  x->seen = (int64_t)mg_random_up_to(x->random, *(const uint64_t *)c->data[0]);
  return MG_OK;
}

static uint64_t draw_up_to(lua_State *L, uint64_t most) {
  return (uint64_t)observe(L, with_data((call){.run = run_draw}, 0, &most, sizeof most));
}

// Takes the arguments of math.random.
static int core_random(lua_State *L) {
  check_generator(L);
  int given = lua_gettop(L);
  if (given > 2) fail(L, "takes at most 2 arguments, and got %d", given);
  if (given == 0) {
    // The same number as mg_random_fraction gives.
    lua_pushnumber(L, (lua_Number)draw_up_to(L, (UINT64_C(1) << 53) - 1) * 0x1p-53);
    return 1;
  }
  lua_Integer low = given == 2 ? check_integer(L, 1, "a bound", LUA_MININTEGER, LUA_MAXINTEGER) : 1;
  lua_Integer high = check_integer(L, given, "a bound", LUA_MININTEGER, LUA_MAXINTEGER);
  if (given == 1 && high == 0) low = LUA_MININTEGER, high = LUA_MAXINTEGER;
  if (low > high) fail(L, "there is no number from %I to %I", low, high);
  uint64_t drawn = (uint64_t)low + draw_up_to(L, (uint64_t)high - (uint64_t)low);
  lua_pushinteger(L, (lua_Integer)drawn);
  return 1;
}

static int core_seed(lua_State *L) {
  engine *e = engine_of(L);
  if (e->context.random != &e->own_random)
    fail(L, "a rule's seed comes from its run, as in --seed 7");
  mg_random_seed(&e->own_random,
                 (uint64_t)check_integer(L, 1, "the seed", LUA_MININTEGER, LUA_MAXINTEGER));
  return 0;
}

const luaL_Reg random_functions[] = {{"random", core_random}, {"seed", core_seed}, {NULL, NULL}};
