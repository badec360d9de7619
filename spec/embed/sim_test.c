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

static void saves(mg_engine *engine) {
  mg_engine *other;
  mg_rule *rule = NULL, *wrong;
  mg_sim *sim = start(engine, "match3", "1 1 2\n3 4 1"), *restored;
  const char *text;
  require(mg_engine_new(&other, NULL) == MG_OK && mg_rule_load(&rule, other, "match3") == MG_OK);
  require(mg_rule_load(&wrong, other, "puyo") == MG_OK);
  require(mg_sim_begin(sim, "1 3 down") == MG_OK && mg_sim_save(sim, &text) == MG_OK);
  CHECK(mg_sim_restore(&restored, wrong, text) == MG_BAD_INPUT && blames(other, "another rule"));
  CHECK(mg_sim_restore(&restored, rule, "moongrid save 1\n") == MG_BAD_INPUT && !restored);
  require(mg_sim_restore(&restored, rule, text) == MG_OK);
  CHECK(prints(restored, "board", "1 1 1\n3 4 2"));
  int steps = -1;
  for (bool stepped = true; stepped; steps++) require(mg_sim_advance(restored, &stepped) == MG_OK);
  CHECK(steps > 0 && prints(restored, "board", "0 0 0\n3 4 2"));
  mg_engine_free(other);
  sim = start(engine, RULE("step = function(_, s) s.vars.f = function() end end"), "1");
  CHECK(mg_sim_step(sim, 1) == MG_OK && mg_sim_save(sim, &text) == MG_RULE_FAILED && !text &&
        blames(engine, "sim.vars.f"));
}

static void motions(mg_engine *engine) {
  mg_sim *sim =
      start(engine, RULE("move = function(b) b:set(1, 1, 0) b:gravity 'right' b:set(1, 1, 9) end"),
            "4 5 0");
  mg_motion found[4] = {0};
  size_t count = 0;
  CHECK(mg_sim_begin(sim, "go") == MG_OK && mg_sim_motions(sim, NULL, 0, &count) == MG_OK);
  CHECK(count == 3 && mg_sim_motions(sim, found, 1, &count) == MG_OK && !found[1].value);
  require(mg_sim_motions(sim, found, 4, &count) == MG_OK);
  const mg_motion expected[] = {{4, {0, 0}, {-1, -1}}, {5, {0, 1}, {0, 2}}, {9, {-1, -1}, {0, 0}}};
  int matches = 0;
  for (int i = 0; i < 9; i++)
    matches += memcmp(&found[i / 3], &expected[i % 3], sizeof *found) == 0;
  CHECK(matches == 3);
}

// Frees the list, and gives whether it held these names, each followed by a comma.
static bool are(mg_names *names, const char *expected) {
  char all[200] = "";
  for (size_t i = 0, used = 0; i < mg_names_count(names); i++) {
    used += (size_t)snprintf(all + used, sizeof all - used, "%s,", mg_names_get(names, i));
  }
  bool ends = !mg_names_get(names, mg_names_count(names));
  mg_names_free(names);
  return ends && strcmp(all, expected) == 0;
}

static void levels(mg_engine *engine) {
  const char *pack = "; One\n#####\n#@$.#\n\n; Two\n#.$@#\n#####\n";
  mg_rule *rule;
  mg_sim *sim;
  mg_names *titles;
  require(mg_rule_load(&rule, engine, "sokoban") == MG_OK);
  CHECK(mg_rule_levels(rule, pack, NULL, &titles) == MG_OK && are(titles, "One,Two,"));
  CHECK(mg_sim_new_level(&sim, rule, pack, 2, NULL) == MG_OK && mg_sim_play(sim, "left") == MG_OK);
  CHECK(prints(sim, "outcome", "won"));
  CHECK(mg_sim_new_level(&sim, rule, pack, 3, NULL) == MG_BAD_INPUT && blames(engine, "it has 2"));
  CHECK(mg_sim_new_level(&sim, rule, pack, 0, NULL) == MG_BAD_INPUT && !sim);
  CHECK(mg_rule_levels(rule, NULL, NULL, &titles) == MG_OK && mg_names_count(titles) > 1);
  CHECK(mg_sim_new_level(&sim, rule, NULL, (int64_t)mg_names_count(titles), NULL) == MG_OK);
  require(mg_rule_load(&rule, engine, "puyo") == MG_OK);
  CHECK(mg_rule_levels(rule, NULL, NULL, &titles) == MG_BAD_INPUT && !titles &&
        blames(engine, "no levels"));
}

static const char DECLARING[] = RULE(
    "params = { rate = 0.5, on = true, list = { 7, 8 } }, layers = { 'z', 'a' },\n"
    "counters = { 'score', 'laps' }, keys = { ['.'] = { 1, 'up' } }, move = function() end,\n"
    "vars = { foes = { { name = 'a\\0b' } }, [2] = print },\n"
    "step = function(b, s) s.vars.seen = b:eq(1) s:count('laps', 3) s.layers.a:fill(6) end");

static void declarations(mg_engine *engine) {
  mg_rule *rule;
  mg_names *names = NULL;
  mg_field f;
  require(mg_rule_load_text(&rule, engine, DECLARING, "mine.lua") == MG_OK);
  CHECK(mg_rule_list(rule, "params", &names) == MG_OK && are(names, "list,on,rate,"));
  CHECK(mg_rule_list(rule, "layers", &names) == MG_OK && are(names, "z,a,"));
  CHECK(mg_rule_list(rule, "counters", &names) == MG_OK && are(names, "score,laps,"));
  CHECK(mg_rule_list(rule, "vars", &names) == MG_OK && are(names, "2,foes,"));
  CHECK(mg_rule_read(rule, "keys..", &f) == MG_OK && strcmp(f.text, "1 up") == 0);
  CHECK(mg_rule_read(rule, "params.rate", &f) == MG_OK && f.type == MG_TYPE_FLOAT);
  CHECK(f.number == 0.5 && strcmp(f.text, "0.5") == 0);
  CHECK(mg_rule_read(rule, "params.on", &f) == MG_OK && f.type == MG_TYPE_BOOLEAN && f.integer);
  CHECK(mg_rule_read(rule, "params.list.2", &f) == MG_OK && f.integer == 8);
  CHECK(mg_rule_read(rule, "params.rat", &f) == MG_BAD_INPUT && blames(engine, "mean 'rate'"));
  CHECK(mg_rule_list(rule, "param", &names) == MG_BAD_INPUT && blames(engine, "mean 'params'"));
  CHECK(mg_rule_list(rule, "params.on", &names) == MG_BAD_INPUT && blames(engine, "not a table"));
}

static void fields(mg_engine *engine) {
  mg_sim *sim = start(engine, DECLARING, "1 0 1");
  mg_names *names = NULL;
  mg_field f;
  mg_grid *grid;
  require(mg_grid_new(&grid, mg_engine_pool(engine), 1, 1) == MG_OK);
  CHECK(mg_sim_read(sim, "vars.seen", &f) == MG_OK && f.type == MG_TYPE_NIL);
  require(mg_sim_step(sim, 1) == MG_OK && mg_sim_list(sim, "vars", &names) == MG_OK);
  CHECK(mg_sim_read(sim, "counters.laps", &f) == MG_OK && f.type == MG_TYPE_INTEGER);
  CHECK(f.integer == 3 && f.number == 3);
  CHECK(mg_sim_read(sim, "vars.foes.1.name", &f) == MG_OK && f.type == MG_TYPE_STRING);
  CHECK(f.length == 3 && memcmp(f.text, "a\0b", 4) == 0);
  CHECK(mg_sim_read(sim, "vars.foes", &f) == MG_OK && f.type == MG_TYPE_TABLE);
  CHECK(mg_sim_read(sim, "params.list.1", &f) == MG_OK && f.integer == 7);
  CHECK(mg_sim_read(sim, "vars.2", &f) == MG_OK && f.type == MG_TYPE_OTHER);
  CHECK(mg_sim_read(sim, "vars.seen", &f) == MG_OK && f.type == MG_TYPE_GRID);
  CHECK(mg_sim_read_grid(sim, "vars.seen", grid) == MG_OK && mg_count(grid) == 2);
  CHECK(mg_sim_read_grid(sim, "layers.a", grid) == MG_OK && mg_count(grid) == 3);
  CHECK(mg_sim_read_grid(sim, "vars.foes", grid) == MG_BAD_INPUT && blames(engine, "not a grid"));
  CHECK(are(names, "2,foes,seen,"));
  mg_grid_free(grid);
}

static void pictures(mg_engine *engine) {
  mg_rule *rule;
  mg_grid *grid;
  int32_t codes[4];
  const char *label;
  uint32_t colour;
  require(mg_grid_new(&grid, mg_engine_pool(engine), 1, 1) == MG_OK);
  require(mg_rule_load(&rule, engine, "sokoban") == MG_OK);
  require(mg_sim_get_picture(start(engine, "sokoban", "@$*."), grid) == MG_OK);
  mg_get_cells(grid, codes);
  CHECK(mg_rule_style(rule, codes[1], &label, &colour) == MG_OK && *label == '$');
  CHECK(mg_rule_style(rule, codes[2], &label, &colour) == MG_OK && *label == '*');
  CHECK(colour == 0x009E73);
  mg_sim *viewed =
      start(engine, RULE("step = print, view = function(b) return b:padded(1) end"), "1");
  CHECK(mg_sim_get_picture(viewed, grid) == MG_OK && mg_cols(grid) == 3);
  mg_grid_free(grid);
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
  saves(p.engine);
  motions(p.engine);
  levels(p.engine);
  declarations(p.engine);
  fields(p.engine);
  pictures(p.engine);
  failures(p.engine);
  callbacks(&p);
  separate_engines(p.engine);
  mg_engine_free(p.engine);
  return finish_tests();
}
