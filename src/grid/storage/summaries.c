#include "grid/storage/summaries.h"

#include <string.h>

enum { MOST_SUMMARIES = 32 };

// A rectangle of patches: its first and last band, and its first and last word of a row.
typedef struct {
  size_t top, bottom, left, right;
} patch_box;

// Each question brings up to date only what it needs, so a rule that never counts pays for no
// counts.
struct summary {
  summary *next;  // the one that was used before it
  version described;
  const word *bits;
  patch_set occupied;   // every patch that has a cell, and perhaps others
  patch_box box;        // lies around those
  patch_set uncounted;  // those whose entry in `counts` may be wrong
  int64_t total;        // of `counts`
  uint16_t *counts;
  word memory[];
};

static size_t summary_bytes(const layout *l) {
  return sizeof(summary) + 2 * patch_set_room(l) * sizeof(word) + patch_count(l) * sizeof(uint16_t);
}

void summaries_free(layout *l) {
  for (summary *s; (s = l->summaries);) {
    l->summaries = s->next;
    pool_give_back(l->pool, s, summary_bytes(l));
  }
}

static summary *summary_new(const layout *l) {
  summary *s = pool_try_take(l->pool, summary_bytes(l));
  if (!s) return NULL;
  size_t room = patch_set_room(l);
  *s = (summary){.occupied = patch_set_in(l, s->memory),
                 .uncounted = patch_set_in(l, s->memory + room),
                 .counts = (uint16_t *)(s->memory + 2 * room)};
  return s;
}

static void describe_empty_plane(layout *l, summary *s) {
  s->described = version_of(l, l->zero->bits);
  patch_set_clear(&s->occupied);
  patch_set_clear(&s->uncounted);
  s->box = (patch_box){0};
  s->total = 0;
  memset(s->counts, 0, patch_count(l) * sizeof(uint16_t));
}

// Takes the nearest summary off the list. If none is near, it makes one, or takes the oldest.
static summary *take_summary(layout *l, version wanted) {
  summary **best = NULL;
  int least = DISTANT, count = 0;
  for (summary **link = &l->summaries; *link && least > 0; link = &(*link)->next) {
    int distance = version_distance(l, (*link)->described, wanted);
    if (distance < least || (++count == MOST_SUMMARIES && !best)) {
      best = link;
      least = distance;
    }
  }
  if (!best) return summary_new(l);
  summary *s = *best;
  *best = s->next;
  return s;
}

static void add_to_box(const layout *l, patch_box *box, patch_run run) {
  size_t band = band_of(l, run.patch), last = run.column + run.words - 1;
  if (band < box->top) box->top = band;
  if (band > box->bottom) box->bottom = band;
  if (run.column < box->left) box->left = run.column;
  if (last > box->right) box->right = last;
}

// Overwrites `changed`.
static void add_changes(const layout *l, summary *s, patch_set *changed) {
  patch_set_join(&s->uncounted, changed);
  patch_set_subtract(changed, &s->occupied);
  patch_set_join(&s->occupied, changed);
  for (patch_run run = {0}; patch_set_next_run(l, changed, &run);) add_to_box(l, &s->box, run);
}

summary *find_summary(layout *l, const word *bits) {
  version wanted = version_of(l, bits);
  summary *s = take_summary(l, wanted);
  if (!s) return NULL;
  if (version_distance(l, s->described, wanted) == UNRELATED) describe_empty_plane(l, s);
  bool is_related = version_distance(l, s->described, wanted) < UNRELATED;
  patch_set *changed = changes_between(l, is_related ? s->described : wanted, wanted);
  if (!is_related) patch_set_fill(l, changed);
  add_changes(l, s, changed);
  s->described = wanted;
  s->bits = bits;
  s->next = l->summaries;
  return l->summaries = s;
}

int64_t summary_count(const layout *l, summary *s) {
  for (patch_run run = {0}; patch_set_next_run(l, &s->uncounted, &run);) {
    s->total += l->kernels->recount(s->counts + run.patch, s->bits, l->stride, run);
  }
  patch_set_clear(&s->uncounted);
  return s->total;
}

// ---- Where the cells are ----

// Which columns and which rows of some patches have a cell, as bits.
typedef struct {
  word columns;
  unsigned rows;
} outline;

// Adds one patch to an outline. If it is empty, the summary learns that.
static void read_patch(const layout *l, summary *s, size_t patch, outline *found) {
  patch_run run = patch_run_at(l, patch, 1);
  word columns = 0;
  for (size_t row = 0, at = run.at; row < run.rows; row++, at += l->stride) {
    columns |= s->bits[at];
    found->rows |= (unsigned)(s->bits[at] != 0) << row;
  }
  found->columns |= columns;
  if (!columns) patch_set_remove(&s->occupied, patch);
}

int summary_empty_rows(const layout *l, summary *s) {
  outline found = {0};
  patch_set_tighten(&s->occupied);
  for (patch_run run = {0}; patch_set_next_run(l, &s->occupied, &run);) {
    for (size_t i = 0; i < run.words; i++) {
      read_patch(l, s, run.patch + i, &found);
      if (found.rows) return (int)band_of(l, run.patch) * BAND_ROWS;
    }
  }
  return l->rows;
}

static outline read_line(const layout *l, summary *s, size_t first, size_t last, size_t step) {
  outline found = {0};
  for (size_t patch = first; patch <= last; patch += step) {
    if (patch_set_has(&s->occupied, patch)) read_patch(l, s, patch, &found);
  }
  return found;
}

static unsigned rows_of_band(const layout *l, summary *s, patch_box box, size_t band) {
  return read_line(l, s, band * l->stride + box.left, band * l->stride + box.right, 1).rows;
}

static word columns_of_word(const layout *l, summary *s, patch_box box, size_t column) {
  size_t first = box.top * l->stride + column, last = box.bottom * l->stride + column;
  return read_line(l, s, first, last, l->stride).columns;
}

// Moves each side of the box inwards until it meets a cell.
bool summary_bounds(const layout *l, summary *s, mg_rect *bounds) {
  int empty_rows = summary_empty_rows(l, s);
  if (empty_rows == l->rows) return false;
  patch_box box = s->box;
  box.top = (size_t)empty_rows / BAND_ROWS;
  word top = rows_of_band(l, s, box, box.top), bottom, left, right;
  while (!(bottom = rows_of_band(l, s, box, box.bottom))) box.bottom--;
  while (!(left = columns_of_word(l, s, box, box.left))) box.left++;
  while (!(right = columns_of_word(l, s, box, box.right))) box.right--;
  s->box = box;
  int row = (int)box.top * BAND_ROWS + __builtin_ctzll(top);
  int col = (int)box.left * WORD_BITS + __builtin_ctzll(left);
  int end_row = (int)box.bottom * BAND_ROWS + WORD_BITS - __builtin_clzll(bottom);
  int end_col = (int)box.right * WORD_BITS + WORD_BITS - __builtin_clzll(right);
  *bounds = (mg_rect){row, col, end_row - row, end_col - col};
  return true;
}
