// The board reader as a Lua object. Bad input is raised through errors.refuse, which sets it apart
// from a fault in the script.
#include <ctype.h>
#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "format/gzip.h"
#include "format/pattern.h"
#include "format/plain_board.h"
#include "format/reader.h"
#include "script/bindings/bindings.h"

#define INPUT_TYPE "moongrid.input"

enum { SOURCE_VALUE = 1, NAME_VALUE, USER_VALUES = NAME_VALUE };

static const char input_tag;

typedef struct {
  const void *tag;
  reader reader;
  gzip_source gzip;  // between the source and the reader
  bool closed;
  span text;            // what is left of a string, or
  luaL_Stream *stream;  // a file, read without its buffer so that a terminal's lines arrive at once
  int descriptor;       // or a bare descriptor; -1 for none
  void (*before_read)(void);
} input;

// -1 for a string, and for a file that has been closed.
static int descriptor_of(const input *in) {
  return in->stream && in->stream->closef ? fileno(in->stream->f) : in->descriptor;
}

static ptrdiff_t read_source(void *context, char *buffer, size_t room) {
  input *in = context;
  if (!in->stream && in->descriptor < 0) {
    size_t left = (size_t)(in->text.end - in->text.at), count = left < room ? left : room;
    memcpy(buffer, in->text.at, count);
    in->text.at += count;
    return (ptrdiff_t)count;
  }
  if (in->before_read) in->before_read();
  ptrdiff_t count;
  do {
    count = read(descriptor_of(in), buffer, room);
  } while (count < 0 && errno == EINTR);
  return count;
}

static input *to_input(lua_State *L) {
  input *in = to_tagged(L, 1, sizeof *in, &input_tag);
  if (!in) fail_type(L, 1, "an input");
  return in;
}

static input *check_input(lua_State *L) {
  input *in = to_input(L);
  if (in->closed) fail(L, "the input is closed");
  return in;
}

reader *check_reader(lua_State *L, int index) {
  input *in = to_tagged(L, index, sizeof *in, &input_tag);
  if (!in || in->closed) fail_type(L, index, "an input that is open");
  return &in->reader;
}

static int input_close(lua_State *L) {
  input *in = to_input(L);
  if (in->closed) return 0;
  gzip_release(&in->gzip);
  reader_release(&in->reader);
  in->closed = true;
  return 0;
}

void check_reading(lua_State *L) {
  const input *in = to_input(L);
  const scanner *s = &in->reader.scanner;
  if (!s->failed) return;
  gzip_blame_for_memory(&in->gzip);
  if (s->out_of_memory) fail_status(L, MG_NO_MEMORY);
  engine_require(L, "script.runtime.errors");
  lua_getfield(L, -1, "refuse_at");
  lua_getiuservalue(L, 1, NAME_VALUE);
  lua_pushinteger(L, s->failed_at.line);
  lua_pushinteger(L, s->failed_at.column);
  lua_pushstring(L, s->message);
  lua_call(L, 4, 0);
}

static int input_pattern(lua_State *L) {
  input *in = check_input(L);
  pattern_info info;
  skip_blank_lines(&in->reader.scanner, &in->reader.symbols);
  lua_newtable(L);
  read_pattern(&in->reader.scanner, push_grid(L), &info);
  check_reading(L);
  lua_setfield(L, -2, "board");
  const char *const keys[] = {"rows", "cols", "row", "col"};
  const int64_t values[] = {info.rows, info.cols, info.row, info.col};
  for (int i = 0; i < (info.has_position ? 4 : 2); i++) {
    lua_pushinteger(L, values[i]);
    lua_setfield(L, -2, keys[i]);
  }
  info.rule[0] ? (void)lua_pushstring(L, info.rule) : lua_pushnil(L);
  lua_setfield(L, -2, "rule");
  return 1;
}

// Gives whether only blank lines are left, and the number of the next line that is not blank.
// Blank lines are left for a reader of exact lines, unless nothing else follows them.
static int input_done(lua_State *L) {
  reader *r = &check_input(L)->reader;
  blank_run above = r->scanner.blank_lines;
  scanner_mark(&r->scanner);
  bool has_more = skip_blank_lines(&r->scanner, &r->symbols);
  lua_pushboolean(L, !has_more);
  lua_pushinteger(L, r->scanner.progress.line_number);
  has_more ? scanner_rewind(&r->scanner) : scanner_unmark(&r->scanner);
  r->scanner.blank_lines = above;
  check_reading(L);
  return 2;
}

// Moves to the next token, and raises if there is none.
static scanner *check_more(lua_State *L, input *in, const char *what) {
  scanner *s = &in->reader.scanner;
  if (!skip_blank_lines(s, &in->reader.symbols)) fail_expected(s, what);
  check_reading(L);
  take_gap(&s->rest, &in->reader.symbols);
  return s;
}

static int input_word(lua_State *L) {
  input *in = check_input(L);
  return push_span(L, take_token(&check_more(L, in, "a word")->rest, &in->reader.symbols).text);
}

// Takes digits that only spaces set apart, and declines anything else.
static bool take_plain_number(span *text, int64_t *value) {
  enum { MOST_DIGITS = 18 };
  const char *at = text->at;
  while (at < text->end && *at == ' ') at++;
  const char *first = at;
  int64_t sum = 0;
  for (; at < text->end && at - first < MOST_DIGITS && is_digit((unsigned char)*at); at++) {
    sum = 10 * sum + (*at - '0');
  }
  if (at == first || (at < text->end && *at != ' ')) return false;
  text->at = at;
  *value = sum;
  return true;
}

static int64_t take_number(lua_State *L, input *in, bool may_be_plain) {
  scanner *s = &in->reader.scanner;
  int64_t value;
  if (may_be_plain && !s->failed && take_plain_number(&s->rest, &value)) return value;
  span rest = check_more(L, in, "a whole number")->rest;
  // The first number of a line is found only now.
  if (may_be_plain && !s->failed && take_plain_number(&s->rest, &value)) return value;
  if (parse_integer(take_token(&rest, &in->reader.symbols).text, &value) != NUMBER_OK) {
    fail_expected(s, "a whole number of up to 18 digits");
  }
  check_reading(L);
  s->rest = rest;
  return value;
}

static lua_Integer check_how_many(lua_State *L, int index, scanner *s) {
  if (!lua_isinteger(L, index)) {
    engine_require(L, "script.runtime.errors");
    lua_getfield(L, -1, "show");
    lua_pushvalue(L, index);
    lua_call(L, 1, 1);
    fail(L, "numbers: expected how many to read, got %s", lua_tostring(L, -1));
  }
  lua_Integer count = lua_tointeger(L, index);
  if (count >= 0) return count;
  scanner_fail(s, (position){s->progress.line_number, 0}, "a count is negative: %lld", count);
  check_reading(L);
  return 0;
}

// input:numbers(count) gives that many or, without a count, all to the end of the line.
static int input_numbers(lua_State *L) {
  input *in = check_input(L);
  lua_Integer count = lua_isnoneornil(L, 2) ? -1 : check_how_many(L, 2, &in->reader.scanner);
  bool may_be_plain = engine_of(L)->reads_plain_text, has_more = count != 0;
  int taken = 0;
  while (has_more) {
    if (taken % LUA_MINSTACK == 0) luaL_checkstack(L, 2 * LUA_MINSTACK, "too many numbers");
    lua_pushinteger(L, take_number(L, in, may_be_plain));
    taken++;
    has_more = count > 0 ? taken < count : !is_blank(in->reader.scanner.rest, &in->reader.symbols);
  }
  return taken;
}

static int input_number(lua_State *L) {
  lua_pushinteger(L, take_number(L, check_input(L), engine_of(L)->reads_plain_text));
  return 1;
}

static int input_line(lua_State *L) {
  scanner *s = check_more(L, check_input(L), "another line");
  span line = trimmed(s->rest);
  s->rest.at = s->rest.end;
  return push_span(L, line);
}

// The next line as it stands, without its end; nil after the last.
static int input_raw_line(lua_State *L) {
  scanner *s = &check_input(L)->reader.scanner;
  s->allows_zero_bytes = true;
  bool found = scanner_next_line(s);
  check_reading(L);
  found ? (void)push_span(L, s->rest) : lua_pushnil(L);
  s->rest.at = s->rest.end;
  return 1;
}

// input:exact_line() is raw_line for an input that is also read in other ways. It gives what is
// left of the current line, if that is not blank or none of it has been read.
static int input_exact_line(lua_State *L) {
  scanner *s = &check_input(L)->reader.scanner;
  span line = s->rest;
  if (is_empty(line) || (line.at != s->line && is_empty(trimmed(line)))) return input_raw_line(L);
  s->rest.at = line.end;
  return push_span(L, line);
}

// All the lines that are left, as they stand, with LF between them.
static int input_raw_lines(lua_State *L) {
  scanner *s = &check_input(L)->reader.scanner;
  s->allows_zero_bytes = true;
  luaL_Buffer text;
  luaL_buffinit(L, &text);
  for (bool is_first = true; scanner_next_line(s); is_first = false) {
    if (!is_first) luaL_addchar(&text, '\n');
    luaL_addlstring(&text, s->rest.at, (size_t)(s->rest.end - s->rest.at));
  }
  check_reading(L);
  luaL_pushresult(&text);
  return 1;
}

static bool is_all_spaces(span text) {
  while (!is_empty(text) && isspace((unsigned char)*text.at)) text.at++;
  return is_empty(text);
}

// input:append_lines(texts, numbers, most, skipped) reads a raw line, and then those that are
// already buffered, until the lists have `most` items. It appends each line that is not blank, and
// its number less `skipped`. For a line that is too long it appends an empty text. Gives the number
// of bytes read, which is 0 after the last line.
static int input_append_lines(lua_State *L) {
  enum { TEXTS = 2, NUMBERS, MOST, SKIPPED };
  input *in = check_input(L);
  luaL_checktype(L, TEXTS, LUA_TTABLE);
  luaL_checktype(L, NUMBERS, LUA_TTABLE);
  lua_Integer most = luaL_checkinteger(L, MOST), skipped = luaL_checkinteger(L, SKIPPED);
  lua_Integer count = luaL_len(L, TEXTS), bytes = 0;
  scanner *s = &in->reader.scanner;
  s->allows_zero_bytes = true;
  while (count < most && (bytes == 0 || scanner_has_line(s))) {
    bool is_whole = scanner_next_line(s);
    if (!is_whole && !scanner_skip_long_line(s)) break;
    bytes += s->rest.end - s->rest.at + 1;
    if (is_whole && is_all_spaces(s->rest)) continue;
    push_span(L, s->rest);
    lua_rawseti(L, TEXTS, ++count);
    lua_pushinteger(L, s->progress.line_number - skipped);
    lua_rawseti(L, NUMBERS, count);
  }
  // The scanner keeps a failure, so one that follows some lines is raised by the next call.
  if (bytes == 0) check_reading(L);
  lua_pushinteger(L, bytes);
  return 1;
}

// Gives the descriptor to wait for if asking for another line would block, and otherwise nothing.
static int input_awaited(lua_State *L) {
  const input *in = check_input(L);
  struct pollfd source = {.fd = descriptor_of(in), .events = POLLIN};
  const scanner *s = &in->reader.scanner;
  if (s->source_ended || scanner_has_line(s) || gzip_has_pending(&in->gzip)) return 0;
  if (poll(&source, 1, 0) > 0) return 0;
  lua_pushinteger(L, source.fd);
  return 1;
}

static bool never_waits(const input *in) {
  struct stat about;
  return descriptor_of(in) < 0 || (fstat(descriptor_of(in), &about) == 0 && S_ISREG(about.st_mode));
}

// input:peek(most, may_wait) gives all that is unread and the number of its first line, without
// consuming it. It gives nothing if that is too long, or if it may not wait and might have to.
static int input_peek(lua_State *L) {
  input *in = check_input(L);
  scanner *s = &in->reader.scanner;
  span later;
  if (!lua_toboolean(L, 3) && !never_waits(in)) return 0;
  bool is_whole = scanner_peek_all(s, (size_t)luaL_checkinteger(L, 2), &later);
  check_reading(L);
  if (!is_whole) return 0;
  push_span(L, s->rest);
  lua_pushliteral(L, "\n");
  push_span(L, later);
  lua_concat(L, 3);
  lua_pushinteger(L, s->progress.line_number);
  return 2;
}

// Gives the next line that is not blank, without consuming anything.
static int input_peek_line(lua_State *L) {
  reader *r = &check_input(L)->reader;
  scanner_mark(&r->scanner);
  skip_blank_lines(&r->scanner, &r->symbols);
  span line = r->scanner.rest;
  scanner_rewind(&r->scanner);
  check_reading(L);
  return push_span(L, line);
}

// Gives the line number, and how many bytes of that line have been read.
static int input_place(lua_State *L) {
  const scanner *s = &check_input(L)->reader.scanner;
  lua_pushinteger(L, s->progress.line_number);
  lua_pushinteger(L, s->rest.at - s->line);
  return 2;
}

static const luaL_Reg input_methods[] = {
    {"pattern", input_pattern},
    {"done", input_done},
    {"word", input_word},
    {"number", input_number},
    {"numbers", input_numbers},
    {"line", input_line},
    {"peek_line", input_peek_line},
    {"peek", input_peek},
    {"place", input_place},
    {"raw_line", input_raw_line},
    {"raw_lines", input_raw_lines},
    {"exact_line", input_exact_line},
    {"awaited", input_awaited},
    {"close", input_close},
    {"append_lines", input_append_lines},
    {"__gc", input_close},
    {NULL, NULL},
};

static void check_schema(lua_State *L, int index, header_schema *schema) {
  int count = check_list(L, index, "a list of names");
  if (count > MAX_FIELDS) fail(L, "a header has at most %d fields", MAX_FIELDS);
  for (int i = 1; i <= count; i++, lua_pop(L, 1)) {
    lua_geti(L, index, i);
    header_add_field(schema, luaL_checkstring(L, -1));
  }
}

static void fill_metatable(lua_State *L) {
  engine_bind_methods(L, input_methods);
  engine_bind(L, board_input_methods);
}

// core.input(text or file or descriptor, name, symbols, header, steps_optional)
static int core_input(lua_State *L) {
  lua_settop(L, 5);
  mg_pool *pool = engine_pool(L);
  engine_pace(L, engine_of(L));
  input *in = lua_newuserdatauv(L, sizeof *in, USER_VALUES);
  in->tag = &input_tag;
  in->closed = false;
  in->before_read = engine_of(L)->before_read;
  in->stream = luaL_testudata(L, 1, LUA_FILEHANDLE);
  size_t length = 0;
  in->descriptor = lua_isinteger(L, 1) ? (int)lua_tointeger(L, 1) : -1;
  in->text.at = in->stream || in->descriptor >= 0 ? "" : luaL_checklstring(L, 1, &length);
  in->text.end = in->text.at + length;
  in->gzip = (gzip_source){.scanner = &in->reader.scanner, .read = read_source, .context = in};
  reader_start(&in->reader, pool, gzip_read, &in->gzip);
  in->reader.takes_shortcuts = engine_of(L)->reads_plain_text;
  engine_set_metatable(L, INPUT_TYPE, fill_metatable);
  for (int i = SOURCE_VALUE; i <= NAME_VALUE; i++) {
    lua_pushvalue(L, i);
    lua_setiuservalue(L, -2, i);
  }
  check_symbols(L, 3, &in->reader.symbols);
  check_schema(L, 4, &in->reader.schema);
  in->reader.schema.steps_optional = lua_toboolean(L, 5);
  return 1;
}

// False unless the table is a list of strings and nothing else.
static bool add_listed_rows(lua_State *L, int list, plain_board *board) {
  if (lua_getmetatable(L, list)) return false;
  for (lua_pushnil(L); lua_next(L, list); lua_pop(L, 1)) {
    bool is_next = lua_isinteger(L, -2) && lua_tointeger(L, -2) == board->rows + 1;
    if (!is_next || lua_type(L, -1) != LUA_TSTRING) return false;
    if (!plain_board_add_row(board, check_span(L, -1))) return false;
  }
  return board->rows > 0;
}

// core.plain_board(text or rows, symbols, into) gives `into`, or nothing if plain_board.h declines.
static int core_plain_board(lua_State *L) {
  int type = lua_type(L, 1);
  if (type != LUA_TSTRING && type != LUA_TTABLE) return 0;
  plain_board board;
  size_t length;
  const char *chars = luaL_optlstring(L, 2, "", &length);
  if (!plain_board_start(&board, (span){chars, chars + length})) return 0;
  bool is_plain = type == LUA_TSTRING ? plain_board_add_lines(&board, check_span(L, 1))
                                      : add_listed_rows(L, 1, &board);
  if (!is_plain) return 0;
  check_status(L, plain_board_to_grid(&board, engine_pool(L), &check_handle(L, 3)->grid));
  lua_settop(L, 3);
  return 1;
}

// Gives the exact integer that a text denotes, or nil and whether it was merely too large.
static int core_parse_integer(lua_State *L) {
  size_t length;
  const char *text = luaL_checklstring(L, 1, &length);
  int64_t value;
  number_status status = parse_integer((span){text, text + length}, &value);
  status == NUMBER_OK ? lua_pushinteger(L, value) : lua_pushnil(L);
  lua_pushboolean(L, status == NUMBER_TOO_LARGE);
  return 2;
}

const luaL_Reg input_functions[] = {{"input", core_input},
                                    {"plain_board", core_plain_board},
                                    {"parse_integer", core_parse_integer},
                                    {NULL, NULL}};
