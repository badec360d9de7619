#include "format/header.h"

#include <stdio.h>
#include <string.h>

void header_add_field(header_schema *schema, const char *name) {
  (void)snprintf(schema->names[schema->count], FIELD_NAME_ROOM, "%s", name);
  schema->meanings[schema->count++] = strcmp(name, "rows") == 0    ? GIVES_ROWS
                                      : strcmp(name, "cols") == 0  ? GIVES_COLS
                                      : strcmp(name, "size") == 0  ? GIVES_ROWS | GIVES_COLS
                                      : strcmp(name, "steps") == 0 ? GIVES_STEPS
                                                                   : 0;
}

int header_field(const header_schema *schema, const char *name) {
  for (int i = 0; i < schema->count; i++) {
    if (strcmp(schema->names[i], name) == 0) return i;
  }
  return -1;
}

static bool take_number(span *text, const symbols *set, span *number) {
  span rest = *text;
  take_gap(&rest, set);
  *number = take_token(&rest, set).text;
  int64_t value;
  if (parse_integer(*number, &value) == NOT_A_NUMBER) return false;
  *text = rest;
  return true;
}

bool looks_like_header(span text, const header_schema *schema, const symbols *set) {
  int count = 0;
  for (span number; count < schema->count && take_number(&text, set, &number);) count++;
  take_gap(&text, set);
  return count > 0 && (count == schema->count || is_empty(text));
}

static const char *describe(const char *name) {
  if (strcmp(name, "rows") == 0) return "number of rows";
  if (strcmp(name, "cols") == 0) return "number of columns";
  return strcmp(name, "steps") == 0 ? "step count" : name;
}

static bool fail_field(scanner *s, const char *name, span text, const char *why) {
  return scanner_fail(s, scanner_position(s, text.at), "the %s, %.*s, %s", describe(name),
                      shown_length(text), text.at, why);
}

static bool set_size(header *h, scanner *s, int meaning, const char *name, span text,
                     int64_t value) {
  bool is_rows = meaning & GIVES_ROWS, is_cols = meaning & GIVES_COLS;
  if (!is_rows && !is_cols) return true;
  if (value < 1) return fail_field(s, name, text, value < 0 ? "is negative" : "is zero");
  int64_t rows = is_rows ? value : h->rows, cols = is_cols ? value : h->cols;
  if (!mg_size_allowed(rows ? rows : 1, cols ? cols : 1)) {
    char why[MESSAGE_ROOM];
    (void)snprintf(why, sizeof why, "is past the size limit: %s", mg_status_text(MG_BAD_SIZE));
    return fail_field(s, name, text, why);
  }
  h->rows = (int)rows;
  h->cols = (int)cols;
  return true;
}

bool header_set(header *h, scanner *s, const header_schema *schema, int field, span text) {
  const char *name = schema->names[field];
  int64_t value = 0;
  number_status status = parse_integer(text, &value);
  if (h->given >> field & 1) return fail_field(s, name, text, "is given a second time");
  if (status == NOT_A_NUMBER || status == NUMBER_NOT_WHOLE) {
    return fail_field(s, name, text, "is not plainly a whole number");
  }
  if (!set_size(h, s, schema->meanings[field], name, text, value)) return false;
  if (value < 0 && schema->meanings[field] == GIVES_STEPS)
    return fail_field(s, name, text, "is negative");
  if (status == NUMBER_TOO_LARGE) {
    return fail_field(s, name, text, "is past the limit of 9223372036854775807");
  }
  h->values[field] = value;
  h->given |= 1U << field;
  return true;
}

// Fails with a message such as "expected the step count in the header (rows cols steps)".
static bool fail_in_header(scanner *s, const header_schema *schema, const char *what,
                           const char *name) {
  char text[MESSAGE_ROOM + MAX_FIELDS * FIELD_NAME_ROOM];
  int length = snprintf(text, sizeof text, "%s%s the header", name, what);
  for (int i = 0; i < schema->count; i++) {
    length += snprintf(text + length, sizeof text - (size_t)length, " %s%s%s", i ? "" : "(",
                       schema->names[i], i == schema->count - 1 ? ")" : "");
  }
  return fail_expected(s, text);
}

static bool may_be_left_out(const header_schema *schema, int field) {
  return schema->steps_optional && field == schema->count - 1 &&
         schema->meanings[field] == GIVES_STEPS;
}

bool header_check_complete(const header *h, scanner *s, const header_schema *schema) {
  for (int i = 0; i < schema->count; i++) {
    if (h->given >> i & 1 || may_be_left_out(schema, i)) continue;
    char name[2 * FIELD_NAME_ROOM];
    (void)snprintf(name, sizeof name, "the %s", describe(schema->names[i]));
    return fail_in_header(s, schema, " in", name);
  }
  return true;
}

bool header_read(header *h, scanner *s, const header_schema *schema, const symbols *set) {
  span number;
  for (int i = 0; i < schema->count; i++) {
    if (!skip_blank_lines(s, set) || !take_number(&s->rest, set, &number)) {
      return header_check_complete(h, s, schema);
    }
    if (!header_set(h, s, schema, i, number)) return false;
  }
  span rest = s->rest;
  take_gap(&s->rest, set);
  return !take_number(&rest, set, &number) || fail_in_header(s, schema, "a line end after", "");
}

bool header_read_plain(header *h, scanner *s, const header_schema *schema) {
  span text = s->rest;
  header found;
  if (!take_plain_header(&text, schema, &found) || !is_empty(text)) return false;
  *h = found;
  s->rest = text;
  return true;
}
