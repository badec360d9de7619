// Turning every square block of a grid where it lies. Either way of doing so takes at most eight
// steps for each word of a plane.
#include "grid/storage/cells.h"

enum { MOST_SHORT_SIDE = 8 };

typedef struct {
  int side;
  int quarters;  // from 1 to 3
} block_turn;

// Where turning a rectangle of `size` takes one of its cells.
static mg_point turned(mg_point cell, mg_point size, int quarters) {
  switch (quarters) {
    case 1: return (mg_point){cell.col, size.row - 1 - cell.row};
    case 2: return (mg_point){size.row - 1 - cell.row, size.col - 1 - cell.col};
    default: return (mg_point){size.col - 1 - cell.col, cell.row};
  }
}

// The cells that have the same place in their blocks all move by the same offset. So this turns at
// once the blocks that start at `corner` and in the other `first_cols` of a word.
static void turn_word_of_blocks(const layout *l, word *out, const word *in, mg_point corner,
                                word first_cols, block_turn turn) {
  mg_point size = {turn.side, turn.side};
  word rows[MOST_SHORT_SIDE] = {0};
  for (int row = 0; row < turn.side; row++) {
    word cells = plane_read_cells(l, in, (mg_point){corner.row + row, corner.col});
    for (int col = 0; col < turn.side; col++) {
      mg_point to = turned((mg_point){row, col}, size, turn.quarters);
      rows[to.row] |= (cells >> col & first_cols) << to.col;
    }
  }
  for (int row = 0; row < turn.side; row++) {
    plane_put_cells(l, out, (mg_point){corner.row + row, corner.col}, rows[row]);
  }
}

static void turn_short_blocks(const layout *l, word *out, const word *in, block_turn turn) {
  int span = WORD_BITS / turn.side * turn.side;
  word first_cols = 0;
  for (int col = 0; col < span; col += turn.side) first_cols |= column_bit(col);
  for (mg_point corner = {0, 0}; corner.row < l->rows; corner.row += turn.side) {
    for (corner.col = 0; corner.col < l->cols; corner.col += span) {
      turn_word_of_blocks(l, out, in, corner, first_cols, turn);
    }
  }
}

// Turning the whole grid turns each block too, and moves it. This moves the blocks of such a plane
// back to where they were.
static void put_blocks_back(const layout *to, word *out, const layout *from, const word *in,
                            block_turn turn) {
  mg_point blocks = {to->rows / turn.side, to->cols / turn.side};
  for (int row = 0; row < to->rows; row++) {
    for (mg_point block = {row / turn.side, 0}; block.col < blocks.col; block.col++) {
      mg_point moved = turned(block, blocks, turn.quarters);
      for (int done = 0; done < turn.side; done += WORD_BITS) {
        mg_point source = {moved.row * turn.side + row % turn.side, moved.col * turn.side + done};
        word cells = plane_read_cells(from, in, source) & lowest_bits((size_t)(turn.side - done));
        plane_put_cells(to, out, (mg_point){row, block.col * turn.side + done}, cells);
      }
    }
  }
}

// `source` is the grid itself if the blocks are short, and otherwise the whole of it turned.
static void write_turned_blocks(mg_grid *result, const mg_grid *source, block_turn turn) {
  const word *in[MAX_DEPTH];
  word *bits[MAX_DEPTH];
  grid_bits(source, in);
  grid_widen(result, width_of_grid(source));
  if (!grid_edit(result, bits)) return;
  for (int k = 0; k < source->depth; k++) {
    if (turn.side <= MOST_SHORT_SIDE) {
      turn_short_blocks(result->layout, bits[k], in[k], turn);
    } else {
      put_blocks_back(result->layout, bits[k], source->layout, in[k], turn);
    }
  }
}

mg_status mg_rotate_blocks(mg_grid *out, const mg_grid *grid, int clockwise_quarters, int side) {
  if (side < 1 || mg_rows(grid) % side || mg_cols(grid) % side) return MG_BAD_ARGUMENT;
  block_turn turn = {side, (clockwise_quarters % 4 + 4) % 4};
  if (side == 1 || turn.quarters == 0) return mg_copy(out, grid);
  mg_grid source, result;
  grid_start_copy(&source, grid);
  grid_start(&result, grid->layout, grid->wrap);
  mg_status status = side > MOST_SHORT_SIDE ? mg_rotate(&source, &source, turn.quarters) : MG_OK;
  if (status == MG_OK) write_turned_blocks(&result, &source, turn);
  grid_release(&source);
  return grid_finish(out, &result, status);
}
