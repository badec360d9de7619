// Walking a hook's tree (compiler.h). A walk that reaches an ending must be followed by
// commit_replay or discard_replay. Most of this is inline, since it is what a step costs.
#ifndef MOONGRID_SIM_COMPILER_REPLAY_H
#define MOONGRID_SIM_COMPILER_REPLAY_H

#include "sim/compiler/compiler.h"

// Beyond these, the cell work takes so long that Lua's share does not matter.
enum { SIDE_BITS = 10, MOST_COMPILED_CELLS = 1 << 18, MOST_COMPILED_PHASES = 1 << 8 };

enum { NO_ROOT = -1 };

// The value for a tree's first branch. NO_ROOT, and the tree's obstacle, if there can be none.
INLINE int64_t root_value(hook_tree *tree, const state *s) {
  const layout *l = s->layers[0]->layout;
  if (!l->small_words &&
      ((l->rows | l->cols) >> SIDE_BITS || cell_count(l) > MOST_COMPILED_CELLS)) {
    tree->obstacle = "on so large a board it would gain nothing";
    return NO_ROOT;
  }
  if (s->progress.has_outcome || s->progress.shown_phase >= MOST_COMPILED_PHASES) {
    tree->obstacle =
        s->progress.has_outcome ? "the game has an outcome" : "there are too many phases";
    return NO_ROOT;
  }
  int64_t value = s->progress.shown_phase << 1 | s->progress.stopped;
  value = (value << SIDE_BITS | l->rows) << SIDE_BITS | l->cols;
  value = value << 2 | s->layers[0]->wrap;
  for (int i = 1; i < s->layer_count; i++) {
    value = value << 2 | s->layers[i]->wrap;
    if (s->layers[i]->layout == l) continue;
    tree->obstacle = "the layers differ in size";
    return NO_ROOT;
  }
  return value;
}

// Small grids hold no references, so a walk on those alone needs none of this.
void release_walk(program *p, int registers);
bool commit_large_layers(program *p, const ending *end, state *s, bool compares);

INLINE bool counters_have_room(const ending *end, const state *s) {
  bool overflows = false;
  for (int i = 0; i < end->change_count; i++) {
    const counter_change *change = &end->changes[i];
    int64_t sum, now = s->counters[change->index];
    overflows |= __builtin_add_overflow(now, now < 0 ? change->least : change->most, &sum);
  }
  return !overflows;
}

// Gives the node at which the walk stops, or NULL at a value that has no branch.
INLINE const node *walk(const node *at, call_context *x) {
  while (at && at->call.run) {
    for (; at->next; at = at->next) {
      if (at->call.run(&at->call, x) != MG_OK) return at;
    }
    if (!at->call.run || at->call.run(&at->call, x) != MG_OK) break;
    at = follow_branch(&at->branches, x->seen);
  }
  return at;
}

INLINE void copy_state(program *p, const state *s) {
  grid_start_copy(p->layers, s->layers[0]);
  for (int i = 1; i < s->layer_count; i++) grid_start_copy(&p->layers[i], s->layers[i]);
  p->random = s->progress.random;
}

// The program must hold copies of the state, as it still does after a plain ending is committed.
// Gives the path's ending, or NULL if Lua must run; `*is_new` then says whether it should record.
INLINE const ending *replay(program *p, const node *at, const state *s, int64_t key, bool *is_new) {
  p->context.state = s;
  p->context.seen = key;
  at = walk(at, &p->context);
  p->context.state = NULL;
  if (at && !at->call.run && at->ending && counters_have_room(at->ending, s)) return at->ending;
  *is_new = !at;
  release_walk(p, p->register_count);
  return NULL;
}

// A step that reads these must not be taken for one that repeats.
INLINE void note_readings(const ending *end, state *s) {
  if (!(end->counters_read || end->reads_clock) || !s->stepping) return;
  if (end->reads_clock) s->clock_read_at = s->progress.tick;
  for (uint64_t left = end->counters_read; left; left &= left - 1) {
    s->counter_uses[__builtin_ctzll(left)].read_at = s->progress.tick;
  }
}

INLINE void discard_replay(program *p, const ending *end) {
  if (end->has_large_grids) release_walk(p, end->register_count);
}

INLINE void commit_counters(const ending *end, state *s) {
  for (int i = 0; i < end->change_count; i++) {
    const counter_change *change = &end->changes[i];
    counter_use *use = &s->counter_uses[change->index];
    int64_t before = s->counters[change->index];
    if (before + change->least < use->least) use->least = before + change->least;
    if (before + change->most > use->most) use->most = before + change->most;
    s->counters[change->index] = before + change->total;
  }
}

INLINE bool commit_small_layers(const program *p, const ending *end, state *s, bool compares) {
  bool has_changed = false;
  for (uint32_t left = end->written_layers; left; left &= left - 1) {
    const mg_grid *copy = &p->layers[__builtin_ctz(left)];
    mg_grid *layer = s->layers[__builtin_ctz(left)];
    compares ? (void)(has_changed |= small_grid_update(layer, copy)) : grid_start_copy(layer, copy);
  }
  return has_changed;
}

// The same as commit_replay, for a plain ending while there is no checkpoint. The generator is left
// to the caller.
INLINE bool commit_plain_replay(const program *p, const ending *end, state *s) {
  for (int i = 0; i < end->change_count; i++)
    s->counters[end->changes[i].index] += end->changes[i].total;
  s->progress.stopped = end->stops;
  return commit_small_layers(p, end, s, true);
}

// Stores all but the outcome in the sim. With `compares`, gives whether any layer has changed.
INLINE bool commit_replay(program *p, const ending *end, state *s, bool compares) {
  bool has_changed = end->has_large_grids ? commit_large_layers(p, end, s, compares)
                                          : commit_small_layers(p, end, s, compares);
  s->progress.random = p->random;
  s->progress.stopped = end->stops;
  commit_counters(end, s);
  note_readings(end, s);
  return has_changed;
}

#endif
