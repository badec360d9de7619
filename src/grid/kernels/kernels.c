// The table of one instruction set. The kernels are written once, over `vec`, in the files that
// this one alone includes.
#include "grid/kernels/cells.h"
#include "grid/kernels/draws.h"
#include "grid/kernels/falls.h"
#include "grid/kernels/gates.h"
#include "grid/kernels/reductions.h"
#include "grid/kernels/runs.h"
#include "grid/kernels/small_text.h"
#include "grid/kernels/stencils.h"
#include "grid/kernels/totalistic.h"
#include "grid/kernels/totalistic_patches.h"

const kernels TARGET_TABLE = {
    .name = TARGET_NAME,
    .gate = gates,
    .any = any,
    .equal = equal,
    .count = count_both,
    .recount = recount,
    .shift = shift,
    .stencil = apply_stencil,
    .totalistic = totalistic,
    .totalistic_patches = totalistic_patches,
    .match = match,
    .cover = cover,
    .find_gaps = find_gaps,
    .fall = fall,
    .transpose = transpose,
    .count_runs = count_runs,
    .join_runs = join_runs,
    .draw_values = draw_values,
    .batch_draws = (size_t)LANES * STREAM_DRAWS,
    .pack = pack,
    .unpack = unpack,
    .pack_bytes = pack_bytes,
    .unpack_bytes = unpack_bytes,
    .translate = translate,
    .read_small = read_small,
};
