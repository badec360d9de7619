#include "sim/compiler/replay.h"

static void release_registers(program *p, int count) {
  for (int i = 0; i < count; i++) grid_release(p->registers[i]);
}

void release_walk(program *p, int registers) {
  release_registers(p, registers);
  for (int i = 0; i < p->layer_count; i++) grid_release(&p->layers[i]);
}

bool commit_large_layers(program *p, const ending *end, state *s, bool compares) {
  // With the registers gone, only the layers' planes are left to be stored.
  release_registers(p, end->register_count);
  bool has_changed = false;
  for (uint32_t left = end->written_layers; left; left &= left - 1) {
    mg_grid *copy = &p->layers[__builtin_ctz(left)], *layer = s->layers[__builtin_ctz(left)];
    if (copy->is_large) grid_evaluate_and_trim(copy);
    if (compares && !has_changed)
      has_changed = copy->wrap != layer->wrap || !grids_equal(copy, layer);
    grid_move(layer, copy);
  }
  release_walk(p, 0);
  return has_changed;
}
