// The kernels, written once over `vec` and compiled for each instruction set.
//
// Most grids are a few planes deep. A kernel that loops over planes is therefore an inline function
// called with each small depth as a constant, which unrolls that loop and keeps the plane pointers
// in registers.
#include "grid/vector.h"

// ---- Cell by cell ----

INLINE void logic_as(word *out, const word *a, mg_logic op, const word *b, size_t n) {
  for (size_t i = 0; i < n; i += LANES) {
    vec x = load(a + i), y = load(b + i);
    store(out + i, op == MG_AND ? x & y : op == MG_OR ? x | y : op == MG_XOR ? x ^ y : x & ~y);
  }
}

static void logic(word *out, const word *a, mg_logic op, const word *b, size_t n) {
  switch (op) {
    case MG_AND: logic_as(out, a, MG_AND, b, n); break;
    case MG_OR: logic_as(out, a, MG_OR, b, n); break;
    case MG_XOR: logic_as(out, a, MG_XOR, b, n); break;
    case MG_AND_NOT: logic_as(out, a, MG_AND_NOT, b, n); break;
  }
}

static void select_by(word *out, const word *mask, const word *inside, const word *outside,
                      size_t n) {
  for (size_t i = 0; i < n; i += LANES) {
    vec m = load(mask + i);
    store(out + i, (m & load(inside + i)) | (~m & load(outside + i)));
  }
}

INLINE vec digit_of(int64_t number, int k) {
  return all_if((uint64_t)number >> k & 1);
}

// Two planes at a time, which halves the reads of the mask.
static void fill(word *const *out, word *const *in, int depth, const word *mask, int32_t number,
                 size_t n) {
  int k = 0;
  for (; k + 1 < depth; k += 2) {
    word *low_out = out[k], *high_out = out[k + 1];
    const word *low = in[k], *high = in[k + 1];
    const vec low_digit = digit_of(number, k), high_digit = digit_of(number, k + 1);
    for (size_t i = 0; i < n; i += LANES) {
      vec m = load(mask + i);
      store(low_out + i, (m & low_digit) | (~m & load(low + i)));
      store(high_out + i, (m & high_digit) | (~m & load(high + i)));
    }
  }
  if (k < depth) logic(out[k], in[k], (uint32_t)number >> k & 1 ? MG_OR : MG_AND_NOT, mask, n);
}

// Goes from the lowest bit up, so that each higher bit overrules the verdict so far.
INLINE bool compare_as(word *out, const compare_job *job, int depth, bool ordered, bool is_number,
                       size_t n) {
  mg_comparison how = job->comparison;
  const vec on_tie = all_if(how == MG_LE || how == MG_GT);
  const vec negate = all_if(how == MG_EQ || how == MG_GT || how == MG_GE);
  const vec sign = all_if(job->is_signed);
  const word *a[MAX_DEPTH], *b[MAX_DEPTH], *inside = job->inside;
  vec digits[MAX_DEPTH], found = {0};
  for (int k = 0; k < depth; k++) {
    a[k] = job->a[k];
    if (is_number) digits[k] = digit_of(job->b->number, k);
    if (!is_number) b[k] = job->b->plane[k];
  }
  for (size_t i = 0; i < n; i += LANES) {
    vec verdict = on_tie;
    for (int k = 0; k < depth; k++) {
      vec x = load(a[k] + i), y = is_number ? digits[k] : load(b[k] + i);
      vec flip = k == depth - 1 ? sign : all_if(false);
      verdict = ordered ? majority(x ^ ~flip, y ^ flip, verdict) : verdict | (x ^ y);
    }
    verdict = inside ? (verdict ^ negate) & load(inside + i) : verdict ^ negate;
    store(out + i, verdict);
    found |= verdict;
  }
  return nonzero(found);
}

INLINE bool compare_with_number(word *out, const compare_job *job, bool ordered, size_t n) {
  switch (job->depth) {
    case 1: return compare_as(out, job, 1, ordered, true, n);
    case 2: return compare_as(out, job, 2, ordered, true, n);
    case 3: return compare_as(out, job, 3, ordered, true, n);
    case 4: return compare_as(out, job, 4, ordered, true, n);
    default: return compare_as(out, job, job->depth, ordered, true, n);
  }
}

static bool compare(word *out, const compare_job *job, size_t n) {
  bool ordered = job->comparison != MG_EQ && job->comparison != MG_NE;
  if (!job->b->is_number) return compare_as(out, job, job->depth, ordered, false, n);
  return ordered ? compare_with_number(out, job, true, n) : compare_with_number(out, job, false, n);
}

INLINE add_result add_as(const add_job *job, int depth, bool is_number, size_t n) {
  const vec borrow = all_if(job->subtract);
  word *out[MAX_DEPTH];
  const word *a[MAX_DEPTH], *b[MAX_DEPTH], *mask = job->mask;
  vec digits[MAX_DEPTH], top = {0}, carried = {0};
  for (int k = 0; k < depth; k++) {
    out[k] = job->out[k];
    a[k] = job->a[k];
    if (is_number) digits[k] = digit_of(job->b->number, k);
    if (!is_number) b[k] = job->b->plane[k];
  }
  for (size_t i = 0; i < n; i += LANES) {
    vec carry = {0}, sum = {0}, m = load(mask + i);
    for (int k = 0; k < depth; k++) {
      vec x = load(a[k] + i), y = (is_number ? digits[k] : load(b[k] + i)) & m;
      sum = x ^ y ^ carry;
      carry = majority(x ^ borrow, y, carry);
      store(out[k] + i, sum);
    }
    top |= sum;
    carried |= carry;
  }
  return (add_result){nonzero(top), nonzero(carried)};
}

static add_result add(const add_job *job, size_t n) {
  if (!job->b->is_number) return add_as(job, job->depth, false, n);
  switch (job->depth) {
    case 2: return add_as(job, 2, true, n);
    case 3: return add_as(job, 3, true, n);
    case 4: return add_as(job, 4, true, n);
    default: return add_as(job, job->depth, true, n);
  }
}

// ---- Reductions ----

// Most planes show a bit at once, and the others are empty to the end.
static bool any(const word *a, size_t n) {
  enum { BATCH = 8 * LANES };
  size_t i = 0;
  if (nonzero(load(a))) return true;
  for (; i + BATCH <= n; i += BATCH) {
    vec bits = {0};
    for (size_t j = 0; j < BATCH; j += LANES) bits |= load(a + i + j);
    if (nonzero(bits)) return true;
  }
  vec bits = {0};
  for (; i < n; i += LANES) bits |= load(a + i);
  return nonzero(bits);
}

static bool equal(const word *a, const word *b, size_t n) {
  for (size_t i = 0; i < n; i += LANES) {
    if (nonzero(load(a + i) ^ load(b + i))) return false;
  }
  return true;
}

static int64_t count(const word *a, const word *mask, size_t n) {
  int64_t total = 0;
  for (size_t i = 0; i < n; i++) total += __builtin_popcountll(a[i] & mask[i]);
  return total;
}

// ---- Neighbourhoods ----

static void shift(word *out, const word *in, int bits, const word *inside, size_t n) {
  for (size_t i = 0; i < n; i += LANES) {
    // Two shifts, because one by 64 would be undefined when `bits` is 0.
    vec carried = load(in + i - 1) >> 1 >> (WORD_BITS - 1 - bits);
    store(out + i, (load(in + i) << bits | carried) & load(inside + i));
  }
}

INLINE void dilate_as(word *out, const word *in, bool corners, const word *inside, size_t stride,
                      size_t n) {
  for (size_t i = 0; i < n; i += LANES) {
    const word *at = in + i, *above = at - stride, *below = at + stride;
    vec near = beside(at) | load(above) | load(below);
    if (corners) near |= west(above) | east(above) | west(below) | east(below);
    store(out + i, near & load(inside + i));
  }
}

static void dilate(word *out, const word *in, bool corners, const word *inside, size_t stride,
                   size_t n) {
  if (corners) {
    dilate_as(out, in, true, inside, stride, n);
  } else {
    dilate_as(out, in, false, inside, stride, n);
  }
}

typedef struct {
  vec ones, twos;
} small_sum;

INLINE small_sum add_three(vec a, vec b, vec c) {
  return (small_sum){a ^ b ^ c, majority(a, b, c)};
}

INLINE small_sum add_row(const word *at, bool sides) {
  return sides ? add_three(west(at), load(at), east(at)) : (small_sum){load(at), {0}};
}

INLINE void count_around_as(word *const *out, const word *in, bool corners, const word *inside,
                            size_t stride, size_t n) {
  word *out1 = out[0], *out2 = out[1], *out4 = out[2], *out8 = corners ? out[3] : NULL;
  for (size_t i = 0; i < n; i += LANES) {
    const word *at = in + i;
    small_sum above = add_row(at - stride, corners), below = add_row(at + stride, corners);
    vec left = west(at), right = east(at), m = load(inside + i);
    small_sum ones = add_three(above.ones, below.ones, left ^ right);
    small_sum twos = add_three(above.twos, below.twos, left & right);
    vec fours = ones.twos & twos.ones;
    store(out1 + i, ones.ones & m);
    store(out2 + i, (ones.twos ^ twos.ones) & m);
    store(out4 + i, (fours ^ twos.twos) & m);
    if (corners) store(out8 + i, fours & twos.twos & m);
  }
}

static void count_around(word *const *out, const word *in, bool corners, const word *inside,
                         size_t stride, size_t n) {
  if (corners) {
    count_around_as(out, in, true, inside, stride, n);
  } else {
    count_around_as(out, in, false, inside, stride, n);
  }
}

// Guards are 0 and a tile is not, so no square reaches over an edge.
static void square_corners(word *out, word *const *in, int depth, size_t stride, size_t n) {
  for (size_t i = 0; i < n; i += LANES) {
    vec tiles = {0}, differ = {0};
    for (int k = 0; k < depth; k++) {
      const word *at = in[k] + i;
      vec here = load(at);
      tiles |= here;
      differ |= (here ^ east(at)) | (here ^ load(at + stride)) | (here ^ east(at + stride));
    }
    store(out + i, tiles & ~differ);
  }
}

static void square_cover(word *out, const word *corners, size_t stride, size_t n) {
  for (size_t i = 0; i < n; i += LANES) {
    const word *at = corners + i;
    store(out + i, load(at) | west(at) | load(at - stride) | west(at - stride));
  }
}

// ---- Gravity ----

// Advances 64 columns by one row. `odd` is the parity of the gaps so far; `paired` says whether two
// of them have been seen. Returns the tiles that have such a pair beneath them.
INLINE word digit_step(word *moving, word *gaps, word tiles, word fixed, word *odd, word *paired) {
  word second = *gaps & *odd;
  *odd = (*odd ^ *gaps) & ~fixed;
  *paired = (*paired | second) & ~fixed;
  *gaps = second;
  *moving = *odd & tiles;
  return *paired & tiles;
}

INLINE word digit_row(word *restrict moving, word *restrict gaps, const word *restrict tiles,
                      const word *restrict fixed, word *restrict state, size_t stride) {
  word more = 0;
  for (size_t w = 0; w < stride; w++) {
    more |= digit_step(moving + w, gaps + w, tiles[w], fixed[w], state + w, state + stride + w);
  }
  return more;
}

static bool fall_digit(const digit_job *job) {
  const digit_job j = *job;
  size_t first = j.upward ? 0 : (j.rows - 1) * j.stride, step = j.upward ? j.stride : -j.stride;
  word more = 0;
  if (j.stride >= BLOCK_WORDS) {
    memset(j.scratch, 0, 2 * j.stride * sizeof(word));
    for (size_t row = 0, i = first; row < j.rows; row++, i += step) {
      more |= digit_row(j.moving + i, j.gaps + i, j.tiles + i, j.fixed + i, j.scratch, j.stride);
    }
    return more != 0;
  }
  // A row is too short for a vector, so walk each column of words with its state in registers.
  for (size_t w = 0; w < j.stride; w++) {
    word odd = 0, paired = 0;
    for (size_t row = 0, i = first + w; row < j.rows; row++, i += step) {
      more |= digit_step(j.moving + i, j.gaps + i, j.tiles[i], j.fixed[i], &odd, &paired);
    }
  }
  return more != 0;
}

// Works from the floor up, so `out` may be `in`: a word is read before anything lands on it.
static void fall(word *out, const word *in, const word *moving, ptrdiff_t distance, size_t n) {
  ptrdiff_t end = (ptrdiff_t)n, step = distance > 0 ? -LANES : LANES;
  for (ptrdiff_t i = distance > 0 ? end - LANES : 0; i >= 0 && i < end; i += step) {
    ptrdiff_t from = i - distance;
    vec cells = load(in + i) & ~load(moving + i);
    if (from > -LANES && from < end) cells |= load(in + from) & load(moving + from);
    store(out + i, cells);
  }
}

// Swaps the two off-diagonal quarters of every square of side 2 * half.
INLINE void swap_quarters(word *block, int half, word low_columns) {
  for (int top = 0; top < WORD_BITS; top += 2 * half) {
    for (int row = top; row < top + half; row++) {
      word change = (block[row] >> half ^ block[row + half]) & low_columns;
      block[row] ^= change << half;
      block[row + half] ^= change;
    }
  }
}

static void transpose(word block[WORD_BITS]) {
  swap_quarters(block, 32, 0x00000000FFFFFFFF);
  swap_quarters(block, 16, 0x0000FFFF0000FFFF);
  swap_quarters(block, 8, 0x00FF00FF00FF00FF);
  swap_quarters(block, 4, 0x0F0F0F0F0F0F0F0F);
  swap_quarters(block, 2, 0x3333333333333333);
  swap_quarters(block, 1, 0x5555555555555555);
}

// ---- Cells to planes and back ----

static void pack_bytes(word *const *planes, int depth, size_t at, const uint8_t *cells) {
  for (int k = 0; k < depth; k++) planes[k][at] = gather_byte_bits(cells, k);
}

static void pack(word *const *planes, int depth, size_t at, const int32_t *cells) {
  for (int low = 0; low < depth; low += 8) {
    uint8_t bytes[WORD_BITS];
    for (int i = 0; i < WORD_BITS; i++) bytes[i] = (uint8_t)((uint32_t)cells[i] >> low);
    pack_bytes(planes + low, depth - low < 8 ? depth - low : 8, at, bytes);
  }
}

static void unpack(int32_t *cells, word *const *planes, int depth, bool is_signed, size_t at) {
  enum { PARTS = WORD_BITS / CELL_LANES };
  cell_vec parts[PARTS] = {0};
  for (int k = 0; k < depth; k++) {
    uint32_t weight = (is_signed && k == depth - 1 ? UINT32_MAX : 1U) << k;
    word bits = planes[k][at];
    for (int p = 0; p < PARTS; p++) parts[p] |= scatter_bits(bits >> p * CELL_LANES, weight);
  }
  memcpy(cells, parts, sizeof parts);
}

const kernels TARGET_TABLE = {
    .name = TARGET_NAME,
    .logic = logic,
    .select = select_by,
    .fill = fill,
    .compare = compare,
    .add = add,
    .any = any,
    .equal = equal,
    .count = count,
    .shift = shift,
    .dilate = dilate,
    .count_around = count_around,
    .square_corners = square_corners,
    .square_cover = square_cover,
    .fall_digit = fall_digit,
    .fall = fall,
    .transpose = transpose,
    .pack_bytes = pack_bytes,
    .pack = pack,
    .unpack = unpack,
};
