#include "format/pattern_mcell.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "format/pattern_rle.h"
#include "format/pattern_words.h"
#include "format/token.h"

enum { GAME_ROOM = 41 };

typedef struct {
  int64_t rows, cols;  // of the board; 0 if there is none
  int64_t wraps;
  char other_game[GAME_ROOM];  // one whose "#RULE" is in a notation of its own
  bool has_golly_rule;         // which stands in for "#RULE"
  rle_item item;
} mcell_file;

static bool read_game(scanner *s, mcell_file *file) {
  span name = trimmed(s->rest);
  if (!span_is(name, "Life") && !span_is(name, "Generations") &&
      !span_is(name, "Larger than Life")) {
    (void)snprintf(file->other_game, sizeof file->other_game, "%.*s", shown_length(name), name.at);
  }
  return true;
}

static bool read_board_size(scanner *s, mcell_file *file) {
  span text = s->rest;
  bool is_size = take_integer(&text, INT32_MAX, &file->cols) && take_keyword(&text, "x") &&
                 take_integer(&text, INT32_MAX, &file->rows) && is_empty(trimmed(text));
  return (is_size && file->rows >= 0 && file->cols >= 0) ||
         fail_expected(s, "the size of the board, such as 100x80");
}

static bool read_line(canvas *c, mcell_file *file, pattern_info *info) {
  scanner *s = c->scanner;
  span *text = &s->rest;
  if (take_keyword(text, "#L")) return read_rle_items(c, &file->item);
  if (take_keyword(text, "#GAME")) return read_game(s, file);
  if (take_keyword(text, "#BOARD")) return read_board_size(s, file);
  if (take_keyword(text, "#WRAP")) {
    return take_integer(text, 1, &file->wraps) || fail_expected(s, "0 or 1");
  }
  if (take_keyword(text, "#GOLLY")) return file->has_golly_rule = take_rule(s, info);
  if (take_keyword(text, "#RULE")) {
    return file->has_golly_rule || file->other_game[0] || take_rule(s, info);
  }
  return is_empty(*text) || *text->at == '#' || fail_expected(s, "a line that starts with #");
}

// MCell centres the pattern, and leaves an odd cell above it and to its left.
static int64_t centred(int64_t side, int64_t start, int64_t end) {
  return start + (side + 1 - (end - start)) / 2 - side / 2;
}

static bool add_bounds(canvas *c, const mcell_file *file, pattern_info *info) {
  if (!info->rule[0]) strcpy(info->rule, "B3/S23");
  size_t length = strlen(info->rule), room = RULE_ROOM - length;
  int added = snprintf(info->rule + length, room, ":%c%" PRId64 ",%" PRId64,
                       file->wraps ? 'T' : 'P', file->cols, file->rows);
  set_position(info, centred(file->rows, c->extent.top, c->extent.bottom),
               centred(file->cols, c->extent.left, c->extent.right));
  return (size_t)added < room ||
         scanner_fail(c->scanner, (position){0, 0},
                      "the rule with its bounds is longer than the limit of %d bytes",
                      RULE_ROOM - 1);
}

bool read_mcell(canvas *c, pattern_info *info) {
  scanner *s = c->scanner;
  mcell_file file = {.item = {.first_page = 'a', .count = -1}};
  while (scanner_next_line(s)) {
    if (!read_line(c, &file, info)) return false;
  }
  if (file.other_game[0] && !file.has_golly_rule) {
    return scanner_fail(s, (position){0, 0},
                        "MCell's game '%s' is not supported; Life, Generations and Larger than "
                        "Life are",
                        file.other_game);
  }
  if (!check_rle_end(s, &file.item)) return false;
  return (file.rows == 0 && file.cols == 0) || add_bounds(c, &file, info);
}
