// Child processes, each joined to its parent by one socket. A child is a copy of the Lua state: its
// standard output is the socket, and it ends when its parent does. workers.lua builds on these.
#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/host/host.h"

enum { RECEIVE_BYTES = 64 << 10 };

static void become_child(int socket, pid_t parent, bool prints_timeout) {
  dup2(socket, STDOUT_FILENO);
  close(socket);
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  if (getppid() != parent) _exit(EXIT_RULE_FAILED);  // the parent ended before that call
  limits_enter_child(prints_timeout);
}

// core.fork(prints_timeout) gives the child's socket and process ID; in the child, nothing.
static int core_fork(lua_State *L) {
  int sockets[2];
  output_flush();
  mg_pool_set_threads(engine_pool(L), 1);  // a child would have none of the others
  if (socketpair(AF_UNIX, SOCK_STREAM, 0, sockets) != 0) fail(L, "no socket: %s", strerror(errno));
  pid_t parent = getpid(), child = fork();
  int error = errno;
  close(sockets[child == 0 ? 0 : 1]);
  if (child == 0) {
    become_child(sockets[1], parent, lua_toboolean(L, 1));
    return 0;
  }
  if (child < 0) {
    close(sockets[0]);
    fail(L, "no process could be started: %s", strerror(error));
  }
  lua_pushinteger(L, sockets[0]);
  lua_pushinteger(L, child);
  return 2;
}

// core.exit(status) flushes standard output and ends the process. It skips all other clean-up,
// which in a child would act on files that its parent still uses.
static int core_exit(lua_State *L) {
  output_flush();
  _exit((int)luaL_checkinteger(L, 1));
}

// core.reap(socket, child, stop) waits for a child, which it first stops if asked to. Gives its
// exit status; or nil and the name of the signal that ended it.
static int core_reap(lua_State *L) {
  pid_t child = (pid_t)luaL_checkinteger(L, 2);
  if (lua_toboolean(L, 3)) kill(child, SIGTERM);
  close((int)luaL_checkinteger(L, 1));
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
  WIFEXITED(status) ? lua_pushinteger(L, WEXITSTATUS(status)) : lua_pushnil(L);
  lua_pushstring(L, WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : NULL);
  return 2;
}

// core.send(socket, bytes) ignores a failure: if the other process has gone, the next core.receive
// says so.
static int core_send(lua_State *L) {
  size_t length;
  const char *bytes = luaL_checklstring(L, 2, &length);
  write_all((int)luaL_checkinteger(L, 1), bytes, length);
  return 0;
}

// core.receive(descriptor) waits for some bytes. Gives nil once the other end is closed.
static int core_receive(lua_State *L) {
  int socket = (int)luaL_checkinteger(L, 1);
  char bytes[RECEIVE_BYTES];
  ssize_t count;
  do {
    count = read(socket, bytes, sizeof bytes);
  } while (count < 0 && errno == EINTR);
  count > 0 ? (void)lua_pushlstring(L, bytes, (size_t)count) : lua_pushnil(L);
  return 1;
}

// core.wait(descriptors, seconds) gives the set of those that can be read.
static int core_wait(lua_State *L) {
  int count = check_list(L, 1, "a list of descriptors");
  struct pollfd *watched = push_buffer(L, (size_t)count, sizeof *watched);
  for (int i = 0; i < count; i++, lua_pop(L, 1)) {
    lua_rawgeti(L, 1, i + 1);
    watched[i] = (struct pollfd){.fd = (int)lua_tointeger(L, -1), .events = POLLIN};
  }
  poll(watched, (nfds_t)count, (int)(1000 * luaL_checknumber(L, 2)));
  lua_newtable(L);
  for (int i = 0; i < count; i++) {
    if (!watched[i].revents) continue;
    lua_pushboolean(L, true);
    lua_rawseti(L, -2, watched[i].fd);
  }
  return 1;
}

const luaL_Reg process_functions[] = {
    {"fork", core_fork},       {"exit", core_exit}, {"reap", core_reap}, {"send", core_send},
    {"receive", core_receive}, {"wait", core_wait}, {NULL, NULL},
};
