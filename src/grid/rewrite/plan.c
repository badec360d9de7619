#include "grid/rewrite/plan.h"

#include "grid/ops/carry.h"
#include "grid/rewrite/sources.h"

// Four facings, each mirrored or not. Any further ones repeat these.
enum { MOST_VARIANTS = 8 };

// ---- Checking ----

static bool pair_is_valid(const mg_picture_pair *pair, int class_count) {
  if (pair->rows < 1 || pair->cols < 1 || (int64_t)pair->rows * pair->cols > MG_MAX_PICTURE_CELLS)
    return false;
  for (int i = 0; i < pair->rows * pair->cols; i++) {
    mg_picture_cell before = pair->before[i], after = pair->after[i];
    if (!IS_UP_TO(MG_CLASS_CELL, before.kind) || !IS_UP_TO(MG_CLASS_CELL, after.kind)) return false;
    if (before.kind == MG_CLASS_CELL && (before.value < 0 || before.value >= class_count))
      return false;
    if (after.kind == MG_CLASS_CELL && first_cell_like(pair, after) == NO_SOURCE) return false;
  }
  return true;
}

static bool options_are_valid(const mg_rewrite_options *options) {
  for (int i = 0; i < options->class_count; i++) {
    if (options->classes[i].count < 0) return false;
  }
  for (int i = 0; i < options->facing_count; i++) {
    if (!IS_UP_TO(MG_RIGHT, options->facings[i])) return false;
  }
  return options->class_count >= 0 && options->facing_count >= 0 &&
         IS_UP_TO(MG_MIRROR_SIDES, options->mirror) && IS_UP_TO(MG_ORDER_MIXED, options->order);
}

// Where a class starts in a plan's `classes`.
static size_t class_place(const mg_rewrite_options *options, int index) {
  size_t place = 0;
  for (int i = 0; i < index; i++) place += CLASS_VALUES + (size_t)options->classes[i].count;
  return place;
}

mg_status rewrite_plan_room(const mg_picture_pair *pairs, int count,
                            const mg_rewrite_options *options, size_t *room) {
  if (count < 0 || !options_are_valid(options)) return MG_BAD_ARGUMENT;
  *room = sizeof(rewrite_plan) + class_place(options, options->class_count) * sizeof(int32_t);
  bool is_as_drawn = options->facing_count <= 1 && options->mirror == MG_NO_MIRROR;
  for (int i = 0; i < count; i++) {
    if (!pair_is_valid(&pairs[i], options->class_count)) return MG_BAD_ARGUMENT;
    size_t cells = (size_t)pairs[i].rows * (size_t)pairs[i].cols;
    *room += (is_as_drawn ? 1 : MOST_VARIANTS) * (sizeof(plan_variant) + cells * sizeof(plan_cell));
  }
  return *room <= INT32_MAX ? MG_OK : MG_NO_MEMORY;
}

// ---- Turning and mirroring ----

// What is done to a picture, in this order.
enum { TRANSPOSED = 4, FLIPPED_ACROSS = MG_MIRROR_HORIZONTAL, FLIPPED_DOWN = MG_MIRROR_VERTICAL };

static const unsigned turn_to_face[] = {
    [MG_UP] = TRANSPOSED | FLIPPED_DOWN,
    [MG_DOWN] = TRANSPOSED | FLIPPED_ACROSS,
    [MG_LEFT] = FLIPPED_ACROSS | FLIPPED_DOWN,
    [MG_RIGHT] = 0,
};

static mg_point turned_cell(const mg_picture_pair *pair, unsigned turn, int index) {
  mg_point cell = {index / pair->cols, index % pair->cols}, last = {pair->rows - 1, pair->cols - 1};
  if (turn & TRANSPOSED) {
    cell = (mg_point){cell.col, cell.row};
    last = (mg_point){last.col, last.row};
  }
  return (mg_point){turn & FLIPPED_DOWN ? last.row - cell.row : cell.row,
                    turn & FLIPPED_ACROSS ? last.col - cell.col : cell.col};
}

// The index of the cell that a turn takes to `cell`.
static int cell_before_turn(const mg_picture_pair *pair, unsigned turn, mg_point cell) {
  if (turn & FLIPPED_DOWN) cell.row = (turn & TRANSPOSED ? pair->cols : pair->rows) - 1 - cell.row;
  if (turn & FLIPPED_ACROSS)
    cell.col = (turn & TRANSPOSED ? pair->rows : pair->cols) - 1 - cell.col;
  return turn & TRANSPOSED ? cell.col * pair->cols + cell.row : cell.row * pair->cols + cell.col;
}

static bool turns_look_alike(const mg_picture_pair *pair, unsigned turn, unsigned other) {
  if ((turn ^ other) & TRANSPOSED && pair->rows != pair->cols) return false;
  for (int i = 0; i < pair->rows * pair->cols; i++) {
    int j = cell_before_turn(pair, other, turned_cell(pair, turn, i));
    if (!is_same_picture_cell(pair->before[i], pair->before[j]) ||
        !is_same_picture_cell(pair->after[i], pair->after[j])) {
      return false;
    }
  }
  return true;
}

// Lists in order the turns that give different pictures, so that a symmetry doubles no chance.
static int list_turns(const mg_picture_pair *pair, const mg_rewrite_options *options,
                      unsigned turns[MOST_VARIANTS]) {
  int count = 0;
  for (int i = 0; i == 0 || i < options->facing_count; i++) {
    unsigned turn = turn_to_face[options->facing_count ? options->facings[i] : MG_RIGHT];
    unsigned sides = turn & TRANSPOSED ? FLIPPED_ACROSS : FLIPPED_DOWN;
    unsigned allowed = options->mirror == MG_MIRROR_SIDES ? sides : options->mirror;
    for (unsigned flips = 0; flips <= MG_MIRROR_BOTH; flips++) {
      bool is_new = !(flips & ~allowed);
      for (int j = 0; is_new && j < count; j++)
        is_new = !turns_look_alike(pair, turn ^ flips, turns[j]);
      if (is_new) turns[count++] = turn ^ flips;
    }
  }
  return count;
}

// ---- Building ----

// What becomes of one cell, whose tile comes from `source`.
static plan_cell plan_change(const mg_picture_pair *pair, unsigned turn, int index, int source) {
  mg_picture_cell before = pair->before[index], after = pair->after[index];
  plan_cell cell = {turned_cell(pair, turn, index), before, .value = after.value};
  if (after.kind == MG_ANY_CELL) return cell;
  bool is_same = is_same_picture_cell(before, after);
  if (source == NO_SOURCE) {
    cell.on_layers = is_same && !is_pictured_tile(after) ? KEEP_CELL : SET_CELL;
  } else if (source != index) {
    cell.on_layers = COPY_CELL;
  }
  if (after.kind == MG_VALUE_CELL) {
    cell.on_grid = is_same ? KEEP_CELL : SET_CELL;
  } else {
    if (source == NO_SOURCE) source = first_cell_like(pair, after);
    cell.on_grid = source == index ? KEEP_CELL : COPY_CELL;
  }
  mg_point from = source == NO_SOURCE ? cell.offset : turned_cell(pair, turn, source);
  cell.travel = (mg_point){cell.offset.row - from.row, cell.offset.col - from.col};
  return cell;
}

// Two matches can share a cell only if it can be what two cells of the picture want.
static bool can_overlap_itself(const plan_variant *variant) {
  for (int i = 1; i < variant->count; i++) {
    for (int j = 0; j < i; j++) {
      mg_picture_cell a = variant->cells[i].wanted, b = variant->cells[j].wanted;
      if (a.kind != MG_VALUE_CELL || b.kind != MG_VALUE_CELL || a.value == b.value) return true;
    }
  }
  return false;
}

static bool can_overhang(const plan_variant *variant) {
  bool has_last_row = false, has_last_col = false;
  for (int i = 0; i < variant->count; i++) {
    has_last_row |= variant->cells[i].offset.row == variant->rows - 1;
    has_last_col |= variant->cells[i].offset.col == variant->cols - 1;
  }
  return !has_last_row || !has_last_col;
}

static plan_variant *add_variant(rewrite_plan *plan, const mg_picture_pair *pair, unsigned turn,
                                 const int *sources, const mg_rewrite_options *options) {
  plan_variant *variant = (plan_variant *)((char *)plan + plan->size);
  *variant = (plan_variant){.rows = turn & TRANSPOSED ? pair->cols : pair->rows,
                            .cols = turn & TRANSPOSED ? pair->rows : pair->cols};
  for (int i = 0; i < pair->rows * pair->cols; i++) {
    if (pair->before[i].kind == MG_ANY_CELL && pair->after[i].kind == MG_ANY_CELL) continue;
    plan_cell cell = plan_change(pair, turn, i, sources[i]);
    if (cell.wanted.kind == MG_CLASS_CELL)
      cell.wanted.value = (int32_t)class_place(options, cell.wanted.value);
    if (cell.on_grid == SET_CELL)
      plan->width = width_of_both(plan->width, width_of_number(cell.value));
    variant->cells[variant->count++] = cell;
  }
  variant->can_overlap_itself = can_overlap_itself(variant);
  variant->can_overhang = can_overhang(variant);
  plan->size = (uint32_t)((const char *)next_variant(variant) - (char *)plan);
  return variant;
}

static void start_plan(rewrite_plan *plan, const mg_rewrite_options *options) {
  *plan = (rewrite_plan){.is_random = options->order != MG_ORDER_ROWS};
  int32_t *at = plan->classes;
  for (int i = 0; i < options->class_count; i++) {
    const mg_class *class = &options->classes[i];
    *at++ = class->is_inverted;
    *at++ = class->count;
    for (int j = 0; j < class->count; j++) *at++ = class->values[j];
  }
  plan->size = plan->first_variant = (uint32_t)((char *)at - (char *)plan);
}

void rewrite_plan_build(rewrite_plan *plan, const mg_picture_pair *pairs, int count,
                        const mg_rewrite_options *options) {
  start_plan(plan, options);
  plan_variant *group = NULL;
  for (const mg_picture_pair *pair = pairs; pair < pairs + count; pair++) {
    int sources[MG_MAX_PICTURE_CELLS];
    find_sources(pair, sources);
    unsigned turns[MOST_VARIANTS];
    for (int i = 0, turn_count = list_turns(pair, options, turns); i < turn_count; i++) {
      plan_variant *variant = add_variant(plan, pair, turns[i], sources, options);
      bool joins = options->order == MG_ORDER_MIXED || (plan->is_random && i > 0);
      if (!group || !joins) group = variant;
      group->rivals++;
    }
  }
}

// ---- The public call ----

static mg_status check_run(const mg_grid *grid, const mg_rewrite_options *options) {
  if (options->limit < 0) return MG_BAD_ARGUMENT;
  if (options->order != MG_ORDER_ROWS && !options->random) return MG_BAD_ARGUMENT;
  if (!grid_sizes_match(grid, options->within)) return MG_SIZE_MISMATCH;
  return validate_carry(grid, options->carry, options->carry_count);
}

mg_status mg_rewrite(mg_grid *grid, const mg_picture_pair *pairs, int count,
                     const mg_rewrite_options *options, int64_t *replaced) {
  static const mg_rewrite_options defaults;
  if (!options) options = &defaults;
  size_t room;
  mg_status status = rewrite_plan_room(pairs, count, options, &room);
  if (status == MG_OK) status = check_run(grid, options);
  if (status != MG_OK) return status;
  mg_pool *pool = grid->layout->pool;
  rewrite_plan *plan = pool_alloc(pool, room, 1);
  if (!plan) return pool_status(pool);
  rewrite_plan_build(plan, pairs, count, options);
  rewrite_run run = {.within = options->within,
                     .limit = options->limit ? options->limit : INT64_MAX,
                     .random = options->random,
                     .carry = options->carry,
                     .carry_count = options->carry_count};
  status = rewrite_by_plan(grid, plan, &run);
  pool_free(pool, plan);
  if (status == MG_OK && replaced) *replaced = run.replaced;
  return status;
}
