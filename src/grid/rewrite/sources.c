#include "grid/rewrite/sources.h"

typedef struct {
  const mg_picture_pair *pair;
  int count;
  int *sources;
  bool is_source[MG_MAX_PICTURE_CELLS];
} pairing;

// These take a `symbol` of NULL for any tile on the before side, and any value on the after side. A
// class cannot continue another tile, since it writes what it matched.

static bool can_leave(const pairing *p, int from, const mg_picture_cell *symbol) {
  mg_picture_cell cell = p->pair->before[from];
  if (p->is_source[from] || !is_pictured_tile(cell)) return false;
  return !symbol || is_same_picture_cell(cell, *symbol);
}

static bool can_arrive(const pairing *p, int to, const mg_picture_cell *symbol) {
  mg_picture_cell cell = p->pair->after[to];
  if (p->sources[to] != NO_SOURCE || !is_pictured_tile(cell)) return false;
  return symbol ? is_same_picture_cell(cell, *symbol) : cell.kind == MG_VALUE_CELL;
}

// Advances both to the next cells that are still to be linked. False if either side has none.
static bool find_next(const pairing *p, int *from, int *to, const mg_picture_cell *symbol) {
  while (*from < p->count && !can_leave(p, *from, symbol)) ++*from;
  while (*to < p->count && !can_arrive(p, *to, symbol)) ++*to;
  return *from < p->count && *to < p->count;
}

static void link_cells(pairing *p, int from, int to) {
  p->sources[to] = from;
  p->is_source[from] = true;
}

static void link_in_place(pairing *p, const mg_picture_cell *symbol) {
  for (int i = 0; i < p->count; i++) {
    if (can_leave(p, i, symbol) && can_arrive(p, i, symbol)) link_cells(p, i, i);
  }
}

static void link_in_reading_order(pairing *p, const mg_picture_cell *symbol) {
  for (int from = 0, to = 0; find_next(p, &from, &to, symbol);) link_cells(p, from, to);
}

// Whether the symbol's cells in the after picture are those in the before picture, shifted.
static bool moves_as_one(const pairing *p, const mg_picture_cell *symbol) {
  int from = 0, to = 0, cols = p->pair->cols;
  if (!find_next(p, &from, &to, symbol)) return false;
  int distance = to - from, across = to % cols - from % cols;
  for (; find_next(p, &from, &to, symbol); from++, to++) {
    if (to - from != distance || to % cols - from % cols != across) return false;
  }
  return from == p->count && to == p->count;
}

void find_sources(const mg_picture_pair *pair, int *sources) {
  pairing p = {pair, pair->rows * pair->cols, sources, {false}};
  for (int i = 0; i < p.count; i++) {
    sources[i] = NO_SOURCE;
    if (pair->after[i].kind == MG_ANY_CELL) link_cells(&p, i, i);
  }
  for (int i = 0; i < p.count; i++) {
    const mg_picture_cell *symbol = &pair->after[i];
    if (!can_arrive(&p, i, symbol)) continue;
    if (!moves_as_one(&p, symbol)) link_in_place(&p, symbol);
    link_in_reading_order(&p, symbol);
  }
  link_in_place(&p, NULL);
  link_in_reading_order(&p, NULL);
}
