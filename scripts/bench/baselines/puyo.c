// Puyo Puyo as a judge solution is usually written: a search from each tile, then a drop.
// Reads "rows cols" and the board, case after case, until the input ends.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { GROUP = 4 };

// Lists the group of the cell `start` in `queue`, and gives its size.
static int find_group(const char *board, char *seen, int *queue, int start, int rows, int cols) {
  int size = 0;
  seen[queue[size++] = start] = 1;
  for (int next = 0; next < size; next++) {
    int at = queue[next], col = at % cols;
    int around[] = {at >= cols ? at - cols : at, at + cols < rows * cols ? at + cols : at,
                    col > 0 ? at - 1 : at, col + 1 < cols ? at + 1 : at};
    for (int i = 0; i < 4; i++) {
      if (board[around[i]] == board[start] && !seen[around[i]]) seen[queue[size++] = around[i]] = 1;
    }
  }
  return size;
}

static int pop(char *board, char *seen, int *queue, int rows, int cols) {
  int popped = 0;
  memset(seen, 0, (size_t)rows * cols);
  for (int i = 0; i < rows * cols; i++) {
    if (board[i] == '.' || seen[i]) continue;
    int size = find_group(board, seen, queue, i, rows, cols);
    if (size < GROUP) continue;
    for (int k = 0; k < size; k++) board[queue[k]] = '.';
    popped = 1;
  }
  return popped;
}

static void drop(char *board, int rows, int cols) {
  for (int c = 0; c < cols; c++) {
    int floor = rows - 1;
    for (int r = rows - 1; r >= 0; r--) {
      if (board[r * cols + c] != '.') board[floor-- * cols + c] = board[r * cols + c];
    }
    while (floor >= 0) board[floor-- * cols + c] = '.';
  }
}

int main(void) {
  int rows, cols;
  while (scanf("%d %d", &rows, &cols) == 2) {
    size_t size = (size_t)rows * cols;
    char *board = malloc(size + 1), *seen = malloc(size);
    int *queue = malloc(size * sizeof *queue), rounds = 0;
    for (int r = 0; r < rows; r++) {
      if (scanf("%s", board + (size_t)r * cols) != 1) return 2;
    }
    for (; pop(board, seen, queue, rows, cols); rounds++) drop(board, rows, cols);
    printf("%d\n", rounds);
    free(board);
    free(seen);
    free(queue);
  }
  return 0;
}
