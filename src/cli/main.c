// The moongrid program: a Lua state with limits, in which main.lua reads the command line.
#include <fcntl.h>
#include <lualib.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "cli/host/host.h"
#include "explore/players.h"
#include "module/module.h"

extern const embedded_file command_files[];

// What starting allocates nearly all stays in use, so collecting it would be time lost.
enum { START_UP_KIB = 1024 };

static int run_command(lua_State *L) {
  static const luaL_Reg *const host_functions[] = {output_functions,
                                                   limit_functions,
                                                   process_functions,
                                                   image_functions,
                                                   terminal_functions,
                                                   subprocess_functions,
                                                   string_functions,
                                                   player_functions,
                                                   case_functions,
                                                   core_count_functions,
                                                   NULL};
  int count = (int)lua_tointeger(L, 1);
  char **arguments = lua_touserdata(L, 2);
  collect_by_generations(L);
  lua_gc(L, LUA_GCSTEP, -START_UP_KIB);  // a negative step is credit
  luaL_openlibs(L);
  const char *program = access("/proc/self/exe", F_OK) == 0 ? "/proc/self/exe" : arguments[0];
  limits_start(L, module_open(L, program, command_files, host_functions));
  engine_require(L, "cli.main");
  lua_createtable(L, count, 1);
  for (int i = 0; i < count; i++) {
    lua_pushstring(L, arguments[i]);
    lua_rawseti(L, -2, i);
  }
  lua_call(L, 1, 1);
  return 1;
}

// If a standard descriptor is closed, the next file or socket would get its number, and with it
// whatever is printed. An O_PATH descriptor holds the number, and still fails every read and write.
static void reserve_standard_descriptors(void) {
  for (int descriptor = STDIN_FILENO; descriptor <= STDERR_FILENO; descriptor++) {
    if (fcntl(descriptor, F_GETFD) < 0) (void)open("/", O_PATH);
  }
}

int main(int count, char **arguments) {
  reserve_standard_descriptors();
  // A parent can leave this ignored, and then no worker or command could be waited for.
  (void)signal(SIGCHLD, SIG_DFL);
  lua_State *L = lua_newstate(limited_allocator, NULL);
  if (!L) {
    (void)fputs("moongrid: not enough memory\n", stderr);
    return EXIT_RULE_FAILED;
  }
  lua_pushcfunction(L, run_command);
  lua_pushinteger(L, count);
  lua_pushlightuserdata(L, arguments);
  int result = lua_pcall(L, 2, 1, 0);
  int status = result == LUA_ERRMEM ? EXIT_RULE_FAILED : EXIT_BAD_INPUT;
  if (result == LUA_OK) {
    status = (int)lua_tointeger(L, -1);
  } else {
    (void)fprintf(stderr, "moongrid: %s\n", lua_tostring(L, -1));
  }
#ifdef MOONGRID_SANITIZE
  lua_close(L);  // only a search for leaks is worth the time that this takes
#endif
  return status;
}
