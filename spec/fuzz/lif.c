// Life 1.05 and 1.06 files.
#include "patterns.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  return fuzz_pattern("#Life 1.05\n", data, size);
}
