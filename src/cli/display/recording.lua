-- Records a run within bounds, and writes it as an HTML replay, a GIF or a PNG.
local Palette = require "rule.palette"
local core = require "core"
local errors = require "script.runtime.errors"
local escape = require "cli.display.escape"
local frames = require "cli.display.frames"

---The limits of each format. The run's last frame is always kept, even beyond them.
local BOUNDS = {
  html = { side = 256, frames = 1000, cells = 3000000 },
  gif = { side = 512, frames = 500, cells = 20000000 },
  png = { side = 4096, frames = 0, cells = 0 },
}

local PICTURE_SIDE, LARGEST_CELL, FRAME_CENTISECONDS = 480, 24, 25

---@class Recording
---@field format "html"|"gif"|"png"
---@field runner Runner
---@field palette Palette
---@field frames Frame[]
---@field cells integer in all frames
---@field full boolean
---@field cropped? string the size of the largest board, if some were cropped
local Recording = {}
Recording.__index = Recording

---@param format "html"|"gif"|"png"
---@param runner Runner
---@param palette Palette
---@return Recording
function Recording.new(format, runner, palette)
  return setmetatable({
    format = format,
    runner = runner,
    palette = palette,
    frames = {},
    cells = 0,
    full = format == "png",
  }, Recording)
end

---@param grid moongrid.Grid
---@return moongrid.Grid
function Recording:crop(grid)
  local side = BOUNDS[self.format].side
  return grid:cropped(1, 1, math.min(grid:rows(), side), math.min(grid:cols(), side))
end

---Records the current frame. Layers are kept only for HTML, which shows their values on hover. An
---empty layer is left out, as is one of another size, and the board if it equals the picture.
function Recording:add_frame()
  local frame = frames.take(self.runner, self.palette)
  local whole, layers = frame.codes, {}
  frame.codes = self:crop(whole)
  if frame.codes ~= whole then self.cropped = string.format("%dx%d", whole:size()) end
  for name, layer in pairs(self.format == "html" and frame.layers or {}) do
    local aligned = layer:rows() == whole:rows() and layer:cols() == whole:cols()
    if aligned and (name ~= "board" and layer:any() or name == "board" and layer ~= whole) then
      layers[name] = self:crop(layer)
    end
  end
  frame.layers = layers
  self.cells = self.cells + frame.codes:rows() * frame.codes:cols() * (1 + #errors.names(layers))
  table.insert(self.frames, frame)
end

---@return boolean wants_more
function Recording:observe()
  if not self.full then self:add_frame() end
  local bounds = BOUNDS[self.format]
  self.full = self.full or #self.frames >= bounds.frames or self.cells >= bounds.cells
  return not self.full
end

---Adds the last frame, and says what was left out.
---@return string[]
function Recording:finish()
  local omissions, last, step = {}, self.frames[#self.frames], self.runner:sim().steps
  if self.full and not (last and last.step == step and last.turn == self.runner:sim().turns) then
    self:add_frame()
    if last and (step > last.step + 1 or self.runner:sim().turns > last.turn + 1) then
      omissions[1] = string.format(
        "what lies between %s and %s is left out",
        frames.title(last),
        frames.title(self.frames[#self.frames])
      )
    end
  end
  if self.cropped then
    local side = BOUNDS[self.format].side
    omissions[#omissions + 1] = string.format(
      "the board is %s, and only its first %d rows and columns are shown",
      self.cropped,
      side
    )
  end
  return omissions
end

---@class Picture
---@field frames moongrid.Grid[] of indices into the palette, all of one size
---@field palette string three bytes a colour; the first is the background
---@field scale integer pixels per cell
---@field delay integer hundredths of a second per frame

---A board that is smaller than the largest is centred.
---@return Picture
function Recording:picture()
  local colours, indices, rows, cols = { string.pack(">I3", Palette.BACKGROUND) }, {}, 1, 1
  local function index_of(code)
    local rgb = self.palette:colour(code)
    if not indices[rgb] and #colours == 256 then
      errors.refuse "a picture has at most 255 colours"
    end
    if not indices[rgb] then
      indices[rgb], colours[#colours + 1] = #colours, string.pack(">I3", rgb)
    end
    return indices[rgb]
  end
  for _, frame in ipairs(self.frames) do
    rows, cols = math.max(rows, frame.codes:rows()), math.max(cols, frame.codes:cols())
  end
  local canvases = {}
  for i, frame in ipairs(self.frames) do
    canvases[i] = core.grid(rows, cols, index_of(0))
    canvases[i]:paste(
      frame.codes:mapped(index_of),
      (rows - frame.codes:rows()) // 2 + 1,
      (cols - frame.codes:cols()) // 2 + 1
    )
  end
  local scale = math.max(1, math.min(LARGEST_CELL, PICTURE_SIDE // math.max(rows, cols)))
  return {
    frames = canvases,
    palette = table.concat(colours),
    scale = scale,
    delay = FRAME_CENTISECONDS,
  }
end

---Large integers go as strings, since JavaScript would round them.
---@param frame Frame
---@param palette table<string, string[]> receives the label and the colour of each code
---@return table
function Recording:frame_data(frame, palette)
  for code in pairs(frame.codes:tally()) do
    palette[tostring(code)] = palette[tostring(code)]
      or { self.palette:label(code), string.format("#%06x", self.palette:colour(code)) }
  end
  local layers, counters = {}, {}
  for name, layer in pairs(frame.layers) do
    layers[name] = layer:to_text()
  end
  for i, count in ipairs(frame.counters) do
    counters[i] = tostring(count)
  end
  return {
    step = tostring(frame.step),
    title = frames.title(frame),
    codes = frame.codes:to_text(),
    layers = escape.object(layers),
    counters = counters,
  }
end

---@param notes string[]
---@return string
function Recording:page(notes)
  local runner, palette, list, settings = self.runner, {}, {}, {}
  for i, frame in ipairs(self.frames) do
    list[i] = self:frame_data(frame, palette)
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
    palette = palette,
    frames = list,
  }
  return escape.fill(require "cli.display.pages.replay.html", {
    TITLE = escape.xml(title),
    STYLE = require "cli.display.pages.style.css",
    DATA = escape.json(data),
    SCRIPT = require "cli.display.pages.replay.js",
  })
end

---@param path string
---@param ending? string how the run ended, if that is worth saying
function Recording:write(path, ending)
  local notes = self:finish()
  for _, omission in ipairs(notes) do
    errors.note(path .. ": " .. omission)
  end
  notes[#notes + 1] = ending
  if self.format == "html" then
    core.write(self:page(notes), true)
  else
    core["write_" .. self.format](self:picture())
  end
  core.close_file()
end

return Recording
