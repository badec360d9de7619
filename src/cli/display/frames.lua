-- Snapshots of a sim as it would be printed, for traces, pictures and comparisons.
local core = require "core"
local errors = require "script.runtime.errors"
local escape = require "cli.display.escape"
local move_text = require "rule.move_text"
local outputs = require "sim.outputs"

local frames = {}

---How far a board's top left corner lies below, and to the right of, where it was at first.
---@class Origin
---@field down integer
---@field right integer

---@class Frame
---@field step integer
---@field turn integer
---@field move? string the one that began the turn
---@field origin? Origin of what is shown, if the rule keeps one
---@field codes moongrid.Grid what is shown; see rule/palette.lua
---@field view? moongrid.Grid what the rule's view gave, if that is shown
---@field layers table<string, moongrid.Grid> the board as "board", and the other layers
---@field counters integer[]

---What the rule's view gives, if that is a grid. Errors are ignored, since a view may be written
---for the final board alone and fail on earlier ones.
---@param runner Runner
---@return moongrid.Grid? shown nil to show the board itself
---@return Origin? origin of whichever is to be shown
local function viewed(runner)
  if runner:definition().fields.view then
    local was_quiet = core.quiet(true)
    local ok, shown, origin = pcall(outputs.view, runner)
    core.quiet(was_quiet)
    if errors.pass_on_fatal(ok, shown) and core.kind(shown) then return shown, origin end
  end
  return nil, outputs.origin(runner)
end

---Takes a snapshot. Its grids share storage with the sim's until the sim changes them.
---@param runner Runner
---@param palette Palette
---@return Frame
function frames.take(runner, palette)
  local sim, counters, shown, origin = runner:sim(), {}, viewed(runner)
  local layers = { board = sim.board:copy() }
  for name, layer in pairs(runner:named_layers()) do
    layers[name] = layer:copy()
  end
  for i, name in ipairs(runner:definition().fields.counters) do
    counters[i] = runner:counter(name)
  end
  local move = outputs.latest_move(runner)
  return {
    step = sim.steps,
    turn = sim.turns,
    move = move and move_text.format(move, errors.fail),
    origin = origin,
    codes = palette:codes(shown or sim.board, not shown and runner:named_layers() or nil),
    view = shown and shown:copy(),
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

---The title, the counters and the turn's move.
---@param frame Frame
---@param definition Definition
---@return string
function frames.caption(frame, definition)
  return frames.title(frame)
    .. (frame.counters[1] and "  " .. frames.counts(frame, definition) or "")
    .. (frame.move and "  played=" .. escape.json(frame.move) or "")
end

return frames
