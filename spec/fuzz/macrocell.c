// Macrocell files.
#include "patterns.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  return fuzz_pattern("[M2]\n", data, size);
}
