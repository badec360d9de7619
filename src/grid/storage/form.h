// The primitives whose code depends on the form of a grid's planes (layout.h).
//
// Each is written once, over the operations of plane.h, in a header of ops/, groups/ or gravity/.
// forms/form.c compiles those headers for each form, and a layout points to the resulting table.
// Except where a comment says otherwise, a member is the function of that name in moongrid/grid.h.
#ifndef MOONGRID_GRID_STORAGE_FORM_H
#define MOONGRID_GRID_STORAGE_FORM_H

#include "grid/kernels/kernels.h"

struct region_rule;
struct regions;
struct rewrite_plan;
struct rewrite_run;

typedef struct form {
  mg_status (*compare)(mg_grid *out, const mg_grid *a, mg_comparison comparison, mg_value b);
  mg_status (*combine)(mg_grid *out, const mg_grid *a, mg_logic logic, const mg_grid *b);
  mg_status (*invert)(mg_grid *out, const mg_grid *mask);
  mg_status (*calculate)(mg_grid *out, mg_value a, mg_operator op, mg_value b);
  mg_status (*choose)(mg_grid *out, const mg_grid *mask, mg_value inside, mg_value outside);
  mg_status (*fill)(mg_grid *grid, const mg_grid *mask, mg_value value);
  mg_status (*add)(mg_grid *grid, const mg_grid *mask, mg_value amount);

  bool (*any)(const mg_grid *mask);
  int64_t (*count)(const mg_grid *mask);
  mg_status (*sum)(const mg_grid *grid, const mg_grid *mask, int64_t *sum);
  mg_status (*extreme)(const mg_grid *grid, const mg_grid *mask, mg_operator which, int32_t *value);
  mg_status (*tally)(const mg_grid *grid, const mg_grid *mask, mg_tally_entry **entries,
                     size_t *count);

  mg_status (*neighbours)(mg_grid *out, const mg_grid *mask, const mg_shape *shape);
  mg_status (*neighbour_sum)(mg_grid *out, const mg_grid *grid, const mg_shape *shape);
  mg_status (*neighbourhood_numbers)(mg_grid *out, const mg_grid *mask, const mg_shape *shape);
  mg_status (*rays)(mg_grid *out, const mg_grid *mask, const mg_shape *shape,
                    const mg_ray_options *options);
  mg_status (*ray_count)(mg_grid *out, const mg_grid *mask, const mg_shape *shape,
                         const mg_ray_options *options);
  mg_status (*flood)(mg_grid *out, const mg_grid *seeds, const mg_grid *within,
                     const mg_shape *shape);

  mg_status (*shift)(mg_grid *out, const mg_grid *grid, mg_point offset);
  mg_status (*rect_mask)(mg_grid *out, const mg_grid *like, mg_rect rect);

  mg_status (*blocks)(mg_grid *out, const mg_grid *grid, int rows, int cols);
  mg_status (*runs)(mg_grid *out, const mg_grid *grid, int length, const mg_axis *axes, int count);
  mg_status (*find)(mg_grid *covered, mg_grid *corners, const mg_grid *grid,
                    const mg_pattern *pattern);
  mg_status (*rewrite)(mg_grid *grid, const struct rewrite_plan *plan,
                       struct rewrite_run *run);  // rewrite/plan.h
  mg_status (*in_groups)(mg_grid *out, const mg_grid *grid, int size, const mg_shape *shape,
                         const mg_group_options *options);
  void (*find_regions)(struct regions *found, const struct region_rule *rule);  // groups/regions.h

  mg_status (*gravity)(mg_grid *grid, const mg_fall *fall);
  mg_status (*merge)(mg_grid *grid, const mg_fall *fall, mg_grid *merged);
  mg_status (*close_up)(mg_grid *grid, const mg_fall *fall);

  mg_status (*fill_random)(mg_grid *grid, const mg_grid *mask, const int32_t *values,
                           const double *weights, size_t count, mg_random *random);
  mg_status (*sample)(mg_grid *out, const mg_grid *mask, double chance, mg_random *random);
  mg_status (*pick)(mg_grid *out, const mg_grid *mask, int64_t count, mg_random *random);
} form;

extern const form form_large, form_word, form_pair, form_word_avx2, form_pair_avx2;

// The table for planes of `small_words`, in an instruction set that goes with the kernels.
const form *form_choose(const kernels *set, int small_words);

#endif
