// Full-screen mode, in which each key is read as it is pressed. Keys come from /dev/tty, since
// standard input may be the board.
#include <fcntl.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

#include "cli/host/host.h"

// Entering switches to the alternate screen, hides the cursor and stops long lines from wrapping.
// Leaving resets the colours and undoes those three.
static const char entering[] = "\033[?1049h\033[?25l\033[?7l",
                  leaving[] = "\033[0m\033[?7h\033[?25h\033[?1049l";

static volatile int keyboard = -1;  // /dev/tty while in full-screen mode
static struct termios original;

void terminal_restore(void) {
  if (keyboard < 0) return;
  write_all(STDOUT_FILENO, leaving, sizeof leaving - 1);
  tcsetattr(keyboard, TCSAFLUSH, &original);
  close(keyboard);
  keyboard = -1;
}

// Ctrl-C still interrupts. Ctrl-Z is turned off, since it would return to the shell with the
// terminal still in this mode.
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
  terminal_restore();
  return 0;
}

static int core_screen_size(lua_State *L) {
  struct winsize size;
  bool known = ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_row > 0 && size.ws_col > 0;
  lua_pushinteger(L, known ? size.ws_row : 24);
  lua_pushinteger(L, known ? size.ws_col : 80);
  return 2;
}

const luaL_Reg terminal_functions[] = {{"enter_screen", core_enter_screen},
                                       {"leave_screen", core_leave_screen},
                                       {"screen_size", core_screen_size},
                                       {NULL, NULL}};
