// A macrocell file is a quadtree in which equal squares are one node. Each line is a node, whose
// quarters are earlier lines, and the last is the whole pattern. A few lines can stand for more
// cells than any grid holds, so each node is measured as it is read, and nothing is painted until
// the whole is known to fit.
#include "format/pattern_macrocell.h"

#include <inttypes.h>

#include "format/pattern_canvas.h"
#include "format/pattern_words.h"
#include "format/token.h"

// A node of level n is 2^n cells on a side.
enum { STATES_LEVEL = 1, BITMAP_LEVEL = 3, BITMAP_SIDE = 8, HIGHEST_LEVEL = 62, QUARTERS = 4 };

typedef struct {
  int level;
  word bitmap;  // of a two-state leaf: a byte for each row, with the left cell lowest
  uint32_t quarter[QUARTERS];  // NW, NE, SW, SE: the numbers of nodes, or at level 1 the states
  cell_box live;               // counted from its top left cell
} node;

typedef struct {
  scanner *scanner;
  node *nodes;  // number n is at n - 1, and number 0 is an empty square of any size
  size_t count, room;
  int32_t bits_used;
} quadtree;

static cell_box moved(cell_box box, int64_t down, int64_t right) {
  return (cell_box){box.top + down, box.left + right, box.bottom + down, box.right + right};
}

static int64_t half_side(const node *n) {
  return (INT64_C(1) << n->level) / 2;
}

// ---- Reading the nodes ----

static bool read_bitmap(quadtree *tree, node *n) {
  scanner *s = tree->scanner;
  int row = 0, col = 0;
  n->level = BITMAP_LEVEL;
  for (const char *at = s->rest.at; at < s->rest.end; at++) {
    if (*at == '$') {
      row++, col = 0;
      continue;
    }
    if (*at != '.' && *at != '*') return fail_at_char(s, at, "has no meaning in a macrocell leaf");
    if (row >= BITMAP_SIDE || col >= BITMAP_SIDE) {
      return fail_at_char(s, at, "is outside the 8 by 8 cells of a macrocell leaf");
    }
    if (*at == '*') {
      n->bitmap |= (word)1 << (row * BITMAP_SIDE + col);
      box_cover(&n->live, (cell_box){row, col, row + 1, col + 1});
    }
    col++;
  }
  tree->bits_used |= 1;
  return true;
}

static bool read_state(quadtree *tree, node *n, int quarter) {
  span text = tree->scanner->rest;
  int64_t state;
  if (!take_integer(&text, MAX_RLE_STATE, &state) || state < 0) {
    return fail_expected(tree->scanner, "four states from 0 to 255");
  }
  tree->scanner->rest = text;
  tree->bits_used |= (int32_t)state;
  n->quarter[quarter] = (uint32_t)state;
  if (state > 0) box_cover(&n->live, moved((cell_box){0, 0, 1, 1}, quarter / 2, quarter % 2));
  return true;
}

static bool read_child(quadtree *tree, node *n, int quarter) {
  scanner *s = tree->scanner;
  span text = s->rest;
  int64_t number;
  if (!take_integer(&text, UINT32_MAX, &number) || number < 0 || (size_t)number > tree->count) {
    return fail_expected(s, "the numbers of four earlier nodes");
  }
  const node *child = number > 0 ? &tree->nodes[number - 1] : NULL;
  if (child && child->level != n->level - 1) {
    return scanner_fail(s, scanner_position(s, trimmed_start(s->rest).at),
                        "node %" PRId64 " is of level %d, so it is no quarter of one of level %d",
                        number, child->level, n->level);
  }
  s->rest = text;
  if (!child || is_empty_box(child->live)) return true;
  n->quarter[quarter] = (uint32_t)number;
  box_cover(&n->live, moved(child->live, quarter / 2 * half_side(n), quarter % 2 * half_side(n)));
  return true;
}

static bool read_quarters(quadtree *tree, node *n) {
  scanner *s = tree->scanner;
  span text = s->rest;
  int64_t level;
  if (!take_integer(&text, INT32_MAX, &level) || level < STATES_LEVEL) {
    return fail_expected(s, "a macrocell node: a leaf of . * and $, or five numbers");
  }
  if (level > HIGHEST_LEVEL) return fail_as_too_far(s);
  s->rest = text;
  n->level = (int)level;
  for (int quarter = 0; quarter < QUARTERS; quarter++) {
    if (!(level == STATES_LEVEL ? read_state : read_child)(tree, n, quarter)) return false;
  }
  return is_empty(s->rest) || fail_expected(s, "the line to end after five numbers");
}

static bool add_node(quadtree *tree, const node *n) {
  scanner *s = tree->scanner;
  if (tree->count == tree->room) {
    node *larger = pool_grow(s->pool, tree->nodes, 2 * tree->room + 64, sizeof *larger);
    if (!larger) return scanner_fail_status(s, pool_status(s->pool));
    tree->nodes = larger;
    tree->room = 2 * tree->room + 64;
  }
  tree->nodes[tree->count++] = *n;
  return true;
}

static bool read_line(quadtree *tree, pattern_info *info) {
  scanner *s = tree->scanner;
  s->rest = trimmed(s->rest);
  uint32_t first = first_char(s->rest);
  if (take_keyword(&s->rest, "#FRAMES")) {
    return scanner_fail(s, (position){s->progress.line_number, 0},
                        "this is a timeline of many patterns; save one of its frames");
  }
  if (first == 0 || first == '#') return read_rule_line(s, info);
  node n = {0};
  bool is_bitmap = first == '.' || first == '*' || first == '$';
  return (is_bitmap ? read_bitmap : read_quarters)(tree, &n) && add_node(tree, &n);
}

// The root is the only node of its level, which tells most files that are cut short.
static bool check_root(const quadtree *tree) {
  for (size_t i = 0; i + 1 < tree->count; i++) {
    if (tree->nodes[i].level < tree->nodes[tree->count - 1].level) continue;
    return scanner_fail(tree->scanner, (position){tree->scanner->progress.line_number, 0},
                        "the last node is not larger than all the others; is the file cut short?");
  }
  return true;
}

// ---- Painting ----

typedef struct {
  int64_t row, col;
} place;

static void paint_bitmap(painting *p, word bitmap, place at) {
  for (; bitmap; bitmap >>= BITMAP_SIDE, at.row++) {
    word cells = bitmap & lowest_bits(BITMAP_SIDE);
    if (!cells) continue;
    int dead = __builtin_ctzll(cells);  // these may be left of the grid
    painting_add(p, &(cell_run){at.row, at.col + dead, .value = 1, .bits = cells >> dead});
  }
}

static void paint_node(painting *p, const quadtree *tree, const node *n, place corner) {
  paint_bitmap(p, n->bitmap, corner);
  for (int i = 0; i < QUARTERS; i++) {
    if (n->quarter[i] == 0) continue;
    place at = {corner.row + i / 2 * half_side(n), corner.col + i % 2 * half_side(n)};
    if (n->level == STATES_LEVEL) {
      painting_add(p, &(cell_run){at.row, at.col, .value = (int32_t)n->quarter[i], .bits = 1});
    } else {
      paint_node(p, tree, &tree->nodes[n->quarter[i] - 1], at);
    }
  }
}

// Golly has the top left cell of the root's SE quarter at row 1 of column 0.
static bool paint_tree(const quadtree *tree, mg_grid *out, pattern_info *info) {
  const node *root = tree->count > 0 ? &tree->nodes[tree->count - 1] : &(node){.level = 1};
  place corner = {1 - half_side(root), -half_side(root)};
  painting p;
  cell_box live = moved(root->live, corner.row, corner.col);
  if (!painting_start(&p, tree->scanner, live, tree->bits_used)) return false;
  paint_node(&p, tree, root, corner);
  set_position(info, p.box.top, p.box.left);
  return painting_finish(&p, out);
}

bool read_macrocell(scanner *s, mg_grid *out, pattern_info *info) {
  quadtree tree = {.scanner = s};
  while (scanner_next_line(s) && read_line(&tree, info)) continue;
  bool is_read = !s->failed && check_root(&tree) && paint_tree(&tree, out, info);
  pool_free(s->pool, tree.nodes);
  return is_read;
}
