// Writes PNG and GIF, through libpng and giflib, from grids whose cells are indexes into a palette.
// picture.lua describes the table that both functions take. The file is open before the call.
#include <gif_lib.h>
#include <png.h>
#include <string.h>

#include "cli/host/host.h"
#include "grid/storage/cells.h"

// The last frame of a GIF stays FINAL_PAUSES times as long as the others.
enum { COLOURS = 256, SMALLEST_WITH_GAPS = 6, LONGEST_SIDE = 65535, FINAL_PAUSES = 6 };

typedef struct {
  int frame_count, scale, delay, width, height, colour_count;
  const mg_grid **frames;
  const unsigned char *palette;
  int32_t *cells;
  unsigned char *pixels;  // one line of the image
} picture;

static int integer_field(lua_State *L, const char *name) {
  lua_getfield(L, 1, name);
  return check_int(L, -1, name, 1, LONGEST_SIDE);
}

static picture check_picture(lua_State *L) {
  picture p = {.scale = integer_field(L, "scale"), .delay = integer_field(L, "delay")};
  size_t bytes;
  lua_getfield(L, 1, "palette");
  p.palette = (const unsigned char *)luaL_checklstring(L, -1, &bytes);
  p.colour_count = bytes / 3 < COLOURS ? (int)(bytes / 3) : COLOURS;
  lua_getfield(L, 1, "frames");
  int list = lua_gettop(L);
  p.frame_count = check_list(L, list, "frames");
  p.frames = push_buffer(L, (size_t)p.frame_count, sizeof(void *));
  lua_geti(L, list, 1);
  const mg_grid *first = &check_handle(L, -1)->grid;
  for (int i = 0; i < p.frame_count; i++, lua_pop(L, 1)) {
    lua_geti(L, list, i + 1);
    p.frames[i] = check_grid(L, -1, first);
  }
  p.width = mg_cols(first) * p.scale;
  p.height = mg_rows(first) * p.scale;
  p.cells = push_buffer(L, grid_row_room(first), sizeof *p.cells);
  p.pixels = push_buffer(L, (size_t)p.width, 1);
  return p;
}

// Gives line `y` of pixels. Lines must be drawn in order, since a row of cells is read only at its
// first line. Cells that are large enough are separated by one pixel of background.
static unsigned char *draw_line(const picture *p, const mg_grid *frame_grid, int y) {
  int gap = p->scale >= SMALLEST_WITH_GAPS ? p->scale - 1 : -1;
  if (y % p->scale == 0) grid_get_row(frame_grid, y / p->scale, p->cells);
  for (int x = 0; x < p->width; x++) {
    bool in_gap = x % p->scale == gap || y % p->scale == gap;
    p->pixels[x] = in_gap ? 0 : (unsigned char)p->cells[x / p->scale];
  }
  return p->pixels;
}

// ---- PNG ----

static void put_png(png_structp png, png_bytep bytes, size_t count) {
  (void)png;
  output_put_file(bytes, count);
}

static void flush_png(png_structp png) {
  (void)png;
}

static bool encode_png(png_structp png, png_infop info, const picture *p) {
  if (setjmp(png_jmpbuf(png))) return false;
  png_set_write_fn(png, NULL, put_png, flush_png);
  png_set_IHDR(png, info, (png_uint_32)p->width, (png_uint_32)p->height, 8, PNG_COLOR_TYPE_PALETTE,
               PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
  png_set_PLTE(png, info, (png_const_colorp)p->palette, p->colour_count);
  png_write_info(png, info);
  for (int y = 0; y < p->height; y++) png_write_row(png, draw_line(p, p->frames[0], y));
  png_write_end(png, NULL);
  return true;
}

static int core_write_png(lua_State *L) {
  picture p = check_picture(L);
  png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
  png_infop info = png ? png_create_info_struct(png) : NULL;
  bool encoded = info && encode_png(png, info, &p);
  png_destroy_write_struct(&png, &info);
  if (!encoded) fail(L, "the PNG could not be encoded");
  return 0;
}

// ---- GIF ----

static int put_gif(GifFileType *gif, const GifByteType *bytes, int count) {
  (void)gif;
  output_put_file(bytes, (size_t)count);
  return count;
}

static bool put_gif_opening(GifFileType *gif, const picture *p) {
  static const unsigned char loop_for_ever[] = {1, 0, 0};
  GifColorType colours[COLOURS] = {{0}};
  memcpy(colours, p->palette, (size_t)p->colour_count * sizeof *colours);
  int bits = GifBitSize(p->colour_count);
  ColorMapObject map = {.ColorCount = 1 << bits, .BitsPerPixel = bits, .Colors = colours};
  EGifSetGifVersion(gif, true);
  return EGifPutScreenDesc(gif, p->width, p->height, 8, 0, &map) &&
         EGifPutExtensionLeader(gif, APPLICATION_EXT_FUNC_CODE) &&
         EGifPutExtensionBlock(gif, 11, "NETSCAPE2.0") &&
         EGifPutExtensionBlock(gif, sizeof loop_for_ever, loop_for_ever) &&
         EGifPutExtensionTrailer(gif);
}

static bool put_gif_frame(GifFileType *gif, const picture *p, int index) {
  GraphicsControlBlock control = {
      .DisposalMode = DISPOSE_DO_NOT,
      .DelayTime = p->delay * (index == p->frame_count - 1 ? FINAL_PAUSES : 1),
      .TransparentColor = NO_TRANSPARENT_COLOR};
  GifByteType block[4];
  bool written = EGifPutExtension(gif, GRAPHICS_EXT_FUNC_CODE,
                                  (int)EGifGCBToExtension(&control, block), block) &&
                 EGifPutImageDesc(gif, 0, 0, p->width, p->height, false, NULL);
  for (int y = 0; written && y < p->height; y++) {
    written = EGifPutLine(gif, draw_line(p, p->frames[index], y), p->width);
  }
  return written;
}

static int core_write_gif(lua_State *L) {
  picture p = check_picture(L);
  int error;
  GifFileType *gif = EGifOpen(NULL, put_gif, &error);
  bool encoded = gif && put_gif_opening(gif, &p);
  for (int i = 0; encoded && i < p.frame_count; i++) encoded = put_gif_frame(gif, &p, i);
  if (gif && !EGifCloseFile(gif, &error)) encoded = false;
  if (!encoded) fail(L, "the GIF could not be encoded");
  return 0;
}

const luaL_Reg image_functions[] = {
    {"write_png", core_write_png}, {"write_gif", core_write_gif}, {NULL, NULL}};
