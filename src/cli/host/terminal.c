// The terminal as a full screen with single keys. Keys come from the terminal itself, since
// standard input may be the board.
#include <fcntl.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

#include "cli/host/host.h"

// The other screen, no cursor, and no wrapping of long lines; and back.
static const char entering[] = "\033[?1049h\033[?25l\033[?7l",
                  leaving[] = "\033[0m\033[?7h\033[?25h\033[?1049l";

static volatile int keyboard = -1;
static struct termios original;

void screen_leave(void) {
  if (keyboard < 0) return;
  write_all(STDOUT_FILENO, leaving, sizeof leaving - 1);
  tcsetattr(keyboard, TCSAFLUSH, &original);
  close(keyboard);
  keyboard = -1;
}

// Ctrl-C still signals. Ctrl-Z does not, since it would leave the shell in this mode.
static int core_enter_screen(lua_State *L) {
  int terminal = isatty(STDOUT_FILENO) ? open("/dev/tty", O_RDONLY) : -1;
  if (terminal < 0 || tcgetattr(terminal, &original) != 0) return 0;
  struct termios raw = original;
  raw.c_lflag &= ~(tcflag_t)(ICANON | ECHO);
  raw.c_cc[VMIN] = 1;
  raw.c_cc[VTIME] = 0;
  raw.c_cc[VSUSP] = _POSIX_VDISABLE;
  keyboard = terminal;
  tcsetattr(terminal, TCSANOW, &raw);
  write_all(STDOUT_FILENO, entering, sizeof entering - 1);
  lua_pushinteger(L, terminal);
  return 1;
}

static int core_leave_screen(lua_State *L) {
  (void)L;
  if (keyboard >= 0) output_flush();
  screen_leave();
  return 0;
}

static int core_screen_size(lua_State *L) {
  struct winsize size;
  bool known = ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_row > 0 && size.ws_col > 0;
  lua_pushinteger(L, known ? size.ws_row : 24);
  lua_pushinteger(L, known ? size.ws_col : 80);
  return 2;
}

const luaL_Reg screen_functions[] = {{"enter_screen", core_enter_screen},
                                     {"leave_screen", core_leave_screen},
                                     {"screen_size", core_screen_size},
                                     {NULL, NULL}};
