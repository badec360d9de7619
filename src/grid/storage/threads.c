// A step on a large board takes some tens of microseconds, and waking a thread takes as long. So a
// worker looks for its next part for a little while before it sleeps. It always gets the same part,
// whose planes are then still in its core's cache.
#include "grid/storage/threads.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>

enum { CACHE_LINE = 64, LOOKS_BEFORE_SLEEP = 4000, STACK_BYTES = 512 << 10 };

// Whichever thread changes OFFERED to TAKEN does the part, and then sets NO_PART.
typedef enum { NO_PART, OFFERED, TAKEN, STOPPING } part_state;

typedef struct {
  struct threads *team;
  pthread_t thread;
  _Atomic part_state state;
  char padding[2 * CACHE_LINE];  // keeps the workers' states in different cache lines
} worker;

struct threads {
  part_function *function;
  void *context;
  int parts;
  int started, room;  // workers; part `i` belongs to worker `i - 1`
  bool has_failed;    // to start one, so that no more are tried
  atomic_int sleepers;
  pthread_mutex_t lock;
  pthread_cond_t wake;
  worker workers[];
};

static inline void pause_briefly(void) {
#if defined(__x86_64__)
  __builtin_ia32_pause();
#elif defined(__aarch64__)
  __asm__ volatile("yield");
#endif
}

static void do_part_if_offered(worker *w) {
  struct threads *team = w->team;
  part_state expected = OFFERED;
  if (!atomic_compare_exchange_strong(&w->state, &expected, TAKEN)) return;
  team->function(team->context, (int)(w - team->workers) + 1, team->parts);
  atomic_store(&w->state, NO_PART);
}

// ---- A worker ----

static bool is_called(worker *w) {
  part_state state = atomic_load(&w->state);
  return state == OFFERED || state == STOPPING;
}

// A sleeper is counted before it looks at its state, and wake_sleepers looks at the count after the
// states are set. So one of the two sees what the other did.
static void sleep_once(worker *w) {
  struct threads *team = w->team;
  pthread_mutex_lock(&team->lock);
  atomic_fetch_add(&team->sleepers, 1);
  if (!is_called(w)) pthread_cond_wait(&team->wake, &team->lock);
  atomic_fetch_sub(&team->sleepers, 1);
  pthread_mutex_unlock(&team->lock);
}

static void *work(void *argument) {
  worker *w = argument;
  while (atomic_load(&w->state) != STOPPING) {
    int looks = 0;
    while (!is_called(w) && ++looks < LOOKS_BEFORE_SLEEP) pause_briefly();
    is_called(w) ? do_part_if_offered(w) : sleep_once(w);
  }
  return NULL;
}

// ---- The thread that uses the pool ----

static size_t team_bytes(int room) {
  return sizeof(struct threads) + (size_t)room * sizeof(worker);
}

static struct threads *team_new(mg_pool *pool) {
  int room = pool->thread_count - 1;
  struct threads *team = pool_try_take(pool, team_bytes(room));
  if (!team) return NULL;
  *team = (struct threads){
      .room = room, .lock = PTHREAD_MUTEX_INITIALIZER, .wake = PTHREAD_COND_INITIALIZER};
  return team;
}

// A new thread inherits the mask of blocked signals.
static void start_worker(struct threads *team) {
  worker *w = &team->workers[team->started];
  *w = (worker){.team = team};
  sigset_t all, usual;
  pthread_attr_t attributes;
  sigfillset(&all);
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, STACK_BYTES);
  pthread_sigmask(SIG_SETMASK, &all, &usual);
  team->has_failed = pthread_create(&w->thread, &attributes, work, w) != 0;
  pthread_sigmask(SIG_SETMASK, &usual, NULL);
  pthread_attr_destroy(&attributes);
  team->started += !team->has_failed;
}

static void wake_sleepers(struct threads *team) {
  if (atomic_load(&team->sleepers) == 0) return;
  pthread_mutex_lock(&team->lock);
  pthread_cond_broadcast(&team->wake);
  pthread_mutex_unlock(&team->lock);
}

// If that takes long, the worker may be waiting for this very core.
static void wait_for_part(worker *w) {
  for (int looks = 0; atomic_load(&w->state) != NO_PART;) {
    looks < LOOKS_BEFORE_SLEEP ? (looks++, pause_briefly()) : (void)sched_yield();
  }
}

// NULL if the caller works alone.
static struct threads *team_of(mg_pool *pool) {
  if (pool->choose_thread_count) {
    int count = pool->choose_thread_count();
    mg_pool_set_threads(pool, count < MG_MAX_THREADS ? count : MG_MAX_THREADS);
  }
  if (!pool->threads && pool->thread_count > 1) pool->threads = team_new(pool);
  return pool->threads;
}

void threads_share(mg_pool *pool, part_function *function, void *context, size_t most_parts) {
  struct threads *team = team_of(pool);
  if (!team) {
    function(context, 0, 1);
    return;
  }
  int helpers = most_parts <= (size_t)team->room ? (int)most_parts - 1 : team->room;
  while (team->started < helpers && !team->has_failed) start_worker(team);
  if (helpers > team->started) helpers = team->started;
  team->function = function;
  team->context = context;
  team->parts = helpers + 1;
  for (int i = 0; i < helpers; i++) atomic_store(&team->workers[i].state, OFFERED);
  wake_sleepers(team);
  function(context, 0, helpers + 1);
  for (int i = 0; i < helpers; i++) do_part_if_offered(&team->workers[i]);
  for (int i = 0; i < helpers; i++) wait_for_part(&team->workers[i]);
}

void threads_stop(mg_pool *pool) {
  struct threads *team = pool->threads;
  if (!team) return;
  for (int i = 0; i < team->started; i++) atomic_store(&team->workers[i].state, STOPPING);
  wake_sleepers(team);
  for (int i = 0; i < team->started; i++) pthread_join(team->workers[i].thread, NULL);
  pthread_mutex_destroy(&team->lock);
  pthread_cond_destroy(&team->wake);
  pool_give_back(pool, team, team_bytes(team->room));
  pool->threads = NULL;
}

mg_status mg_pool_set_threads(mg_pool *pool, int count) {
  if (count < 1 || count > MG_MAX_THREADS) return MG_BAD_ARGUMENT;
  if (count != pool->thread_count) threads_stop(pool);
  pool->thread_count = count;
  pool->choose_thread_count = NULL;
  return MG_OK;
}
