#include "format/gzip.h"

#include <string.h>
#include <zlib.h>

enum { FIRST_MAGIC = 0x1F, SECOND_MAGIC = 0x8B, PACKED_ROOM = 16 << 10 };

// Added to the size of the window, this makes zlib expect gzip's header and check its trailer.
enum { GZIP_FRAMING = 16 };

// A file is one or more members, each packed by itself, as `cat a.gz b.gz` makes.
struct inflater {
  z_stream stream;
  bool is_between_members;
  bool may_hold_output;  // the last call filled its buffer
  uint64_t bytes_read, bytes_unpacked;
  unsigned char packed[PACKED_ROOM];
};

static void *allocate(void *pool, unsigned count, unsigned size) {
  return pool_alloc(pool, count, size);
}

static void deallocate(void *pool, void *memory) {
  pool_free(pool, memory);
}

static bool fail_for_memory(scanner *s) {
  pool_status(s->pool);
  return scanner_fail_status(s, MG_NO_MEMORY);
}

static bool fail_as_damaged(scanner *s, const char *cause) {
  return scanner_fail(s, (position){0, 0}, "the gzip data is damaged: %s", cause);
}

static bool start_inflater(gzip_source *g, const char *packed, size_t count) {
  mg_pool *pool = g->scanner->pool;
  inflater *z = g->inflater = pool_alloc_zeroed(pool, 1, sizeof *z);
  if (!z) return fail_for_memory(g->scanner);
  z->stream = (z_stream){.zalloc = allocate, .zfree = deallocate, .opaque = pool};
  z->stream.next_in = memcpy(z->packed, packed, count);
  z->bytes_read = z->stream.avail_in = (unsigned)count;
  return inflateInit2(&z->stream, MAX_WBITS + GZIP_FRAMING) == Z_OK || fail_for_memory(g->scanner);
}

static ptrdiff_t read_packed(gzip_source *g) {
  inflater *z = g->inflater;
  ptrdiff_t count = g->read(g->context, (char *)z->packed, sizeof z->packed);
  if (count <= 0) return count;
  z->stream.next_in = z->packed;
  z->stream.avail_in = (unsigned)count;
  z->bytes_read += (uint64_t)count;
  return count;
}

// Zero bytes after a member are padding, as they are to gzip.
static bool find_next_member(gzip_source *g) {
  z_stream *stream = &g->inflater->stream;
  while (stream->avail_in > 0 && *stream->next_in == 0) stream->next_in++, stream->avail_in--;
  if (stream->avail_in == 0) return true;
  if (*stream->next_in != FIRST_MAGIC) return fail_as_damaged(g->scanner, "other data follows it");
  g->inflater->is_between_members = false;
  return inflateReset(stream) == Z_OK;
}

static bool check_limit(gzip_source *g) {
  const inflater *z = g->inflater;
  return z->bytes_unpacked <= GZIP_ALLOWANCE + GZIP_MOST_RATIO * z->bytes_read ||
         scanner_fail(g->scanner, (position){0, 0},
                      "the gzip data unpacks past the limit of %d MiB plus %d times its own size; "
                      "if it is meant to, unpack it first",
                      GZIP_ALLOWANCE >> 20, GZIP_MOST_RATIO);
}

static bool inflate_some(gzip_source *g) {
  inflater *z = g->inflater;
  unsigned room = z->stream.avail_out;
  int status = inflate(&z->stream, Z_NO_FLUSH);
  z->bytes_unpacked += room - z->stream.avail_out;
  z->is_between_members = status == Z_STREAM_END;
  z->may_hold_output = z->stream.avail_out == 0 && !z->is_between_members;
  if (status == Z_MEM_ERROR) return fail_for_memory(g->scanner);
  if (status == Z_DATA_ERROR) return fail_as_damaged(g->scanner, z->stream.msg);
  return check_limit(g);
}

// Returns as soon as there is any text, since the other source may be a pipe.
static ptrdiff_t unpack(gzip_source *g, char *buffer, size_t room) {
  inflater *z = g->inflater;
  z->stream.next_out = (unsigned char *)buffer;
  z->stream.avail_out = (unsigned)room;
  while (z->stream.avail_out == room) {
    ptrdiff_t count = gzip_has_pending(g) ? 1 : read_packed(g);
    if (count == 0 && !z->is_between_members) {
      fail_as_damaged(g->scanner, "it is cut short");
      return -1;
    }
    if (count <= 0) return count;
    if (!(z->is_between_members ? find_next_member(g) : inflate_some(g))) return -1;
  }
  return (ptrdiff_t)(room - z->stream.avail_out);
}

// Waits for a second byte only if the first could open gzip.
static ptrdiff_t read_opening(gzip_source *g, char *buffer, size_t room) {
  ptrdiff_t count = g->read(g->context, buffer, room < PACKED_ROOM ? room : PACKED_ROOM);
  if (count != 1 || buffer[0] != FIRST_MAGIC) return count;
  count = g->read(g->context, buffer + 1, 1);
  return count < 0 ? count : count + 1;
}

ptrdiff_t gzip_read(void *context, char *buffer, size_t room) {
  gzip_source *g = context;
  if (g->is_plain) return g->read(g->context, buffer, room);
  if (g->inflater) return unpack(g, buffer, room);
  ptrdiff_t count = read_opening(g, buffer, room);
  g->is_plain = count < 2 || buffer[0] != FIRST_MAGIC || (unsigned char)buffer[1] != SECOND_MAGIC;
  if (g->is_plain) return count;
  return start_inflater(g, buffer, (size_t)count) ? unpack(g, buffer, room) : -1;
}

bool gzip_has_pending(const gzip_source *source) {
  const inflater *z = source->inflater;
  return z && (z->stream.avail_in > 0 || z->may_hold_output);
}

void gzip_blame_for_memory(const gzip_source *source) {
  const inflater *z = source->inflater;
  scanner *s = source->scanner;
  if (!z || !s->out_of_memory || z->bytes_unpacked <= GZIP_MOST_RATIO * z->bytes_read) return;
  s->failed = s->out_of_memory = false;
  scanner_fail(s, (position){0, 0},
               "the gzip data unpacks to over %d times its own size, and past the limit of memory",
               GZIP_MOST_RATIO);
}

void gzip_release(gzip_source *source) {
  if (!source->inflater) return;
  inflateEnd(&source->inflater->stream);
  pool_free(source->scanner->pool, source->inflater);
  source->inflater = NULL;
}
