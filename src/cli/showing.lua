-- The flags of `moongrid run` that look at a run as it goes: traces, JSON and pictures.
local Looks = require "sim.looks"
local core = require "core"
local errors = require "script.errors"
local escape = require "cli.escape"
local frames = require "sim.frames"
local outputs = require "sim.outputs"

local showing = {}

---A board is its rows: strings of symbols, or lists of integers.
---@param driver Driver
---@param value any
---@return any
local function as_data(driver, value)
  if core.kind(value) and not driver.plan.chars then return (value + 0):to_table() end
  if core.kind(value) then
    local rows = {}
    for row in outputs.text(driver, value):gmatch "[^\n]+" do
      rows[#rows + 1] = row
    end
    return rows
  end
  if type(value) ~= "table" then return value end
  outputs.text(driver, value) -- refuses what could not be printed either
  local items = {}
  for i, item in ipairs(value) do
    items[i] = as_data(driver, item)
  end
  return items
end

---@param driver Driver
---@return string
function showing.json(driver)
  local sim, cycle, counters = driver.sim, frames.cycle(driver), {}
  for name, count in pairs(sim.counters) do
    counters[name] = count
  end
  return escape.json {
    answer = as_data(driver, outputs.value(driver, "answer")),
    board = as_data(driver, outputs.value(driver, "board")),
    counters = escape.object(counters),
    steps = sim.steps,
    last_change = sim.last_change,
    turns = sim.turns,
    outcome = sim.outcome or escape.NULL,
    cycle = cycle and { start = cycle.start or escape.NULL, period = cycle.period } or escape.NULL,
  }
end

---A run that fails is filmed as far as it got, since that is when a replay is most wanted.
---@param driver Driver
---@param film Film
---@param path string
---@return integer unplayed
local function run_filmed(driver, film, path)
  local ok, result = pcall(driver.run, driver)
  if ok then
    film:write(path, driver.sim.outcome and "outcome: " .. driver.sim.outcome)
    return result
  end
  if not errors.is_fatal(result) then pcall(film.write, film, path, result) end
  error(result, 0)
end

---Gives what runs a case in place of `driver:run()`.
---@param driver Driver
---@param given table<string, any>
---@param format? string of a picture, which is made of the first case
---@return fun(driver: Driver): integer
function showing.runner(driver, given, format)
  local looks, count = Looks.new(driver.plan), 0
  if given.trace_verbs then require("cli.trace").verbs(driver) end
  return function()
    count = count + 1
    if format and count == 2 then errors.note(given.o .. ": only the first case is shown") end
    local film = format and count == 1 and require("cli.film").new(format, driver, looks)
    local traced = (given.trace or given.trace_verbs) and require("cli.trace").steps(driver, looks)
    function driver.observer()
      local tracing, filming = traced and traced(), film and film:observe()
      return tracing or filming
    end
    driver.cycle = nil
    driver.observer()
    return film and run_filmed(driver, film, given.o) or driver:run()
  end
end

return showing
