#include "format/writer.h"

#include "grid/cells.h"

enum { LONGEST_CELL = sizeof "-2147483648" };

size_t row_text_room(int cols) {
  return padded_cols((size_t)cols) * (LONGEST_CELL + sizeof(int32_t));
}

mg_status find_unspelt(const mg_grid *grid, const symbols *set, mg_point *cell, int32_t *value) {
  if (set->count == 0 || (!grid->is_signed && 1LL << grid->depth <= set->count)) return MG_OK;
  frame *f = grid->frame;
  bitplane *plane = grid_compared(grid, MG_GE, (mg_value){.number = set->count});
  if (grid->is_signed) plane_apply(f, &plane, MG_OR, grid->plane[grid->depth - 1]);
  mg_grid unspelt;
  grid_vacate(&unspelt);
  mg_status status = grid_commit_mask(&unspelt, f, MG_CLOSED, plane);
  *cell = (mg_point){0, 0};
  if (status == MG_OK && mg_next_cell(&unspelt, cell)) {
    mg_get(grid, *cell, value);
    status = MG_OUT_OF_BOUNDS;
  }
  grid_release(&unspelt);
  return status;
}

static char *write_integer(char *at, int32_t value) {
  uint32_t magnitude = value < 0 ? -(uint32_t)value : (uint32_t)value;
  if (value < 0) *at++ = '-';
  char *end = at + 1;
  for (uint32_t rest = magnitude / 10; rest > 0; rest /= 10) end++;
  for (char *digit = end; digit > at; magnitude /= 10) *--digit = (char)('0' + magnitude % 10);
  return end;
}

size_t write_row(void *room, const mg_grid *grid, int row, const symbols *set) {
  int cols = mg_cols(grid);
  char *at = room;
  int32_t *cells = (int32_t *)(at + padded_cols((size_t)cols) * LONGEST_CELL);
  grid_get_row(grid, row, cells);
  for (int col = 0; col < cols; col++) {
    if (set->count == 0) {
      if (col > 0) *at++ = ' ';
      at = write_integer(at, cells[col]);
    } else if (set->chars[cells[col]] < 0x80) {
      *at++ = (char)set->chars[cells[col]];
    } else {
      at += encode_char(at, set->chars[cells[col]]);
    }
  }
  return (size_t)(at - (char *)room);
}
