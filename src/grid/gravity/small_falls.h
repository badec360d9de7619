// Straight gravity on a small grid, by the method of straight.h. Every direction is the same code,
// with another rotation.
#ifndef MOONGRID_GRID_GRAVITY_SMALL_FALLS_H
#define MOONGRID_GRID_GRAVITY_SMALL_FALLS_H

#include "grid/gravity/workspace.h"
#include "grid/storage/plane.h"

enum { MOST_DIGITS = 7 };

typedef struct {
  int step;  // the rotation that moves a tile one cell
  int digits;
  bool skips_fixed;
  plane loose;
  plane open[MOST_DIGITS];    // the cells from which 2^d cells towards the floor have nothing fixed
  plane moving[MOST_DIGITS];  // the cells that move by each digit; a gap is 0, so it may as well
} small_fall;

INLINE void find_open_cells(small_fall *f) {
  for (int d = 1; d < f->digits; d++) {
    f->open[d] = f->open[d - 1] & plane_rotated(f->open[d - 1], -f->step * (1 << (d - 1)));
  }
}

// The `limit` gaps of each stretch that are nearest its floor.
INLINE plane lowest_gaps(const small_fall *f, plane gaps, int limit) {
  plane higher = gaps;
  for (; limit > 0 && !plane_is_known_empty(higher); limit--) {
    plane above = plane_rotated(higher, -f->step) & f->open[0];
    for (int d = 0; d < f->digits; d++)
      above |= plane_rotated(above, -f->step * (1 << d)) & f->open[d];
    higher &= above;
  }
  return gaps ^ higher;
}

INLINE plane moved_by_digit(const small_fall *f, plane cells, int d) {
  plane leaving = cells & f->moving[d];
  return (cells ^ leaving) | plane_rotated(leaving, f->step * (1 << d));
}

// Counts the gaps from each cell to the floor or a fixed cell, over a span that doubles in each
// pass. A parity for each digit would be no more work, but each would have to wait for the one
// before.
INLINE void find_moves(small_fall *f, plane gaps) {
  f->moving[0] = gaps;
  for (int d = 0; d < f->digits; d++) {
    plane carry = {0};
    for (int k = 0; k <= d; k++) {
      plane own = f->moving[k], further = plane_rotated(own, -f->step * (1 << d)) & f->open[d];
      f->moving[k] = own ^ further ^ carry;
      carry = (own & further) | (carry & (own ^ further));
    }
    if (d + 1 < f->digits) f->moving[d + 1] = carry;
  }
}

// A carried value belongs to its tile, so one that lies in a gap is cleared.
INLINE void move_layer(const small_fall *f, mg_grid *layer, plane gaps) {
  for (int k = 0, depth = layer->depth; k < depth; k++) {
    plane cells = PLANES(layer)[k] & ~gaps;
    // Walls often have a digit to themselves. Moving one word costs no more than looking at it.
    if (f->skips_fixed && plane_is_known_empty(PLANES(layer)[k] & f->loose)) continue;
    for (int d = 0; d < f->digits; d++) cells = moved_by_digit(f, cells, d);
    PLANES(layer)[k] = cells;
  }
}

// The layers move in place, so one that is listed twice must not move twice.
INLINE bool is_listed_earlier(const mg_grid *grid, const mg_fall *fall, int index) {
  bool is_listed = fall->carry[index] == grid;
  for (int i = 0; i < index; i++) is_listed |= fall->carry[i] == fall->carry[index];
  return is_listed;
}

// `has_extras` is false if there is no limit, and nothing to carry.
INLINE void fall_by_digits(mg_grid *grid, const mg_fall *fall, int digits, bool has_extras) {
  const layout *l = grid->layout;
  plane loose = plane_ones(l) & ~mask_plane(fall->fixed, plane_zero(l));
  plane gaps = loose & ~grid_occupied(grid);
  mg_point way = direction_step(fall->direction);
  small_fall f;
  f.step = bits_between(grid->layout, way);
  f.digits = digits;
  f.skips_fixed = SMALL_WORDS > 1 && fall->fixed;
  f.loose = loose;
  f.open[0] = loose & plane_rotated(loose, -f.step) & plane_staying(grid->layout, way);
  if (plane_is_known_empty(f.open[0] & ~gaps & plane_rotated(gaps, -f.step)) && !has_extras) return;
  find_open_cells(&f);
  find_moves(&f, has_extras && fall->limit > 0 ? lowest_gaps(&f, gaps, fall->limit) : gaps);
  move_layer(&f, grid, (plane){0});
  for (int i = 0; has_extras && i < fall->carry_count; i++) {
    if (fall->carry[i]->depth > 0 && !is_listed_earlier(grid, fall, i))
      move_layer(&f, fall->carry[i], gaps);
  }
}

// The usual numbers of digits are passed as constants, so that their loops are unrolled.
INLINE void fall_up_to_16(mg_grid *grid, const mg_fall *fall, int side, bool has_extras) {
  if (side > 8) {
    fall_by_digits(grid, fall, 4, has_extras);
  } else if (side > 4) {
    fall_by_digits(grid, fall, 3, has_extras);
  } else {
    fall_by_digits(grid, fall, 2, has_extras);
  }
}

OUT_OF_LINE void fall_anyhow(mg_grid *grid, const mg_fall *fall, int side) {
  side > 16 ? fall_by_digits(grid, fall, width_of_number(side - 1).depth, true)
            : fall_up_to_16(grid, fall, side, true);
}

// mg_gravity, for valid arguments without holes.
INLINE mg_status fall_straight(mg_grid *grid, const mg_fall *fall) {
  int side = is_vertical(fall->direction) ? grid->layout->rows : grid->layout->cols;
  bool is_plain = side <= 16 && fall->limit == 0 && carries_nothing(fall);
  is_plain ? fall_up_to_16(grid, fall, side, false) : fall_anyhow(grid, fall, side);
  return MG_OK;
}

#endif
