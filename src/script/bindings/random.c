// Random fills, random masks and math.random, all from the generator of the sim that is running.
#include "script/bindings/bindings.h"
#include "script/bindings/primitives.h"

static mg_random *check_generator(lua_State *L) {
  mg_random *random = engine_of(L)->context.random;
  if (!random)
    fail(L, "chance belongs to a run: draw in a hook such as setup, not as the rule loads");
  return random;
}

static lua_Number check_real(lua_State *L, int index, const char *what) {
  if (lua_type(L, index) != LUA_TNUMBER) fail_type(L, index, what);
  return lua_tonumber(L, index);
}

// A list of values, or a number n for 1 to n.
static const int32_t *check_values(lua_State *L, int index, size_t *count) {
  bool is_range = lua_type(L, index) == LUA_TNUMBER;
  *count = (size_t)(is_range ? check_int(L, index, "the number of values", 1, MG_MAX_SIDE)
                             : check_list(L, index, "a list of values, or their number"));
  if (*count == 0) fail(L, "the list of values is empty");
  int32_t *values = push_buffer(L, *count, sizeof *values);
  for (size_t i = 0; i < *count; i++, lua_pop(L, 1)) {
    is_range ? lua_pushinteger(L, (lua_Integer)i + 1)
             : (void)lua_geti(L, index, (lua_Integer)i + 1);
    values[i] = check_cell_value(L, -1);
  }
  return values;
}

static const double *optional_weights(lua_State *L, int index, size_t count) {
  if (lua_isnil(L, index)) return NULL;
  int given = check_list(L, index, "a list of weights");
  if ((size_t)given != count) fail(L, "there are %d values and %d weights", (int)count, given);
  double *weights = push_buffer(L, count, sizeof *weights);
  for (int i = 0; i < given; i++, lua_pop(L, 1)) {
    lua_geti(L, index, i + 1);
    weights[i] = check_real(L, lua_gettop(L), "a weight");
  }
  return weights;
}

int method_fill_random(lua_State *L) {
  bool masked = lua_isuserdata(L, 2) || lua_gettop(L) > 3;
  mg_grid *grid = check_grid_verb(L, 3);
  const mg_grid *mask = masked ? check_mask(L, 2, grid) : NULL;
  size_t count;
  const int32_t *values = check_values(L, masked ? 3 : 2, &count);
  const double *weights = optional_weights(L, masked ? 4 : 3, count);
  mg_status status = mg_fill_random(grid, mask, values, weights, count, check_generator(L));
  if (status == MG_BAD_ARGUMENT) fail(L, "weights must be finite, not negative, and not all 0");
  check_status(L, status);
  return 0;
}

int method_sample(lua_State *L) {
  const mg_grid *mask = &check_method(L, 1)->grid;
  lua_Number chance = check_real(L, 2, "a chance from 0 to 1");
  if (!(chance >= 0 && chance <= 1)) fail_type(L, 2, "a chance from 0 to 1");
  mg_random *random = check_generator(L);
  check_status(L, mg_sample(push_mask(L), mask, chance, random));
  return 1;
}

int method_pick(lua_State *L) {
  const mg_grid *mask = &check_method(L, 1)->grid;
  lua_Integer count = check_integer(L, 2, "the number of cells", 0, LUA_MAXINTEGER);
  mg_random *random = check_generator(L);
  check_status(L, mg_pick(push_mask(L), mask, count, random));
  return 1;
}

// Takes the arguments of math.random.
static int core_random(lua_State *L) {
  mg_random *random = check_generator(L);
  int given = lua_gettop(L);
  if (given > 2) fail(L, "takes at most 2 arguments, and got %d", given);
  if (given == 0) {
    lua_pushnumber(L, mg_random_fraction(random));
    return 1;
  }
  lua_Integer low = given == 2 ? check_integer(L, 1, "a bound", LUA_MININTEGER, LUA_MAXINTEGER) : 1;
  lua_Integer high = check_integer(L, given, "a bound", LUA_MININTEGER, LUA_MAXINTEGER);
  if (given == 1 && high == 0) low = LUA_MININTEGER, high = LUA_MAXINTEGER;
  if (low > high) fail(L, "there is no number from %I to %I", low, high);
  uint64_t drawn = (uint64_t)low + mg_random_up_to(random, (uint64_t)high - (uint64_t)low);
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
