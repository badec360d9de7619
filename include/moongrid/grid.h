// Grids of signed 32-bit integers, and the whole-grid primitives on them.
//
// These hold for every function:
// - Rows and columns count from 0, at the top left.
// - Any grid serves as a mask: the set of its cells that are not 0. Where a mask limits what is
//   done to a grid, and as `within`, NULL means every cell. A shape of NULL is the cross.
// - `out` is a grid of any size, whose contents are replaced. It may also be one of the inputs.
// - Any other pointer may be NULL only where a comment says so, or in a call that frees it.
// - A function that fails leaves its grids as they were.
// - Grids that meet in one call come from one pool, or are refused.
// - One thread at a time uses a pool.
#ifndef MOONGRID_GRID_H
#define MOONGRID_GRID_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#pragma GCC visibility push(default)
#ifdef __cplusplus
extern "C" {
#endif

// Of these headers, and of the library that the program runs with.
#define MG_VERSION "0.2.0"
const char *mg_version(void);

enum {
  MG_MAX_SIDE = 1 << 20,
  MG_MAX_CELLS = 1 << 30,
  MG_MAX_RADIUS = 100,
  MG_MAX_OFFSETS = (2 * MG_MAX_RADIUS + 1) * (2 * MG_MAX_RADIUS + 1),
  MG_MAX_CARRY = 16,
  MG_MAX_THREADS = 1024,
};

typedef enum {
  MG_OK,
  MG_NO_MEMORY,
  MG_BAD_SIZE,       // below 1x1, or past MG_MAX_SIDE or MG_MAX_CELLS
  MG_SIZE_MISMATCH,  // two grids of different sizes met
  MG_OUT_OF_BOUNDS,
  MG_OVERFLOW,
  MG_DIVISION_BY_ZERO,
  MG_BAD_ARGUMENT,
  MG_BAD_SIMD,

  // Only in sim.h
  MG_BAD_INPUT,
  MG_RULE_FAILED,
  MG_INTERRUPTED,
} mg_status;

const char *mg_status_text(mg_status status);

// ---- Pools ----

// Owns the storage of its grids, and hands freed storage out again while it is still in cache.
typedef struct mg_pool mg_pool;

// Like realloc, and a new size of 0 frees the block. A new block has an old size of 0. Making a
// block smaller must not fail.
typedef void *(*mg_allocator)(void *context, void *block, size_t old_size, size_t new_size);

typedef struct {
  mg_allocator allocate;  // NULL for the C library's
  void *context;
  const char *simd;  // "portable", "avx2" or "avx512"; NULL for the best that the processor has
} mg_pool_options;

// `options` may be NULL. Free a pool after its grids.
mg_status mg_pool_new(mg_pool **pool, const mg_pool_options *options);
void mg_pool_free(mg_pool *pool);
const char *mg_pool_simd(const mg_pool *pool);

// Lets work on one large grid be shared among this many threads, the caller's included. At first
// there is 1. No result depends on it, and the allocator is called by the caller's thread alone.
// Set it back to 1 before a fork, if the child is to use the pool.
mg_status mg_pool_set_threads(mg_pool *pool, int count);

// ---- Grids ----

typedef struct mg_grid mg_grid;

typedef enum { MG_CLOSED, MG_WRAP_HORIZONTAL, MG_WRAP_VERTICAL, MG_WRAP_BOTH } mg_wrap;
typedef enum { MG_UP, MG_DOWN, MG_LEFT, MG_RIGHT } mg_direction;
typedef enum { MG_HORIZONTAL, MG_VERTICAL, MG_DIAGONAL, MG_ANTIDIAGONAL } mg_axis;

// A cell, or the way from one cell to another.
typedef struct {
  int row, col;
} mg_point;

typedef struct {
  int row, col, rows, cols;
} mg_rect;

// `grid` cell by cell or, when that is NULL, `number` in every cell.
typedef struct {
  const mg_grid *grid;
  int32_t number;
} mg_value;

bool mg_size_allowed(int64_t rows, int64_t cols);
mg_status mg_grid_new(mg_grid **grid, mg_pool *pool, int rows, int cols);
void mg_grid_free(mg_grid *grid);

mg_pool *mg_grid_pool(const mg_grid *grid);
int mg_rows(const mg_grid *grid);
int mg_cols(const mg_grid *grid);

// A result wraps wherever one of its inputs does, but for those of mg_crop and mg_pad.
mg_wrap mg_get_wrap(const mg_grid *grid);
mg_status mg_set_wrap(mg_grid *grid, mg_wrap wrap);

// Takes constant time: the two share storage until one of them changes.
mg_status mg_copy(mg_grid *out, const mg_grid *grid);
bool mg_equal(const mg_grid *a, const mg_grid *b);

mg_status mg_get(const mg_grid *grid, mg_point cell, int32_t *value);
mg_status mg_set(mg_grid *grid, mg_point cell, int32_t value);
mg_status mg_swap(mg_grid *grid, mg_point a, mg_point b);

// `cells` holds rows * cols values, row by row.
void mg_get_cells(const mg_grid *grid, int32_t *cells);
mg_status mg_set_cells(mg_grid *grid, const int32_t *cells);

// Advances `cell` to the first cell of `mask` at or after it, row by row. False if there is none.
bool mg_next_cell(const mg_grid *mask, mg_point *cell);

// ---- Cell by cell ----

typedef enum { MG_EQ, MG_NE, MG_LT, MG_LE, MG_GT, MG_GE } mg_comparison;
typedef enum { MG_AND, MG_OR, MG_XOR, MG_AND_NOT } mg_logic;
typedef enum { MG_ADD, MG_SUBTRACT, MG_MULTIPLY, MG_DIVIDE, MG_MODULO, MG_MIN, MG_MAX } mg_operator;

mg_status mg_compare(mg_grid *out, const mg_grid *a, mg_comparison comparison, mg_value b);
mg_status mg_combine(mg_grid *out, const mg_grid *a, mg_logic logic, const mg_grid *b);
mg_status mg_invert(mg_grid *out, const mg_grid *mask);

// One of `a` and `b` must be a grid. Division rounds down; a modulo has the sign of `b`.
mg_status mg_calculate(mg_grid *out, mg_value a, mg_operator op, mg_value b);
mg_status mg_choose(mg_grid *out, const mg_grid *mask, mg_value inside, mg_value outside);

// Replaces each keys[i], which ascend, by values[i]. Other values stay.
mg_status mg_map(mg_grid *out, const mg_grid *grid, const int32_t *keys, const int32_t *values,
                 size_t count);

mg_status mg_fill(mg_grid *grid, const mg_grid *mask, mg_value value);
mg_status mg_add(mg_grid *grid, const mg_grid *mask, mg_value amount);

// ---- Reductions ----

bool mg_any(const mg_grid *mask);
int64_t mg_count(const mg_grid *mask);
mg_status mg_sum(const mg_grid *grid, const mg_grid *mask, int64_t *sum);

// `which` is MG_MIN or MG_MAX. An empty mask gives MG_OUT_OF_BOUNDS.
mg_status mg_extreme(const mg_grid *grid, const mg_grid *mask, mg_operator which, int32_t *value);

typedef struct {
  int32_t value;
  int32_t count;
} mg_tally_entry;

// Lists the values present, ascending. Free the list with mg_tally_free.
mg_status mg_tally(const mg_grid *grid, const mg_grid *mask, mg_tally_entry **entries,
                   size_t *count);
void mg_tally_free(mg_pool *pool, mg_tally_entry *entries);

// The smallest rectangle that holds the mask. False if the mask is empty.
bool mg_bounds(const mg_grid *mask, mg_rect *bounds);

// ---- Neighbourhoods ----

typedef enum { MG_CROSS, MG_SQUARE, MG_DIAMOND, MG_SALTIRE, MG_HEX, MG_OFFSETS } mg_shape_kind;

// The neighbours of a cell are that cell plus each offset.
typedef struct {
  mg_shape_kind kind;
  int radius;               // of a named kind, from 1
  const mg_point *offsets;  // of MG_OFFSETS
  int count;
} mg_shape;

// Steps through a shape's offsets. `*cursor` starts at 0.
bool mg_shape_next(const mg_shape *shape, int *cursor, mg_point *offset);

// Moves `cell` by `offset`, round the edges that wrap. False if that leaves the grid.
bool mg_step_cell(const mg_grid *grid, mg_point *cell, mg_point offset);

mg_status mg_neighbours(mg_grid *out, const mg_grid *mask, const mg_shape *shape);

// Every cell adds its value to each of its neighbours. On a grid of 0 and 1, this counts them.
mg_status mg_neighbour_sum(mg_grid *out, const mg_grid *grid, const mg_shape *shape);

// For each cell, a binary number with a digit for each of up to 31 offsets, the first the highest:
// 1 if the cell there is in `mask`. Here a shape of NULL is the 3x3 block with its centre.
mg_status mg_neighbourhood_numbers(mg_grid *out, const mg_grid *mask, const mg_shape *shape);

typedef struct {
  int reach;                   // the most cells that a ray enters; 0 for no limit
  const mg_grid *stop_before;  // a ray does not enter these cells
  const mg_grid *stop_on;      // a ray enters these and ends there
} mg_ray_options;

// Rays leave each cell of `mask` along each offset. Gives the cells that they enter, or the number
// of directions from which each cell is entered. `options` may be NULL.
mg_status mg_rays(mg_grid *out, const mg_grid *mask, const mg_shape *shape,
                  const mg_ray_options *options);
mg_status mg_ray_count(mg_grid *out, const mg_grid *mask, const mg_shape *shape,
                       const mg_ray_options *options);

// How many cells the rays from a cell enter, summed over the offsets: for each cell of `mask`, or
// for one cell. A ray that goes round wrapped edges ends on the cell that it left.
mg_status mg_ray_lengths(mg_grid *out, const mg_grid *mask, const mg_shape *shape,
                         const mg_ray_options *options);
mg_status mg_ray_length(const mg_grid *grid, mg_point cell, const mg_shape *shape,
                        const mg_ray_options *options, int64_t *length);

// ---- Paths ----

// The cells of `within` that `seeds` reach through it, or the fewest moves to each (-1 for none).
// A seed outside `within` spreads into it, but is not itself reached.
mg_status mg_flood(mg_grid *out, const mg_grid *seeds, const mg_grid *within,
                   const mg_shape *shape);
mg_status mg_distances(mg_grid *out, const mg_grid *seeds, const mg_grid *within,
                       const mg_shape *shape);

// One way to go from a cell to another.
typedef struct {
  mg_point offset;
  const mg_grid *from;  // the only cells that may be left this way; NULL for all
  mg_value cost;        // of entering each cell this way
} mg_path_move;

// Like mg_distances, but gives the least total cost of such moves. A negative cost in `within` is
// MG_BAD_ARGUMENT, and a least total that does not fit in a cell is MG_OVERFLOW.
mg_status mg_path_costs(mg_grid *out, const mg_grid *seeds, const mg_grid *within,
                        const mg_path_move *moves, int count);

typedef struct {
  mg_point *cells;  // from a seed to a goal, both included
  size_t length;    // 0 if no goal can be reached
  int32_t cost;
} mg_path;

// The cheapest path to one of `goals`, by the costs of mg_path_costs. Ties go to the first goal,
// then the fewest moves, then the first seed, then the earlier of `moves` where two paths fork.
mg_status mg_path_to(mg_path *path, const mg_grid *seeds, const mg_grid *goals,
                     const mg_grid *within, const mg_path_move *moves, int count);
void mg_path_free(mg_pool *pool, mg_path *path);

// ---- Geometry ----

mg_status mg_shift(mg_grid *out, const mg_grid *grid, mg_point offset);

// Moves each value `distance` places along the closed loop `path`, whose cells are distinct.
mg_status mg_shift_along(mg_grid *out, const mg_grid *grid, const mg_point *path, size_t length,
                         int64_t distance);
mg_status mg_rotate(mg_grid *out, const mg_grid *grid, int clockwise_quarters);
mg_status mg_flip(mg_grid *out, const mg_grid *grid, mg_axis axis);
mg_status mg_transpose(mg_grid *out, const mg_grid *grid);

// Turns each block of `side` by `side` cells where it lies. `side` divides the rows and columns.
mg_status mg_rotate_blocks(mg_grid *out, const mg_grid *grid, int clockwise_quarters, int side);

// The grid with `margin` cells of `value` all round; and that many copies of it, side by side.
mg_status mg_pad(mg_grid *out, const mg_grid *grid, int margin, int32_t value);
mg_status mg_tile(mg_grid *out, const mg_grid *grid, int down, int across);

// Whatever part of `window` lies outside the grid reads as 0.
mg_status mg_crop(mg_grid *out, const mg_grid *grid, mg_rect window);
mg_status mg_paste(mg_grid *grid, const mg_grid *piece, mg_point corner);

// A mask of the size of `like`: the cells of `rect` that are on it.
mg_status mg_rect_mask(mg_grid *out, const mg_grid *like, mg_rect rect);

// A grid of the size of `like` that counts up from `first` along a horizontal or vertical axis.
mg_status mg_positions(mg_grid *out, const mg_grid *like, mg_axis axis, int32_t first);

// ---- Matching; cells of 0 never match each other ----

mg_status mg_blocks(mg_grid *out, const mg_grid *grid, int rows, int cols);
mg_status mg_runs(mg_grid *out, const mg_grid *grid, int length, const mg_axis *axes, int count);
mg_status mg_run_lengths(mg_grid *out, const mg_grid *grid, mg_axis axis);

typedef struct {
  mg_point offset;
  int32_t value;
} mg_pattern_cell;

// A picture of `rows` by `cols`, in which the cells not listed match anything.
typedef struct {
  int rows, cols;
  const mg_pattern_cell *cells;
  size_t count;
} mg_pattern;

// Gives the listed cells of every match, and the top left corner of each. Either may be NULL.
mg_status mg_find(mg_grid *covered, mg_grid *corners, const mg_grid *grid,
                  const mg_pattern *pattern);

// The connected groups of equal value in a grid as it was, ordered by their first cells.
typedef struct mg_groups mg_groups;

typedef struct {
  int32_t value;
  int32_t size;       // wildcards included
  int32_t wildcards;  // how many of its cells are wildcards
  mg_point first;     // its first cell that is no wildcard
} mg_group;

// Each may be NULL, as may the options. The two kinds of link need the cross, and do not go with
// wildcards.
typedef struct {
  const mg_grid *wild;        // cells that belong to every group that reaches them
  const mg_grid *link_right;  // only these cells join the cell on their right
  const mg_grid *link_down;   // only these join the cell below them
} mg_group_options;

mg_status mg_groups_new(mg_groups **groups, const mg_grid *grid, const mg_shape *shape,
                        const mg_group_options *options);
void mg_groups_free(mg_groups *groups);
int mg_groups_count(const mg_groups *groups);
mg_group mg_groups_get(const mg_groups *groups, int index);
mg_status mg_groups_mask(mg_grid *out, const mg_groups *groups, int index);

// For each cell, the size of its group, or the sum of `weights` over it. A wildcard takes its
// largest group's.
mg_status mg_groups_sizes(mg_grid *out, const mg_groups *groups);
mg_status mg_groups_sums(mg_grid *out, const mg_groups *groups, const mg_grid *weights);

// The cells whose group has at least `size` cells.
mg_status mg_in_groups(mg_grid *out, const mg_grid *grid, int size, const mg_shape *shape,
                       const mg_group_options *options);

// The cells of the group that `cell` is in: none if it is empty, and for a wildcard the first of
// its largest groups.
mg_status mg_group_at(mg_grid *out, const mg_grid *grid, mg_point cell, const mg_shape *shape,
                      const mg_group_options *options);

// ---- Gravity; a tile is a cell that is not 0, and no edge wraps ----

typedef struct {
  mg_direction direction;
  int limit;              // the most cells that a tile moves; 0 for no limit
  const mg_grid *fixed;   // cells that stay, and hold up what is above them
  const mg_grid *holes;   // cells that stay, and let tiles through (mg_gravity, mg_merge)
  mg_grid *const *carry;  // layers whose values move with the tiles
  int carry_count;
} mg_fall;

mg_status mg_gravity(mg_grid *grid, const mg_fall *fall);

// Equal tiles that meet become their sum, once each. `merged`, unless NULL, receives the mask of
// the sums.
mg_status mg_merge(mg_grid *grid, const mg_fall *fall, mg_grid *merged);

// Closes the lines across the fall that are wholly empty. Takes only a direction and layers.
mg_status mg_close_up(mg_grid *grid, const mg_fall *fall);

// A tile that cannot fall straight falls diagonally, towards the side `prefer` if it can.
mg_status mg_slide(mg_grid *grid, const mg_fall *fall, mg_direction prefer);

// Connected tiles that are equal in `kinds`, or in the grid for NULL, fall as one rigid shape.
mg_status mg_drop_groups(mg_grid *grid, const mg_fall *fall, const mg_grid *kinds,
                         const mg_shape *shape);

// ---- Pushing and scattering; tiles and their layers follow the edges of `grid` ----

// Two tiles are of one piece if they are neighbours, and all of `kinds` and the link between them
// that are given say so. Where neither is given, they are not. Each pointer may be NULL.
typedef struct {
  const mg_grid *fixed;       // cells that no tile enters or leaves
  const mg_grid *kinds;       // joins tiles where it is equal and not 0
  const mg_shape *shape;      // of the neighbours, for `kinds` without links
  const mg_grid *link_right;  // only these cells join the cell on their right
  const mg_grid *link_down;   // only these join the cell below them
  bool has_limit;
  int limit;              // the most pieces that are pushed, from 0, those of the mask aside
  mg_grid *const *carry;  // layers whose values move with the tiles
  int carry_count;
} mg_push_options;

// The tiles of `mask` take a step to one of the 8 nearest cells, and push the pieces in their way.
// If any is blocked, none moves. `moved` receives whether some did. It and `options` may be NULL.
mg_status mg_push(mg_grid *grid, const mg_grid *mask, mg_point step, const mg_push_options *options,
                  bool *moved);

// Tries a push for each step in turn. The mask, the kinds and the links describe the grid as it is
// at first, and keep to their tiles. `moved` receives how many of the pushes were not blocked.
mg_status mg_push_along(mg_grid *grid, const mg_grid *mask, const mg_point *steps, size_t count,
                        const mg_push_options *options, size_t *moved);

typedef enum {
  MG_COLLIDE_FAIL,
  MG_COLLIDE_SUM,
  MG_COLLIDE_MAX,
  MG_COLLIDE_MIN,
  MG_COLLIDE_STAY
} mg_collision;
typedef enum { MG_EDGE_LOSE, MG_EDGE_STAY, MG_EDGE_BOUNCE } mg_edge;

// Of tiles that meet, the greatest wins, or for MG_COLLIDE_MIN the least; of equal ones, the first
// row by row. With MG_COLLIDE_STAY none of them moves, nor does any that would land on one which
// stays. Each pointer may be NULL.
typedef struct {
  mg_collision combine;
  mg_edge edge;           // for a tile that would cross a closed edge
  mg_grid *const *carry;  // layers whose values move with the winners; they become 0 elsewhere
  int carry_count;
  mg_grid *turned_vertically;    // receives the winners that the top or bottom turned back or held
  mg_grid *turned_horizontally;  // the same for the left and right
  mg_point *collision;           // receives the cell, when a collision gives MG_BAD_ARGUMENT
} mg_scatter_options;

// Moves each tile down by `rows` and right by `cols`, all at once. `options` may be NULL.
mg_status mg_scatter(mg_grid *grid, mg_value rows, mg_value cols,
                     const mg_scatter_options *options);

// ---- Chance; a seed gives the same draws on every platform ----

// One that is all 0 counts as seeded with 0.
typedef struct {
  uint64_t state[4];
} mg_random;

void mg_random_seed(mg_random *random, uint64_t seed);
uint64_t mg_random_bits(mg_random *random);
uint64_t mg_random_up_to(mg_random *random, uint64_t most);  // in [0, most]
double mg_random_fraction(mg_random *random);                // in [0, 1)

// One draw for each cell of `mask`, row by row. `weights` may be NULL for equal chances.
mg_status mg_fill_random(mg_grid *grid, const mg_grid *mask, const int32_t *values,
                         const double *weights, size_t count, mg_random *random);

// Each cell of `mask` with the given chance; or `count` of them, all if there are no more.
mg_status mg_sample(mg_grid *out, const mg_grid *mask, double chance, mg_random *random);
mg_status mg_pick(mg_grid *out, const mg_grid *mask, int64_t count, mg_random *random);

// Picks one cell after another, each in proportion to its weight among those left, and never one of
// weight 0. No cell of `mask` may have a negative weight.
mg_status mg_pick_weighted(mg_grid *out, const mg_grid *mask, int64_t count, const mg_grid *weights,
                           mg_random *random);

// Permutes the cells of `mask`, and those of each layer in `carry` in the same way. `carry` may be
// NULL if there are none.
mg_status mg_shuffle(mg_grid *grid, const mg_grid *mask, mg_grid *const *carry, int carry_count,
                     mg_random *random);

// ---- Rewriting; docs/rewriting.md has the rules in full ----

enum { MG_MAX_PICTURE_CELLS = 1024 };

// The values listed or, if `is_inverted`, all others.
typedef struct {
  const int32_t *values;
  int count;
  bool is_inverted;
} mg_class;

// In an after picture, MG_ANY_CELL keeps what is there, and MG_CLASS_CELL writes what that class
// matched in the before picture.
typedef enum { MG_ANY_CELL, MG_VALUE_CELL, MG_CLASS_CELL } mg_picture_cell_kind;

typedef struct {
  mg_picture_cell_kind kind;
  int32_t value;  // or the index of a class
} mg_picture_cell;

// Two pictures of rows * cols cells, row by row, drawn facing right.
typedef struct {
  int rows, cols;
  const mg_picture_cell *before, *after;
} mg_picture_pair;

// The reflections that are tried too, once a picture has been turned. MG_MIRROR_HORIZONTAL swaps
// the board's left and right, and MG_MIRROR_SIDES those of someone who faces as the picture does.
typedef enum {
  MG_NO_MIRROR,
  MG_MIRROR_HORIZONTAL,
  MG_MIRROR_VERTICAL,
  MG_MIRROR_BOTH,
  MG_MIRROR_SIDES,
} mg_mirror;

// The order in which matches are taken.
typedef enum {
  MG_ORDER_ROWS,    // by pair, facing and reflection, and then row by row
  MG_ORDER_RANDOM,  // by pair, and then at random
  MG_ORDER_MIXED,   // at random, whatever their pair
} mg_order;

// Each pointer may be NULL, but for `random` in a random order.
typedef struct {
  const mg_class *classes;
  const mg_direction *facings;  // with none, the pictures are taken as drawn
  int class_count, facing_count;
  mg_mirror mirror;
  mg_order order;
  mg_random *random;
  const mg_grid *within;  // holds every cell that a match covers
  int64_t limit;          // the most matches that are replaced; 0 for no limit
  mg_grid *const *carry;  // layers whose values move with the tiles
  int carry_count;
} mg_rewrite_options;

// Finds all matches of the before pictures, and replaces in order those that overlap none already
// taken. `replaced` receives how many. It may be NULL, as may the options.
mg_status mg_rewrite(mg_grid *grid, const mg_picture_pair *pairs, int count,
                     const mg_rewrite_options *options, int64_t *replaced);

#ifdef __cplusplus
}
#endif
#pragma GCC visibility pop

#endif
