#include "format/pattern_canvas.h"

#include "grid/storage/cells.h"

bool canvas_extend(canvas *c, int64_t length) {
  if (c->row + 1 > c->rows) c->rows = c->row + 1;
  if (c->col + length > c->cols) c->cols = c->col + length;
  return mg_size_allowed(c->rows, c->cols) || scanner_fail_status(c->scanner, MG_BAD_SIZE);
}

bool canvas_add_run(canvas *c, int64_t length, int32_t value, word bits) {
  if (!canvas_extend(c, length)) return false;
  if (c->count == c->room) {
    cell_run *larger = pool_grow(c->scanner->pool, c->runs, 2 * c->room + 64, sizeof *larger);
    if (!larger) return scanner_fail_status(c->scanner, pool_status(c->scanner->pool));
    c->runs = larger;
    c->room = 2 * c->room + 64;
  }
  c->bits_used |= value;
  c->runs[c->count++] = (cell_run){(int)c->row, (int)c->col, (int)length, value, bits};
  return true;
}

static void paint_run(const layout *l, word *bits, const cell_run *r) {
  mg_point first = {r->row, r->col};
  r->bits ? plane_put_cells(l, bits, first, r->bits)
          : plane_set_range(l, bits, first, r->length, true);
}

mg_status canvas_paint(const canvas *c, mg_grid *out) {
  mg_grid grid;
  mg_status status = grid_start_sized(&grid, c->scanner->pool, c->rows, c->cols);
  if (status != MG_OK) return status;
  word *bits[MAX_DEPTH];
  grid_widen(&grid, width_of_number(c->bits_used));
  bool ready = grid_edit(&grid, bits);
  for (size_t i = 0; ready && i < c->count; i++) {
    const cell_run *r = &c->runs[i];
    for (int k = 0; k < grid.depth; k++) {
      if (r->value >> k & 1) paint_run(grid.layout, bits[k], r);
    }
  }
  return grid_commit(out, &grid);
}

bool fail_at_char(scanner *s, const char *at, const char *why) {
  span text = {at, s->rest.end};
  take_char(&text);
  return scanner_fail(s, scanner_position(s, at), "'%.*s' %s", (int)(text.at - at), at, why);
}
