// Rules and sims through the public header. Structs are filled by position, to hold their layout.
#include <moongrid/sim.h>
#include <stdio.h>
#include <stdlib.h>

static const char DRIFT[] =
    "local moongrid = require 'moongrid'\n"
    "return moongrid.rule { wrap = true, layers = { 'trail' }, counters = { 'moved' },\n"
    "  step = function(board, sim)\n"
    "    board:shift 'right'; sim.layers.trail:fill(board:gt(0), 1); sim:count 'moved'\n"
    "  end }\n";

static void check(mg_status status) {
  if (status == MG_OK) return;
  printf("unexpected status %d\n", (int)status);
  abort();
}

static void show(mg_sim *sim, const char *name) {
  const char *text;
  check(mg_sim_text(sim, name, &text));
  printf("%s:\n%s\n", name, text);
}

static void play(mg_engine *engine, const char *name) {
  const char *const params[] = {"spawn=true", NULL};
  const mg_sim_options options = {params, 9, false, false};
  mg_rule *rule;
  mg_sim *sim, *clone;
  const char *moves;
  int64_t score;
  check(mg_rule_load(&rule, engine, name));
  check(mg_sim_new_text(&sim, rule, "2 2 4\n0 0 0\n0 0 0", &options));
  mg_rule_free(rule);
  check(mg_sim_moves(sim, &moves));
  printf("%s\n", moves);
  printf("illegal: %d\n", (int)mg_sim_play(sim, "up"));
  check(mg_sim_play(sim, "left"));
  check(mg_sim_clone(&clone, sim));
  check(mg_sim_play(clone, "right"));
  check(mg_sim_play(sim, "down"));
  check(mg_sim_number(clone, "score", &score));
  printf("score: %lld\n", (long long)score);
  show(sim, "board");
  show(clone, "board");
  mg_sim_free(clone);
  mg_sim_free(sim);
}

static void drift(mg_engine *engine) {
  int32_t cells[] = {1, 0, 0, 0, 2, 0};
  mg_grid *grid;
  mg_rule *rule;
  mg_sim *sim;
  check(mg_grid_new(&grid, mg_engine_pool(engine), 2, 3));
  check(mg_set_cells(grid, cells));
  check(mg_rule_load_text(&rule, engine, DRIFT, "drift.lua"));
  check(mg_sim_new(&sim, rule, grid, NULL));
  check(mg_sim_step(sim, 1));
  check(mg_sim_get_grid(sim, "trail", grid));
  check(mg_sim_set_grid(sim, NULL, grid));
  show(sim, "trail");
  check(mg_sim_step(sim, 1000000000000));
  show(sim, "board");
  show(sim, "moved");
  printf("never settles: %d\n", (int)mg_sim_settle(sim));
  mg_grid_free(grid);
}

static void run(mg_engine *engine, const char *name, const char *text) {
  mg_rule *rule;
  mg_sim *sim;
  bool stopped;
  check(mg_rule_load(&rule, engine, name));
  printf("bad board: %d\n", (int)mg_sim_new_text(&sim, rule, "2 2 1\n?", NULL));
  check(mg_sim_new_text(&sim, rule, text, NULL));
  check(mg_sim_run(sim));
  check(mg_sim_stopped(sim, &stopped));
  printf("stopped: %d\n", stopped);
  show(sim, "answer");
  show(sim, "steps");
}

int main(void) {
  const mg_engine_options options = {NULL, NULL, NULL, NULL, "user"};
  mg_engine *engine;
  check(mg_engine_new(&engine, &options));
  play(engine, "2048");
  play(engine, "frozen/2048.lua");
  drift(engine);
  run(engine, "friends4", "3 2\nB.\nAA\nAA");
  run(engine, "bomberman", "2 4 999999999999\nO...\n....");
  run(engine, "locals", "1 2 1e15\n1 2");
  mg_engine_free(engine);
  return 0;
}
