// Embedding Moongrid, in C or in C++: a primitive alone, then a rule that is stepped and read back.
//   cc embed.c $(pkg-config --cflags --libs moongrid)
#include <moongrid/sim.h>
#include <stdio.h>

enum { ROWS = 3, COLS = 3 };

static void print_cells(const mg_grid *grid) {
  int32_t cells[ROWS * COLS];
  mg_get_cells(grid, cells);
  for (int i = 0; i < ROWS * COLS; i++) printf("%d%c", cells[i], i % COLS < COLS - 1 ? ' ' : '\n');
}

static mg_status play(mg_engine *engine, mg_grid *board) {
  static const int32_t cells[ROWS * COLS] = {1, 1, 3, 0, 0, 2, 1, 1, 0};
  static mg_fall fall;
  fall.direction = MG_DOWN;
  mg_rule *rule;
  mg_sim *sim;
  const char *removed;
  mg_status status = mg_set_cells(board, cells);
  if (status == MG_OK) status = mg_gravity(board, &fall);
  if (status == MG_OK) status = mg_rule_load(&rule, engine, "friends4");
  if (status == MG_OK) status = mg_sim_new(&sim, rule, board, NULL);
  if (status == MG_OK) status = mg_sim_step(sim, 1);
  if (status == MG_OK) status = mg_sim_get_grid(sim, NULL, board);
  if (status == MG_OK) status = mg_sim_text(sim, "removed", &removed);
  if (status != MG_OK) return status;
  print_cells(board);
  printf("%s removed\n", removed);
  return MG_OK;
}

int main(void) {
  mg_engine *engine;
  mg_grid *board = NULL;
  mg_status status = mg_engine_new(&engine, NULL);
  if (status == MG_OK) status = mg_grid_new(&board, mg_engine_pool(engine), ROWS, COLS);
  if (status == MG_OK) status = play(engine, board);
  if (status != MG_OK) {
    (void)fprintf(stderr, "%s. %s\n", mg_status_text(status), mg_engine_error(engine));
  }
  mg_grid_free(board);
  mg_engine_free(engine);
  return status != MG_OK;
}
