// grid:rewrite(pairs [, options])
//
// A hook usually writes its pairs in place, so each call brings new tables. Their plan is therefore
// looked up by all that they hold, and the pictures are read only if it is not found. The collector
// may drop any plan that is not in use.
#include "grid/rewrite/plan.h"
#include "script/bindings/arguments.h"
#include "script/bindings/bindings.h"
#include "script/bindings/pictures.h"
#include "script/bindings/primitives.h"

enum { PAIRS = 2, OPTIONS = 3, FACINGS = 4 };

// All that a plan depends on, besides the pairs. `options` points into it, so never copy this.
typedef struct {
  legend legend;
  int classes;  // a stack index, or 0
  mg_direction facings[FACINGS];
  mg_rewrite_options options;
} plan_arguments;

// ---- Options ----

static const char *const option_names[] = {"facing",  "mirror",  "order", "within", "limit",
                                           "classes", "symbols", "carry", NULL};

// The rule's symbols have their values on the receiver if that is a layer, and else on the board.
static legend check_legend(lua_State *L, int index, const handle *self) {
  if (index && lua_type(L, index) != LUA_TSTRING) fail_type(L, index, "a string of symbols");
  const sim_symbols *rule = index ? NULL : engine_of(L)->context.symbols;
  legend found = {self->is_mask ? ".#" : "", .is_for_mask = self->is_mask};
  if (index) found.chars = lua_tostring(L, index);
  if (rule && rule->chars) found.chars = rule->chars;
  if (!rule || !rule->values) return found;
  int layer = rule->layer_count - 1;
  while (layer > 0 && rule->layers[layer] != &self->grid) layer--;
  found.values = rule->values + (ptrdiff_t)layer * rule->count;
  found.count = rule->count;
  return found;
}

// Gives their number. A direction that is repeated counts once.
static int check_facings(lua_State *L, int index, mg_direction facings[FACINGS]) {
  if (find_name(L, index, (const char *const[]){"cross", "all", NULL}) >= 0) {
    for (int i = 0; i < FACINGS; i++) facings[i] = (mg_direction)i;
    return FACINGS;
  }
  if (!lua_istable(L, index) || is_pair(L, index)) {
    facings[0] = check_direction(L, index);
    return 1;
  }
  int length = check_list(L, index, "a list of directions"), count = 0;
  if (length == 0) fail(L, "'facing' lists no direction");
  unsigned seen = 0;
  for (int i = 1; i <= length; i++, lua_pop(L, 1)) {
    lua_geti(L, index, i);
    mg_direction facing = check_direction(L, -1);
    if (!(seen >> facing & 1)) facings[count++] = facing;
    seen |= 1U << facing;
  }
  return count;
}

// `true` swaps left and right: those of the page, unless the pictures face some way.
static mg_mirror check_mirror(lua_State *L, int index, bool has_facing) {
  static const char *const names[] = {"none", "horizontal", "vertical", "both", NULL};
  if (!lua_isboolean(L, index)) return (mg_mirror)check_choice(L, index, "mirror", names);
  if (!lua_toboolean(L, index)) return MG_NO_MIRROR;
  return has_facing ? MG_MIRROR_SIDES : MG_MIRROR_HORIZONTAL;
}

static void check_plan_arguments(lua_State *L, const options *given, const handle *self,
                                 plan_arguments *a) {
  static const char *const orders[] = {"rows", "random", "mixed", NULL};
  int facing = option(given, "facing"), mirror = option(given, "mirror");
  int order = option(given, "order");
  *a = (plan_arguments){check_legend(L, option(given, "symbols"), self), option(given, "classes"),
                        .options = {.facings = a->facings}};
  if (facing) a->options.facing_count = check_facings(L, facing, a->facings);
  if (mirror) a->options.mirror = check_mirror(L, mirror, facing);
  if (order) a->options.order = (mg_order)check_choice(L, order, "order", orders);
}

// ---- Finding the plan ----

// No valid argument is nested deeper than a row of a picture of a pair.
enum { DEEPEST_TABLE = 4 };

typedef struct {
  size_t length;
  char bytes[4096];
} plan_key;

// Each of these gives false if the arguments can have no key.
INLINE bool add_bytes(plan_key *key, const void *bytes, size_t size) {
  if (size > sizeof key->bytes - key->length) return false;
  memcpy(key->bytes + key->length, bytes, size);
  key->length += size;
  return true;
}

INLINE bool add_text(plan_key *key, const char *text, size_t length) {
  return add_bytes(key, &(uint16_t){(uint16_t)length}, 2) && add_bytes(key, text, length);
}

// The value is on top. After a failure, more may be left on the stack.
// NOLINTNEXTLINE(misc-no-recursion): no deeper than DEEPEST_TABLE
static bool add_value(lua_State *L, plan_key *key, int depth) {
  int type = lua_type(L, -1);
  if (!add_bytes(key, &(char){(char)type}, 1)) return false;
  if (type == LUA_TNUMBER) {
    int is_whole;
    lua_Integer number = lua_tointegerx(L, -1, &is_whole);
    int32_t value = (int32_t)number;
    return is_whole && value == number && add_bytes(key, &value, sizeof value);
  }
  if (type == LUA_TSTRING) {
    size_t length;
    const char *text = lua_tolstring(L, -1, &length);
    return add_text(key, text, length);
  }
  if (type != LUA_TTABLE || depth == DEEPEST_TABLE || lua_getmetatable(L, -1)) return false;
  for (lua_pushnil(L); lua_next(L, -2);) {
    if (!add_value(L, key, depth + 1)) return false;
    lua_pop(L, 1);
    if (!add_value(L, key, depth + 1)) return false;
  }
  return add_bytes(key, &(char){LUA_TNIL}, 1);
}

static bool add_argument(lua_State *L, plan_key *key, int index) {
  int top = lua_gettop(L);
  lua_pushvalue(L, index);
  bool is_added = add_value(L, key, 0);
  lua_settop(L, top);
  return is_added;
}

// Pushes nothing if they have none.
static bool push_key(lua_State *L, const plan_arguments *a) {
  char settings[] = {(char)a->legend.is_for_mask,   (char)a->options.mirror, (char)a->options.order,
                     (char)a->options.facing_count, (char)a->facings[0],     (char)a->facings[1],
                     (char)a->facings[2],           (char)a->facings[3]};
  const char *values = a->legend.values ? (const char *)a->legend.values : "";
  plan_key key;
  key.length = 0;
  bool has_key = add_bytes(&key, settings, sizeof settings) &&
                 add_text(&key, a->legend.chars, strlen(a->legend.chars)) &&
                 add_text(&key, values, (size_t)a->legend.count * sizeof *a->legend.values) &&
                 add_argument(L, &key, PAIRS) && (!a->classes || add_argument(L, &key, a->classes));
  if (has_key) lua_pushlstring(L, key.bytes, key.length);
  return has_key;
}

static void push_known_plans(lua_State *L) {
  if (lua_getiuservalue(L, lua_upvalueindex(ENGINE_UPVALUE), PLANS_VALUE) != LUA_TNIL) return;
  lua_pop(L, 1);
  lua_newtable(L);
  lua_createtable(L, 0, 1);
  lua_pushliteral(L, "v");
  lua_setfield(L, -2, "__mode");
  lua_setmetatable(L, -2);
  lua_pushvalue(L, -1);
  lua_setiuservalue(L, lua_upvalueindex(ENGINE_UPVALUE), PLANS_VALUE);
}

static const rewrite_plan *push_new_plan(lua_State *L, plan_arguments *a) {
  refuse_options_inside(L, PAIRS, option_names);
  int count;
  const mg_picture_pair *pairs =
      check_picture_pairs(L, PAIRS, a->classes, &a->legend, &a->options, &count);
  size_t room;
  check_status(L, rewrite_plan_room(pairs, count, &a->options, &room));
  rewrite_plan *plan = push_buffer(L, room, 1);
  rewrite_plan_build(plan, pairs, count, &a->options);
  return plan;
}

static const rewrite_plan *push_plan(lua_State *L, plan_arguments *a) {
  luaL_checkstack(L, LUA_MINSTACK, NULL);
  if (!engine_of(L)->keeps_plans || !push_key(L, a)) return push_new_plan(L, a);
  int key = lua_gettop(L), known = key + 1;
  push_known_plans(L);
  lua_pushvalue(L, key);
  if (lua_rawget(L, known) != LUA_TNIL) return lua_touserdata(L, -1);
  const rewrite_plan *plan = push_new_plan(L, a);
  lua_pushvalue(L, key);
  lua_pushvalue(L, -2);
  lua_rawset(L, known);
  return plan;
}

// ---- The method ----

static mg_status run_rewrite(const call *c, call_context *x) {
  rewrite_run run = {c->in[0], c->number[0], x->random, c->more, c->more_count, 0};
  mg_status status = rewrite_by_plan(c->out, c->data[0], &run);
  x->seen = run.replaced;
  return status;
}

int method_rewrite(lua_State *L) {
  handle *self = check_method(L, 2);
  if (lua_type(L, PAIRS) == LUA_TSTRING) {
    fail(L, "a pair of pictures goes in braces, as in grid:rewrite { \"10\", \"01\" }");
  }
  options given = check_options(L, OPTIONS, option_names);
  plan_arguments a;
  check_plan_arguments(L, &given, self, &a);
  const rewrite_plan *plan = push_plan(L, &a);
  if (plan->is_random) check_generator(L);
  const mg_grid *within = mask_option(L, &given, "within", &self->grid);
  layer_set layers;
  check_layers(L, &given, &self->grid, &layers);
  call c = {run_rewrite, &self->grid, .in = {within}, .number = {check_limit(L, &given)}};
  lua_pushinteger(L, observe(L, with_data(carrying(c, &layers), 0, plan, plan->size)));
  return 1;
}
