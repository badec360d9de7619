// The legal moves for Lua, and remembering them so that a move can be checked without the hook.
#include "sim/stepper/hooks.h"
#include "sim/stepper/turns.h"

static void push_nth_move(stepper *r, const move_list *list, int i) {
  list->is_from_list ? (void)lua_rawgeti(r->L, list->values_at, i + 1)
                     : push_listed_move(r, list, &list->moves[i]);
}

static int push_moves(stepper *r, const move_list *list) {
  lua_createtable(r->L, list->count, 0);
  for (int i = 0; i < list->count; i++) {
    push_nth_move(r, list, i);
    lua_rawseti(r->L, -2, i + 1);
  }
  return 1;
}

// The known moves are a list of these: where they were listed, with what, and a buffer of them.
enum { KNOWN_SNAPSHOT = 1, KNOWN_PROGRAM, KNOWN_BUFFER };

static bool has_only_layers(stepper *r) {
  return !r->state->has_vars && has_initial_locals(r, NULL) && !lua_gethook(r->L);
}

// Whether all that a hook can read is as it was, but for the generator.
static bool is_at(const snapshot *then, const state *s) {
  const progress *a = &then->progress, *b = &s->progress;
  return a->tick == b->tick && a->last_change == b->last_change && a->turns == b->turns &&
         a->shown_phase == b->shown_phase && a->stopped == b->stopped && !s->stepping &&
         memcmp(then->counters, s->counters, (size_t)s->counter_count * sizeof *s->counters) == 0 &&
         layers_match(then, s);
}

static bool are_all_usual(const move_list *list) {
  int usual = 0;
  while (usual < list->count && list->moves[usual].length != UNUSUAL_MOVE) usual++;
  return usual == list->count;
}

static void push_known_moves(lua_State *L, const move_list *list, int held) {
  size_t size = (size_t)list->count * sizeof(move);
  lua_createtable(L, KNOWN_BUFFER, 0);
  lua_pushvalue(L, held);
  lua_rawseti(L, -2, KNOWN_SNAPSHOT);
  lua_pushvalue(L, PROGRAM);
  lua_rawseti(L, -2, KNOWN_PROGRAM);
  memcpy(push_buffer(L, size, 1), list->moves, size);
  lua_rawseti(L, -2, KNOWN_BUFFER);
}

// stepper:moves(may_remember) gives the list, and then what find_move takes as `known`. That is
// only where listing them again would give the same moves, and do nothing else.
static int moves_task(lua_State *L) {
  stepper *r = stepper_of_task(L);
  const state *s = r->state;
  bool remembers = lua_toboolean(L, FIRST_ARGUMENT) && !r->has_candidates && has_only_layers(r);
  snapshot *before = remembers ? push_snapshot(L, s) : NULL;
  int held = lua_gettop(L);
  if (before) snapshot_take(before, s);
  uint64_t effects = r->engine->notes_and_clones;
  move_list list;
  start_move_list(L, &list);
  list_moves(r, &list);
  push_moves(r, &list);
  if (!before || !list.is_from_list || effects != r->engine->notes_and_clones ||
      !are_all_usual(&list) || !is_at(before, s) ||
      !generators_match(&before->progress.random, &s->progress.random) || !has_only_layers(r)) {
    return 1;
  }
  push_known_moves(L, &list, held);
  return 2;
}

static bool recall_moves(stepper *r, move_list *list, int known) {
  lua_State *L = r->L;
  if (!lua_istable(L, known)) return false;
  int top = lua_gettop(L);
  for (int i = KNOWN_SNAPSHOT; i <= KNOWN_BUFFER; i++) lua_rawgeti(L, known, i);
  bool holds = lua_rawequal(L, top + KNOWN_PROGRAM, PROGRAM) &&
               is_at(check_snapshot(L, top + KNOWN_SNAPSHOT), r->state) && has_only_layers(r);
  if (holds) {
    list->moves = lua_touserdata(L, top + KNOWN_BUFFER);
    list->count = (int)(lua_rawlen(L, top + KNOWN_BUFFER) / sizeof(move));
    list->is_from_list = false;
  }
  lua_settop(L, top);
  return holds;
}

// stepper:find_move(move, known) gives the move as the rule lists it; or else nil and the list, in
// which the same move may yet be spelt in another way.
static int find_move_task(lua_State *L) {
  stepper *r = stepper_of_task(L);
  lua_settop(L, FIRST_ARGUMENT + 1);
  move wanted = to_move(vocabulary_of(r), FIRST_ARGUMENT);
  move_list list;
  start_move_list(L, &list);
  if (!recall_moves(r, &list, FIRST_ARGUMENT + 1)) list_moves(r, &list);
  for (int i = 0; wanted.length != UNUSUAL_MOVE && i < list.count; i++) {
    if (memcmp(&wanted, &list.moves[i], sizeof wanted) != 0) continue;
    push_nth_move(r, &list, i);
    return 1;
  }
  lua_pushnil(L);
  return 1 + push_moves(r, &list);
}

const luaL_Reg listing_tasks[] = {
    {"moves", moves_task}, {"find_move", find_move_task}, {NULL, NULL}};
