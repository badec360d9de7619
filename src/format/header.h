// The numbers that open a case.
#ifndef MOONGRID_FORMAT_HEADER_H
#define MOONGRID_FORMAT_HEADER_H

#include "format/token.h"
#include "grid/storage/grid.h"

enum { MAX_FIELDS = 16, FIELD_NAME_ROOM = 48 };

// The reader itself uses the fields "rows", "cols", "size" and "steps". A field of any other name
// has a meaning of 0, and is only passed on to the caller.
enum { GIVES_ROWS = 1, GIVES_COLS = 2, GIVES_STEPS = 4 };

typedef struct {
  int count;
  int meanings[MAX_FIELDS];
  char names[MAX_FIELDS][FIELD_NAME_ROOM];
  bool steps_optional;  // a header may stop short of a final "steps"
} header_schema;

typedef struct {
  uint32_t given;  // a bit for each field
  int64_t values[MAX_FIELDS];
  int rows, cols;  // 0 where not given
} header;

// The schema must have fewer than MAX_FIELDS fields.
void header_add_field(header_schema *schema, const char *name);

// The index of a field, or -1.
int header_field(const header_schema *schema, const char *name);

// Whether a line starts a header: it holds only numbers, until it ends or every field has one.
bool looks_like_header(span text, const header_schema *schema, const symbols *set);

// Parses and checks one field, whose text is in the current line.
bool header_set(header *h, scanner *s, const header_schema *schema, int field, span text);

// Fails, at the scanner's place, unless every field that is needed has been given.
bool header_check_complete(const header *h, scanner *s, const header_schema *schema);

// Reads the fields in order, from one line or several.
bool header_read(header *h, scanner *s, const header_schema *schema, const symbols *set);

// Takes the usual header: short numbers, separated by single spaces. Gives false for anything else.
INLINE bool take_plain_header(span *text, const header_schema *schema, header *h) {
  int32_t rows = 0, cols = 0, value;
  for (int i = 0; i < schema->count; i++) {
    if (i > 0 && (is_empty(*text) || *text->at++ != ' ')) return false;
    if (!take_short_number(text, &value)) return false;
    if (schema->meanings[i] & GIVES_ROWS) rows = value;
    if (schema->meanings[i] & GIVES_COLS) cols = value;
    h->values[i] = value;
  }
  h->given = (1U << schema->count) - 1;
  h->rows = rows;
  h->cols = cols;
  return is_size_allowed(rows, cols);
}

// Reads a line that is just that. Gives false, with nothing done, for any other.
bool header_read_plain(header *h, scanner *s, const header_schema *schema);

#endif
