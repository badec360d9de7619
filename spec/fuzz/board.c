// The board reader, with its scanner, headers, sheets and spaces. The first byte picks a kind of
// rule. Its short cuts apply only to lines that have already arrived, so reading a byte at a time
// checks them.
#include "format/reader.h"
#include "format/writer.h"
#include "fuzz.h"

static const char *const spellings[] = {"",           ".O",           ".ABCDEFGHIJKLMNOPQRSTUVWXYZ",
                                        "0123456789", ".#[],=é🙂", " #@"};
static const char *const headers[][4] = {
    {NULL}, {"rows", "cols"}, {"rows", "cols", "steps"}, {"size", "fuse"}, {"steps"}};

enum { KINDS = sizeof spellings / sizeof *spellings, LAYOUTS = sizeof headers / sizeof *headers };

static void choose_rule(reader *r, uint8_t choice) {
  const char *spelling = spellings[choice % KINDS];
  symbols_start(&r->symbols, (span){spelling, spelling + strlen(spelling)});
  for (const char *const *name = headers[choice / KINDS % LAYOUTS]; *name; name++) {
    header_add_field(&r->schema, *name);
  }
  r->schema.steps_optional = choice / KINDS / LAYOUTS % 2;
}

static uint64_t digest_board(uint64_t digest, const mg_grid *board, const symbols *set) {
  char *line = malloc(row_text_room(mg_cols(board), set));
  for (int row = 0; row < mg_rows(board); row++) {
    size_t length = write_row(line, board, row, set);
    for (size_t i = 0; i < length; i++) digest = digest * 31 + (uint8_t)line[i];
    digest *= 37;
  }
  free(line);
  return digest;
}

// 0 if the input is refused.
static uint64_t digest_cases(mg_pool *pool, uint8_t choice, trickle source) {
  reader r;
  reader_start(&r, pool, read_trickle, &source);
  choose_rule(&r, choice);
  mg_grid board;
  grid_vacate(&board);
  uint64_t digest = 1;
  for (header h; reader_next_case(&r, &h, &board);) {
    claim(!h.rows || h.rows == mg_rows(&board), "a board has its header's rows");
    claim(!h.cols || h.cols == mg_cols(&board), "a board has its header's columns");
    digest = digest_board(digest, &board, &r.symbols) + h.given;
  }
  claim(r.scanner.failed ? r.scanner.message[0] : r.cases > 0 || r.at_text,
        "there is a case, text or a cause");
  grid_release(&board);
  reader_release(&r);
  return r.scanner.failed ? 0 : digest | 1;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  if (size == 0) return 0;
  mg_pool *pool = capped_pool();
  uint64_t at_once = digest_cases(pool, data[0], (trickle){data + 1, size - 1, SIZE_MAX});
  uint64_t slowly = digest_cases(pool, data[0], (trickle){data + 1, size - 1, 1});
  claim(at_once == slowly, "it does not matter how the bytes arrive");
  mg_pool_free(pool);
  return 0;
}
