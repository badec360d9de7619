// Groups that fall as rigid shapes.
//
// A group falls no further than the floor allows, nor than any group beneath it falls plus the gap
// between them. That makes its fall a shortest path from the floor, which also gets interlocked
// groups right. Distances are small integers, so Dijkstra's queue is an array of buckets.
//
// The workspace is oriented with the floor on the left, so that the cells along a fall are adjacent
// in memory. "Above" therefore means to the right.
#include "grid/gravity/workspace.h"
#include "grid/groups/regions.h"

enum { END = -1 };

typedef struct {
  const workspace *workspace;
  int32_t *labels;
  int32_t *next_cell;   // links the cells of each group
  int32_t *first_cell;  // by group; END once the group's fall is final
  int32_t *fall;        // by group; the shortest so far
  int32_t *bucket;      // by distance; a list of cells whose groups may fall that far
  int32_t *next_in_bucket;
} rigid_fall;

// `support` falls `distance`, so the first tile above it falls at most that plus the gap between
// them. A tile has only one support, so it enters a bucket at most once.
static void limit_tile_above(const rigid_fall *r, mg_point support, int32_t distance) {
  const layout *l = r->workspace->layout;
  for (mg_point cell = {support.row, support.col + 1}; cell.col < l->cols; cell.col++, distance++) {
    if (plane_has(l, r->workspace->fixed.bits, cell)) return;
    int32_t index = cell_index(l, cell), group = r->labels[index];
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
  const layout *l = r->workspace->layout;
  for (int32_t group = 0; group < groups; group++) {
    r->first_cell[group] = END;
    r->fall[group] = limit > 0 && limit < l->cols ? limit : l->cols;
  }
  for (int distance = 0; distance < l->cols; distance++) r->bucket[distance] = END;
  for (mg_point cell = {0, 0}; cell.row < l->rows; cell.row++) {
    limit_tile_above(r, (mg_point){cell.row, -1}, 0);
    for (cell.col = 0; cell.col < l->cols; cell.col++) {
      int32_t index = cell_index(l, cell), group = r->labels[index];
      if (plane_has(l, r->workspace->fixed.bits, cell)) limit_tile_above(r, cell, 0);
      if (group == NO_REGION) continue;
      r->next_cell[index] = r->first_cell[group];
      r->first_cell[group] = index;
    }
  }
}

static void search(const rigid_fall *r) {
  const layout *l = r->workspace->layout;
  for (int distance = 0; distance < l->cols; distance++) {
    while (r->bucket[distance] != END) {
      int32_t group = r->labels[r->bucket[distance]];
      r->bucket[distance] = r->next_in_bucket[r->bucket[distance]];
      for (int32_t i = r->first_cell[group]; i != END; i = r->next_cell[i]) {
        limit_tile_above(r, cell_at(l, i), distance);
      }
      r->first_cell[group] = END;
    }
  }
}

static int32_t *plan_moves(const workspace *ws, int32_t *labels, int32_t groups, int limit) {
  const layout *l = ws->layout;
  size_t cells = cell_count(l), count = (size_t)groups;
  int32_t *moves = workspace_new_moves(ws);
  int32_t *space = pool_alloc(l->pool, 2 * cells + 2 * count + (size_t)l->cols, sizeof *space);
  if (moves && space) {
    rigid_fall r = {.workspace = ws, .labels = labels, .next_cell = space};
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
  pool_free(l->pool, space);
  return moves;
}

// Labels the tiles by the connected groups of `kinds`, which is oriented. Gives their number.
static int32_t label_tiles(const workspace *ws, int32_t *labels, mg_grid *kinds,
                           const mg_shape *shape) {
  layout *l = ws->layout;
  int offset_count;
  mg_point *offsets = joining_offsets(l->pool, shape, &offset_count);
  for (mg_point *o = offsets; o && o < offsets + offset_count; o++) {
    if (ws->transposed) *o = (mg_point){o->col, o->row};
    if (ws->flipped) o->col = -o->col;
  }
  kinds->wrap = MG_CLOSED;
  region_rule rule = {kinds, offsets, offset_count, {0}};
  int32_t count = l->pool->out_of_memory ? 0 : label_regions(labels, &rule);
  // A tile that is 0 in `kinds` is a group of its own.
  for (int32_t i = 0; !l->pool->out_of_memory && i < (int32_t)cell_count(l); i++) {
    if (labels[i] == NO_REGION && plane_has(l, ws->tiles.bits, cell_at(l, i))) labels[i] = count++;
  }
  pool_free(l->pool, offsets);
  return count;
}

mg_status mg_drop_groups(mg_grid *grid, const mg_fall *fall, const mg_grid *kinds,
                         const mg_shape *shape) {
  shape = shape_or_cross(shape);
  if (fall->holes || !shape_is_valid(shape)) return MG_BAD_ARGUMENT;
  if (!grid_sizes_match(grid, kinds)) return MG_SIZE_MISMATCH;
  workspace ws;
  mg_status status = validate_fall(grid, fall);
  if (status == MG_OK) status = workspace_start(&ws, grid, fall, MG_LEFT);
  if (status != MG_OK) return status;
  mg_pool *pool = ws.layout->pool;
  mg_grid oriented;
  grid_vacate(&oriented);
  status = workspace_orient(&ws, &oriented, kinds ? kinds : grid);
  if (status == MG_OK)
    status = mg_choose(&oriented, &ws.tiles.grid, (mg_value){&oriented, 0}, (mg_value){0});
  if (status == MG_OK) {
    int32_t *labels = pool_alloc(pool, cell_count(ws.layout), sizeof *labels);
    int32_t groups = label_tiles(&ws, labels, &oriented, shape);
    int32_t *moves = pool->out_of_memory ? NULL : plan_moves(&ws, labels, groups, fall->limit);
    pool_free(pool, labels);
    status = workspace_apply_moves(&ws, moves);
  }
  grid_release(&oriented);
  return workspace_finish(&ws, grid, fall, status);
}
