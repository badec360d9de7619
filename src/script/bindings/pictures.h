// Reading the before and after pictures of `rewrite`, and its classes, from Lua values.
#ifndef MOONGRID_SCRIPT_BINDINGS_PICTURES_H
#define MOONGRID_SCRIPT_BINDINGS_PICTURES_H

#include "script/runtime/check.h"

// What the characters of a picture stand for. A digit that is no symbol stands for its number.
typedef struct {
  const char *chars;      // the symbols
  const int32_t *values;  // of each; NULL if they count up from 0
  int count;              // of `values`
  bool is_for_mask;       // so only 0 and 1 can be written
} legend;

// Reads the pairs at `index`, and the classes at `classes` unless that is 0, which it puts in
// `into`. Leaves values on the stack, so that the collector keeps what it returns.
const mg_picture_pair *check_picture_pairs(lua_State *L, int index, int classes,
                                           const legend *symbols, mg_rewrite_options *into,
                                           int *count);

#endif
