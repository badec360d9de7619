// Runs a user's command on one input. Its three streams are files in memory, so no pipe can fill,
// and it has a process group of its own, so that all it started can be stopped.
#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "cli/host/host.h"

enum { STREAMS = 3, MOST_OUTPUT = 16 << 20, POLL_NANOSECONDS = 200000, NOT_STARTED = 127 };

static volatile pid_t running;  // the command and its process group; 0 for none

void subprocess_kill(void) {
  if (running > 0) kill(-running, SIGKILL);
}

static void become_program(const char *command, const int streams[STREAMS]) {
  setpgid(0, 0);
  for (int i = 0; i < STREAMS; i++) dup2(streams[i], i);
  (void)signal(SIGPIPE, SIG_DFL);
  (void)signal(SIGXFSZ, SIG_DFL);
  setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
  execl("/bin/sh", "sh", "-c", command, (char *)NULL);
  _exit(NOT_STARTED);
}

static off_t size_of(int stream) {
  struct stat about;
  return fstat(stream, &about) == 0 ? about.st_size : 0;
}

// Gives why the program had to be stopped, or NULL once it has ended by itself.
static const char *await(const int streams[STREAMS], double seconds) {
  for (double deadline = monotonic_seconds() + seconds;;) {
    siginfo_t ended = {0};
    // WNOWAIT leaves it unreaped, so its ID cannot pass to another process before we kill its
    // group.
    waitid(P_PID, (id_t)running, &ended, WEXITED | WNOHANG | WNOWAIT);
    if (size_of(streams[1]) > MOST_OUTPUT || size_of(streams[2]) > MOST_OUTPUT)
      return "writes more than 16 MiB";
    if (ended.si_pid != 0) return NULL;
    if (monotonic_seconds() > deadline) return "does not finish in time";
    nanosleep(&(struct timespec){.tv_nsec = POLL_NANOSECONDS}, NULL);
  }
}

// Pushes how the command failed, or nil. `stopped` is what await gave.
static void push_fault(lua_State *L, const char *stopped, int code) {
  if (stopped || code == 0) {
    lua_pushstring(L, stopped);
  } else if (code > 128 && code < 128 + SIGRTMIN) {
    lua_pushfstring(L, "crashes: %s", strsignal(code - 128));
  } else {
    lua_pushfstring(L, "exits with status %d", code);
  }
}

static void push_stream(lua_State *L, int stream) {
  off_t size = size_of(stream);
  size_t room = size < MOST_OUTPUT ? (size_t)size : MOST_OUTPUT;
  luaL_Buffer text;
  ssize_t count = pread(stream, luaL_buffinitsize(L, &text, room), room, 0);
  luaL_pushresultsize(&text, count > 0 ? (size_t)count : 0);
  close(stream);
}

// core.run_program(command, input, seconds) gives its standard output, its standard error, how it
// failed or nil, and its exit status.
static int core_run_program(lua_State *L) {
  size_t length;
  const char *command = luaL_checkstring(L, 1), *input = luaL_checklstring(L, 2, &length);
  double seconds = luaL_checknumber(L, 3);
  int streams[STREAMS];
  for (int i = 0; i < STREAMS; i++) streams[i] = memfd_create("moongrid", MFD_CLOEXEC);
  bool ready = streams[1] >= 0 && streams[2] >= 0 && write_all(streams[0], input, length) &&
               lseek(streams[0], 0, SEEK_SET) == 0;
  pid_t child = ready ? fork() : -1;
  if (child < 0) fail(L, "the program could not be started: %s", strerror(errno));
  if (child == 0) become_program(command, streams);
  setpgid(child, child);
  running = child;
  const char *stopped = await(streams, seconds);
  subprocess_kill();
  running = 0;
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
  close(streams[0]);
  push_stream(L, streams[1]);
  push_stream(L, streams[2]);
  // A shell reports a command's signal as an exit status past 128.
  int code = WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
  push_fault(L, stopped, code);
  lua_pushinteger(L, code);
  return 4;
}

const luaL_Reg subprocess_functions[] = {{"run_program", core_run_program}, {NULL, NULL}};
