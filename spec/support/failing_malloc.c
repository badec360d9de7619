// Linked into a copy of the program, in which every allocation from the FAIL_FROM'th on then fails.
// If FAIL_UNTIL is set, those from that one on succeed again.
#include <limits.h>
#include <stdbool.h>
#include <stdlib.h>

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names
void *__real_malloc(size_t size), *__real_realloc(void *block, size_t size);
void *__wrap_malloc(size_t size), *__wrap_realloc(void *block, size_t size);

static long setting(const char *name) {
  const char *text = getenv(name);
  return text ? strtol(text, NULL, 10) : LONG_MAX;
}

static bool fails(void) {
  static long count, from, until;
  if (count++ == 0) from = setting("FAIL_FROM"), until = setting("FAIL_UNTIL");
  return count >= from && count < until;
}

void *__wrap_malloc(size_t size) {
  return fails() ? NULL : __real_malloc(size);
}

void *__wrap_realloc(void *block, size_t size) {
  return fails() ? NULL : __real_realloc(block, size);
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
