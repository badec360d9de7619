-- The flags of `moongrid run` that look at a run as it goes: traces, JSON and pictures.
local Palette = require "rule.palette"
local core = require "core"
local errors = require "script.runtime.errors"
local escape = require "cli.display.escape"
local outputs = require "sim.outputs"
local vars = require "cli.display.vars"

local showing = {}

---Converts an output for JSON. A board becomes its rows: strings of symbols, or lists of integers.
---@param runner Runner
---@param value any
---@return any
local function as_data(runner, value)
  if core.kind(value) and not runner:definition().chars then return (value + 0):to_table() end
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
  local sim, cycle, counters = runner:sim(), runner:cycle(), {}
  for name, count in pairs(sim.counters) do
    counters[name] = count
  end
  return escape.json {
    answer = as_data(runner, outputs.value(runner, "answer")),
    board = as_data(runner, outputs.value(runner, "board")),
    counters = escape.object(counters),
    vars = vars.data(runner) or escape.EMPTY_OBJECT,
    steps = sim.steps,
    last_change = sim.last_change,
    turns = sim.turns,
    outcome = sim.outcome or escape.NULL,
    cycle = cycle and { start = cycle.start or escape.NULL, period = cycle.period } or escape.NULL,
  }
end

---Shows each step to the observers for as long as one of them wants the next.
---@param runner Runner
---@param trace? fun(): boolean gives whether it wants the very next step, even one that only repeats
---@param recording? Recording
local function observe(runner, trace, recording)
  runner:begin()
  repeat
    local is_tracing, is_recording = trace and trace(), recording and recording:observe()
    local pace = not (is_tracing or is_recording) and (trace and "jump" or "rush") or nil
  until not runner:advance(pace)
end

---Gives a function that runs a case in place of `runner:run()`. A run that fails is recorded as far
---as it got, since that is when a replay is most wanted.
---@param runner Runner
---@param given table<string, any>
---@param format? string of a picture, which is made of the first case
---@return fun(runner: Runner): string?
function showing.run_case(runner, given, format)
  local palette, count = Palette.new(runner:definition()), 0
  if given.trace_verbs then require("cli.display.trace").verbs(runner) end
  return function()
    count = count + 1
    if format and count == 2 then errors.note(given.o .. ": only the first case is shown") end
    local recording = format
        and count == 1
        and require("cli.display.recording").new(format, runner, palette)
      or nil
    local trace = (given.trace or given.trace_verbs)
      and require("cli.display.trace").steps(runner, palette)
    local ok, problem = errors.try(observe, runner, trace, recording)
    if not ok and recording and not errors.is_fatal(problem.kind) then
      pcall(recording.write, recording, given.o, problem.message)
    end
    if not ok then errors.raise(problem) end
    if recording then
      recording:write(given.o, runner:outcome() and "outcome: " .. runner:outcome())
    end
    return runner:outcome()
  end
end

return showing
