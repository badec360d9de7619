// Prints a digest of what each primitive gives on boards of many sizes, after a trip through text.
// The property tests, which need Lua, vouch for one build; this shows that another agrees with it.
#include <utf8proc.h>

#include <inttypes.h>
#include <string.h>

#include "format/reader.h"
#include "format/writer.h"
#include "primitives.h"

static const mg_point sizes[] = {{7, 7},   {10, 10}, {9, 62},   {9, 63},   {9, 64},
                                 {66, 65}, {300, 9}, {130, 70}, {33, 512}, {100, 700}};

static ptrdiff_t read_span(void *context, char *buffer, size_t room) {
  span *text = context;
  size_t left = (size_t)(text->end - text->at), count = left < room ? left : room;
  memcpy(buffer, text->at, count);
  text->at += count;
  return (ptrdiff_t)count;
}

// This program is also built for a processor for which there may be no utf8proc. Its text is all
// ASCII, so the reader never needs these.
utf8proc_bool utf8proc_grapheme_break_stateful(utf8proc_int32_t codepoint1,
                                               utf8proc_int32_t codepoint2,
                                               utf8proc_int32_t *state) {
  (void)codepoint1, (void)codepoint2, *state = 0;
  abort();
}

utf8proc_ssize_t utf8proc_normalize_utf32(utf8proc_int32_t *buffer, utf8proc_ssize_t length,
                                          utf8proc_option_t options) {
  (void)length, (void)options, *buffer = 0;
  abort();
}

// Writes the grid as text, and reads it back into itself.
static void spell_and_read(mg_pool *pool, mg_grid *grid, const char *spelling) {
  span source;
  reader r;
  reader_start(&r, pool, read_span, &source);
  symbols_start(&r.symbols, (span){spelling, spelling + strlen(spelling)});
  size_t room = row_text_room(mg_cols(grid), &r.symbols);
  char *line = malloc(room), *text = malloc(room * (size_t)mg_rows(grid)), *end = text;
  require(line && text);
  for (int row = 0; row < mg_rows(grid); row++) {
    end = mempcpy(end, line, write_row(line, grid, row, &r.symbols));
    *end++ = '\n';
  }
  source = (span){text, end};
  require(reader_board(&r, mg_rows(grid), mg_cols(grid), grid));
  reader_release(&r);
  free(text);
  free(line);
}

static uint64_t digest_cells(uint64_t digest, const mg_grid *grid) {
  int count = mg_rows(grid) * mg_cols(grid);
  int32_t *cells = calloc((size_t)count, sizeof *cells);
  require(cells != NULL);
  mg_get_cells(grid, cells);
  for (int i = 0; i < count; i++) digest = (digest ^ (uint32_t)cells[i]) * 0x100000001B3;
  free(cells);
  return digest + (uint64_t)mg_count(grid);
}

static uint64_t digest_primitive(uint64_t digest, mg_pool *pool, int which, setting s) {
  operands o = operands_new(pool, s);
  spell_and_read(pool, o.grid, ".ABC");
  spell_and_read(pool, o.layer, "");
  mg_set_wrap(o.grid, s.wrap);
  require(primitives[which].run(&o) == MG_OK);
  digest = digest_cells(digest_cells(digest_cells(digest, o.grid), o.layer), o.extra);
  operands_free(&o);
  return digest;
}

int main(void) {
  mg_pool *pool;
  require(mg_pool_new(&pool, &(mg_pool_options){.simd = getenv("MOONGRID_SIMD")}) == MG_OK);
  for (int which = 0; which < PRIMITIVE_COUNT; which++) {
    uint64_t digest = 0;
    for (size_t i = 0; i < 2 * sizeof sizes / sizeof *sizes; i++) {
      setting s = {sizes[i / 2].row, sizes[i / 2].col, i % 2 ? MG_WRAP_BOTH : MG_CLOSED};
      digest = digest_primitive(digest, pool, which, s);
    }
    printf("%016" PRIx64 " %s\n", digest, primitives[which].name);
  }
  mg_pool_free(pool);
  return 0;
}
