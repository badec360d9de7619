// The methods that search from seeds: flood, distances and path_to.
#include "script/bindings/arguments.h"
#include "script/bindings/bindings.h"
#include "script/bindings/directions.h"
#include "script/bindings/primitives.h"

// ---- The moves of a search ----

enum { NO_GRID = -1 };

// An mg_path_move without pointers, which a call's data may not hold. It has indices of grids.
typedef struct {
  mg_point offset;
  int from, costs;
  int32_t cost;  // where `costs` is NO_GRID
} listed_move;

// A call has too few inputs for a mask and a grid in each direction. So it gets copies of them,
// which take no time to make, as its further grids.
typedef struct {
  const mg_grid *seeds, *within;
  mg_shape shape;
  int cost, exits;  // the stack indices of these options, or 0
  listed_move *moves;
  int move_count, grid_count;
  mg_grid **copies;
  const mg_grid *last_copied;  // so that one grid of costs for all moves is copied once
} search_request;

// Leaves the copy on the stack.
static int add_grid(lua_State *L, search_request *r, const mg_grid *grid) {
  if (grid == r->last_copied) return r->grid_count - 1;
  r->last_copied = grid;
  luaL_checkstack(L, LUA_MINSTACK, NULL);
  perform_copy(L, r->copies[r->grid_count] = push_grid(L), grid, mg_get_wrap(grid));
  return r->grid_count++;
}

typedef void move_setter(lua_State *L, search_request *r, listed_move *move, int index);

static void set_cost(lua_State *L, search_request *r, listed_move *move, int index) {
  if (lua_type(L, index) == LUA_TNUMBER) {
    move->cost = check_int(L, index, "the cost", 0, INT32_MAX);
  } else {
    if (!to_handle(L, index)) fail_type(L, index, "a grid or a number for the cost");
    move->costs = add_grid(L, r, check_grid(L, index, r->seeds));
  }
}

static void set_exit(lua_State *L, search_request *r, listed_move *move, int index) {
  const handle *mask = to_handle(L, index);
  if (!mask || !mask->is_mask) fail_type(L, index, "a mask for each of the exits");
  move->from = add_grid(L, r, check_mask(L, index, r->seeds));
}

// A number that is different for each offset.
static lua_Integer offset_key(mg_point offset) {
  return (lua_Integer)offset.row * (2 * MG_MAX_SIDE + 1) + offset.col;
}

static mg_point check_key(lua_State *L, int index, const char *name) {
  if (lua_type(L, index) != LUA_TSTRING && !lua_istable(L, index)) {
    fail(L, "%s takes directions as its keys, as in { up = ... }", name);
  }
  return check_offset(L, index);
}

// Pushes a table that has, under the offset_key of each move, its value in the option at `index`.
// A move that has none gets the table itself, so that nil is left to mean no such move.
static int push_by_offset(lua_State *L, const search_request *r, int index, const char *name) {
  lua_createtable(L, 0, r->move_count);
  int values = lua_gettop(L), key = values + 1;
  for (int i = 0; i < r->move_count; i++) {
    lua_pushvalue(L, values);
    lua_rawseti(L, values, offset_key(r->moves[i].offset));
  }
  for (lua_pushnil(L); lua_next(L, index);) {
    mg_point offset = check_key(L, key, name);
    if (lua_rawgeti(L, values, offset_key(offset)) == LUA_TNIL) {
      fail(L, "%s names %s, which is not a move of the shape", name,
           lua_istable(L, key) ? lua_pushfstring(L, "{ %d, %d }", offset.row, offset.col)
                               : lua_pushfstring(L, "'%s'", lua_tostring(L, key)));
    }
    if (!lua_rawequal(L, -1, values))
      fail(L, "%s names { %d, %d } twice", name, offset.row, offset.col);
    lua_pop(L, 1);
    lua_rawseti(L, values, offset_key(offset));
  }
  return values;
}

// Goes by the shape's order, not the table's, so that a hook makes the same calls each time.
static void set_by_direction(lua_State *L, search_request *r, int index, const char *name,
                             move_setter *set) {
  luaL_checkstack(L, LUA_MINSTACK, NULL);
  int values = push_by_offset(L, r, index, name);
  for (int i = 0; i < r->move_count; i++) {
    lua_rawgeti(L, values, offset_key(r->moves[i].offset));
    int value = lua_gettop(L);
    if (!lua_rawequal(L, value, values)) set(L, r, &r->moves[i], value);
    lua_remove(L, value);
  }
}

static void list_moves(lua_State *L, search_request *r, int32_t usual_cost) {
  r->moves = push_buffer(L, (size_t)shape_room(&r->shape), sizeof *r->moves);
  mg_point offset;
  for (int cursor = 0; mg_shape_next(&r->shape, &cursor, &offset);)
    r->moves[r->move_count++] = (listed_move){offset, NO_GRID, NO_GRID, usual_cost};
  r->copies = push_buffer(L, 2 * (size_t)r->move_count, sizeof(mg_grid *));
  if (r->exits) {
    if (!lua_istable(L, r->exits))
      fail_type(L, r->exits, "masks by direction for the exits, such as { up = mask }");
    set_by_direction(L, r, r->exits, "exits", set_exit);
  }
  if (r->cost && lua_istable(L, r->cost)) {
    set_by_direction(L, r, r->cost, "cost", set_cost);
  } else if (r->cost) {
    for (int i = 0; i < r->move_count; i++) set_cost(L, r, &r->moves[i], r->cost);
  }
}

static void resolve_moves(mg_path_move *moves, const listed_move *listed, int count,
                          mg_grid *const *grids) {
  for (int i = 0; i < count; i++, listed++) {
    moves[i] =
        (mg_path_move){listed->offset,
                       listed->from == NO_GRID ? NULL : grids[listed->from],
                       {listed->costs == NO_GRID ? NULL : grids[listed->costs], listed->cost}};
  }
}

// ---- Arguments ----

// A shape is a list, which may have a radius. The empty table is the shape with no moves.
static bool is_options(lua_State *L, int index) {
  if (!lua_istable(L, index)) return false;
  int top = lua_gettop(L);
  bool is_list = lua_rawlen(L, index) > 0;
  if (is_list &&
      (lua_getfield(L, index, "cost") != LUA_TNIL || lua_getfield(L, index, "exits") != LUA_TNIL)) {
    fail(L, "beside other options, a shape is written { shape = ... }");
  }
  lua_pushnil(L);
  bool has_options = !is_list && lua_next(L, index);
  lua_settop(L, top);
  return has_options;
}

// For an open board it may be nil, or be left out before the options. Gives the index after it.
static int check_within(lua_State *L, search_request *r, int index) {
  if (is_options(L, index)) return index;
  if (!lua_isnil(L, index)) r->within = check_mask(L, index, r->seeds);
  return index + 1;
}

// At `index` are the options, or just a shape, which a radius may follow.
static void check_request(lua_State *L, search_request *r, int index, bool takes_cost) {
  static const char *const names[] = {"cost", "shape", "exits", NULL};
  if (!is_options(L, index)) {
    r->shape = optional_shape(L, index, index + 1);
    return;
  }
  if (!lua_isnil(L, index + 1)) fail_type(L, index + 1, "nothing after the options");
  options given = check_options(L, index, names + !takes_cost);
  r->shape = optional_shape(L, option(&given, "shape"), 0);
  r->cost = option(&given, "cost");
  r->exits = option(&given, "exits");
}

// May read cells without `perform`, since a hook that fails is not compiled.
static void refuse_negative(lua_State *L, const mg_grid *costs, const mg_grid *within) {
  mg_grid *negative = push_mask(L);
  check_status(L, mg_compare(negative, costs, MG_LT, (mg_value){0}));
  if (within) check_status(L, mg_combine(negative, negative, MG_AND, within));
  mg_point cell = {0, 0};
  int32_t cost;
  if (mg_next_cell(negative, &cell) && mg_get(costs, cell, &cost) == MG_OK) {
    fail(L, "the cost at row %d, column %d is %d; a cost cannot be negative", cell.row + 1,
         cell.col + 1, cost);
  }
  lua_pop(L, 1);
}

static void check_searched(lua_State *L, const search_request *r, mg_status status) {
  if (status == MG_OVERFLOW)
    fail(L, "overflow: the cheapest way to some cell costs more than %d", INT32_MAX);
  for (int i = 0; status == MG_BAD_ARGUMENT && i < r->grid_count; i++)
    refuse_negative(L, r->copies[i], r->within);
  check_status(L, status);
}

// ---- flood and distances ----

static mg_status run_by_shape(const call *c, call_context *x) {
  (void)x;
  mg_shape shape = shape_in(c);
  return (c->number[0] ? mg_distances : mg_flood)(c->out, c->in[0], c->in[1], &shape);
}

static mg_status run_by_moves(const call *c, call_context *x) {
  int count = c->number[0];
  mg_path_move *moves = pool_alloc(x->pool, (size_t)count, sizeof *moves);
  if (!moves) return pool_status(x->pool);
  resolve_moves(moves, c->data[0], count, c->more);
  mg_status status = mg_path_costs(c->out, c->in[0], c->in[1], moves, count);
  pool_free(x->pool, moves);
  return status;
}

static int spread(lua_State *L, bool measuring) {
  search_request r = {.seeds = &check_method(L, 3)->grid};
  if (!measuring) check_mask(L, 2, r.seeds);
  check_request(L, &r, check_within(L, &r, 2), measuring);
  if (!r.cost && !r.exits) {
    call c = {run_by_shape, push_handle(L, !measuring), .in = {r.seeds, r.within},
              .number = {measuring}};
    perform(L, with_shape(c, r.shape));
    return 1;
  }
  list_moves(L, &r, measuring ? 1 : 0);
  call c = {run_by_moves,        push_handle(L, !measuring), r.copies,
            {r.seeds, r.within}, .number = {r.move_count},   .more_count = r.grid_count};
  c = with_data(c, 0, r.moves, (size_t)r.move_count * sizeof *r.moves);
  int64_t seen;
  check_searched(L, &r, try_call(L, c, &seen));
  if (!measuring) perform_compare(L, c.out, c.out, MG_GE, (mg_value){0});
  return 1;
}

int method_flood(lua_State *L) {
  return spread(L, false);
}

int method_distances(lua_State *L) {
  return spread(L, true);
}

// ---- path_to ----

// Takes the path and the seeds. It is called in protected mode, so that the path is always freed.
static int push_path(lua_State *L) {
  const mg_path *path = lua_touserdata(L, 1);
  lua_createtable(L, (int)path->length, 0);
  lua_pushinteger(L, path->cost);
  mg_grid *mask = push_mask(L);
  grid_blank_like(mask, &to_handle(L, 2)->grid);
  for (size_t i = 0; i < path->length; i++) {
    push_pair(L, (mg_point){path->cells[i].row + 1, path->cells[i].col + 1});
    lua_rawseti(L, -4, (lua_Integer)i + 1);
    check_status(L, mg_set(mask, path->cells[i], 1));
  }
  return 3;
}

int method_path_to(lua_State *L) {
  search_request r = {.seeds = &check_method(L, 4)->grid};
  const mg_grid *goals = check_mask(L, 2, r.seeds);
  check_request(L, &r, check_within(L, &r, 3), true);
  list_moves(L, &r, 1);
  mg_path_move *moves = push_buffer(L, (size_t)r.move_count, sizeof *moves);
  resolve_moves(moves, r.moves, r.move_count, r.copies);
  mg_path path;
  check_searched(L, &r, mg_path_to(&path, r.seeds, goals, r.within, moves, r.move_count));
  if (path.length == 0) {
    lua_pushnil(L);
    return 1;
  }
  engine_push_closure(L, push_path, 0);
  lua_pushlightuserdata(L, &path);
  lua_pushvalue(L, 1);
  int status = lua_pcall(L, 2, 3, 0);
  mg_path_free(mg_grid_pool(r.seeds), &path);
  return status == LUA_OK ? 3 : lua_error(L);
}
