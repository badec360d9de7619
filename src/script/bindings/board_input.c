// The methods of an input that read boards. src/script/reading builds on them, and deals with the
// text at which they stop.
#include "format/line_kind.h"
#include "format/spaces.h"
#include "script/bindings/bindings.h"

// Pushes the fields that are parameters, as a table; or nil if the schema has none.
static void push_header_params(lua_State *L, const header *h, const header_schema *schema) {
  bool has_table = false;
  for (int i = 0; i < schema->count; i++) {
    if (schema->meanings[i] != 0 || !(h->given >> i & 1)) continue;
    if (!has_table) lua_newtable(L);
    has_table = true;
    lua_pushinteger(L, h->values[i]);
    lua_setfield(L, -2, schema->names[i]);
  }
  if (!has_table) lua_pushnil(L);
}

static int push_case(lua_State *L, const header *h, const header_schema *schema) {
  int steps = 0;
  while (steps < schema->count && schema->meanings[steps] != GIVES_STEPS) steps++;
  lua_pushboolean(L, true);
  h->given >> steps & 1 ? lua_pushinteger(L, h->values[steps]) : lua_pushnil(L);
  push_header_params(L, h, schema);
  return 3;
}

static void note_doubtful_edge(lua_State *L, const builder *b) {
  if (!b->has_doubtful_edge) return;
  engine_require(L, "script.runtime.errors");
  lua_getfield(L, -1, "note");
  lua_pushfstring(L, "the sheet has blank rows or columns at its edge, and is read as %dx%d",
                  b->rows, b->cols);
  lua_call(L, 1, 0);
  lua_pop(L, 1);
}

// input:case(board) reads into `board`, and gives true and the header's steps and parameters. It
// gives false at the end, and nil at a line of text.
static int input_case(lua_State *L) {
  reader *r = check_reader(L, 1);
  header h;
  bool found = reader_next_case(r, &h, &check_handle(L, 2)->grid);
  check_reading(L);
  if (found) note_doubtful_edge(L, &r->builder);
  if (found) return push_case(L, &h, &r->schema);
  r->at_text ? lua_pushnil(L) : lua_pushboolean(L, false);
  return 1;
}

// input:board(rows, cols, symbols), where a size of 0 is left to the picture. It gives nil at what
// may be pasted code.
static int input_board(lua_State *L) {
  reader *r = check_reader(L, 1);
  int rows = check_int(L, 2, "the number of rows", 0, MG_MAX_SIDE);
  int cols = check_int(L, 3, "the number of columns", 0, MG_MAX_SIDE);
  char named_separator = r->symbols.separators[2];
  check_symbols(L, 4, &r->symbols);
  r->symbols.separators[2] = named_separator;
  if (!reader_board(r, rows, cols, push_grid(L))) lua_pushnil(L);
  check_reading(L);
  note_doubtful_edge(L, &r->builder);
  return 1;
}

// input:set_empty(index) sets what a blank cell is read as; with nil, one is refused.
static int input_set_empty(lua_State *L) {
  check_reader(L, 1)->builder.empty_value = (int)luaL_optinteger(L, 2, NO_EMPTY_VALUE);
  return 0;
}

static int input_allow_levels(lua_State *L) {
  check_reader(L, 1)->has_levels = true;
  return 0;
}

// input:take_text() takes the rest of the current line, or else the next line. It gives the whole
// line, the index at which the unread part started, its number and its kind; or nothing at the end.
static int input_take_text(lua_State *L) {
  static const char *const kinds[] = {"row", "text", "text", "text", "note"};
  reader *r = check_reader(L, 1);
  scanner *s = &r->scanner;
  bool found = !is_empty(s->rest) || scanner_next_line(s);
  check_reading(L);
  if (!found) return 0;
  push_span(L, (span){s->line, s->rest.end});
  lua_pushinteger(L, s->rest.at - s->line + 1);
  lua_pushinteger(L, s->progress.line_number);
  lua_pushstring(L, kinds[kind_of_line(s->rest, &r->symbols)]);
  s->rest.at = s->rest.end;
  r->after_text = true;
  return 4;
}

// Skips blank lines, and gives whether the next starts with a square or a curly bracket.
static int input_at_list(lua_State *L) {
  reader *r = check_reader(L, 1);
  bool found = skip_blank_lines(&r->scanner, &r->symbols);
  check_reading(L);
  lua_pushboolean(
      L, found && is_syntax(&r->symbols, first_char(trimmed_start(r->scanner.rest)), "[{"));
  return 1;
}

// Gives whether a board has been read, the latest one's columns, and whether it had a header.
static int input_last_board(lua_State *L) {
  const reader *r = check_reader(L, 1);
  lua_pushboolean(L, r->cases > 0);
  lua_pushinteger(L, r->builder.cols);
  lua_pushboolean(L, r->had_header);
  return 3;
}

// ---- Boards from pieces of lines that have been taken ----

static lua_Integer integer_field(lua_State *L, const char *name) {
  lua_getfield(L, -1, name);
  lua_Integer value = lua_tointeger(L, -1);
  lua_pop(L, 1);
  return value;
}

// Pops a core.Piece, which its list keeps alive. The scanner then names its line in any failure.
static span pop_piece(lua_State *L, scanner *s) {
  luaL_checktype(L, -1, LUA_TTABLE);
  lua_Integer from = integer_field(L, "from"), to = integer_field(L, "to");
  s->progress.line_number = integer_field(L, "line");
  luaL_argcheck(L, lua_getfield(L, -1, "source") == LUA_TSTRING, 3, "a piece has no source");
  span line = check_span(L, -1);
  luaL_argcheck(L, from >= 1 && from <= to + 1 && to <= line.end - line.at, 3, "a bad piece");
  lua_pop(L, 2);
  s->line = line.at;
  return (span){line.at + from - 1, line.at + to};
}

static void set_fields(lua_State *L, int fields, scanner *s, const header_schema *schema,
                       header *h) {
  for (int i = 0; i < schema->count; i++) {
    if (lua_geti(L, fields, i + 1) == LUA_TNIL) {
      lua_pop(L, 1);
    } else {
      header_set(h, s, schema, i, pop_piece(L, s));
    }
  }
}

// A row is a piece of text, or a list of pieces that are cells. This pops it.
static void add_row(lua_State *L, builder *b) {
  lua_Integer cells = luaL_len(L, -1);
  if (cells == 0) {
    span text = pop_piece(L, b->scanner);
    has_space_symbol(b->symbols) ? add_spaced_rows(b, text) : builder_add_text(b, text);
    return;
  }
  for (lua_Integer i = 1; i <= cells && !b->scanner->failed; i++) {
    lua_geti(L, -1, i);
    builder_add_cell(b, pop_piece(L, b->scanner));
  }
  builder_end_row(b);
  lua_pop(L, 1);
}

static int measure_rows(lua_State *L, int rows, builder *b) {
  picture_width width = {0};
  for (lua_Integer i = 1; i <= luaL_len(L, rows); i++) {
    lua_geti(L, rows, i);
    if (luaL_len(L, -1) > 0) return 0;
    measure_spaced_rows(b, pop_piece(L, b->scanner), &width);
  }
  return columns_of(width);
}

// input:assemble(board, rows, fields [, height, width]) is `case` for a board whose rows and header
// fields are pieces. The input stays where it is.
static int input_assemble(lua_State *L) {
  enum { BOARD = 2, ROWS, FIELDS, HEIGHT, WIDTH };
  lua_settop(L, WIDTH);
  reader *r = check_reader(L, 1);
  mg_grid *board = &check_handle(L, BOARD)->grid;
  luaL_checktype(L, ROWS, LUA_TTABLE);
  luaL_checktype(L, FIELDS, LUA_TTABLE);
  scanner *s = &r->scanner;
  const char *line = s->line;
  int64_t line_number = s->progress.line_number;
  header h = {.rows = (int)lua_tointeger(L, HEIGHT), .cols = (int)lua_tointeger(L, WIDTH)};
  set_fields(L, FIELDS, s, &r->schema, &h);
  builder *b = &r->builder;
  builder_begin_board(b, h.rows, h.cols);
  if (h.cols == 0 && has_space_symbol(b->symbols)) {
    builder_begin_board(b, h.rows, measure_rows(L, ROWS, b));
  }
  for (lua_Integer i = 1; !s->failed && lua_geti(L, ROWS, i) == LUA_TTABLE; i++) add_row(L, b);
  builder_end_board(b, board);
  s->line = line;
  s->progress.line_number = line_number;
  check_reading(L);
  reader_count_case(r);
  return push_case(L, &h, &r->schema);
}

const luaL_Reg board_input_methods[] = {
    {"case", input_case},
    {"board", input_board},
    {"set_empty", input_set_empty},
    {"allow_levels", input_allow_levels},
    {"take_text", input_take_text},
    {"at_list", input_at_list},
    {"last_board", input_last_board},
    {"assemble", input_assemble},
    {NULL, NULL},
};
