// What the C tests share: TAP output, and an allocator that fails when it is told to.
#ifndef MOONGRID_SPEC_HARNESS_H
#define MOONGRID_SPEC_HARNESS_H

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

static int tests_run, tests_failed;

// `problem` is NULL for a pass.
static inline void report(const char *subject, const char *claim, const char *problem) {
  printf("%s %d - %s %s\n", problem ? "not ok" : "ok", ++tests_run, subject, claim);
  if (problem) printf("# %s\n", problem);
  tests_failed += problem != NULL;
}

#define CHECK(condition) report(__func__, #condition, (condition) ? NULL : "this is false")

static inline int finish_tests(void) {
  printf("1..%d\n", tests_run);
  return tests_failed > 0;
}

static inline void require(bool condition) {
  if (condition) return;
  puts("Bail out! the test could not be set up");
  exit(EXIT_FAILURE);
}

typedef struct {
  long granted_before_failing;  // negative for no failure
  bool has_failed;
  size_t bytes;
} budget;

static inline void *allocate(void *context, void *block, size_t old_size, size_t new_size) {
  budget *b = context;
  if (new_size > old_size && b->granted_before_failing == 0) {
    b->has_failed = true;
    return NULL;
  }
  if (new_size > old_size && b->granted_before_failing > 0) b->granted_before_failing--;
  b->bytes += new_size - old_size;
  if (new_size > 0) return realloc(block, new_size);
  free(block);
  return NULL;
}

#endif
