// Boards as text, a row at a time.
#ifndef MOONGRID_FORMAT_WRITER_H
#define MOONGRID_FORMAT_WRITER_H

#include "format/symbols.h"
#include "grid/storage/grid.h"

// The bytes that write_row may need for a row of `cols` cells.
size_t row_text_room(int cols, const symbols *set);

// Finds a cell that has no symbol in `set`. MG_OK if there is none, and otherwise MG_OUT_OF_BOUNDS.
mg_status find_unencodable(const mg_grid *grid, const symbols *set, mg_point *cell, int32_t *value);

// Writes symbols side by side, or integers separated by spaces, with no line end. `room` is aligned
// for integers, and the text starts at its first byte. Gives the length.
size_t write_row(void *room, const mg_grid *grid, int row, const symbols *set);

// A small grid whose cells take a byte each is written all at once, with a line end after each row.
// Gives the end of the text, and may write anything in the rest of its room.
enum { SHORT_TEXT_ROOM = 2 * MOST_SMALL_CELLS + 32 };
bool is_short_text(const mg_grid *grid, const symbols *set);
char *write_short_text(char *at, const mg_grid *grid, const symbols *set);

enum { INTEGER_ROOM = sizeof "-9223372036854775808" };

// Writes in decimal, with no final NUL, and gives the end.
char *write_integer(char *at, int64_t value);

#endif
