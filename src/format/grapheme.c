#include "format/grapheme.h"

#include <utf8proc.h>

enum { TEXT_SELECTOR = 0xFE0E, EMOJI_SELECTOR = 0xFE0F, MOST_CODE_POINTS = 32 };

span take_grapheme(span *text) {
  const char *start = text->at;
  uint32_t previous = take_char(text);
  utf8proc_int32_t state = 0;
  for (span rest = *text; !is_empty(rest) && (unsigned char)*rest.at >= 0x80; *text = rest) {
    uint32_t next = take_char(&rest);
    if (utf8proc_grapheme_break_stateful((int32_t)previous, (int32_t)next, &state)) break;
    previous = next;
  }
  return (span){start, text->at};
}

size_t count_graphemes(span text) {
  size_t count = 0;
  for (; !is_empty(text); count++) take_grapheme(&text);
  return count;
}

uint64_t grapheme_key(span grapheme) {
  utf8proc_int32_t points[MOST_CODE_POINTS] = {(int32_t)take_char(&grapheme)};
  utf8proc_ssize_t count = 1;
  while (!is_empty(grapheme) && count < MOST_CODE_POINTS) {
    uint32_t c = take_char(&grapheme);
    if (c != TEXT_SELECTOR && c != EMOJI_SELECTOR) points[count++] = (int32_t)c;
  }
  if (count > 1) count = utf8proc_normalize_utf32(points, count, UTF8PROC_COMPOSE);
  if (count == 1) return (uint64_t)points[0];
  uint64_t hash = 0xCBF29CE484222325;  // FNV-1a
  for (int i = 0; i < count; i++) hash = (hash ^ (uint64_t)points[i]) * 0x100000001B3;
  return hash | 1ULL << 63;
}
