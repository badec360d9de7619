// A primitive's call, as data.
//
// A binding checks its arguments, describes the work as a `call`, and has it performed. While a
// hook is being compiled (sim/compiler/compiler.h) the call is also kept, and later runs again on
// other grids with no Lua in between. So a binding that may be compiled keeps to three rules:
//
// - It reads and writes cells, and draws numbers, only through `perform`.
// - Whatever it tells the script about them, it learns from `seen`.
// - Its call holds no pointer but in the fields below, which the compiler knows how to copy.
//
// It may look at the sizes and wraps of grids freely, since those are the same on each replay.
#ifndef MOONGRID_SCRIPT_RUNTIME_CALL_H
#define MOONGRID_SCRIPT_RUNTIME_CALL_H

#include "script/runtime/check.h"

typedef struct {
  mg_pool *pool;
  mg_random *random;
  const struct state *state;  // of the sim, for the compiler's own calls
  int64_t seen;               // what the latest call that `is_seen` found
} call_context;

typedef mg_status call_runner(const call *c, call_context *x);

enum { CALL_INPUTS = 5 };

// Any pointer but `run` may be NULL.
struct call {
  call_runner *run;
  mg_grid *out;          // a verb's receiver, or the vacant grid for a query's result
  mg_grid *const *more;  // further grids that it writes
  const mg_grid *in[CALL_INPUTS];
  const void *data[2];
  uint32_t data_size[2];
  int32_t number[4];
  int more_count;
  bool is_seen;
};

// Gives its status, and in `seen` what it found. Being inlined, this costs what the call itself
// does.
INLINE mg_status try_call(lua_State *L, call c, int64_t *seen) {
  engine *e = engine_of(L);
  if (e->recorder) {
    call copy = c;
    return e->record_call(L, &copy, seen);
  }
  call_context x = {.pool = e->pool, .random = e->context.random};
  mg_status status = c.run(&c, &x);
  *seen = x.seen;
  return status;
}

// Raises if it fails.
INLINE int64_t perform(lua_State *L, call c) {
  int64_t seen;
  check_status(L, try_call(L, c, &seen));
  return seen;
}

// For a call that finds something out.
INLINE int64_t observe(lua_State *L, call c) {
  c.is_seen = true;
  return perform(L, c);
}

// ---- Arguments that take several fields ----

// A value in `in[place]`, or else in `number[place]`.
INLINE mg_value value_in(const call *c, int place) {
  return (mg_value){c->in[place], c->number[place]};
}

// A size that does not fit is too large for the compiler to keep in any case.
INLINE call with_data(call c, int place, const void *data, size_t size) {
  c.data[place] = data;
  c.data_size[place] = size < UINT32_MAX ? (uint32_t)size : UINT32_MAX;
  return c;
}

// A shape takes the last two numbers and the first piece of data.
INLINE call with_shape(call c, mg_shape shape) {
  c.number[2] = (int32_t)shape.kind;
  c.number[3] = shape.kind == MG_OFFSETS ? shape.count : shape.radius;
  return with_data(c, 0, shape.offsets, (size_t)shape.count * sizeof *shape.offsets);
}

INLINE mg_shape shape_in(const call *c) {
  return (mg_shape){(mg_shape_kind)c->number[2], c->number[3], c->data[0], c->number[3]};
}

// A cell in the first two numbers.
INLINE mg_point cell_in(const call *c) {
  return (mg_point){c->number[0], c->number[1]};
}

#endif
