// Moves as C values.
//
// A move is a word or a short list of words. A word that is a natural number stands for itself. Any
// other is negative, and is a place in the program's vocabulary: a table that gives the word for a
// string, a negative number or a table of the rule's own, and the reverse.
//
// A move of any other kind, such as a table with named fields, is "unusual". It stays a Lua value.
#ifndef MOONGRID_SIM_STEPPER_MOVE_H
#define MOONGRID_SIM_STEPPER_MOVE_H

#include "sim/compiler/compiler.h"

enum { MAX_MOVE_WORDS = 4, UNUSUAL_MOVE = -1 };

typedef struct {
  int32_t length;                 // of a list; 0 for a word by itself, or UNUSUAL_MOVE
  int32_t words[MAX_MOVE_WORDS];  // the rest are 0; an unusual move has its place in a Lua list
} move;

// A program, and the indices on Lua's stack of it and of its vocabulary.
typedef struct {
  lua_State *L;
  program *program;
  int program_at, table_at;
} vocabulary;

// The word for the value on top of the stack, which it pops. It must not be a natural number.
int32_t add_word(vocabulary v);
void push_word(vocabulary v, int32_t word_value);

// Whether a string is one word of a move as text, and not a number.
bool is_plain_word(lua_State *L, int index);

// Any value gives a move: one that is none is unusual.
move to_move(vocabulary v, int index);

// A list becomes a new table. The move must not be unusual.
void push_move(vocabulary v, const move *m);

enum { NO_KEY = -1, KEY_WORD_BITS = 15 };

// A different number for each move, for a compiled hook to branch on. NO_KEY if there is none.
INLINE int64_t move_key(const move *m) {
  const uint32_t half = 1 << (KEY_WORD_BITS - 1);
  uint64_t key = (uint64_t)m->length, too_large = m->length == UNUSUAL_MOVE;
  for (int i = 0; i < MAX_MOVE_WORDS; i++) {
    uint32_t field = (uint32_t)m->words[i] + half;
    key = key << KEY_WORD_BITS | field;
    too_large |= field >> KEY_WORD_BITS;
  }
  return too_large ? NO_KEY : (int64_t)key;
}

#endif
