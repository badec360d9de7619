-- Compares Moongrid with its peers, whole process against whole process, and prints the tables of
-- docs/performance.md: lua5.4 bench.lua [--quick] BUILD_FOLDER [WORDS]
-- With WORDS, only the rows whose titles hold them are run. --quick takes fewer rounds, and keeps to
-- boards of up to 200x200, to per-cell C as the peer, and to one core and the default instruction set.
package.path = arg[0]:gsub("bench%.lua$", "?.lua;") .. package.path
local comparison = require "comparison"
local inputs = require "inputs"
local report = require "report"
local settings = require "settings"
local timing = require "timing"

inputs.save_under(settings.build)
if settings.quick then timing.rounds = 2 end -- the faster of the two counts

local against_peers, sweeps = require "board_rows", require "sweep_rows"
table.move(sweeps, 1, #sweeps, #against_peers + 1, against_peers)

io.write(timing.output_of(settings.moongrid .. " --version"))
report.print_table(comparison.columns, against_peers, settings.wanted)
report.print_table(
  { "World", "Peer", "Its time", "Moongrid", "Times as fast", "Aim" },
  require "world_rows",
  settings.wanted
)
report.print_table(
  { "Work", "`--no-compile`", "By default", "Times as fast" },
  require "compiler_rows",
  settings.wanted
)
report.print_table(
  { "One call", "Per-cell C", "Moongrid", "Times as fast", "Aim" },
  require "primitive_rows",
  settings.wanted
)
report.print_table(
  { "Search", "States", "Plain C", "Moongrid", "Times as fast", "Peak bytes a state" },
  require "solver_rows",
  settings.wanted
)
report.print_table(
  { "Example", "Plain Python", "Moongrid", "Times as fast", "Aim" },
  require "problem_rows",
  settings.wanted
)
report.print_table({ "Also", "Measured" }, require "process_rows", settings.wanted)
