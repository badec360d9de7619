// Calling a hook: by a walk of its tree if that reaches an ending, and otherwise in Lua, where it
// may be recorded. The caller says what a result means, in both cases.
#ifndef MOONGRID_SIM_STEPPER_HOOKS_H
#define MOONGRID_SIM_STEPPER_HOOKS_H

#include "sim/compiler/record.h"
#include "sim/compiler/replay.h"
#include "sim/stepper/stepper.h"

// What try_replay leaves for call_in_lua.
typedef struct attempt {
  bool records;
  int64_t root, key;
} attempt;

// Compares the locals with their first record, at the expense of any tree.
void check_locals(stepper *r, hook_tree *tree);

INLINE bool has_initial_locals(stepper *r, hook_tree *tree) {
  if (!r->state->has_locals) return true;
  if (r->task.locals == LOCALS_UNKNOWN) check_locals(r, tree);
  return r->task.locals == LOCALS_INITIAL;
}

// Counts a call that leaves the tree alone.
void earn_credit(hook_tree *tree);

// A debug hook, such as a coverage tool's or the one for a time limit, needs the real Lua.
INLINE bool may_walk(const stepper *r, hook_id hook) {
  const program *p = r->program;
  return p->compiles && !p->context.state && !lua_gethook(r->L) && !r->engine->halted &&
         (hook == STEP_HOOK || !r->state->stepping);
}

INLINE void count_replay(hook_tree *tree) {
  if (tree->balance < MOST_BALANCE) tree->balance += REPLAY_GAIN;
  tree->replays++;
}

// `key` is the move's, or 0 for a hook that takes none. An ending must be committed or discarded.
INLINE const ending *try_replay(stepper *r, hook_id hook, int64_t key, attempt *a) {
  hook_tree *tree = &r->program->trees[hook];
  a->records = false;
  if (tree->balance < 0) earn_credit(tree);
  if (key == NO_KEY) tree->obstacle = "a move is not up to four words and small whole numbers";
  if (tree->balance < 0 || key == NO_KEY || !may_walk(r, hook)) return NULL;
  int64_t root = root_value(tree, r->state);
  if (root == NO_ROOT) return NULL;
  bool is_new = false;
  copy_state(r->program, r->state);
  const ending *end = replay(r->program, follow_branch(&tree->roots, root), r->state, key, &is_new);
  if (end && has_initial_locals(r, tree)) {
    count_replay(tree);
    return end;
  }
  if (end) discard_replay(r->program, end);
  tree->balance -= WALK_COST;
  *a = (attempt){is_new && has_initial_locals(r, tree), root, key};
  return NULL;
}

void show_outcome_word(stepper *r, int32_t outcome);

// Stores what a walk did. With `compares`, gives whether any layer has changed.
INLINE bool commit(stepper *r, const ending *end, bool compares) {
  bool has_changed = commit_replay(r->program, end, r->state, compares);
  if (end->outcome) show_outcome_word(r, end->outcome);
  return has_changed;
}

// Calls the hook with the board, the sim and any value at `argument`, and leaves `results` values.
// Gives the recording if one is still going, which finish_hook or abandon_recording must end.
recorder *call_in_lua(stepper *r, hook_id hook, const attempt *a, int argument, int results);

// Does nothing for a recording of NULL.
void finish_hook(stepper *r, recorder *recorded, const void *result, size_t size);

// Raises if the value is a new grid, as a hook that means to replace the board returns.
void check_not_grid(stepper *r, hook_id hook, int index);

// ---- Hooks that take no move ----

void call_setup(stepper *r);

// Gives false, with nothing done, unless the answer is an integer that a walk can find.
bool replay_answer(stepper *r, int64_t *answer);

extern const luaL_Reg hook_tasks[];

#endif
