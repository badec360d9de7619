// Groups that fall as rigid shapes.
//
// A group falls no further than the floor allows, nor than any group beneath it falls plus the gap
// between them. That makes its fall a shortest path from the floor, which also gets interlocked
// groups right. Distances are small integers, so Dijkstra's queue is an array of buckets.
//
// The pile is turned so that the floor is on the left, and a line of fall is contiguous.
#include "grid/gravity/workspace.h"
#include "grid/groups/label.h"
#include "grid/ops/shape.h"

enum { END = -1 };

typedef struct {
  const pile *pile;
  int32_t *labels;
  int32_t *next_cell;   // links the cells of each group
  int32_t *first_cell;  // by group; END once the group's fall is final
  int32_t *fall;        // by group; the shortest so far
  int32_t *bucket;      // by distance; a list of cells whose groups may fall that far
  int32_t *next_in_bucket;
} rigid_fall;

// Limits the first tile above `support`, which itself falls `distance`. A tile has only one
// support, so it enters a bucket at most once.
static void hold_up(const rigid_fall *r, mg_point support, int32_t distance) {
  const frame *f = r->pile->frame;
  for (mg_point cell = {support.row, support.col + 1}; cell.col < f->cols; cell.col++, distance++) {
    if (plane_has(f, r->pile->fixed->bits, cell)) return;
    int32_t index = cell_index(f, cell), group = r->labels[index];
    if (group == NO_REGION) continue;
    if (distance < r->fall[group]) {
      r->fall[group] = distance;
      r->next_in_bucket[index] = r->bucket[distance];
      r->bucket[distance] = index;
    }
    return;
  }
}

static void start_search(const rigid_fall *r, int32_t groups, int limit) {
  const frame *f = r->pile->frame;
  for (int32_t group = 0; group < groups; group++) {
    r->first_cell[group] = END;
    r->fall[group] = limit > 0 && limit < f->cols ? limit : f->cols;
  }
  for (int distance = 0; distance < f->cols; distance++) r->bucket[distance] = END;
  for (mg_point cell = {0, 0}; cell.row < f->rows; cell.row++) {
    hold_up(r, (mg_point){cell.row, -1}, 0);
    for (cell.col = 0; cell.col < f->cols; cell.col++) {
      int32_t index = cell_index(f, cell), group = r->labels[index];
      if (plane_has(f, r->pile->fixed->bits, cell)) hold_up(r, cell, 0);
      if (group == NO_REGION) continue;
      r->next_cell[index] = r->first_cell[group];
      r->first_cell[group] = index;
    }
  }
}

static void search(const rigid_fall *r) {
  const frame *f = r->pile->frame;
  for (int distance = 0; distance < f->cols; distance++) {
    while (r->bucket[distance] != END) {
      int32_t group = r->labels[r->bucket[distance]];
      r->bucket[distance] = r->next_in_bucket[r->bucket[distance]];
      for (int32_t i = r->first_cell[group]; i != END; i = r->next_cell[i]) {
        hold_up(r, cell_at(f, i), distance);
      }
      r->first_cell[group] = END;
    }
  }
}

static int32_t *plan_moves(const pile *p, int32_t *labels, int32_t groups, int limit) {
  const frame *f = p->frame;
  size_t cells = cell_count(f), count = (size_t)groups;
  int32_t *moves = pile_new_moves(p);
  int32_t *space = pool_alloc(f->pool, 2 * cells + 2 * count + (size_t)f->cols, sizeof *space);
  if (moves && space) {
    rigid_fall r = {.pile = p, .labels = labels, .next_cell = space};
    r.next_in_bucket = r.next_cell + cells;
    r.first_cell = r.next_in_bucket + cells;
    r.fall = r.first_cell + count;
    r.bucket = r.fall + count;
    start_search(&r, groups, limit);
    search(&r);
    // Tiles move towards lower indices, so a cell is vacated before anything lands on it.
    for (int32_t i = 0; i < (int32_t)cells; i++) {
      if (labels[i] == NO_REGION) continue;
      moves[i] = NOTHING;
      moves[i - r.fall[labels[i]]] = i;
    }
  }
  pool_free(f->pool, space);
  return moves;
}

// Labels the tiles by the connected groups of `kinds`, a turned grid. Gives their number.
static int32_t label_tiles(const pile *p, int32_t *labels, mg_grid *kinds, const mg_shape *shape) {
  frame *f = p->frame;
  int offset_count;
  mg_point *offsets = joining_offsets(f->pool, shape, &offset_count);
  for (mg_point *o = offsets; o && o < offsets + offset_count; o++) {
    if (p->transposed) *o = (mg_point){o->col, o->row};
    if (p->flipped) o->col = -o->col;
  }
  kinds->wrap = MG_CLOSED;
  for (int k = 0; k < kinds->depth; k++) plane_apply(f, &kinds->plane[k], MG_AND, p->tiles);
  region_rule rule = {kinds, f->zero, offsets, offset_count, f->ones, f->ones};
  int32_t count = f->pool->starved ? 0 : label_regions(labels, &rule);
  // A tile of no kind falls alone.
  for (int32_t i = 0; !f->pool->starved && i < (int32_t)cell_count(f); i++) {
    if (labels[i] == NO_REGION && plane_has(f, p->tiles->bits, cell_at(f, i))) labels[i] = count++;
  }
  pool_free(f->pool, offsets);
  return count;
}

mg_status mg_drop_groups(mg_grid *grid, const mg_fall *fall, const mg_grid *kinds,
                         const mg_shape *shape) {
  shape = shape_or_cross(shape);
  if (fall->holes || !shape_is_valid(shape)) return MG_BAD_ARGUMENT;
  if (!grid_sizes_match(grid, kinds)) return MG_SIZE_MISMATCH;
  pile p;
  mg_status status = pile_start(&p, grid, fall, MG_LEFT);
  if (status != MG_OK) return status;
  mg_pool *pool = p.frame->pool;
  mg_grid turned;
  grid_vacate(&turned);
  status = pile_turn(&p, &turned, kinds ? kinds : grid);
  if (status == MG_OK) {
    int32_t *labels = pool_alloc(pool, cell_count(p.frame), sizeof *labels);
    int32_t groups = label_tiles(&p, labels, &turned, shape);
    int32_t *moves = pool->starved ? NULL : plan_moves(&p, labels, groups, fall->limit);
    pool_free(pool, labels);
    status = pile_apply_moves(&p, moves);
  }
  grid_release(&turned);
  return pile_finish(&p, grid, fall, status);
}
