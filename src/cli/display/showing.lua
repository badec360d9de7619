-- The flags of `moongrid run` that look at a run as it goes: traces, JSON and pictures.
local Palette = require "rule.palette"
local core = require "core"
local errors = require "script.runtime.errors"
local escape = require "cli.display.escape"
local frames = require "cli.display.frames"
local outputs = require "sim.outputs"

local showing = {}

---A board is its rows: strings of symbols, or lists of integers.
---@param runner Runner
---@param value any
---@return any
local function as_data(runner, value)
  if core.kind(value) and not runner.definition.chars then return (value + 0):to_table() end
  if core.kind(value) then
    local rows = {}
    for row in outputs.text(runner, value):gmatch "[^\n]+" do
      rows[#rows + 1] = row
    end
    return rows
  end
  if type(value) ~= "table" then return value end
  outputs.text(runner, value) -- refuses what could not be printed either
  local items = {}
  for i, item in ipairs(value) do
    items[i] = as_data(runner, item)
  end
  return items
end

---@param runner Runner
---@return string
function showing.json(runner)
  local sim, cycle, counters = runner.sim, frames.cycle(runner), {}
  for name, count in pairs(sim.counters) do
    counters[name] = count
  end
  return escape.json {
    answer = as_data(runner, outputs.value(runner, "answer")),
    board = as_data(runner, outputs.value(runner, "board")),
    counters = escape.object(counters),
    steps = sim.steps,
    last_change = sim.last_change,
    turns = sim.turns,
    outcome = sim.outcome or escape.NULL,
    cycle = cycle and { start = cycle.start or escape.NULL, period = cycle.period } or escape.NULL,
  }
end

---A run that fails is filmed as far as it got, since that is when a replay is most wanted.
---@param runner Runner
---@param film Film
---@param path string
---@return integer unplayed
local function run_filmed(runner, film, path)
  local ok, result = pcall(runner.run, runner)
  if ok then
    film:write(path, runner.sim.outcome and "outcome: " .. runner.sim.outcome)
    return result
  end
  if not errors.is_fatal(result) then pcall(film.write, film, path, result) end
  error(result, 0)
end

---Gives what runs a case in place of `runner:run()`.
---@param runner Runner
---@param given table<string, any>
---@param format? string of a picture, which is made of the first case
---@return fun(runner: Runner): integer
function showing.runner(runner, given, format)
  local palette, count = Palette.new(runner.definition), 0
  if given.trace_verbs then require("cli.display.trace").verbs(runner) end
  return function()
    count = count + 1
    if format and count == 2 then errors.note(given.o .. ": only the first case is shown") end
    local film = format
      and count == 1
      and require("cli.display.recording").new(format, runner, palette)
    local traced = (given.trace or given.trace_verbs)
      and require("cli.display.trace").steps(runner, palette)
    function runner.observer()
      local tracing, filming = traced and traced(), film and film:observe()
      return tracing or filming
    end
    runner.cycle = nil
    runner.observer()
    return film and run_filmed(runner, film, given.o) or runner:run()
  end
end

return showing
