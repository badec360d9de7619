// RLE and .cells files, and telling the formats apart.
#include "patterns.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  return fuzz_pattern("", data, size);
}
