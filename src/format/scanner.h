// A stream of bytes as lines of UTF-8, whatever its encoding and line ends, with a position for
// messages. It holds one line at a time, so input of any length takes little memory.
//
// The first failure is kept, and after it the input appears to have ended.
#ifndef MOONGRID_FORMAT_SCANNER_H
#define MOONGRID_FORMAT_SCANNER_H

#include "format/text.h"
#include "grid/storage/pool.h"

enum { MAX_LINE_BYTES = 64 << 20, MESSAGE_ROOM = 400 };

// Like read(2): the number of bytes, 0 at the end, or -1 with errno set.
typedef ptrdiff_t byte_source(void *context, char *buffer, size_t room);

typedef struct {
  int64_t line, column;  // from 1; 0 where it does not apply
} position;

typedef enum { ENCODING_UNKNOWN, UTF_8, UTF_16_LITTLE, UTF_16_BIG } encoding;

typedef struct {
  size_t next;  // where the next line starts in the buffer
  bool after_cr;
  int64_t line_number;
} scanner_progress;

// Blank lines of one length, one after another.
typedef struct {
  int64_t count;
  size_t length;
  int64_t last_line;
} blank_run;

typedef struct {
  mg_pool *pool;
  byte_source *read;
  void *context;

  span rest;  // what is left of the current line
  const char *line;
  scanner_progress progress;
  blank_run blank_lines;  // the latest that were skipped

  char *buffer;  // decoded text, NUL-terminated at `filled`
  size_t filled, room;
  bool source_ended;
  bool allows_zero_bytes;  // otherwise one is taken for a sign of a binary file
  encoding encoding;
  unsigned char undecoded[4];
  size_t undecoded_count;

  bool marked;
  size_t mark_line, mark_at, mark_end;
  scanner_progress mark_progress;

  bool failed, out_of_memory, at_long_line;
  position failed_at;
  char message[MESSAGE_ROOM];
} scanner;

void scanner_start(scanner *s, mg_pool *pool, byte_source *read, void *context);
void scanner_release(scanner *s);

// Moves to the next line. False at the end.
bool scanner_next_line(scanner *s);

// If the failure is a line past MAX_LINE_BYTES, forgets it and makes that line an empty one. False
// after any other, and for a line so long that it may be endless.
bool scanner_skip_long_line(scanner *s);

// Whether a whole further line has already arrived, so that asking for it cannot block.
bool scanner_has_line(const scanner *s);

// A fast path for a caller that knows how long the next lines should be. On entry `lines` holds
// that length and the most lines wanted. Finds the buffered lines that have the same line end after
// that many bytes, without consuming them. False if there is none.
bool scanner_peek_lines(const scanner *s, byte_rows *lines);

// Consumes lines that were peeked at. The caller must have checked that they are plain ASCII.
INLINE void scanner_accept_lines(scanner *s, byte_rows lines) {
  s->line = (const char *)lines.first + (lines.rows - 1) * lines.pitch;
  const char *end = s->line + lines.cols;
  s->rest = (span){end, end};
  s->progress = (scanner_progress){(size_t)(end - s->buffer) + 1, *end == '\r',
                                   s->progress.line_number + (int64_t)lines.rows};
}

// Buffers the rest of the input and gives all that follows the current line, unless that is longer
// than `most` bytes.
bool scanner_peek_all(scanner *s, size_t most, span *text);

// One place can be marked. Rewinding returns to it, and both calls forget it.
void scanner_mark(scanner *s);
void scanner_rewind(scanner *s);
void scanner_unmark(scanner *s);

// `at` lies in the current line.
position scanner_position(const scanner *s, const char *at);

// Each records a failure and returns false.
bool scanner_fail(scanner *s, position where, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
bool scanner_fail_status(scanner *s, mg_status status);

#endif
