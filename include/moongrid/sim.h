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

// ---- Saves ----

// A game in progress, as ASCII text that any engine can restore; see docs/saving.md. A sim that
// cannot be saved is MG_RULE_FAILED. A text that is damaged, or another rule's, is MG_BAD_INPUT.
mg_status mg_sim_save(mg_sim *sim, const char **text);
mg_status mg_sim_restore(mg_sim **sim, mg_rule *rule, const char *text);

// ---- A turn in pieces ----

// As mg_sim_play, but the steps that follow the move are left to mg_sim_advance. That takes one,
// or else sets `stepped` to false: the turn is over.
mg_status mg_sim_begin(mg_sim *sim, const char *move);
mg_status mg_sim_advance(mg_sim *sim, bool *stepped);

// Rows and columns count from 0, as in grid.h. Both are -1 in the `from` of a new tile, and in the
// `to` of one that was removed.
typedef struct {
  int32_t value;
  mg_point from, to;
} mg_motion;

// What the latest move or step did to the board. Writes the first `room` motions, and sets `count`
// to how many there are in all. `motions` may be NULL if `room` is 0.
mg_status mg_sim_motions(mg_sim *sim, mg_motion *motions, size_t room, size_t *count);

// ---- Lists of names ----

// A list and its texts last until it is freed, or its engine is.
typedef struct mg_names mg_names;

size_t mg_names_count(const mg_names *names);
const char *mg_names_get(const mg_names *names, size_t index);  // from 0; NULL past the end
void mg_names_free(mg_names *names);

// ---- Levels ----

// `pack` is the text of a file of levels, or NULL for the rule's own: NAME/levels.txt beside
// NAME.lua. A level that has no title has "". `level` counts from 1, as --level does. `options`
// may be NULL.
mg_status mg_rule_levels(mg_rule *rule, const char *pack, const mg_sim_options *options,
                         mg_names **titles);
mg_status mg_sim_new_level(mg_sim **sim, mg_rule *rule, const char *pack, int64_t level,
                           const mg_sim_options *options);

// ---- Parameters, layers, counters, vars and keys ----
//
// A path is "params", "layers", "counters", "vars" or "keys", and then the keys of any tables, with
// dots between: "params.fuse", "vars.enemies.2.health", "keys.space". A rule gives what it declares
// and a sim what it holds now. A key's value is its move. No metamethod is called.

typedef enum {
  MG_TYPE_NIL,
  MG_TYPE_BOOLEAN,
  MG_TYPE_INTEGER,
  MG_TYPE_FLOAT,
  MG_TYPE_STRING,
  MG_TYPE_TABLE,
  MG_TYPE_GRID,  // or a mask
  MG_TYPE_OTHER,
} mg_type;

typedef struct {
  mg_type type;
  int64_t integer;   // an integer, a whole float, or a boolean as 0 or 1; otherwise 0
  double number;     // an integer or a float; otherwise 0
  const char *text;  // a boolean, a number or a string, as it is printed; otherwise ""
  size_t length;     // of the text, in which a string may have bytes of 0
} mg_field;

// The keys of a table that are integers, ascending, and then those that are strings, sorted. Layers
// and counters are in the rule's order.
mg_status mg_rule_list(mg_rule *rule, const char *path, mg_names **names);
mg_status mg_sim_list(mg_sim *sim, const char *path, mg_names **names);

// A var that is not set is MG_TYPE_NIL. Any other name that is unknown is MG_BAD_INPUT.
mg_status mg_rule_read(mg_rule *rule, const char *path, mg_field *field);
mg_status mg_sim_read(mg_sim *sim, const char *path, mg_field *field);
mg_status mg_sim_read_grid(mg_sim *sim, const char *path, mg_grid *out);

// ---- Drawing ----

// The board as the program's pictures show it, through the rule's `view` and with its layers. Each
// cell is a code, whose only use is to be compared or given to mg_rule_style.
mg_status mg_sim_get_picture(mg_sim *sim, mg_grid *out);

// A code's symbol or number, in UTF-8, and its colour as 0xRRGGBB.
mg_status mg_rule_style(mg_rule *rule, int32_t code, const char **label, uint32_t *colour);

#ifdef __cplusplus
}
#endif
#pragma GCC visibility pop

#endif
