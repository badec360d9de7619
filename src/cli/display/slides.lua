-- Finds the tiles that slide from each frame of a recording to the next. A clone of the sim keeps in
-- step with it, with its tiles followed, until that has cost as much as a replay is worth.
local errors = require "script.runtime.errors"
local motions = require "sim.motions.motions"

-- Work is counted over the whole run: 1 for each call of a primitive, and for each cell that gains or
-- loses a tile.
local MOST_CELLS, MOST_WORK = 40000, 100000

---@class Slides
---@field twin? Runner nil once tiles are no longer followed
---@field found Origins of the twin's latest move or step
---@field work integer so far
---@field has_slid boolean
---@field first_without? Frame where following stopped, if any tile had slid by then
local Slides = {}
Slides.__index = Slides

---A view may put the board's tiles anywhere, and then their motions say nothing of the picture.
---@param frame Frame
---@return boolean
local function can_slide(frame)
  local board, view = frame.layers.board, frame.view
  if board:rows() * board:cols() > MOST_CELLS then return false end
  if not view then return true end
  return view:rows() == board:rows()
    and view:cols() == board:cols()
    and not (board:ne(0) & board:ne(view)):any()
end

---@param runner Runner whose run has begun
---@param first Frame
---@return Slides
function Slides.new(runner, first)
  local self = setmetatable({ found = {}, work = 0, has_slid = false }, Slides)
  local function on_moved(found, calls)
    self.found, self.work = found, self.work + calls
  end
  self.twin = can_slide(first) and motions.followed_clone(runner, on_moved) or nil
  if self.twin then self.twin:begin() end
  return self
end

---Call this after each move or step of the runner.
---@param frame Frame
---@return Origins? origins only of the cells that a tile has come to; nil if there are none
function Slides:advance(frame)
  local twin, slid = self.twin, {}
  if not twin then return nil end
  if self.work > MOST_WORK or not can_slide(frame) then
    self.twin, self.first_without = nil, self.has_slid and frame or nil
    return nil
  end
  errors.quietly(twin.advance, twin)
  for to, cells in next, self.found do
    self.work, slid[to] = self.work + 1, cells[1] and cells
  end
  if not next(slid) then return nil end
  self.has_slid = true
  return slid
end

return Slides
