// Tracking changes and sharing work among threads, neither of which may be told from the results.
// Random scripts of local work run for many steps in two pools, only one of which has the
// optimisation. With the argument "threads", only the tests of threads run.
#include <string.h>

#include "../support/harness.h"
#include "grid/storage/grid.h"
#include "grid/storage/patches.h"

enum { GRIDS = 5, MOST_ACTIONS = 10 };

// Grid 0 is a board, 1 a mask that seldom changes, and the others are temporaries.
typedef struct {
  budget memory;
  mg_pool *pool;
  mg_grid *grids[GRIDS], *before, *long_ago, *piece;
  mg_random random;
  uint64_t seen;  // a hash of every answer so far
} world;

typedef struct {
  int rows, cols;
  mg_wrap wrap;
} board;

static int below(mg_random *random, int end) {
  return (int)mg_random_up_to(random, (uint64_t)end - 1);
}

// Mostly beside an edge of the board, of a word or of a band, where mistakes would be.
static int place_below(mg_random *random, int end, int unit) {
  int place = below(random, 4) == 0 ? 0 : below(random, end) / unit * unit;
  return ((place + below(random, 7) - 3) % end + end) % end;
}

static mg_point some_cell(world *w) {
  int row = place_below(&w->random, mg_rows(w->grids[0]), 16);
  return (mg_point){row, place_below(&w->random, mg_cols(w->grids[0]), WORD_BITS)};
}

static mg_rect some_rect(world *w) {
  mg_point corner = some_cell(w);
  return (mg_rect){corner.row - 2, corner.col - 2, 5, 5};
}

static void see(world *w, int64_t answer) {
  w->seen = (w->seen ^ (uint64_t)answer) * 0x100000001B3;
}

// ---- Actions ----

// A script repeats the same actions at each step, and only their places vary.
typedef struct {
  int kind, out, a, b, number;
  bool is_left_out;
} action;

static const mg_shape shapes[] = {{.kind = MG_SQUARE, .radius = 1},
                                  {.kind = MG_CROSS, .radius = 1},
                                  {.kind = MG_CROSS, .radius = 2}};

// Each cell follows from its own value and its count of neighbours, as in Life.
static mg_status automaton(world *w, const action *a) {
  mg_grid *crowd, *more = NULL;
  mg_grid *cells = w->grids[a->a];
  mg_status status = mg_grid_new(&crowd, w->pool, 1, 1);
  if (!status) status = mg_grid_new(&more, w->pool, 1, 1);
  if (!status) status = mg_compare(more, cells, MG_NE, (mg_value){0});
  if (!status) status = mg_neighbour_sum(crowd, more, &shapes[a->number % 2]);
  if (!status) status = mg_add(crowd, more, (mg_value){.number = a->number % 3 == 0});
  if (!status) status = mg_compare(crowd, crowd, MG_EQ, (mg_value){.number = 3 - a->number % 2});
  mg_grid_free(more);
  if (!status) status = mg_copy(w->grids[a->out], crowd);
  mg_grid_free(crowd);
  return status;
}

static mg_status ask(world *w, const mg_grid *grid, const mg_grid *mask, int question) {
  mg_rect box = {0};
  mg_point first = {0, 0};
  int64_t sum = 0;
  mg_status status = question == 0 ? mg_sum(grid, mask, &sum) : MG_OK;
  if (question == 1) sum = mg_count(grid);
  if (question == 2) sum = mg_any(grid);
  if (question == 3) sum = mg_bounds(grid, &box);
  if (question == 4) sum = mg_next_cell(grid, &first);
  if (question == 5) sum = mg_equal(grid, mask);
  const int64_t answers[] = {sum, box.row, box.col, box.rows, box.cols, first.row, first.col};
  for (size_t i = 0; !status && i < sizeof answers / sizeof *answers; i++) see(w, answers[i]);
  return status;
}

static mg_status swap_somewhere(world *w, mg_grid *grid) {
  mg_point first = some_cell(w);
  return mg_swap(grid, first, some_cell(w));
}

static mg_status paste_somewhere(world *w, mg_grid *grid) {
  mg_point corner = some_cell(w);
  bool fits = corner.row + 3 <= mg_rows(grid) && corner.col + 3 <= mg_cols(grid);
  return fits ? mg_paste(grid, w->piece, corner) : MG_OK;
}

enum { ACTION_KINDS = 16 };

static mg_status act(world *w, const action *a) {
  mg_grid *out = w->grids[a->out], *first = w->grids[a->a], *second = w->grids[a->b];
  mg_point near = {a->number % 5 - 2, a->number / 5 % 5 - 2};
  switch (a->kind) {
    case 0: return mg_set(out, some_cell(w), a->number % 3);
    case 1: return swap_somewhere(w, out);
    case 2: return paste_somewhere(w, out);
    case 3: return mg_rect_mask(w->grids[GRIDS - 1], first, some_rect(w));
    case 4:
    case 5: return automaton(w, a);
    case 6: return mg_neighbours(out, first, &shapes[a->number % 3]);
    case 7: return mg_shift(out, first, near);
    case 8: return mg_combine(out, first, (mg_logic)(a->number % 4), second);
    case 9: return mg_fill(out, first, (mg_value){.number = a->number % 4 - 1});
    case 10: return mg_compare(out, first, (mg_comparison)(a->number % 6), (mg_value){second, 0});
    case 11: return mg_choose(out, w->grids[1], (mg_value){first, 0}, (mg_value){second, 0});
    case 12: return a->number % 3 ? mg_copy(out, first) : mg_flip(out, first, MG_VERTICAL);
    default: return ask(w, first, second, a->number % 6);
  }
}

// ---- Worlds ----

static mg_grid *grid_new(world *w, int rows, int cols, mg_wrap wrap) {
  mg_grid *grid;
  require(mg_grid_new(&grid, w->pool, rows, cols) == MG_OK && mg_set_wrap(grid, wrap) == MG_OK);
  return grid;
}

static void scatter_blobs(world *w, mg_grid *grid, int count) {
  mg_grid *blob = w->grids[GRIDS - 1];
  for (int i = 0; i < count; i++) {
    require(mg_rect_mask(blob, grid, some_rect(w)) == MG_OK);
    require(mg_fill_random(grid, blob, (int32_t[]){0, 1}, NULL, 2, &w->random) == MG_OK);
  }
}

// A solid part makes a plane unlike both the empty and the full one, and yet slow to change.
static void fill_corner(world *w, mg_grid *grid) {
  int rows = mg_rows(grid), cols = mg_cols(grid);
  mg_rect corner = {rows / 3, cols / 3, rows, cols};
  if (below(&w->random, 2)) corner.row = -corner.row;
  if (below(&w->random, 2)) corner.col = -corner.col;
  require(mg_rect_mask(w->grids[GRIDS - 1], grid, corner) == MG_OK);
  require(mg_fill(grid, w->grids[GRIDS - 1], (mg_value){.number = 1}) == MG_OK);
}

static void world_start(world *w, board b, bool tracks, int threads, uint64_t seed) {
  *w = (world){.memory.granted_before_failing = -1};
  mg_pool_options options = {allocate, &w->memory, getenv("MOONGRID_SIMD")};
  require(mg_pool_new(&w->pool, &options) == MG_OK);
  w->pool->tracks_changes = tracks;
  require(mg_pool_set_threads(w->pool, threads) == MG_OK);
  mg_random_seed(&w->random, seed);
  for (int i = 0; i < GRIDS; i++) w->grids[i] = grid_new(w, b.rows, b.cols, b.wrap);
  w->before = grid_new(w, 1, 1, MG_CLOSED);
  w->long_ago = grid_new(w, 1, 1, MG_CLOSED);
  w->piece = grid_new(w, 3, 3, MG_CLOSED);
  require(mg_set_cells(w->piece, (int32_t[]){0, 1, 0, 0, 0, 1, 1, 1, 1}) == MG_OK);
  if (below(&w->random, 2)) fill_corner(w, w->grids[0]);
  scatter_blobs(w, w->grids[0], 4);
  require(mg_fill_random(w->grids[1], NULL, (int32_t[]){0, 1}, NULL, 2, &w->random) == MG_OK);
}

// Gives whether all memory came back.
static bool world_end(world *w) {
  for (int i = 0; i < GRIDS; i++) mg_grid_free(w->grids[i]);
  mg_grid_free(w->before);
  mg_grid_free(w->long_ago);
  mg_grid_free(w->piece);
  mg_pool_free(w->pool);
  return w->memory.bytes == 0;
}

// An action that runs out of memory has changed nothing, and is tried again with enough.
static void act_until_done(world *w, const action *a) {
  mg_random random = w->random;
  mg_status status = act(w, a);
  if (status == MG_NO_MEMORY) {
    w->memory.granted_before_failing = -1;
    w->random = random;
    status = act(w, a);
  }
  require(status == MG_OK);
}

// Holds earlier boards and compares with them, as a sim does.
static void take_step(world *w, const action *script, int length, int step) {
  require(mg_copy(w->before, w->grids[0]) == MG_OK);
  if (step % 16 == 0) require(mg_copy(w->long_ago, w->grids[0]) == MG_OK);
  for (int i = 0; i < length; i++) {
    if (!script[i].is_left_out) act_until_done(w, &script[i]);
  }
  see(w, mg_equal(w->grids[0], w->before));
  see(w, mg_equal(w->grids[0], w->long_ago));
  for (int i = 0; step % 4 == 3 && i < GRIDS; i++) see(w, (int64_t)grid_hash(w->grids[i]));
}

static int draw_script(action *script, mg_random *random) {
  int length = 2 + below(random, MOST_ACTIONS - 1);
  for (action *a = script; a < script + length; a++) {
    a->kind = below(random, ACTION_KINDS);
    a->out = below(random, GRIDS);
    a->a = below(random, 2) ? 0 : below(random, GRIDS);
    a->b = below(random, GRIDS);
    a->number = below(random, 300);
    if (a->out == 1 && a->kind > 2) a->out = 0;
  }
  return length;
}

// ---- Trials ----

typedef struct {
  const char *subject;
  bool tracks, lacks_memory;
  int threads, scripts, steps;
  const board *boards;
  int board_count;
} trial;

// Gives what went wrong, or NULL. Counts the scripts in which the optimisation was at work.
static const char *run_script(const trial *t, int seed, int *engaged) {
  mg_random random;
  mg_random_seed(&random, (uint64_t)seed);
  action script[MOST_ACTIONS] = {0};
  int length = draw_script(script, &random);
  board b = t->boards[seed % t->board_count];
  b.wrap = below(&random, 2) ? MG_CLOSED : (mg_wrap)below(&random, 4);
  world plain, tried;
  world_start(&plain, b, false, 1, (uint64_t)seed);
  world_start(&tried, b, t->tracks, t->threads, (uint64_t)seed);
  for (int step = 0; step < t->steps && plain.seen == tried.seen; step++) {
    if (t->lacks_memory && step % 5 == 0) tried.memory.granted_before_failing = below(&random, 3);
    if (t->lacks_memory && below(&random, 12) == 0) layouts_drop_spares(tried.pool);
    // Leaving an action out now and then makes the circuits vary, as a rule's branches do.
    action *varied = &script[below(&random, length)];
    varied->is_left_out = step / 8 % 2 && below(&random, 2);
    take_step(&plain, script, length, step);
    take_step(&tried, script, length, step);
    varied->is_left_out = false;
  }
  *engaged += t->threads > 1 ? tried.pool->threads != NULL : tried.pool->updated_circuits > 0;
  bool is_plain = plain.pool->updated_circuits == 0 && !plain.pool->threads;
  bool leaks = !world_end(&plain);
  leaks |= !world_end(&tried);
  if (plain.seen != tried.seen) return "the results differ";
  return leaks ? "memory leaked" : is_plain ? NULL : "the switch does not work";
}

static void run_trial(trial t) {
  const char *more = t.threads == 1 ? getenv("MOONGRID_RANDOM_RULES") : NULL, *problem = NULL;
  int scripts = more ? (int)strtol(more, NULL, 10) : t.scripts, engaged = 0, seed = 0;
  while (!problem && seed < scripts) problem = run_script(&t, ++seed, &engaged);
  if (problem) printf("# with seed %d\n", seed);
  if (!problem && engaged < scripts / 3) problem = "too few scripts used it to show anything";
  report(t.subject, "changes no result", problem);
}

// ---- Switching off ----

// The number of updates in some steps of a rule that shifts a board and keeps a part of it.
static uint64_t updates_in(world *w, int steps) {
  uint64_t before = w->pool->updated_circuits;
  for (int step = 0; step < steps; step++) {
    require(mg_shift(w->grids[0], w->grids[0], (mg_point){1, 1}) == MG_OK);
    require(mg_any(w->grids[0]));
  }
  return w->pool->updated_circuits - before;
}

static void tracking_follows_the_board(void) {
  world w;
  world_start(&w, (board){1024, 1024, MG_WRAP_BOTH}, true, 1, 1);
  mg_grid *sparse = w.grids[2];
  scatter_blobs(&w, sparse, 4);
  require(mg_copy(w.grids[0], w.grids[1]) == MG_OK);
  CHECK(updates_in(&w, 100) == 0);
  require(mg_copy(w.grids[0], sparse) == MG_OK);
  updates_in(&w, 600);
  CHECK(updates_in(&w, 100) >= 100);
  CHECK(world_end(&w));
}

// A cell lives while two beside it do. So a square of four across the top edge lasts until its
// lower row is removed, which is done before the last step.
static int64_t cells_left_by_broken_square(int steps) {
  world w;
  world_start(&w, (board){1024, 1024, MG_WRAP_BOTH}, true, 1, 1);
  mg_grid *cells = w.grids[2];
  const mg_point square[] = {{1023, 500}, {1023, 501}, {0, 500}, {0, 501}};
  require(mg_rect_mask(cells, cells, (mg_rect){300, 100, 400, 800}) == MG_OK);
  for (int i = 0; i < 4; i++) require(mg_set(cells, square[i], 1) == MG_OK);
  int64_t others = mg_count(cells) - 4;
  for (int step = 1; step <= steps; step++) {
    for (int i = 0; step == steps && i < 2; i++) require(mg_set(cells, square[i], 0) == MG_OK);
    require(mg_neighbour_sum(cells, cells, &shapes[1]) == MG_OK);
    require(mg_compare(cells, cells, MG_GE, (mg_value){.number = 2}) == MG_OK && mg_any(cells));
  }
  int64_t left = mg_count(cells) - others;
  require(world_end(&w));
  return left;
}

static void changes_cross_wrapped_edges(void) {
  for (int steps = 1; steps <= 5; steps++) CHECK(cells_left_by_broken_square(steps) == 0);
}

// A flip is not tracked, so each count is of a plane that is unrelated to all before it.
static void summaries_are_reused(void) {
  world w;
  world_start(&w, (board){1024, 1024, MG_CLOSED}, true, 1, 1);
  mg_grid *cells = w.grids[2];
  int right = 0;
  for (int col = 0; col < 100; col++) {
    require(mg_flip(cells, cells, MG_VERTICAL) == MG_OK);
    require(mg_set(cells, (mg_point){0, col}, 1) == MG_OK);
    right += mg_count(cells) == col + 1;
  }
  CHECK(right == 100);
  CHECK(world_end(&w));
}

// The widest board and the tallest ones come nearest to the limits of band_of.
static void patches_know_their_bands(void) {
  static const board extremes[] = {
      {1024, MG_MAX_SIDE, 0}, {MG_MAX_SIDE, 1, 0}, {MG_MAX_SIDE, 129, 0}};
  for (size_t i = 0; i < sizeof extremes / sizeof *extremes; i++) {
    world w = {0};
    require(mg_pool_new(&w.pool, NULL) == MG_OK);
    mg_grid *grid = grid_new(&w, extremes[i].rows, extremes[i].cols, MG_CLOSED);
    const layout *l = grid->layout;
    size_t right = 0;
    for (size_t patch = 0; patch < patch_count(l); patch++) {
      right += band_of(l, patch) == patch / l->stride;
    }
    CHECK(right == patch_count(l));
    mg_grid_free(grid);
    mg_pool_free(w.pool);
  }
}

static void thread_counts(void) {
  mg_pool *pool;
  require(mg_pool_new(&pool, NULL) == MG_OK);
  CHECK(mg_pool_set_threads(pool, 0) == MG_BAD_ARGUMENT);
  CHECK(mg_pool_set_threads(pool, MG_MAX_THREADS + 1) == MG_BAD_ARGUMENT);
  CHECK(mg_pool_set_threads(pool, MG_MAX_THREADS) == MG_OK);
  mg_pool_free(pool);
}

#define BOARDS(list) (list), (int)(sizeof(list) / sizeof *(list))

int main(int argc, char **argv) {
  // Rows that end at each place in their last words, and last bands of every kind.
  static const board tracked[] = {{257, 1022, 0}, {300, 1023, 0}, {271, 1024, 0}, {513, 961, 0},
                                  {4500, 62, 0},  {1500, 190, 0}, {40, 8300, 0},  {1, 300000, 0}};
  static const board shared[] = {{1601, 2047, 0}, {52001, 62, 0}, {20, 200000, 0}};
  run_trial((trial){"sharing among 2 threads", false, false, 2, 6, 40, BOARDS(shared)});
  run_trial(
      (trial){"sharing among 7 threads, with tracking", true, true, 7, 6, 40, BOARDS(shared)});
  thread_counts();
  if (argc > 1 && strcmp(argv[1], "threads") == 0) return finish_tests();
  run_trial((trial){"tracking", true, false, 1, 240, 40, BOARDS(tracked)});
  run_trial((trial){"tracking with little memory", true, true, 1, 40, 40, BOARDS(tracked)});
  run_trial(
      (trial){"tracking for longer than the history", true, false, 1, 16, 600, BOARDS(tracked)});
  tracking_follows_the_board();
  changes_cross_wrapped_edges();
  summaries_are_reused();
  patches_know_their_bands();
  return finish_tests();
}
