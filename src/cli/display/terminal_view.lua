-- Draws a window of a board on the terminal, in colour, with two lines of text beneath.
local Palette = require "rule.palette"
local ansi = require "cli.display.ansi"
local boxes = require "cli.display.boxes"
local core = require "core"
local escape = require "cli.display.escape"

local terminal_view = {}

local TEXT_LINES = 2

---The nearest level of the 6x6x6 cube that 256-colour terminals have.
---@param level integer
---@return integer
local function cube_level(level) return level < 48 and 0 or level < 115 and 1 or (level - 35) // 40 end

---@param rgb integer
---@return string
local function background(rgb)
  local red, green, blue = rgb >> 16, rgb >> 8 & 0xFF, rgb & 0xFF
  local exact = (os.getenv "COLORTERM" or ""):find "truecolor" or os.getenv "COLORTERM" == "24bit"
  if exact then return string.format("48;2;%d;%d;%d", red, green, blue) end
  if rgb == Palette.EMPTY then return "48;5;235" end
  return "48;5;" .. 16 + 36 * cube_level(red) + 6 * cube_level(green) + cube_level(blue)
end

---Whether a symbol takes two columns, as emoji, flags and the scripts of East Asia do.
---@param symbol string
---@return boolean
local function is_wide(symbol)
  local code = utf8.len(symbol) and utf8.codepoint(symbol) or 0
  return code >= 0x2E80 and code < 0xD7A4
    or code >= 0xFF01 and code < 0xFF61
    or code >= 0x1F1E6
    or symbol:find("\u{FE0F}", 1, true) ~= nil
end

---@param palette Palette
---@param code integer
---@param width integer
---@return string
local function cell(palette, code, width)
  local label = escape.one_line(palette:label(code))
  local columns = is_wide(label) and 2 or palette:label_length(code)
  local text = (" "):rep(math.max(width - 1 - columns, 0))
    .. label
    .. (columns < width and " " or "")
  if not ansi.wants_colour() then return text end
  local rgb = palette:colour(code)
  local foreground = rgb == Palette.EMPTY and "38;5;241"
    or Palette.is_light(rgb) and "38;5;16"
    or "38;5;231"
  return "\27[" .. background(rgb) .. ";" .. foreground .. "m" .. text
end

---A board without an origin is all that there is to see, so the window stays inside it.
---@param board Box
---@param window Box
---@return Box
local function keep_inside(board, window)
  local rows, cols = math.min(board.rows, window.rows), math.min(board.cols, window.cols)
  return {
    top = math.max(0, math.min(window.top, board.rows - rows)),
    left = math.max(0, math.min(window.left, board.cols - cols)),
    rows = rows,
    cols = cols,
  }
end

---The window stands still while a board moves across it. It jumps to the board when that crosses its
---edge or, if the board is too large to fit, when none of it is left in view.
---@param board Box
---@param window Box
---@return Box
local function follow(board, window)
  local seen, fits =
    boxes.overlap(board, window), board.rows <= window.rows and board.cols <= window.cols
  local is_in_view = seen and (not fits or seen.rows == board.rows and seen.cols == board.cols)
  return is_in_view and window or boxes.centred(window, board)
end

---@param codes moongrid.Grid
---@param palette Palette
---@param width integer of a cell
---@return string[]
local function lines_of(codes, palette, width)
  local lines, drawn = {}, {}
  for row, cells in ipairs(codes:to_table()) do
    for col, code in ipairs(cells) do
      drawn[code] = drawn[code] or cell(palette, code, width)
      cells[col] = drawn[code]
    end
    lines[row] = table.concat(cells) .. "\27[0m"
  end
  return lines
end

---@param frame Frame
---@param palette Palette
---@param top integer of the window, from 0
---@param left integer
---@param status string
---@param help string
---@return integer top of the window that was drawn
---@return integer left
function terminal_view.draw(frame, palette, top, left, status, help)
  local codes, board, height, screen_width = frame.codes, boxes.of(frame), core.screen_size()
  local width = math.max(palette:label_length(codes:min()), palette:label_length(codes:max())) + 1
  local window = (frame.origin and follow or keep_inside)(board, {
    top = top,
    left = left,
    rows = math.max(height - TEXT_LINES, 1),
    cols = math.max(screen_width // width, 1),
  })
  local lines = lines_of(boxes.seen_through(window, codes, board, palette.empty), palette, width)
  if window.rows ~= board.rows or window.cols ~= board.cols then
    status = string.format(
      frame.origin and "%s  rows %d to %d, columns %d to %d"
        or "%s  rows %d-%d, columns %d-%d of %dx%d",
      status,
      window.top + 1,
      window.top + window.rows,
      window.left + 1,
      window.left + window.cols,
      codes:size()
    )
  end
  table.move({ status, help }, 1, TEXT_LINES, #lines + 1, lines)
  -- Each line is cleared before it is drawn: clearing after a full line would erase its last
  -- column.
  core.write_bytes("\27[H\27[K" .. table.concat(lines, "\n\27[K") .. "\27[J")
  core.flush()
  return window.top, window.left
end

return terminal_view
