// Picks the kernels that this processor can run.
#include <string.h>

#include "grid/kernels/kernels.h"

static bool wanted(const kernels *table, const char *name) {
  return !name || strcmp(name, table->name) == 0;
}

const kernels *kernels_choose(const char *name) {
#ifdef __x86_64__
  // Requiring the later extensions also rules out the early processors that lower their clock speed
  // for AVX-512.
  bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("popcnt") &&
              __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2");
  bool avx512 = avx2 && __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl") &&
                __builtin_cpu_supports("avx512vpopcntdq") && __builtin_cpu_supports("avx512vbmi") &&
                __builtin_cpu_supports("avx512vbmi2");
  if (avx512 && wanted(&kernels_avx512, name)) return &kernels_avx512;
  if (avx2 && wanted(&kernels_avx2, name)) return &kernels_avx2;
#endif
  return wanted(&kernels_portable, name) ? &kernels_portable : NULL;
}
