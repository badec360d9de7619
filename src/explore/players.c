// Each player picks one of the legal moves, and neither can see the draws to come: the greedy one
// tries its moves with a generator of its own.
#include "explore/players.h"

#include "script/runtime/seeds.h"
#include "sim/stepper/hooks.h"
#include "sim/stepper/turns.h"

enum { BUDGET = FIRST_ARGUMENT, SEED, GOAL, PLAYED, SAVED };

// A refusal leaves the move and the cause on the stack.
static bool take_turn(stepper *r, const move_list *legal, const move *m) {
  if (make_listed_move(r, legal, m)) return finish_turn(r);
  r->state->progress.turns--;
  push_listed_move(r, legal, m);
  lua_insert(r->L, -2);
  return false;
}

// ---- The greedy player ----

typedef struct {
  bool wins;
  int64_t count;
} merit;

static bool is_better(merit a, merit b) {
  return a.wins != b.wins ? a.wins : a.count > b.count;
}

static merit merit_now(const stepper *r, int goal) {
  merit found = {false, r->state->counters[goal]};
  if (!r->state->progress.has_outcome) return found;
  lua_getfield(r->L, FIELDS, "outcome");
  found.wins = lua_rawlen(r->L, -1) == strlen("won") && strcmp(lua_tostring(r->L, -1), "won") == 0;
  lua_pop(r->L, 1);
  return found;
}

// If no hook has run in Lua, the Lua objects need no restoring.
static void go_back(stepper *r, const snapshot *saved, int64_t *lua_calls) {
  state *s = r->state;
  bool is_all_in_c = r->lua_calls == *lua_calls && !s->progress.has_outcome && s->phases == 1;
  is_all_in_c ? snapshot_restore(s, saved) : restore_from(r->L, STATE, SAVED, 0);
  *lua_calls = r->lua_calls;
}

// Keeps the moves that win, if any does, and among those the ones with the largest gain. Gives
// false if a turn fails.
static bool keep_best(stepper *r, move_list *legal, int goal, uint64_t seed) {
  lua_State *L = r->L;
  state *s = r->state;
  r->task.hook = HOOK_COUNT;
  capture_into(L, STATE, SAVED);
  check_copyable(L, SAVED, "clone");
  const snapshot *saved = check_snapshot(L, SAVED);
  int64_t lua_calls = r->lua_calls;
  locals_status locals = r->task.locals;
  mg_random draws;
  seed_generator(&draws, short_enough_to_type(derive_seed(seed, 1)));
  merit best = {0};
  int kept = 0;
  for (int i = 0; i < legal->count; i++) {
    s->progress.random = draws;
    if (!take_turn(r, legal, &legal->moves[i])) return false;
    merit found = merit_now(r, goal);
    if (r->lua_calls != lua_calls) r->task.locals = locals;
    go_back(r, saved, &lua_calls);
    if (i == 0 || is_better(found, best)) {
      best = found;
      kept = 0;
    } else if (is_better(best, found)) {
      continue;
    }
    legal->moves[kept++] = legal->moves[i];
  }
  legal->count = kept;
  return true;
}

// ---- A game ----

static int end_game(lua_State *L, const char *outcome) {
  lua_pushstring(L, outcome);
  return 1;
}

static int end_with_failure(lua_State *L, const stepper *r) {
  if (r->task.never_settles) return 0;
  lua_pushboolean(L, false);
  lua_insert(L, -3);
  return 3;
}

// core.play_game(stepper, budget, seed, goal, played) plays until the game ends, no move is left,
// or the budget is spent. The goal is the greedy player's counter, or nil for the random one.
// `played` receives the moves, unless it is nil. Gives nil if the rule ended the game, and
// otherwise why it ended; or false, a move that the rule refused and the cause.
static int play_game(lua_State *L) {
  stepper *r = stepper_of_task(L);
  lua_settop(L, PLAYED);
  int64_t budget = luaL_checkinteger(L, BUDGET);
  uint64_t game_seed = (uint64_t)luaL_checkinteger(L, SEED);
  int goal = (int)lua_tointeger(L, GOAL) - 1;
  bool lists_moves = lua_istable(L, PLAYED);
  r->task.is_unattended = !lists_moves;
  goal >= 0 ? (void)push_snapshot(L, r->state) : lua_pushnil(L);
  move_list legal;
  start_move_list(L, &legal);
  for (int64_t turn = 0; !r->state->progress.stopped; turn++) {
    if (turn == budget) return end_game(L, "out of moves");
    list_moves(r, &legal);
    if (legal.count < 1) return end_game(L, "stuck");
    if (r->state->progress.stopped) break;  // by the `moves` hook
    uint64_t seed = short_enough_to_type(derive_seed(game_seed, (uint64_t)turn));
    if (goal >= 0 && !keep_best(r, &legal, goal, seed)) return end_with_failure(L, r);
    const move *chosen = &legal.moves[seed % (uint64_t)legal.count];
    if (lists_moves) {
      push_listed_move(r, &legal, chosen);
      lua_rawseti(L, PLAYED, turn + 1);
    }
    if (!take_turn(r, &legal, chosen)) return end_with_failure(L, r);
  }
  return 0;
}

static int core_play_game(lua_State *L) {
  return call_task(L, play_game);
}

const luaL_Reg player_functions[] = {{"play_game", core_play_game}, {NULL, NULL}};
