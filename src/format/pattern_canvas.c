#include "format/pattern_canvas.h"

#include <inttypes.h>

#include "grid/storage/cells.h"

// Past the size limit, reading goes on only to tell the size. The input may be endless.
enum { MOST_SURPLUS_RUNS = 1 << 22 };

void box_cover(cell_box *box, cell_box other) {
  if (is_empty_box(*box)) *box = other;
  if (other.top < box->top) box->top = other.top;
  if (other.left < box->left) box->left = other.left;
  if (other.bottom > box->bottom) box->bottom = other.bottom;
  if (other.right > box->right) box->right = other.right;
}

static bool fail_past_limit(scanner *s, const char *qualifier, cell_box box) {
  return scanner_fail(s, (position){0, 0},
                      "the pattern has %s%" PRId64 " columns and %" PRId64
                      " rows, and the limit is %d of each and %d cells",
                      qualifier, box.right - box.left, box.bottom - box.top, MG_MAX_SIDE,
                      MG_MAX_CELLS);
}

bool fail_as_too_far(scanner *s) {
  return scanner_fail(s, (position){s->progress.line_number, 0},
                      "the pattern reaches more than 2^61 cells from its origin, and the limit "
                      "is %d rows and columns",
                      MG_MAX_SIDE);
}

// ---- Painting ----

bool painting_start(painting *p, scanner *s, cell_box box, int32_t bits_used) {
  p->scanner = s;
  p->box = box = is_empty_box(box) ? (cell_box){0, 0, 1, 1} : box;
  mg_status status =
      grid_start_sized(&p->grid, s->pool, box.bottom - box.top, box.right - box.left);
  if (status == MG_OK) {
    grid_widen(&p->grid, width_of_number(bits_used));
    if (grid_edit(&p->grid, p->bits)) return true;
    grid_release(&p->grid);
    status = pool_status(s->pool);
  }
  status == MG_BAD_SIZE ? fail_past_limit(s, "", box) : scanner_fail_status(s, status);
  return false;
}

void painting_add(painting *p, const cell_run *run) {
  const layout *l = p->grid.layout;
  mg_point first = {(int)(run->row - p->box.top), (int)(run->col - p->box.left)};
  for (int k = 0; k < p->grid.depth; k++) {
    if (!(run->value >> k & 1)) continue;
    run->bits ? plane_put_cells(l, p->bits[k], first, run->bits)
              : plane_set_range(l, p->bits[k], first, run->length, true);
  }
}

bool painting_finish(painting *p, mg_grid *out) {
  mg_status status = grid_commit(out, &p->grid);
  return status == MG_OK || scanner_fail_status(p->scanner, status);
}

// ---- Gathering ----

bool canvas_extend(canvas *c, int64_t length) {
  box_cover(&c->extent, (cell_box){c->row, c->col, c->row + 1, c->col + length});
  cell_box box = c->extent;
  return mg_size_allowed(box.bottom - box.top, box.right - box.left) ||
         ++c->surplus <= MOST_SURPLUS_RUNS || fail_past_limit(c->scanner, "at least ", box);
}

bool canvas_add_run(canvas *c, int64_t length, int32_t value, word bits) {
  if (!canvas_extend(c, length)) return false;
  if (c->surplus > 0) return true;
  if (c->count == c->room) {
    cell_run *larger = pool_grow(c->scanner->pool, c->runs, 2 * c->room + 64, sizeof *larger);
    if (!larger) return scanner_fail_status(c->scanner, pool_status(c->scanner->pool));
    c->runs = larger;
    c->room = 2 * c->room + 64;
  }
  c->bits_used |= value;
  c->runs[c->count++] = (cell_run){c->row, c->col, (int32_t)length, value, bits};
  return true;
}

bool canvas_paint(const canvas *c, mg_grid *out) {
  painting p;
  if (!painting_start(&p, c->scanner, c->extent, c->bits_used)) return false;
  for (size_t i = 0; i < c->count; i++) painting_add(&p, &c->runs[i]);
  return painting_finish(&p, out);
}
