// Tells the formats apart, and has the right one read.
#include "format/pattern.h"

#include <string.h>

#include "format/pattern_lif.h"
#include "format/pattern_macrocell.h"
#include "format/pattern_mcell.h"
#include "format/pattern_picture.h"
#include "format/pattern_rle.h"
#include "format/pattern_words.h"

typedef enum { UNNAMED, LIF, MCELL, MACROCELL } named_format;

// All but RLE and pictures open with a line that names them.
static named_format format_named_by(span line) {
  if (take_literal(&line, "[M2]")) return MACROCELL;
  if (take_keyword(&line, "#MCell"))
    return is_digit(first_char(trimmed_start(line))) ? MCELL : UNNAMED;
  if (!take_keyword(&line, "#Life")) return UNNAMED;
  return take_literal(&line, "1.05") || take_literal(&line, "1.06") ? LIF : UNNAMED;
}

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

// Passes over the comments before a header, the cells or the name of a format. False at the end.
static bool skip_comments(scanner *s, pattern_info *info) {
  do {
    skip_spaces(&s->rest);
    if (first_char(s->rest) == '#' && format_named_by(s->rest) == UNNAMED) {
      if (!read_pattern_comment(s, info)) return false;
    } else if (!is_empty(s->rest)) {
      return true;
    }
  } while (scanner_next_line(s));
  return false;
}

// If it gives true, the scanner is at the line where the RLE starts.
static bool find_rle(scanner *s, pattern_info *info) {
  position first = scanner_position(s, s->rest.at);
  bool has_size = is_size_line(s->rest);
  if (has_size) s->rest.at = s->rest.end;
  if (!skip_comments(s, info) || first_char(s->rest) == '!' || !is_rle(s->rest)) return false;
  return !has_size || scanner_fail(s, first,
                                   "this could be a size or a count of cells, since RLE follows; "
                                   "RLE gives its size as 'x = W, y = H'");
}

// The scanner is marked where the input starts. These patterns count from their top left corner.
static bool read_rle_or_picture(canvas *c, pattern_info *info) {
  scanner *s = c->scanner;
  c->extent = (cell_box){0, 0, 1, 1};
  if (s->failed || !find_rle(s, info)) {
    scanner_rewind(s);
    return !s->failed && read_pattern_picture(c);
  }
  scanner_unmark(s);
  return read_rle(c, info);
}

static bool read_any(canvas *c, mg_grid *out, pattern_info *info) {
  scanner *s = c->scanner;
  scanner_mark(s);
  named_format format = skip_comments(s, info) ? format_named_by(s->rest) : UNNAMED;
  if (format != UNNAMED) scanner_unmark(s);
  if (format == MACROCELL) return read_macrocell(s, out, info);
  bool is_read = format == LIF     ? read_lif(c, info)
                 : format == MCELL ? read_mcell(c, info)
                                   : read_rle_or_picture(c, info);
  return is_read && !s->failed && canvas_paint(c, out);
}

bool read_pattern(scanner *s, mg_grid *out, pattern_info *info) {
  canvas c = {.scanner = s};
  *info = (pattern_info){.rows = -1};
  if (read_any(&c, out, info) && info->rows < 0) {
    info->rows = mg_rows(out);
    info->cols = mg_cols(out);
  }
  pool_free(s->pool, c.runs);
  return !s->failed;
}
