// Per-cell versions of the slower primitives, on a board of 1024x1024: primitives WORK REPEATS
// The boards, and the number that is printed, are those of rules/primitives.lua with a seed of 0.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "chance.h"

// The board has a border of empty cells.
enum { N = 1024, W = N + 2, CELLS = W * W };

#define EACH_CELL                    \
  for (int row = 1; row <= N; row++) \
    for (int i = row * W + 1; i <= row * W + N; i++)

static int board[CELLS], out[CELLS], parent[CELLS], size[CELLS];
static generator g;

static int root(int i) {
  while (parent[i] != i) i = parent[i] = parent[parent[i]];
  return i;
}

static long group_count(void) {
  long count = 0;
  EACH_CELL {
    int left = board[i] == board[i - 1];
    parent[i] = left ? parent[i - 1] : i;
    if (!board[i]) continue;
    count += !left;
    if (board[i] != board[i - W] || (left && board[i] == board[i - W - 1])) continue;
    int a = root(i), b = root(i - W);
    if (a != b) count--, parent[a > b ? a : b] = a > b ? b : a;
  }
  return count;
}

static long group_sizes(void) {
  long sum = 0;
  group_count();
  memset(size, 0, sizeof size);
  EACH_CELL size[parent[i] = parent[parent[i]]] += board[i] != 0;
  EACH_CELL sum += out[i] = board[i] ? size[parent[i]] : 0;
  return sum;
}

// From the first row, through the tiles.
static long distances(void) {
  int *queue = parent, end = 0;
  memset(out, -1, sizeof out);
  for (int i = W + 1; i <= W + N; i++)
    if (board[i]) out[queue[end++] = i] = 0;
  for (int next = 0; next < end; next++) {
    int at = queue[next], around[] = {at - W, at - 1, at + 1, at + W};
    for (int k = 0; k < 4; k++)
      if (board[around[k]] && out[around[k]] < 0) out[queue[end++] = around[k]] = out[at] + 1;
  }
  return out[queue[end - 1]];
}

static long fill_random(void) {
  long sum = 0;
  generator own = g;
  for (long i = 0; i < (long)N * N;) {
    int draw = (int)(draw_bits(&own) >> 61);
    out[i] = draw + 1;
    sum += draw < 5 ? draw + 1 : 0;
    i += draw < 5;
  }
  g = own;
  return sum;
}

static long merge(void) {
  long count = 0;
  for (int start = W + 1; start <= N * W + 1; start += W) {
    int *row = out + start;
    for (int i = 0, filled = 0, last = 0; i < N; i++) {
      int tile = board[start + i];
      row[i] = 0;
      if (tile && tile == last) {
        row[filled - 1] = 2 * tile, last = 0, count++;
      } else if (tile) {
        row[filled++] = last = tile;
      }
    }
  }
  return count;
}

static const struct {
  const char *name;
  long (*run)(void);
  int count, values[5];  // that the board is drawn from
} works[] = {
    {"group_count", group_count, 4, {1, 2, 3, 4}}, {"group_sizes", group_sizes, 4, {1, 2, 3, 4}},
    {"distances", distances, 4, {0, 1, 1, 1}},     {"fill_random", fill_random, 1, {0}},
    {"merge", merge, 5, {0, 2, 2, 4, 8}},
};

int main(int argc, char **argv) {
  for (size_t w = 0; argc == 3 && w < sizeof works / sizeof *works; w++) {
    if (strcmp(argv[1], works[w].name) != 0) continue;
    g = seeded(0);
    EACH_CELL board[i] = works[w].values[draw_up_to(&g, works[w].count - 1)];
    long check = 0;
    for (long left = strtol(argv[2], NULL, 10); left > 0; left--) check = works[w].run();
    printf("%ld\n", check);
    return 0;
  }
  (void)fputs("usage: primitives WORK REPEATS\n", stderr);
  return 2;
}
