// What the targets for pattern files share. What is read must come back the same when it is written
// as RLE and read again.
#ifndef MOONGRID_SPEC_FUZZ_PATTERNS_H
#define MOONGRID_SPEC_FUZZ_PATTERNS_H

#include "format/pattern.h"
#include "fuzz.h"

static bool read_text(mg_pool *pool, mg_grid *grid, trickle source) {
  scanner s;
  pattern_info info;
  scanner_start(&s, pool, read_trickle, &source);
  bool read = read_pattern(&s, grid, &info);
  claim(read || s.message[0], "a refusal has a cause");
  scanner_release(&s);
  return read;
}

static void put(void *stream, const char *text, size_t length) {
  claim(fwrite(text, 1, length, stream) == length, "there is room for the text");
}

// Dead cells at the right and at the bottom are not written.
static void check_round_trip(mg_pool *pool, mg_grid *grid) {
  char *text;
  size_t length;
  int32_t most = 0, *cells = calloc(padded_cols((size_t)mg_cols(grid)), sizeof *cells);
  FILE *stream = open_memstream(&text, &length);
  put(stream, "x = 0, y = 0\n", strlen("x = 0, y = 0\n"));
  bool two_states = mg_extreme(grid, NULL, MG_MAX, &most) == MG_OK && most <= 1;
  write_rle(grid, two_states, cells, put, stream);
  claim(fclose(stream) == 0, "the text is complete");
  mg_grid again;
  grid_vacate(&again);
  claim(read_text(pool, &again, (trickle){(uint8_t *)text, length, SIZE_MAX}),
        "our RLE can be read");
  claim(mg_count(&again) == mg_count(grid) &&
            mg_crop(&again, &again, (mg_rect){0, 0, mg_rows(grid), mg_cols(grid)}) == MG_OK &&
            mg_equal(&again, grid),
        "the cells come back");
  grid_release(&again);
  free(cells);
  free(text);
}

// Reads the data with `opening` before it, which may name a format.
static int fuzz_pattern(const char *opening, const uint8_t *data, size_t size) {
  enum { SMALL = 1 << 16 };
  size_t length = strlen(opening) + size;
  uint8_t *text = malloc(length + 1);
  memcpy(stpcpy((char *)text, opening), data, size);
  mg_pool *pool = capped_pool();
  mg_grid grid;
  grid_vacate(&grid);
  if (read_text(pool, &grid, (trickle){text, length, 7}) && cell_count(grid.layout) < SMALL) {
    check_round_trip(pool, &grid);
  }
  grid_release(&grid);
  mg_pool_free(pool);
  free(text);
  return 0;
}

#endif
