// Moving each tile by its own offset.
//
// Tiles are numbered row by row, and their values and offsets are gathered into arrays. One pass
// finds the tile that wins each cell, and every layer is then written afresh from the winners.
#include <string.h>

#include "grid/moving/cell_list.h"
#include "grid/ops/carry.h"

// The results are the grid, its layers, and two masks.
enum { MOST_RESULTS = 1 + MG_MAX_CARRY + 2 };

typedef struct {
  layout *layout;
  mg_wrap wrap;
  const mg_scatter_options *options;
  mg_value rows, cols;
  cell_list tiles, taken;  // the cells that they leave, and those that they land in

  // By tile
  int32_t *values, *downs, *rights;
  uint8_t *turned;  // a bit for MG_HORIZONTAL, and one for MG_VERTICAL
  int64_t *sums;    // of a winner and those that it has met; NULL unless tiles are to be summed
  bool *is_held;    // by a collision; NULL unless tiles that collide are to stay

  word *is_taken;
  int32_t *winner_of_cell;  // set only where `is_taken`

  // By cell that is taken
  int32_t *winners, *landed;  // the second has the values of the result that is being made
} scattering;

// ---- Where a tile goes ----

// A tile turns only when it has to go on, so one that comes to rest in the last cell has not turned
// there. Gives whether it now goes the other way. Offsets vary from tile to tile, so this is
// written to need no branch on them.
static bool bounce(int *place, int32_t distance, int side) {
  uint32_t last = (uint32_t)side - 1;
  if (last == 0) return false;
  // Mirrors the line, if need be, so that the tile starts by going forwards.
  uint32_t backwards = -(uint32_t)(distance < 0);
  uint32_t start = ((uint32_t)*place ^ backwards) + (backwards & (last + 1));
  uint32_t end = start + (uint32_t)magnitude(distance);
  uint32_t along = (end + 2 * last - 1) % (2 * last) + 1;  // of the way there and back, from 1
  uint32_t from_far_end = (uint32_t)magnitude((int32_t)(last - along));
  *place = (int)(((last - from_far_end) ^ backwards) + (backwards & (last + 1)));
  return (along > last) & (end > last);
}

// Moves a tile along one axis. Gives whether an edge turned it back, or for the other kinds of
// edge, whether it would cross one.
INLINE bool meets_edge(int *place, int32_t distance, int side, bool wraps, mg_edge edge) {
  if (edge == MG_EDGE_BOUNCE && !wraps) return bounce(place, distance, side);
  return !step_axis(place, distance, side, wraps);
}

// Moves `cell`, and notes what the edges did. False if the tile is lost.
INLINE bool travel(const scattering *s, int32_t tile, mg_point *cell) {
  const layout *l = s->layout;
  mg_edge edge = s->options->edge;
  mg_point end = *cell;
  bool vertical = meets_edge(&end.row, s->downs[tile], l->rows, s->wrap & MG_WRAP_VERTICAL, edge);
  bool horizontal =
      meets_edge(&end.col, s->rights[tile], l->cols, s->wrap & MG_WRAP_HORIZONTAL, edge);
  s->turned[tile] = (uint8_t)(vertical << MG_VERTICAL | horizontal << MG_HORIZONTAL);
  bool arrives = edge == MG_EDGE_BOUNCE || !s->turned[tile];
  if (arrives) *cell = end;
  return arrives || edge == MG_EDGE_STAY;
}

// ---- Holding back tiles that would collide ----

enum { NO_TILE = -1 };

// Gives the tile that had claimed the cell before.
static int32_t claim(const scattering *s, int32_t tile, mg_point cell) {
  uint32_t bit = bit_of_cell(s->layout, cell);
  int32_t *claimant = &s->winner_of_cell[cell_index(s->layout, cell)];
  int32_t earlier = has_bit(s->is_taken, bit) ? *claimant : NO_TILE;
  set_bit(s->is_taken, bit);
  *claimant = tile;
  return earlier;
}

// A tile that is held keeps its own cell, and so holds any that was going there.
static void hold(const scattering *s, int32_t tile) {
  while (tile != NO_TILE && !s->is_held[tile]) {
    s->is_held[tile] = true;
    if (s->options->edge == MG_EDGE_BOUNCE) s->turned[tile] = 0;
    tile = claim(s, tile, cell_of_bit(s->layout, s->tiles.bits[tile]));
  }
}

static void hold_colliding(const scattering *s) {
  for (int32_t tile = 0; (size_t)tile < s->tiles.count; tile++) {
    mg_point cell = cell_of_bit(s->layout, s->tiles.bits[tile]);
    int32_t rival = travel(s, tile, &cell) ? claim(s, tile, cell) : NO_TILE;
    if (rival == NO_TILE) continue;
    hold(s, rival);
    hold(s, tile);
  }
  memset(s->is_taken, 0, s->layout->words * sizeof *s->is_taken);
}

// ---- Finding the winners ----

// Gives the one that wins.
static int32_t meet(const scattering *s, int32_t holder, int32_t tile) {
  int32_t held = s->values[holder], value = s->values[tile];
  if (s->sums) s->sums[holder] = s->sums[tile] += s->sums[holder];
  bool wins = s->options->combine == MG_COLLIDE_MIN ? value < held : value > held;
  return holder + wins * (tile - holder);  // either is as likely, so a branch would be slow
}

// Gives false at a collision that is not allowed.
static bool send_tile(const scattering *s, int32_t tile, mg_point cell) {
  bool is_held = s->is_held && s->is_held[tile];
  if (!is_held && !travel(s, tile, &cell)) return true;
  if (s->sums) s->sums[tile] = s->values[tile];
  uint32_t bit = bit_of_cell(s->layout, cell);
  int32_t *winner = &s->winner_of_cell[cell_index(s->layout, cell)];
  bool collides = has_bit(s->is_taken, bit);
  if (collides && s->options->combine == MG_COLLIDE_FAIL) {
    if (s->options->collision) *s->options->collision = cell;
    return false;
  }
  *winner = collides ? meet(s, *winner, tile) : tile;
  set_bit(s->is_taken, bit);
  return true;
}

static mg_status send_tiles(const scattering *s) {
  if (s->is_held) hold_colliding(s);
  for (size_t tile = 0; tile < s->tiles.count; tile++) {
    if (!send_tile(s, (int32_t)tile, cell_of_bit(s->layout, s->tiles.bits[tile])))
      return MG_BAD_ARGUMENT;
  }
  return MG_OK;
}

// Lists the winners, and gives each its sum. A sum of 0 is an empty cell, and has no winner.
static mg_status list_winners(scattering *s) {
  const layout *l = s->layout;
  cell_list_of_plane(&s->taken, l, s->is_taken);
  size_t kept = 0;
  for (size_t i = 0; i < s->taken.count; i++) {
    int32_t tile = s->winner_of_cell[cell_index(l, cell_of_bit(l, s->taken.bits[i]))];
    int64_t value = s->sums ? s->sums[tile] : s->values[tile];
    if (value < INT32_MIN || value > INT32_MAX) return MG_OVERFLOW;
    s->values[tile] = (int32_t)value;
    s->winners[kept] = tile;
    s->taken.bits[kept] = s->taken.bits[i];
    kept += value != 0;
  }
  s->taken.count = kept;
  return MG_OK;
}

// ---- Writing the results ----

// Starts a grid in which each winner's cell has that tile's value in `by_tile`.
static void start_layer(const scattering *s, mg_grid *result, const mg_grid *like,
                        const int32_t *by_tile) {
  for (size_t i = 0; i < s->taken.count; i++) s->landed[i] = by_tile[s->winners[i]];
  cell_list_start_grid(result, like, s->taken, s->landed);
}

// The offsets are often carried, and have been read already. The grid's own values have been
// written by now, so their array is free for any other layer.
static const int32_t *read_layer(const scattering *s, const mg_grid *layer) {
  if (layer == s->rows.grid) return s->downs;
  if (layer == s->cols.grid) return s->rights;
  cell_list_read(s->tiles, (mg_value){layer, 0}, s->values);
  return s->values;
}

static void start_turned(const scattering *s, mg_grid *result, const mg_grid *grid, mg_axis axis) {
  for (size_t i = 0; i < s->taken.count; i++) s->landed[i] = s->turned[s->winners[i]] >> axis & 1;
  cell_list_start_grid(result, grid, s->taken, s->landed);
}

// Stores all of the results, or none.
static mg_status store_results(const scattering *s, mg_grid *grid) {
  const mg_scatter_options *o = s->options;
  mg_grid results[MOST_RESULTS], *targets[MOST_RESULTS] = {grid};
  start_layer(s, results, grid, s->values);
  int count = 1;
  for (int i = 0; i < o->carry_count; i++, count++) {
    const mg_grid *layer = targets[count] = o->carry[i];
    start_layer(s, &results[count], layer, read_layer(s, layer));
  }
  for (mg_axis axis = MG_HORIZONTAL; axis <= MG_VERTICAL; axis++) {
    targets[count] = axis == MG_VERTICAL ? o->turned_vertically : o->turned_horizontally;
    if (targets[count]) start_turned(s, &results[count++], grid, axis);
  }
  mg_status status = pool_status(s->layout->pool);
  for (int i = 0; i < count; i++) grid_finish(targets[i], &results[i], status);
  return status;
}

// ---- The verb ----

static mg_status validate_scatter(const mg_grid *grid, mg_value rows, mg_value cols,
                                  const mg_scatter_options *o) {
  if (!IS_UP_TO(MG_COLLIDE_STAY, o->combine) || !IS_UP_TO(MG_EDGE_BOUNCE, o->edge) ||
      !can_receive(o->turned_vertically, grid->layout) ||
      !can_receive(o->turned_horizontally, grid->layout)) {
    return MG_BAD_ARGUMENT;
  }
  bool sizes_match = grid_sizes_match(grid, rows.grid) && grid_sizes_match(grid, cols.grid);
  return sizes_match ? validate_carry(grid, o->carry, o->carry_count) : MG_SIZE_MISMATCH;
}

// The arrays are in several blocks, so that on a small board each fits one that the pool has kept.
static mg_status allocate(scattering *s, size_t tiles) {
  const layout *l = s->layout;
  s->values = pool_alloc(l->pool, 4 * tiles, sizeof *s->values);
  s->tiles.bits = pool_alloc(l->pool, 3 * tiles, sizeof *s->tiles.bits);
  s->turned = pool_alloc(l->pool, tiles, sizeof *s->turned);
  if (s->options->combine == MG_COLLIDE_SUM) s->sums = pool_alloc(l->pool, tiles, sizeof *s->sums);
  if (s->options->combine == MG_COLLIDE_STAY) {
    s->is_held = pool_alloc_zeroed(l->pool, tiles, sizeof *s->is_held);
  }
  s->is_taken = pool_alloc_zeroed(l->pool, l->words, sizeof *s->is_taken);
  s->winner_of_cell = pool_alloc(l->pool, cell_count(l), sizeof *s->winner_of_cell);
  if (l->pool->out_of_memory) return pool_status(l->pool);
  s->downs = s->values + tiles;
  s->rights = s->downs + tiles;
  s->landed = s->rights + tiles;
  s->taken.bits = s->tiles.bits + tiles;
  s->winners = (int32_t *)s->taken.bits + tiles;
  return MG_OK;
}

static void release(const scattering *s) {
  void *blocks[] = {s->winner_of_cell, s->is_taken,   s->is_held, s->sums,
                    s->turned,         s->tiles.bits, s->values};
  for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++) pool_free(s->layout->pool, blocks[i]);
}

static mg_status read_tiles(scattering *s, const mg_grid *grid) {
  mg_grid mask;
  const word *is_tile = grid_start_mask(&mask, grid, grid, false);
  mg_status status = allocate(s, (size_t)mg_count(&mask));
  if (status == MG_OK) cell_list_of_plane(&s->tiles, s->layout, is_tile);
  grid_release(&mask);
  if (status != MG_OK) return status;
  cell_list_read(s->tiles, (mg_value){grid, 0}, s->values);
  cell_list_read(s->tiles, s->rows, s->downs);
  cell_list_read(s->tiles, s->cols, s->rights);
  return MG_OK;
}

mg_status mg_scatter(mg_grid *grid, mg_value rows, mg_value cols,
                     const mg_scatter_options *options) {
  static const mg_scatter_options defaults;
  if (!options) options = &defaults;
  mg_status status = validate_scatter(grid, rows, cols, options);
  if (status != MG_OK) return status;
  scattering s = {grid->layout, grid->wrap, options, .rows = rows, .cols = cols};
  status = read_tiles(&s, grid);
  if (status == MG_OK) status = send_tiles(&s);
  if (status == MG_OK) status = list_winners(&s);
  if (status == MG_OK) status = store_results(&s, grid);
  release(&s);
  return status;
}
