// Passes each primitive of storage/form.h to the table for its grid's form.
#include "grid/storage/grid.h"

const form *form_choose(const kernels *set, int small_words) {
#ifdef __x86_64__
  if (small_words && set != &kernels_portable)
    return small_words == 1 ? &form_word_avx2 : &form_pair_avx2;
#endif
  (void)set;
  return small_words == 0 ? &form_large : small_words == 1 ? &form_word : &form_pair;
}

mg_status mg_compare(mg_grid *out, const mg_grid *a, mg_comparison comparison, mg_value b) {
  return a->layout->form->compare(out, a, comparison, b);
}

mg_status mg_combine(mg_grid *out, const mg_grid *a, mg_logic logic, const mg_grid *b) {
  return a->layout->form->combine(out, a, logic, b);
}

mg_status mg_invert(mg_grid *out, const mg_grid *mask) {
  return mask->layout->form->invert(out, mask);
}

mg_status mg_calculate(mg_grid *out, mg_value a, mg_operator op, mg_value b) {
  const mg_grid *like = a.grid ? a.grid : b.grid;
  return like ? like->layout->form->calculate(out, a, op, b) : MG_BAD_ARGUMENT;
}

mg_status mg_choose(mg_grid *out, const mg_grid *mask, mg_value inside, mg_value outside) {
  return mask->layout->form->choose(out, mask, inside, outside);
}

mg_status mg_fill(mg_grid *grid, const mg_grid *mask, mg_value value) {
  return grid->layout->form->fill(grid, mask, value);
}

mg_status mg_add(mg_grid *grid, const mg_grid *mask, mg_value amount) {
  return grid->layout->form->add(grid, mask, amount);
}

bool mg_any(const mg_grid *mask) {
  return mask->layout->form->any(mask);
}

int64_t mg_count(const mg_grid *mask) {
  return mask->layout->form->count(mask);
}

mg_status mg_sum(const mg_grid *grid, const mg_grid *mask, int64_t *sum) {
  return grid->layout->form->sum(grid, mask, sum);
}

mg_status mg_extreme(const mg_grid *grid, const mg_grid *mask, mg_operator which, int32_t *value) {
  return grid->layout->form->extreme(grid, mask, which, value);
}

mg_status mg_tally(const mg_grid *grid, const mg_grid *mask, mg_tally_entry **entries,
                   size_t *count) {
  return grid->layout->form->tally(grid, mask, entries, count);
}

void mg_tally_free(mg_pool *pool, mg_tally_entry *entries) {
  pool_free(pool, entries);
}

mg_status mg_neighbours(mg_grid *out, const mg_grid *mask, const mg_shape *shape) {
  return mask->layout->form->neighbours(out, mask, shape);
}

mg_status mg_neighbour_sum(mg_grid *out, const mg_grid *grid, const mg_shape *shape) {
  return grid->layout->form->neighbour_sum(out, grid, shape);
}

mg_status mg_neighbourhood_numbers(mg_grid *out, const mg_grid *mask, const mg_shape *shape) {
  return mask->layout->form->neighbourhood_numbers(out, mask, shape);
}

mg_status mg_rays(mg_grid *out, const mg_grid *mask, const mg_shape *shape,
                  const mg_ray_options *options) {
  return mask->layout->form->rays(out, mask, shape, options);
}

mg_status mg_ray_count(mg_grid *out, const mg_grid *mask, const mg_shape *shape,
                       const mg_ray_options *options) {
  return mask->layout->form->ray_count(out, mask, shape, options);
}

mg_status mg_flood(mg_grid *out, const mg_grid *seeds, const mg_grid *within,
                   const mg_shape *shape) {
  return seeds->layout->form->flood(out, seeds, within, shape);
}

mg_status mg_shift(mg_grid *out, const mg_grid *grid, mg_point offset) {
  return grid->layout->form->shift(out, grid, offset);
}

mg_status mg_rect_mask(mg_grid *out, const mg_grid *like, mg_rect rect) {
  return like->layout->form->rect_mask(out, like, rect);
}

mg_status mg_blocks(mg_grid *out, const mg_grid *grid, int rows, int cols) {
  return grid->layout->form->blocks(out, grid, rows, cols);
}

mg_status mg_runs(mg_grid *out, const mg_grid *grid, int length, const mg_axis *axes, int count) {
  return grid->layout->form->runs(out, grid, length, axes, count);
}

mg_status mg_find(mg_grid *covered, mg_grid *corners, const mg_grid *grid,
                  const mg_pattern *pattern) {
  return grid->layout->form->find(covered, corners, grid, pattern);
}

mg_status mg_in_groups(mg_grid *out, const mg_grid *grid, int size, const mg_shape *shape,
                       const mg_group_options *options) {
  return grid->layout->form->in_groups(out, grid, size, shape, options);
}

mg_status mg_gravity(mg_grid *grid, const mg_fall *fall) {
  return grid->layout->form->gravity(grid, fall);
}

mg_status mg_merge(mg_grid *grid, const mg_fall *fall, mg_grid *merged) {
  return grid->layout->form->merge(grid, fall, merged);
}

mg_status mg_close_up(mg_grid *grid, const mg_fall *fall) {
  return grid->layout->form->close_up(grid, fall);
}

mg_status mg_fill_random(mg_grid *grid, const mg_grid *mask, const int32_t *values,
                         const double *weights, size_t count, mg_random *random) {
  return grid->layout->form->fill_random(grid, mask, values, weights, count, random);
}

mg_status mg_sample(mg_grid *out, const mg_grid *mask, double chance, mg_random *random) {
  return mask->layout->form->sample(out, mask, chance, random);
}

mg_status mg_pick(mg_grid *out, const mg_grid *mask, int64_t count, mg_random *random) {
  return mask->layout->form->pick(out, mask, count, random);
}
