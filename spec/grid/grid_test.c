// The C API of grids when things go wrong: wrong arguments, and each allocation failing in turn.
// Every failure must be reported, change nothing and leak nothing; and the first run that is left
// alone must match an ordinary one. Also what only C can reach: grid_hash, the kernels for text,
// and small grids against the same ones stored as large.
#include <string.h>

#include "grid/storage/grid.h"
#include "primitives.h"

// Formulas are worked out at once on the short board, and left pending on the tall one. The last
// two are small.
static const setting settings[] = {{9, 70, MG_CLOSED},   {9, 70, MG_WRAP_BOTH},
                                   {130, 70, MG_CLOSED}, {130, 70, MG_WRAP_BOTH},
                                   {8, 8, MG_CLOSED},    {9, 13, MG_WRAP_BOTH}};

static bool operands_equal(const operands *a, const operands *b) {
  return mg_equal(a->grid, b->grid) && mg_equal(a->layer, b->layer) && mg_equal(a->extra, b->extra);
}

// Gives what went wrong, or NULL. `*finished` says whether the primitive met no failure.
static const char *attempt(int which, setting s, long granted, bool *finished) {
  budget b = {.granted_before_failing = -1};
  mg_pool *pool;
  require(mg_pool_new(&pool, &(mg_pool_options){allocate, &b, getenv("MOONGRID_SIMD")}) == MG_OK);
  operands tried = operands_new(pool, s), expected = operands_new(pool, s);
  b.granted_before_failing = granted;
  mg_status status = primitives[which].run(&tried);
  b.granted_before_failing = -1;
  *finished = !b.has_failed;

  const char *problem = NULL;
  if (status != MG_OK && (status != MG_NO_MEMORY || *finished)) problem = mg_status_text(status);
  if (status != MG_OK && !operands_equal(&tried, &expected)) problem = "a failure changed a grid";
  if (primitives[which].run(&expected) != MG_OK) problem = "the pool did not recover";
  if (status == MG_OK && !operands_equal(&tried, &expected)) problem = "a wrong result was given";
  operands_free(&tried);
  operands_free(&expected);
  mg_pool_free(pool);
  return b.bytes == 0 ? problem : "memory leaked";
}

static void fail_each_allocation(int which) {
  const char *problem = NULL;
  for (size_t s = 0; s < sizeof settings / sizeof *settings; s++) {
    bool finished = false;
    for (long granted = 0; !problem && !finished; granted++) {
      problem = attempt(which, settings[s], granted, &finished);
    }
  }
  report(primitives[which].name, "survives each failed allocation", problem);
}

static mg_pool *new_pool(budget *b, bool has_small_forms) {
  mg_pool *pool;
  require(mg_pool_new(&pool, &(mg_pool_options){allocate, b, getenv("MOONGRID_SIMD")}) == MG_OK);
  pool->has_small_forms = has_small_forms;
  return pool;
}

enum { MOST_COMPARED_CELLS = 2 * WORD_BITS + 4 };

// The grids belong to different pools, so mg_equal cannot compare them.
static bool have_same_cells(const mg_grid *a, const mg_grid *b) {
  if (mg_rows(a) != mg_rows(b) || mg_cols(a) != mg_cols(b)) return false;
  size_t count = (size_t)mg_rows(a) * (size_t)mg_cols(a);
  int32_t *cells = calloc(2 * count, sizeof *cells);
  require(cells != NULL);
  mg_get_cells(a, cells);
  mg_get_cells(b, cells + count);
  bool are_same = memcmp(cells, cells + count, count * sizeof *cells) == 0;
  free(cells);
  return are_same && mg_count(a) == mg_count(b);
}

static bool forms_agree(int which, setting s, mg_pool *small, mg_pool *large) {
  operands a = operands_new(small, s), b = operands_new(large, s);
  require(b.grid->is_large && a.grid->is_large == (s.rows * s.cols > 2 * WORD_BITS));
  bool agree = primitives[which].run(&a) == primitives[which].run(&b) &&
               have_same_cells(a.grid, b.grid) && have_same_cells(a.layer, b.layer) &&
               have_same_cells(a.extra, b.extra) &&
               mg_random_bits(&a.random) == mg_random_bits(&b.random);
  operands_free(&a);
  operands_free(&b);
  return agree;
}

// Every size that fits in one word or in two, and the first few that do not.
static void compare_forms(int which) {
  budget b = {.granted_before_failing = -1};
  mg_pool *small = new_pool(&b, true), *large = new_pool(&b, false);
  char problem[64] = "";
  for (int rows = 1; rows <= MOST_COMPARED_CELLS; rows++) {
    for (int cols = 1; rows * cols <= MOST_COMPARED_CELLS; cols++) {
      mg_wrap wrap = (mg_wrap)(MG_WRAP_HORIZONTAL + (rows + cols) % 3);
      if (!forms_agree(which, (setting){rows, cols, MG_CLOSED}, small, large) ||
          !forms_agree(which, (setting){rows, cols, wrap}, small, large))
        (void)snprintf(problem, sizeof problem, "not at %dx%d", rows, cols);
    }
  }
  mg_pool_free(small);
  mg_pool_free(large);
  report(primitives[which].name, "gives the same in a small form", *problem ? problem : NULL);
}

// The first call may take working memory or the layout of a new size, both of which a pool keeps.
static bool allocates(int which, setting s) {
  budget b = {.granted_before_failing = -1};
  mg_pool *pool = new_pool(&b, true);
  operands first = operands_new(pool, s), o = operands_new(pool, s);
  require(primitives[which].run(&first) == MG_OK);
  b.granted_before_failing = 0;
  bool has_failed = primitives[which].run(&o) != MG_OK || b.has_failed;
  operands_free(&first);
  operands_free(&o);
  mg_pool_free(pool);
  return has_failed;
}

// Padding and tiling can make a small grid into a large one, which has to be allocated.
static bool stays_small(int which, setting s) {
  budget b = {.granted_before_failing = -1};
  mg_pool *pool = new_pool(&b, true);
  operands o = operands_new(pool, s);
  require(primitives[which].run(&o) == MG_OK);
  bool does = mg_rows(o.grid) * mg_cols(o.grid) <= 2 * WORD_BITS &&
              mg_rows(o.extra) * mg_cols(o.extra) <= 2 * WORD_BITS;
  operands_free(&o);
  mg_pool_free(pool);
  return does;
}

static void check_no_allocation(int which) {
  const setting one_word = {8, 8, MG_CLOSED}, two_words = {11, 11, MG_WRAP_BOTH};
  if (!stays_small(which, one_word)) return;
  bool does =
      allocates(which, one_word) || (stays_small(which, two_words) && allocates(which, two_words));
  report(primitives[which].name, "allocates nothing on a small grid", does ? "it does" : NULL);
}

#define REFUSED(call) CHECK((call) == MG_BAD_ARGUMENT)

static void wrong_rewrites(operands *o) {
  const mg_picture_cell one = {MG_VALUE_CELL, 1}, class = {MG_CLASS_CELL, 0};
  const mg_picture_pair plain = {1, 1, &one, &one}, unmatched = {1, 1, &one, &class};
  const mg_rewrite_options wrong[] = {
      {.facings = (mg_direction[]){(mg_direction)4}, .facing_count = 1},
      {.mirror = (mg_mirror)5},
      {.order = MG_ORDER_RANDOM},
      {.limit = -1},
      {.carry = &o->grid, .carry_count = 1},
  };
  for (size_t i = 0; i < sizeof wrong / sizeof *wrong; i++)
    REFUSED(mg_rewrite(o->grid, &plain, 1, &wrong[i], NULL));
  mg_rewrite_options one_class = {.classes = &(mg_class){0}, .class_count = 1};
  REFUSED(mg_rewrite(o->grid, &unmatched, 1, &one_class, NULL));
  REFUSED(mg_rewrite(o->grid, &(mg_picture_pair){1, 1, &class, &one}, 1, NULL, NULL));
  REFUSED(mg_rewrite(o->grid, &(mg_picture_pair){0, 1, &one, &one}, 1, NULL, NULL));
  int64_t replaced = 0;
  CHECK(mg_rewrite(o->grid, &plain, 1, NULL, &replaced) == MG_OK && replaced > 0);
}

static void wrong_arguments(operands *o) {
  mg_grid *out = o->extra, *grid = o->grid;
  wrong_rewrites(o);
  REFUSED(mg_set_wrap(grid, (mg_wrap)4));
  REFUSED(mg_compare(out, grid, (mg_comparison)-1, LAYER));
  REFUSED(mg_combine(out, grid, (mg_logic)4, grid));
  REFUSED(mg_calculate(out, GRID, (mg_operator)7, LAYER));
  REFUSED(mg_map(out, grid, (int32_t[]){2, 1}, (int32_t[]){0, 0}, 2));
  REFUSED(mg_neighbours(out, grid, &(mg_shape){.kind = (mg_shape_kind)6}));
  REFUSED(mg_neighbours(out, grid, &(mg_shape){.kind = MG_SQUARE, .radius = MG_MAX_RADIUS + 1}));
  REFUSED(mg_neighbours(out, grid, &(mg_shape){.kind = MG_SQUARE}));
  REFUSED(mg_path_costs(out, grid, NULL, MOVES, -1));
  REFUSED(mg_path_costs(out, grid, NULL, &(mg_path_move){.cost.number = -1}, 1));
  REFUSED(mg_path_to(&(mg_path){0}, grid, grid, NULL, &(mg_path_move){.offset.row = INT32_MAX}, 1));
  REFUSED(mg_runs(out, grid, 3, NULL, 0));
  REFUSED(mg_rays(out, grid, &cross, &(mg_ray_options){.reach = -1}));
  REFUSED(mg_runs(out, grid, 3, (mg_axis[]){(mg_axis)4}, 1));
  REFUSED(mg_run_lengths(out, grid, (mg_axis)4));
  REFUSED(mg_find(out, o->layer, grid, &(mg_pattern){1, 1, picture, 2}));
  REFUSED(mg_gravity(grid, &(mg_fall){.direction = (mg_direction)4}));
  REFUSED(mg_push(grid, NULL, (mg_point){0, 2}, NULL, NULL));
  REFUSED(mg_push(grid, NULL, (mg_point){0, 0}, NULL, NULL));
  REFUSED(mg_scatter(grid, (mg_value){0}, (mg_value){0}, &(mg_scatter_options){.edge = 3}));
  REFUSED(mg_slide(grid, &(mg_fall){.direction = MG_DOWN}, (mg_direction)4));
  CHECK(mg_rays(out, o->mask, &cross, NULL) == MG_OK && mg_count(out) > mg_count(o->mask));
  CHECK(mg_set(grid, (mg_point){9, 0}, 1) == MG_OUT_OF_BOUNDS);
  CHECK(mg_crop(out, grid, (mg_rect){0, 0, MG_MAX_SIDE, MG_MAX_SIDE}) == MG_BAD_SIZE);
}

static void left_out(operands *o) {
  mg_grid *a = o->extra, *b = o->layer;
  CHECK(mg_in_groups(a, o->grid, 9, NULL, NULL) == MG_OK &&
        mg_in_groups(b, o->grid, 9, &cross, NULL) == MG_OK && mg_equal(a, b));
  CHECK(mg_find(a, NULL, o->grid, &(mg_pattern){2, 2, picture, 2}) == MG_OK && mg_any(a));
  CHECK(mg_merge(o->grid, &(mg_fall){.direction = MG_LEFT}, NULL) == MG_OK);
  mg_random unseeded = {{0}}, seeded;
  mg_random_seed(&seeded, 0);
  CHECK(mg_random_bits(&unseeded) == mg_random_bits(&seeded));
}

// The grid has enough cells for every lane of the widest vector to draw.
static void unseeded_in_bulk(operands *o) {
  mg_random randoms[2] = {0};
  mg_random_seed(&randoms[1], 0);
  mg_grid *grids[2];
  for (int i = 0; i < 2; i++) {
    require(mg_grid_new(&grids[i], o->pool, 200, 200) == MG_OK);
    require(mg_fill_random(grids[i], NULL, (int32_t[]){1, 2, 3}, NULL, 3, &randoms[i]) == MG_OK);
  }
  CHECK(mg_equal(grids[0], grids[1]));
  for (int i = 0; i < 2; i++) mg_grid_free(grids[i]);
}

static void another_pool(operands *o) {
  mg_pool *pool;
  mg_grid *stranger;
  require(mg_pool_new(&pool, NULL) == MG_OK);
  require(mg_grid_new(&stranger, pool, 1, 1) == MG_OK);
  REFUSED(mg_copy(stranger, o->grid));
  REFUSED(mg_invert(stranger, o->grid));
  REFUSED(mg_transpose(stranger, o->grid));
  CHECK(mg_grid_pool(stranger) == pool);
  mg_grid_free(stranger);
  mg_pool_free(pool);
}

// Whether the same cells hash alike in more planes, with a sign plane, and with another wrap.
static bool hash_ignores_storage(const mg_grid *grid) {
  mg_grid copy;
  grid_start_copy(&copy, grid);
  uint64_t hash = grid_hash(grid);
  copy.wrap = grid->wrap == MG_CLOSED ? MG_WRAP_BOTH : MG_CLOSED;
  grid_widen(&copy, (cell_width){copy.depth + 2, copy.is_signed});
  bool is_same = grid_hash(&copy) == hash;
  grid_widen(&copy, (cell_width){copy.depth + 1, true});
  is_same = is_same && mg_equal(&copy, grid) && grid_hash(&copy) == hash;
  grid_release(&copy);
  return is_same;
}

static void equal_grids_hash_alike(mg_pool *pool, setting s) {
  operands o = operands_new(pool, s);
  mg_value two = {.number = 2}, grid = {.grid = o.grid}, extra = {.grid = o.extra};
  CHECK(hash_ignores_storage(o.grid));
  require(mg_calculate(o.extra, two, MG_SUBTRACT, grid) == MG_OK);
  CHECK(o.extra->is_signed && hash_ignores_storage(o.extra));
  require(mg_calculate(o.extra, two, MG_SUBTRACT, extra) == MG_OK);
  CHECK(grid_hash(o.extra) == grid_hash(o.grid));
  require(mg_calculate(o.extra, grid, MG_SUBTRACT, grid) == MG_OK);
  CHECK(hash_ignores_storage(o.extra));
  operands_free(&o);
}

static int compare_hashes(const void *a, const void *b) {
  uint64_t x = *(const uint64_t *)a, y = *(const uint64_t *)b;
  return (x > y) - (x < y);
}

// Every grid of 2 or 3 rows and 65 or 66 columns that is empty, or has one cell from -4 to 4.
static void different_grids_hash_apart(mg_pool *pool) {
  static uint64_t hashes[4 * (1 + 3 * 66 * 8)];
  size_t count = 0, collisions = 0;
  for (int size = 0; size < 4; size++) {
    int rows = 2 + size / 2, cols = 65 + size % 2;
    mg_grid *grid;
    require(mg_grid_new(&grid, pool, rows, cols) == MG_OK);
    hashes[count++] = grid_hash(grid);
    for (int i = 0; i < rows * cols; i++) {
      mg_point cell = {i / cols, i % cols};
      for (int value = -4; value <= 4; value++) {
        require(mg_set(grid, cell, value) == MG_OK);
        if (value != 0) hashes[count++] = grid_hash(grid);
      }
      require(mg_set(grid, cell, 0) == MG_OK);
    }
    mg_grid_free(grid);
  }
  qsort(hashes, count, sizeof *hashes, compare_hashes);
  for (size_t i = 1; i < count; i++) collisions += hashes[i] == hashes[i - 1];
  CHECK(collisions == 0);
}

enum { MOST_TEXT_ROWS = 4, MOST_TEXT_COLS = 2 * WORD_BITS };

// Any of the entries may be missing, and with them whole stretches of the table.
static void draw_table(uint8_t table[256], mg_random *random) {
  uint64_t stretches = mg_random_bits(random);
  for (int byte = 0; byte < 256; byte++) {
    bool has_entry = byte < 128 && stretches >> byte / 16 & 1 && mg_random_up_to(random, 7) > 0;
    table[byte] = has_entry ? (uint8_t)mg_random_up_to(random, 127) : UNTRANSLATED;
  }
}

// The text is allocated to the byte, so that a sanitizer sees any read past it. Between its rows
// lies a byte that has no entry, and so may one of its cells.
static bool reads_text(const kernels *k, size_t rows, size_t cols, mg_random *random) {
  uint8_t table[256], cells[MOST_TEXT_ROWS * MOST_TEXT_COLS] = {0}, seen = 0;
  draw_table(table, random);
  size_t pitch = cols + 1, length = rows * pitch - 1, padded = padded_cols(cols);
  uint8_t *text = malloc(length);
  require(text != NULL);
  for (size_t i = 0; i < length; i++) {
    uint8_t byte = (uint8_t)mg_random_bits(random);
    for (int tries = 0; tries < 256 && table[byte] == UNTRANSLATED; tries++) byte++;
    text[i] = i % pitch == cols ? UINT8_MAX : byte;
  }
  if (mg_random_bits(random) & 1)
    text[mg_random_up_to(random, length - 1)] ^= mg_random_bits(random);
  uint8_t given = k->translate(cells, (byte_rows){text, rows, cols, pitch}, table);
  word bits[2][MOST_TEXT_ROWS * 2] = {0}, expected[2][MOST_TEXT_ROWS * 2] = {0};
  k->pack_bytes((word *[]){bits[0], bits[1]}, 2, 0, 2, (byte_rows){cells, rows, cols, padded});
  bool is_right = true;
  for (size_t i = 0; i < rows * cols; i++) {
    size_t row = i / cols, col = i % cols;
    uint8_t value = table[text[row * pitch + col]];
    seen |= value;
    is_right &= cells[row * padded + col] == value;
    for (int digit = 0; digit < 2; digit++) {
      if (value >> digit & 1) expected[digit][2 * row + col / WORD_BITS] |= column_bit((int)col);
    }
  }
  free(text);
  return is_right && given == seen && memcmp(bits, expected, sizeof bits) == 0;
}

static void text_of_any_size(void) {
  const kernels *k = kernels_choose(getenv("MOONGRID_SIMD"));
  mg_random random = {{0}};
  int mistakes = 0;
  for (size_t rows = 1; rows <= MOST_TEXT_ROWS; rows++) {
    for (size_t cols = 1; cols <= MOST_TEXT_COLS; cols++) {
      for (int round = 0; round < 8; round++) mistakes += !reads_text(k, rows, cols, &random);
    }
  }
  CHECK(mistakes == 0);
}

int main(void) {
  for (int which = 0; which < PRIMITIVE_COUNT; which++) {
    fail_each_allocation(which);
    compare_forms(which);
    check_no_allocation(which);
  }
  mg_pool *pool;
  CHECK(mg_pool_new(&pool, &(mg_pool_options){.simd = "none"}) == MG_BAD_SIMD && !pool);
  require(mg_pool_new(&pool, NULL) == MG_OK);
  operands o = operands_new(pool, settings[0]);
  wrong_arguments(&o);
  left_out(&o);
  unseeded_in_bulk(&o);
  another_pool(&o);
  operands_free(&o);
  for (size_t s = 0; s < sizeof settings / sizeof *settings; s++) {
    equal_grids_hash_alike(pool, settings[s]);
  }
  different_grids_hash_apart(pool);
  text_of_any_size();
  mg_pool_free(pool);
  return finish_tests();
}
