// A plan is the pictures of a rewrite, made ready to run on any grid. Each pair becomes a variant
// for each different way in which it is turned and mirrored.
//
// It is one block of memory that holds no pointers, so that a compiled hook can keep a copy: the
// header, the classes, and then each variant followed by its cells.
#ifndef MOONGRID_GRID_REWRITE_PLAN_H
#define MOONGRID_GRID_REWRITE_PLAN_H

#include "grid/storage/grid.h"

typedef enum { KEEP_CELL, SET_CELL, COPY_CELL } cell_action;

// A cell that a match covers: one that is not MG_ANY_CELL in both pictures.
typedef struct {
  mg_point offset;         // from the top left corner
  mg_picture_cell wanted;  // a class is given by its place in `classes`
  uint8_t on_grid;         // a cell_action
  uint8_t on_layers;       // likewise; they are set only to 0
  int32_t value;           // for SET_CELL
  mg_point travel;         // for COPY_CELL, the way from the cell that is copied to this one
} plan_cell;

typedef struct {
  int rows, cols;
  int count;                // of cells
  bool can_overlap_itself;  // if not, none of its matches need give way to another
  bool can_overhang;        // its cells could match while the picture reaches past an edge
  int rivals;  // if it starts a group whose matches are ordered together, the variants in that
  plan_cell cells[];
} plan_variant;

typedef struct rewrite_plan {
  uint32_t size;  // in bytes
  uint32_t first_variant;
  cell_width width;  // of the values that it sets
  bool is_random;
  int32_t classes[];  // for each: whether it is inverted, the number of its values, and those
} rewrite_plan;

enum { CLASS_IS_INVERTED, CLASS_COUNT, CLASS_VALUES };

INLINE const plan_variant *variant_at(const rewrite_plan *plan, uint32_t byte) {
  return (const plan_variant *)((const char *)plan + byte);
}

INLINE const plan_variant *next_variant(const plan_variant *variant) {
  return (const plan_variant *)(variant->cells + variant->count);
}

// Checks the pairs, and the options that a plan holds: the classes, facings, mirror and order.
// Gives the most bytes that their plan can take.
mg_status rewrite_plan_room(const mg_picture_pair *pairs, int count,
                            const mg_rewrite_options *options, size_t *room);

void rewrite_plan_build(rewrite_plan *plan, const mg_picture_pair *pairs, int count,
                        const mg_rewrite_options *options);

// The other options, which must be valid, and the result.
typedef struct rewrite_run {
  const mg_grid *within;
  int64_t limit;  // INT64_MAX for none
  mg_random *random;
  mg_grid *const *carry;
  int carry_count;
  int64_t replaced;
} rewrite_run;

INLINE mg_status rewrite_by_plan(mg_grid *grid, const rewrite_plan *plan, rewrite_run *run) {
  return grid->layout->form->rewrite(grid, plan, run);
}

#endif
