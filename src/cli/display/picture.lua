-- A recording as image.c takes it, for a GIF or a PNG.
local Palette = require "rule.palette"
local boxes = require "cli.display.boxes"
local errors = require "script.runtime.errors"

local picture = {}

local PICTURE_SIDE, LARGEST_CELL = 480, 24

-- In hundredths of a second. A long run is played faster, so as to take about a minute.
local LONGEST_DELAY, WHOLE_RUN = 25, 6000

---@class Picture
---@field frames moongrid.Grid[] of indices into the palette, all of one size
---@field palette string three bytes a colour; the first is the background
---@field scale integer pixels per cell
---@field delay integer hundredths of a second per frame

---@param recording Recording
---@return Picture
function picture.of(recording)
  local palette, extent = recording.palette, recording.extent
  local colours, indices, canvases = { string.pack(">I3", Palette.BACKGROUND) }, {}, {}
  local function index_of(code)
    local rgb = palette:colour(code)
    if not indices[rgb] and #colours == 256 then
      errors.refuse "a picture has at most 255 colours"
    end
    if not indices[rgb] then
      indices[rgb], colours[#colours + 1] = #colours, string.pack(">I3", rgb)
    end
    return indices[rgb]
  end
  local empty = index_of(palette.empty)
  for i, frame in ipairs(recording.frames) do
    canvases[i] = boxes.seen_through(extent, frame.codes:mapped(index_of), frame.box, empty)
  end
  return {
    frames = canvases,
    palette = table.concat(colours),
    scale = math.max(1, math.min(LARGEST_CELL, PICTURE_SIDE // math.max(extent.rows, extent.cols))),
    delay = math.min(LONGEST_DELAY, WHOLE_RUN // #canvases),
  }
end

return picture
