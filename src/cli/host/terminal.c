// Full-screen mode, in which each key is read as it is pressed. Keys come from /dev/tty, since
// standard input may be the board.
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>
#include <utf8proc.h>

#include "cli/host/host.h"

// Entering switches to the alternate screen, hides the cursor and stops long lines from wrapping.
// Leaving resets the colours, and undoes those three and the reporting of mouse buttons.
static const char entering[] = "\033[?1049h\033[?25l\033[?7l",
                  mouse_on[] = "\033[?1000h\033[?1006h",
                  leaving[] = "\033[0m\033[?1006l\033[?1000l\033[?7h\033[?25h\033[?1049l";

// What to print on leaving: the text for standard output, and then that for standard error.
typedef struct {
  size_t output_length, error_length;
  char bytes[];
} exit_text;

static struct {
  int keyboard, screen;
  bool wants_mouse;
  struct termios original;
  volatile pid_t owner;                // between core.enter_screen and terminal_restore; else 0
  volatile sig_atomic_t is_taken;      // in that time, except while the process is suspended
  volatile sig_atomic_t needs_redraw;  // it was resized, or given back to the shell for a while
  exit_text *volatile exit_text;
} terminal;

// A worker inherits all this, and may get a signal before it runs any code of its own.
static bool is_open(void) {
  return terminal.owner && terminal.owner == getpid();
}

// Ctrl-C and Ctrl-Z still send their signals. A process in the background is stopped by tcdrain
// until it is in the foreground, so it never takes the shell's own settings for the original ones.
static void take_terminal(void) {
  while (tcdrain(terminal.keyboard) != 0 && errno == EINTR) continue;
  tcgetattr(terminal.keyboard, &terminal.original);
  struct termios raw = terminal.original;
  raw.c_lflag &= ~(tcflag_t)(ICANON | ECHO);
  raw.c_cc[VMIN] = 1;
  raw.c_cc[VTIME] = 0;
  terminal.is_taken = terminal.needs_redraw = true;
  tcsetattr(terminal.keyboard, TCSANOW, &raw);
  write_all(terminal.screen, entering, sizeof entering - 1);
  if (terminal.wants_mouse) write_all(terminal.screen, mouse_on, sizeof mouse_on - 1);
}

static void release_terminal(void) {
  if (!is_open() || !terminal.is_taken) return;
  write_all(terminal.screen, leaving, sizeof leaving - 1);
  tcsetattr(terminal.keyboard, TCSAFLUSH, &terminal.original);
  terminal.is_taken = false;
}

void terminal_restore(void) {
  if (!is_open()) return;
  release_terminal();
  terminal.owner = 0;
  close(terminal.keyboard);
  const exit_text *text = terminal.exit_text;
  if (!text) return;
  write_all(STDOUT_FILENO, text->bytes, text->output_length);
  write_all(STDERR_FILENO, text->bytes + text->output_length, text->error_length);
}

// ---- Signals ----

// The timer's signal waits for the handler, since a suspension may outlast a time limit.
static void handle_signal(int signal_number, void (*handler)(int)) {
  struct sigaction action = {.sa_handler = handler, .sa_flags = SA_RESTART | SA_NODEFER};
  sigemptyset(&action.sa_mask);
  sigaddset(&action.sa_mask, SIGALRM);
  sigaction(signal_number, &action, NULL);
}

static void on_suspend(int signal_number) {
  int saved_errno = errno;
  release_terminal();
  handle_signal(signal_number, SIG_DFL);
  (void)raise(signal_number);  // returns once the process is continued
  if (is_open()) take_terminal();
  handle_signal(signal_number, on_suspend);
  limits_restart_clock();
  errno = saved_errno;
}

static void on_resize(int signal_number) {
  (void)signal_number;
  terminal.needs_redraw = true;
}

// ---- Functions of the core module ----

// core.enter_screen(descriptor, wants_mouse) gives the keyboard's descriptor, or nothing if there
// is no terminal.
static int core_enter_screen(lua_State *L) {
  terminal.screen = (int)luaL_checkinteger(L, 1);
  terminal.wants_mouse = lua_toboolean(L, 2);
  terminal.keyboard = isatty(terminal.screen) ? open("/dev/tty", O_RDONLY) : -1;
  if (terminal.keyboard < 0) return 0;
  terminal.owner = getpid();
  handle_signal(SIGTSTP, on_suspend);
  handle_signal(SIGWINCH, on_resize);
  take_terminal();
  lua_pushinteger(L, terminal.keyboard);
  return 1;
}

static int core_leave_screen(lua_State *L) {
  (void)L;
  terminal_restore();
  return 0;
}

// core.set_exit_text(output, error) gives the texts to print when full-screen mode is left, even if
// a signal or a limit is ending the process.
static int core_set_exit_text(lua_State *L) {
  size_t output_length, error_length;
  const char *output = luaL_checklstring(L, 1, &output_length);
  const char *error = luaL_checklstring(L, 2, &error_length);
  exit_text *old = terminal.exit_text, *text = malloc(sizeof *text + output_length + error_length);
  if (!text) return luaL_error(L, "not enough memory");
  text->output_length = output_length;
  text->error_length = error_length;
  memcpy(mempcpy(text->bytes, output, output_length), error, error_length);
  atomic_signal_fence(memory_order_release);  // a handler must not see the text half copied
  terminal.exit_text = text;
  free(old);
  return 0;
}

static int core_screen_size(lua_State *L) {
  struct winsize size;
  bool known = ioctl(terminal.screen, TIOCGWINSZ, &size) == 0 && size.ws_row > 0 && size.ws_col > 0;
  lua_pushinteger(L, known ? size.ws_row : 24);
  lua_pushinteger(L, known ? size.ws_col : 80);
  return 2;
}

// core.screen_needs_redraw() gives true once for each time that what was drawn has been spoilt.
static int core_screen_needs_redraw(lua_State *L) {
  bool is_needed = terminal.needs_redraw;
  if (is_needed) terminal.needs_redraw = false;
  lua_pushboolean(L, is_needed);
  return 1;
}

// core.char_width(code_point) gives the columns that it takes on a terminal: 0, 1 or 2.
static int core_char_width(lua_State *L) {
  lua_pushinteger(L, utf8proc_charwidth((utf8proc_int32_t)luaL_checkinteger(L, 1)));
  return 1;
}

const luaL_Reg terminal_functions[] = {
    {"enter_screen", core_enter_screen},
    {"leave_screen", core_leave_screen},
    {"set_exit_text", core_set_exit_text},
    {"screen_size", core_screen_size},
    {"screen_needs_redraw", core_screen_needs_redraw},
    {"char_width", core_char_width},
    {NULL, NULL},
};
