// Stands in for the user of scripts/examples/sdl_player.c, which is linked with --wrap for the two
// functions below. Whenever the player waits, a line of standard input becomes an event in SDL's
// queue: "key NAME", "text TEXT", "press X Y" or "release X Y". The end of the input quits.
// Each frame is stored as NUMBER.ppm, from 1.
#include <SDL.h>
#include <stdio.h>

int real_wait(SDL_Event *event) __asm__("__real_SDL_WaitEvent");
int wait_for_input(SDL_Event *event) __asm__("__wrap_SDL_WaitEvent");
void real_present(SDL_Renderer *renderer) __asm__("__real_SDL_RenderPresent");
void store_frame(SDL_Renderer *renderer) __asm__("__wrap_SDL_RenderPresent");

static SDL_Event read_event(void) {
  char kind[16], rest[SDL_TEXTINPUTEVENT_TEXT_SIZE], *y;
  SDL_Event event = {.type = SDL_QUIT};
  if (scanf("%15s %31[^\n]", kind, rest) != 2) return event;
  if (SDL_strcmp(kind, "key") == 0) {
    event.type = SDL_KEYDOWN;
    event.key.keysym.sym = SDL_GetKeyFromName(rest);
  } else if (SDL_strcmp(kind, "text") == 0) {
    event.type = SDL_TEXTINPUT;
    SDL_strlcpy(event.text.text, rest, sizeof event.text.text);
  } else {
    event.type = SDL_strcmp(kind, "press") == 0 ? SDL_MOUSEBUTTONDOWN : SDL_MOUSEBUTTONUP;
    event.button.x = (Sint32)SDL_strtol(rest, &y, 10);
    event.button.y = (Sint32)SDL_strtol(y, NULL, 10);
  }
  return event;
}

// The window's own events are dropped, so that each line gives one frame, besides any animation.
int wait_for_input(SDL_Event *event) {
  if (!SDL_QuitRequested()) {
    SDL_Event next = read_event();
    SDL_FlushEvents(SDL_FIRSTEVENT, SDL_LASTEVENT);
    SDL_PushEvent(&next);
  }
  return real_wait(event);
}

void store_frame(SDL_Renderer *renderer) {
  static int frames;
  int width, height;
  char name[32];
  SDL_GetRendererOutputSize(renderer, &width, &height);
  size_t count = (size_t)width * (size_t)height;
  void *pixels = SDL_calloc(count, 3);
  (void)SDL_snprintf(name, sizeof name, "%d.ppm", ++frames);
  FILE *file = fopen(name, "wb");
  if (!file ||
      SDL_RenderReadPixels(renderer, NULL, SDL_PIXELFORMAT_RGB24, pixels, 3 * width) != 0 ||
      fprintf(file, "P6 %d %d 255\n", width, height) < 0 ||
      fwrite(pixels, 3, count, file) != count || fclose(file) != 0) {
    abort();
  }
  SDL_free(pixels);
  real_present(renderer);
}
