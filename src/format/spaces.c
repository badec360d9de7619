#include "format/spaces.h"

enum { MOST_NESTING = 8, TAB_STOP = 8 };

// ---- Where the space is a symbol ----

static bool is_space_cell(const symbols *set, uint32_t c) {
  return (is_space(c) && c != '\t') || is_syntax(set, c, "-_");
}

// Adds the cells from `first` on again, until they stand `times` times.
static bool repeat_cells(builder *b, size_t first, int32_t times) {
  size_t length = b->count - first;
  for (size_t i = 0; i < length * (size_t)(times - 1); i++) {
    if (!builder_add_value(b, b->cells[first + i])) return false;
  }
  return true;
}

// Takes the count of a repeat, or gives 1.
static int32_t take_count(span *text, const symbols *set) {
  span rest = *text;
  int32_t count;
  if (set->numeric || !take_short_number(&rest, &count) || count == 0 || is_empty(rest)) return 1;
  *text = rest;
  return count;
}

// Adds cells until the text, the row or a bracket ends.
// NOLINTNEXTLINE(misc-no-recursion): MOST_NESTING bounds it
static bool add_cells(builder *b, span *text, int depth) {
  const symbols *set = b->symbols;
  while (!is_empty(*text) && !is_syntax(set, first_char(*text), depth > 0 ? ")" : "|")) {
    size_t first = b->count;
    const char *start = text->at;
    int32_t times = take_count(text, set);
    bool has_count = text->at > start, added;
    span cell = take_grapheme(text);
    if (has_count && depth < MOST_NESTING && is_syntax(set, first_char(cell), "(")) {
      added = add_cells(b, text, depth + 1) && (take_char(text) || builder_add_symbol(b, cell));
    } else if (is_space_cell(set, first_char(cell))) {
      added = builder_add_value(b, set->by_byte[' ']);
    } else {
      added = builder_add_symbol(b, cell);
    }
    if (!added || !repeat_cells(b, first, times)) return false;
  }
  return true;
}

// Adds a row's cells but for the spaces at the end of the text, and counts those.
static bool take_row(builder *b, span *text, size_t *end_spaces) {
  span visible = {text->at, is_empty(trimmed(*text)) ? text->at : trimmed(*text).end};
  if (!add_cells(b, &visible, 0)) return false;
  take_char(&visible);
  *end_spaces = is_empty(visible) ? count_graphemes((span){visible.end, text->end}) : 0;
  text->at = is_empty(visible) ? text->end : visible.at;
  return true;
}

bool measure_spaced_rows(builder *b, span text, picture_width *width) {
  do {
    size_t end_spaces;
    if (!take_row(b, &text, &end_spaces)) return false;
    if (b->count > width->visible) width->visible = b->count;
    if (width->drawn == 0 && !width->is_ragged) width->drawn = b->count + end_spaces;
    width->is_ragged |= width->drawn != b->count + end_spaces || width->drawn == 0;
    b->count = 0;
  } while (!is_empty(text));
  return true;
}

bool add_spaced_rows(builder *b, span text) {
  do {
    size_t end_spaces;
    if (!take_row(b, &text, &end_spaces)) return false;
    while (b->count < (size_t)b->declared_cols) {
      if (!builder_add_value(b, b->symbols->by_byte[' '])) return false;
    }
    if (!builder_end_row(b)) return false;
  } while (!is_empty(text));
  return true;
}

// ---- Where it is not ----

void overlay_add(overlay *o, span line, const symbols *set) {
  if (o->rows >= OVERLAY_ROWS || o->cannot_tell) return;
  int column = 0, indent = -1;
  for (bool after_cell = false; !is_empty(line) && column < OVERLAY_COLS;) {
    uint32_t c = first_char(take_grapheme(&line));
    o->cannot_tell |= is_syntax(set, c, set->separators) || is_quote(c);
    if (!is_space(c) && indent < 0) indent = column;
    o->has_touching_cells |= after_cell && !is_space(c);
    after_cell = !is_space(c);
    o->is_used[column] |= after_cell;
    column += c == '\t' ? TAB_STOP - column % TAB_STOP : 1;
  }
  o->cannot_tell |= !is_empty(line);
  if (o->rows == 0) o->first_indent = indent, o->first_length = column;
  if (o->rows++ == 1) o->second_indent = indent;
  o->later_indents_differ |= o->rows > 2 && indent != o->second_indent;
  o->lengths_differ |= column != o->first_length;
}

bool overlay_has_gaps(const overlay *o, int cols, const symbols *set) {
  // Copying a picture often leaves the indentation of its first row behind.
  bool lost_indent = o->first_indent == 0 && o->second_indent > 0 && !o->later_indents_differ;
  if (o->cannot_tell || (lost_indent && o->lengths_differ)) return false;
  // Integers and spaced symbols may be staggered, so there a run of used columns counts as one.
  bool by_runs = set->count == 0 || (!o->has_touching_cells && o->lengths_differ);
  int used = 0;
  for (int i = 0; i < OVERLAY_COLS; i++) {
    used += o->is_used[i] && !(by_runs && i > 0 && o->is_used[i - 1]);
  }
  return used > cols;
}
