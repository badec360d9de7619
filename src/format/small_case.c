#include "format/small_case.h"

#include <string.h>

#include "grid/storage/cells.h"

// Rows are copied in whole pieces, which may reach beyond them.
enum { PIECE = 16, ROOM = 2 * MOST_SMALL_CELLS + 2 * PIECE };

typedef uint16_t digit_pairs __attribute__((vector_size(PIECE)));
typedef uint8_t digit_values __attribute__((vector_size(PIECE / 2)));

// Puts the rows one after the other, each `step` bytes on. False unless each ends as `ending` does.
INLINE bool gather_rows(uint8_t *out, size_t step, byte_rows text, const char *ending) {
  size_t last = text.pitch - 1 - text.cols;
  uint8_t differing = 0, first_byte = (uint8_t)ending[0];
  for (size_t row = 0; row < text.rows; row++, out += step, text.first += text.pitch) {
    memcpy(out, text.first, PIECE);
    for (size_t i = PIECE; i < text.cols; i += PIECE, plane_by_plane()) memcpy(out + i, text.first + i, PIECE);
    differing |= (text.first[text.cols] ^ first_byte) | (text.first[text.cols + last] ^ '\n');
    if (step > text.cols) out[text.cols] = ' ';
  }
  return !differing;
}

INLINE uint16_t union_of_pairs(digit_pairs pairs) {
  word all = ((word_pair)pairs)[0] | ((word_pair)pairs)[1];
  all |= all >> 32;
  return (uint16_t)(all | all >> 16);
}

// From digits that are each followed by a space. Gives the bitwise or of the values, or NO_SYMBOL.
INLINE uint8_t read_digits(uint8_t *cells, uint8_t *text, size_t count) {
  static const char padding[PIECE] = {'0', ' ', '0', ' ', '0', ' ', '0', ' ', '0', ' ', '0', ' ', '0', ' ', '0', ' '};
  digit_pairs zeros, used = {0}, beyond = {0};
  memcpy(&zeros, padding, PIECE);
  memcpy(text + 2 * count, padding, PIECE);
  for (size_t done = 0; done < count; done += PIECE / 2) {
    digit_pairs pairs;
    memcpy(&pairs, text + 2 * done, PIECE);
    pairs -= zeros;
    used |= pairs;
    beyond |= pairs + (16 - 10);
    digit_values values = __builtin_convertvector(pairs, digit_values);
    memcpy(cells + done, &values, sizeof values);
  }
  return union_of_pairs(used | beyond) < 16 ? (uint8_t)union_of_pairs(used) : NO_SYMBOL;
}

// Gives false, with nothing done, unless every cell is a symbol or a digit.
INLINE bool read_cells(const symbols *set, layout *l, byte_rows text, const char *ending, mg_grid *board) {
  uint8_t gathered[ROOM], cells[MOST_SMALL_CELLS], bits_used = NO_SYMBOL;
  if (set->count == 0) {
    if (gather_rows(gathered, text.cols + 1, text, ending)) bits_used = read_digits(cells, gathered, cell_count(l));
  } else if (gather_rows(gathered, text.cols, text, ending)) {
    bits_used = l->kernels->translate(cells, (byte_rows){gathered, 1, cell_count(l), 0}, set->by_byte);
  }
  if (bits_used == NO_SYMBOL) return false;
  grid_release(board);
  small_grid_start_bytes(board, l, cells, bits_used);
  return true;
}

// NULL if the grid would not be small.
INLINE layout *find_layout(mg_pool *pool, const mg_grid *board, const header *h) {
  layout *l = board->layout;
  if (!l || l->rows != h->rows || l->cols != h->cols) {
    if (h->rows * h->cols > MOST_SMALL_CELLS) return NULL;
    l = layout_find(pool, h->rows, h->cols);
    pool->out_of_memory = false;
  }
  return l && l->small_words ? l : NULL;
}

bool read_small_case(scanner *s, const symbols *set, const header_schema *schema, header *h, mg_grid *board) {
  bool is_on_header = !is_empty(s->rest);
  if (s->failed || (is_on_header && s->rest.at != s->line)) return false;
  span rest = {is_on_header ? s->line : s->buffer + s->progress.next, s->buffer + s->filled};
  if (!is_on_header && s->progress.after_cr && *rest.at == '\n') rest.at++;
  if (!take_plain_header(&rest, schema, h)) return false;
  const char *ending = rest.at;
  size_t ending_length = ending[0] == '\r' ? 2 : 1, length = (size_t)(set->count ? h->cols : 2 * h->cols - 1);
  byte_rows text = {(const uint8_t *)ending + ending_length, (size_t)h->rows, length, length + ending_length};
  size_t size = ending_length + text.rows * text.pitch;
  if (size + PIECE > (size_t)(rest.end - ending) || ending[ending_length - 1] != '\n') return false;
  if (!is_digit((uint32_t)ending[size])) return false;
  layout *l = find_layout(s->pool, board, h);
  if (!l || !read_cells(set, l, text, ending, board)) return false;
  s->progress.line_number += !is_on_header;
  scanner_accept_lines(s, text);
  return true;
}
