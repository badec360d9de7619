// How cells are written as text: one symbol each, or as integers.
#ifndef MOONGRID_FORMAT_SYMBOLS_H
#define MOONGRID_FORMAT_SYMBOLS_H

#include "format/text.h"

enum { MAX_SYMBOLS = 255, NO_SYMBOL = 255 };

// The symbol at index i stands for the value i. With no symbols, cells are integers.
typedef struct {
  int count;
  bool numeric;     // cells may be digits, so a row can look like a header
  bool folds_case;  // all its letters are of one case, so the other is accepted too
  uint32_t chars[MAX_SYMBOLS];
  uint8_t by_byte[256];  // NO_SYMBOL for every byte that is not an ASCII symbol
  bool is_ascii;
  uint8_t by_value[256];  // the reverse, if all are ASCII
} symbols;

// Gives NULL, or what is wrong with `text`.
const char *symbols_start(symbols *set, span text);

// The value of `c`, or NO_SYMBOL.
int symbols_find(const symbols *set, uint32_t c);

// Whether `c` is one of the characters of `syntax`. A symbol never is: it always stands for a cell.
bool is_syntax(const symbols *set, uint32_t c, const char *syntax);

// Writes why `c` is not a symbol, with a hint if it looks like one.
void symbols_explain(const symbols *set, uint32_t c, char *message, size_t room);

#endif
