#include "sim/solver/search.h"

// The work of one call from Lua, in turns. A hook that runs in Lua counts as several.
enum { TURNS_AT_ONCE = 1 << 16, LUA_CALL_COST = 32 };

// How a piece of the search ends. Lua knows those after RESTARTS by the names below.
typedef enum { GOES_ON, RESTARTS, HAS_WON, EXHAUSTED, AT_MOST_STATES, AT_MOST_MOVES } verdict;

static const char *const verdict_names[] = {NULL, NULL, "won", "exhausted", "states", "depth"};

// ---- Origins ----

// A word is often a small negative number, so its sign goes in the lowest bit.
static size_t put_origin(uint8_t *into, const origin *o) {
  uint8_t *at = (uint8_t *)memcpy(into, &o->from, sizeof o->from) + sizeof o->from;
  *at++ = (uint8_t)(o->by.length - UNUSUAL_MOVE);
  for (int i = 0; i == 0 || i < o->by.length; i++) {
    int32_t value = o->by.words[i];
    at = put_varint(at, value < 0 ? 2 * (uint64_t)~value + 1 : 2 * (uint64_t)value);
  }
  return (size_t)(at - into);
}

static origin take_origin(const uint8_t **at) {
  origin o = {0};
  memcpy(&o.from, *at, sizeof o.from);
  *at += sizeof o.from;
  o.by.length = *(*at)++ + UNUSUAL_MOVE;
  for (int i = 0; i == 0 || i < o.by.length; i++) {
    uint64_t value = take_varint(at);
    o.by.words[i] = value % 2 ? ~(int32_t)(value / 2) : (int32_t)(value / 2);
  }
  return o;
}

static origin origin_of(const search *s, entry_id id) {
  size_t size;
  const uint8_t *at = visited_key(&s->visited, id, &size);
  at += size;
  return take_origin(&at);
}

// The turn that is being taken, in a form that outlasts the list of legal moves.
static origin keep_origin(stepper *r, const search *s, const move_list *legal) {
  origin kept = s->trying;
  if (kept.by.length != UNUSUAL_MOVE) return kept;
  push_listed_move(r, legal, &kept.by);
  kept.by.words[0] = (int32_t)lua_rawlen(r->L, UNUSUAL) + 1;
  lua_rawseti(r->L, UNUSUAL, kept.by.words[0]);
  return kept;
}

// ---- One turn ----

static void offer_entry(lua_State *L, search *s, new_entry *e, const origin *o) {
  e->payload_size = put_origin(s->codec.packed + e->key_size, o);
  visited_offer(L, &s->visited, e);
}

// Gives `otherwise` unless the states are too many.
static verdict admit(lua_State *L, search *s, verdict otherwise) {
  return visited_admit(L, &s->visited, s->most_states) ? otherwise : AT_MOST_STATES;
}

// Whether hooks have read a number that positions lack. If so, they now include it.
INLINE bool has_read_more(const stepper *r, search *s) {
  const readings *read = r->state->readings;
  readings *included = &s->codec.included;
  if (!(read->counters & ~included->counters) && read->clock <= included->clock &&
      read->turns <= included->turns) {
    return false;
  }
  included->counters |= read->counters;
  included->clock = read->clock;
  included->turns = read->turns;
  return true;
}

// Also keeps the outcome, so that a search that finds no win can say what it did find.
static bool has_won(const stepper *r) {
  if (!r->state->progress.has_outcome) return false;
  // It is lost if the `moves` hook gave it, since each turn starts without one.
  if (lua_getfield(r->L, FIELDS, "outcome") == LUA_TNIL) {
    lua_pop(r->L, 1);
    return false;
  }
  bool is_won = lua_rawlen(r->L, -1) == strlen("won") && !strcmp(lua_tostring(r->L, -1), "won");
  lua_pushboolean(r->L, true);
  lua_rawset(r->L, OUTCOMES);
  return is_won;
}

// Gives whether the turn is legal and comes to an end.
INLINE bool take_turn(stepper *r, search *s, const move_list *legal) {
  if (!make_listed_move(r, legal, &s->trying.by)) {
    lua_pop(r->L, 1);
    return false;
  }
  if (finish_turn(r)) return true;
  r->task.never_settles = false;
  s->endless_turns++;
  return false;
}

// States come in the order of their depth, so the first to reach a count has the fewest moves.
INLINE verdict visit(stepper *r, search *s, const move_list *legal) {
  const state *now = r->state;
  bool is_best = s->goal == NO_GOAL ? has_won(r) : now->counters[s->goal] > s->best_count;
  if (is_best) s->best = keep_origin(r, s, legal);
  if (is_best && s->goal == NO_GOAL) return admit(r->L, s, HAS_WON);
  if (is_best) s->best_count = now->counters[s->goal];
  if (now->progress.stopped) return GOES_ON;
  new_entry e = pack_position(r, s);
  // Keeping an unusual move takes memory that is never given back.
  if (s->trying.by.length == UNUSUAL_MOVE && visited_has(&s->visited, &e)) return GOES_ON;
  origin o = keep_origin(r, s, legal);
  offer_entry(r->L, s, &e, &o);
  return s->visited.offer_count < MOST_OFFERS ? GOES_ON : admit(r->L, s, GOES_ON);
}

// ---- One state ----

// `move` judges plain candidates when they are made, so they are not tried first.
static bool makes_candidates(const stepper *r) {
  return r->has_candidates && !r->has_hook[TRY_HOOK];
}

// What a `moves` hook does to the state lasts, as it does when a move is played.
INLINE void list_legal(stepper *r, search *s, move_list *legal) {
  s->is_listing = true;
  list_moves(r, legal);
  take_parent(r, s);
  s->is_listing = false;
}

INLINE verdict expand(stepper *r, search *s, move_list *legal) {
  size_t size;
  const uint8_t *key = visited_key(&s->visited, s->next, &size), *end = key + size;
  s->trying.from = s->next;
  take_origin(&end);
  s->next = visited_after(&s->visited, end);
  unpack_position(r, s, key, size);
  if (!makes_candidates(r)) list_legal(r, s, legal);
  if (has_read_more(r, s)) return RESTARTS;
  for (int i = 0; i < legal->count; i++) {
    if (i > 0) restore_parent(r, s);
    s->trying.by = legal->moves[i];
    bool is_taken = take_turn(r, s, legal);
    if (has_read_more(r, s)) return RESTARTS;
    s->draws |= !generators_match(&s->start->progress.random, &r->state->progress.random);
    verdict found = is_taken ? visit(r, s, legal) : GOES_ON;
    if (found != GOES_ON) return found;
  }
  return GOES_ON;
}

// ---- The search ----

static void restart(stepper *r, search *s) {
  visited_clear(r->L, &s->visited);
  s->best = s->trying = (origin){NO_ENTRY, {0}};
  s->best_count = s->goal == NO_GOAL ? 0 : s->start->counters[s->goal];
  s->depth = s->endless_turns = 0;
  restart_positions(r, s);
  new_entry e = pack_position(r, s);
  offer_entry(r->L, s, &e, &s->best);
  admit(r->L, s, GOES_ON);
  s->next = FIRST_ENTRY;
  s->end_of_depth = visited_end(&s->visited);
}

static verdict search_on(stepper *r, search *s, move_list *legal) {
  int64_t turns = 0, lua_calls = r->lua_calls;
  while (turns + LUA_CALL_COST * (r->lua_calls - lua_calls) < TURNS_AT_ONCE) {
    if (s->next == s->end_of_depth) {
      if (admit(r->L, s, GOES_ON) != GOES_ON) return AT_MOST_STATES;
      s->end_of_depth = visited_end(&s->visited);
      if (s->next == s->end_of_depth) return EXHAUSTED;
      s->depth++;
    }
    if (s->depth == s->most_moves) return AT_MOST_MOVES;
    verdict found = expand(r, s, legal);
    if (found != GOES_ON) return found;
    turns += 1 + legal->count;
  }
  return GOES_ON;
}

static search *open_search(lua_State *L) {
  lua_settop(L, SEARCH);
  for (int value = START_VALUE; value <= VAR_NAMES_VALUE; value++) {
    lua_getiuservalue(L, SEARCH, value);
  }
  luaL_checkstack(L, LUA_MINSTACK, NULL);
  return lua_touserdata(L, SEARCH);
}

// core.search_on(stepper, search) gives nil if there is more to do, and otherwise how it ended.
static int search_task(lua_State *L) {
  stepper *r = stepper_of_task(L);
  search *s = open_search(L);
  r->task.is_unattended = true;
  move_list legal;
  start_move_list(L, &legal);
  if (makes_candidates(r)) list_all_candidates(r, &legal);
  if (s->visited.count == 0) restart(r, s);
  verdict found = search_on(r, s, &legal);
  if (found == RESTARTS) restart(r, s);
  lua_pushstring(L, verdict_names[found]);
  return 1;
}

static int core_search_on(lua_State *L) {
  return call_task(L, search_task);
}

// ---- What it has found ----

static void push_kept_move(stepper *r, const move *m) {
  m->length == UNUSUAL_MOVE ? (void)lua_rawgeti(r->L, UNUSUAL, m->words[0])
                            : push_move(vocabulary_of(r), m);
}

static void push_moves_to(stepper *r, const search *s, origin last) {
  lua_Integer length = 0;
  for (origin o = last; o.from != NO_ENTRY; o = origin_of(s, o.from)) length++;
  lua_newtable(r->L);
  for (origin o = last; o.from != NO_ENTRY; o = origin_of(s, o.from)) {
    push_kept_move(r, &o.by);
    lua_rawseti(r->L, -2, length--);
  }
}

// core.search_moves(stepper, search, to_latest) gives the best moves; or else those that lead to
// the turn that was begun last, with that turn's own move unless it is unusual.
static int moves_task(lua_State *L) {
  bool to_latest = lua_toboolean(L, SEARCH + 1);
  const search *s = open_search(L);
  origin last = to_latest ? s->trying : s->best;
  bool lacks_move = to_latest && (s->is_listing || last.by.length == UNUSUAL_MOVE);
  if (lacks_move && last.from != NO_ENTRY) last = origin_of(s, last.from);
  push_moves_to(stepper_of_task(L), s, last);
  return 1;
}

static int core_search_moves(lua_State *L) {
  return call_task(L, moves_task);
}

static void set_integer(lua_State *L, const char *name, int64_t value) {
  lua_pushinteger(L, value);
  lua_setfield(L, -2, name);
}

static int statistics(lua_State *L) {
  const search *s = lua_touserdata(L, 1);
  lua_newtable(L);
  set_integer(L, "states", s->visited.count);
  set_integer(L, "depth", s->depth);
  set_integer(L, "bytes", (int64_t)visited_bytes(&s->visited));
  set_integer(L, "best_count", s->best_count);
  set_integer(L, "endless_turns", s->endless_turns);
  lua_pushboolean(L, s->draws);
  lua_setfield(L, -2, "draws");
  lua_getiuservalue(L, 1, OUTCOMES_VALUE);
  lua_setfield(L, -2, "outcomes");
  lua_getiuservalue(L, 1, VAR_NAMES_VALUE);
  lua_setfield(L, -2, "var_names");
  return 1;
}

// ---- Making one ----

static int close_search(lua_State *L) {
  search *s = lua_touserdata(L, 1);
  visited_clear(L, &s->visited);
  snapshot_release(&s->parent, s->layer_count);
  return 0;
}

static void fill_metatable(lua_State *L) {
  static const luaL_Reg methods[] = {
      {"statistics", statistics}, {"close", close_search}, {"__gc", close_search}, {NULL, NULL}};
  engine_bind_methods(L, methods);
}

// core.search(state, snapshot, goal, most_moves, most_states) searches from the snapshot, which is
// of that state. It changes the state as it goes. The last three may be nil.
static int core_search(lua_State *L) {
  state *from = check_state(L, 1);
  lua_settop(L, 5);
  search *s = push_zeroed(L, sizeof *s + snapshot_size(from), SEARCH_VALUES);
  s->start = check_snapshot(L, 2);
  s->goal = (int)lua_tointeger(L, 3) - 1;
  s->most_moves = luaL_optinteger(L, 4, INT64_MAX);
  s->most_states = luaL_optinteger(L, 5, INT64_MAX);
  s->layer_count = from->layer_count;
  snapshot_place(&s->parent, from, s + 1);
  if (s->goal != NO_GOAL) {
    s->codec.included.counters = (uint64_t)1 << s->goal;
    s->best_count = s->start->counters[s->goal];
  }
  *from->readings = (readings){0};
  for (int value = START_VALUE; value <= VAR_NAMES_VALUE; value++) {
    value == START_VALUE ? lua_pushvalue(L, 2) : lua_newtable(L);
    lua_setiuservalue(L, -2, value);
  }
  engine_set_metatable(L, "moongrid.search", fill_metatable);
  return 1;
}

const luaL_Reg search_functions[] = {{"search", core_search},
                                     {"search_on", core_search_on},
                                     {"search_moves", core_search_moves},
                                     {NULL, NULL}};
