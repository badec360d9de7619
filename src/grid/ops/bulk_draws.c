#include "grid/ops/bulk_draws.h"

#include <string.h>

enum { FEWEST_CELLS = 256, FEWEST_IN_A_WORD = 8 };

// A batch never has more draws than there are values still to draw. So whichever draws are
// rejected, the generator stops just where it would if it went cell by cell.
typedef struct {
  choices from;
  mg_random *random;
  const kernels *kernels;
  size_t undrawn;
  int32_t *next, *end;          // the values that are drawn but have no cell yet
  int32_t *room;                // for a batch, after less than a word of those
  const byte_choices *by_byte;  // NULL unless the kernel can make a whole batch
} supply;

// Writes the values of the draws that are accepted, and gives their number.
INLINE size_t draw_one_by_one(int32_t *out, size_t draws, choices from, mg_random *random) {
  mg_random local = *random;
  size_t accepted = 0;
  for (size_t i = 0; i < draws; i++) {
    size_t index = draw_index(&local, from);
    out[accepted] = from.values[index & -(size_t)(index < from.count)];
    accepted += index < from.count;
  }
  *random = local;
  return accepted;
}

// Gives `table`, or NULL if it takes more than the top byte of a draw to choose, or no draw at all.
static const byte_choices *choose_by_byte(byte_choices *table, choices from) {
  if (from.totals || from.count == 1 || from.count - 1 > UINT8_MAX) return NULL;
  int unused_bits = __builtin_clzll(from.count - 1) - __builtin_clzll(UINT8_MAX);
  *table = (byte_choices){.limit = from.count << unused_bits};
  for (size_t i = 0; i < table->limit; i++) table->values[i] = from.values[i >> unused_bits];
  return table;
}

static size_t batch_size(const kernels *set, size_t undrawn) {
  return undrawn < set->batch_draws ? undrawn : set->batch_draws;
}

static size_t draw_batch(const supply *s) {
  size_t draws = batch_size(s->kernels, s->undrawn);
  if (s->by_byte && draws == s->kernels->batch_draws)
    return s->kernels->draw_values(s->end, s->by_byte, s->random);
  if (s->from.totals) return draw_one_by_one(s->end, draws, s->from, s->random);
  return draw_one_by_one(s->end, draws, (choices){s->from.values, NULL, s->from.count}, s->random);
}

// Makes sure that there are values for the cells of one word.
static void refill(supply *s) {
  while (s->end - s->next < WORD_BITS && s->undrawn > 0) {
    size_t left = (size_t)(s->end - s->next);
    s->next = memmove(s->room, s->next, left * sizeof *s->next);
    s->end = s->next + left;
    size_t accepted = draw_batch(s);
    s->end += accepted;
    s->undrawn -= accepted;
  }
}

// Gives a value for each place in a word, of which those of `cells` are the next in the supply.
static const int32_t *take_values(supply *s, word cells, int32_t spread[WORD_BITS]) {
  refill(s);
  int32_t *next = s->next;
  if (cells == ~(word)0) {
    s->next += WORD_BITS;
    return next;
  }
  for (; cells; cells &= cells - 1) spread[__builtin_ctzll(cells)] = *next++;
  s->next = next;
  return spread;
}

static void deal(supply *s, word *const *bits, int depth, const word *cells, size_t words) {
  int32_t spread[WORD_BITS] = {0};
  word digits[MAX_DEPTH], *planes[MAX_DEPTH];
  for (int k = 0; k < depth; k++) planes[k] = &digits[k];
  for (size_t at = 0; at < words; at++) {
    if (!cells[at]) continue;
    s->kernels->pack(planes, depth, 0, take_values(s, cells[at], spread));
    for (int k = 0; k < depth; k++) bits[k][at] |= digits[k] & cells[at];
  }
}

bool draw_in_bulk(const layout *l, word *const *bits, int depth, const word *cells, choices from,
                  mg_random *random) {
  if (!l->pool->draws_in_bulk || l->pool->out_of_memory || cell_count(l) < FEWEST_CELLS)
    return false;
  size_t count = (size_t)l->kernels->count(cells, cells, l->words);
  if (count < FEWEST_CELLS || count < FEWEST_IN_A_WORD * l->words) return false;
  int32_t *room = pool_alloc(l->pool, WORD_BITS + batch_size(l->kernels, count), sizeof *room);
  if (!room) return false;
  supply s = {from, random, l->kernels, count, room, room, room, NULL};
  byte_choices table;
  if (count >= l->kernels->batch_draws) s.by_byte = choose_by_byte(&table, from);
  if (s.by_byte) seed_if_zeroed(random);
  deal(&s, bits, depth, cells, l->words);
  pool_free(l->pool, room);
  return true;
}
