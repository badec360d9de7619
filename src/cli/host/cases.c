// The loop of `moongrid run` over a file's cases, for as long as they need nothing from Lua.
#include "cli/host/host.h"
#include "format/writer.h"
#include "script/bindings/arguments.h"
#include "script/bindings/bindings.h"
#include "sim/stepper/hooks.h"

enum { INPUT = FIRST_ARGUMENT, PLAN };

typedef enum { BY_LUA, COUNTER, THE_BOARD, ANSWER } output_kind;

// core.CasePlan
typedef struct {
  mg_random random;
  mg_wrap edges;
  int64_t steps;    // or UNTIL_SETTLED
  int steps_field;  // of the header, or MAX_FIELDS if it has no say
  output_kind output;
  int counter;
  bool to_file;
} plan;

static plan read_plan(lua_State *L, const header_schema *schema) {
  static const char *const kinds[] = {"other", "counter", "board", "answer", NULL};
  int top = lua_gettop(L), wrap = push_field(L, PLAN, "wrap"), steps = push_field(L, PLAN, "steps");
  plan p = {.edges = wrap ? check_wrap(L, wrap) : MG_CLOSED,
            .steps = steps ? lua_tointeger(L, steps) : UNTIL_SETTLED,
            .steps_field = MAX_FIELDS,
            .output = (output_kind)check_choice(L, push_field(L, PLAN, "output"), "output", kinds),
            .to_file = push_field(L, PLAN, "to_file")};
  if (p.output == COUNTER) p.counter = (int)lua_tointeger(L, push_field(L, PLAN, "counter")) - 1;
  mg_random_seed(&p.random, (uint64_t)lua_tointeger(L, push_field(L, PLAN, "seed")));
  for (int i = 0; !steps && i < schema->count; i++) {
    if (schema->meanings[i] == GIVES_STEPS) p.steps_field = i;
  }
  lua_settop(L, top);
  return p;
}

static bool write_board(stepper *r, const symbols *set, bool to_file) {
  const mg_grid *board = r->state->layers[0];
  mg_point cell;
  int32_t value;
  return find_unencodable(board, set, &cell, &value) == MG_OK &&
         output_grid(r->L, board, set, to_file);
}

// Gives false if Lua must write it, or raise what went wrong.
INLINE bool write_output(stepper *r, const plan *p, const symbols *set) {
  int64_t answer;
  switch (p->output) {
    case COUNTER: return output_integer(r->state->counters[p->counter], p->to_file);
    case THE_BOARD: return write_board(r, set, p->to_file);
    case ANSWER: return replay_answer(r, &answer) && output_integer(answer, p->to_file);
    default: return false;
  }
}

// Whether a case can start without the runner, which would put the vars and the locals back.
INLINE bool is_as_at_first(stepper *r) {
  return !r->state->has_vars && !r->state->progress.has_outcome && has_initial_locals(r, NULL);
}

// core.run_cases(stepper, input, plan) gives true if it has run a case whose output and outcome are
// yet to be written. Otherwise the next case, if there is one, is still to be read.
static int run_cases(lua_State *L) {
  stepper *r = stepper_of_task(L);
  state *s = r->state;
  reader *input = check_reader(L, INPUT);
  plan p = read_plan(L, &input->schema);
  header h;
  while (is_as_at_first(r) && !r->engine->halted && reader_next_case(input, &h, s->layers[0])) {
    lay_out_layers(s, p.edges);
    int64_t steps = h.given >> p.steps_field & 1 ? h.values[p.steps_field] : p.steps;
    restart_progress(s, &p.random, steps);
    show_phase(L, s, FIELDS);
    if (r->has_hook[SETUP_HOOK]) call_setup(r);
    if (!run_steps(r, steps)) return 0;
    if (s->progress.has_outcome || !write_output(r, &p, &input->symbols)) {
      lua_pushboolean(L, true);
      return 1;
    }
  }
  return 0;
}

static int core_run_cases(lua_State *L) {
  return call_task(L, run_cases);
}

const luaL_Reg case_functions[] = {{"run_cases", core_run_cases}, {NULL, NULL}};
