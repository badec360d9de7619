// The loops over bit planes. kernels.c is compiled once for each instruction set, and a pool picks
// one of the resulting tables. Kernels neither allocate nor fail.
//
// A length `n` counts words and is a multiple of BLOCK_WORDS. Unless it says otherwise, a kernel
// that reads only the word it writes may be given the same plane as input and output.
#ifndef MOONGRID_KERNELS_H
#define MOONGRID_KERNELS_H

#include "moongrid/grid.h"

typedef uint64_t word;

enum {
  WORD_BITS = 64,
  BLOCK_WORDS = 8,  // the widest vector
  CELL_BITS = 32,
  MAX_DEPTH = 50,  // a cell's bits, and room for a sum of MG_MAX_OFFSETS cells
};

// The second operand of a comparison or a sum. A number costs no memory traffic.
typedef struct {
  bool is_number;
  int64_t number;
  const word *plane[MAX_DEPTH];
} operand;

typedef struct {
  word *const *a;
  const operand *b;
  int depth;
  bool is_signed;
  mg_comparison comparison;
  const word *inside;  // the result is cut to this, unless it is NULL
} compare_job;

typedef struct {
  word *const *out;
  word *const *a;
  const operand *b;
  const word *mask;
  int depth;
  bool subtract;
} add_job;

typedef struct {
  bool top_used;  // the top plane has a bit set
  bool carried;   // out of it, or borrowed
} add_result;

// One binary digit of every tile's distance to fall; gravity.c explains the method.
typedef struct {
  word *moving;  // out: the tiles whose digit is 1
  word *gaps;    // in and out: every second gap is kept, for the next digit
  const word *tiles, *fixed;
  word *scratch;  // room for two rows
  size_t rows, stride;
  bool upward;
} digit_job;

typedef struct {
  const char *name;

  void (*logic)(word *out, const word *a, mg_logic op, const word *b, size_t n);
  void (*select)(word *out, const word *mask, const word *inside, const word *outside, size_t n);
  void (*fill)(word *const *out, word *const *in, int depth, const word *mask, int32_t number,
               size_t n);
  bool (*compare)(word *out, const compare_job *job, size_t n);  // whether it holds anywhere
  add_result (*add)(const add_job *job, size_t n);

  bool (*any)(const word *a, size_t n);
  bool (*equal)(const word *a, const word *b, size_t n);
  int64_t (*count)(const word *a, const word *mask, size_t n);

  // These read around the word they write, so `out` must be another plane.
  void (*shift)(word *out, const word *in, int bits, const word *inside, size_t n);
  void (*dilate)(word *out, const word *in, bool corners, const word *inside, size_t stride,
                 size_t n);
  void (*count_around)(word *const *out, const word *in, bool corners, const word *inside,
                       size_t stride, size_t n);
  void (*square_corners)(word *out, word *const *in, int depth, size_t stride, size_t n);
  void (*square_cover)(word *out, const word *corners, size_t stride, size_t n);

  bool (*fall_digit)(const digit_job *job);  // whether a higher digit is left
  void (*fall)(word *out, const word *in, const word *moving, ptrdiff_t distance, size_t n);
  void (*transpose)(word block[WORD_BITS]);

  // Between 64 cells and one word of each of `depth` planes. `unpack` extends the sign.
  void (*pack_bytes)(word *const *planes, int depth, size_t at, const uint8_t *cells);
  void (*pack)(word *const *planes, int depth, size_t at, const int32_t *cells);
  void (*unpack)(int32_t *cells, word *const *planes, int depth, bool is_signed, size_t at);
} kernels;

extern const kernels kernels_portable, kernels_avx2, kernels_avx512;

// The table called `name`, or the best one for NULL. NULL if this processor cannot run it.
const kernels *kernels_choose(const char *name);

#endif
