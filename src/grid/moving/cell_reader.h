// For the verbs that visit only the tiles that move, and so unpack no grid. They name a cell by the
// index of its bit in a plane, which fits 32 bits.
#ifndef MOONGRID_GRID_MOVING_CELL_READER_H
#define MOONGRID_GRID_MOVING_CELL_READER_H

#include "grid/storage/cells.h"

// Valid until its grid is written.
typedef struct {
  int depth;
  bool is_signed;
  const word *bits[MAX_DEPTH];
} cell_reader;

// A grid of NULL reads as all 0.
static inline void start_reading(cell_reader *cells, const mg_grid *grid) {
  cells->depth = grid ? grid->depth : 0;
  cells->is_signed = grid && grid->is_signed;
  if (grid) grid_bits(grid, cells->bits);
}

static inline uint32_t bit_of_cell(const layout *l, mg_point cell) {
  return (uint32_t)bit_index(l, cell);
}

static inline mg_point cell_of_bit(const layout *l, uint32_t bit) {
  return (mg_point){(int)(bit / (uint32_t)l->pitch), (int)(bit % (uint32_t)l->pitch)};
}

static inline bool has_bit(const word *bits, uint32_t bit) {
  return bits[bit / WORD_BITS] >> bit % WORD_BITS & 1;
}

static inline void set_bit(word *bits, uint32_t bit) {
  bits[bit / WORD_BITS] |= (word)1 << bit % WORD_BITS;
}

static inline void clear_bit(word *bits, uint32_t bit) {
  bits[bit / WORD_BITS] &= ~((word)1 << bit % WORD_BITS);
}

// The first of some cells in word `at`.
static inline uint32_t first_bit(word cells, size_t at) {
  return (uint32_t)(at * WORD_BITS) + (uint32_t)__builtin_ctzll(cells);
}

static inline bool has_tile(const cell_reader *cells, uint32_t bit) {
  word tiles = 0;
  for (int k = 0; k < cells->depth; k++, plane_by_plane()) tiles |= cells->bits[k][bit / WORD_BITS];
  return tiles >> bit % WORD_BITS & 1;
}

static inline int32_t read_cell(const cell_reader *cells, uint32_t bit) {
  int64_t sum = 0;
  word wanted = (word)1 << bit % WORD_BITS;
  for (int k = cells->depth; k-- > 0; plane_by_plane()) {
    sum += sum + ((cells->bits[k][bit / WORD_BITS] & wanted) != 0);
  }
  if (cells->is_signed) sum -= sum >> (cells->depth - 1) << cells->depth;
  return (int32_t)sum;
}

#endif
