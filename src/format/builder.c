#include "format/builder.h"

#include "grid/storage/cells.h"

void builder_start(builder *b, scanner *s, const symbols *set) {
  *b = (builder){.scanner = s, .symbols = set};
}

void builder_release(builder *b) {
  grid_release(&b->grid);
  pool_free(b->scanner->pool, b->cells);
  b->cells = NULL;
  b->room = 0;
}

void builder_begin_board(builder *b, int declared_rows, int declared_cols) {
  grid_release(&b->grid);
  b->declared_rows = declared_rows;
  b->declared_cols = b->cols = declared_cols;
  b->rows = 0;
  b->has_doubtful_edge = false;
  b->count = 0;
  b->folded_letters = 0;
}

static position this_line(const builder *b) {
  return (position){b->scanner->progress.line_number, 0};
}

static bool succeeded(builder *b, mg_status status) {
  return status == MG_OK || scanner_fail_status(b->scanner, status);
}

static bool reserve_cells(builder *b, size_t count) {
  if (count <= b->room) return true;
  if (count > MG_MAX_SIDE) return succeeded(b, MG_BAD_SIZE);
  size_t room = padded_cols(count < MG_MAX_SIDE / 2 ? 2 * count : MG_MAX_SIDE);
  int32_t *larger = pool_grow(b->scanner->pool, b->cells, room, sizeof *larger + 1);
  if (!larger) return succeeded(b, pool_status(b->scanner->pool));
  b->cells = larger;
  b->room = room;
  return true;
}

static const char *plural(int64_t count) {
  return count == 1 ? "" : "s";
}

static bool check_row(builder *b, size_t count) {
  if (b->rows == 0 && b->cols == 0) b->cols = (int)count;
  if (count != (size_t)b->cols) {
    position where = {this_line(b).line, 0};
    return scanner_fail(b->scanner, where, "row %d has %zu cell%s where %d %s expected, %s",
                        b->rows + 1, count, plural((int64_t)count), b->cols,
                        b->cols == 1 ? "was" : "were",
                        b->declared_cols ? "as the header says" : "as in the first row");
  }
  if (b->declared_rows == 0 || b->rows < b->declared_rows) return true;
  return scanner_fail(b->scanner, this_line(b), "the header promises %d row%s and there are more",
                      b->declared_rows, plural(b->declared_rows));
}

// Room doubles as rows arrive, so a header alone cannot make us allocate a huge board.
static bool make_room_for_row(builder *b) {
  enum { FIRST_ROOM = 256 };
  if (b->grid.layout && b->rows < b->grid.layout->rows) return true;
  if (!mg_size_allowed(b->rows + 1, b->cols)) return succeeded(b, MG_BAD_SIZE);
  int most = MG_MAX_CELLS / b->cols < MG_MAX_SIDE ? MG_MAX_CELLS / b->cols : MG_MAX_SIDE;
  if (b->declared_rows && b->declared_rows < most) most = b->declared_rows;
  int room = b->rows == 0 ? FIRST_ROOM : b->declared_rows ? most : 2 * b->rows;
  if (room > most) room = most;
  if (b->rows == 0)
    return succeeded(b, grid_start_sized(&b->grid, b->scanner->pool, room, b->cols));
  return succeeded(b, mg_crop(&b->grid, &b->grid, (mg_rect){0, 0, room, b->cols}));
}

bool builder_end_row(builder *b) {
  size_t count = b->count;
  b->count = 0;
  if (!check_row(b, count) || !make_room_for_row(b)) return false;
  grid_set_row(&b->grid, b->rows++, b->cells);
  return succeeded(b, pool_status(b->scanner->pool));
}

bool builder_add_value(builder *b, int32_t value) {
  if (!reserve_cells(b, b->count + 1)) return false;
  b->cells[b->count++] = value;
  return true;
}

static void note_folded(builder *b, uint32_t c, const char *at) {
  uint32_t letter = (c | 0x20) - 'a';
  if (!(b->folded_letters >> letter & 1)) {
    b->folded_letters |= 1U << letter;
    b->folded_count[letter] = 0;
    b->first_folded[letter] = scanner_position(b->scanner, at);
  }
  b->folded_count[letter]++;
}

bool builder_add_symbol(builder *b, span grapheme) {
  uint64_t key = grapheme_key(grapheme);
  int value = symbols_find(b->symbols, key);
  if (value == NO_SYMBOL) {
    value = symbols_find_folded(b->symbols, key);
    if (value != NO_SYMBOL) note_folded(b, (uint32_t)key, grapheme.at);
  }
  if (value != NO_SYMBOL) return builder_add_value(b, value);
  char why[MESSAGE_ROOM];
  symbols_explain(b->symbols, grapheme, why, sizeof why);
  return scanner_fail(b->scanner, scanner_position(b->scanner, grapheme.at), "%s", why);
}

static bool push_symbols(builder *b, span text) {
  while (!is_empty(text)) {
    if (!builder_add_symbol(b, take_grapheme(&text))) return false;
  }
  return true;
}

static bool fail_token(builder *b, span text, const char *why) {
  return scanner_fail(b->scanner, scanner_position(b->scanner, text.at), "'%.*s' %s",
                      shown_length(text), text.at, why);
}

static bool push_integer(builder *b, span text) {
  int64_t value;
  number_status status = parse_integer(text, &value);
  if (status == NOT_A_NUMBER || status == NUMBER_NOT_WHOLE) {
    return fail_token(b, text, "is not a whole number");
  }
  if (value < INT32_MIN || value > INT32_MAX) {
    return fail_token(b, text, "does not fit in a cell, which holds -2147483648 to 2147483647");
  }
  return builder_add_value(b, (int32_t)value);
}

static bool fail_empty_cell(builder *b, const char *at) {
  return scanner_fail(b->scanner, scanner_position(b->scanner, at), "a cell is missing here");
}

bool builder_add_cell(builder *b, span text) {
  text = trimmed(text);
  if (is_empty(text)) {
    return b->empty_value == NO_EMPTY_VALUE ? fail_empty_cell(b, text.at)
                                            : builder_add_value(b, b->empty_value);
  }
  if (b->symbols->count == 0) return push_integer(b, text);
  return push_symbols(b, text) &&
         (count_graphemes(text) == 1 ||
          fail_token(b, text,
                     "is more than one cell, in a row whose cells are separated; a space is a cell "
                     "only if the rule lists it among its symbols"));
}

// What a line's tokens are like, which decides whether they are cells or rows.
typedef struct {
  size_t tokens, longest;
  bool quoted;
  uint32_t mark;
} line_summary;

static bool summarise_line(builder *b, span text, line_summary *summary) {
  *summary = (line_summary){0};
  for (;;) {
    const char *at = text.at;
    gap before = take_gap(&text, b->symbols);
    if (is_empty(text)) return summary->tokens > 0 || fail_empty_cell(b, at);
    if (before.count > (summary->tokens > 0)) return fail_empty_cell(b, at);
    // "1,5;2,5" and "1,000 2,000" hold numbers with commas in them.
    if (summary->tokens > 1 && before.mark != summary->mark) {
      return scanner_fail(b->scanner, scanner_position(b->scanner, at),
                          "the cells of this row are separated in more than one way");
    }
    token t = take_token(&text, b->symbols);
    size_t length = count_graphemes(t.text);
    *summary =
        (line_summary){summary->tokens + 1, length > summary->longest ? length : summary->longest,
                       summary->quoted || t.quoted, before.mark};
  }
}

static bool tokens_are_rows(const builder *b, const line_summary *summary) {
  if (b->symbols->count == 0) return false;
  if (summary->tokens == 1) return true;
  if (summary->longest == 1) return b->declared_cols == 1 && b->rows == 0;
  return summary->longest == (size_t)b->declared_cols || summary->quoted ||
         (summary->mark && !b->symbols->numeric);
}

static bool add_tokens(builder *b, span text, bool as_rows) {
  for (take_gap(&text, b->symbols); !is_empty(text); take_gap(&text, b->symbols)) {
    span piece = take_token(&text, b->symbols).text;
    if (is_empty(piece)) return fail_empty_cell(b, piece.at);
    bool added =
        as_rows ? push_symbols(b, piece) && builder_end_row(b) : builder_add_cell(b, piece);
    if (!added) return false;
  }
  return as_rows || builder_end_row(b);
}

// ---- The usual rows, which need no line_summary ----

static uint8_t *row_bytes(const builder *b) {
  return (uint8_t *)(b->cells + b->room);
}

// Gives the bitwise or of the values, which is NO_SYMBOL (all bits set) if a byte is no symbol.
// Valid values of a large set can add up to that too; the caller then only takes the slower path.
static uint8_t translate_symbols(const builder *b, uint8_t *out, byte_rows text) {
  return b->scanner->pool->kernels->translate(out, text, b->symbols->by_byte);
}

// The same for digits that are separated by spaces.
static uint8_t translate_digits(uint8_t *out, byte_rows text) {
  size_t cols = (text.cols + 1) / 2;
  uint8_t bits_used = 0, wrong = 0;
  for (size_t row = 0; row < text.rows; row++, out += padded_cols(cols), text.first += text.pitch) {
    for (size_t i = 0; i < cols; i++) {
      bits_used |= out[i] = (uint8_t)(text.first[2 * i] - '0');
      wrong |= (out[i] > 9) | (i > 0 && text.first[2 * i - 1] != ' ');
    }
  }
  return wrong ? NO_SYMBOL : bits_used;
}

// The grid must already have room for the rows.
static bool add_rows_bytes(builder *b, const uint8_t *cells, int count, uint8_t bits_used) {
  grid_set_rows_bytes(&b->grid, b->rows, count, cells, bits_used);
  b->rows += count;
  return succeeded(b, pool_status(b->scanner->pool));
}

// Reads a row of ASCII symbols side by side. Gives false, with nothing done, for any other row.
static bool add_plain_symbols(builder *b, span text) {
  size_t count = (size_t)(text.end - text.at);
  if (count == 0 || count > b->room) return false;
  uint8_t bits_used =
      translate_symbols(b, row_bytes(b), (byte_rows){(const uint8_t *)text.at, 1, count, 0});
  if (bits_used != NO_SYMBOL && check_row(b, count) && make_room_for_row(b)) {
    add_rows_bytes(b, row_bytes(b), 1, bits_used);
  }
  return bits_used != NO_SYMBOL;
}

// The same for two or more short integers, separated by single spaces.
static bool add_plain_integers(builder *b, span text) {
  size_t count = 0;
  for (; count < b->room; text.at++) {
    bool negative = !is_empty(text) && *text.at == '-';
    text.at += negative;
    if (!take_short_number(&text, &b->cells[count])) return false;
    b->cells[count++] *= negative ? -1 : 1;
    if (is_empty(text) || *text.at != ' ') break;
  }
  if (!is_empty(text) || count < 2 || count == b->room) return false;
  b->count = count;
  builder_end_row(b);
  return true;
}

// For symbols side by side, or digits separated by spaces, the header gives the length of each
// line. Reads as many such lines as fit in `room` bytes. Gives false, with none read, if any of
// them is of another form.
static bool add_expected_batch(builder *b, uint8_t *cells, size_t room) {
  bool has_symbols = b->symbols->count > 0;
  size_t cols = (size_t)b->cols;
  byte_rows text = {.cols = has_symbols ? cols : 2 * cols - 1,
                    .rows = (size_t)(b->declared_rows - b->rows)};
  if (text.rows * padded_cols(cols) > room) text.rows = room / padded_cols(cols);
  if (!scanner_peek_lines(b->scanner, &text) || !make_room_for_row(b)) return false;
  size_t free_rows = (size_t)(b->grid.layout->rows - b->rows);
  if (text.rows > free_rows) text.rows = free_rows;
  uint8_t bits_used =
      has_symbols ? translate_symbols(b, cells, text) : translate_digits(cells, text);
  if (bits_used == NO_SYMBOL) return false;
  scanner_accept_lines(b->scanner, text);
  return add_rows_bytes(b, cells, (int)text.rows, bits_used);
}

void builder_add_expected_lines(builder *b) {
  uint8_t batch[4096];
  size_t row_room = padded_cols((size_t)b->cols);
  bool is_long = row_room > sizeof batch;
  if (b->declared_cols == 0 || !reserve_cells(b, (size_t)b->cols)) return;
  for (bool more = true; more && b->rows < b->declared_rows;) {
    more = add_expected_batch(b, is_long ? row_bytes(b) : batch, is_long ? row_room : sizeof batch);
  }
}

bool builder_add_text(builder *b, span text) {
  if (b->symbols->count > 0 ? add_plain_symbols(b, text) : add_plain_integers(b, text)) {
    return !b->scanner->failed;
  }
  line_summary summary;
  if (!summarise_line(b, text, &summary)) return false;
  skip_spaces(&text);
  bool lone_integer = b->symbols->count == 0 && summary.tokens == 1 && b->declared_cols == 0;
  if (lone_integer && summary.longest > 1 && text.at[0] == '0' && is_digit((uint32_t)text.at[1])) {
    return fail_token(b, text, "looks like digits side by side, but the cells are integers");
  }
  return add_tokens(b, text, tokens_are_rows(b, &summary));
}

bool builder_fail_missing(builder *b) {
  if (b->declared_rows == 0) return scanner_fail(b->scanner, this_line(b), "the board has no rows");
  return scanner_fail(b->scanner, this_line(b), "the header promises %d row%s and there %s %d",
                      b->declared_rows, plural(b->declared_rows), b->rows == 1 ? "is" : "are",
                      b->rows);
}

// Fails if a letter occurs in both cases, which it does if more cells hold its value than were
// folded.
static bool check_case(builder *b, uint32_t letter) {
  int value = symbols_find(b->symbols, 'A' + letter);
  if (value == NO_SYMBOL) value = symbols_find(b->symbols, 'a' + letter);
  mg_grid cells;
  grid_vacate(&cells);
  if (!succeeded(b, mg_compare(&cells, &b->grid, MG_EQ, (mg_value){.number = value}))) return false;
  int64_t count = mg_count(&cells);
  grid_release(&cells);
  return count == b->folded_count[letter] ||
         scanner_fail(b->scanner, b->first_folded[letter],
                      "'%c' and '%c' both occur, and may or may not be the same; use one case",
                      (int)('A' + letter), (int)('a' + letter));
}

bool builder_end_board(builder *b, mg_grid *board) {
  if (b->scanner->failed) return false;
  if (b->rows == 0 || b->rows < b->declared_rows) return builder_fail_missing(b);
  if (b->rows < mg_rows(&b->grid) &&
      !succeeded(b, mg_crop(&b->grid, &b->grid, (mg_rect){0, 0, b->rows, b->cols}))) {
    return false;
  }
  for (uint32_t left = b->folded_letters; left; left &= left - 1) {
    if (!check_case(b, (uint32_t)__builtin_ctz(left))) return false;
  }
  return succeeded(b, grid_commit(board, &b->grid));
}
