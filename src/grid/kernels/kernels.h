// The loops over bit planes. kernels.c is compiled once for each instruction set, and a pool picks
// one of the resulting tables. Kernels neither allocate nor fail.
//
// A length `n` counts words and is a multiple of BLOCK_WORDS. `inside` is the plane of all cells.
#ifndef MOONGRID_GRID_KERNELS_KERNELS_H
#define MOONGRID_GRID_KERNELS_KERNELS_H

#include "moongrid/grid.h"

#define INLINE static inline __attribute__((always_inline))

// For the unusual cases of a short function, which then need not save registers for them.
#define OUT_OF_LINE static __attribute__((noinline, unused))

// A loop of constant length, unrolled so that every index is a constant and arrays are registers.
// NOLINTNEXTLINE(bugprone-macro-parentheses): `i` is a name to declare
#define EACH(i, count) _Pragma("GCC unroll 16") for (int i = 0; i < (count); i++)

typedef uint64_t word;

enum {
  WORD_BITS = 64,
  WORD_DIGITS = 6,
  BLOCK_WORDS = 8,  // the widest vector
  MARGIN = 2,       // how far a kernel may look from a cell, and so beyond the board
  CELL_BITS = 32,
  MAX_DEPTH = 50,  // a cell's bits, and room for a sum of MG_MAX_OFFSETS cells
};

// On x86 without the instruction for it, the builtin would be a call into the compiler's library.
INLINE int32_t count_bits(word bits) {
#if defined(__x86_64__) && !defined(__POPCNT__)
  bits -= bits >> 1 & 0x5555555555555555;
  bits = (bits & 0x3333333333333333) + (bits >> 2 & 0x3333333333333333);
  return (int32_t)(((bits + (bits >> 4)) & 0x0F0F0F0F0F0F0F0F) * 0x0101010101010101 >> 56);
#else
  return __builtin_popcountll(bits);
#endif
}

// The truth tables of a gate's inputs. Combining them with & | ^ ~ gives the table of that formula.
enum { GATE_A = 0xF0, GATE_B = 0xCC, GATE_C = 0xAA, GATE_TABLES = 256 };

enum {
  GATE_ANY = GATE_A | GATE_B | GATE_C,
  GATE_MAJORITY = (GATE_A & GATE_B) | (GATE_C & (GATE_A | GATE_B)),
};

// Gives whether it set any bit.
typedef bool gate_kernel(word *out, const word *a, const word *b, const word *c, const word *inside,
                         size_t n);

// A stencil computes each cell from those near it, never further away than the spare bits and rows.
typedef enum {
  SHORT_SHIFT,  // the plane moved by `rows` and `cols`
  ANY_OF_4,
  ANY_OF_8,
  COUNT_OF_4,  // as binary digits
  COUNT_OF_8,
} stencil_kind;

typedef struct {
  uint8_t kind;
  int8_t rows, cols;
} stencil;

enum { MAX_STENCIL_OUTPUTS = 4 };

static inline int stencil_outputs(stencil how) {
  return how.kind == COUNT_OF_8 ? 4 : how.kind == COUNT_OF_4 ? 3 : 1;
}

// Each cell becomes bit 2 * count + other of `table`, from its count of neighbours in `in` and its
// own bit in `other`.
enum { COUNTS = 9 };

typedef struct {
  word *out;
  const word *in, *other, *inside;
  size_t rows, stride;
  bool corners;
  uint32_t table;
} totalistic_job;

enum { BAND_ROWS = 16 };

// Patches that lie side by side (storage/patches.h): the same `words` of each of `rows` rows.
typedef struct {
  uint32_t patch, column;  // the number of the first, and which word of a row it has
  uint32_t at;             // the index of its first word in a plane
  uint16_t rows, words;
} patch_run;

// Of a patch and those on either side, as three bits from the left, the ones within MARGIN of some
// of its columns.
static inline word sides_near(word columns) {
  return (word)(columns << (WORD_BITS - MARGIN) != 0) | (word)(columns != 0) << 1 |
         (word)(columns >> (WORD_BITS - MARGIN) != 0) << 2;
}

// Marks those patches in the words of a set. They may lie a band off the board, either way.
static inline void mark_sides(word *set, size_t patch, word sides) {
  ptrdiff_t first = (ptrdiff_t)patch - 1;
  unsigned skip = (size_t)first % WORD_BITS;
  word *at = set + (first >> WORD_DIGITS);
  at[0] |= sides << skip;
  if (skip > WORD_BITS - 3) at[1] |= sides >> (WORD_BITS - skip);
}

// An offset as a distance through a plane's flat array.
static inline ptrdiff_t bits_to(size_t stride, mg_point offset) {
  return offset.row * (ptrdiff_t)stride * WORD_BITS + offset.col;
}

// Offsets within the spare bits and rows, as distances in bits.
enum { MAX_NEAR = 3 };

typedef struct {
  int count;
  ptrdiff_t bits[MAX_NEAR];
} near_offsets;

// Tiles that fall by the binary digits of their distances; gravity/straight.h explains the method.
// A gap is 0 in every plane, so moving one changes nothing. The mask of the tiles therefore stays
// as it is, and serves only to tell how many digits there are.
typedef struct {
  word *const *planes;  // the mask of the tiles, and then every plane that moves
  int count;
  word *gaps;  // the empty cells that are not fixed; overwritten
  const word *fixed;
  int rows, cols;
  size_t stride, n;
  mg_direction direction;
} fall_job;

// Rows of bytes, each `pitch` after the last.
typedef struct {
  const uint8_t *first;
  size_t rows, cols, pitch;
} byte_rows;

// The length of a buffer for one row, since the kernels convert 64 cells at a time.
static inline size_t padded_cols(size_t cols) {
  return (cols + WORD_BITS - 1) / WORD_BITS * WORD_BITS;
}

// A byte that `translate` has no entry for.
enum { UNTRANSLATED = 0xFF };

// The text of a small board, as masks with a bit for each byte. Any byte in none of them is free.
enum { TEXT_PIECE = 32, MOST_TEXT_PIECES = 9, TABLE_SLICES = 8 };

typedef struct {
  int piece_count, plane_words;
  struct {
    uint32_t cells, line_ends, separators;
  } pieces[MOST_TEXT_PIECES];
  uint8_t separator;

  // The value of each symbol, as for `translate`, and the sixteenths of that table which have one.
  const uint8_t *table;
  int slice_count;
  uint8_t slice_starts[TABLE_SLICES];
} text_shape;

// What a draw gives, by its top byte. One whose top byte is not below `limit` is rejected.
typedef struct {
  size_t limit;
  int32_t values[UINT8_MAX + 1];
} byte_choices;

struct run_sets;

typedef struct {
  const char *name;

  gate_kernel *const *gate;  // by truth table

  bool (*any)(const word *a, size_t n);
  bool (*equal)(const word *a, const word *b, size_t n);
  int64_t (*count)(const word *a, const word *mask, size_t n);

  // Replaces the count of each patch of a run, and gives by how much their sum has grown.
  int64_t (*recount)(uint16_t *tallies, const word *a, size_t stride, patch_run run);

  // These read around the word they write, so `out` must be another plane.
  void (*shift)(word *out, const word *in, ptrdiff_t bits, const word *inside, size_t n);
  void (*stencil)(word *const *out, const word *in, stencil how, const word *inside, size_t stride,
                  size_t n);
  bool (*totalistic)(const totalistic_job *job);
  // Only in the runs, which are of one patch each. Marks the patches near each difference from
  // `previous`, which may be `out`.
  void (*totalistic_patches)(const totalistic_job *job, const patch_run *runs, size_t count,
                             const word *previous, word *changed);
  bool (*match)(word *out, const word *const *in, int depth, const near_offsets *near, size_t n);
  void (*cover)(word *out, const word *matched, const near_offsets *near, size_t n);

  // From planes[1] onwards, writes the mask of the tiles that are not fixed to planes[0], and that
  // of the empty cells that are not fixed to `gaps`. False if there is no gap.
  bool (*find_gaps)(word *const *planes, int count, word *gaps, const word *fixed,
                    const word *inside, size_t n);
  void (*fall)(const fall_job *job);
  void (*transpose)(word block[WORD_BITS]);

  // The first writes `runs_before`, and gives the number of runs. The second joins the run of each
  // cell in `joined` to that of the cell `bits` further on, and gives the number of unions.
  int32_t (*count_runs)(const struct run_sets *runs);
  int32_t (*join_runs)(const struct run_sets *runs, const word *joined, ptrdiff_t bits);

  // Makes `batch_draws` draws, for which `out` has room. Writes the values of those that are
  // accepted, and gives their number. The generator's state must not be all 0.
  size_t (*draw_values)(int32_t *out, const byte_choices *from, mg_random *random);
  size_t batch_draws;

  // These convert between 64 cells and word `at` of each of `depth` planes. `unpack` extends the
  // sign.
  void (*pack)(word *const *planes, int depth, size_t at, const int32_t *cells);
  void (*unpack)(int32_t *cells, const word *const *planes, int depth, bool is_signed, size_t at);

  // The same for padded rows of bytes, and up to 8 planes.
  void (*pack_bytes)(word *const *planes, int depth, size_t at, size_t stride, byte_rows cells);
  void (*unpack_bytes)(uint8_t *cells, const word *const *planes, int depth, size_t at,
                       size_t count);

  // Looks up each byte, and gives the bitwise or of the results. The upper half of the table is all
  // UNTRANSLATED, and the rows of `out` are padded.
  uint8_t (*translate)(uint8_t *out, byte_rows in, const uint8_t table[256]);

  // Reads whole pieces of text into small planes, and gives their number; or -1, with nothing
  // written, if the text does not have that shape.
  int (*read_small)(word *planes, const uint8_t *text, const text_shape *shape);
} kernels;

extern const kernels kernels_portable, kernels_avx2, kernels_avx512;

// The table called `name`, or the best one for NULL. NULL if this processor cannot run it.
const kernels *kernels_choose(const char *name);

#endif
