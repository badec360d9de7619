// The table of primitives: every method of grids and masks, grouped by the file that defines it.
// To add one, define it and give it a row here.
//
//   IN_C(name, kind, arguments, verb, function)
//   NOT_COMPILED(name, kind, arguments, verb, function)
//   IN_LUA(name, kind, arguments, verb)
//
// kind       A VERB changes its receiver, and any layers that it carries. A QUERY changes no grid.
//            A MOVER is a verb that moves tiles, and whose last argument is options with `carry`.
//            That is all that sim:motions() needs to follow tiles through it, and through its
//            query.
// arguments  The names of those after the receiver, as in src/module/types/moongrid.lua. An
//            optional one ends in "?".
// verb       For a query, the verb that makes the same change in place, or NULL.
//
// An IN_C function keeps the rules of script/runtime/call.h, so that a hook which calls it can be
// compiled. A NOT_COMPILED one is in C too, but tells the script more than one number.
//
// This file has no include guard: whoever includes it first defines the three macros.

// cells.c
IN_C("rows", QUERY, "", NULL, method_rows)
IN_C("cols", QUERY, "", NULL, method_cols)
IN_C("size", QUERY, "", NULL, method_size)
IN_C("contains", QUERY, "row col", NULL, method_contains)
IN_C("get", QUERY, "row col", NULL, method_get)
IN_C("set", VERB, "row col value", NULL, method_set)
IN_C("swap", MOVER, "row col other_row other_col options?", NULL, method_swap)
IN_C("copy", QUERY, "", NULL, method_copy)
IN_C("assign", VERB, "source", NULL, method_assign)
IN_C("wrap", VERB, "edges", NULL, method_wrap)
IN_C("wrapped", QUERY, "edges", "wrap", method_wrapped)
IN_C("first", QUERY, "", NULL, method_first)
IN_C("cells", QUERY, "", NULL, method_cells)
IN_C("around", QUERY, "row col shape radius?", NULL, method_around)
NOT_COMPILED("to_table", QUERY, "", NULL, method_to_table)

// values.c
IN_C("eq", QUERY, "value", NULL, method_eq)
IN_C("ne", QUERY, "value", NULL, method_ne)
IN_C("lt", QUERY, "value", NULL, method_lt)
IN_C("le", QUERY, "value", NULL, method_le)
IN_C("gt", QUERY, "value", NULL, method_gt)
IN_C("ge", QUERY, "value", NULL, method_ge)
IN_C("fill", VERB, "mask value?", NULL, method_fill)
IN_C("clear", VERB, "mask?", NULL, method_clear)
IN_C("add", VERB, "mask amount?", NULL, method_add)
IN_C("choose", QUERY, "inside outside", NULL, method_choose)

// lookups.c
IN_C("among", QUERY, "values", NULL, method_among)

// reductions.c
IN_C("count", QUERY, "within?", NULL, method_count)
IN_C("any", QUERY, "", NULL, method_any)
IN_C("all", QUERY, "", NULL, method_all)
IN_C("sum", QUERY, "within?", NULL, method_sum)
IN_C("min", QUERY, "within?", NULL, method_min)
IN_C("max", QUERY, "within?", NULL, method_max)
NOT_COMPILED("tally", QUERY, "within?", NULL, method_tally)
IN_C("bounds", QUERY, "", NULL, method_bounds)

// neighbours.c
IN_C("neighbours", QUERY, "shape radius?", NULL, method_neighbours)
IN_C("neighbors", QUERY, "shape radius?", NULL, method_neighbours)
IN_C("neighbour_count", QUERY, "shape radius?", NULL, method_neighbour_count)
IN_C("neighbor_count", QUERY, "shape radius?", NULL, method_neighbour_count)
IN_C("neighbour_sum", QUERY, "shape radius?", NULL, method_neighbour_sum)
IN_C("neighbor_sum", QUERY, "shape radius?", NULL, method_neighbour_sum)
IN_C("neighbourhood_numbers", QUERY, "shape? radius?", NULL, method_neighbourhood_numbers)
IN_C("neighborhood_numbers", QUERY, "shape? radius?", NULL, method_neighbourhood_numbers)
IN_C("rays", QUERY, "directions options?", NULL, method_rays)
IN_C("ray_length", QUERY, "row col directions options?", NULL, method_ray_length)
IN_C("ray_lengths", QUERY, "directions options?", NULL, method_ray_lengths)
IN_C("ray_count", QUERY, "directions options?", NULL, method_ray_count)

// paths.c
IN_C("flood", QUERY, "within options? radius?", NULL, method_flood)
IN_C("distances", QUERY, "within? options? radius?", NULL, method_distances)
NOT_COMPILED("path_to", QUERY, "goals within? options? radius?", NULL, method_path_to)

// geometry.c
IN_C("shift", MOVER, "way far? options?", NULL, method_shift)
IN_C("shifted", QUERY, "way far?", "shift", method_shifted)
IN_C("shift_along", MOVER, "path distance? options?", NULL, method_shift_along)
IN_C("shifted_along", QUERY, "path distance?", "shift_along", method_shifted_along)
IN_C("rotate", MOVER, "clockwise_quarters? options?", NULL, method_rotate)
IN_C("rotated", QUERY, "clockwise_quarters? options?", "rotate", method_rotated)
IN_C("flip", MOVER, "axis options?", NULL, method_flip)
IN_C("flipped", QUERY, "axis", "flip", method_flipped)
IN_C("transpose", MOVER, "options?", NULL, method_transpose)
IN_C("transposed", QUERY, "", "transpose", method_transposed)
IN_C("crop", MOVER, "row col rows cols options?", NULL, method_crop)
IN_C("cropped", QUERY, "row col rows cols", "crop", method_cropped)
IN_C("pad", MOVER, "margin options?", NULL, method_pad)
IN_C("padded", QUERY, "margin options?", "pad", method_padded)
IN_C("tile", MOVER, "down across options?", NULL, method_tile)
IN_C("tiled", QUERY, "down across", "tile", method_tiled)
IN_C("paste", VERB, "piece row col", NULL, method_paste)
IN_C("rect", QUERY, "row col rows cols", NULL, method_rect)
IN_C("cell", QUERY, "row col", NULL, method_cell)
IN_C("row", QUERY, "row", NULL, method_row)
IN_C("col", QUERY, "col", NULL, method_col)
IN_C("border", QUERY, "", NULL, method_border)
IN_C("row_numbers", QUERY, "", NULL, method_row_numbers)
IN_C("col_numbers", QUERY, "", NULL, method_col_numbers)

// matching.c
IN_C("blocks", QUERY, "rows cols?", NULL, method_blocks)
IN_C("runs", QUERY, "length axes?", NULL, method_runs)
IN_C("run_lengths", QUERY, "axis", NULL, method_run_lengths)

// rewrite.c
IN_C("rewrite", MOVER, "pairs options?", NULL, method_rewrite)

// groups.c
NOT_COMPILED("groups", QUERY, "options? radius?", NULL, method_groups)
IN_C("group_at", QUERY, "row col options? radius?", NULL, method_group_at)
IN_C("group_count", QUERY, "options? radius?", NULL, method_group_count)
IN_C("group_sizes", QUERY, "options? radius?", NULL, method_group_sizes)
IN_C("group_sums", QUERY, "weights options? radius?", NULL, method_group_sums)
IN_C("in_groups", QUERY, "size options? radius?", NULL, method_in_groups)

// gravity.c
IN_C("gravity", MOVER, "direction options?", NULL, method_gravity)
IN_C("merge", MOVER, "direction options?", NULL, method_merge)
IN_C("close_up", MOVER, "direction options?", NULL, method_close_up)
IN_C("slide", MOVER, "direction options?", NULL, method_slide)
IN_C("drop_groups", MOVER, "direction options?", NULL, method_drop_groups)

// moving.c
IN_C("push", MOVER, "pushers direction options?", NULL, method_push)
IN_C("push_along", MOVER, "pushers route options?", NULL, method_push_along)
IN_C("scatter", MOVER, "rows cols options?", NULL, method_scatter)

// random.c
IN_C("fill_random", VERB, "mask values? weights?", NULL, method_fill_random)
IN_C("sample", QUERY, "chance", NULL, method_sample)
IN_C("pick", QUERY, "count weights?", NULL, method_pick)
IN_C("shuffle", MOVER, "mask? options?", NULL, method_shuffle)

// text.c
NOT_COMPILED("to_text", QUERY, "symbols?", NULL, method_to_text)
NOT_COMPILED("to_rle", QUERY, "rule?", NULL, method_to_rle)
NOT_COMPILED("key", QUERY, "", NULL, method_key)

// grids.lua
IN_LUA("map", VERB, "lookup default?", NULL)
IN_LUA("mapped", QUERY, "lookup default?", "map")
IN_LUA("find", QUERY, "picture symbols?", NULL)
