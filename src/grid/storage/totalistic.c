// A cell has 0 to 8 neighbours and a bit in one other plane, which makes 18 cases. Each plane of
// the circuit is described by an 18-bit truth table, whose bit 2 * count + other is the plane's
// value in that case. The table of the last plane is the job's.
#include "grid/storage/totalistic.h"

enum { ALL_CASES = (1 << 2 * COUNTS) - 1, OTHER_CASES = 0xAAAAAAAA & ALL_CASES };

// The truth table of each binary digit of the count.
static const uint32_t digit_cases[MAX_STENCIL_OUTPUTS] = {0xCCCC, 0xF0F0, 0xFF00, 0x30000};

static bool take_count(totalistic_job *job, const bitplane *digit) {
  bool corners = digit->stencil.kind == COUNT_OF_8;
  if (!corners && digit->stencil.kind != COUNT_OF_4) return false;
  if (job->in) return job->in == digit->in[0]->bits && job->corners == corners;
  job->in = digit->in[0]->bits;
  job->corners = corners;
  return true;
}

// Works out a gate's truth table from those of its inputs. `cases` holds the table of each pending
// plane, indexed by its slot. False if the circuit reads a second stored plane.
static bool take_gate(totalistic_job *job, const bitplane *gate, uint32_t *cases) {
  uint32_t in[GATE_INPUTS] = {0}, out = 0;
  for (int i = 0; i < gate->input_count; i++) {
    const word *stored = gate->in[i]->bits;
    if (stored && job->other && job->other != stored) return false;
    if (stored) job->other = stored;
    in[i] = stored ? OTHER_CASES : cases[gate->in[i]->slot];
  }
  for (int row = 0; row < 8; row++) {
    if (!(gate->table >> row & 1)) continue;
    out |= (row & 4 ? in[0] : ~in[0]) & (row & 2 ? in[1] : ~in[1]) & (row & 1 ? in[2] : ~in[2]);
  }
  cases[gate->slot] = out & ALL_CASES;
  return true;
}

bool find_totalistic(const layout *l, bitplane *const *planes, int count, totalistic_job *job) {
  *job = (totalistic_job){.inside = l->ones->bits, .rows = (size_t)l->rows, .stride = l->stride};
  uint32_t cases[MAX_PENDING];
  for (int i = 0; i < count; i++) {
    const bitplane *plane = planes[i];
    if (!(plane->is_gate ? take_gate(job, plane, cases) : take_count(job, plane))) return false;
    if (!plane->is_gate) cases[plane->slot] = digit_cases[plane->output];
    job->table = cases[plane->slot];
  }
  if (!job->other) job->other = job->in;
  return job->in != NULL;
}
