// Gravity with diagonal sliding.
//
// In one round each tile moves at most one cell, the rows nearest the floor first. Within a row,
// the tiles that can fall straight do; then those that can go to the preferred side; then those
// that can go to the other. Every move lowers a tile, so the rounds come to an end.
#include "grid/pile.h"

enum { WAYS = 3 };

typedef struct {
  int sideways[WAYS];  // in order of priority
  word *movers[WAYS];
  word *vacant;
} round_plan;

// Word `w` of a row, as seen from `sideways` columns away: bit c is the row's bit c + sideways.
static word seen_from(const word *row, size_t w, int sideways) {
  if (sideways > 0) return row[w] >> 1 | row[w + 1] << (WORD_BITS - 1);
  if (sideways < 0) return row[w] << 1 | (row + w)[-1] >> (WORD_BITS - 1);
  return row[w];
}

// Decides who leaves the row at `at`. The vacant cells below are used up, and new ones open here.
static bool plan_row(const pile *p, const round_plan *plan, size_t at) {
  size_t stride = p->frame->stride;
  word *here = plan->vacant + at, *below = here + stride, any = 0;
  for (int way = 0; way < WAYS; way++) {
    word *movers = plan->movers[way] + at;
    int sideways = plan->sideways[way];
    for (size_t w = 0; w < stride; w++) {
      movers[w] = p->tiles[at + w] & ~here[w] & seen_from(below, w, sideways);
    }
    for (size_t w = 0; w < stride; w++) {
      below[w] &= ~seen_from(movers, w, -sideways);
      here[w] |= movers[w];
      any |= movers[w];
    }
  }
  return any != 0;
}

static void move_plane(frame *f, word **plane, const round_plan *plan) {
  word *arrivals = plane_retain(f, f->zero);
  for (int way = 0; way < WAYS; way++) {
    word *leaving = plane_logic(f, *plane, MG_AND, plan->movers[way]);
    mg_point step = {1, plan->sideways[way]};
    plane_absorb(f, &arrivals, MG_OR, plane_shifted(f, leaving, step, 1, MG_CLOSED));
    plane_absorb(f, plane, MG_XOR, leaving);
  }
  plane_absorb(f, plane, MG_OR, arrivals);
}

static bool play_round(pile *p, const round_plan *plan) {
  frame *f = p->frame;
  bool moved = false;
  for (int row = f->rows - 2; row >= 0; row--) moved |= plan_row(p, plan, word_index(f, row, 0));
  if (!moved) return false;
  for (mg_grid *layer = p->layers; layer < p->layers + p->count; layer++) {
    for (int k = 0; k < layer->depth; k++) move_plane(f, &layer->plane[k], plan);
  }
  plane_replace(f, &p->tiles, plane_logic(f, f->ones, MG_AND_NOT, plan->vacant));
  plane_apply(f, &p->tiles, MG_AND_NOT, p->fixed);
  return true;
}

mg_status mg_slide(mg_grid *grid, const mg_fall *fall, mg_direction prefer) {
  bool falls_vertically = fall->direction == MG_UP || fall->direction == MG_DOWN;
  if (fall->holes || falls_vertically == (prefer == MG_UP || prefer == MG_DOWN)) {
    return MG_BAD_ARGUMENT;
  }
  pile p;
  mg_status status = pile_start(&p, grid, fall, MG_DOWN);
  if (status != MG_OK) return status;
  frame *f = p.frame;
  int side = prefer == MG_LEFT || prefer == MG_UP ? -1 : 1;
  round_plan plan = {.sideways = {0, side, -side}};
  for (int way = 0; way < WAYS; way++) plan.movers[way] = plane_blank(f);
  plan.vacant = plane_logic(f, f->ones, MG_AND_NOT, p.tiles);
  plane_apply(f, &plan.vacant, MG_AND_NOT, p.fixed);
  for (int64_t round = 0; fall->limit == 0 || round < fall->limit; round++) {
    if (!plane_own(f, &plan.vacant) || f->pool->starved || !play_round(&p, &plan)) break;
  }
  for (int way = 0; way < WAYS; way++) plane_release(f, plan.movers[way]);
  plane_release(f, plan.vacant);
  return pile_finish(&p, grid, fall, MG_OK);
}
