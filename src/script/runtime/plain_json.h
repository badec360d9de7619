// A quick reader of a scenario in short, ordinary JSON, which makes Lua values directly. It
// diagnoses nothing: it declines any text that is wrong or unusual, and Jansson then reads that.
// What it accepts is an object with only a scenario's keys, whose name and rule, if any, are
// strings.
//
// It gives what Jansson would, but for two forms that a scenario may take just as well. Rows of
// integers become a grid, as the board or as an expected value, and a board's rows of text become
// one text.
#ifndef MOONGRID_SCRIPT_RUNTIME_PLAIN_JSON_H
#define MOONGRID_SCRIPT_RUNTIME_PLAIN_JSON_H

#include "format/text.h"
#include "script/runtime/check.h"

// Pushes the scenario, or pushes nothing and gives false. A NUL must follow
// the text, as one follows every Lua string.
bool push_plain_scenario(lua_State *L, span text);

#endif
