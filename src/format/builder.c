#include "format/builder.h"

#include "grid/storage/cells.h"

void builder_start(builder *r, scanner *s, const symbols *set) {
  *r = (builder){.scanner = s, .symbols = set};
}

void builder_release(builder *r) {
  grid_release(&r->grid);
  pool_free(r->scanner->pool, r->cells);
  r->cells = NULL;
  r->room = 0;
}

void builder_begin_board(builder *r, int promised_rows, int promised_cols) {
  grid_release(&r->grid);
  r->promised_rows = promised_rows;
  r->promised_cols = r->cols = promised_cols;
  r->rows = 0;
  r->count = 0;
  r->folded_letters = 0;
}

static position this_line(const builder *r) {
  return (position){r->scanner->progress.line_number, 0};
}

static bool succeeded(builder *r, mg_status status) {
  return status == MG_OK || scanner_fail_status(r->scanner, status);
}

static bool reserve_cells(builder *r, size_t count) {
  if (count <= r->room) return true;
  if (count > MG_MAX_SIDE) return succeeded(r, MG_BAD_SIZE);
  size_t room = padded_cols(count < MG_MAX_SIDE / 2 ? 2 * count : MG_MAX_SIDE);
  int32_t *larger = pool_grow(r->scanner->pool, r->cells, room, sizeof *larger + 1);
  if (!larger) return succeeded(r, pool_status(r->scanner->pool));
  r->cells = larger;
  r->room = room;
  return true;
}

static const char *plural(int64_t count) {
  return count == 1 ? "" : "s";
}

static bool check_row(builder *r, size_t count) {
  if (r->rows == 0 && r->cols == 0) r->cols = (int)count;
  if (count != (size_t)r->cols) {
    position where = {this_line(r).line, 0};
    return scanner_fail(r->scanner, where, "row %d has %zu cell%s where %d %s expected, %s",
                        r->rows + 1, count, plural((int64_t)count), r->cols,
                        r->cols == 1 ? "was" : "were",
                        r->promised_cols ? "as the header says" : "as in the first row");
  }
  if (r->promised_rows == 0 || r->rows < r->promised_rows) return true;
  return scanner_fail(r->scanner, this_line(r), "the header promises %d row%s and there are more",
                      r->promised_rows, plural(r->promised_rows));
}

// Room doubles as rows arrive, so a header alone cannot make us allocate a huge board.
static bool make_room_for_row(builder *r) {
  enum { FIRST_ROOM = 256 };
  if (r->grid.frame && r->rows < r->grid.frame->rows) return true;
  if (!mg_size_allowed(r->rows + 1, r->cols)) return succeeded(r, MG_BAD_SIZE);
  int most = MG_MAX_CELLS / r->cols < MG_MAX_SIDE ? MG_MAX_CELLS / r->cols : MG_MAX_SIDE;
  if (r->promised_rows && r->promised_rows < most) most = r->promised_rows;
  int room = r->rows == 0 ? FIRST_ROOM : r->promised_rows ? most : 2 * r->rows;
  if (room > most) room = most;
  if (r->rows == 0)
    return succeeded(r, grid_start_sized(&r->grid, r->scanner->pool, room, r->cols));
  return succeeded(r, mg_crop(&r->grid, &r->grid, (mg_rect){0, 0, room, r->cols}));
}

bool builder_end_row(builder *r) {
  size_t count = r->count;
  r->count = 0;
  if (!check_row(r, count) || !make_room_for_row(r)) return false;
  grid_set_row(&r->grid, r->rows++, r->cells);
  return succeeded(r, pool_status(r->scanner->pool));
}

static bool push(builder *r, int32_t value) {
  if (!reserve_cells(r, r->count + 1)) return false;
  r->cells[r->count++] = value;
  return true;
}

static void note_folded(builder *r, uint32_t c, const char *at) {
  uint32_t letter = (c | 0x20) - 'a';
  if (!(r->folded_letters >> letter & 1)) {
    r->folded_letters |= 1U << letter;
    r->folded_count[letter] = 0;
    r->first_folded[letter] = scanner_position(r->scanner, at);
  }
  r->folded_count[letter]++;
}

static bool push_symbols(builder *r, span text) {
  while (!is_empty(text)) {
    const char *at = text.at;
    uint32_t c = take_char(&text);
    int value = symbols_find(r->symbols, c);
    if (value == NO_SYMBOL && r->symbols->folds_case && is_letter(c)) {
      value = symbols_find(r->symbols, c ^ 0x20);
      if (value != NO_SYMBOL) note_folded(r, c, at);
    }
    if (value == NO_SYMBOL) {
      char why[MESSAGE_ROOM];
      symbols_explain(r->symbols, c, why, sizeof why);
      return scanner_fail(r->scanner, scanner_position(r->scanner, at), "%s", why);
    }
    if (!push(r, value)) return false;
  }
  return true;
}

static bool fail_token(builder *r, span text, const char *why) {
  return scanner_fail(r->scanner, scanner_position(r->scanner, text.at), "'%.*s' %s",
                      shown_length(text), text.at, why);
}

static bool push_integer(builder *r, span text) {
  int64_t value;
  number_status status = parse_integer(text, &value);
  if (status == NOT_A_NUMBER || status == NUMBER_NOT_WHOLE) {
    return fail_token(r, text, "is not a whole number");
  }
  if (value < INT32_MIN || value > INT32_MAX) {
    return fail_token(r, text, "does not fit in a cell, which holds -2147483648 to 2147483647");
  }
  return push(r, (int32_t)value);
}

static size_t count_chars(span text) {
  size_t count = 0;
  for (; !is_empty(text); count++) take_char(&text);
  return count;
}

static bool fail_empty_cell(builder *r, const char *at) {
  return scanner_fail(r->scanner, scanner_position(r->scanner, at), "a cell is missing here");
}

bool builder_add_cell(builder *r, span text) {
  if (is_empty(text)) return fail_empty_cell(r, text.at);
  if (r->symbols->count == 0) return push_integer(r, text);
  return push_symbols(r, text) &&
         (count_chars(text) == 1 || fail_token(r, text, "is more than one cell"));
}

// What a line's tokens are like, which decides whether they are cells or rows.
typedef struct {
  size_t tokens, longest;
  bool quoted;
  uint32_t mark;
} line_survey;

static bool survey_line(builder *r, span text, line_survey *survey) {
  *survey = (line_survey){0};
  for (;;) {
    const char *at = text.at;
    gap before = take_gap(&text, r->symbols);
    if (is_empty(text)) return survey->tokens > 0 || fail_empty_cell(r, at);
    if (before.count > (survey->tokens > 0)) return fail_empty_cell(r, at);
    // "1,5;2,5" and "1,000 2,000" hold numbers with commas in them.
    if (survey->tokens > 1 && before.mark != survey->mark) {
      return scanner_fail(r->scanner, scanner_position(r->scanner, at),
                          "the cells of this row are parted in more than one way");
    }
    token t = take_token(&text, r->symbols, "");
    size_t length = count_chars(t.text);
    *survey = (line_survey){survey->tokens + 1, length > survey->longest ? length : survey->longest,
                            survey->quoted || t.quoted, before.mark};
  }
}

static bool tokens_are_rows(const builder *r, const line_survey *survey) {
  if (r->symbols->count == 0) return false;
  if (survey->tokens == 1) return true;
  if (survey->longest == 1) return r->promised_cols == 1 && r->rows == 0;
  return survey->longest == (size_t)r->promised_cols || survey->quoted ||
         (survey->mark && !r->symbols->numeric);
}

static bool add_tokens(builder *r, span text, bool as_rows) {
  for (take_gap(&text, r->symbols); !is_empty(text); take_gap(&text, r->symbols)) {
    span piece = take_token(&text, r->symbols, "").text;
    bool added = as_rows && !is_empty(piece) ? push_symbols(r, piece) && builder_end_row(r)
                                             : builder_add_cell(r, piece);
    if (!added) return false;
  }
  return as_rows || builder_end_row(r);
}

// ---- The usual rows, which need no survey ----

static uint8_t *row_bytes(const builder *r) {
  return (uint8_t *)(r->cells + r->room);
}

// Gives the bitwise or of the values. NO_SYMBOL has every bit set; so, rarely, have the values of a
// large set taken together, which then go the long way.
static uint8_t translate_symbols(const builder *r, uint8_t *out, byte_rows text) {
  return r->scanner->pool->kernels->translate(out, text, r->symbols->by_byte);
}

// The same for digits that are parted by spaces.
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

// There is room for the rows.
static bool add_rows_bytes(builder *r, const uint8_t *cells, int count, uint8_t bits_used) {
  grid_set_rows_bytes(&r->grid, r->rows, count, cells, bits_used);
  r->rows += count;
  return succeeded(r, pool_status(r->scanner->pool));
}

// ASCII symbols side by side. Gives false, with nothing done, for any other row.
static bool add_plain_symbols(builder *r, span text) {
  size_t count = (size_t)(text.end - text.at);
  if (count == 0 || count > r->room) return false;
  uint8_t bits_used =
      translate_symbols(r, row_bytes(r), (byte_rows){(const uint8_t *)text.at, 1, count, 0});
  if (bits_used != NO_SYMBOL && check_row(r, count) && make_room_for_row(r)) {
    add_rows_bytes(r, row_bytes(r), 1, bits_used);
  }
  return bits_used != NO_SYMBOL;
}

// The same for two or more short integers, parted by single spaces.
static bool add_plain_integers(builder *r, span text) {
  size_t count = 0;
  for (; count < r->room; text.at++) {
    bool negative = !is_empty(text) && *text.at == '-';
    text.at += negative;
    if (!take_short_number(&text, &r->cells[count])) return false;
    r->cells[count++] *= negative ? -1 : 1;
    if (is_empty(text) || *text.at != ' ') break;
  }
  if (!is_empty(text) || count < 2 || count == r->room) return false;
  r->count = count;
  builder_end_row(r);
  return true;
}

// Symbols side by side, or digits parted by spaces, make lines whose length the header gives. Takes
// as many as fit in `room` bytes, if all are such.
static bool add_expected_batch(builder *r, uint8_t *cells, size_t room) {
  bool spelt = r->symbols->count > 0;
  size_t cols = (size_t)r->cols;
  byte_rows text = {.cols = spelt ? cols : 2 * cols - 1,
                    .rows = (size_t)(r->promised_rows - r->rows)};
  if (text.rows * padded_cols(cols) > room) text.rows = room / padded_cols(cols);
  if (!scanner_peek_lines(r->scanner, &text) || !make_room_for_row(r)) return false;
  size_t free_rows = (size_t)(r->grid.frame->rows - r->rows);
  if (text.rows > free_rows) text.rows = free_rows;
  uint8_t bits_used = spelt ? translate_symbols(r, cells, text) : translate_digits(cells, text);
  if (bits_used == NO_SYMBOL) return false;
  scanner_accept_lines(r->scanner, text);
  return add_rows_bytes(r, cells, (int)text.rows, bits_used);
}

void builder_add_expected_lines(builder *r) {
  uint8_t batch[4096];
  size_t row_room = padded_cols((size_t)r->cols);
  bool is_long = row_room > sizeof batch;
  if (r->promised_cols == 0 || !reserve_cells(r, (size_t)r->cols)) return;
  for (bool more = true; more && r->rows < r->promised_rows;) {
    more = add_expected_batch(r, is_long ? row_bytes(r) : batch, is_long ? row_room : sizeof batch);
  }
}

bool builder_add_text(builder *r, span text) {
  if (r->symbols->count > 0 ? add_plain_symbols(r, text) : add_plain_integers(r, text)) {
    return !r->scanner->failed;
  }
  line_survey survey;
  if (!survey_line(r, text, &survey)) return false;
  skip_spaces(&text);
  bool lone_integer = r->symbols->count == 0 && survey.tokens == 1 && r->promised_cols == 0;
  if (lone_integer && survey.longest > 1 && text.at[0] == '0' && is_digit((uint32_t)text.at[1])) {
    return fail_token(r, text, "looks like digits side by side, but the cells are integers");
  }
  return add_tokens(r, text, tokens_are_rows(r, &survey));
}

bool builder_fail_missing(builder *r) {
  if (r->promised_rows == 0) return scanner_fail(r->scanner, this_line(r), "the board has no rows");
  return scanner_fail(r->scanner, this_line(r), "the header promises %d row%s and there %s %d",
                      r->promised_rows, plural(r->promised_rows), r->rows == 1 ? "is" : "are",
                      r->rows);
}

// A letter occurs in both cases if its value is on the board more often than it was folded.
static bool check_case(builder *r, uint32_t letter) {
  int value = symbols_find(r->symbols, 'A' + letter);
  if (value == NO_SYMBOL) value = symbols_find(r->symbols, 'a' + letter);
  frame *f = r->grid.frame;
  bitplane *cells = grid_compared(&r->grid, MG_EQ, (mg_value){.number = value});
  int64_t count = plane_count(f, cells, cells);
  plane_release(f, cells);
  if (!succeeded(r, pool_status(f->pool))) return false;
  return count == r->folded_count[letter] ||
         scanner_fail(r->scanner, r->first_folded[letter],
                      "'%c' and '%c' both occur, and may or may not be the same; use one case",
                      (int)('A' + letter), (int)('a' + letter));
}

bool builder_end_board(builder *r, mg_grid *board) {
  if (r->scanner->failed) return false;
  if (r->rows == 0 || r->rows < r->promised_rows) return builder_fail_missing(r);
  if (r->rows < mg_rows(&r->grid) &&
      !succeeded(r, mg_crop(&r->grid, &r->grid, (mg_rect){0, 0, r->rows, r->cols}))) {
    return false;
  }
  for (uint32_t left = r->folded_letters; left; left &= left - 1) {
    if (!check_case(r, (uint32_t)__builtin_ctz(left))) return false;
  }
  return succeeded(r, grid_commit(board, &r->grid));
}
