-- Rectangles in the plane on which frames are placed by their origins.
local core = require "core"

local boxes = {}

---@class Box
---@field top integer 0 is where the board's first row was at first
---@field left integer
---@field rows integer
---@field cols integer

---@param frame Frame
---@return Box
function boxes.of(frame)
  local origin, rows, cols = frame.origin or { down = 0, right = 0 }, frame.codes:size()
  return { top = origin.down, left = origin.right, rows = rows, cols = cols }
end

---The smallest box that holds both.
---@param a Box
---@param b Box
---@return Box
function boxes.union(a, b)
  local top, left = math.min(a.top, b.top), math.min(a.left, b.left)
  local bottom, right =
    math.max(a.top + a.rows, b.top + b.rows), math.max(a.left + a.cols, b.left + b.cols)
  return { top = top, left = left, rows = bottom - top, cols = right - left }
end

---@param a Box
---@param b Box
---@return Box? overlap nil if they share no cell
function boxes.overlap(a, b)
  local top, left = math.max(a.top, b.top), math.max(a.left, b.left)
  local bottom, right =
    math.min(a.top + a.rows, b.top + b.rows), math.min(a.left + a.cols, b.left + b.cols)
  if top >= bottom or left >= right then return nil end
  return { top = top, left = left, rows = bottom - top, cols = right - left }
end

---A box of the size of `box`, with the middle of `on`.
---@param box Box
---@param on Box
---@return Box
function boxes.centred(box, on)
  local top, left = on.top + (on.rows - box.rows) // 2, on.left + (on.cols - box.cols) // 2
  return { top = top, left = left, rows = box.rows, cols = box.cols }
end

---What a window shows of a grid.
---@param window Box
---@param grid moongrid.Grid
---@param box Box where the grid lies
---@param outside integer the value of the cells beyond it
---@return moongrid.Grid
function boxes.seen_through(window, grid, box, outside)
  local picture, seen = core.grid(window.rows, window.cols, outside), boxes.overlap(window, box)
  if seen then
    local part =
      grid:cropped(seen.top - box.top + 1, seen.left - box.left + 1, seen.rows, seen.cols)
    picture:paste(part, seen.top - window.top + 1, seen.left - window.left + 1)
  end
  return picture
end

return boxes
