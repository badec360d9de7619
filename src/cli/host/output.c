// Buffered output to standard output and to one file, in which no failure goes unnoticed. The file
// is written under another name and renamed, so it is never seen half written.
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/host/host.h"
#include "format/writer.h"
#include "script/bindings/bindings.h"

enum { BUFFER_BYTES = 64 << 10, SMALL_ROW_ROOM = 2048, MOST_LINKS = 40 };

// The most that Linux lets any user ask for, by default.
enum { LARGEST_PIPE_BYTES = 1 << 20 };

typedef struct {
  int descriptor;
  int error;  // the errno of the first failure
  size_t used;
  volatile size_t complete;  // how many of the used bytes are whole results
  char buffer[BUFFER_BYTES];
} channel;

static channel standard_output, file;
static volatile sig_atomic_t busy;
static char file_path[PATH_MAX], temporary_path[PATH_MAX + sizeof ".XXXXXX"];

bool write_all(int descriptor, const char *bytes, size_t count) {
  while (count > 0) {
    ssize_t written = write(descriptor, bytes, count);
    if (written < 0 && errno == EAGAIN) {  // whoever opened it made it non-blocking
      poll(&(struct pollfd){.fd = descriptor, .events = POLLOUT}, 1, -1);
      continue;
    }
    if (written < 0 && errno == EINTR) continue;
    if (written < 0) return false;
    bytes += written;
    count -= (size_t)written;
  }
  return true;
}

bool output_is_busy(void) {
  return busy;
}

static void enlarge_if_pipe(int descriptor) {
  int size = fcntl(descriptor, F_GETPIPE_SZ);
  if (size > 0 && size < LARGEST_PIPE_BYTES) fcntl(descriptor, F_SETPIPE_SZ, LARGEST_PIPE_BYTES);
}

void output_enlarge_pipes(void) {
  enlarge_if_pipe(STDOUT_FILENO);
  if (file.descriptor > 0) enlarge_if_pipe(file.descriptor);
}

// Clears `complete` before it writes, so that output_abandon cannot write the same bytes again.
static void send(channel *c, const char *bytes, size_t count) {
  if (count == 0 || c->error) return;
  busy = true;
  c->complete = 0;
  if (c == &standard_output) progress_clear();
  if (!write_all(c == &file ? c->descriptor : STDOUT_FILENO, bytes, count)) c->error = errno;
  busy = false;
  limits_resume_interrupt();
}

static void flush(channel *c) {
  send(c, c->buffer, c->used);
  c->used = 0;
}

void output_flush(void) {
  flush(&standard_output);
}

static void discard_file(void) {
  if (temporary_path[0]) unlink(temporary_path);
  temporary_path[0] = '\0';
}

void output_abandon(void) {
  discard_file();
  write_all(STDOUT_FILENO, standard_output.buffer, standard_output.complete);
  standard_output.complete = 0;
}

static void put(channel *c, const char *bytes, size_t count) {
  if (count > BUFFER_BYTES - c->used) flush(c);
  if (count > BUFFER_BYTES) {
    send(c, bytes, count);
  } else {
    memcpy(c->buffer + c->used, bytes, count);
    c->used += count;
  }
}

void output_put_file(const void *bytes, size_t count) {
  put(&file, bytes, count);
}

// If a write has failed, raises that as a refusal, so that the exit status is 2, as for bad input.
static int check_written(lua_State *L, channel *c) {
  if (!c->error) return 0;
  engine_require(L, "script.runtime.errors");
  lua_getfield(L, -1, "refuse");
  lua_pushliteral(L, "cannot write %s: %s");
  lua_pushstring(L, c == &file ? file_path : "to standard output");
  lua_pushstring(L, strerror(c->error));
  if (c == &file) discard_file();
  lua_call(L, 3, 0);
  return 0;
}

static channel *channel_at(lua_State *L, int index) {
  return lua_toboolean(L, index) ? &file : &standard_output;
}

static int finish_result(lua_State *L, channel *c) {
  c->complete = c->used;
  return check_written(L, c);
}

// Gives room for `count` bytes, of at most a buffer, at the end of what has been put.
static char *make_room(channel *c, size_t count) {
  if (count > BUFFER_BYTES - c->used) flush(c);
  return c->buffer + c->used;
}

static bool end_result_at(channel *c, const char *end) {
  c->complete = c->used = (size_t)(end - c->buffer);
  return !c->error;
}

bool output_integer(int64_t number, bool to_file) {
  channel *c = to_file ? &file : &standard_output;
  char *end = write_integer(make_room(c, INTEGER_ROOM), number);
  *end++ = '\n';
  return end_result_at(c, end);
}

// A large grid goes a row at a time, so that it is never a string.
bool output_grid(lua_State *L, const mg_grid *grid, const symbols *set, bool to_file) {
  channel *c = to_file ? &file : &standard_output;
  if (is_short_text(grid, set))
    return end_result_at(c, write_short_text(make_room(c, SHORT_TEXT_ROOM), grid, set));
  int32_t small[SMALL_ROW_ROOM / sizeof(int32_t)];
  size_t room = row_text_room(mg_cols(grid), set);
  char *line = room <= sizeof small ? (void *)small : push_buffer(L, room, 1);
  for (int row = 0; row < mg_rows(grid) && !c->error; row++) {
    size_t length = write_row(line, grid, row, set);
    line[length] = '\n';
    put(c, line, length + 1);
  }
  if (room > sizeof small) lua_pop(L, 1);
  return end_result_at(c, c->buffer + c->used);
}

// core.write(text or integer, to_file) adds a line end, unless the text has one.
static int core_write(lua_State *L) {
  channel *c = channel_at(L, 2);
  if (lua_isinteger(L, 1)) {
    output_integer(lua_tointeger(L, 1), c == &file);
    return check_written(L, c);
  }
  size_t length;
  const char *text = luaL_checklstring(L, 1, &length);
  if (length >= BUFFER_BYTES - c->used) flush(c);
  put(c, text, length);
  if (length == 0 || text[length - 1] != '\n') put(c, "\n", 1);
  return finish_result(L, c);
}

// core.write_bytes(text) writes a whole result just as it is.
static int core_write_bytes(lua_State *L) {
  size_t length;
  const char *bytes = luaL_checklstring(L, 1, &length);
  put(&standard_output, bytes, length);
  return finish_result(L, &standard_output);
}

// core.write_grid(grid, symbols, to_file)
static int core_write_grid(lua_State *L) {
  const mg_grid *grid = &check_handle(L, 1)->grid;
  channel *c = channel_at(L, 3);
  symbols set;
  check_symbols(L, 2, &set);
  check_encodable(L, grid, &set);
  output_grid(L, grid, &set, c == &file);
  return check_written(L, c);
}

static int core_flush(lua_State *L) {
  output_flush();
  return check_written(L, &standard_output);
}

// The new file gets the mode of the one that it replaces, or the usual one.
static int open_temporary(const struct stat *existing) {
  mode_t mask = umask(0);
  umask(mask);
  (void)snprintf(temporary_path, sizeof temporary_path, "%s.XXXXXX", file_path);
  int descriptor = mkstemp(temporary_path);
  if (descriptor < 0) temporary_path[0] = '\0';
  if (descriptor >= 0) fchmod(descriptor, existing ? existing->st_mode & 0777 : 0666 & ~mask);
  return descriptor;
}

// For a link such as /dev/fd/1, gives the descriptor of this process that it stands for; else -1.
static int descriptor_behind(const char *link) {
  const char *name = basename(link);
  char *end;
  long number = strtol(name, &end, 10);
  struct stat named, opened;
  bool is_open = end != name && !*end && number >= 0 && number <= INT_MAX &&
                 fstat((int)number, &opened) == 0 && stat(link, &named) == 0;
  return is_open && named.st_dev == opened.st_dev && named.st_ino == opened.st_ino ? (int)number
                                                                                   : -1;
}

// Opens `file_path`, which it first follows through any links; the last may lead to no file yet.
// Only a regular file is replaced. A device, a pipe or a descriptor is written directly.
static int open_destination(void) {
  struct stat about;
  char target[PATH_MAX];
  bool exists = stat(file_path, &about) == 0;
  if (!exists && errno != ENOENT) return -1;
  bool is_special = exists && !S_ISREG(about.st_mode);
  char path[PATH_MAX];
  memcpy(path, file_path, sizeof path);
  for (int links = 0; links < MOST_LINKS; links++) {
    ssize_t length = readlink(path, target, sizeof target - 1);
    if (length < 0) break;
    int descriptor = descriptor_behind(path);
    if (descriptor >= 0) return dup(descriptor);
    target[length] = '\0';
    size_t folder_length = target[0] == '/' ? 0 : (size_t)(basename(path) - path);
    if (folder_length + (size_t)length >= sizeof path) return errno = ENAMETOOLONG, -1;
    memcpy(path + folder_length, target, (size_t)length + 1);
  }
  if (is_special) return open(file_path, O_WRONLY);
  memcpy(file_path, path, sizeof path);
  return open_temporary(exists ? &about : NULL);
}

// core.open_file(path) writes to a temporary file, which core.close_file renames.
static int core_open_file(lua_State *L) {
  (void)snprintf(file_path, sizeof file_path, "%s", luaL_checkstring(L, 1));
  file.used = 0;
  file.descriptor = open_destination();
  file.error = file.descriptor < 0 ? errno : 0;
  return check_written(L, &file);
}

static int core_close_file(lua_State *L) {
  flush(&file);
  if (close(file.descriptor) != 0 && !file.error) file.error = errno;
  file.descriptor = -1;
  if (!file.error && temporary_path[0] && rename(temporary_path, file_path) != 0)
    file.error = errno;
  if (!file.error) temporary_path[0] = '\0';
  return check_written(L, &file);
}

static int core_discard_file(lua_State *L) {
  (void)L;
  discard_file();
  return 0;
}

// core.note(text) writes a line to standard error, after the results that came before it.
static int core_note(lua_State *L) {
  luaL_checkstring(L, 1);
  lua_settop(L, 1);
  lua_pushliteral(L, "\n");
  lua_concat(L, 2);
  output_flush();
  progress_clear();
  write_all(STDERR_FILENO, lua_tostring(L, 1), lua_rawlen(L, 1));
  return 0;
}

// Creates a file that must not exist yet. Gives true, or nil and a message.
static int core_create_file(lua_State *L) {
  size_t length;
  const char *path = luaL_checkstring(L, 1), *text = luaL_checklstring(L, 2, &length);
  int descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL, 0666);
  if (descriptor < 0) return luaL_fileresult(L, 0, path);
  bool written = write_all(descriptor, text, length);
  int results = luaL_fileresult(L, close(descriptor) == 0 && written, path);
  if (results > 1) unlink(path);
  return results;
}

// A failure is ignored here, and reported when a file cannot be written in the folder.
static int core_make_folder(lua_State *L) {
  mkdir(luaL_checkstring(L, 1), 0777);
  return 0;
}

static int core_is_terminal(lua_State *L) {
  lua_pushboolean(L, isatty((int)luaL_checkinteger(L, 1)));
  return 1;
}

const luaL_Reg output_functions[] = {
    {"write", core_write},
    {"write_bytes", core_write_bytes},
    {"make_folder", core_make_folder},
    {"write_grid", core_write_grid},
    {"flush", core_flush},
    {"open_file", core_open_file},
    {"close_file", core_close_file},
    {"discard_file", core_discard_file},
    {"create_file", core_create_file},
    {"note", core_note},
    {"is_terminal", core_is_terminal},
    {NULL, NULL},
};
