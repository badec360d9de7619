#include "format/scanner.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { CHUNK = 16 << 10, DIRECT_CHUNK = 4 * CHUNK, MOST_SKIPPED_BYTES = 8 * MAX_LINE_BYTES };

void scanner_start(scanner *s, mg_pool *pool, byte_source *read, void *context) {
  *s = (scanner){.pool = pool, .read = read, .context = context};
}

void scanner_release(scanner *s) {
  pool_free(s->pool, s->buffer);
  s->buffer = NULL;
}

bool scanner_fail(scanner *s, position where, const char *format, ...) {
  if (s->failed) return false;
  s->failed = true;
  s->failed_at = where;
  va_list arguments;
  va_start(arguments, format);
  (void)vsnprintf(s->message, sizeof s->message, format, arguments);
  va_end(arguments);
  return false;
}

bool scanner_fail_status(scanner *s, mg_status status) {
  if (!s->failed) s->out_of_memory = status == MG_NO_MEMORY;
  return scanner_fail(s, (position){s->progress.line_number, 0}, "%s", mg_status_text(status));
}

position scanner_position(const scanner *s, const char *at) {
  position where = {s->progress.line_number, 1};
  for (span before = {s->line, at}; !is_empty(before); where.column++) take_char(&before);
  return where;
}

static position next_line_position(const scanner *s) {
  return (position){s->progress.line_number + 1, 0};
}

// Drops the text that is done with, and makes room for `count` more bytes once they are decoded.
// UTF-16 grows by half at most when it becomes UTF-8.
static bool make_room(scanner *s, size_t count) {
  size_t done = s->marked ? s->mark_line : s->progress.next;
  if (s->buffer) memmove(s->buffer, s->buffer + done, s->filled - done + 1);
  s->filled -= done;
  s->progress.next -= done;
  if (s->marked) {
    s->mark_line -= done, s->mark_at -= done, s->mark_end -= done;
    s->mark_progress.next -= done;
  }
  if (s->buffer && s->filled + 2 * count < s->room) return true;
  size_t room = s->room + s->room / 2 + 2 * count + 1;
  char *larger = pool_grow(s->pool, s->buffer, room, 1);
  if (!larger) {
    scanner_fail_status(s, pool_status(s->pool));
    return false;
  }
  s->buffer = larger;
  s->room = room;
  return true;
}

// Text without a byte-order mark is taken for UTF-16 if it opens with an ASCII character and a zero
// byte.
static encoding detect_encoding(const unsigned char *bytes, size_t count) {
  if (count < 2) return UTF_8;
  if ((bytes[0] == 0xFF && bytes[1] == 0xFE) || (bytes[0] && !bytes[1])) return UTF_16_LITTLE;
  if ((bytes[0] == 0xFE && bytes[1] == 0xFF) || (!bytes[0] && bytes[1])) return UTF_16_BIG;
  return UTF_8;
}

static uint32_t unit_at(const scanner *s, const unsigned char *bytes) {
  return s->encoding == UTF_16_BIG ? bytes[0] << 8 | bytes[1] : bytes[1] << 8 | bytes[0];
}

// Appends what it can to the buffer, and gives the number of bytes used.
static size_t decode(scanner *s, const unsigned char *bytes, size_t count) {
  if (s->encoding == UTF_8) {
    memcpy(s->buffer + s->filled, bytes, count);
    s->filled += count;
    return count;
  }
  size_t used = 0;
  while (count - used >= 2) {
    uint32_t c = unit_at(s, bytes + used);
    bool paired = c >= 0xD800 && c < 0xDC00;
    if (paired && count - used < 4) break;
    if (paired) c = 0x10000 + ((c & 0x3FF) << 10 | (unit_at(s, bytes + used + 2) & 0x3FF));
    used += paired ? 4 : 2;
    s->filled += (size_t)encode_char(s->buffer + s->filled, c);
  }
  return used;
}

static bool fail_to_read(scanner *s) {
  return scanner_fail(s, (position){0, 0}, "cannot read: %s", strerror(errno));
}

// Once UTF-8 text has proved long, it goes straight to the buffer, and more at a time.
static bool refill_directly(scanner *s) {
  if (!make_room(s, DIRECT_CHUNK / 2)) return false;
  ptrdiff_t got = s->read(s->context, s->buffer + s->filled, DIRECT_CHUNK);
  if (got < 0) return fail_to_read(s);
  s->source_ended = got == 0;
  s->filled += (size_t)got;
  s->buffer[s->filled] = '\0';
  return true;
}

static bool refill(scanner *s) {
  if (s->encoding == UTF_8 && s->room > 2 * (size_t)CHUNK) return refill_directly(s);
  unsigned char bytes[CHUNK];
  size_t count = s->undecoded_count;
  memcpy(bytes, s->undecoded, count);
  ptrdiff_t got = s->read(s->context, (char *)bytes + count, sizeof bytes - count);
  if (got < 0) return fail_to_read(s);
  count += (size_t)got;
  if (!make_room(s, count)) return false;
  s->source_ended = got == 0;
  if (!s->encoding && (count >= 2 || s->source_ended)) s->encoding = detect_encoding(bytes, count);
  size_t used = s->encoding ? decode(s, bytes, count) : 0;
  s->buffer[s->filled] = '\0';
  s->undecoded_count = count - used;
  memcpy(s->undecoded, bytes + used, s->undecoded_count);
  if (!s->source_ended || s->undecoded_count == 0) return true;
  return scanner_fail(s, next_line_position(s),
                      "the UTF-16 text ends in the middle of a character");
}

// Whether any of eight bytes is '\r' or lower, and so may be a line end or a zero byte.
static bool has_control_byte(const char *at) {
  const uint64_t each = 0x0101010101010101;
  uint64_t bytes;
  memcpy(&bytes, at, sizeof bytes);
  return (bytes - ('\r' + 1) * each) & ~bytes & 0x80 * each;
}

// The first line end from `from` on, or a zero byte that is not allowed, or the end of the buffer.
static size_t line_end(const scanner *s, size_t from) {
  while (from + 8 <= s->filled && !has_control_byte(s->buffer + from)) from += 8;
  for (; from < s->filled; from++) {
    char c = s->buffer[from];
    if (c == '\n' || c == '\r' || (c == '\0' && !s->allows_zero_bytes)) break;
  }
  return from;
}

static bool fail_long_line(scanner *s) {
  return scanner_fail(s, next_line_position(s), "the line is longer than the limit of %d MiB",
                      MAX_LINE_BYTES >> 20);
}

// Buffers the next line, and gives its length. False at the end.
static bool find_line(scanner *s, size_t *length) {
  scanner_progress *p = &s->progress;
  for (*length = 0; !s->failed; refill(s)) {
    if (s->buffer && p->after_cr && p->next < s->filled) {
      p->next += s->buffer[p->next] == '\n';
      p->after_cr = false;
    }
    if (s->buffer) *length = line_end(s, p->next + *length) - p->next;
    if (*length > MAX_LINE_BYTES) {
      s->at_long_line = true;
      return fail_long_line(s);
    }
    if (p->next + *length < s->filled) return true;
    if (s->source_ended) return *length > 0;
  }
  return false;
}

bool scanner_next_line(scanner *s) {
  size_t length;
  bool found = find_line(s, &length);
  s->line = s->rest.at = s->rest.end = s->buffer;
  if (!found) return false;
  scanner_progress *p = &s->progress;
  size_t end = p->next + length;
  if (end < s->filled && s->buffer[end] == '\0') {
    return scanner_fail(s, next_line_position(s), "a zero byte: this is not UTF-8 or UTF-16 text");
  }
  s->line = s->buffer + p->next;
  s->rest = (span){s->line, s->buffer + end};
  if (length >= 3 && memcmp(s->line, "\xEF\xBB\xBF", 3) == 0) s->line = s->rest.at += 3;
  p->after_cr = s->buffer[end] == '\r';
  p->next = end + (end < s->filled);
  p->line_number++;
  return true;
}

bool scanner_skip_long_line(scanner *s) {
  if (!s->at_long_line) return false;
  s->failed = s->at_long_line = false;
  scanner_progress *p = &s->progress;
  for (size_t skipped = 0; skipped <= MOST_SKIPPED_BYTES;) {
    size_t end = line_end(s, p->next);
    skipped += end - p->next;
    p->next = end;
    if (end < s->filled) return scanner_next_line(s);
    if (s->source_ended) {
      p->line_number++;
      s->line = s->rest.at = s->rest.end = s->buffer;
      return true;
    }
    if (!refill(s)) return false;
  }
  return fail_long_line(s);
}

bool scanner_has_line(const scanner *s) {
  const scanner_progress *p = &s->progress;
  if (p->next >= s->filled) return false;
  return line_end(s, p->next + (p->after_cr && s->buffer[p->next] == '\n')) < s->filled;
}

bool scanner_peek_lines(const scanner *s, byte_rows *lines) {
  const scanner_progress *p = &s->progress;
  if (s->failed || p->next + lines->cols + 2 >= s->filled) return false;
  size_t start = p->next + (p->after_cr && s->buffer[p->next] == '\n'), end = start + lines->cols;
  char ending = s->buffer[end];
  bool is_pair = ending == '\r' && s->buffer[end + 1] == '\n';
  if (ending != '\n' && ending != '\r') return false;
  size_t count = 1, pitch = lines->cols + 1 + is_pair;
  for (; count < lines->rows && end + pitch < s->filled; count++, end += pitch) {
    if (s->buffer[end + pitch] != ending || (is_pair && s->buffer[end + 1] != '\n')) break;
  }
  *lines = (byte_rows){(const uint8_t *)s->buffer + start, count, lines->cols, pitch};
  return true;
}

bool scanner_peek_all(scanner *s, size_t most, span *text) {
  const scanner_progress *p = &s->progress;
  scanner_mark(s);
  while (!s->source_ended && !s->failed && s->filled - p->next <= most) refill(s);
  scanner_rewind(s);
  *text = (span){s->buffer + p->next, s->buffer + s->filled};
  if (p->after_cr && !is_empty(*text) && *text->at == '\n') text->at++;
  return !s->failed && s->filled - p->next <= most;
}

void scanner_mark(scanner *s) {
  s->marked = true;
  s->mark_line = (size_t)(s->line - s->buffer);
  s->mark_at = (size_t)(s->rest.at - s->buffer);
  s->mark_end = (size_t)(s->rest.end - s->buffer);
  s->mark_progress = s->progress;
}

void scanner_rewind(scanner *s) {
  s->marked = false;
  s->line = s->buffer + s->mark_line;
  s->rest = (span){s->buffer + s->mark_at, s->buffer + s->mark_end};
  s->progress = s->mark_progress;
}

void scanner_unmark(scanner *s) {
  s->marked = false;
}
