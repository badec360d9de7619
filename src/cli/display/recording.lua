-- Records a run within bounds: chooses the frames to keep and places them in one picture, for
-- replay_page.lua or picture.lua to write.
local Slides = require "cli.display.slides"
local boxes = require "cli.display.boxes"
local core = require "core"
local errors = require "script.runtime.errors"
local frames = require "cli.display.frames"
local picture = require "cli.display.picture"
local replay_page = require "cli.display.replay_page"

---The limits of each format. The run's last frame is always kept, even beyond them. `filled` counts
---the cells that are not empty, which decide the size of the file, and `cells` those of the whole
---picture in every frame, which decide the time and memory.
local BOUNDS = {
  html = { side = 1024, frames = 2000, filled = 3000000, cells = 1000000000 },
  gif = { side = 1024, frames = 1200, filled = 10000000, cells = 350000000 },
  png = { side = 4096, frames = 0, filled = 0, cells = 0 },
}

-- A run of up to this many frames is kept whole, even if it repeats.
local SHORT_RUN = 101

---@class RecordedFrame: Frame
---@field box Box where it is drawn
---@field slides? Origins of the tiles that have come from the frame before
---@field follows_gap? boolean the frame before it is not that of the step before

---@class Recording
---@field format "html"|"gif"|"png"
---@field runner Runner
---@field palette Palette
---@field frames RecordedFrame[]
---@field extent Box holds every frame, if there is one
---@field has_origin boolean the rule says where its board lies
---@field filled integer cells in all frames
---@field full boolean
---@field slides? Slides for HTML, from its first frame on
---@field cropped? string the size of the latest board that was cropped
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
    has_origin = false,
    filled = 0,
    full = format == "png",
  }, Recording)
end

---@param grid moongrid.Grid
---@return moongrid.Grid
function Recording:crop(grid)
  local side = BOUNDS[self.format].side
  return grid:cropped(1, 1, math.min(grid:rows(), side), math.min(grid:cols(), side))
end

---@param frame RecordedFrame the first, or that of the move or step after the previous one
function Recording:add_slides(frame)
  if self.slides then
    frame.slides = self.slides:advance(frame)
  elseif self.format == "html" then
    self.slides = Slides.new(self.runner, frame)
  end
end

---Layers are kept only for HTML, which shows their values. An empty layer is left out, as is one of
---another size, and the board if it equals the picture.
---@param is_next? boolean no move or step has been left out since the previous frame
---@return RecordedFrame
function Recording:take_frame(is_next)
  local frame = frames.take(self.runner, self.palette) --[[@as RecordedFrame]]
  if is_next then self:add_slides(frame) end
  local whole, layers = frame.codes, {}
  frame.codes = self:crop(whole)
  if frame.codes ~= whole then self.cropped = string.format("%dx%d", whole:size()) end
  for name, layer in pairs(self.format == "html" and frame.layers or {}) do
    local aligned = layer:rows() == whole:rows() and layer:cols() == whole:cols()
    if aligned and (name ~= "board" and layer:any() or name == "board" and layer ~= whole) then
      layers[name] = self:crop(layer)
    end
  end
  frame.layers, frame.view, frame.box = layers, nil, boxes.of(frame)
  self.has_origin = self.has_origin or frame.origin ~= nil
  return frame
end

---@return boolean wants_more
function Recording:observe()
  if self.full then return false end
  local bounds, frame = BOUNDS[self.format], self:take_frame(true)
  local extent = boxes.union(self.extent or frame.box, frame.box)
  self.full = math.max(extent.rows, extent.cols) > bounds.side
  if self.full then return false end
  table.insert(self.frames, frame)
  self.extent, self.filled = extent, self.filled + frame.codes:ne(self.palette.empty):count()
  for _, layer in pairs(frame.layers) do
    self.filled = self.filled + layer:ne(0):count()
  end
  self.full = #self.frames >= bounds.frames
    or self.filled >= bounds.filled
    or #self.frames * extent.rows * extent.cols >= bounds.cells
  return not self.full
end

---Drops the frames after the first period of a cycle. A cycle that moves the origin, as a spaceship
---does, shows something new in each frame, so it is kept if the whole run was recorded.
---@return boolean has_dropped
function Recording:drop_repeats()
  local list = self.frames
  local cycle = list[1] and (self.full or #list > SHORT_RUN) and self.runner:cycle()
  if not cycle then return false end
  local last_step, kept = (cycle.start or cycle.inside) + cycle.period, #list
  while kept > 1 and list[kept - 1].step >= last_step do
    kept = kept - 1
  end
  if kept == #list then return false end
  local now, before = list[kept].box, list[kept - cycle.period].box
  if not self.full and (now.top ~= before.top or now.left ~= before.left) then return false end
  self.frames = table.move(list, 1, kept, 1, {})
  return true
end

---@return RecordedFrame? frame nil if the end of the run was recorded already
function Recording:add_last_frame()
  local sim, previous = self.runner:sim(), self.frames[#self.frames]
  local missing = previous and sim.steps - previous.step + sim.turns - previous.turn
  if missing == 0 then return nil end
  local frame = self:take_frame()
  frame.follows_gap = previous and missing > 1
  table.insert(self.frames, frame)
  return frame
end

---Finds the extent of the picture. Without an origin, boards of different sizes are centred. So is a
---last frame that lies away from the rest, since it may be any distance away.
---@param last? RecordedFrame if it was added beyond the bounds
function Recording:place_frames(last)
  local extent = self.frames[1].box
  for _, frame in ipairs(self.frames) do
    if frame == last and not boxes.overlap(frame.box, extent) then
      frame.box = boxes.centred(frame.box, extent)
    end
    extent = boxes.union(extent, frame.box)
  end
  for _, frame in ipairs(self.has_origin and {} or self.frames) do
    frame.box = boxes.centred(frame.box, extent)
  end
  self.extent = extent
end

---Settles which frames there are and where they lie, and says what was left out.
---@return string[]
function Recording:finish()
  local omissions, repeats = {}, self:drop_repeats()
  local last = (self.full or repeats) and self:add_last_frame() or nil
  self:place_frames(last)
  if last and last.follows_gap then
    omissions[1] = string.format(
      "what lies between %s and %s %s",
      frames.title(self.frames[#self.frames - 1]),
      frames.title(last),
      repeats and "repeats the cycle, and is left out" or "is left out"
    )
  end
  if self.cropped then
    omissions[#omissions + 1] = string.format(
      "the board is %s, and only its first %d rows and columns are shown",
      self.cropped,
      BOUNDS[self.format].side
    )
  end
  return omissions
end

---@param path string
---@param ending? string how the run ended, if that is worth saying
function Recording:write(path, ending)
  local notes = self:finish()
  for _, omission in ipairs(notes) do
    errors.note(path .. ": " .. omission)
  end
  local without = self.slides and self.slides.first_without
  notes[#notes + 1] = without and "tiles do not slide from " .. frames.title(without) .. " on"
  notes[#notes + 1] = ending
  if self.format == "html" then
    core.write(replay_page.text(self, notes), true)
  else
    core["write_" .. self.format](picture.of(self))
  end
  core.close_file()
end

return Recording
