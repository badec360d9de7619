// How cells are written as text: one symbol each, or as integers.
#ifndef MOONGRID_FORMAT_SYMBOLS_H
#define MOONGRID_FORMAT_SYMBOLS_H

#include "format/grapheme.h"

enum { MAX_SYMBOLS = 255, NO_SYMBOL = 255, SYMBOL_TEXT_ROOM = 2048, LONGEST_SYMBOL = 64 };

// The symbol at index i stands for the value i. With no symbols, cells are integers.
typedef struct {
  int count;
  bool numeric;          // cells may be digits, so a row can look like a header
  bool folds_case;       // all its letters are of one case, so the other is accepted too
  char separators[4];    // between cells, besides spaces
  uint8_t by_byte[256];  // NO_SYMBOL for every byte that is not an ASCII symbol
  bool is_ascii;
  uint8_t by_value[256];  // the reverse, if all are ASCII
  uint64_t keys[MAX_SYMBOLS];
  uint16_t starts[MAX_SYMBOLS + 1];  // of each symbol in `text`
  char text[SYMBOL_TEXT_ROOM];
} symbols;

// Gives NULL, or what is wrong with `text`.
const char *symbols_start(symbols *set, span text);

// The value of a code point or of a grapheme's key, or NO_SYMBOL.
int symbols_find(const symbols *set, uint64_t key);

// The value of the same letter in its other case, if that is accepted; or NO_SYMBOL.
int symbols_find_folded(const symbols *set, uint64_t key);

static inline span symbol_text(const symbols *set, int value) {
  return (span){set->text + set->starts[value], set->text + set->starts[value + 1]};
}

static inline bool has_space_symbol(const symbols *set) {
  return set->by_byte[' '] != NO_SYMBOL;
}

// Whether `c` is one of the characters of `syntax`. A symbol never is: it always stands for a cell.
bool is_syntax(const symbols *set, uint32_t c, const char *syntax);

// Writes why a grapheme is not a symbol, with a hint if it looks like one.
void symbols_explain(const symbols *set, span grapheme, char *message, size_t room);

#endif
