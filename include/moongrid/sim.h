// Rules and sims, for a program that embeds the engine. docs/c-api.md has an example.
//
// These hold for every function:
// - A pointer may be NULL only where a comment says so, or in a call that frees it.
// - A function that fails sets what it would have made to NULL, and mg_engine_error says why. The
//   engine stays usable. A step or a turn that was cut short stays half done, and counts as taken:
//   to be able to go back, clone the sim first.
// - A text that is given back lasts until the next call on the same engine.
// - Grids come from the engine's pool.
// - One thread at a time uses an engine and what belongs to it. Engines share nothing.
#ifndef MOONGRID_SIM_H
#define MOONGRID_SIM_H

#include "moongrid/grid.h"

#pragma GCC visibility push(default)
#ifdef __cplusplus
extern "C" {
#endif

// ---- Engines ----

// A Lua state of its own, in which rules run in the sandbox.
typedef struct mg_engine mg_engine;

// Each may be NULL. The functions get `context`, and must not call the engine, throw or longjmp.
typedef struct {
  mg_allocator allocate;  // for all of the engine's memory, which it can thereby limit
  void (*note)(void *context, const char *line);  // gets what rules print, and the engine's notes
  bool (*keep_going)(void *context);              // asked as rules run; false gives MG_INTERRUPTED
  void *context;
  const char *rule_path;  // folders of named rules, separated by colons, to search first
} mg_engine_options;

// `options` may be NULL. Free an engine last. Its grids must be gone by then; its rules and sims go
// with it, and must not be freed afterwards.
mg_status mg_engine_new(mg_engine **engine, const mg_engine_options *options);
void mg_engine_free(mg_engine *engine);
mg_pool *mg_engine_pool(mg_engine *engine);

// The place and the cause of the failure, if the latest call on a rule or a sim failed. Otherwise
// "", and so for an engine of NULL.
const char *mg_engine_error(const mg_engine *engine);

// ---- Rules ----

typedef struct mg_rule mg_rule;

// From a rule's name or a path that ends in .lua; or from Lua source, as if it stood at `path`.
mg_status mg_rule_load(mg_rule **rule, mg_engine *engine, const char *name);
mg_status mg_rule_load_text(mg_rule **rule, mg_engine *engine, const char *source,
                            const char *path);

// Its sims live on.
void mg_rule_free(mg_rule *rule);

// ---- Sims ----

typedef struct mg_sim mg_sim;

// As the flags of moongrid run.
typedef struct {
  const char *const *params;  // each "KEY=VALUE", and last NULL; may be NULL
  int64_t seed;
  bool no_header;
  bool no_skip;
} mg_sim_options;

// Starts a sim on a copy of a board, or on the text of one case. `options` may be NULL.
mg_status mg_sim_new(mg_sim **sim, mg_rule *rule, const mg_grid *board,
                     const mg_sim_options *options);
mg_status mg_sim_new_text(mg_sim **sim, mg_rule *rule, const char *text,
                          const mg_sim_options *options);
mg_status mg_sim_clone(mg_sim **clone, mg_sim *sim);
void mg_sim_free(mg_sim *sim);

mg_status mg_sim_step(mg_sim *sim, int64_t count);
mg_status mg_sim_settle(mg_sim *sim);

// Does what the case asks: plays its moves, steps to its count, or settles.
mg_status mg_sim_run(mg_sim *sim);

// A move is spelt as in --moves, such as "3 4 up", where rows and columns count from 1. An illegal
// one is MG_BAD_INPUT, and changes nothing. The legal moves are listed with commas between them.
mg_status mg_sim_play(mg_sim *sim, const char *move);
mg_status mg_sim_moves(mg_sim *sim, const char **moves);

// The cells of a layer, or of the board for NULL, as the rule's hooks see them: a rule may have
// changed its board's size, as life does. A layer that is set must be of the board's size.
mg_status mg_sim_get_grid(mg_sim *sim, const char *layer, mg_grid *out);
mg_status mg_sim_set_grid(mg_sim *sim, const char *layer, const mg_grid *grid);

// Anything that --print takes, such as "answer", "board", "steps", "outcome" or a counter: as it is
// printed or, if it is a whole number, as that.
mg_status mg_sim_text(mg_sim *sim, const char *name, const char **text);
mg_status mg_sim_number(mg_sim *sim, const char *name, int64_t *number);

// Whether the rule has called sim:stop().
mg_status mg_sim_stopped(mg_sim *sim, bool *stopped);

#ifdef __cplusplus
}
#endif
#pragma GCC visibility pop

#endif
