// A heading is a number of eighths of a turn, clockwise from up.
#include "script/bindings/directions.h"

#include <limits.h>

#include "script/bindings/arguments.h"
#include "script/bindings/bindings.h"

enum { HEADINGS = 8, FIRST_ARROW = 4 * HEADINGS };

// A line for each spelling, by heading. The arrows have no diagonals.
// clang-format off
static const char *const names[] = {
    "up", "up_right", "right", "down_right", "down", "down_left", "left", "up_left",
    "north", "northeast", "east", "southeast", "south", "southwest", "west", "northwest",
    "U", "UR", "R", "DR", "D", "DL", "L", "UL",
    "N", "NE", "E", "SE", "S", "SW", "W", "NW",
    "^", ">", "v", "<",
    NULL};
// clang-format on

static const mg_point steps[HEADINGS] = {{-1, 0}, {-1, 1}, {0, 1},  {1, 1},
                                         {1, 0},  {1, -1}, {0, -1}, {-1, -1}};

static int heading_of(int name) {
  return name < FIRST_ARROW ? name % HEADINGS : (name - FIRST_ARROW) * 2;
}

// The name of a heading, in the spelling of the name `like` if that has one.
static const char *name_of(int heading, int like) {
  if (like < FIRST_ARROW) return names[like - like % HEADINGS + heading];
  return names[heading % 2 ? heading : FIRST_ARROW + heading / 2];
}

static int heading_of_pair(lua_State *L, int index) {
  mg_point step = check_pair(L, index);
  for (int heading = 0; heading < HEADINGS; heading++) {
    if (steps[heading].row == step.row && steps[heading].col == step.col) return heading;
  }
  fail(L, "{ %d, %d } is no direction; expected a step to a neighbour, such as { -1, 0 }", step.row,
       step.col);
}

// Gives the index in `names`, which for a pair is that of its word. An error offers `offered`.
static int check_name_among(lua_State *L, int index, const char *const *offered) {
  int name = find_name(L, index, names);
  if (name >= 0) return name;
  if (!is_pair(L, index)) fail_unknown(L, index, "direction", offered);
  return heading_of_pair(L, index);
}

static int check_name(lua_State *L, int index) {
  return check_name_among(L, index, names);
}

const mg_point *find_step(lua_State *L, int index) {
  int name = find_name(L, index, names);
  return name < 0 ? NULL : &steps[heading_of(name)];
}

mg_point check_step(lua_State *L, int index) {
  static const char *const usual[] = {
      STRAIGHT_WORDS, DIAGONAL_WORDS, "U", "D", "L", "R", "^", "v", "<", ">", NULL};
  return steps[heading_of(check_name_among(L, index, usual))];
}

mg_point check_offset(lua_State *L, int index) {
  return lua_istable(L, index) ? check_pair(L, index) : check_step(L, index);
}

mg_direction check_direction(lua_State *L, int index) {
  static const char *const words[] = {STRAIGHT_WORDS, NULL};
  int name = check_name_among(L, index, words);
  const mg_point *step = &steps[heading_of(name)];
  if (step->row && step->col) {
    fail(L, "'%s' is a diagonal; expected up, down, left or right", names[name]);
  }
  if (step->row) return step->row < 0 ? MG_UP : MG_DOWN;
  return step->col < 0 ? MG_LEFT : MG_RIGHT;
}

// ---- Routes ----

static const mg_point *route_from_string(lua_State *L, int index, int *count) {
  const mg_point *by_letter[UCHAR_MAX + 1] = {0};
  for (int name = 0; names[name]; name++) {
    if (!names[name][1]) by_letter[(unsigned char)names[name][0]] = &steps[heading_of(name)];
  }
  span text = check_span(L, index), rest = text;
  if (text.end - text.at > MG_MAX_CELLS) fail(L, "a route has at most %d steps", MG_MAX_CELLS);
  mg_point *route = push_buffer(L, (size_t)(text.end - text.at), sizeof *route), *next = route;
  while (!is_empty(rest)) {
    uint32_t c = take_char(&rest);
    if (c <= UCHAR_MAX && by_letter[c]) {
      *next++ = *by_letter[c];
    } else if (!is_space(c) && c != '\n' && c != '\r' && c != ',') {
      fail(L, "step %d of the route is '%U'; write ^>v<, URDL or NESW, or a list of directions",
           (int)(next - route) + 1, (long)c);
    }
  }
  *count = (int)(next - route);
  return route;
}

const mg_point *check_route(lua_State *L, int index, int *count) {
  if (lua_type(L, index) == LUA_TSTRING) return route_from_string(L, index, count);
  *count = check_list(L, index, "a list of directions, or a string such as \"^>>v\"");
  mg_point *route = push_buffer(L, (size_t)*count, sizeof *route);
  for (int i = 0; i < *count; i++, lua_pop(L, 1)) {
    lua_geti(L, index, i + 1);
    route[i] = check_step(L, -1);
  }
  return route;
}

// ---- Turns ----

// The optional number of quarter turns at `index`, as a heading.
static int check_turn(lua_State *L, int index) {
  if (lua_isnoneornil(L, index)) return 2;
  lua_Number doubled = 2 * lua_tonumber(L, index);
  lua_Integer eighths;
  if (lua_type(L, index) != LUA_TNUMBER || !lua_numbertointeger(doubled, &eighths) ||
      (lua_Number)eighths != doubled) {
    fail_type(L, index, "a number of quarter turns, whole or half");
  }
  if (eighths < -HEADINGS || eighths > HEADINGS) {
    fail(L, "the number of quarter turns is %s; it must be from -4 to 4, so divide degrees by 90",
         luaL_tolstring(L, index, NULL));
  }
  return (int)(eighths & (HEADINGS - 1));
}

static void check_arity(lua_State *L, int most) {
  if (lua_gettop(L) > most) fail_type(L, most + 1, "no further argument");
}

// ---- Numbers and grids whose values stand for directions ----

typedef struct {
  int32_t value;
  int name;
} legend_entry;

static void start_legend(lua_State *L, int legend) {
  if (!lua_istable(L, legend)) {
    fail_type(L, legend, "the direction that each value stands for, such as { \"up\", \"down\" }");
  }
  lua_pushnil(L);
}

// The key that start_legend pushed must be on top.
static bool next_entry(lua_State *L, int legend, legend_entry *entry) {
  if (!lua_next(L, legend)) return false;
  *entry = (legend_entry){check_cell_value(L, -2), check_name(L, -1)};
  lua_pop(L, 1);
  return true;
}

// The least value that stands for a heading. An error spells the heading as the name `like` is.
static int32_t value_for(lua_State *L, int legend, int heading, int like) {
  int64_t least = INT64_MAX;
  legend_entry entry;
  for (start_legend(L, legend); next_entry(L, legend, &entry);) {
    if (heading_of(entry.name) == heading && entry.value < least) least = entry.value;
  }
  if (least == INT64_MAX) fail(L, "no value stands for the direction '%s'", name_of(heading, like));
  return (int32_t)least;
}

// The index in `names` of what a number stands for, or -1.
static int name_for(lua_State *L, int legend, int32_t value) {
  int name = -1;
  legend_entry entry;
  for (start_legend(L, legend); next_entry(L, legend, &entry);) {
    if (entry.value == value) name = entry.name;
  }
  return name;
}

static int32_t turned_value(lua_State *L, int legend, int name, int turn) {
  return value_for(L, legend, (heading_of(name) + turn) % HEADINGS, name);
}

static int push_step(lua_State *L, mg_point step) {
  lua_pushinteger(L, step.row);
  lua_pushinteger(L, step.col);
  return 2;
}

static int offset_of_number(lua_State *L) {
  enum { LEGEND = 2 };
  check_arity(L, LEGEND);
  int name = name_for(L, LEGEND, check_cell_value(L, 1));
  return push_step(L, name < 0 ? (mg_point){0, 0} : steps[heading_of(name)]);
}

static int turn_number(lua_State *L) {
  enum { LEGEND = 3 };
  check_arity(L, LEGEND);
  int32_t value = check_cell_value(L, 1);
  int turn = check_turn(L, 2), name = name_for(L, LEGEND, value);
  lua_pushinteger(L, name < 0 ? value : turned_value(L, LEGEND, name, turn));
  return 1;
}

static mg_grid *push_zeros(lua_State *L, const mg_grid *like) {
  mg_grid *zeros = push_grid(L);
  perform_compare(L, zeros, like, MG_NE, (mg_value){like, 0});
  return zeros;
}

static int offsets_of_cells(lua_State *L) {
  enum { LEGEND = 2 };
  check_arity(L, LEGEND);
  lua_settop(L, LEGEND);
  const mg_grid *grid = &check_handle(L, 1)->grid;
  mg_grid *found = push_mask(L), *rows = push_zeros(L, grid), *cols = push_zeros(L, grid);
  legend_entry entry;
  for (start_legend(L, LEGEND); next_entry(L, LEGEND, &entry);) {
    mg_point step = steps[heading_of(entry.name)];
    perform_compare(L, found, grid, MG_EQ, (mg_value){.number = entry.value});
    if (step.row) perform_fill(L, rows, found, (mg_value){.number = step.row});
    if (step.col) perform_fill(L, cols, found, (mg_value){.number = step.col});
  }
  return 2;
}

// Writes in `turned` the turned values of the cells of `within`, or of all if that is NULL.
static void fill_turned(lua_State *L, mg_grid *turned, const mg_grid *grid, int legend, int turn,
                        const mg_grid *within) {
  mg_grid *found = push_mask(L);
  legend_entry entry;
  for (start_legend(L, legend); next_entry(L, legend, &entry);) {
    int32_t value = turned_value(L, legend, entry.name, turn);
    perform_compare(L, found, grid, MG_EQ, (mg_value){.number = entry.value});
    if (within) perform_combine(L, found, found, MG_AND, within);
    perform_fill(L, turned, found, (mg_value){.number = value});
  }
  lua_pop(L, 1);
}

static int turn_cells(lua_State *L) {
  enum { TURNS = 2, LEGEND, QUARTERS = 4 };
  check_arity(L, LEGEND);
  lua_settop(L, LEGEND);
  const mg_grid *grid = &check_handle(L, 1)->grid;
  mg_grid *turned = push_grid(L);
  perform_copy(L, turned, grid, mg_get_wrap(grid));
  if (!to_handle(L, TURNS)) {
    fill_turned(L, turned, grid, LEGEND, check_turn(L, TURNS), NULL);
    return 1;
  }
  mg_grid *quarters = push_grid(L), *alike = push_mask(L);
  perform_calculate(L, quarters, check_value(L, TURNS, grid), MG_MODULO,
                    (mg_value){NULL, QUARTERS});
  for (int turn = 1; turn < QUARTERS; turn++) {
    perform_compare(L, alike, quarters, MG_EQ, (mg_value){.number = turn});
    fill_turned(L, turned, grid, LEGEND, 2 * turn, alike);
  }
  lua_pop(L, 2);
  return 1;
}

// ---- For scripts ----

static int core_offset(lua_State *L) {
  if (to_handle(L, 1)) return offsets_of_cells(L);
  if (lua_type(L, 1) == LUA_TNUMBER) return offset_of_number(L);
  check_arity(L, 1);
  lua_settop(L, 1);
  return push_step(L, check_step(L, 1));
}

static int core_turn(lua_State *L) {
  if (to_handle(L, 1)) return turn_cells(L);
  if (lua_type(L, 1) == LUA_TNUMBER) return turn_number(L);
  check_arity(L, 2);
  lua_settop(L, 2);
  int name = check_name(L, 1);
  int heading = (heading_of(name) + check_turn(L, 2)) % HEADINGS;
  if (lua_istable(L, 1)) {
    push_pair(L, steps[heading]);
  } else {
    lua_pushstring(L, name_of(heading, name));
  }
  return 1;
}

const luaL_Reg direction_functions[] = {{"offset", core_offset}, {"turn", core_turn}, {NULL, NULL}};
