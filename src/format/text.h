// Characters and numbers as people type them.
#ifndef MOONGRID_FORMAT_TEXT_H
#define MOONGRID_FORMAT_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
  const char *at, *end;
} span;

static inline bool is_empty(span text) {
  return text.at >= text.end;
}

static inline bool is_digit(uint32_t c) {
  return c >= '0' && c <= '9';
}

static inline bool is_letter(uint32_t c) {
  return (c | 0x20) >= 'a' && (c | 0x20) <= 'z';
}

uint32_t take_wide_char(span *text);

// Takes one character, or gives 0 at the end. A byte that is not UTF-8 is read as Windows-1252.
static inline uint32_t take_char(span *text) {
  if (is_empty(*text)) return 0;
  return (unsigned char)*text->at < 0x80 ? (uint32_t)*text->at++ : take_wide_char(text);
}

static inline uint32_t first_char(span text) {
  return take_char(&text);
}

bool is_utf8(span text);

enum { CHAR_ROOM = 5 };

// Writes UTF-8 and a final NUL, and gives the length.
int encode_char(char out[CHAR_ROOM], uint32_t c);

// Includes what web pages and concatenated files leave behind: no-break and zero-width spaces,
// byte-order marks, and the end-of-file mark of DOS.
static inline bool is_space(uint32_t c) {
  if (c < 0x80) return c <= ' ' && (c == ' ' || c == '\t' || c == '\v' || c == '\f' || c == 0x1A);
  return c == 0xA0 || (c >= 0x2000 && c <= 0x200B) || c == 0x202F || c == 0x3000 || c == 0xFEFF;
}

static inline void skip_spaces(span *text) {
  for (span rest = *text; is_space(take_char(&rest));) *text = rest;
}

static inline span trimmed_start(span text) {
  skip_spaces(&text);
  return text;
}

span trimmed(span text);

bool has_byte(span text, char byte);

// Takes up to 9 ASCII digits, which always fit a cell. False, with nothing taken, if there is none.
static inline bool take_short_number(span *text, int32_t *value) {
  const char *start = text->at, *end = text->end - start > 9 ? start + 9 : text->end;
  for (*value = 0; text->at < end && is_digit((uint32_t)*text->at); text->at++) {
    *value = *value * 10 + (*text->at - '0');
  }
  return text->at > start;
}

bool is_quote(uint32_t c);
bool span_is(span text, const char *word);

// At most 40 bytes of a span, for "%.*s" in a message.
int shown_length(span text);

typedef enum { NUMBER_OK, NOT_A_NUMBER, NUMBER_NOT_WHOLE, NUMBER_TOO_LARGE } number_status;

// Reads all of `text` exactly: 12, -3, +7, 7.0, 1e9, 2.5E+03 or 10^18.
number_status parse_integer(span text, int64_t *value);

#endif
