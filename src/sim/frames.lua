-- Snapshots of a sim as it would be printed, for traces, pictures and comparisons.
local core = require "core"
local errors = require "script.errors"

local frames = {}

---@class Frame
---@field step integer
---@field turn integer
---@field codes moongrid.Grid what is shown; see looks.lua
---@field layers table<string, moongrid.Grid> the board as "board", and the other layers
---@field counters integer[]

---What the rule's view gives, if that is a grid: one may be written for the last board alone, and fail
---on the others. It is called aside, so looking changes neither the board nor the draws.
---@param driver Driver
---@return moongrid.Grid?
local function viewed(driver)
  local view = driver.plan.fields.view
  if not view then return nil end
  local function look()
    local shown = view(driver.board, driver.sim)
    return core.kind(shown) and shown:copy() or nil
  end
  local was_quiet = errors.quiet
  errors.quiet = true
  local ok, shown = driver.machine:call_aside(errors.locate, look)
  errors.quiet = was_quiet
  if not ok and errors.is_fatal(shown) then error(shown, 0) end
  return ok and shown or nil
end

---Its grids share storage with the sim's until that changes.
---@param driver Driver
---@param looks Looks
---@return Frame
function frames.take(driver, looks)
  local shown, layers, counters = viewed(driver), { board = driver.board:copy() }, {}
  for name, layer in pairs(driver.layers) do
    layers[name] = layer:copy()
  end
  for i in ipairs(driver.plan.fields.counters) do
    counters[i] = driver.machine:counter(i)
  end
  local codes = looks:codes(shown or driver.board, not shown and driver.layers or nil)
  return {
    step = driver.machine:clock(),
    turn = driver.turns,
    codes = codes,
    layers = layers,
    counters = counters,
  }
end

---@param frame Frame
---@return string
function frames.title(frame)
  return (frame.turn > 0 and "move " .. frame.turn .. ", " or "") .. "step " .. frame.step
end

---@param frame Frame
---@param plan Plan
---@return string
function frames.counts(frame, plan)
  local parts = {}
  for i, name in ipairs(plan.fields.counters) do
    parts[i] = name .. "=" .. frame.counters[i]
  end
  return table.concat(parts, "  ")
end

---The title and the counters.
---@param frame Frame
---@param plan Plan
---@return string
function frames.caption(frame, plan)
  return frames.title(frame) .. (frame.counters[1] and "  " .. frames.counts(frame, plan) or "")
end

---The cycle that an observed run has met.
---@param driver Driver
---@return { start: integer?, period: integer }?
function frames.cycle(driver)
  return driver.cycle
    and { start = require("sim.cycles").start(driver), period = driver.cycle.period }
end

return frames
