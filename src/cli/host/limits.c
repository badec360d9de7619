// Limits on time and memory, interrupts, and the progress line.
//
// A timer ticks a few times a second. Past the deadline it sets a hook, which costs nothing until
// then and raises an error at the script's own line. Some things run no hook: a long primitive, a
// backtracking pattern, a coroutine, an error handler. So if the script is still running a moment
// later, the handler reports the limit itself and ends the process.
//
// Only the ticks read a clock, so a limit costs no system call, and is counted from its first tick.
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

#include "cli/host/host.h"

enum { TICK_MICROSECONDS = 50000, TEXT_ROOM = 600 };

static const lua_Integer DEFAULT_MEMORY = (lua_Integer)2 << 30;

static const double GRACE_SECONDS = 0.4, PROGRESS_AFTER_SECONDS = 2, SLOW_READER_SECONDS = 10;

static struct {
  lua_State *L;
  engine *engine;
  volatile double allowed;        // seconds; 0 for no limit
  volatile double deadline;       // by limit_clock; 0 until the limit's first tick
  char subject[TEXT_ROOM];        // what is running, such as a rule's name
  char message[TEXT_ROOM];        // says that the time limit is reached
  volatile double progress_from;  // when the run began; 0 for no progress line
  volatile sig_atomic_t progress_shown;
  volatile sig_atomic_t interrupt;  // the signal that the process is about to end by
  volatile double interrupted_at;
  volatile sig_atomic_t holds_interrupts;  // the command has something to print first
  bool silent;                             // whether end_process prints nothing
  bool timer_runs;
  bool is_worker;
  long sleeps;  // how often a worker had blocked, and how it had spent its time, at the latest tick
  double seconds_computing, seconds_asleep;
  double message_seconds;  // the limit that `message` names
  lua_Integer bytes;       // the latest limit on memory, which outlasts its lifting
} limits;

double monotonic_seconds(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static double seconds_of(struct timeval time) {
  return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

// The clock of time limits, to be read once a tick. A worker's stands still while the worker waits
// for a core, so that a result does not depend on how many others run. It does count time spent
// blocked, or a worker that reads from a silent pipe would never be stopped.
static double limit_clock(void) {
  struct rusage usage;
  if (!limits.is_worker || getrusage(RUSAGE_SELF, &usage) != 0) return monotonic_seconds();
  double computing = seconds_of(usage.ru_utime) + seconds_of(usage.ru_stime);
  double idle = TICK_MICROSECONDS / 1e6 - (computing - limits.seconds_computing);
  if (usage.ru_nvcsw != limits.sleeps && idle > 0) limits.seconds_asleep += idle;
  limits.sleeps = usage.ru_nvcsw;
  limits.seconds_computing = computing;
  return computing + limits.seconds_asleep;
}

// ---- Text for signal handlers, which may not call printf ----

typedef struct {
  char bytes[3 * TEXT_ROOM];
  size_t length;
} line;

static void add_text(line *l, const char *text) {
  while (*text && l->length < sizeof l->bytes) l->bytes[l->length++] = *text++;
}

static void add_number(line *l, int64_t number) {
  char digits[24] = "", *first = digits + sizeof digits - 1;
  do {
    *--first = (char)('0' + number % 10);
  } while ((number /= 10) > 0);
  add_text(l, first);
}

void progress_clear(void) {
  if (limits.progress_shown) write_all(STDERR_FILENO, "\r\033[K", 4);
  limits.progress_shown = false;
}

static void show_progress(double seconds) {
  int64_t tick = limits.engine->tick, last = limits.engine->last_tick;
  line l = {.length = 0};
  add_text(&l, "\r\033[Kstep ");
  add_number(&l, tick);
  if (last >= tick && last > 0) {
    add_text(&l, " of ");
    add_number(&l, last);
    add_text(&l, " (");
    add_number(&l, (int64_t)(100.0 * (double)tick / (double)last));
    add_text(&l, "%)");
  }
  add_text(&l, ", ");
  add_number(&l, (int64_t)seconds);
  add_text(&l, " s");
  write_all(STDERR_FILENO, l.bytes, l.length);
  limits.progress_shown = true;
}

// Before the process ends early: leaves no command running, the terminal as it was, and no result
// half written.
static void tidy_up(void) {
  subprocess_kill();
  terminal_restore();
  progress_clear();
  output_abandon();
}

// The last resort, for a script that the hook could not stop.
static void end_process(void) {
  line l = {.length = 0};
  add_text(&l, "moongrid: ");
  add_text(&l, limits.subject);
  add_text(&l, ": ");
  add_text(&l, limits.message);
  if (limits.engine->tick > 0) {
    add_text(&l, " (in step ");
    add_number(&l, limits.engine->tick);
    add_text(&l, ")");
  }
  add_text(&l, "\n");
  tidy_up();
  if (!limits.silent) write_all(STDERR_FILENO, l.bytes, l.length);
  _exit(EXIT_RULE_FAILED);
}

// ---- Handlers ----

// The hook that is set at the deadline. It raises the error only in a user's code, since the
// engine's own Lua has to go on running to report it.
static void raise_timeout(lua_State *L, lua_Debug *event) {
  if (!limits.engine->halted) {
    lua_sethook(L, NULL, 0, 0);
    return;
  }
  lua_getinfo(L, "S", event);
  if (is_engine_source(event->source)) return;
  push_script_location(L);
  lua_pushstring(L, limits.message);
  lua_concat(L, 2);
  lua_error(L);
}

// Ends the process by the signal that interrupted it, so that the shell sees which that was.
static void raise_interrupt(void) {
  (void)signal(limits.interrupt, SIG_DFL);
  (void)raise(limits.interrupt);
}

static void check_deadline(void) {
  double time = limit_clock();
  if (limits.allowed <= 0) return;
  if (limits.deadline <= 0) limits.deadline = time + limits.allowed;
  if (time > limits.deadline + GRACE_SECONDS) end_process();
  if (time > limits.deadline) {
    limits.engine->halted = true;
    lua_sethook(limits.L, raise_timeout, LUA_MASKCOUNT, 1);  // Lua allows this call in a handler
  }
}

static void on_tick(int signal_number) {
  (void)signal_number;
  int saved_errno = errno;
  double time = monotonic_seconds(), from = limits.progress_from;
  double patience = limits.is_worker ? GRACE_SECONDS : SLOW_READER_SECONDS;
  if (!limits.interrupt) check_deadline();
  if (limits.interrupt && time > limits.interrupted_at + patience) raise_interrupt();
  if (from > 0 && time - from > PROGRESS_AFTER_SECONDS) show_progress(time - from);
  errno = saved_errno;
}

static void start_timer(void) {
  struct itimerval every = {{0, TICK_MICROSECONDS}, {0, TICK_MICROSECONDS}};
  if (!limits.timer_runs) setitimer(ITIMER_REAL, &every, NULL);
  limits.timer_runs = true;
}

void limits_resume_interrupt(void) {
  if (!limits.interrupt || limits.holds_interrupts) return;
  tidy_up();
  raise_interrupt();
}

// A write that is under way finishes first. If it still blocks, on_tick gives up on the reader, and
// so does a later interrupt. One that follows at once does not: timeout(1) sends its signal twice.
static void on_interrupt(int signal_number) {
  int saved_errno = errno;
  if (!limits.interrupt) {
    limits.interrupted_at = monotonic_seconds();
    limits.interrupt = signal_number;
    start_timer();
    output_enlarge_pipes();
    if (!output_is_busy()) limits_resume_interrupt();
  } else if (monotonic_seconds() > limits.interrupted_at + GRACE_SECONDS) {
    raise_interrupt();
  }
  errno = saved_errno;
}

static void handle_signal(int signal_number, void (*handler)(int), int flags) {
  struct sigaction action = {.sa_handler = handler, .sa_flags = flags}, before;
  sigemptyset(&action.sa_mask);
  sigaction(signal_number, &action, &before);
  // Under nohup, a hang-up is meant to be ignored.
  if (before.sa_handler == SIG_IGN && signal_number == SIGHUP)
    sigaction(signal_number, &before, NULL);
}

void limits_start(lua_State *L, engine *e) {
  limits.L = L;
  limits.engine = e;
  e->before_read = output_flush;
  handle_signal(SIGALRM, on_tick, SA_RESTART);
  handle_signal(SIGPIPE, SIG_IGN, 0);
  handle_signal(SIGXFSZ, SIG_IGN, 0);
  const int endings[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};
  for (size_t i = 0; i < sizeof endings / sizeof *endings; i++) {
    handle_signal(endings[i], on_interrupt, SA_NODEFER);
  }
}

void limits_enter_child(bool prints_timeout) {
  limits.silent = !prints_timeout;
  limits.is_worker = true;
  limits.timer_runs = false;
  limits.deadline = 0;  // it was by the parent's clock
  limits.progress_shown = limits.holds_interrupts = false;
  allocator_enter_child();
  handle_signal(SIGINT, SIG_IGN, 0);
}

void limits_restart_clock(void) {
  limits.deadline = 0;
}

static void start_clock(double seconds, const char *subject) {
  *(char *)mempcpy(limits.subject, subject, strnlen(subject, TEXT_ROOM - 1)) = '\0';
  // A batch or a sweep sets the same limit for every run.
  if (seconds != limits.message_seconds || !limits.message[0]) {
    (void)snprintf(limits.message, TEXT_ROOM, "the time limit of %g s is reached (--timeout)",
                   seconds);
    limits.message_seconds = seconds;
  }
  limits.allowed = seconds;
  start_timer();
}

static void stop_clock(void) {
  limits.allowed = 0;
  limits.deadline = 0;
  limits.engine->halted = false;
}

// Takes the positions of the values on the stack. Without seconds, time is not limited.
static void impose(lua_State *L, int seconds, int bytes, int subject) {
  stop_clock();
  limits.bytes = luaL_optinteger(L, bytes, DEFAULT_MEMORY);
  allocator_set_limit((size_t)limits.bytes);
  engine_expect_memory(limits.engine, (size_t)limits.bytes);
  if (!lua_isnil(L, seconds)) start_clock(lua_tonumber(L, seconds), luaL_checkstring(L, subject));
}

// core.impose_limits(seconds, bytes, subject)
static int core_impose_limits(lua_State *L) {
  lua_settop(L, 3);
  impose(L, 1, 2, 3);
  return 0;
}

static int core_lift_limits(lua_State *L) {
  (void)L;
  stop_clock();
  allocator_set_limit(0);
  return 0;
}

static int core_memory_limit(lua_State *L) {
  lua_pushinteger(L, limits.bytes ? limits.bytes : DEFAULT_MEMORY);
  return 1;
}

enum { ON_FAILURE_UPVALUE = 1, SECONDS_KEY_UPVALUE, BYTES_KEY_UPVALUE };

static void push_flag(lua_State *L, int key_upvalue) {
  lua_pushvalue(L, lua_upvalueindex(key_upvalue));
  lua_gettable(L, 1);
}

static int call_within_limits(lua_State *L) {
  enum { SUBJECT = 2, BODY };
  push_flag(L, SECONDS_KEY_UPVALUE);
  push_flag(L, BYTES_KEY_UPVALUE);
  impose(L, -2, -1, SUBJECT);
  lua_pop(L, 2);
  bool ok = lua_pcall(L, lua_gettop(L) - BODY, LUA_MULTRET, 0) == LUA_OK;
  allocator_set_limit(0);
  if (ok) stop_clock();
  luaL_checkstack(L, 1, NULL);
  lua_pushboolean(L, ok);
  lua_replace(L, SUBJECT);
  if (ok) return lua_gettop(L) - 1;
  lua_copy(L, lua_upvalueindex(ON_FAILURE_UPVALUE), 1);
  lua_call(L, 2, LUA_MULTRET);
  return lua_gettop(L);
}

// core.limited_caller(on_failure) gives a function of (flags, subject, body, ...), which is like
// pcall within the limits that the flags set. After a failure it gives the results of
// on_failure(false, thrown), which can still tell a timeout, and must then lift the limits.
static int core_limited_caller(lua_State *L) {
  lua_settop(L, 1);
  lua_pushliteral(L, "timeout");
  lua_pushliteral(L, "max_memory");
  lua_pushcclosure(L, call_within_limits, 3);
  return 1;
}

// core.show_progress(true) shows the step count once two seconds have passed, if standard error is
// a terminal.
static int core_show_progress(lua_State *L) {
  bool wanted = lua_toboolean(L, 1) && isatty(STDERR_FILENO);
  limits.progress_from = wanted ? monotonic_seconds() : 0;
  wanted ? start_timer() : progress_clear();
  return 0;
}

// core.progress_line(text) shows the text as the progress line, until something else is written.
static int core_progress_line(lua_State *L) {
  line l = {.length = 0};
  add_text(&l, "\r\033[K");
  add_text(&l, luaL_checkstring(L, 1));
  limits.progress_shown = true;
  write_all(STDERR_FILENO, l.bytes, l.length);
  return 0;
}

// core.hold_interrupts(true) lets the process go on after an interrupt, for as long as it would
// wait for a slow reader. With false, an interrupt that has come takes effect.
static int core_hold_interrupts(lua_State *L) {
  limits.holds_interrupts = lua_toboolean(L, 1);
  limits_resume_interrupt();
  return 0;
}

static int core_is_interrupted(lua_State *L) {
  lua_pushboolean(L, limits.interrupt);
  return 1;
}

static int core_now(lua_State *L) {
  lua_pushnumber(L, monotonic_seconds());
  return 1;
}

const luaL_Reg limit_functions[] = {
    {"impose_limits", core_impose_limits},
    {"lift_limits", core_lift_limits},
    {"memory_limit", core_memory_limit},
    {"limited_caller", core_limited_caller},
    {"show_progress", core_show_progress},
    {"progress_line", core_progress_line},
    {"hold_interrupts", core_hold_interrupts},
    {"is_interrupted", core_is_interrupted},
    {"now", core_now},
    {NULL, NULL},
};
