// The C API of rules and sims, as requests.
#include "embed/embed.h"

const mg_sim_options *options_or_defaults(const mg_sim_options *options) {
  static const mg_sim_options defaults = {0};
  return options ? options : &defaults;
}

static mg_status make_rule(mg_rule **rule, mg_engine *e, request r) {
  anchor *made;
  r.object_out = &made;
  mg_status status = embed_call(e, &r);
  *rule = (mg_rule *)made;
  return status;
}

mg_status mg_rule_load(mg_rule **rule, mg_engine *e, const char *name) {
  return make_rule(rule, e, (request){"load", .text_count = 1, .texts = {name}});
}

mg_status mg_rule_load_text(mg_rule **rule, mg_engine *e, const char *source, const char *path) {
  return make_rule(rule, e, (request){"load_text", .text_count = 2, .texts = {source, path}});
}

void mg_rule_free(mg_rule *rule) {
  anchor_release((anchor *)rule);
}

static mg_status make_sim(mg_sim **sim, const anchor *maker, request r) {
  anchor *made;
  r.object_out = &made;
  mg_status status = call_method(maker, r);
  *sim = (mg_sim *)made;
  return status;
}

mg_status mg_sim_new(mg_sim **sim, mg_rule *rule, const mg_grid *board,
                     const mg_sim_options *options) {
  request r = {"start", .grid = board, .options = options_or_defaults(options)};
  return make_sim(sim, &rule->anchor, r);
}

mg_status mg_sim_new_text(mg_sim **sim, mg_rule *rule, const char *text,
                          const mg_sim_options *options) {
  request r = {"start", .text_count = 1, .texts = {text}, .options = options_or_defaults(options)};
  return make_sim(sim, &rule->anchor, r);
}

mg_status mg_sim_new_level(mg_sim **sim, mg_rule *rule, const char *pack, int64_t level,
                           const mg_sim_options *options) {
  request r = {"start_level", .text_count = 1, .texts = {pack}, .number = &level};
  r.options = options_or_defaults(options);
  return make_sim(sim, &rule->anchor, r);
}

mg_status mg_sim_restore(mg_sim **sim, mg_rule *rule, const char *text) {
  return make_sim(sim, &rule->anchor, (request){"restore", .text_count = 1, .texts = {text}});
}

mg_status mg_sim_save(mg_sim *sim, const char **text) {
  return call_method(&sim->anchor, (request){"save", .text_out = text});
}

mg_status mg_sim_clone(mg_sim **clone, mg_sim *sim) {
  return make_sim(clone, &sim->anchor, (request){.name = "clone"});
}

void mg_sim_free(mg_sim *sim) {
  anchor_release((anchor *)sim);
}

mg_status mg_sim_step(mg_sim *sim, int64_t count) {
  return call_method(&sim->anchor, (request){"step", .number = &count});
}

mg_status mg_sim_settle(mg_sim *sim) {
  return call_method(&sim->anchor, (request){.name = "settle"});
}

mg_status mg_sim_run(mg_sim *sim) {
  return call_method(&sim->anchor, (request){.name = "run"});
}

mg_status mg_sim_play(mg_sim *sim, const char *move) {
  return call_method(&sim->anchor, (request){"play", .text_count = 1, .texts = {move}});
}

mg_status mg_sim_moves(mg_sim *sim, const char **moves) {
  return call_method(&sim->anchor, (request){"moves", .text_out = moves});
}

mg_status mg_sim_get_grid(mg_sim *sim, const char *layer, mg_grid *out) {
  return call_method(&sim->anchor,
                     (request){"get_grid", .text_count = 1, .texts = {layer}, .grid_out = out});
}

mg_status mg_sim_set_grid(mg_sim *sim, const char *layer, const mg_grid *grid) {
  return call_method(&sim->anchor,
                     (request){"set_grid", .text_count = 1, .texts = {layer}, .grid = grid});
}

mg_status mg_sim_text(mg_sim *sim, const char *name, const char **text) {
  return call_method(&sim->anchor,
                     (request){"text", .text_count = 1, .texts = {name}, .text_out = text});
}

mg_status mg_sim_number(mg_sim *sim, const char *name, int64_t *number) {
  return call_method(&sim->anchor,
                     (request){"number", .text_count = 1, .texts = {name}, .number_out = number});
}

static mg_status ask(mg_sim *sim, const char *name, bool *answer) {
  int64_t flag = 0;
  mg_status status = call_method(&sim->anchor, (request){name, .number_out = &flag});
  *answer = flag;
  return status;
}

mg_status mg_sim_stopped(mg_sim *sim, bool *stopped) {
  return ask(sim, "stopped", stopped);
}

mg_status mg_sim_begin(mg_sim *sim, const char *move) {
  return call_method(&sim->anchor, (request){"begin", .text_count = 1, .texts = {move}});
}

mg_status mg_sim_advance(mg_sim *sim, bool *stepped) {
  return ask(sim, "advance", stepped);
}
