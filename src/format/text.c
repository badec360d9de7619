#include "format/text.h"

#include <string.h>

enum { MINUS_SIGN = 0x2212 };

static uint32_t windows_1252(unsigned char byte) {
  static const uint32_t quotes[] = {0x2018, 0x2019, 0x201C, 0x201D};
  return byte >= 0x91 && byte <= 0x94 ? quotes[byte - 0x91] : byte;
}

uint32_t take_wide_char(span *text) {
  const unsigned char *at = (const unsigned char *)text->at++;
  int extra = at[0] >= 0xF5 ? 0 : at[0] >= 0xF0 ? 3 : at[0] >= 0xE0 ? 2 : at[0] >= 0xC2 ? 1 : 0;
  if (extra == 0 || text->end - text->at < extra) return windows_1252(at[0]);
  uint32_t c = at[0] & (0x3FU >> extra);
  for (int i = 1; i <= extra; i++) {
    if ((at[i] & 0xC0) != 0x80) return windows_1252(at[0]);
    c = c << 6 | (at[i] & 0x3F);
  }
  if (c < 0x80) return windows_1252(at[0]);
  text->at += extra;
  return c;
}

bool is_utf8(span text) {
  while (!is_empty(text)) {
    const char *at = text.at;
    if (take_char(&text) >= 0x80 && text.at == at + 1) return false;
  }
  return true;
}

span trimmed(span text) {
  skip_spaces(&text);
  span kept = {text.at, text.at};
  while (!is_empty(text)) {
    if (!is_space(take_char(&text))) kept.end = text.at;
  }
  return kept;
}

bool has_byte(span text, char byte) {
  return !is_empty(text) && memchr(text.at, byte, (size_t)(text.end - text.at)) != NULL;
}

int encode_char(char out[CHAR_ROOM], uint32_t c) {
  static const unsigned char lead[] = {0, 0xC0, 0xE0, 0xF0};
  int extra = c < 0x80 ? 0 : c < 0x800 ? 1 : c < 0x10000 ? 2 : 3;
  out[extra + 1] = '\0';
  for (int i = extra; i > 0; i--, c >>= 6) out[i] = (char)(0x80 | (c & 0x3F));
  out[0] = (char)(lead[extra] | c);
  return extra + 1;
}

bool is_quote(uint32_t c) {
  return c == '"' || c == '\'' || c == 0x2018 || c == 0x2019 || c == 0x201C || c == 0x201D;
}

bool span_is(span text, const char *word) {
  size_t length = strlen(word);
  return (size_t)(text.end - text.at) == length && memcmp(text.at, word, length) == 0;
}

int shown_length(span text) {
  span rest = text;
  while (!is_empty(rest) && rest.at - text.at < 37) take_char(&rest);
  return (int)(rest.at - text.at);
}

static bool take_if(span *text, uint32_t c) {
  if (first_char(*text) != c) return false;
  take_char(text);
  return true;
}

static span take_digits(span *text) {
  span digits = {text->at, text->at};
  while (digits.end < text->end && is_digit((uint32_t)*digits.end)) digits.end++;
  text->at = digits.end;
  return digits;
}

// Saturates, so that any overflow is still seen at the end.
static uint64_t times_plus(uint64_t value, uint64_t factor, uint64_t addend) {
  bool overflow = __builtin_mul_overflow(value, factor, &value) ||
                  __builtin_add_overflow(value, addend, &value);
  return overflow ? UINT64_MAX : value;
}

static uint64_t append_digits(uint64_t value, span digits) {
  for (; !is_empty(digits); digits.at++)
    value = times_plus(value, 10, (uint64_t)(*digits.at - '0'));
  return value;
}

static uint64_t times_power(uint64_t value, uint64_t base, uint64_t exponent) {
  for (uint64_t i = 0; i < exponent && i < 64; i++) value = times_plus(value, base, 0);
  return value;
}

// What follows the whole part: a fraction, an exponent, or both.
static number_status parse_scaled(span text, uint64_t *value) {
  span fraction = take_if(&text, '.') ? take_digits(&text) : (span){text.at, text.at};
  bool has_exponent = take_if(&text, 'e') || take_if(&text, 'E');
  bool shrinks = has_exponent && !take_if(&text, '+') && take_if(&text, '-');
  span exponent_digits = take_digits(&text);
  if (!is_empty(text) || has_exponent == is_empty(exponent_digits)) return NOT_A_NUMBER;
  // "1.000" is a thousand in much of the world.
  if (!has_exponent && fraction.end - fraction.at == 3) return NUMBER_NOT_WHOLE;
  while (!is_empty(fraction) && fraction.end[-1] == '0') fraction.end--;
  uint64_t exponent = append_digits(0, exponent_digits);
  uint64_t places = (uint64_t)(fraction.end - fraction.at);
  if (places > exponent || (shrinks && exponent > 0)) return NUMBER_NOT_WHOLE;
  *value = times_power(append_digits(*value, fraction), 10, exponent - places);
  return NUMBER_OK;
}

// The usual number: a few digits and nothing else.
static bool parse_plain(span text, int64_t *value) {
  enum { SAFE_DIGITS = 18 };
  if (is_empty(text) || text.end - text.at > SAFE_DIGITS) return false;
  int64_t sum = 0;
  for (; !is_empty(text) && is_digit((uint32_t)*text.at); text.at++)
    sum = sum * 10 + (*text.at - '0');
  if (is_empty(text)) *value = sum;
  return is_empty(text);
}

number_status parse_integer(span text, int64_t *value) {
  if (parse_plain(text, value)) return NUMBER_OK;
  bool negative = !take_if(&text, '+') && (take_if(&text, '-') || take_if(&text, MINUS_SIGN));
  span whole = take_digits(&text);
  if (is_empty(whole)) return NOT_A_NUMBER;
  uint64_t magnitude = append_digits(0, whole);
  if (take_if(&text, '^')) {
    span exponent = take_digits(&text);
    if (is_empty(exponent) || !is_empty(text)) return NOT_A_NUMBER;
    magnitude = times_power(1, magnitude, append_digits(0, exponent));
  } else if (!is_empty(text)) {
    number_status status = parse_scaled(text, &magnitude);
    if (status != NUMBER_OK) return status;
  }
  if (magnitude > INT64_MAX) {
    *value = negative ? -INT64_MAX : INT64_MAX;
    return NUMBER_TOO_LARGE;
  }
  *value = negative ? -(int64_t)magnitude : (int64_t)magnitude;
  return NUMBER_OK;
}
