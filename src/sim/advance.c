// Running steps: to a count or until the sim settles, jumping over whole periods where that is
// sound.
//
// Repeats are found by Brent's method. The state is saved at steps 16, 32, 64 and so on, and every
// later step is compared with that one checkpoint, cell for cell. A repeat counts only if nothing
// else can tell the two moments apart: no step between them read the clock, a counter that moved or
// anything unwatchable, and memory.lua finds vars and private state alike.
#include "sim/machine.h"

// Most runs are over by then, and pay nothing. An observed run looks from its first step.
enum { FIRST_WINDOW = 16 };

// The arguments of machine:advance, which run_steps gets too, and what it pushes after them.
enum { MACHINE = 1, HANDLER, STEP, BOARD, SIM, COUNT, SKIP, OBSERVER, FIELDS, PHASE_KEY };

typedef struct {
  lua_State *L;
  engine *engine;
  machine *machine;
  bool is_outermost;  // a run inside a step leaves the lent handles to that step
  bool open_ended;
  int64_t last_tick;
  int quiet_steps;

  bool observed;
  bool searching;
  bool has_checkpoint;
  int64_t next_checkpoint, window;
  int64_t period, inside;  // of the first repeat found, and a step in its cycle; or 0
  const char *obstacle;    // why the layers' repeat in this window was not one of the whole state
} run;

// Calls a method of the sim's memory, and gives its result as a boolean.
static bool ask_memory(lua_State *L, const char *method) {
  lua_getiuservalue(L, MACHINE, MEMORY_VALUE);
  lua_getfield(L, -1, method);
  lua_insert(L, -2);
  lua_call(L, 1, 1);
  bool answer = lua_toboolean(L, -1);
  lua_pop(L, 1);
  return answer;
}

static void publish_phase(const run *r) {
  lua_pushvalue(r->L, PHASE_KEY);
  lua_pushinteger(r->L, r->machine->progress.phase + 1);
  lua_rawset(r->L, FIELDS);
}

static void call_step(const run *r) {
  lua_State *L = r->L;
  machine *m = r->machine;
  lua_pushvalue(L, STEP);
  lua_pushvalue(L, BOARD);
  lua_pushvalue(L, SIM);
  if (r->is_outermost) r->engine->context.lending = m->may_lend;
  m->stepping = true;
  lua_call(L, 2, 1);
  m->stepping = false;
  if (r->is_outermost) r->engine->context.lending = false;
  const handle *returned = to_handle(L, -1);
  if (returned && !returned->is_mask && &returned->grid != m->layers[0]) {
    fail(L, "step returned a grid, which changes nothing; write board:assign(grid)");
  }
  lua_pop(L, 1);
}

// Takes a step, and gives whether it changed layers or vars.
static bool take_step(run *r) {
  machine *m = r->machine;
  engine *e = r->engine;
  progress *p = &m->progress;
  snapshot_take(&m->before_step, m);
  if (m->phases > 1) publish_phase(r);
  p->tick++;
  if (r->is_outermost) e->tick = p->tick;
  uint64_t outside_reads = e->outside_reads;
  call_step(r);
  if (++p->phase == m->phases) p->phase = 0;

  bool changed = m->has_memory && ask_memory(r->L, "after_step");
  if (e->outside_reads != outside_reads) m->outside_read = p->tick;
  if (r->is_outermost) {
    m->may_lend && m->outside_read != p->tick ? engine_take_back(r->L, e)
                                              : engine_write_off(r->L, e);
  }
  // With the temporaries gone, only the layers' planes are left to be stored.
  for (int i = 0; i < m->layer_count; i++) grid_evaluate_and_trim(m->layers[i]);
  return changed || !layers_match(&m->before_step, m);
}

static bool has_settled(run *r, bool changed) {
  const machine *m = r->machine;
  bool quiet = !changed && random_matches(&m->before_step, m) && m->clock_read != m->progress.tick;
  r->quiet_steps = quiet ? r->quiet_steps + 1 : 0;
  return r->quiet_steps == m->phases;
}

// NULL if the steps since the checkpoint depended on nothing but the state.
static const char *find_obstacle(const run *r) {
  const machine *m = r->machine;
  int64_t since = m->checkpoint.progress.tick;
  if (m->clock_read > since) return "clock";
  if (m->cloned > since) return "clone";
  if (m->outside_read > since) return "outside";
  for (int i = 0; i < m->counter_count; i++) {
    if (m->counter_read[i] > since && m->counters[i] != m->checkpoint.counters[i]) return "counter";
  }
  return m->has_memory && !ask_memory(r->L, "repeats") ? "memory" : NULL;
}

static bool state_repeats(run *r) {
  const machine *m = r->machine;
  if (!r->has_checkpoint || m->checkpoint.progress.phase != m->progress.phase) return false;
  if (!random_matches(&m->checkpoint, m) || !layers_match(&m->checkpoint, m)) return false;
  r->obstacle = find_obstacle(r);
  return r->obstacle == NULL;
}

static void push_reporter(lua_State *L, const char *name) {
  engine_require(L, "sim.cycles");
  lua_getfield(L, -1, name);
  lua_remove(L, -2);
  lua_pushvalue(L, SIM);
}

// Only layers and vars keep a run going, which surprises a rule that waits for something else.
static void report_unrest(const run *r) {
  const machine *m = r->machine;
  bool counting = false;
  for (int i = 0; i < m->counter_count; i++) {
    counting |=
        m->counter_read[i] == m->progress.tick && m->counters[i] != m->before_step.counters[i];
  }
  if (!counting && m->may_lend) return;
  push_reporter(r->L, "report_unrest");
  lua_pushboolean(r->L, counting);
  lua_call(r->L, 2, 0);
}

static void report_obstacle(const run *r) {
  lua_State *L = r->L;
  push_reporter(L, "report_obstacle");
  lua_pushstring(L, r->obstacle);
  lua_pushinteger(L, r->window);
  lua_pushboolean(L, r->open_ended);
  lua_call(L, 4, 0);
}

// The first checkpoint keeps the window that the run began with.
static void set_checkpoint(run *r, int64_t window) {
  machine *m = r->machine;
  if (r->obstacle && r->window >= FIRST_WINDOW && lua_toboolean(r->L, SKIP)) report_obstacle(r);
  snapshot_take(&m->checkpoint, m);
  if (m->has_memory) ask_memory(r->L, "checkpoint");
  if (r->has_checkpoint) r->window = window;
  r->has_checkpoint = true;
  r->obstacle = NULL;
  r->next_checkpoint = r->window < INT64_MAX - m->progress.tick ? m->progress.tick + r->window : 0;
}

// How many more times a counter can move as it has since the checkpoint, without overflow.
static uint64_t periods_that_fit(int64_t then, int64_t now) {
  if (now == then) return UINT64_MAX;
  if (now > then) return ((uint64_t)INT64_MAX - (uint64_t)now) / ((uint64_t)now - (uint64_t)then);
  return ((uint64_t)now - (uint64_t)INT64_MIN) / ((uint64_t)then - (uint64_t)now);
}

// The last period is left to run for real. Counters are at their most extreme in it, so an overflow
// is raised there by the very line that would have raised it without the jump.
static void jump(run *r) {
  machine *m = r->machine;
  progress *p = &m->progress;
  const snapshot *start = &m->checkpoint;
  int64_t period = p->tick - start->progress.tick;
  uint64_t periods = (uint64_t)((r->last_tick - p->tick) / period);
  for (int i = 0; i < m->counter_count; i++) {
    uint64_t fit = periods_that_fit(start->counters[i], m->counters[i]);
    if (fit < periods) periods = fit;
  }
  if (periods > 0) periods--;
  for (int i = 0; i < m->counter_count; i++) {
    uint64_t now = (uint64_t)m->counters[i];
    m->counters[i] = (int64_t)(now + periods * (now - (uint64_t)start->counters[i]));
  }
  int64_t steps = (int64_t)periods * period;
  if (p->last_change > start->progress.tick) p->last_change += steps;
  p->tick += steps;
  r->searching = false;
}

static run start_run(lua_State *L) {
  machine *m = check_machine(L);
  run r = {.L = L, .engine = engine_of(L), .machine = m};
  r.is_outermost = !r.engine->context.lending;
  r.open_ended = lua_isnil(L, COUNT);
  r.observed = !lua_isnil(L, OBSERVER);
  r.window = r.observed ? 1 : FIRST_WINDOW;
  // An endless cycle is an error with or without skipping, so the search goes on either way.
  r.searching = r.open_ended || r.observed || lua_toboolean(L, SKIP);
  int64_t room = INT64_MAX - m->progress.tick;
  r.last_tick =
      m->progress.tick + (r.open_ended ? room : check_integer(L, COUNT, "the step count", 0, room));
  r.next_checkpoint = room > r.window ? m->progress.tick + r.window : 0;
  if (r.is_outermost) r.engine->last_tick = r.open_ended ? 0 : r.last_tick;
  if (r.open_ended || r.observed) snapshot_take(&m->origin, m);
  if (m->phases == 1) return r;
  lua_getiuservalue(L, MACHINE, FIELDS_VALUE);
  lua_pushliteral(L, "phase");
  return r;
}

// Shows the step to the observer, and gives whether it wants to see the next one too.
static bool observe(const run *r) {
  lua_pushvalue(r->L, OBSERVER);
  lua_call(r->L, 0, 1);
  bool wants_more = lua_toboolean(r->L, -1);
  lua_pop(r->L, 1);
  return wants_more;
}

// Acts on a repeat, if this step completes one.
static void search(run *r, bool may_jump) {
  machine *m = r->machine;
  if (!state_repeats(r)) {
    if (m->progress.tick == r->next_checkpoint) set_checkpoint(r, 2 * r->window);
    return;
  }
  int64_t period = m->progress.tick - m->checkpoint.progress.tick;
  if (r->period == 0) r->period = period, r->inside = m->checkpoint.progress.tick;
  if (r->open_ended || !lua_toboolean(r->L, SKIP)) {
    r->searching = false;
  } else if (may_jump) {
    jump(r);
  } else {
    set_checkpoint(r, period);
  }
}

// Gives the period of a cycle and a step within it, if the run would never end or is observed.
static int run_steps(lua_State *L) {
  run r = start_run(L);
  machine *m = r.machine;
  progress *p = &m->progress;
  while (!m->stopped && p->tick < r.last_tick && !(r.open_ended && r.period > 0)) {
    bool changed = take_step(&r);
    if (changed) p->last_change = p->tick;
    bool settled = r.open_ended && !m->stopped && has_settled(&r, changed);
    if (settled) report_unrest(&r);
    bool watched = r.observed && observe(&r);
    if (settled || m->stopped) break;
    if (r.searching) search(&r, !watched);
  }
  if (r.period > 0 && (r.open_ended || r.observed)) {
    lua_pushinteger(L, r.period);
    lua_pushinteger(L, r.inside);
    return 2;
  }
  snapshot_release(&m->origin, m);
  return 0;
}

enum { RUN_UPVALUE = SHARED_UPVALUES + 1 };

static int machine_advance(lua_State *L) {
  machine *m = check_machine(L);
  engine *e = engine_of(L);
  if (m->stepping) fail(L, "a sim cannot be stepped from inside its own step; step a clone");
  lua_settop(L, OBSERVER);
  lua_pushvalue(L, HANDLER);
  lua_pushvalue(L, lua_upvalueindex(RUN_UPVALUE));
  for (int i = MACHINE; i <= OBSERVER; i++) lua_pushvalue(L, i);
  int results = call_as_hook(L, m, OBSERVER + 1, OBSERVER);
  m->stepping = false;
  if (!e->context.lending) engine_write_off(L, e);
  snapshot_release(&m->before_step, m);
  snapshot_release(&m->checkpoint, m);
  return results;
}

void push_advance_method(lua_State *L) {
  engine_push_closure(L, run_steps, 0);
  engine_push_closure(L, machine_advance, 1);
}
