// A source of bytes that unpacks another if that one is gzip, and otherwise passes it on as it is.
#ifndef MOONGRID_FORMAT_GZIP_H
#define MOONGRID_FORMAT_GZIP_H

#include "format/scanner.h"

// A stream may unpack to the allowance plus so many times the bytes that have been read of it. Text
// seldom shrinks that much, and a small file cannot keep a reader busy for long.
enum { GZIP_ALLOWANCE = 128 << 20, GZIP_MOST_RATIO = 100 };

typedef struct inflater inflater;

typedef struct {
  scanner *scanner;  // gives the pool, and records what is wrong with the stream
  byte_source *read;
  void *context;
  bool is_plain;
  inflater *inflater;  // NULL unless the stream has turned out to be gzip
} gzip_source;

// A byte_source, whose context is a gzip_source. The first call needs room for two bytes.
ptrdiff_t gzip_read(void *context, char *buffer, size_t room);

// Whether there is more to unpack before the other source is asked again.
bool gzip_has_pending(const gzip_source *source);

// If the scanner has run out of memory, and the stream has unpacked to more than GZIP_MOST_RATIO
// times its size, makes that failure a fault of the input.
void gzip_blame_for_memory(const gzip_source *source);

void gzip_release(gzip_source *source);

#endif
