// The words, numbers and rule strings in the lines of pattern files. Each `take_` skips spaces
// first, and takes nothing more if it gives false.
#ifndef MOONGRID_FORMAT_PATTERN_WORDS_H
#define MOONGRID_FORMAT_PATTERN_WORDS_H

#include "format/pattern.h"

static inline bool is_ascii_letter(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

bool take_literal(span *text, const char *literal);

// The same in either case, and not where it only starts a word: "#R" is in "#R 23/3" and
// "#rB3/S23", but not in "#Rabbits".
bool take_keyword(span *text, const char *keyword);

// An integer that is no farther from 0 than `most`.
bool take_integer(span *text, int64_t most, int64_t *value);

// Takes the rest of the current line as the rule.
bool take_rule(scanner *s, pattern_info *info);

// If the current line starts with "#R" or "#Rule", takes the rule that follows, without any remark
// after it. False only after a failure.
bool read_rule_line(scanner *s, pattern_info *info);

// Records a failure that quotes the character at `at`, in the current line.
bool fail_at_char(scanner *s, const char *at, const char *why);

#endif
