// A layout is what all grids of one size share, and above all where each cell is in a plane.
//
// A plane holds one bit for each cell, row by row, and every bit outside the board is 0. It has one
// of two forms. On a small board the rows follow each other without a gap, in one or two words that
// lie in the grid itself (small_planes.h). Any other board is large, and its planes are allocated
// (bitplane.h).
#ifndef MOONGRID_GRID_STORAGE_LAYOUT_H
#define MOONGRID_GRID_STORAGE_LAYOUT_H

#include "grid/storage/pool.h"

enum {
  MOST_SMALL_WORDS = 2,
  MOST_SMALL_CELLS = MOST_SMALL_WORDS * WORD_BITS,
  MAX_PENDING = 64,
};

typedef struct bitplane bitplane;

// Enough to divide the number of any patch (patches.h) exactly, as that times the stride is less
// than 2^45; and few enough that the product fits, as there are at most 2^16 bands.
enum { INVERSE_BITS = 46 };

struct layout {
  mg_pool *pool;
  const kernels *kernels;
  const struct form *form;
  int rows, cols;
  int small_words;  // of a plane; 0 if the board is large
  size_t pitch;     // bits from one row to the next
  size_t words;     // in all rows; on a large board, rounded up to whole blocks
  size_t users;     // the large grids that have this layout; a small one lasts as long as its pool
  layout *next;

  // Small boards only. Each is a list of planes, whose index is a distance of up to the board's
  // side plus MARGIN either way: the cells that stay on the board when they move that far.
  const word *staying_down, *staying_right;

  // Large boards only
  size_t stride;            // words in a row
  uint64_t stride_inverse;  // 2^INVERSE_BITS / stride, rounded up
  size_t lead;              // words allocated before the first row, and after the last
  size_t plane_bytes;       // of one allocation
  bitplane *zero, *ones;

  bitplane *spare_planes;
  word *spare_bits;
  size_t spare_count;  // the buffers in spare_bits; never less than `reserved`
  size_t reserved;     // how many of them are set aside for pending planes

  bool defers;  // planes are large enough to be worth leaving pending
  int pending_count;
  bitplane *pending[MAX_PENDING];

  // Tracking changes (versions.h). Each part is made when it is first needed.
  bool may_track;
  struct history *history;
  struct results *results;
  struct summary *summaries;
};

// A constant in the code that is compiled for one form (grid/forms/form.c).
static inline int small_words(const layout *l) {
#ifdef SMALL_WORDS
  (void)l;
  return SMALL_WORDS;
#else
  return l->small_words;
#endif
}

static inline size_t cell_count(const layout *l) {
  return (size_t)l->rows * (size_t)l->cols;
}

static inline size_t whole_blocks(size_t words) {
  return (words + BLOCK_WORDS - 1) / BLOCK_WORDS * BLOCK_WORDS;
}

static inline word column_bit(int col) {
  return (word)1 << (unsigned)col % WORD_BITS;
}

static inline word lowest_bits(size_t count) {
  return count < WORD_BITS ? ((word)1 << count) - 1 : ~(word)0;
}

// Finds or makes the layout of a valid size. NULL when out of memory.
layout *layout_find(mg_pool *pool, int rows, int cols);

// Frees the large layouts without users, the results that are kept, and the spares that are not
// reserved.
void layouts_drop_spares(mg_pool *pool);

// Frees them all, once no grid is left.
void layouts_free(mg_pool *pool);

#endif
