#include "script/bindings/pictures.h"

#include "format/grapheme.h"
#include "grid/rewrite/sources.h"

typedef struct {
  lua_State *L;
  const legend *symbols;
  int kept;  // the stack index of a list of the values that it points into
  int class_count;
  span *letters;     // of each class
  int pair;          // the one being read, from 1
  const char *side;  // "before" or "after"; NULL while the classes are read
} picture_reader;

typedef struct {
  int rows, cols, count;
  mg_picture_cell cells[MG_MAX_PICTURE_CELLS];
} picture;

// Pops a value, and keeps it from the collector.
static void keep(const picture_reader *r) {
  lua_rawseti(r->L, r->kept, (lua_Integer)lua_rawlen(r->L, r->kept) + 1);
}

static void *new_buffer(const picture_reader *r, int count, size_t size) {
  void *buffer = push_buffer(r->L, (size_t)count, size);
  keep(r);
  return buffer;
}

static span string_at(lua_State *L, int index) {
  size_t length;
  const char *text = lua_tolstring(L, index, &length);
  return (span){text, text + length};
}

static const char *push_text(lua_State *L, span text) {
  return lua_pushlstring(L, text.at, (size_t)(text.end - text.at));
}

// Like `fail`, and says which picture is at fault.
_Noreturn static void fail_here(const picture_reader *r, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const char *problem = lua_pushvfstring(r->L, format, arguments);
  va_end(arguments);
  if (!r->side) fail(r->L, "classes: %s", problem);
  fail(r->L, "the %s picture of pair %d: %s", r->side, r->pair, problem);
}

// ---- Characters ----

static bool is_char(span text, char c) {
  return text.end - text.at == 1 && *text.at == c;
}

static bool find_symbol(const legend *symbols, span character, int32_t *value) {
  uint64_t key = grapheme_key(character);
  span rest = {symbols->chars, symbols->chars + strlen(symbols->chars)};
  for (int i = 0; !is_empty(rest); i++) {
    if (grapheme_key(take_grapheme(&rest)) != key) continue;
    *value = symbols->values ? symbols->values[i] : i;
    return true;
  }
  if (key < '0' || key > '9') return false;
  *value = (int32_t)key - '0';
  return true;
}

static int32_t check_symbol(const picture_reader *r, span character) {
  int32_t value;
  if (find_symbol(r->symbols, character, &value)) return value;
  const char *shown = push_text(r->L, character), *chars = r->symbols->chars;
  if (!*chars) fail_here(r, "'%s' is no digit, and there are no symbols", shown);
  fail_here(r, "'%s' is not among the symbols '%s'", shown, chars);
}

static mg_picture_cell read_character(const picture_reader *r, span character) {
  if (is_char(character, '?')) return (mg_picture_cell){MG_ANY_CELL, 0};
  for (int i = 0; i < r->class_count; i++) {
    if (grapheme_key(r->letters[i]) == grapheme_key(character))
      return (mg_picture_cell){MG_CLASS_CELL, i};
  }
  return (mg_picture_cell){MG_VALUE_CELL, check_symbol(r, character)};
}

// The character on top of the stack.
static span check_character(const picture_reader *r) {
  if (lua_type(r->L, -1) != LUA_TSTRING)
    fail_here(r, "expected a character, got a %s", luaL_typename(r->L, -1));
  span text = string_at(r->L, -1);
  if (count_graphemes(text) != 1) fail_here(r, "'%s' is not one character", text.at);
  return text;
}

// ---- Classes ----

// The members are on top, as a string of symbols or as a list of values and symbols.
static mg_class read_members(const picture_reader *r, bool is_inverted) {
  lua_State *L = r->L;
  bool is_text = lua_type(L, -1) == LUA_TSTRING;
  span text = is_text ? string_at(L, -1) : (span){0};
  if (is_char(text, '?')) return (mg_class){.is_inverted = !is_inverted};
  int count = is_text ? (int)count_graphemes(text)
                      : check_list(L, -1, "a class: a string of symbols, or a list of values");
  int32_t *values = new_buffer(r, count, sizeof *values);
  for (int i = 0; is_text && i < count; i++) values[i] = check_symbol(r, take_grapheme(&text));
  for (int i = 0; !is_text && i < count; i++, lua_pop(L, 1)) {
    bool is_symbol = lua_geti(L, -1, i + 1) == LUA_TSTRING;
    values[i] = is_symbol ? check_symbol(r, check_character(r)) : check_cell_value(L, -1);
  }
  return (mg_class){values, count, is_inverted};
}

// The class is on top.
static mg_class read_class(const picture_reader *r) {
  lua_State *L = r->L;
  int top = lua_gettop(L);
  bool is_inverted = lua_istable(L, top) && lua_getfield(L, top, "except") != LUA_TNIL;
  if (is_inverted) check_options(L, top, (const char *const[]){"except", NULL});
  lua_settop(L, top + is_inverted);
  mg_class class = read_members(r, is_inverted);
  lua_settop(L, top);
  return class;
}

static const mg_class *read_classes(picture_reader *r, int index) {
  lua_State *L = r->L;
  if (!lua_istable(L, index)) fail_type(L, index, "a table of classes, such as { x = \"ab\" }");
  int count = 0;
  for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1)) count++;
  mg_class *classes = new_buffer(r, count, sizeof *classes);
  r->letters = new_buffer(r, count, sizeof *r->letters);
  for (lua_pushnil(L); r->class_count < count && lua_next(L, index); r->class_count++) {
    classes[r->class_count] = read_class(r);
    lua_pop(L, 1);
    span letter = r->letters[r->class_count] = check_character(r);
    int32_t value;
    if (is_char(letter, '?') || is_space(first_char(letter)) ||
        find_symbol(r->symbols, letter, &value)) {
      fail_here(r, "'%s' has a meaning already, so it cannot name a class", letter.at);
    }
    lua_pushvalue(L, -1);
    keep(r);
  }
  return classes;
}

// ---- Pictures ----

static void add_cell(const picture_reader *r, picture *p, mg_picture_cell cell) {
  if (p->count == MG_MAX_PICTURE_CELLS) fail_here(r, "it has over %d cells", MG_MAX_PICTURE_CELLS);
  p->cells[p->count++] = cell;
}

// A row of no cells is left out.
static void end_row(const picture_reader *r, picture *p) {
  int count = p->count - p->rows * p->cols;
  if (count == 0) return;
  if (p->rows == 0) p->cols = count;
  p->rows++;
  if (count != p->cols)
    fail_here(r, "row %d has %d cells, and row 1 has %d", p->rows, count, p->cols);
}

// Spaces are ignored unless the space is a symbol. But "10 0" must not pass for three cells.
static void read_line(const picture_reader *r, picture *p, span line) {
  bool has_space_symbol = strchr(r->symbols->chars, ' '), has_gap = false, has_number = false;
  if (!has_space_symbol) line = trimmed(line);
  for (uint32_t previous = 0; !is_empty(line);) {
    span character = take_grapheme(&line);
    uint32_t c = first_char(character);
    has_number |= is_digit(previous) && is_digit(c);
    previous = c;
    if (!has_space_symbol && is_space(c)) {
      has_gap = true;
    } else if (c != '\r') {
      add_cell(r, p, read_character(r, character));
    }
  }
  if (has_gap && has_number)
    fail_here(r, "in text each digit is a cell; write larger numbers as in { { 10, 0 } }");
  end_row(r, p);
}

// The text is on top. Lines may be indented, but the space in "@ " was surely meant as a cell.
static void read_text(const picture_reader *r, picture *p) {
  static const char space[] = " ";
  span text = string_at(r->L, -1);
  bool has_outer_space = !is_empty(text) && (*text.at == ' ' || text.end[-1] == ' ');
  if (has_outer_space && !strchr(text.at, '\n')) check_symbol(r, (span){space, space + 1});
  while (!is_empty(text)) {
    const char *end = memchr(text.at, '\n', (size_t)(text.end - text.at));
    read_line(r, p, (span){text.at, end ? end : text.end});
    text.at = end ? end + 1 : text.end;
  }
}

// The list is on top.
static void read_cells(const picture_reader *r, picture *p) {
  lua_State *L = r->L;
  for (int i = 1, count = check_list(L, -1, "a row of a picture"); i <= count; i++, lua_pop(L, 1)) {
    bool is_character = lua_geti(L, -1, i) == LUA_TSTRING;
    add_cell(r, p,
             is_character ? read_character(r, check_character(r))
                          : (mg_picture_cell){MG_VALUE_CELL, check_cell_value(L, -1)});
  }
  end_row(r, p);
}

// The picture is on top.
static void read_rows(const picture_reader *r, picture *p) {
  lua_State *L = r->L;
  for (int i = 1, count = check_list(L, -1, "a picture"); i <= count; i++, lua_pop(L, 1)) {
    int type = lua_geti(L, -1, i);
    if (type == LUA_TNUMBER) fail_here(r, "expected a list of rows, such as { { 1, 0 } }");
    type == LUA_TSTRING ? read_text(r, p) : read_cells(r, p);
  }
}

// Reads one side of the pair that is on top.
static const mg_picture_cell *read_picture(picture_reader *r, bool is_after, picture *p) {
  r->side = is_after ? "after" : "before";
  p->rows = p->cols = p->count = 0;
  lua_geti(r->L, -1, 1 + is_after) == LUA_TSTRING ? read_text(r, p) : read_rows(r, p);
  lua_pop(r->L, 1);
  if (p->count == 0) fail_here(r, "it has no cells");
  size_t size = sizeof *p->cells;
  return memcpy(new_buffer(r, p->count, size), p->cells, (size_t)p->count * size);
}

// ---- Pairs ----

static void check_written(const picture_reader *r, const mg_picture_pair *pair,
                          mg_picture_cell cell) {
  if (cell.kind == MG_VALUE_CELL && r->symbols->is_for_mask && cell.value != 0 && cell.value != 1)
    fail_here(r, "a mask cannot hold %d", (int)cell.value);
  if (cell.kind == MG_CLASS_CELL && first_cell_like(pair, cell) == NO_SOURCE)
    fail_here(r, "the class '%s' is not in the before picture", r->letters[cell.value].at);
}

// The pair is on top.
static mg_picture_pair read_pair(picture_reader *r) {
  int count = check_list(r->L, -1, "a pair of pictures, such as { \"10\", \"01\" }");
  if (count != 2)
    fail(r->L, "pair %d must be two pictures, before and after, and has %d", r->pair, count);
  picture p;
  const mg_picture_cell *before = read_picture(r, false, &p);
  mg_picture_pair pair = {p.rows, p.cols, before, NULL};
  pair.after = read_picture(r, true, &p);
  if (p.rows != pair.rows || p.cols != pair.cols)
    fail_here(r, "it is %dx%d, and the before picture %dx%d", p.rows, p.cols, pair.rows, pair.cols);
  for (int i = 0; i < p.count; i++) check_written(r, &pair, pair.after[i]);
  return pair;
}

const mg_picture_pair *check_picture_pairs(lua_State *L, int index, int classes,
                                           const legend *symbols, mg_rewrite_options *into,
                                           int *count) {
  luaL_checkstack(L, LUA_MINSTACK, NULL);
  lua_newtable(L);
  span no_letters = {0};
  picture_reader r = {L, symbols, .kept = lua_gettop(L), .letters = &no_letters};
  into->classes = classes ? read_classes(&r, classes) : NULL;
  into->class_count = r.class_count;
  *count = check_list(L, index, "a list of pairs of pictures, such as { { \"10\", \"01\" } }");
  bool is_one_pair = *count > 0 && lua_geti(L, index, 1) == LUA_TSTRING;
  if (is_one_pair) *count = 1;
  mg_picture_pair *pairs = new_buffer(&r, *count, sizeof *pairs);
  for (r.pair = 1; r.pair <= *count; r.pair++, lua_pop(L, 1)) {
    is_one_pair ? lua_pushvalue(L, index) : (void)lua_geti(L, index, r.pair);
    pairs[r.pair - 1] = read_pair(&r);
  }
  return pairs;
}
