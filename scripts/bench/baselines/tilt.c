// The tilting platform as it is usually solved: each line keeps the next free place for a rock.
// Reads "rows cols steps" and the board, case after case, and prints the load.
#include <stdio.h>
#include <stdlib.h>

static void roll(char *wall, int length, int step) {
  char *free_place = wall;
  for (int i = 0; i < length; i++) {
    char *at = wall + i * step;
    if (*at == '#') {
      free_place = at + step;
    } else if (*at == 'O') {
      *at = '.';
      *free_place = 'O';
      free_place += step;
    }
  }
}

static void spin(char *board, int rows, int cols) {
  for (int c = 0; c < cols; c++) roll(board + c, rows, cols);
  for (int r = 0; r < rows; r++) roll(board + r * cols, cols, 1);
  for (int c = 0; c < cols; c++) roll(board + (rows - 1) * cols + c, rows, -cols);
  for (int r = 0; r < rows; r++) roll(board + r * cols + cols - 1, cols, -1);
}

int main(void) {
  int rows, cols, steps;
  while (scanf("%d %d %d", &rows, &cols, &steps) == 3) {
    char *board = malloc((size_t)rows * cols + 1);
    for (int r = 0; r < rows; r++) {
      if (scanf("%s", board + r * cols) != 1) return 2;
    }
    for (int i = 0; i < steps; i++) spin(board, rows, cols);
    long load = 0;
    for (int r = 0; r < rows; r++) {
      for (int c = 0; c < cols; c++) load += board[r * cols + c] == 'O' ? rows - r : 0;
    }
    printf("%ld\n", load);
    free(board);
  }
  return 0;
}
