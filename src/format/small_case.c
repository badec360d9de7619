#include "format/small_case.h"

#include <string.h>

enum { MOST_TEXT = MOST_TEXT_PIECES * TEXT_PIECE };

// ---- A new header ----

static void set_table(small_case *c, const symbols *set) {
  text_shape *shape = &c->shape;
  memset(c->digits, NO_SYMBOL, sizeof c->digits);
  for (int digit = 0; digit <= 9; digit++) c->digits['0' + digit] = (uint8_t)digit;
  shape->table = set->count ? set->by_byte : c->digits;
  shape->slice_count = 0;
  for (int start = 0; start < 16 * TABLE_SLICES; start += 16) {
    uint8_t common = NO_SYMBOL;
    for (int i = start; i < start + 16; i++) common &= shape->table[i];
    if (common != NO_SYMBOL) shape->slice_starts[shape->slice_count++] = (uint8_t)start;
  }
}

static uint32_t bit_of(size_t at) {
  return (uint32_t)1 << at % TEXT_PIECE;
}

// The separator is a space between digits, or else the '\r' of a line end.
static void set_masks(text_shape *shape, byte_rows rows, bool has_spaces) {
  size_t size = rows.rows * rows.pitch;
  shape->piece_count = (int)((size + TEXT_PIECE - 1) / TEXT_PIECE);
  shape->separator = has_spaces ? ' ' : '\r';
  memset(shape->pieces, 0, sizeof shape->pieces);
  for (size_t at = rows.pitch - 1; at < size; at += rows.pitch) {
    shape->pieces[at / TEXT_PIECE].line_ends |= bit_of(at);
    if (rows.pitch > rows.cols + 1)
      shape->pieces[(at - 1) / TEXT_PIECE].separators |= bit_of(at - 1);
  }
  for (int i = 0; i < shape->piece_count; i++, size -= TEXT_PIECE) {
    uint32_t rest =
        (size < TEXT_PIECE ? bit_of(size) - 1 : UINT32_MAX) & ~shape->pieces[i].line_ends;
    if (has_spaces) shape->pieces[i].separators = rest & 0xAAAAAAAA;
    shape->pieces[i].cells = rest & ~shape->pieces[i].separators;
  }
}

static void remember_header(small_case *c, const char *start, size_t length) {
  uint8_t mask[HEADER_ROOM] = {0};
  memset(mask, 0xFF, length);
  memcpy(c->header_mask, mask, HEADER_ROOM);
  memcpy(c->header_bytes, start, HEADER_ROOM);
  c->header_length = length;
}

// HEADER_ROOM bytes can be read at `start`. Gives false if no plain header is in them.
OUT_OF_LINE bool read_new_header(small_case *c, const char *start, mg_pool *pool,
                                 const symbols *set, const header_schema *schema) {
  if (!c->shape.table) set_table(c, set);
  c->header_length = 0;
  span rest = {start, start + HEADER_ROOM - 2};
  if (!take_plain_header(&rest, schema, &c->header)) return false;
  size_t rows = (size_t)c->header.rows, cols = (size_t)c->header.cols,
         ending = *rest.at == '\r' ? 2 : 1;
  if (rest.at[ending - 1] != '\n') return false;
  remember_header(c, start, (size_t)(rest.at - start) + ending);
  size_t length = set->count ? cols : 2 * cols - 1;
  c->rows = (byte_rows){NULL, rows, length, length + ending};
  bool fits = rows * cols <= MOST_SMALL_CELLS && rows * c->rows.pitch <= MOST_TEXT &&
              (set->count || ending == 1);
  c->layout = fits && pool->has_small_forms ? layout_find(pool, (int)rows, (int)cols) : NULL;
  pool->out_of_memory = false;
  if (!c->layout) return true;
  c->shape.plane_words = c->layout->small_words;
  set_masks(&c->shape, c->rows, set->count == 0);
  return true;
}

// ---- A case ----

static bool has_same_header(const small_case *c, const char *start) {
  word bytes[2];
  memcpy(bytes, start, HEADER_ROOM);
  word differing = ((bytes[0] ^ c->header_bytes[0]) & c->header_mask[0]) |
                   ((bytes[1] ^ c->header_bytes[1]) & c->header_mask[1]);
  return c->header_length > 0 && !differing;
}

// A small layout lasts as long as its pool, so the one that is remembered needs no reference.
bool read_small_case(small_case *last, scanner *s, const symbols *set, const header_schema *schema,
                     mg_grid *board) {
  bool is_on_header = !is_empty(s->rest);
  if (s->failed || board->is_large || (is_on_header && s->rest.at != s->line)) return false;
  const char *start = is_on_header ? s->line : s->buffer + s->progress.next;
  start += !is_on_header && s->progress.after_cr && *start == '\n';
  if (s->buffer + s->filled - start <= HEADER_ROOM + MOST_TEXT) return false;
  if (!has_same_header(last, start) && !read_new_header(last, start, s->pool, set, schema))
    return false;
  byte_rows rows = last->rows;
  rows.first = (const uint8_t *)start + last->header_length;
  if (!last->layout || !is_digit(rows.first[rows.rows * rows.pitch])) return false;
  int depth = s->pool->kernels->read_small(board->words, rows.first, &last->shape);
  if (depth < 0) return false;
  board->layout = last->layout;
  board->depth = depth;
  board->is_signed = false;
  board->wrap = MG_CLOSED;
  s->progress.line_number += !is_on_header;
  scanner_accept_lines(s, rows);
  return true;
}
