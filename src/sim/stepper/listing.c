// The legal moves, from a list, from masks or from candidates.
#include <stdlib.h>

#include "sim/stepper/hooks.h"
#include "sim/stepper/turns.h"

// Each cell of `mask` is the move { row, col, word }, or for a word of 0, { row, col }.
typedef struct {
  const mg_grid *mask;
  int32_t word;
  const char *text;  // of the word, while the masks are sorted
} masked_moves;

// What a compiled `moves` hook gives: moves, or else masks.
typedef struct {
  int move_count, mask_count;
  const move *moves;
  const masked_moves *masks;
} listing;

void start_move_list(lua_State *L, move_list *list) {
  list->count = 0;
  list->room = FEW_MOVES;
  list->moves = list->few;
  list->buffer_at = lua_gettop(L) + 1;
  list->values_at = list->buffer_at + 1;
  lua_settop(L, list->values_at);
}

// Forgets the moves if it has to grow.
static void make_room(lua_State *L, move_list *list, int64_t count) {
  if (count <= list->room) return;
  if (count > MG_MAX_CELLS) fail(L, "there are more than %d moves", MG_MAX_CELLS);
  list->moves = push_buffer(L, (size_t)count, sizeof(move));
  list->room = (int)count;
  lua_replace(L, list->buffer_at);
}

// ---- Masks ----

static void add_cells(move_list *list, const masked_moves *from) {
  const word *bits[MAX_DEPTH];
  grid_bits(from->mask, bits);
  const layout *l = from->mask->layout;
  move *next = list->moves + list->count;
  for (size_t at = 0; from->mask->depth > 0 && at < l->words; at++) {
    for (word cells = bits[0][at]; cells; cells &= cells - 1) {
      size_t bit = at * WORD_BITS + (size_t)__builtin_ctzll(cells);
      *next++ = (move){from->word ? 3 : 2,
                       {(int)(bit / l->pitch) + 1, (int)(bit % l->pitch) + 1, from->word}};
    }
  }
  list->count = (int)(next - list->moves);
}

static int64_t count_cells(const masked_moves *masks, int count) {
  int64_t total = 0;
  for (int i = 0; i < count; i++) total += mg_count(masks[i].mask);
  return total;
}

static int compare_words(const void *a, const void *b) {
  return strcmp(((const masked_moves *)a)->text, ((const masked_moves *)b)->text);
}

static bool is_mask(lua_State *L, int index) {
  const handle *h = to_handle(L, index);
  return h && h->is_mask;
}

// Whether a table has masks under words. One of them may be false, for no moves.
static bool has_masks(lua_State *L, int table) {
  int top = lua_gettop(L);
  bool is_found = false;
  for (lua_pushnil(L); !is_found && lua_next(L, table); lua_pop(L, 1)) {
    is_found = lua_type(L, -2) == LUA_TSTRING && (to_handle(L, -1) || !lua_toboolean(L, -1));
  }
  lua_settop(L, top);
  return is_found;
}

// Pushes a buffer of the masks, sorted by their words, and gives their number.
static int read_masks(stepper *r, int table, masked_moves **masks) {
  lua_State *L = r->L;
  int count = 0;
  *masks = push_buffer(L, (size_t)count_entries(L, table, LUA_TTABLE), sizeof **masks);
  for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1)) {
    if (lua_type(L, -2) != LUA_TSTRING || !is_plain_word(L, -2)) {
      fail_type(L, -2, "each mask of moves under a word, as in { up = mask }");
    }
    if (!lua_toboolean(L, -1)) continue;
    if (!is_mask(L, -1)) fail_type(L, -1, "a mask of moves, such as grid:eq(1)");
    lua_pushvalue(L, -2);
    int32_t word_value = add_word(vocabulary_of(r));
    (*masks)[count++] = (masked_moves){&to_handle(L, -1)->grid, word_value, lua_tostring(L, -2)};
  }
  qsort(*masks, (size_t)count, sizeof **masks, compare_words);
  return count;
}

static void record_masks(stepper *r, recorder *recorded, masked_moves *masks, int count) {
  bool is_placed = true;
  for (int i = 0; i < count; i++)
    is_placed &= (masks[i].mask = recorded_grid(r->L, recorded, masks[i].mask)) != NULL;
  listing result = {.mask_count = count};
  if (is_placed) result.masks = recording_copy(recorded, masks, (size_t)count * sizeof *masks);
  result.masks ? finish_hook(r, recorded, &result, sizeof result)
               : abandon_recording(r->L, recorded, "returns a mask from outside");
}

static void take_masks(stepper *r, move_list *list, int value, recorder *recorded) {
  masked_moves lone = {0}, *masks = &lone;
  int count = 1;
  if (lua_istable(r->L, value)) {
    count = read_masks(r, value, &masks);
  } else {
    lone.mask = &to_handle(r->L, value)->grid;
  }
  make_room(r->L, list, count_cells(masks, count));
  for (int i = 0; i < count; i++) add_cells(list, &masks[i]);
  if (recorded) record_masks(r, recorded, masks, count);
}

// ---- Lists ----

// Gives false if the table is not plainly a list, or has an unusual move.
static bool read_list(stepper *r, move_list *list, int table) {
  lua_State *L = r->L;
  int64_t length = (int64_t)lua_rawlen(L, table);
  int top = lua_gettop(L);
  make_room(L, list, length);
  bool is_usual = !lua_getmetatable(L, table);
  lua_settop(L, top);
  for (list->count = 0; list->count < length; list->count++, lua_pop(L, 1)) {
    lua_rawgeti(L, table, list->count + 1);
    move *m = &list->moves[list->count];
    *m = to_move(vocabulary_of(r), top + 1);
    if (m->length == UNUSUAL_MOVE) m->words[0] = list->count + 1, is_usual = false;
  }
  return is_usual && count_entries(L, table, LUA_TTABLE) == length;
}

// Lua's checks either refuse an unusual list, or give a plain one of the same moves.
static void take_list(stepper *r, move_list *list, int value, recorder *recorded) {
  lua_State *L = r->L;
  if (lua_istable(L, value) && read_list(r, list, value)) {
    listing result = {.move_count = list->count};
    if (recorded)
      result.moves = recording_copy(recorded, list->moves, (size_t)list->count * sizeof(move));
    if (result.moves) finish_hook(r, recorded, &result, sizeof result);
  } else {
    if (recorded)
      abandon_recording(L, recorded, "lists a move that is not up to four words and whole numbers");
    // Such a move could hold a lent grid.
    if (r->task.is_outermost) engine_write_off(L, r->engine);
    lua_getfield(L, HOOKS, "check_list");
    lua_pushvalue(L, value);
    lua_call(L, 1, 1);
    lua_replace(L, value);
    read_list(r, list, value);
  }
  lua_copy(L, value, list->values_at);
  list->is_from_list = true;
}

// ---- Candidates ----

static void read_candidates(stepper *r, move_list *list) {
  lua_State *L = r->L;
  read_list(r, list, list->values_at);
  size_t size = (size_t)list->count * sizeof(move);
  r->candidates = memcpy(push_buffer(L, size, 1), list->moves, size);
  r->candidate_count = list->count;
  lua_setiuservalue(L, STEPPER, CANDIDATES_BUFFER);
  list->count = 0;
}

void list_all_candidates(stepper *r, move_list *list) {
  lua_State *L = r->L;
  if (lua_isnil(L, list->values_at)) {
    lua_getfield(L, HOOKS, "candidates");
    lua_replace(L, list->values_at);
  }
  if (!r->candidates) read_candidates(r, list);
  make_room(L, list, r->candidate_count);
  list->count = r->candidate_count;
  for (int i = 0; i < list->count; i++) list->moves[i] = r->candidates[i];
}

static void list_candidates(stepper *r, move_list *list) {
  lua_State *L = r->L;
  if (r->is_trying) {
    fail(L,
         "sim:moves() tries each candidate, so it cannot be called while one is tried; call it in "
         "'step'");
  }
  list_all_candidates(r, list);
  list->count = 0;
  bool is_saved = false;
  for (int i = 0; i < r->candidate_count; i++) {
    list->moves[list->count] = r->candidates[i];
    list->count += try_candidate(r, list, &r->candidates[i], &is_saved);
  }
  if (!is_saved) return;
  lua_getiuservalue(L, STEPPER, TRIAL_SNAPSHOT);
  discard_snapshot(L, lua_gettop(L));
  lua_pop(L, 1);
}

// ---- Any of them ----

// Growing the list can fail, so if it has to, the walk is made again.
static bool replay_listing(stepper *r, move_list *list, attempt *a) {
  const ending *end = try_replay(r, MOVES_HOOK, 0, a);
  if (!end) return false;
  const listing *result = end->result;
  int64_t count = result->move_count + count_cells(result->masks, result->mask_count);
  if (count > list->room) {
    discard_replay(r->program, end);
    make_room(r->L, list, 2 * count);
    return replay_listing(r, list, a);
  }
  for (; list->count < result->move_count; list->count++)
    list->moves[list->count] = result->moves[list->count];
  for (int i = 0; i < result->mask_count; i++) add_cells(list, &result->masks[i]);
  commit(r, end, false);
  return true;
}

void list_moves(stepper *r, move_list *list) {
  lua_State *L = r->L;
  list->count = 0;
  list->is_from_list = false;
  if (r->state->progress.stopped) return;
  attempt a;
  if (r->has_candidates) {
    list_candidates(r, list);
  } else if (!replay_listing(r, list, &a)) {
    int value = lua_gettop(L) + 1;
    recorder *recorded = call_in_lua(r, MOVES_HOOK, &a, 0, 1);
    bool are_masks = lua_istable(L, value) ? lua_rawlen(L, value) == 0 && has_masks(L, value)
                                           : is_mask(L, value);
    (are_masks ? take_masks : take_list)(r, list, value, recorded);
    lua_settop(L, value - 1);
  }
  settle_other_loans(r);
}
