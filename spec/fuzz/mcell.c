// MCell's files.
#include "patterns.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  return fuzz_pattern("#MCell 4.00\n", data, size);
}
