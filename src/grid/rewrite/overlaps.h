// Choosing among matches that overlap, or that are too many for a limit.
//
// A match that overlaps no other is taken whatever the order. Such matches are found on whole
// planes, and only the rest, which are contested, are visited one by one.
//
// Users store seeds, so the draws may never change: the contested matches are listed by variant and
// row by row, and each draw picks the next from those that are left.
#ifndef MOONGRID_GRID_REWRITE_OVERLAPS_H
#define MOONGRID_GRID_REWRITE_OVERLAPS_H

#include "grid/rewrite/plan.h"
#include "grid/storage/cells.h"
#include "grid/storage/plane.h"

// The matches of one variant, by their top left corners.
typedef struct {
  const plan_variant *variant;
  plane corners;
  plane contested;  // while they are being chosen from
  mg_rect area;     // around those; all the board if that is not tracked
  word *taken;      // the bits of `corners`, likewise
} match_set;

// Variants whose matches are put in one order.
typedef struct {
  layout *l;
  mg_wrap wrap;
  match_set *sets;
  int count;
  mg_random *random;  // NULL for row by row
  int64_t room;       // how many more the limit allows
  word *covered;      // by the contested matches that have been taken
} contest;

typedef struct {
  int32_t set, corner;
} listed_match;

// ---- On whole planes ----

static plane cells_covered_twice(const contest *c) {
  layout *l = c->l;
  plane once = plane_retain(plane_zero(l)), twice = plane_retain(plane_zero(l));
  for (const match_set *set = c->sets; set < c->sets + c->count; set++) {
    for (int i = 0; i < set->variant->count; i++) {
      plane cells = plane_shifted(l, set->corners, set->variant->cells[i].offset, 1, c->wrap);
      plane_apply_gate(l, &twice, GATE_A | (GATE_B & GATE_C), once, cells);
      plane_absorb(l, &once, MG_OR, cells);
    }
  }
  plane_release(l, once);
  return twice;
}

static plane matches_covering(const contest *c, const match_set *set, plane cells) {
  plane corners = plane_retain(plane_zero(c->l));
  for (int i = 0; i < set->variant->count; i++) {
    mg_point offset = set->variant->cells[i].offset;
    plane_absorb(c->l, &corners, MG_OR, plane_shifted(c->l, cells, offset, -1, c->wrap));
  }
  plane_apply(c->l, &corners, MG_AND, set->corners);
  return corners;
}

// Moves to `contested` the matches that cover one of `cells`, or all for NULL. Gives how many.
static int64_t set_aside_contested(const contest *c, const plane *cells) {
  int64_t count = 0;
  for (match_set *set = c->sets; set < c->sets + c->count; set++) {
    set->contested = cells ? matches_covering(c, set, *cells) : plane_retain(set->corners);
    count += plane_count(c->l, set->contested, set->contested);
    plane_apply(c->l, &set->corners, MG_AND_NOT, set->contested);
  }
  return count;
}

// ---- One by one ----

// A picture is no larger than the board, so it goes round an edge at most once.
INLINE mg_point cell_of_match(const layout *l, mg_point corner, mg_point offset) {
  int row = corner.row + offset.row, col = corner.col + offset.col;
  return (mg_point){row < l->rows ? row : row - l->rows, col < l->cols ? col : col - l->cols};
}

INLINE void take_if_free(contest *c, const match_set *set, mg_point corner) {
  const plan_cell *cells = set->variant->cells, *end = cells + set->variant->count;
  for (const plan_cell *cell = cells; cell < end; cell++) {
    if (plane_has(c->l, c->covered, cell_of_match(c->l, corner, cell->offset))) return;
  }
  for (const plan_cell *cell = cells; cell < end; cell++)
    plane_put(c->l, c->covered, cell_of_match(c->l, corner, cell->offset));
  plane_put(c->l, set->taken, corner);
  c->room--;
}

// Goes through a set's contested matches row by row. Adds them to `*list`, or for NULL takes them.
INLINE void visit_contested(contest *c, int index, listed_match **list) {
  layout *l = c->l;
  const word *bits = plane_words(l, &c->sets[index].contested);
  mg_rect area = c->sets[index].area;
  for (int row = area.row; row < area.row + area.rows && c->room > 0; row++) {
    for (int col = area.col / WORD_BITS * WORD_BITS; col < area.col + area.cols; col += WORD_BITS) {
      word left = plane_read_word(l, bits, (mg_point){row, col});
      for (; left && c->room > 0; left &= left - 1) {
        mg_point corner = {row, col + __builtin_ctzll(left)};
        list ? (void)(*(*list)++ = (listed_match){index, cell_index(l, corner)})
             : take_if_free(c, &c->sets[index], corner);
      }
    }
  }
}

static void take_at_random(contest *c, int64_t count) {
  listed_match *list = pool_alloc(c->l->pool, (size_t)count, sizeof *list), *end = list;
  if (!list) return;
  for (int i = 0; i < c->count; i++) visit_contested(c, i, &end);
  for (; end > list && c->room > 0; end--) {
    listed_match *drawn = list + mg_random_up_to(c->random, (uint64_t)(end - list - 1));
    take_if_free(c, &c->sets[drawn->set], cell_at(c->l, drawn->corner));
    *drawn = end[-1];
  }
  pool_free(c->l->pool, list);
}

// Readies a set's corners, and the cells that its contested matches may cover, to be written in.
static void edit_contested(contest *c, match_set *set, plane *covered) {
  layout *l = c->l;
  set->area = (mg_rect){0, 0, l->rows, l->cols};
#ifndef SMALL_WORDS
  summary *s = c->wrap == MG_CLOSED ? summary_of(l, plane_bits(l, set->contested)) : NULL;
  if (s) {
    mg_rect *area = &set->area;
    if (!summary_bounds(l, s, area)) *area = (mg_rect){0};
    set->taken = plane_edit_rect(l, &set->corners, *area);
    mg_rect cells = {area->row, area->col, area->rows + set->variant->rows,
                     area->cols + set->variant->cols};
    c->covered = plane_edit_rect(l, covered, cells);
    return;
  }
#endif
  set->taken = plane_edit(l, &set->corners);
  c->covered = plane_edit(l, covered);
}

static void take_contested(contest *c, int64_t count) {
  layout *l = c->l;
  plane covered = plane_retain(plane_zero(l));
  for (int i = 0; i < c->count; i++) edit_contested(c, &c->sets[i], &covered);
  if (!l->pool->out_of_memory) c->random ? take_at_random(c, count) : visit_contested(c, 0, NULL);
  c->covered = NULL;
  plane_release(l, covered);
}

// Leaves in each set the matches that are taken, out of `found` in all, and reduces the room.
static void choose_matches(contest *c, int64_t found) {
  bool all_fit = found <= c->room;
  plane twice = all_fit ? cells_covered_twice(c) : plane_retain(plane_ones(c->l));
  if (plane_any(c->l, twice)) {
    int64_t contested = set_aside_contested(c, all_fit ? &twice : NULL);
    c->room -= found - contested;
    take_contested(c, contested);
    for (int i = 0; i < c->count; i++) plane_release(c->l, c->sets[i].contested);
  } else {
    c->room -= found;
  }
  plane_release(c->l, twice);
}

#endif
