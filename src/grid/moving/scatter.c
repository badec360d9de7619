// Moving each tile by its own offset.
//
// One pass over the tiles lists the cells that they arrive in, each with the tile that wins it.
// Every layer is then written afresh from that list. Empty cells are passed over a word at a time.
#include "grid/moving/cell_reader.h"

// The results are the grid, its layers, and two masks.
enum { MOST_RESULTS = 1 + MG_MAX_CARRY + 2 };

typedef struct {
  int32_t value;
  uint32_t from, to;
  bool turned[2];  // by MG_HORIZONTAL and MG_VERTICAL
} arrival;

typedef struct {
  layout *layout;
  mg_wrap wrap;
  const mg_scatter_options *options;
  mg_value rows, cols;
  cell_reader tiles, row_offsets, col_offsets;

  word *is_taken;
  int32_t *place_in_list;  // by cell; set only where `is_taken`
  arrival *list;           // the winner of each cell that is taken
  int64_t *sums;           // beside the list; NULL unless tiles are to be summed
  int32_t count;
} scattering;

// ---- Where a tile goes ----

// For a tile that passes an end of its line. It turns only when it has to go on, so one that comes
// to rest in the last cell has not turned there. Gives whether it now goes the other way.
static bool bounce(int *place, int32_t distance, int side) {
  uint32_t last = (uint32_t)side - 1;
  if (last == 0) return false;
  uint32_t start = distance > 0 ? (uint32_t)*place : last - (uint32_t)*place;
  uint32_t along = (start + (uint32_t)magnitude(distance) - 1) % (2 * last) + 1;
  uint32_t end = along > last ? 2 * last - along : along;
  *place = (int)(distance > 0 ? end : last - end);
  return along > last;
}

static int32_t offset_at(const cell_reader *offsets, mg_value given, uint32_t bit) {
  return given.grid ? read_cell(offsets, bit) : given.number;
}

// Moves `cell`, and notes in the tile what the edges did. False if it is lost.
static bool travel(const scattering *s, arrival *tile, mg_point *cell) {
  const layout *l = s->layout;
  int32_t down = offset_at(&s->row_offsets, s->rows, tile->from);
  int32_t right = offset_at(&s->col_offsets, s->cols, tile->from);
  mg_point start = *cell;
  bool leaves_rows = !step_axis(&cell->row, down, l->rows, s->wrap & MG_WRAP_VERTICAL);
  bool leaves_cols = !step_axis(&cell->col, right, l->cols, s->wrap & MG_WRAP_HORIZONTAL);
  if (!leaves_rows && !leaves_cols) return true;
  bool stays = s->options->edge == MG_EDGE_STAY;
  if (s->options->edge == MG_EDGE_LOSE) return false;
  if (stays) *cell = start;
  tile->turned[MG_VERTICAL] = leaves_rows && (stays || bounce(&cell->row, down, l->rows));
  tile->turned[MG_HORIZONTAL] = leaves_cols && (stays || bounce(&cell->col, right, l->cols));
  return true;
}

// ---- Listing the arrivals ----

static void meet(scattering *s, int32_t place, arrival tile) {
  int32_t held = s->list[place].value;
  if (s->sums) s->sums[place] += tile.value;
  if (s->options->combine == MG_COLLIDE_MIN ? tile.value < held : tile.value > held) {
    s->list[place] = tile;
  }
}

// Gives false at a collision that is not allowed.
static bool send_tile(scattering *s, uint32_t bit) {
  arrival tile = {.value = read_cell(&s->tiles, bit), .from = bit};
  mg_point cell = cell_of_bit(s->layout, bit);
  if (!travel(s, &tile, &cell)) return true;
  tile.to = bit_of_cell(s->layout, cell);
  int32_t *place = &s->place_in_list[cell_index(s->layout, cell)];
  if (!has_bit(s->is_taken, tile.to)) {
    set_bit(s->is_taken, tile.to);
    *place = s->count++;
    s->list[*place] = tile;
    if (s->sums) s->sums[*place] = tile.value;
  } else if (s->options->combine != MG_COLLIDE_FAIL) {
    meet(s, *place, tile);
  } else {
    if (s->options->collision) *s->options->collision = cell;
    return false;
  }
  return true;
}

static mg_status send_tiles(scattering *s) {
  for (size_t at = 0; at < s->layout->words; at++) {
    for (word left = tiles_in_word(&s->tiles, at); left; left &= left - 1) {
      uint32_t bit = (uint32_t)(at * WORD_BITS) + (uint32_t)__builtin_ctzll(left);
      if (!send_tile(s, bit)) return MG_BAD_ARGUMENT;
    }
  }
  return MG_OK;
}

// Gives each winner its sum. A sum of 0 is an empty cell, and so leaves the list.
static mg_status apply_sums(scattering *s) {
  int32_t kept = 0;
  for (int32_t i = 0; i < s->count; i++) {
    if (s->sums[i] < INT32_MIN || s->sums[i] > INT32_MAX) return MG_OVERFLOW;
    s->list[i].value = (int32_t)s->sums[i];
    if (s->sums[i] != 0) s->list[kept++] = s->list[i];
  }
  s->count = kept;
  return MG_OK;
}

// ---- Writing the results ----

// Starts a grid of 0 with the size and wrap of `like`, and gives whether it can be written.
static bool start_blank(mg_grid *result, const mg_grid *like, cell_width width, word **bits) {
  grid_start(result, like->layout, like->wrap);
  grid_widen(result, width);
  return grid_edit(result, bits);
}

// The cell must still be 0.
static void write_cell(word *const *bits, int depth, uint32_t bit, int64_t value) {
  for (word digits = (word)value & lowest_bits((size_t)depth); digits; digits &= digits - 1) {
    set_bit(bits[__builtin_ctzll(digits)], bit);
  }
}

static cell_width width_of_winners(const scattering *s) {
  int32_t least = 0, most = 0;
  for (const arrival *a = s->list; a < s->list + s->count; a++) {
    if (a->value < least) least = a->value;
    if (a->value > most) most = a->value;
  }
  return width_of_both(width_of_number(least), width_of_number(most));
}

static void start_tiles(const scattering *s, mg_grid *result, const mg_grid *grid) {
  cell_width width = width_of_winners(s);
  word *bits[MAX_DEPTH];
  if (!start_blank(result, grid, width, bits)) return;
  for (const arrival *a = s->list; a < s->list + s->count; a++) {
    write_cell(bits, width.depth, a->to, a->value);
  }
}

static void start_carried(const scattering *s, mg_grid *result, const mg_grid *layer) {
  word *bits[MAX_DEPTH];
  cell_reader before;
  start_reading(&before, layer);
  if (!start_blank(result, layer, width_of_grid(layer), bits)) return;
  for (const arrival *a = s->list; a < s->list + s->count; a++) {
    write_cell(bits, before.depth, a->to, read_cell(&before, a->from));
  }
}

static void start_turned(const scattering *s, mg_grid *result, const mg_grid *grid, mg_axis axis) {
  word *bits[MAX_DEPTH];
  if (!start_blank(result, grid, width_of_number(1), bits)) return;
  for (const arrival *a = s->list; a < s->list + s->count; a++) {
    if (a->turned[axis]) set_bit(bits[0], a->to);
  }
}

// Stores all of the results, or none.
static mg_status store_results(const scattering *s, mg_grid *grid) {
  const mg_scatter_options *o = s->options;
  mg_grid results[MOST_RESULTS], *targets[MOST_RESULTS] = {grid};
  start_tiles(s, results, grid);
  int count = 1;
  for (int i = 0; i < o->carry_count; i++, count++) {
    start_carried(s, &results[count], targets[count] = o->carry[i]);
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
  if (!IS_UP_TO(MG_COLLIDE_MIN, o->combine) || !IS_UP_TO(MG_EDGE_BOUNCE, o->edge) ||
      !can_receive(o->turned_vertically, grid->layout) ||
      !can_receive(o->turned_horizontally, grid->layout)) {
    return MG_BAD_ARGUMENT;
  }
  bool sizes_match = grid_sizes_match(grid, rows.grid) && grid_sizes_match(grid, cols.grid);
  return sizes_match ? validate_carry(grid, o->carry, o->carry_count) : MG_SIZE_MISMATCH;
}

mg_status mg_scatter(mg_grid *grid, mg_value rows, mg_value cols,
                     const mg_scatter_options *options) {
  static const mg_scatter_options defaults;
  if (!options) options = &defaults;
  mg_status status = validate_scatter(grid, rows, cols, options);
  if (status != MG_OK) return status;
  layout *l = grid->layout;
  scattering s = {.layout = l, .wrap = grid->wrap, .options = options, .rows = rows, .cols = cols};
  size_t tiles = (size_t)mg_count(grid);
  s.list = pool_alloc(l->pool, tiles, sizeof *s.list);
  if (options->combine == MG_COLLIDE_SUM) s.sums = pool_alloc(l->pool, tiles, sizeof *s.sums);
  s.is_taken = pool_alloc_zeroed(l->pool, l->words, sizeof *s.is_taken);
  s.place_in_list = pool_alloc(l->pool, cell_count(l), sizeof *s.place_in_list);
  start_reading(&s.tiles, grid);
  start_reading(&s.row_offsets, rows.grid);
  start_reading(&s.col_offsets, cols.grid);
  status = pool_status(l->pool);
  if (status == MG_OK) status = send_tiles(&s);
  if (status == MG_OK && s.sums) status = apply_sums(&s);
  if (status == MG_OK) status = store_results(&s, grid);
  pool_free(l->pool, s.place_in_list);
  pool_free(l->pool, s.is_taken);
  pool_free(l->pool, s.sums);
  pool_free(l->pool, s.list);
  return status;
}
