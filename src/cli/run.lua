-- moongrid run: one rule on one file, which may hold many cases.
local Driver = require "sim.driver"
local cases = require "sim.cases"
local core = require "core"
local errors = require "script.errors"
local limits = require "cli.limits"
local loader = require "sim.loader"
local options = require "cli.options"
local outputs = require "sim.outputs"
local params = require "sim.params"
local rules = require "sim.rule"
local sealed = require "script.sealed"

---@class Command
local run = {
  help = [[
Usage: moongrid run RULE [FILE] [OPTION]...

Runs a rule on each case in FILE, or on standard input, and prints the answers.

  --steps N          run this many steps, whatever the header says; 1e9 is fine
  --moves LIST       play moves: commas part moves, spaces part one move's words
  --set KEY=VALUE    change one of the rule's parameters; may be repeated
  --seed N           seed the rule's random numbers (default 0)
  --no-header        the file is a bare board
  --no-skip          take every step, and jump over no cycle
  --print NAME       print answer (the default), board, steps, last_change, outcome,
                     or one of the rule's counters, layers or outputs; may be repeated
  -o FILE            write to FILE; an ending such as .rle picks that output of the rule
  --timeout SECONDS  stop after this long (default: no limit)
  --max-memory SIZE  stop above this much memory (default 2G)]],
  options = options.with_sim_flags {
    ["--print"] = { read = options.text, repeats = true },
    ["-o"] = { read = options.text },
  },
}

-- Endings that promise a format. Plain text under such a name would only mislead.
local FORMATS = { rle = true, cells = true, html = true, gif = true, png = true }

---@param plan Plan
---@param given table<string, any>
---@return Options
local function sim_options(plan, given)
  local chosen = {
    steps = given.steps,
    moves = given.moves,
    seed = given.seed,
    skip = not given.no_skip,
    header = not given.no_header,
  }
  chosen.params = given.set and params.parse_all(plan.params, given.set)
  return rules.check_options(plan, chosen, errors.refuse)
end

---What to print for each case, and whether it goes to the file.
---@param plan Plan
---@param given table<string, any>
---@return { name: string, to_file: boolean }[]
local function choose_outputs(plan, given)
  local ending = given.o and given.o:lower():match "%.(%w+)$"
  local format = plan.fields.outputs[ending] and ending
  if FORMATS[ending] and not format then
    errors.refuse("%s has no output called '%s' to write to %s", plan.name, ending, given.o)
  end
  local chosen = { format and { name = format, to_file = true } or nil }
  for _, name in ipairs(given.print or { not format and "answer" or nil }) do
    errors.check_keys({ [name] = true }, outputs.names(plan), "thing to print", errors.refuse)
    chosen[#chosen + 1] = { name = name, to_file = given.o ~= nil and not format }
  end
  return chosen
end

---@param driver Driver
---@param name string
---@param to_file boolean
local function write(driver, name, to_file)
  local value = outputs.value(driver, name)
  if math.type(value) == "integer" then
    core.write(value, to_file)
  elseif core.kind(value) then
    core.write_grid(outputs.spelt(driver, value), driver.plan.chars, to_file)
  else
    core.write(outputs.text(driver, value), to_file)
  end
end

---@param driver Driver
---@param unplayed integer
local function report_ending(driver, unplayed)
  local outcome = rawget(driver.fields, "outcome")
  if outcome then errors.note("outcome: " .. outcome) end
  if unplayed > 0 and driver.options.moves then
    errors.note(
      string.format("the game ended at move %d, with %d more left unplayed", driver.turns, unplayed)
    )
  end
end

---@param path? string
---@return file*, string
local function open_input(path)
  if not path or path == "-" then return io.stdin, "standard input" end
  return cases.open_file(path), path
end

---@param given table<string, any>
---@param operands string[]
function run.run(given, operands)
  if #operands < 1 or #operands > 2 then
    errors.refuse "run takes a rule and at most one file; see moongrid run --help"
  end
  limits.impose(given.timeout, given.max_memory, loader.find(operands[1]) or operands[1])
  local plan = sealed.inner(loader.load(operands[1]), "rule")
  local driver, chosen = Driver.new(plan, sim_options(plan, given)), choose_outputs(plan, given)
  local file, name = open_input(operands[2])
  local typed = file == io.stdin and core.is_terminal(0)
  if given.o then core.open_file(given.o) end
  core.show_progress(not typed)
  for _ in cases.open(driver, file, name) do
    if typed then core.show_progress(true) end
    local unplayed = driver:run()
    for i = 1, #chosen do
      write(driver, chosen[i].name, chosen[i].to_file)
    end
    report_ending(driver, unplayed)
    if typed then core.show_progress(false) end
  end
  if given.o then core.close_file() end
end

return run
