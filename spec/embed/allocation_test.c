// Fails each allocation of a whole run in turn, from opening the engine to printing the answer.
// Each time the run must say so or give the right answer, the engine must work again once there is
// memory, and nothing may leak. An argument N tries only every Nth allocation.
#include <string.h>

#include "../support/harness.h"
#include "moongrid/sim.h"

typedef struct {
  const char *rule, *input, *move;
  int64_t steps;
  const char *answer;
  bool is_saved;  // and restored, before it runs
} job;

static const job jobs[] = {
    {"bomberman", "2 3 0\n.O.\n...", NULL, 1000000003, "...\nO.O", true},
    {"life", "x = 3, y = 1\n3o!", NULL, 1001, "O\nO\nO", false},
    {"match3", "[[1, 1, 2], [3, 4, 1]]", "1 3 down", 0, "0 0 0\n3 4 2", false},
};

static mg_status run(mg_engine *engine, const job *j, const char **answer) {
  mg_rule *rule;
  mg_sim *sim, *clone;
  mg_status status = mg_rule_load(&rule, engine, j->rule);
  mg_sim_options options = {0};
  if (status == MG_OK) status = mg_sim_new_text(&sim, rule, j->input, &options);
  const char *save;
  if (status == MG_OK && j->is_saved) status = mg_sim_save(sim, &save);
  if (status == MG_OK && j->is_saved) status = mg_sim_restore(&sim, rule, save);
  if (status == MG_OK) status = mg_sim_clone(&clone, sim);
  if (status == MG_OK)
    status = j->move ? mg_sim_play(clone, j->move) : mg_sim_step(clone, j->steps);
  return status == MG_OK ? mg_sim_text(clone, "answer", answer) : status;
}

static const char *check_run(mg_engine *engine, const job *j, const budget *b) {
  static char message[400];
  const char *answer = "";
  mg_status status = run(engine, j, &answer);
  if (status == MG_OK) return strcmp(answer, j->answer) == 0 ? NULL : "a wrong answer";
  (void)snprintf(message, sizeof message, "%s: %s", mg_status_text(status),
                 mg_engine_error(engine));
  return status == MG_NO_MEMORY && b->granted_before_failing == 0 ? NULL : message;
}

static const char *attempt(const job *j, budget *b) {
  mg_engine *engine;
  mg_status status =
      mg_engine_new(&engine, &(mg_engine_options){.allocate = allocate, .context = b});
  if (status != MG_OK && status != MG_NO_MEMORY) return mg_status_text(status);
  const char *problem = engine ? check_run(engine, j, b) : NULL;
  b->granted_before_failing = -1;
  if (engine && !problem) problem = check_run(engine, j, b);
  mg_engine_free(engine);
  return problem || b->bytes == 0 ? problem : "memory leaked";
}

// Opening is alike for every job, so only the first fails it.
static long allocations_to_open(void) {
  const long plenty = 1L << 30;
  budget b = {.granted_before_failing = plenty};
  mg_engine *engine;
  require(mg_engine_new(&engine, &(mg_engine_options){.allocate = allocate, .context = &b}) ==
          MG_OK);
  long used = plenty - b.granted_before_failing;
  mg_engine_free(engine);
  return used;
}

int main(int count, char **arguments) {
  long every = count > 1 ? strtol(arguments[1], NULL, 10) : 1;
  require(every > 0);
  for (size_t i = 0; i < sizeof jobs / sizeof *jobs; i++) {
    const char *problem = NULL;
    long granted = i == 0 ? 0 : allocations_to_open();
    for (budget b = {.has_failed = true}; !problem && b.has_failed; granted += every) {
      b = (budget){.granted_before_failing = granted};
      problem = attempt(&jobs[i], &b);
    }
    report(jobs[i].rule, "survives each failed allocation", problem);
    printf("# the last try granted %ld\n", granted - every);
  }
  return finish_tests();
}
