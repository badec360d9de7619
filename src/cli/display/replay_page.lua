-- A recording as one HTML page, with the data that pages/replay.js plays. Integers that may be large
-- go as strings, since JavaScript would round them.
local boxes = require "cli.display.boxes"
local errors = require "script.runtime.errors"
local escape = require "cli.display.escape"
local frames = require "cli.display.frames"
local origins = require "sim.motions.origins"

local replay_page = {}

---The cells that are not empty, row by row and separated by spaces. "12+3" is a 3 that comes after
---12 empty cells.
---@param grid moongrid.Grid
---@param empty integer
---@return string
local function sparse_text(grid, empty)
  local words, cols, next_place = {}, grid:cols(), 0
  for row, col in grid:ne(empty):cells() do
    local place, value = (row - 1) * cols + col - 1, grid:get(row, col)
    words[#words + 1] = place > next_place and place - next_place .. "+" .. value or value
    next_place = place + 1
  end
  return table.concat(words, " ")
end

---@param key integer of a cell of the board
---@param box Box where that board is drawn
---@param extent Box
---@return integer? place its index in the whole picture; nil if it was cropped away
local function place_of(key, box, extent)
  local row, col = origins.cell(key)
  if row > box.rows or col > box.cols then return nil end
  return (box.top - extent.top + row - 1) * extent.cols + box.left - extent.left + col - 1
end

---Pairs of numbers, separated by spaces: the place that a tile leaves, and how many places on it lands.
---@param frame RecordedFrame
---@param previous RecordedFrame
---@param extent Box
---@return string? text nil if no tile moves in the picture, as when a board grows around its tiles
local function slides_text(frame, previous, extent)
  local ways, starts, has_moved = {}, {}, false
  for key, cells in next, frame.slides do
    for _, cell in ipairs(cells) do
      local from, to = place_of(cell, previous.box, extent), place_of(key, frame.box, extent)
      if from and to then
        ways[from], starts[#starts + 1], has_moved = to - from, from, has_moved or to ~= from
      end
    end
  end
  table.sort(starts)
  for i, from in ipairs(starts) do
    starts[i] = from .. " " .. ways[from]
  end
  return has_moved and table.concat(starts, " ") or nil
end

---@param recording Recording
---@param frame RecordedFrame
---@param previous? RecordedFrame
---@return table
local function frame_data(recording, frame, previous)
  local layers, counters, box, extent = {}, {}, frame.box, recording.extent
  for name, layer in pairs(frame.layers) do
    layers[name] = sparse_text(layer + 0, 0)
  end
  for i, count in ipairs(frame.counters) do
    counters[i] = tostring(count)
  end
  local origin = boxes.of(frame)
  return {
    step = tostring(frame.step),
    title = frames.title(frame),
    move = frame.move,
    followsGap = frame.follows_gap or nil,
    box = { box.top - extent.top, box.left - extent.left, box.rows, box.cols },
    origin = { tostring(origin.top), tostring(origin.left) },
    codes = sparse_text(frame.codes, recording.palette.empty),
    slides = frame.slides and previous and slides_text(frame, previous, extent),
    layers = escape.object(layers),
    counters = counters,
  }
end

---@param recording Recording
---@return table<string, string[]> keys the label and the colour of each code that is drawn
local function palette_data(recording)
  local palette, keys = recording.palette, {}
  local function add(code)
    keys[tostring(code)] = keys[tostring(code)]
      or { palette:label(code), string.format("#%06x", palette:colour(code)) }
  end
  if recording.has_origin then add(palette.empty) end
  for _, frame in ipairs(recording.frames) do
    for code in pairs(frame.codes:tally()) do
      add(code)
    end
  end
  return keys
end

---@param recording Recording
---@param notes string[]
---@return string
function replay_page.text(recording, notes)
  local runner, list, settings = recording.runner, {}, {}
  for i, frame in ipairs(recording.frames) do
    list[i] = frame_data(recording, frame, recording.frames[i - 1])
  end
  for i, name in ipairs(errors.names(runner:definition().params)) do
    settings[i] = name .. " = " .. errors.show(runner:sim().params[name])
  end
  local title = runner:definition().name:match("[^/]*$"):gsub("%.lua$", "")
  local cycle = runner:cycle()
  local data = {
    settings = settings,
    notes = notes,
    counters = runner:definition().fields.counters,
    cycle = cycle and { start = cycle.start, period = cycle.period },
    palette = palette_data(recording),
    empty = recording.palette.empty,
    hasOrigin = recording.has_origin,
    rows = recording.extent.rows,
    cols = recording.extent.cols,
    frames = list,
  }
  return escape.fill(require "cli.display.pages.replay.html", {
    TITLE = escape.xml(title),
    STYLE = require "cli.display.pages.style.css",
    DATA = escape.json(data),
    SCRIPT = require "cli.display.pages.frames.js"
      .. require "cli.display.pages.board.js"
      .. require "cli.display.pages.slides.js"
      .. require "cli.display.pages.plots.js"
      .. require "cli.display.pages.replay.js",
  })
end

return replay_page
