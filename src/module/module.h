// Opening the engine in a Lua state, for `require "moongrid"`, the program and the C API.
#ifndef MOONGRID_MODULE_MODULE_H
#define MOONGRID_MODULE_MODULE_H

#include "script/runtime/engine.h"

// One of the engine's Lua files, compiled. scripts/embed.lua writes lists of these, which end with
// a NULL name.
typedef struct {
  const char *name;
  const unsigned char *code;
  size_t size;
} embedded_file;

extern const embedded_file engine_files[];

// NULL if the list has no such file, or is NULL itself.
const embedded_file *find_embedded_file(const embedded_file *files, const char *name);

// Starts the engine of a state, once. `home` is the path of the program or library, beside which
// the bundled rules are found. `more_files` adds Lua files that the engine can require, and
// `more_functions` adds to the core module. Either may be NULL.
engine *module_open(lua_State *L, const char *home, const embedded_file *more_files,
                    const luaL_Reg *const *more_functions);

#endif
