// Plays any rule in a window, with animation and undo.
//
//   cc sdl_player.c -o sdl_player $(pkg-config --cflags --libs moongrid sdl2 SDL2_gfx)
//   ./sdl_player RULE [FILE [KEY=VALUE...]]
//
// Without a file it plays the rule's own levels. HELP below lists the controls. On quitting it
// prints the board and the status line.
#include <SDL.h>
#include <SDL2_gfxPrimitives.h>
#include <moongrid/sim.h>
#include <stdio.h>

enum { WIDTH = 640, BOARD_HEIGHT = 560, HEIGHT = 640, LETTER = 8, LINE = 200 };
enum { FRAMES_PER_PIECE = 8, FRAME_MS = 16, BACKGROUND = 0x14171F, EMPTY = 0x232833 };

static const char *const HELP[] = {
    "arrows, the rule's keys, a click or a drag: move   : type a move   . step",
    "u undo   r restart   n, p level   F5 save   F9 restore   q quit"};
static const char SAVE_FILE[] = "game.save";

typedef struct {
  mg_engine *engine;
  mg_rule *rule;
  const char *pack;
  mg_sim_options options;
  int64_t level;
  mg_sim *sim, **history;  // the sims from before each turn, for undo
  size_t turns;
  mg_grid *picture, *previous;  // what is shown, and what was before the latest move or step
  SDL_Renderer *renderer;
  mg_point cursor;  // the cell on which the mouse was last pressed
  bool is_typing;
  char typed[LINE], message[LINE];
} game;

// Shows the cause of a failure.
static bool succeeds(game *g, mg_status status) {
  if (status != MG_OK) SDL_strlcpy(g->message, mg_engine_error(g->engine), LINE);
  return status == MG_OK;
}

// ---- Drawing ----

static int cell_size(const game *g) {
  return SDL_max(1, SDL_min(WIDTH / mg_cols(g->picture), BOARD_HEIGHT / mg_rows(g->picture)));
}

static void fill(game *g, const SDL_Rect *area, uint32_t colour) {
  SDL_SetRenderDrawColor(g->renderer, colour >> 16, colour >> 8 & 255, colour & 255, 255);
  SDL_RenderFillRect(g->renderer, area);
}

static void write_text(game *g, int x, int y, const char *text, int scale, uint8_t shade) {
  SDL_RenderSetScale(g->renderer, (float)scale, (float)scale);
  stringRGBA(g->renderer, (Sint16)(x / scale), (Sint16)(y / scale), text, shade, shade, shade, 255);
  SDL_RenderSetScale(g->renderer, 1, 1);
}

// The square of a tile that is `part` of the way from one cell to another, at `scale` of its size.
static SDL_Rect square(const game *g, mg_point from, mg_point to, double part, double scale) {
  int size = cell_size(g), side = (int)((size - (size > 4 ? 2 : 0)) * scale);
  int x = (int)(size * (from.col + (to.col - from.col) * part));
  int y = (int)(size * (from.row + (to.row - from.row) * part));
  return (SDL_Rect){x + (size - side) / 2, y + (size - side) / 2, side, side};
}

// Draws a cell of a picture anywhere. The font has only ASCII.
static void draw_tile(game *g, const mg_grid *picture, mg_point cell, SDL_Rect area) {
  int32_t code;
  const char *label;
  uint32_t colour;
  if (mg_get(picture, cell, &code) != MG_OK) return;
  if (!succeeds(g, mg_rule_style(g->rule, code, &label, &colour))) return;
  fill(g, &area, colour);
  int length = (int)SDL_strlen(label), scale = SDL_min(4, area.w / (LETTER * (length + 1)));
  if (scale < 1 || colour == EMPTY || label[0] & 0x80) return;
  int x = area.x + (area.w - scale * LETTER * length) / 2;
  bool is_light = (colour >> 8 & 255) > 130;
  write_text(g, x, area.y + (area.h - scale * LETTER) / 2, label, scale, is_light ? 0 : 255);
}

static void describe(game *g, char *line) {
  const char *text;
  mg_names *counters;
  (void)SDL_snprintf(line, LINE, "level %d", (int)g->level);
  if (mg_sim_list(g->sim, "counters", &counters) != MG_OK) return;
  for (size_t i = 0, used; i <= mg_names_count(counters); i++) {
    const char *name = i == 0 ? "turns" : mg_names_get(counters, i - 1);
    used = SDL_strlen(line);
    if (mg_sim_text(g->sim, name, &text) != MG_OK) continue;
    (void)SDL_snprintf(line + used, LINE - used, "  %s %s", name, text);
  }
  mg_names_free(counters);
  bool stopped;
  if (mg_sim_stopped(g->sim, &stopped) != MG_OK || !stopped) return;
  SDL_strlcat(line, "  ", LINE);
  if (mg_sim_text(g->sim, "outcome", &text) == MG_OK) SDL_strlcat(line, text, LINE);
}

static void draw_window(game *g, const mg_grid *picture) {
  fill(g, NULL, BACKGROUND);
  for (int row = 0; row < SDL_min(mg_rows(picture), BOARD_HEIGHT); row++) {
    for (int col = 0; col < SDL_min(mg_cols(picture), WIDTH); col++) {
      mg_point cell = {row, col};
      draw_tile(g, picture, cell, square(g, cell, cell, 0, 1));
    }
  }
  char line[LINE];
  describe(g, line);
  write_text(g, LETTER, BOARD_HEIGHT + 8, line, SDL_strlen(line) < 40 ? 2 : 1, 255);
  (void)SDL_snprintf(line, LINE, "move: %s_", g->typed);
  write_text(g, LETTER, BOARD_HEIGHT + 34, g->is_typing ? line : g->message, 1, 255);
  for (int i = 0; i < 2; i++) write_text(g, LETTER, BOARD_HEIGHT + 52 + 12 * i, HELP[i], 1, 150);
}

// ---- Animation ----

// Tiles slide, new ones grow, and removed ones shrink.
static void draw_motions(game *g, const mg_motion *motions, size_t count, double part) {
  for (const mg_motion *m = motions; m < motions + count; m++) {
    SDL_Rect left = square(g, m->from, m->from, 0, 1);
    if (m->from.row >= 0) fill(g, &left, EMPTY);
  }
  for (const mg_motion *m = motions; m < motions + count; m++) {
    if (m->from.row < 0) {
      draw_tile(g, g->picture, m->to, square(g, m->to, m->to, 0, part));
    } else if (m->to.row < 0) {
      draw_tile(g, g->previous, m->from, square(g, m->from, m->from, 0, 1 - part));
    } else {
      draw_tile(g, g->previous, m->from, square(g, m->from, m->to, part, 1));
    }
  }
}

static void take_picture(game *g) {
  mg_copy(g->previous, g->picture);
  succeeds(g, mg_sim_get_picture(g->sim, g->picture));
}

// Shows the latest move or step.
static void animate(game *g) {
  size_t count;
  take_picture(g);
  if (mg_equal(g->previous, g->picture) || mg_sim_motions(g->sim, NULL, 0, &count) != MG_OK) return;
  mg_motion *motions = SDL_calloc(count + 1, sizeof *motions);
  if (!motions || mg_sim_motions(g->sim, motions, count, &count) != MG_OK) count = 0;
  for (int frame = 1; frame < FRAMES_PER_PIECE; frame++) {
    draw_window(g, g->previous);
    draw_motions(g, motions, count, (double)frame / FRAMES_PER_PIECE);
    SDL_RenderPresent(g->renderer);
    SDL_Delay(FRAME_MS);
  }
  SDL_free(motions);
}

// ---- Playing ----

static void replace_sim(game *g, mg_sim *sim) {
  mg_sim_free(g->sim);
  g->sim = sim;
  take_picture(g);
}

static void undo(game *g) {
  if (g->turns > 0) replace_sim(g, g->history[--g->turns]);
}

static void start_afresh(game *g, mg_sim *sim) {
  while (g->turns > 0) mg_sim_free(g->history[--g->turns]);
  replace_sim(g, sim);
}

static bool start_level(game *g, int64_t level) {
  mg_sim *sim;
  if (!succeeds(g, mg_sim_new_level(&sim, g->rule, g->pack, level, &g->options))) return false;
  g->level = level;
  start_afresh(g, sim);
  return true;
}

// Plays a turn, or takes one step for NULL. A sim that cannot be cloned is played without undo.
static bool play(game *g, const char *move) {
  mg_sim **longer = SDL_realloc(g->history, (g->turns + 1) * sizeof(mg_sim *));
  if (longer) g->history = longer;
  bool can_undo = longer && mg_sim_clone(&g->history[g->turns], g->sim) == MG_OK;
  g->turns += can_undo;
  if (!succeeds(g, move ? mg_sim_begin(g->sim, move) : mg_sim_step(g->sim, 1))) {
    if (can_undo) undo(g);
    return false;
  }
  g->message[0] = '\0';
  for (bool stepped = true; stepped && !SDL_QuitRequested();) {
    animate(g);
    succeeds(g, mg_sim_advance(g->sim, &stepped));
  }
  return true;
}

// A word is a move by itself, as "left" is, or at the cursor, as in "3 4 left".
static bool play_word(game *g, const char *word) {
  char move[LINE];
  (void)SDL_snprintf(move, LINE, "%d %d %s", g->cursor.row + 1, g->cursor.col + 1, word);
  if (play(g, word)) return true;
  return g->cursor.row >= 0 && play(g, move);
}

// A click is a cell or a column. A drag is a direction, or a pair of cells.
static void play_mouse(game *g, mg_point from, mg_point to) {
  char move[LINE];
  int down = to.row - from.row, right = to.col - from.col;
  if (down == 0 && right == 0) {
    (void)SDL_snprintf(move, LINE, "%d %d", to.row + 1, to.col + 1);
    if (!play(g, move)) play(g, SDL_strchr(move, ' ') + 1);
    return;
  }
  const char *across = right > 0 ? "right" : "left", *along = down > 0 ? "down" : "up";
  (void)SDL_snprintf(move, LINE, "%d %d %d %d", from.row + 1, from.col + 1, to.row + 1, to.col + 1);
  if (!play_word(g, SDL_abs(right) > SDL_abs(down) ? across : along)) play(g, move);
}

// Gives false if the rule's `keys` do not have this one.
static bool play_key(game *g, const char *key) {
  char text[LINE];
  mg_field move;
  (void)SDL_snprintf(text, LINE, "keys.%s", key);
  if (mg_rule_read(g->rule, text, &move) != MG_OK) return false;
  SDL_strlcpy(text, move.text, LINE);
  play_word(g, text);
  return true;
}

static void save(game *g) {
  const char *text;
  if (!succeeds(g, mg_sim_save(g->sim, &text))) return;
  FILE *file = fopen(SAVE_FILE, "w");
  bool is_saved = file && fputs(text, file) >= 0;
  if (file && fclose(file) != 0) is_saved = false;
  (void)SDL_snprintf(g->message, LINE, "%s %s", is_saved ? "saved" : "cannot write", SAVE_FILE);
}

static void restore(game *g) {
  mg_sim *sim;
  char *text = SDL_LoadFile(SAVE_FILE, NULL);
  (void)SDL_snprintf(g->message, LINE, "%s %s", text ? "restored" : "cannot read", SAVE_FILE);
  if (text && succeeds(g, mg_sim_restore(&sim, g->rule, text))) start_afresh(g, sim);
  SDL_free(text);
}

// ---- Input ----

static void on_key_while_typing(game *g, SDL_Keycode key) {
  size_t length = SDL_strlen(g->typed);
  if (key == SDLK_BACKSPACE && length > 0) g->typed[length - 1] = '\0';
  if (key == SDLK_RETURN || key == SDLK_ESCAPE) g->is_typing = false;
  if (key == SDLK_RETURN) play(g, g->typed);
}

static void on_key(game *g, SDL_Keycode key) {
  char name[LINE];
  SDL_strlcpy(name, key == SDLK_RETURN ? "enter" : SDL_GetKeyName(key), LINE);
  SDL_strlwr(name);
  bool is_arrow = key == SDLK_UP || key == SDLK_DOWN || key == SDLK_LEFT || key == SDLK_RIGHT;
  if (key == SDLK_F5) save(g);
  if (key == SDLK_F9) restore(g);
  // A key whose name is one character comes again as text, with its case.
  if (SDL_utf8strlen(name) > 1 && !play_key(g, name) && is_arrow) play_word(g, name);
}

static void on_text(game *g, const char *text) {
  if (play_key(g, text)) return;
  switch (text[0]) {
    case 'u': undo(g); break;
    case 'r': start_level(g, g->level); break;
    case 'n': start_level(g, g->level + 1); break;
    case 'p': start_level(g, SDL_max(1, g->level - 1)); break;
    case 'q': SDL_PushEvent(&(SDL_Event){.type = SDL_QUIT}); break;
    case '.': play(g, NULL); break;
    case ':': g->is_typing = true, g->typed[0] = '\0'; break;
    default: break;
  }
}

static void on_mouse(game *g, const SDL_MouseButtonEvent *mouse) {
  mg_point cell = {mouse->y / cell_size(g), mouse->x / cell_size(g)};
  bool is_on_board = cell.row < mg_rows(g->picture) && cell.col < mg_cols(g->picture);
  if (mouse->type == SDL_MOUSEBUTTONDOWN) g->cursor = is_on_board ? cell : (mg_point){-1, -1};
  if (mouse->type == SDL_MOUSEBUTTONUP && g->cursor.row >= 0) play_mouse(g, g->cursor, cell);
}

static void run(game *g) {
  for (SDL_Event event = {0}; event.type != SDL_QUIT;) {
    draw_window(g, g->picture);
    SDL_RenderPresent(g->renderer);
    if (!SDL_WaitEvent(&event)) return;
    if (event.type == SDL_KEYDOWN) {
      (g->is_typing ? on_key_while_typing : on_key)(g, event.key.keysym.sym);
    } else if (event.type == SDL_TEXTINPUT) {
      g->is_typing ? (void)SDL_strlcat(g->typed, event.text.text, LINE)
                   : on_text(g, event.text.text);
    } else if (event.type == SDL_MOUSEBUTTONDOWN || event.type == SDL_MOUSEBUTTONUP) {
      on_mouse(g, &event.button);
    }
  }
}

// ---- Starting and quitting ----

// Gives the cause of a failure, or NULL.
static const char *open_game(game *g, const char *rule, const char *file) {
  if (file && !(g->pack = SDL_LoadFile(file, NULL))) return SDL_GetError();
  mg_status status = mg_engine_new(&g->engine, NULL);
  if (status == MG_OK) status = mg_grid_new(&g->picture, mg_engine_pool(g->engine), 1, 1);
  if (status == MG_OK) status = mg_grid_new(&g->previous, mg_engine_pool(g->engine), 1, 1);
  if (status != MG_OK) return mg_status_text(status);
  if (!succeeds(g, mg_rule_load(&g->rule, g->engine, rule)) || !start_level(g, 1))
    return g->message;
  SDL_Window *window;
  if (SDL_Init(SDL_INIT_VIDEO) != 0) return SDL_GetError();
  if (SDL_CreateWindowAndRenderer(WIDTH, HEIGHT, 0, &window, &g->renderer) != 0) {
    return SDL_GetError();
  }
  SDL_SetWindowTitle(window, rule);
  SDL_EventState(SDL_MOUSEMOTION, SDL_IGNORE);
  return NULL;
}

static void print_game(game *g) {
  char line[LINE];
  const char *board;
  describe(g, line);
  if (mg_sim_text(g->sim, "board", &board) == MG_OK) puts(board);
  printf("%s\n%s%s", line, g->message, g->message[0] ? "\n" : "");
}

int main(int count, char **arguments) {
  game g = {.cursor = {-1, -1}};
  if (count > 3) g.options.params = (const char *const *)arguments + 3;
  const char *problem = count < 2 ? "usage: sdl_player RULE [FILE [KEY=VALUE...]]"
                                  : open_game(&g, arguments[1], arguments[2]);
  if (problem) {
    (void)fprintf(stderr, "%s\n", problem);
  } else {
    run(&g);
    print_game(&g);
  }
  mg_grid_free(g.picture);
  mg_grid_free(g.previous);
  mg_engine_free(g.engine);
  SDL_free(g.history);
  SDL_free((void *)g.pack);
  SDL_Quit();
  return problem ? 2 : 0;
}
