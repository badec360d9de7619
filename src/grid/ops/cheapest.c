// The cheapest ways from seeds, by Dijkstra's search: for any moves, any costs and any edges.
#include "grid/ops/radix_heap.h"
#include "grid/ops/shape.h"
#include "grid/storage/cells.h"

// A total and a cost are each at most INT32_MAX, so their sum is less than this.
static const uint32_t UNREACHED = UINT32_MAX;

// An mg_path_move, in the form that the search reads.
typedef struct {
  mg_point offset;   // along an axis that wraps, from 0 to less than the side
  const word *from;  // NULL for every cell
  mg_grid *mask;     // holds those bits
  int32_t *costs;    // NULL if all are `cost`. Shared with the move before if the grid is
  int32_t cost;
} search_move;

typedef struct {
  layout *layout;
  mg_wrap wrap;
  const mg_grid *seeds;
  mg_grid mask;
  const word *open;
  search_move *moves;
  int move_count;
  uint32_t *total;  // by cell. A cell that is not open has 0, so no move seems to improve on it
} search;

// ---- Starting and ending ----

static mg_status check_moves(const mg_grid *seeds, const mg_path_move *moves, int count) {
  if (count < 0 || count > MG_MAX_OFFSETS) return MG_BAD_ARGUMENT;
  for (const mg_path_move *move = moves; count-- > 0; move++) {
    if (!shape_is_valid(&(mg_shape){MG_OFFSETS, 0, &move->offset, 1})) return MG_BAD_ARGUMENT;
    if (!move->cost.grid && move->cost.number < 0) return MG_BAD_ARGUMENT;
    if (!grid_sizes_match(seeds, move->from) || !grid_sizes_match(seeds, move->cost.grid))
      return MG_SIZE_MISMATCH;
  }
  return MG_OK;
}

static int forward_offset(int offset, int side, bool wraps) {
  return wraps ? (offset % side + side) % side : offset;
}

static void add_move(search *s, const mg_path_move *given) {
  const layout *l = s->layout;
  search_move *move = &s->moves[s->move_count++];
  *move = (search_move){{forward_offset(given->offset.row, l->rows, s->wrap & MG_WRAP_VERTICAL),
                         forward_offset(given->offset.col, l->cols, s->wrap & MG_WRAP_HORIZONTAL)},
                        .cost = given->cost.number};
  if (given->from && (move->mask = pool_alloc(l->pool, 1, sizeof *move->mask)))
    move->from = grid_start_mask(move->mask, s->seeds, given->from, true);
  if (!given->cost.grid) return;
  bool is_shared = move > s->moves && given[-1].cost.grid == given->cost.grid;
  move->costs = is_shared ? move[-1].costs : cells_of(given->cost.grid);
}

static bool has_own_costs(const search *s, int i) {
  return s->moves[i].costs && (i == 0 || s->moves[i].costs != s->moves[i - 1].costs);
}

// Only an open cell is UNREACHED before the search.
static bool has_negative_cost(const search *s) {
  uint32_t signs = 0;
  for (int i = 0; i < s->move_count; i++) {
    for (size_t at = has_own_costs(s, i) ? cell_count(s->layout) : 0; at-- > 0;)
      signs |= (uint32_t)s->moves[i].costs[at] & s->total[at];
  }
  return signs > INT32_MAX;
}

// Whatever this gives, the search must be ended.
static mg_status start_search(search *s, const mg_grid *seeds, const mg_grid *within,
                              const mg_path_move *moves, int count) {
  layout *l = s->layout = seeds->layout;
  s->seeds = seeds;
  s->wrap = joint_wrap(seeds, within);
  for (int i = 0; i < count; i++)
    s->wrap |= joint_wrap(seeds, moves[i].from) | joint_wrap(seeds, moves[i].cost.grid);
  s->open = grid_start_mask(&s->mask, seeds, within, true);
  s->total = (uint32_t *)cells_of(&s->mask);
  s->moves = pool_alloc(l->pool, (size_t)count, sizeof *s->moves);
  s->move_count = 0;
  for (int i = 0; s->moves && i < count; i++) add_move(s, &moves[i]);
  if (!s->total || l->pool->out_of_memory) return MG_NO_MEMORY;
  for (size_t at = cell_count(l); at-- > 0;) s->total[at] *= UNREACHED;
  return has_negative_cost(s) ? MG_BAD_ARGUMENT : MG_OK;
}

// Gives `status`, unless memory has run out.
static mg_status end_search(search *s, mg_status status) {
  mg_pool *pool = s->layout->pool;
  for (int i = s->move_count; i-- > 0;) {
    if (has_own_costs(s, i)) pool_free(pool, s->moves[i].costs);
    if (s->moves[i].mask) grid_release(s->moves[i].mask);
    pool_free(pool, s->moves[i].mask);
  }
  pool_free(pool, s->moves);
  pool_free(pool, s->total);
  grid_release(&s->mask);
  return pool_status(pool) == MG_OK ? status : MG_NO_MEMORY;
}

// ---- The search ----

// False if the move may not leave that cell, or would leave the board.
INLINE bool make_move(const search *s, const search_move *move, mg_point from, mg_point *to) {
  const layout *l = s->layout;
  *to = (mg_point){from.row + move->offset.row, from.col + move->offset.col};
  if (__builtin_expect(!on_board(l, *to), false)) {
    if (to->row >= l->rows && s->wrap & MG_WRAP_VERTICAL) to->row -= l->rows;
    if (to->col >= l->cols && s->wrap & MG_WRAP_HORIZONTAL) to->col -= l->cols;
    if (!on_board(l, *to)) return false;
  }
  return !move->from || plane_has(l, move->from, from);
}

static inline uint32_t cost_of(const search_move *move, int32_t to) {
  return (uint32_t)(move->costs ? move->costs[to] : move->cost);
}

// False when out of memory.
static inline bool try_moves(const search *s, radix_heap *heap, heap_entry here) {
  mg_point from = cell_at(s->layout, (int32_t)here.cell), cell;
  for (const search_move *move = s->moves, *end = move + s->move_count; move < end; move++) {
    if (!make_move(s, move, from, &cell)) continue;
    int32_t to = cell_index(s->layout, cell);
    if (s->total[to] <= here.key) continue;
    uint32_t total = here.key + cost_of(move, to);
    if (total >= s->total[to]) continue;
    s->total[to] = total;
    if (!heap_push(heap, total, (uint32_t)to)) return false;
  }
  return true;
}

// After MG_OVERFLOW, every total up to INT32_MAX is still right.
static mg_status find_totals(const search *s) {
  radix_heap heap = {.pool = s->layout->pool};
  mg_status status = MG_OK;
  for (mg_point seed = {0, 0}; status == MG_OK && mg_next_cell(s->seeds, &seed); seed.col++) {
    int32_t at = cell_index(s->layout, seed);
    s->total[at] = 0;
    if (!heap_push(&heap, 0, (uint32_t)at)) status = MG_NO_MEMORY;
  }
  for (heap_entry here; status == MG_OK && heap_pop(&heap, &here);) {
    if (here.key > s->total[here.cell]) continue;  // a cheaper way was found since
    if (here.key > INT32_MAX)
      status = MG_OVERFLOW;
    else if (!try_moves(s, &heap, here))
      status = MG_NO_MEMORY;
  }
  heap_free(&heap);
  return status;
}

static mg_status commit_totals(mg_grid *out, const search *s) {
  mg_grid result;
  grid_vacate(&result);
  mg_status status = cells_commit(&result, s->seeds, (const int32_t *)s->total);
  if (status == MG_OK)
    status = mg_choose(&result, &s->mask, (mg_value){&result, 0}, (mg_value){NULL, -1});
  result.wrap = s->wrap;
  return grid_finish(out, &result, status);
}

mg_status mg_path_costs(mg_grid *out, const mg_grid *seeds, const mg_grid *within,
                        const mg_path_move *moves, int count) {
  if (!grid_sizes_match(seeds, within)) return MG_SIZE_MISMATCH;
  mg_status status = check_moves(seeds, moves, count);
  if (status != MG_OK) return status;
  search s;
  status = start_search(&s, seeds, within, moves, count);
  if (status == MG_OK) status = find_totals(&s);
  if (status == MG_OK) status = commit_totals(out, &s);
  return end_search(&s, status);
}

// ---- The path ----

enum { NO_CELL = -1 };

// The first of the goals that cost least.
static int32_t nearest_goal(const search *s, const mg_grid *goals) {
  int32_t nearest = NO_CELL;
  uint32_t least = UNREACHED;
  for (mg_point goal = {0, 0}; mg_next_cell(goals, &goal); goal.col++) {
    int32_t at = cell_index(s->layout, goal);
    if (s->total[at] < least && plane_has(s->layout, s->open, goal)) least = s->total[nearest = at];
  }
  return nearest;
}

// Finds the cell before each on its path, as far as the goal; a seed comes before itself.
//
// The cheapest paths are those in which every move adds just its cost to the total. A search
// breadth first along such moves meets a cell by the fewest of them, so it does not wander where
// costs are 0. Its queue stays sorted by seed and then by moves, which settles the other ties.
static void link_cells(const search *s, int32_t goal, int32_t *before, int32_t *queue) {
  const layout *l = s->layout;
  size_t end = 0;
  for (size_t at = cell_count(l); at-- > 0;) before[at] = NO_CELL;
  for (mg_point seed = {0, 0}; mg_next_cell(s->seeds, &seed); seed.col++) {
    int32_t at = queue[end++] = cell_index(l, seed);
    before[at] = at;
  }
  for (size_t next = 0; next < end && before[goal] == NO_CELL; next++) {
    int32_t at = queue[next];
    mg_point from = cell_at(l, at), cell;
    for (const search_move *move = s->moves; move < s->moves + s->move_count; move++) {
      if (!make_move(s, move, from, &cell) || !plane_has(l, s->open, cell)) continue;
      int32_t to = cell_index(l, cell);
      uint32_t total = s->total[at] + cost_of(move, to);
      if (before[to] == NO_CELL && total == s->total[to] && total <= s->total[goal])
        before[queue[end++] = to] = at;
    }
  }
}

static void list_cells(mg_path *path, const layout *l, int32_t goal, const int32_t *before) {
  size_t length = 1;
  for (int32_t at = goal; before[at] != at; at = before[at]) length++;
  if (!(path->cells = pool_alloc(l->pool, length, sizeof *path->cells))) return;
  path->length = length;
  for (int32_t at = goal; length > 0; at = before[at]) path->cells[--length] = cell_at(l, at);
}

static mg_status trace_path(mg_path *path, const search *s, const mg_grid *goals) {
  const layout *l = s->layout;
  mg_status status = find_totals(s);
  if (status == MG_NO_MEMORY) return status;
  int32_t goal = nearest_goal(s, goals);
  if (goal == NO_CELL || s->total[goal] > INT32_MAX) return status;
  int32_t *before = pool_alloc(l->pool, cell_count(l), sizeof *before);
  int32_t *queue = pool_alloc(l->pool, cell_count(l), sizeof *queue);
  if (before && queue) {
    link_cells(s, goal, before, queue);
    list_cells(path, l, goal, before);
  }
  if (path->cells) path->cost = (int32_t)s->total[goal];
  pool_free(l->pool, queue);
  pool_free(l->pool, before);
  return MG_OK;
}

mg_status mg_path_to(mg_path *path, const mg_grid *seeds, const mg_grid *goals,
                     const mg_grid *within, const mg_path_move *moves, int count) {
  *path = (mg_path){0};
  if (!grid_sizes_match(seeds, within) || !grid_sizes_match(seeds, goals)) return MG_SIZE_MISMATCH;
  mg_status status = check_moves(seeds, moves, count);
  if (status != MG_OK) return status;
  search s;
  status = start_search(&s, seeds, within, moves, count);
  if (status == MG_OK) status = trace_path(path, &s, goals);
  return end_search(&s, status);
}

void mg_path_free(mg_pool *pool, mg_path *path) {
  pool_free(pool, path->cells);
  *path = (mg_path){0};
}
