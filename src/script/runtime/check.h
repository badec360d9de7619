// Checking a binding's arguments, and errors in the script's own terms. Every error here starts
// with the script's file and line, and the name of the method that it called.
#ifndef MOONGRID_SCRIPT_RUNTIME_CHECK_H
#define MOONGRID_SCRIPT_RUNTIME_CHECK_H

#include <string.h>

#include "script/runtime/engine.h"

// The format is lua_pushfstring's.
_Noreturn void fail(lua_State *L, const char *format, ...);

// "expected WHAT, got ...", with a hint for the usual mistakes.
_Noreturn void fail_type(lua_State *L, int index, const char *what);

// "unknown KIND 'x'", with the nearest of `names`, which end with NULL.
_Noreturn void fail_unknown(lua_State *L, int index, const char *kind, const char *const *names);

_Noreturn void fail_status(lua_State *L, mg_status status);

static inline void check_status(lua_State *L, mg_status status) {
  if (status != MG_OK) fail_status(L, status);
}

// Pushes "file:line: " of the innermost caller that is not part of the engine, or "".
void push_script_location(lua_State *L);

// Returns the method's `self`. Raises if more than `arity` arguments follow it, and pads with nil
// if fewer do.
handle *check_method(lua_State *L, int arity);

// The same for a method whose one argument is an optional mask, which it returns. An explicit nil
// is refused: it is probably a misspelt variable, and must not mean the whole board.
const mg_grid *check_method_within(lua_State *L, handle **self);

// The same for a verb that could leave values other than 0 and 1, and so is not for masks.
mg_grid *check_grid_verb(lua_State *L, int arity);

handle *check_handle(lua_State *L, int index);

// These also check that the size is that of `like`.
mg_grid *check_grid(lua_State *L, int index, const mg_grid *like);
const mg_grid *check_mask(lua_State *L, int index, const mg_grid *like);
mg_value check_value(lua_State *L, int index, const mg_grid *like);

// A value that `target` can hold: for a mask, a boolean, 0, 1 or another mask.
mg_value check_value_for(lua_State *L, int index, const handle *target);

lua_Integer check_integer(lua_State *L, int index, const char *what, lua_Integer least,
                          lua_Integer most);
int32_t check_cell_value(lua_State *L, int index);

static inline int check_int(lua_State *L, int index, const char *what, int least, int most) {
  return (int)check_integer(L, index, what, least, most);
}

// Reads a 1-based row and column at `index` and `index + 1`, which must be on the grid. The result
// is 0-based.
mg_point check_cell(lua_State *L, int index, const mg_grid *grid);

// The index of a string in `names`. If it is not there, the first gives -1 and the second raises.
int find_name(lua_State *L, int index, const char *const *names);
int check_choice(lua_State *L, int index, const char *kind, const char *const *names);

// The length of a table that holds nothing but a list.
int check_list(lua_State *L, int index, const char *what);

// The options of a call, whose values have been pushed.
enum { MAX_OPTIONS = 8 };

typedef struct {
  int count;
  const char *names[MAX_OPTIONS];
  int indices[MAX_OPTIONS];
} options;

// Refuses anything but nil or a table whose keys are among `names`, which are MAX_OPTIONS at most.
options check_options(lua_State *L, int index, const char *const *names);

// The stack index of an option's value, or 0 if it is absent.
static inline int option(const options *given, const char *name) {
  for (int i = 0; i < given->count; i++) {
    if (given->names[i][0] == name[0] && strcmp(given->names[i], name) == 0)
      return given->indices[i];
  }
  return 0;
}

// check_mask for an option, which an error names.
const mg_grid *check_mask_for(lua_State *L, int index, const char *name, const mg_grid *like);

static inline const mg_grid *mask_option(lua_State *L, const options *given, const char *name,
                                         const mg_grid *like) {
  int index = option(given, name);
  return index ? check_mask_for(L, index, name, like) : NULL;
}

// Pushes working memory that the collector frees, so that a later error cannot leak it.
void *push_buffer(lua_State *L, size_t count, size_t size);

#endif
