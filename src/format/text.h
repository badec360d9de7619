// Characters and numbers as people type them.
#ifndef MOONGRID_TEXT_H
#define MOONGRID_TEXT_H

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

enum { CHAR_ROOM = 5 };

// Writes UTF-8 and a final NUL, and gives the length.
int encode_char(char out[CHAR_ROOM], uint32_t c);

bool is_space(uint32_t c);
bool is_quote(uint32_t c);
void skip_spaces(span *text);
bool span_is(span text, const char *word);

// At most 40 bytes of a span, for "%.*s" in a message.
int shown_length(span text);

typedef enum { NUMBER_OK, NOT_A_NUMBER, NUMBER_NOT_WHOLE, NUMBER_TOO_LARGE } number_status;

// Reads all of `text` exactly: 12, -3, +7, 7.0, 1e9, 2.5E+03 or 10^18.
number_status parse_integer(span text, int64_t *value);

#endif
