// How many cells a ray enters: from one cell by walking, and from all at once by doubling.
#include "grid/ops/shape.h"
#include "grid/storage/cells.h"

static int64_t common_divisor(int64_t a, int64_t b) {
  while (b != 0) {
    int64_t rest = a % b;
    a = b;
    b = rest;
  }
  return a;
}

// How many steps along one axis lead back to the same place, or else surely off the board.
static int64_t steps_along(int distance, int side, bool wraps) {
  if (distance == 0) return 1;
  return wraps ? side / common_divisor(side, magnitude(distance)) : side;
}

// The most cells that a ray can enter. One that goes round ends on the cell that it left.
static int32_t longest_ray(const mg_grid *grid, mg_point step, int reach) {
  int64_t down = steps_along(step.row, mg_rows(grid), grid->wrap & MG_WRAP_VERTICAL);
  int64_t across = steps_along(step.col, mg_cols(grid), grid->wrap & MG_WRAP_HORIZONTAL);
  int64_t most = down / common_divisor(down, across) * across;
  return (int32_t)(reach > 0 && reach < most ? reach : most);
}

static mg_status check_rays(const mg_grid *grid, const mg_shape *shape,
                            const mg_ray_options *options) {
  if (!shape_is_valid(shape_or_cross(shape)) || options->reach < 0) return MG_BAD_ARGUMENT;
  bool sizes_match =
      grid_sizes_match(grid, options->stop_before) && grid_sizes_match(grid, options->stop_on);
  return sizes_match ? MG_OK : MG_SIZE_MISMATCH;
}

// ---- From one cell ----

// The planes of an optional mask, so that a cell can be read with no pass over the board.
typedef struct {
  int depth;
  const word *bits[MAX_DEPTH];
} mask_reader;

static void start_reader(mask_reader *reader, const mg_grid *mask) {
  reader->depth = mask ? mask->depth : 0;
  if (mask) grid_bits(mask, reader->bits);
}

static inline bool reader_has(const mask_reader *reader, const layout *l, mg_point cell) {
  for (int k = 0; k < reader->depth; k++) {
    if (plane_has(l, reader->bits[k], cell)) return true;
  }
  return false;
}

static int32_t walk(const mg_grid *grid, mg_point cell, mg_point step,
                    const mg_ray_options *options) {
  const layout *l = grid->layout;
  mask_reader before, on;
  start_reader(&before, options->stop_before);
  start_reader(&on, options->stop_on);
  int32_t length = 0, most = longest_ray(grid, step, options->reach);
  while (length < most && step_cell(l, grid->wrap, &cell, step) && !reader_has(&before, l, cell)) {
    length++;
    if (reader_has(&on, l, cell)) break;
  }
  return length;
}

mg_status mg_ray_length(const mg_grid *grid, mg_point cell, const mg_shape *shape,
                        const mg_ray_options *options, int64_t *length) {
  mg_ray_options path = options ? *options : (mg_ray_options){0};
  if (!on_board(grid->layout, cell)) return MG_OUT_OF_BOUNDS;
  mg_status status = check_rays(grid, shape, &path);
  if (status != MG_OK) return status;
  *length = 0;
  mg_point step;
  for (int cursor = 0; mg_shape_next(shape, &cursor, &step);) {
    *length += walk(grid, cell, step, &path);
  }
  return MG_OK;
}

// ---- From every cell ----

// Rays that have been followed for the same number of steps, which is a power of two.
typedef struct {
  mg_grid lengths;  // how many cells each has entered
  mg_grid going;    // the cells whose rays have not ended
  mg_grid ahead;    // working space
  mg_point back;    // from the cell that such a ray has reached to the one that it left
} ray_front;

// Every ray takes its first step.
static mg_status start_front(ray_front *front, const mg_ray_options *options) {
  mg_grid *lengths = &front->lengths, *going = &front->going;
  mg_status status = mg_fill(lengths, NULL, (mg_value){.number = 1});
  if (status == MG_OK && options->stop_before) {
    status = mg_fill(lengths, options->stop_before, (mg_value){0});
  }
  grid_assign(going, lengths);
  if (status == MG_OK && options->stop_on) status = mg_fill(going, options->stop_on, (mg_value){0});
  if (status == MG_OK) status = mg_shift(lengths, lengths, front->back);
  return status == MG_OK ? mg_shift(going, going, front->back) : status;
}

// A ray that has not ended goes on as the ray that left the cell which it has reached.
static mg_status double_front(ray_front *front) {
  mg_grid *ahead = &front->ahead;
  mg_status status = mg_shift(ahead, &front->lengths, front->back);
  if (status == MG_OK) status = mg_add(&front->lengths, &front->going, (mg_value){.grid = ahead});
  if (status == MG_OK) status = mg_shift(ahead, &front->going, front->back);
  if (status == MG_OK) status = mg_combine(&front->going, &front->going, MG_AND, ahead);
  // On a closed axis no ray is still going by the time that this could overflow.
  front->back.row *= 2;
  front->back.col *= 2;
  if (front->going.wrap & MG_WRAP_VERTICAL) front->back.row %= mg_rows(&front->going);
  if (front->going.wrap & MG_WRAP_HORIZONTAL) front->back.col %= mg_cols(&front->going);
  return status;
}

static mg_status add_lengths(mg_grid *sum, const mg_grid *mask, mg_point step,
                             const mg_ray_options *options) {
  ray_front front;
  front.back = (mg_point){-step.row, -step.col};
  grid_start(&front.lengths, mask->layout, mask->wrap);
  grid_vacate(&front.going);
  grid_vacate(&front.ahead);
  int32_t most = longest_ray(mask, step, options->reach), steps = 1;
  mg_status status = start_front(&front, options);
  for (; status == MG_OK && steps < most && mg_any(&front.going); steps *= 2) {
    status = double_front(&front);
  }
  mg_value lengths = {.grid = &front.lengths};
  if (status == MG_OK && steps > most) {
    status = mg_calculate(&front.lengths, lengths, MG_MIN, (mg_value){.number = most});
  }
  if (status == MG_OK) status = mg_add(sum, mask, lengths);
  grid_release(&front.lengths);
  grid_release(&front.going);
  grid_release(&front.ahead);
  return status;
}

mg_status mg_ray_lengths(mg_grid *out, const mg_grid *mask, const mg_shape *shape,
                         const mg_ray_options *options) {
  mg_ray_options path = options ? *options : (mg_ray_options){0};
  mg_status status = check_rays(mask, shape, &path);
  mg_grid sum;
  grid_start(&sum, mask->layout, mask->wrap);
  mg_point step;
  for (int cursor = 0; status == MG_OK && mg_shape_next(shape, &cursor, &step);) {
    status = add_lengths(&sum, mask, step, &path);
  }
  return grid_finish(out, &sum, status);
}
