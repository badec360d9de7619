#include "format/sheet.h"

#include <limits.h>

#include "format/line_kind.h"

// A sheet's lines, or one of them. Fields count from 0.
typedef struct {
  char separator;
  int fields;
  int first, last;   // of the fields that are filled in any row
  int fewest;        // filled fields in a row that has any
  int filled_lines;  // those that have any
  int lines;         // from the first filled one to the last
  int blank_above, blank_below;
} sheet;

static char find_separator(span line, const symbols *set) {
  const char choices[] = {set->separators[2], ',', ';', '\t'};
  for (size_t i = 0; i < sizeof choices; i++) {
    bool is_there = choices[i] && has_byte(line, choices[i]);
    if (is_there && symbols_find(set, (uint8_t)choices[i]) == NO_SYMBOL) return choices[i];
  }
  return 0;
}

// Afterwards `line->at` is past its end if this was the last field.
static span take_field(span *line, char separator) {
  span field = {line->at, line->at};
  while (field.end < line->end && *field.end != separator) field.end++;
  line->at = field.end + 1;
  return field;
}

// False if a field holds more than one cell.
static bool find_cell(span field, const symbols *set, span *cell) {
  skip_spaces(&field);
  *cell = take_token(&field, set).text;
  skip_spaces(&field);
  return is_empty(field) && (set->count == 0 || count_graphemes(*cell) <= 1);
}

static bool measure_line(span line, const symbols *set, sheet *row) {
  *row = (sheet){.separator = row->separator, .first = INT_MAX, .last = -1};
  for (span cell; line.at <= line.end; row->fields++) {
    if (!find_cell(take_field(&line, row->separator), set, &cell)) return false;
    if (is_empty(cell)) continue;
    if (row->fewest++ == 0) row->first = row->fields;
    row->last = row->fields;
  }
  return true;
}

static void include_line(sheet *all, const sheet *row) {
  if (row->fewest == 0) {
    all->blank_below++;
    return;
  }
  if (row->first < all->first) all->first = row->first;
  if (row->last > all->last) all->last = row->last;
  if (row->fewest < all->fewest) all->fewest = row->fewest;
  all->filled_lines++;
  all->lines += all->blank_below + 1;
  all->blank_below = 0;
}

static bool has_blank_cells(const sheet *all) {
  return all->fewest <= all->last - all->first;
}

// Blank rows are only spacing, unless the sheet leaves other cells blank too.
static bool has_all_rows(const sheet *all, int declared) {
  int rows =
      has_blank_cells(all) ? all->blank_above + all->lines + all->blank_below : all->filled_lines;
  return declared > 0 && rows >= declared;
}

// Goes through the lines of the board. False if they are not those of a sheet.
static bool measure_sheet(const builder *b, sheet *all) {
  scanner *s = b->scanner;
  while (!has_all_rows(all, b->declared_rows) && scanner_next_line(s)) {
    sheet row = {.separator = all->separator};
    if (!measure_line(s->rest, b->symbols, &row) || row.fields != all->fields) {
      return b->declared_rows > 0 || is_blank(s->rest, b->symbols) ||
             kind_of_line(s->rest, b->symbols) >= TEXT_LINE;
    }
    if (all->lines + all->blank_below >= MG_MAX_SIDE) return false;
    include_line(all, &row);
  }
  return true;
}

// A column that is blank in every row, at either side, is padding, unless the header counts it.
static bool choose_columns(sheet *all, int declared) {
  if (declared == 0 || declared == all->last - all->first + 1) return true;
  if (declared <= all->last || declared > all->fields) return false;
  if (all->first > 0 && declared != all->fields && declared != all->last + 1) return false;
  all->first = 0;
  all->last = declared - 1;
  return true;
}

// Blank rows above and below are padding in a sheet that has no blank cell, or has a margin.
static bool choose_rows(sheet *all, int declared) {
  if (declared > 0 && all->lines != declared) {
    return all->blank_above + all->lines + all->blank_below == declared;
  }
  if (declared > 0 || !has_blank_cells(all) || all->first > 0) {
    all->blank_above = all->blank_below = 0;
  }
  return true;
}

// A margin at one side of a full sheet is plainly padding. Any other may be meant as empty cells.
static bool has_doubtful_edge(const sheet *all) {
  int margins = (all->first > 0) + (all->last < all->fields - 1) + (all->blank_above > 0) +
                (all->blank_below > 0);
  return margins > (has_blank_cells(all) ? 0 : 1);
}

static bool add_row(builder *b, const sheet *all, span line) {
  for (int field = 0; field <= all->last; field++) {
    span cell = {line.end, line.end};
    if (line.at < line.end) find_cell(take_field(&line, all->separator), b->symbols, &cell);
    if (field >= all->first && !builder_add_cell(b, cell)) return false;
  }
  return builder_end_row(b);
}

static void add_rows(builder *b, const sheet *all) {
  scanner *s = b->scanner;
  for (int i = 0; i < all->blank_above; i++) add_row(b, all, (span){s->line, s->line});
  for (int left = all->lines + all->blank_below; add_row(b, all, s->rest) && --left > 0;) {
    scanner_next_line(s);
  }
  s->rest.at = s->rest.end;
}

bool read_sheet(builder *b) {
  scanner *s = b->scanner;
  sheet all = {.separator = find_separator(s->rest, b->symbols)};
  if (!all.separator || !measure_line(s->rest, b->symbols, &all) || !all.fewest) return false;
  all.lines = all.filled_lines = 1;
  all.blank_above = blank_lines_above(s, (size_t)all.fields - 1);
  scanner_mark(s);
  bool is_sheet = measure_sheet(b, &all);
  scanner_rewind(s);
  if (!is_sheet || !choose_columns(&all, b->declared_cols)) return false;
  if (b->declared_rows == all.filled_lines && all.filled_lines < all.lines) return false;
  bool is_doubtful = b->declared_rows == 0 && has_doubtful_edge(&all);
  if (!choose_rows(&all, b->declared_rows)) return false;
  b->has_doubtful_edge = is_doubtful;
  add_rows(b, &all);
  return true;
}
