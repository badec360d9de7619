#include "grid/storage/layout.h"

#include <string.h>

#include "grid/storage/form.h"
#include "grid/storage/results.h"
#include "grid/storage/summaries.h"

enum { IDLE_LAYOUTS = 32, IDLE_BYTES = 16 << 20 };

// ---- The tables of a small layout, which follow it in its block ----

static size_t table_words(const layout *l, int side) {
  return (size_t)(2 * (side + MARGIN) + 1) * (size_t)l->small_words;
}

static size_t layout_bytes(const layout *l) {
  return sizeof *l + (table_words(l, l->rows) + table_words(l, l->cols)) * sizeof(word);
}

// Gives the plane for a distance of 0.
static const word *write_table(const layout *l, word *table, bool is_vertical) {
  int side = is_vertical ? l->rows : l->cols;
  word *middle = table + (ptrdiff_t)(side + MARGIN) * l->small_words;
  memset(table, 0, table_words(l, side) * sizeof(word));
  for (int cell = 0; cell < l->rows * l->cols; cell++) {
    int place = is_vertical ? cell / l->cols : cell % l->cols;
    for (int distance = -place; place + distance < side; distance++) {
      middle[distance * l->small_words + cell / WORD_BITS] |= column_bit(cell);
    }
  }
  return middle;
}

static void start_small(layout *l) {
  word *tables = (word *)(l + 1);
  l->pitch = (size_t)l->cols;
  l->words = (size_t)l->small_words;
  l->users = 1;
  l->staying_down = write_table(l, tables, true);
  l->staying_right = write_table(l, tables + table_words(l, l->rows), false);
}

// ---- The pool's list of layouts ----

static void layout_free(layout *l) {
  results_free(l);
  summaries_free(l);
  history_free(l);
  bitplanes_release(l);
  pool_give_back(l->pool, l, layout_bytes(l));
}

// Layouts without users are kept, within bounds, because the next board is often of the same size.
static void drop_idle_layouts(mg_pool *pool, size_t keep_count, size_t keep_bytes) {
  size_t count = 0, bytes = 0;
  for (layout **link = &pool->layouts; *link;) {
    layout *l = *link;
    if (l->users == 0) {
      results_forget(l);
      count++;
      bytes += (l->spare_count + 2) * l->plane_bytes;
    }
    if (l->users == 0 && (count > keep_count || bytes > keep_bytes)) {
      *link = l->next;
      layout_free(l);
    } else {
      link = &l->next;
    }
  }
}

void layouts_drop_spares(mg_pool *pool) {
  drop_idle_layouts(pool, 0, 0);
  for (layout *l = pool->layouts; l; l = l->next) {
    results_forget(l);
    bitplanes_drop_spares(l);
  }
}

void layouts_free(mg_pool *pool) {
  for (layout *l = pool->layouts; l; l = l->next) l->users -= l->small_words > 0;
  layouts_drop_spares(pool);
}

static layout *layout_new(mg_pool *pool, int rows, int cols) {
  drop_idle_layouts(pool, IDLE_LAYOUTS, IDLE_BYTES);
  layout fresh = {.pool = pool, .kernels = pool->kernels, .rows = rows, .cols = cols};
  if (pool->has_small_forms && cell_count(&fresh) <= MOST_SMALL_CELLS) {
    fresh.small_words = (rows * cols + WORD_BITS - 1) / WORD_BITS;
  }
  fresh.form = form_choose(pool->kernels, fresh.small_words);
  layout *l = pool_take(pool, layout_bytes(&fresh));
  if (!l) return NULL;
  *l = fresh;
  if (l->small_words) start_small(l);
  if (l->small_words || bitplanes_start(l)) return l;
  layout_free(l);
  return NULL;
}

layout *layout_find(mg_pool *pool, int rows, int cols) {
  layout **link = &pool->layouts;
  while (*link && ((*link)->rows != rows || (*link)->cols != cols)) link = &(*link)->next;
  layout *l = *link;
  if (l) {
    *link = l->next;
  } else if (!(l = layout_new(pool, rows, cols))) {
    return NULL;
  }
  l->next = pool->layouts;
  pool->layouts = l;
  return l;
}
