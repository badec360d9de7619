-- moongrid solve: searches each level of a pack, in as many processes as there are cores.
local Pack = require "cli.commands.solve.pack"
local Report = require "cli.commands.solve.report"
local attempts = require "cli.commands.solve.attempts"
local core = require "core"
local errors = require "script.runtime.errors"
local limits = require "cli.limits"
local move_text = require "rule.move_text"
local options = require "cli.options"
local solver = require "sim.solver.solver"
local workers = require "cli.host.workers"

---@class Command
local solve = {
  help = [[
Usage: moongrid solve RULE [FILE] [OPTION]...

Finds the fewest moves that win each level in FILE, or on standard input, or proves that
none do. With neither, it takes the rule's own levels.

  --level N|TITLE    solve only that level, by its number from 1 or its title
  --goal COUNTER     find the moves that raise this counter most, in place of winning
  --depth N          try no more than N moves
  --states N         give up on a level after this many states
  --timeout SECONDS  give up on a level after this long (default: no limit)
  --max-memory SIZE  give up on a level above this much memory (default 2G)
  --moves LIST       play these first, and solve from there
  --json             print a line of JSON for each level
  -o FILE            record the first solution: a replay (.html), an animation (.gif) or
                     its last board (.png)
  -j N               solve N levels at a time (default: one for each core)

--set, --seed, --no-header, --no-skip and --no-compile are as in moongrid run.

Exit status: 0 all are solved, 1 one is unsolvable, 2 bad usage or input, 3 it gave up on
one, or the rule failed.]],
  options = options.with_sim_flags {
    ["--goal"] = { read = options.text },
    ["--depth"] = { read = options.between(0, math.maxinteger) },
    ["--states"] = { read = options.between(1, math.maxinteger) },
    ["--json"] = {},
    ["-o"] = { read = options.text },
    ["-j"] = { read = options.between(1, workers.MOST) },
  },
}
solve.options["--steps"] = nil

local PICTURES = { html = true, gif = true, png = true }
local REFRESH_SECONDS = 0.2

-- ---- Recording a solution ----

---Refuses a file that cannot be written now, and not after a long search.
---@param path string
---@return string format
local function check_picture(path)
  local format = path:lower():match "%.(%w+)$"
  if not PICTURES[format] then
    errors.refuse("-o records a solution as .html, .gif or .png, and not as %s", path)
  end
  core.open_file(path)
  core.discard_file()
  return format
end

---@param pack Pack
---@param report SolveReport
---@param given table<string, any>
---@param format string
local function record(pack, report, given, format)
  local number, attempt = report:first_with_moves()
  if not attempt then return errors.note(given.o .. ": there is no solution to record") end
  if pack.numbers[2] then
    errors.note(("%s: only level %d is shown; choose another with --level"):format(given.o, number))
  end
  limits.impose(nil, given.max_memory, pack.definition.name)
  local moves = move_text.list((given.moves or "") .. "," .. attempt.moves, errors.refuse)
  local runner = pack:start(number, moves)
  core.open_file(given.o)
  require("cli.display.showing").run_case(runner, given, format)(runner)
end

-- ---- Sharing out the levels ----

---@param number integer
---@param report SolveReport
---@param given table<string, any>
---@return Task
local function task_for(number, report, given)
  local latest ---@type Attempt?
  return {
    request = tostring(number),
    on_reply = function(reply)
      latest = attempts.decode(reply)
      report:update(number, latest)
    end,
    on_done = function() report:finish(number, assert(latest)) end,
    on_death = function(status, signal)
      if core.is_interrupted() then return end
      report:finish(number, attempts.after_death(latest, status, signal, given.timeout))
    end,
  }
end

---An interrupt waits until the answers that are held back for an earlier level have been printed.
---@param pack Pack
---@param search moongrid.SolveOptions
---@param report SolveReport
---@param given table<string, any>
local function solve_all(pack, search, report, given)
  local pool <close> = workers.pool(given.j or workers.default_count(), function(request)
    attempts.serve(pack, tonumber(request) --[[@as integer]], search, given)
  end)
  local submitted = 0
  core.hold_interrupts(true)
  repeat
    while pool:has_room() and submitted < #pack.numbers do
      submitted = submitted + 1
      pool:submit(task_for(pack.numbers[submitted], report, given))
    end
    report:refresh()
    pool:wait(REFRESH_SECONDS)
  until pool.busy == 0 and submitted == #pack.numbers or core.is_interrupted()
  if core.is_interrupted() then report:interrupt() end
  core.hold_interrupts(false)
end

---@param given table<string, any>
---@param operands string[]
---@return integer
function solve.run(given, operands)
  if #operands < 1 or #operands > 2 then
    errors.refuse "solve takes a rule and at most one file; see moongrid solve --help"
  end
  local format = given.o and check_picture(given.o)
  local pack = Pack.new(operands[1], given)
  local wanted = { goal = given.goal, depth = given.depth, states = given.states }
  local search = solver.check_options(pack.definition, wanted, errors.refuse)
  pack:read(operands[2], given)
  local report = Report.new(pack, given)
  solve_all(pack, search, report, given)
  report:summarise()
  report:note_missing_win()
  if format then record(pack, report, given, format) end
  return report.exit
end

return solve
