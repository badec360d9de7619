// How the C API of sims reaches the engine. Each function describes a request, and embed_call has
// src/embed/requests.lua carry it out in a protected call, so that a Lua error never unwinds
// through the caller's code.
#ifndef MOONGRID_EMBED_EMBED_H
#define MOONGRID_EMBED_EMBED_H

#include "module/module.h"
#include "moongrid/sim.h"
#include "script/runtime/c_locale.h"

struct mg_engine {
  lua_State *L;
  engine *core;
  mg_engine_options options;
  const char *error;
  bool busy;
  locale_t host_locale;  // while a call runs in the "C" locale; callbacks get it back
};

// The C handle of a rule or a sim: a userdata whose user value is the Lua object. It is stored in
// the registry under its own address, which keeps both from being collected.
typedef struct {
  mg_engine *engine;
} anchor;

struct mg_rule {
  anchor anchor;
};

struct mg_sim {
  anchor anchor;
};

// A call of the function `name` in requests.lua. The arguments that are set are passed in this
// order.
typedef struct {
  const char *name;
  const anchor *self;
  int text_count;
  const char *texts[2];  // NULL for nil
  const mg_grid *grid;
  const int64_t *number;
  const mg_sim_options *options;

  // At most one of these asks for the result.
  anchor **object_out;
  mg_grid *grid_out;
  const char **text_out;
  int64_t *number_out;
  void (*take)(lua_State *L, void *out);  // gets the result on top of the stack, and may raise
  void *out;
} request;

mg_status embed_call(mg_engine *e, const request *r);

// The same, with `self` set.
mg_status call_method(const anchor *self, request r);

// Makes a block of `size` bytes that starts with an anchor, for the value on top of the stack.
anchor *anchor_new(lua_State *L, size_t size);

const mg_sim_options *options_or_defaults(const mg_sim_options *options);

// Does nothing for NULL.
void anchor_release(anchor *a);

#endif
