// Turns: listing the legal moves, and making one.
#ifndef MOONGRID_SIM_STEPPER_TURNS_H
#define MOONGRID_SIM_STEPPER_TURNS_H

#include "sim/stepper/stepper.h"

enum { FEW_MOVES = 256 };

// Never copy one, since it may point into itself.
typedef struct {
  int count, room;
  move *moves;
  int buffer_at;      // on Lua's stack: what `moves` points into, once there are many
  int values_at;      // the Lua list that unusual moves are places in, or nil
  bool is_from_list;  // the hook returned that list, and these are all its moves in order
  move few[FEW_MOVES];
} move_list;

// Pushes the two values that the list needs, which must stay for as long as it does.
void start_move_list(lua_State *L, move_list *list);

// ---- listing.c ----

// Replaces the list's moves by the legal ones.
void list_moves(stepper *r, move_list *list);

// Replaces them by the rule's candidates, legal or not.
void list_all_candidates(stepper *r, move_list *list);

// ---- turns.c ----

// Pushes a move of a list as the `move` hook takes it. A table is a copy, unless it is the rule's
// own.
void push_listed_move(stepper *r, const move_list *list, const move *m);

// Begins a turn with a move of the list, and takes no steps. If the rule refuses it, pushes the
// cause and gives false; the hook may have changed the state by then.
bool make_listed_move(stepper *r, const move_list *list, const move *m);

// Takes all the steps that follow a move. Gives false as run_steps does.
INLINE bool finish_turn(stepper *r) {
  return run_steps(r, r->state->steps_per_turn);
}

// Whether the rule accepts a move, which is then taken back. `*is_saved` starts as false, and is
// set once TRIAL_SNAPSHOT holds the state.
bool try_candidate(stepper *r, const move_list *list, const move *m, bool *is_saved);

extern const luaL_Reg turn_tasks[];

// ---- known_moves.c ----

extern const luaL_Reg listing_tasks[];

#endif
