// Casting rays. If only obstacles and edges can end them, one sweep over a large board is enough.
// Otherwise it takes a number of passes that is logarithmic in their length.
#ifndef MOONGRID_GRID_OPS_RAYS_H
#define MOONGRID_GRID_OPS_RAYS_H

#include "grid/ops/fill.h"
#include "grid/ops/shape.h"

typedef struct {
  layout *layout;
  mg_wrap wrap;
  int64_t reach;
  plane sources;
  plane enterable;  // the cells that are not in `stop_before`
  plane passable;   // those that are not in `stop_on` either
} ray_field;

static mg_status field_start(ray_field *field, const mg_grid *mask, const mg_shape *shape,
                             const mg_ray_options *options) {
  static const mg_ray_options no_options = {0};
  if (!options) options = &no_options;
  if (!shape_is_valid(shape_or_cross(shape)) || options->reach < 0) return MG_BAD_ARGUMENT;
  if (!grid_sizes_match(mask, options->stop_before) || !grid_sizes_match(mask, options->stop_on)) {
    return MG_SIZE_MISMATCH;
  }
  layout *l = mask->layout;
  *field = (ray_field){.layout = l, .wrap = mask->wrap, .reach = options->reach};
  field->sources = grid_occupied(mask);
  // No ray enters more cells than there are, even on a torus.
  if (field->reach == 0) field->reach = (int64_t)cell_count(l);
  field->enterable = plane_retain(plane_ones(l));
  plane_absorb(l, &field->enterable, MG_AND_NOT, mask_plane(options->stop_before, plane_zero(l)));
  field->passable = plane_retain(field->enterable);
  plane_absorb(l, &field->passable, MG_AND_NOT, mask_plane(options->stop_on, plane_zero(l)));
  return MG_OK;
}

static void field_release(ray_field *field) {
  plane_release(field->layout, field->sources);
  plane_release(field->layout, field->enterable);
  plane_release(field->layout, field->passable);
}

static plane moved(const ray_field *field, plane cells, mg_point step, int64_t times) {
  return plane_shifted(field->layout, cells, step, times, field->wrap);
}

// ---- Finding the "lit" cells: the sources, and the cells that a ray passes through ----

static inline word towards(word bits, int cols) {
  return cols >= 0 ? bits << cols : bits >> -cols;
}

// Within a word, the distance covered doubles in each pass. A ray that reaches the end of one word
// enters the next through `entering`.
static void sweep_along_rows(const layout *l, word *lit, const word *passable, int right) {
  word entering = 0;
  for (size_t i = 0; i < l->words; i++) {
    size_t at = right > 0 ? i : l->words - 1 - i;
    word clear = passable[at], bits = lit[at] | (entering & clear);
    for (int span = right; magnitude(span) < WORD_BITS; span *= 2) {
      bits |= towards(bits, span) & clear;
      clear &= towards(clear, span);
    }
    lit[at] = bits;
    entering = towards(bits, -right * (WORD_BITS - 1));
  }
}

// Each row is lit from the one before it. The spare bits keep a ray from crossing an edge.
static void sweep_across_rows(const layout *l, word *lit, const word *passable, mg_point step) {
  for (int i = 1; i < l->rows; i++) {
    size_t at = (size_t)(step.row > 0 ? i : l->rows - 1 - i) * l->stride;
    const word *before = lit + at - step.row * (ptrdiff_t)l->stride, *beside = before - step.col;
    for (size_t w = 0; w < l->stride; w++) {
      word bits = towards(before[w], step.col) | towards(beside[w], -step.col * (WORD_BITS - 1));
      lit[at + w] |= bits & passable[at + w];
    }
  }
}

static plane lit_by_sweeping(const ray_field *field, mg_point step) {
  layout *l = field->layout;
  plane lit = plane_retain(field->sources);
  const word *passable = plane_words(l, &field->passable);
  word *bits = plane_edit(l, &lit);
  if (bits && step.row == 0) sweep_along_rows(l, bits, passable, step.col);
  if (bits && step.row != 0) sweep_across_rows(l, bits, passable, step);
  return lit;
}

// `lit` holds the cells that are fewer than `span` steps from their source. `clear` holds the cells
// that end `span` passable cells in a row. Each round doubles `span`, and one more cell is added
// where the binary digits of the reach call for it.
static plane lit_by_doubling(const ray_field *field, mg_point step) {
  layout *l = field->layout;
  plane lit = plane_retain(field->sources), clear = plane_retain(field->passable);
  int64_t span = 1;
  for (int digit = width_of_number(field->reach).depth - 2; digit >= 0; digit--) {
    plane further = moved(field, lit, step, span);
    plane_apply(l, &further, MG_AND, clear);
    plane_absorb(l, &lit, MG_OR, further);
    plane_absorb(l, &clear, MG_AND, moved(field, clear, step, span));
    span *= 2;
    if (!plane_any(l, clear)) break;
    if (!(field->reach >> digit & 1)) continue;
    plane_replace(l, &lit, moved(field, lit, step, 1));
    plane_apply(l, &lit, MG_AND, field->passable);
    plane_apply(l, &lit, MG_OR, field->sources);
    plane_absorb(l, &clear, MG_AND, moved(field, field->passable, step, span));
    span++;
  }
  plane_release(l, clear);
  return lit;
}

// ---- Casting ----

static plane cast(const ray_field *field, mg_point step) {
  layout *l = field->layout;
  bool is_endless = field->wrap == MG_CLOSED && field->reach >= l->rows && field->reach >= l->cols;
  bool is_short_step =
      magnitude(step.row) <= 1 && magnitude(step.col) <= 1 && (step.row || step.col);
  bool sweeps = is_endless && is_short_step && !small_words(l);
  plane lit = sweeps ? lit_by_sweeping(field, step) : lit_by_doubling(field, step);
  plane_replace(l, &lit, moved(field, lit, step, 1));
  plane_apply(l, &lit, MG_AND, field->enterable);
  return lit;
}

static mg_status grid_rays(mg_grid *out, const mg_grid *mask, const mg_shape *shape,
                           const mg_ray_options *options) {
  ray_field field;
  mg_status status = field_start(&field, mask, shape, options);
  if (status != MG_OK) return status;
  plane entered = plane_retain(plane_zero(field.layout));
  mg_point step;
  for (int cursor = 0; mg_shape_next(shape, &cursor, &step);) {
    plane_absorb(field.layout, &entered, MG_OR, cast(&field, step));
  }
  field_release(&field);
  return grid_commit_mask(out, field.layout, field.wrap, entered);
}

static mg_status grid_ray_count(mg_grid *out, const mg_grid *mask, const mg_shape *shape,
                                const mg_ray_options *options) {
  ray_field field;
  mg_status status = field_start(&field, mask, shape, options);
  if (status != MG_OK) return status;
  mg_grid counts;
  grid_start(&counts, field.layout, field.wrap);
  mg_point step;
  for (int cursor = 0; mg_shape_next(shape, &cursor, &step);) {
    increment(&counts, cast(&field, step));
  }
  field_release(&field);
  return grid_commit(out, &counts);
}

#endif
