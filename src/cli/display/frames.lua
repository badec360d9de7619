-- Snapshots of a sim as it would be printed, for traces, pictures and comparisons.
local core = require "core"
local errors = require "script.runtime.errors"

local frames = {}

---@class Frame
---@field step integer
---@field turn integer
---@field codes moongrid.Grid what is shown; see palette.lua
---@field layers table<string, moongrid.Grid> the board as "board", and the other layers
---@field counters integer[]

---What the rule's view gives, if that is a grid: one may be written for the last board alone, and fail
---on the others. It is called aside, so looking changes neither the board nor the draws.
---@param runner Runner
---@return moongrid.Grid?
local function viewed(runner)
  local view = runner.definition.fields.view
  if not view then return nil end
  local function look()
    local shown = view(runner.board, runner.sim)
    return core.kind(shown) and shown:copy() or nil
  end
  local was_quiet = errors.quiet
  errors.quiet = true
  local ok, shown = runner.machine:call_aside(errors.locate, look)
  errors.quiet = was_quiet
  if not ok and errors.is_fatal(shown) then error(shown, 0) end
  return ok and shown or nil
end

---Its grids share storage with the sim's until that changes.
---@param runner Runner
---@param palette Palette
---@return Frame
function frames.take(runner, palette)
  local shown, layers, counters = viewed(runner), { board = runner.board:copy() }, {}
  for name, layer in pairs(runner.layers) do
    layers[name] = layer:copy()
  end
  for i in ipairs(runner.definition.fields.counters) do
    counters[i] = runner.machine:counter(i)
  end
  local codes = palette:codes(shown or runner.board, not shown and runner.layers or nil)
  return {
    step = runner.machine:clock(),
    turn = runner.turns,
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
---@param definition Definition
---@return string
function frames.counts(frame, definition)
  local parts = {}
  for i, name in ipairs(definition.fields.counters) do
    parts[i] = name .. "=" .. frame.counters[i]
  end
  return table.concat(parts, "  ")
end

---The title and the counters.
---@param frame Frame
---@param definition Definition
---@return string
function frames.caption(frame, definition)
  return frames.title(frame)
    .. (frame.counters[1] and "  " .. frames.counts(frame, definition) or "")
end

---The cycle that an observed run has met.
---@param runner Runner
---@return { start: integer?, period: integer }?
function frames.cycle(runner)
  return runner.cycle
    and { start = require("sim.cycles").start(runner), period = runner.cycle.period }
end

return frames
