// Gzip. Any bytes unpack alike however they arrive, and what zlib packs in two members comes back.
#include "format/gzip.h"

#include <zlib.h>

#include "fuzz.h"

typedef struct {
  bool failed;
  size_t length;
  uLong checksum;
} outcome;

static outcome unpack_all(trickle source, size_t room) {
  scanner s;
  scanner_start(&s, capped_pool(), NULL, NULL);
  gzip_source gzip = {.scanner = &s, .read = read_trickle, .context = &source};
  outcome result = {0};
  char buffer[4096];
  ptrdiff_t count;
  while ((count = gzip_read(&gzip, buffer, room)) > 0) {
    result.length += (size_t)count;
    result.checksum = crc32(result.checksum, (const Bytef *)buffer, (uInt)count);
  }
  result.failed = count < 0;
  claim(result.failed == (s.message[0] != '\0'), "a refusal, and only that, has a cause");
  gzip_release(&gzip);
  claim(s.pool->in_use == 0, "all memory is given back");
  mg_pool_free(s.pool);
  return result;
}

// Gives the end of the member.
static uint8_t *pack(uint8_t *out, size_t room, const uint8_t *data, size_t size) {
  z_stream z = {.next_in = (Bytef *)data, .avail_in = (uInt)size, .avail_out = (uInt)room};
  z.next_out = out;
  claim(deflateInit2(&z, 1, Z_DEFLATED, 9 + 16, 1, Z_DEFAULT_STRATEGY) == Z_OK &&
            deflate(&z, Z_FINISH) == Z_STREAM_END && deflateEnd(&z) == Z_OK,
        "zlib packs the data");
  return z.next_out;
}

static void check_round_trip(const uint8_t *data, size_t size) {
  size_t room = 2 * size + 64, half = size / 2;
  uint8_t *packed = malloc(2 * room);
  uint8_t *end = pack(pack(packed, room, data, half), room, data + half, size - half);
  size_t length = (size_t)(end - packed);
  outcome back = unpack_all((trickle){packed, length, 1 + size % 9}, 2 + size % 5);
  claim(!back.failed && back.length == size && back.checksum == crc32(0, data, (uInt)size),
        "the data comes back");
  claim(unpack_all((trickle){packed, length - 1 - size % 16, SIZE_MAX}, 4096).failed,
        "data that is cut short is refused");
  free(packed);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  outcome whole = unpack_all((trickle){data, size, SIZE_MAX}, 4096);
  outcome slow = unpack_all((trickle){data, size, 1}, 61);
  claim(whole.failed == slow.failed, "a refusal does not depend on how the bytes arrive");
  claim(whole.failed || (whole.length == slow.length && whole.checksum == slow.checksum),
        "the text does not depend on how the bytes arrive");
  check_round_trip(data, size);
  return 0;
}
