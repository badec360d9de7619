// The pattern files of cellular automata: RLE, pictures such as .cells, Life 1.05 and 1.06,
// macrocell and MCell, told apart by content.
#ifndef MOONGRID_FORMAT_PATTERN_H
#define MOONGRID_FORMAT_PATTERN_H

#include "format/scanner.h"
#include "grid/storage/grid.h"

enum { RULE_ROOM = 200, MAX_RLE_STATE = 255 };

// What a file says besides its cells. Cells beyond the declared size are still loaded.
typedef struct {
  int64_t rows, cols;    // as declared, or else those of the picture
  char rule[RULE_ROOM];  // empty if none is named
  bool has_position;     // of the grid's top left cell, from the middle of the universe
  int64_t row, col;
} pattern_info;

static inline void set_position(pattern_info *info, int64_t row, int64_t col) {
  info->has_position = true;
  info->row = row;
  info->col = col;
}

// Reads to the end of the input. The grid starts at the pattern's corner.
bool read_pattern(scanner *s, mg_grid *out, pattern_info *info);

typedef void text_sink(void *context, const char *text, size_t length);

// Writes the cells of an RLE file, which are 0 to MAX_RLE_STATE, up to the final "!". `cells` has
// room for a padded row.
void write_rle(const mg_grid *grid, bool two_states, int32_t *cells, text_sink *put, void *context);

#endif
