// Tells RLE from a picture, and has the one or the other read.
#include "format/pattern.h"

#include <string.h>

#include "format/pattern_picture.h"
#include "format/pattern_rle.h"

static bool has_any(span line, const char *chars) {
  for (; *chars; chars++) {
    if (memchr(line.at, *chars, (size_t)(line.end - line.at))) return true;
  }
  return false;
}

// A line that is neither goes to the reader that can better say what is wrong with it.
static bool is_rle(span line) {
  if (has_any(line, "$!=bA")) return true;
  bool has_letter = false;
  for (const char *at = line.at; at < line.end; at++) has_letter |= is_ascii_letter(*at);
  return has_letter && (has_any(line, "123456789") || !has_any(line, ".*#oOxX"));
}

// Passes over the lines that RLE has before its header or its cells. False at the end of the input.
static bool skip_comments(scanner *s, pattern_info *info) {
  do {
    skip_spaces(&s->rest);
    if (first_char(s->rest) == '#') {
      if (!read_pattern_comment(s, info)) return false;
    } else if (!is_empty(s->rest)) {
      return true;
    }
  } while (scanner_next_line(s));
  return false;
}

// If it gives true, the scanner is at the line where the RLE starts.
static bool find_rle(scanner *s, pattern_info *info) {
  if (!skip_comments(s, info)) return false;
  position first = scanner_position(s, s->rest.at);
  if (s->rest.end - s->rest.at >= 4 && memcmp(s->rest.at, "[M2]", 4) == 0) {
    return scanner_fail(s, (position){first.line, 0},
                        "the macrocell format is not supported; save it as RLE");
  }
  bool has_size = is_size_line(s->rest);
  if (has_size) s->rest.at = s->rest.end;
  if (!skip_comments(s, info) || first_char(s->rest) == '!' || !is_rle(s->rest)) return false;
  return !has_size || scanner_fail(s, first,
                                   "this could be a size or a count of cells, since RLE follows; "
                                   "RLE gives its size as 'x = W, y = H'");
}

static bool read_any(canvas *c, pattern_info *info) {
  scanner *s = c->scanner;
  scanner_mark(s);
  if (!find_rle(s, info)) {
    scanner_rewind(s);
    return !s->failed && read_pattern_picture(c);
  }
  scanner_unmark(s);
  return read_rle(c, info);
}

bool read_pattern(scanner *s, mg_grid *out, pattern_info *info) {
  canvas c = {.scanner = s, .rows = 1, .cols = 1};
  *info = (pattern_info){.rows = -1};
  if (read_any(&c, info) && !s->failed) {
    mg_status status = canvas_paint(&c, out);
    if (status != MG_OK) scanner_fail_status(s, status);
  }
  if (info->rows < 0) info->rows = c.rows, info->cols = c.cols;
  pool_free(s->pool, c.runs);
  return !s->failed;
}
