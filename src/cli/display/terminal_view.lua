-- Draws a window of a board on the terminal, in colour, with two lines of text beneath.
local Palette = require "rule.palette"
local ansi = require "cli.display.ansi"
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

---The columns that a label takes. Emoji and the scripts of East Asia take two a character.
---@param label string
---@return integer
local function columns_of(label)
  local code = utf8.len(label) == 1 and utf8.codepoint(label) or 0
  local wide = code >= 0x2E80 and code < 0xD7A4
    or code >= 0xFF01 and code < 0xFF61
    or code >= 0x1F300
  return wide and 2 or utf8.len(label) or #label
end

---@param palette Palette
---@param code integer
---@param width integer
---@return string
local function cell(palette, code, width)
  local label = escape.one_line(palette:label(code))
  local text = (" "):rep(math.max(width - 1 - columns_of(label), 0))
    .. label
    .. (columns_of(label) < width and " " or "")
  if not ansi.wants_colour() then return text end
  local rgb = palette:colour(code)
  local foreground = rgb == Palette.EMPTY and "38;5;241"
    or Palette.is_light(rgb) and "38;5;16"
    or "38;5;231"
  return "\27[" .. background(rgb) .. ";" .. foreground .. "m" .. text
end

---@param codes moongrid.Grid
---@param palette Palette
---@param top integer
---@param left integer
---@param status string
---@param help string
---@return integer top
---@return integer left kept within the board
function terminal_view.draw(codes, palette, top, left, status, help)
  local height, screen_width = core.screen_size()
  local width = math.max(
    utf8.len(palette:label(codes:min())) or 1,
    utf8.len(palette:label(codes:max())) or 1
  ) + 1
  local rows, cols =
    math.min(codes:rows(), math.max(height - TEXT_LINES, 1)),
    math.min(codes:cols(), math.max(screen_width // width, 1))
  top, left =
    math.max(1, math.min(top, codes:rows() - rows + 1)),
    math.max(1, math.min(left, codes:cols() - cols + 1))
  local lines, drawn = {}, {}
  for row, cells in ipairs(codes:cropped(top, left, rows, cols):to_table()) do
    for col, code in ipairs(cells) do
      drawn[code] = drawn[code] or cell(palette, code, width)
      cells[col] = drawn[code]
    end
    lines[row] = table.concat(cells) .. "\27[0m"
  end
  if rows < codes:rows() or cols < codes:cols() then
    status = string.format(
      "%s  rows %d-%d, columns %d-%d of %dx%d",
      status,
      top,
      top + rows - 1,
      left,
      left + cols - 1,
      codes:size()
    )
  end
  table.move({ status, help }, 1, TEXT_LINES, #lines + 1, lines)
  -- Each line is cleared before it is drawn: clearing after a full line would erase its last
  -- column.
  core.write_bytes("\27[H\27[K" .. table.concat(lines, "\n\27[K") .. "\27[J")
  core.flush()
  return top, left
end

return terminal_view
