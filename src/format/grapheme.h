// What a person sees as one character: an emoji with its selector or its joined parts, or a letter
// with its accents. Unicode calls that a grapheme cluster.
#ifndef MOONGRID_FORMAT_GRAPHEME_H
#define MOONGRID_FORMAT_GRAPHEME_H

#include "format/text.h"

// Takes one, which is empty at the end.
span take_grapheme(span *text);

size_t count_graphemes(span text);

// The same for all spellings of one: with or without a variation selector, and with accents joined
// to the letter or not. It is the code point if one suffices, and otherwise a hash above them all.
uint64_t grapheme_key(span grapheme);

#endif
