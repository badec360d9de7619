// Reading RLE, and the `#` lines that Golly acts on. format/pattern.h declares the writer.
#ifndef MOONGRID_FORMAT_PATTERN_RLE_H
#define MOONGRID_FORMAT_PATTERN_RLE_H

#include "format/pattern.h"
#include "format/pattern_canvas.h"

// Takes a rule or a position from the current line, which starts with `#`, if it gives one.
bool read_pattern_comment(scanner *s, pattern_info *info);

// What has been read of an item, which may be split over lines.
typedef struct {
  uint32_t first_page;  // of the ten letters that start a state above 24: p, or a for MCell
  int64_t count;        // -1 for none
  int32_t page;
  bool ended;
} rle_item;

// Draws the rest of the current line.
bool read_rle_items(canvas *c, rle_item *item);

// Refuses an item that was left unfinished.
bool check_rle_end(scanner *s, const rle_item *item);

// Reads from the current line, which is the header or the first with cells, to the end.
bool read_rle(canvas *c, pattern_info *info);

#endif
