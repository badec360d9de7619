// Candy Crush as a judge solution is usually written: mark by sign, remove, drop.
// Reads "rows cols" and the board, case after case. Numbers bypass scanf and printf, which would
// otherwise take most of the time.
#include <stdio.h>
#include <stdlib.h>

static int read_number(void) {
  int c = getchar_unlocked(), number = 0;
  while (c == ' ' || c == '\n') c = getchar_unlocked();
  for (; c >= '0'; c = getchar_unlocked()) number = number * 10 + c - '0';
  return number;
}

static void write_number(int number) {
  if (number >= 10) write_number(number / 10);
  putchar_unlocked('0' + number % 10);
}

static int mark_run(int *at, int step) {
  int tile = abs(at[0]);
  if (tile == 0 || tile != abs(at[step]) || tile != abs(at[2 * step])) return 0;
  at[0] = at[step] = at[2 * step] = -tile;
  return 1;
}

static int mark(int *board, int rows, int cols) {
  int found = 0;
  for (int r = 0; r < rows; r++) {
    for (int c = 0; c < cols; c++) {
      if (c + 2 < cols) found |= mark_run(board + r * cols + c, 1);
      if (r + 2 < rows) found |= mark_run(board + r * cols + c, cols);
    }
  }
  return found;
}

static void drop(int *board, int rows, int cols) {
  for (int c = 0; c < cols; c++) {
    int floor = rows - 1;
    for (int r = rows - 1; r >= 0; r--) {
      if (board[r * cols + c] > 0) board[floor-- * cols + c] = board[r * cols + c];
    }
    while (floor >= 0) board[floor-- * cols + c] = 0;
  }
}

int main(void) {
  for (int rows, cols; (rows = read_number()) && (cols = read_number());) {
    int *board = malloc((size_t)rows * cols * sizeof *board);
    for (int i = 0; i < rows * cols; i++) board[i] = read_number();
    while (mark(board, rows, cols)) drop(board, rows, cols);
    for (int r = 0; r < rows; r++) {
      for (int c = 0; c < cols; c++) {
        write_number(board[r * cols + c]);
        putchar_unlocked(c + 1 < cols ? ' ' : '\n');
      }
    }
    free(board);
  }
  return 0;
}
