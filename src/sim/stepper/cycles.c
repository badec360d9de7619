// Finding that a run repeats itself, and jumping over whole periods where that is sound.
//
// Repeats are found by Brent's method. The state is captured at steps 16, 32, 64 and so on, and
// each later step is compared in full with that one checkpoint. A match is a repeat only if no step
// between the two read the clock, a counter that moved, or anything outside the sim.
#include "sim/stepper/stepper.h"

// NULL if the steps since the checkpoint depended on nothing that state_matches leaves out.
static const char *find_obstacle(const stepper *r) {
  const state *s = r->state;
  int64_t since = r->checkpoint.progress.tick;
  if (s->clock_read_at > since) return "clock";
  if (s->cloned_at > since) return "clone";
  if (s->outside_read_at > since) return "outside";
  for (int i = 0; i < s->counter_count; i++) {
    bool has_moved = s->counters[i] != r->checkpoint.counters[i];
    if (has_moved && s->counter_uses[i].read_at > since) return "counter";
  }
  return NULL;
}

static bool state_repeats(stepper *r) {
  cycle_search *search = &r->run.search;
  if (!search->has_checkpoint || !snapshot_matches(&r->checkpoint, r->state)) return false;
  search->obstacle = find_obstacle(r);
  if (search->obstacle) return false;
  lua_getiuservalue(r->L, STEPPER, CHECKPOINT_RECORD);
  if (!record_matches(r->L, lua_gettop(r->L))) search->obstacle = "objects";
  lua_pop(r->L, 1);
  return search->obstacle == NULL;
}

static void report_obstacle(const stepper *r) {
  lua_State *L = r->L;
  lua_pushstring(L, r->run.search.obstacle);
  lua_pushinteger(L, r->run.search.window);
  lua_pushboolean(L, r->run.open_ended);
  lua_getiuservalue(L, STEPPER, CHECKPOINT_RECORD);
  report(r, 4);
}

// The first checkpoint keeps the window that the run began with.
static void set_checkpoint(stepper *r, int64_t window) {
  state *s = r->state;
  cycle_search *search = &r->run.search;
  if (search->obstacle && search->window >= FIRST_WINDOW && r->may_skip) report_obstacle(r);
  if (search->has_checkpoint) search->window = window;
  search->obstacle = NULL;
  plan_checkpoint(r);
  // Without a search, a checkpoint is only something to replay from.
  search->has_checkpoint = search->is_on || has_large_vars(r);
  if (!search->has_checkpoint) return;
  state_capture(r->L, STATE, &r->checkpoint);
  lua_setiuservalue(r->L, STEPPER, CHECKPOINT_RECORD);
  for (int i = 0; i < s->counter_count; i++) {
    s->counter_uses[i].least = s->counter_uses[i].most = s->counters[i];
  }
  ignore_vars_if_large(r);
}

// How many more periods can pass before a counter overflows at some moment within one.
static uint64_t periods_that_fit(int64_t then, int64_t now, const counter_use *use) {
  if (now == then) return UINT64_MAX;
  if (now > then) {
    return ((uint64_t)INT64_MAX - (uint64_t)use->most) / ((uint64_t)now - (uint64_t)then);
  }
  return ((uint64_t)use->least - (uint64_t)INT64_MIN) / ((uint64_t)then - (uint64_t)now);
}

static void skip_periods(stepper *r, uint64_t periods, int64_t period) {
  state *s = r->state;
  for (int i = 0; i < s->counter_count; i++) {
    uint64_t now = (uint64_t)s->counters[i];
    s->counters[i] = (int64_t)(now + periods * (now - (uint64_t)r->checkpoint.counters[i]));
  }
  board_origin then = r->checkpoint.progress.has_origin ? r->checkpoint.origin : (board_origin){0};
  s->origin.down += periods * (s->origin.down - then.down);
  s->origin.right += periods * (s->origin.right - then.right);
  int64_t steps = (int64_t)periods * period;
  if (s->progress.last_change > r->checkpoint.progress.tick) s->progress.last_change += steps;
  s->progress.tick += steps;
}

static void report_jump(const stepper *r, int64_t steps, int64_t period) {
  lua_pushliteral(r->L, "skipped");
  lua_pushinteger(r->L, steps);
  lua_pushinteger(r->L, period);
  report(r, 3);
}

// The last period is left to run, so that a trace ends with real steps. So is any in which a
// counter would overflow, and since the rule may catch that error and go on, the search then starts
// again.
static void jump(stepper *r, int64_t period) {
  const state *s = r->state;
  uint64_t wanted = (uint64_t)((r->run.last_tick - s->progress.tick) / period), periods = wanted;
  for (int i = 0; i < s->counter_count; i++) {
    uint64_t fit = periods_that_fit(r->checkpoint.counters[i], s->counters[i], &s->counter_uses[i]);
    if (fit < periods) periods = fit;
  }
  stop_ignoring_vars(r);
  skip_periods(r, periods > 0 ? periods - 1 : 0, period);
  if (periods > 1) report_jump(r, (int64_t)(periods - 1) * period, period);
  r->run.search.is_on = periods < wanted;
  r->run.search.has_checkpoint = false;
  plan_checkpoint(r);
}

void search_for_cycle(stepper *r) {
  cycle_search *search = &r->run.search;
  int64_t tick = r->state->progress.tick;
  if (!search->is_on || !state_repeats(r)) {
    if (tick == search->next_checkpoint) set_checkpoint(r, 2 * search->window);
    return;
  }
  int64_t period = tick - r->checkpoint.progress.tick;
  if (search->period == 0) {
    search->period = period;
    search->inside = r->checkpoint.progress.tick;
  }
  if (r->run.open_ended) {
    r->run.is_over = true;
  } else if (r->may_skip && r->may_jump) {
    jump(r, period);
  } else {
    search->is_on = r->may_skip;
    set_checkpoint(r, period);
  }
}
