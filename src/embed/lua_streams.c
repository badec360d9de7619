// A static Lua is often compiled for programs only, and then reaches stdin, stdout and stderr by a
// fixed offset, which a shared library cannot do. The Makefile points libmoongrid's Lua at these
// copies instead.
#include <stdio.h>

FILE *lua_stdin, *lua_stdout, *lua_stderr;

// The priority puts this before the constructors of a program that links the static library.
__attribute__((constructor(101))) static void copy_streams(void) {
  lua_stdin = stdin;
  lua_stdout = stdout;
  lua_stderr = stderr;
}
