// Boards pasted from a program: lists in brackets or braces, with the code around them, such as
//
//   4, 5, ['AB', 'CD']      new String[]{"AB", "CD"}      board = [[1, 2], [3, 4]]
//   solution(2, 2, [AB, CD])      {"m": 2, "n": 2, "board": ["AB", "CD"]}
#ifndef MOONGRID_FORMAT_PASTED_H
#define MOONGRID_FORMAT_PASTED_H

#include "format/builder.h"
#include "format/header.h"

typedef enum { NOT_PASTED, MAYBE_PASTED, SURELY_PASTED } pasted_guess;

// MAYBE_PASTED is a line that could as well be a title, such as "[Input]" or "n = 3".
pasted_guess guess_pasted(span line, const symbols *set);

// Reads from the scanner's place. `h` holds the fields read so far, and receives the rest.
bool read_pasted(builder *b, const header_schema *schema, header *h, mg_grid *board);

#endif
