// The C API of rules and sims.
#include "moongrid/sim.h"

#include <string.h>

#include "../support/harness.h"

#define RULE(keys) "local moongrid = require 'moongrid'\nreturn moongrid.rule {\n" keys "}"

typedef struct {
  mg_engine *engine;
  char notes[200];
  int questions_left;  // negative for no end
  mg_status from_callback;
} program;

static void take_note(void *context, const char *line) {
  program *p = context;
  mg_rule *rule;
  (void)snprintf(p->notes, sizeof p->notes, "%s", line);
  p->from_callback = mg_rule_load(&rule, p->engine, "friends4");
}

static bool keep_going(void *context) {
  program *p = context;
  return p->questions_left < 0 || p->questions_left-- > 0;
}

static bool prints(mg_sim *sim, const char *name, const char *expected) {
  const char *text;
  return mg_sim_text(sim, name, &text) == MG_OK && strcmp(text, expected) == 0;
}

static bool blames(const mg_engine *engine, const char *words) {
  return strstr(mg_engine_error(engine), words) != NULL;
}

// `rule` is a name or, if it has a line end, source.
static mg_sim *start(mg_engine *engine, const char *rule, const char *text) {
  mg_rule *loaded;
  mg_sim *sim;
  require((strchr(rule, '\n') ? mg_rule_load_text(&loaded, engine, rule, "mine.lua")
                              : mg_rule_load(&loaded, engine, rule)) == MG_OK);
  require(mg_sim_new_text(&sim, loaded, text, NULL) == MG_OK);
  mg_rule_free(loaded);
  return sim;
}

static void boards(mg_engine *engine) {
  mg_rule *rule;
  mg_grid *grid;
  mg_sim *sim;
  int32_t cells[] = {0, 1, 0};
  require(mg_grid_new(&grid, mg_engine_pool(engine), 1, 3) == MG_OK);
  require(mg_set_cells(grid, cells) == MG_OK);
  require(mg_rule_load(&rule, engine, "bomberman") == MG_OK);
  mg_sim_options options = {.params = (const char *const[]){"fuse=7", NULL}};
  CHECK(mg_sim_new(&sim, rule, grid, &options) == MG_OK && mg_sim_step(sim, 2) == MG_OK);
  CHECK(mg_count(grid) == 1 && mg_sim_get_grid(sim, NULL, grid) == MG_OK);
  mg_get_cells(grid, cells);
  CHECK(memcmp(cells, (int32_t[]){7, 5, 7}, sizeof cells) == 0 && prints(sim, "board", "OOO"));
  CHECK(mg_set(grid, (mg_point){0, 0}, 0) == MG_OK && prints(sim, "board", "OOO"));
  CHECK(mg_sim_set_grid(sim, NULL, grid) == MG_OK && prints(sim, "board", ".OO"));
  CHECK(mg_sim_step(sim, 1000000000000) == MG_OK && prints(sim, "steps", "1000000000002"));
  CHECK(mg_sim_get_grid(sim, "ice", grid) == MG_BAD_INPUT && blames(engine, "unknown layer 'ice'"));
  CHECK(mg_sim_moves(sim, &(const char *){NULL}) == MG_BAD_INPUT);
  CHECK(mg_sim_set_grid(start(engine, "match3", "1 2"), "stripes", grid) == MG_BAD_INPUT);
  CHECK(mg_sim_set_grid(start(engine, "match3", "1 2 3"), "stripes", grid) == MG_OK);
  mg_grid_free(grid);
}

static void games(mg_engine *engine) {
  mg_sim *sim = start(engine, "2048", "2 2 4\n0 0 0"), *trial;
  const char *moves;
  int64_t score;
  bool stopped;
  CHECK(mg_sim_moves(sim, &moves) == MG_OK && strcmp(moves, "left,right,down") == 0);
  CHECK(mg_sim_clone(&trial, sim) == MG_OK && mg_sim_play(trial, "left") == MG_OK);
  CHECK(mg_sim_number(trial, "score", &score) == MG_OK && score == 4 && prints(sim, "score", "0"));
  CHECK(mg_sim_play(sim, "up") == MG_BAD_INPUT && blames(engine, "is illegal"));
  CHECK(mg_sim_stopped(sim, &stopped) == MG_OK && !stopped && !*mg_engine_error(engine));
  sim = start(engine, "friends4", "2 3\nAAB\nAAB");
  CHECK(mg_sim_run(sim) == MG_OK && prints(sim, "answer", "4"));
  CHECK(mg_sim_stopped(sim, &stopped) == MG_OK && stopped);
  mg_sim_free(sim);
  mg_sim_free(NULL);
}

static void failures(mg_engine *engine) {
  mg_rule *rule;
  mg_sim *sim;
  int64_t number;
  CHECK(mg_rule_load(&rule, engine, "friend4") == MG_BAD_INPUT && !rule &&
        blames(engine, "friends4"));
  CHECK(mg_rule_load_text(&rule, engine, "\nx = (", "a.lua") == MG_RULE_FAILED &&
        blames(engine, "a.lua:2"));
  CHECK(mg_rule_load_text(&rule, engine, "os.exit()", "a.lua") == MG_RULE_FAILED &&
        blames(engine, "sandbox"));
  require(mg_rule_load(&rule, engine, "bomberman") == MG_OK);
  CHECK(mg_sim_new_text(&sim, rule, "O?", NULL) == MG_BAD_INPUT && !sim &&
        blames(engine, "column 2"));
  mg_sim_options options = {.params = (const char *const[]){"fuse=soon", NULL}};
  CHECK(mg_sim_new_text(&sim, rule, "O", &options) == MG_BAD_INPUT && blames(engine, "'fuse'"));
  sim = start(engine, RULE("step = function(board) board:gravity 'dwon' end"), "1");
  CHECK(mg_sim_step(sim, 1) == MG_RULE_FAILED && blames(engine, "mine.lua:3: gravity"));
  CHECK(mg_sim_step(sim, -1) == MG_BAD_INPUT && mg_sim_play(sim, "left") == MG_BAD_INPUT);
  CHECK(mg_sim_number(sim, "board", &number) == MG_BAD_INPUT && blames(engine, "whole number"));
}

static void callbacks(program *p) {
  mg_sim *sim = start(p->engine, RULE("step = function(board) print('at', board) end"), "1 2");
  CHECK(mg_sim_step(sim, 1) == MG_OK && strcmp(p->notes, "at\t1 2") == 0);
  CHECK(p->from_callback == MG_BAD_ARGUMENT);
  const char *const endless[] = {
      RULE("step = function(board, sim) board:fill(sim.tick % 2) end"),
      RULE("step = function() while true do pcall(function() while true do end end) end end"),
      RULE("step = function() coroutine.wrap(function() while true do end end)() end")};
  for (size_t i = 0; i < sizeof endless / sizeof *endless; i++) {
    mg_sim *runaway = start(p->engine, endless[i], "1");
    p->questions_left = 500;
    CHECK(mg_sim_step(runaway, INT64_MAX) == MG_INTERRUPTED && blames(p->engine, "interrupted"));
    CHECK(mg_sim_step(sim, 1) == MG_OK);
  }
}

static void separate_engines(mg_engine *engine) {
  mg_engine *other;
  mg_rule *rule;
  mg_grid *grid;
  require(mg_engine_new(&other, &(mg_engine_options){.rule_path = "nowhere:scripts/examples"}) ==
          MG_OK);
  CHECK(mg_rule_load(&rule, other, "sandpile") == MG_OK);
  CHECK(mg_rule_load(&rule, engine, "sandpile") == MG_BAD_INPUT);
  require(mg_grid_new(&grid, mg_engine_pool(other), 1, 1) == MG_OK);
  CHECK(mg_sim_get_grid(start(engine, "puyo", "R"), NULL, grid) == MG_BAD_ARGUMENT);
  mg_grid_free(grid);
  mg_engine_free(other);
}

int main(void) {
  program p = {.questions_left = -1};
  mg_engine_options options = {.note = take_note, .keep_going = keep_going, .context = &p};
  require(mg_engine_new(&p.engine, &options) == MG_OK);
  CHECK(strcmp(mg_version(), MG_VERSION) == 0 && !*mg_engine_error(NULL));
  boards(p.engine);
  games(p.engine);
  failures(p.engine);
  callbacks(&p);
  separate_engines(p.engine);
  mg_engine_free(p.engine);
  return finish_tests();
}
