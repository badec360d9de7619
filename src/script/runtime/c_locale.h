// Lua's order of strings, its classes of characters and its decimal point follow the C library's
// locale. A host may have set another than "C", so the engine switches its thread while it works.
#ifndef MOONGRID_SCRIPT_RUNTIME_C_LOCALE_H
#define MOONGRID_SCRIPT_RUNTIME_C_LOCALE_H

#include <locale.h>

// Gives the thread's locale until now, for c_locale_leave.
static inline locale_t c_locale_enter(void) {
  locale_t c = newlocale(LC_ALL_MASK, "C", (locale_t)0);  // glibc and musl allocate nothing for it
  return c ? uselocale(c) : (locale_t)0;
}

static inline void c_locale_leave(locale_t previous) {
  if (previous) freelocale(uselocale(previous));
}

#endif
