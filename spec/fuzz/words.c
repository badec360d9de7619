// Whole numbers, against the C library; and strings of symbols.
#include <errno.h>

#include "format/symbols.h"
#include "fuzz.h"

static void check_number(const char *text, size_t size) {
  int64_t value = 0;
  number_status status = parse_integer((span){text, text + size}, &value);
  char *end;
  errno = 0;
  long long plain = strtoll(text, &end, 10);
  if (size > 0 && end == text + size && (is_digit((uint8_t)text[0]) || text[0] == '-')) {
    bool fits = errno == 0 && plain != INT64_MIN;
    claim(!fits || (status == NUMBER_OK && value == plain), "plain digits are read as by strtoll");
    claim(errno == 0 || status == NUMBER_TOO_LARGE, "what does not fit is too large");
  }
  if (status == NUMBER_OK && !memchr(text, '^', size)) {
    claim(strtod(text, NULL) == (double)value, "any other spelling is read as by strtod");
  }
}

static void check_symbols(span text) {
  symbols set;
  if (symbols_start(&set, text) != NULL) return;
  for (int i = 0; i < set.count; i++) {
    claim(symbols_find(&set, grapheme_key(symbol_text(&set, i))) == i,
          "a symbol stands for its place");
  }
  char why[80];
  symbols_explain(&set, take_grapheme(&text), why, sizeof why);
  claim(strlen(why) < sizeof why, "an explanation fits its room");
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  char *text = calloc(size + 1, 1);
  memcpy(text, data, size);
  check_number(text, size);
  free(text);
  check_symbols((span){(const char *)data, (const char *)data + size});
  return 0;
}
