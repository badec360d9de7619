-- Draws a window of a board on the terminal, in colour, with lines of text beneath.
local Palette = require "rule.palette"
local boxes = require "cli.display.boxes"
local core = require "core"
local escape = require "cli.display.escape"

---A cell of a frame, counted from 1 where the board's top left corner was at first.
---@class Cell
---@field row integer
---@field col integer

---A cell that stands out, between two brackets.
---@class Mark: Cell
---@field brackets string

---@class TerminalView
---@field screen Screen
---@field window Box what was drawn last
---@field cell_width integer in that drawing
---@field focus? Cell the next drawing brings it into view
local TerminalView = {}
TerminalView.__index = TerminalView

-- How many cells beyond the focus are kept in view.
local MARGIN = 3

-- Bold, black on white.
local BRACKET_STYLE = "\27[1;48;5;231;38;5;16m"

---@param screen Screen
---@return TerminalView
function TerminalView.new(screen)
  local window = { top = 0, left = 0, rows = 0, cols = 0 }
  return setmetatable({ screen = screen, window = window, cell_width = 1 }, TerminalView)
end

-- ---- Cells ----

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

---@param rgb integer
---@return string
local function cell_style(rgb)
  local foreground = rgb == Palette.EMPTY and "38;5;241"
    or Palette.is_light(rgb) and "38;5;16"
    or "38;5;231"
  return "\27[" .. background(rgb) .. ";" .. foreground .. "m"
end

---Emoji, flags and the scripts of East Asia take two columns.
---@param palette Palette
---@param code integer
---@return integer
local function label_width(palette, code)
  local symbol = palette.symbols[code]
  if not (symbol and utf8.len(symbol)) then return palette:label_length(code) end
  local first = utf8.codepoint(symbol)
  local is_flag = first >= 0x1F1E6 and first <= 0x1F1FF
  return (is_flag or core.char_width(first) == 2 or symbol:find "\u{FE0F}") and 2 or 1
end

---A label is followed by a space, unless it is a wide symbol. Brackets need a column on each side.
---@param codes moongrid.Grid
---@param palette Palette
---@param has_marks boolean
---@return integer
local function cell_width(codes, palette, has_marks)
  local width = math.max(palette:label_length(codes:min()), palette:label_length(codes:max()))
  for code in pairs(has_marks and palette.symbols or {}) do
    width = math.max(width, label_width(palette, code))
  end
  return width + (has_marks and 2 or 1)
end

---@private
---@param palette Palette
---@param code integer
---@param brackets? string
---@return string
function TerminalView:cell_text(palette, code, brackets)
  local spare = self.cell_width - label_width(palette, code)
  local label = escape.one_line(palette:label(code))
  local style = self.screen.has_colour and cell_style(palette:colour(code)) or ""
  if not brackets then
    return style .. (" "):rep(spare - 1) .. label .. (spare > 0 and " " or "")
  end
  local form = self.screen.has_colour and BRACKET_STYLE .. "%s\27[0m" or "%s"
  local inside = style .. (" "):rep(spare - 2) .. label
  return form:format(brackets:sub(1, 1)) .. inside .. form:format(brackets:sub(2))
end

---Terminals disagree on how wide some symbols are, so the cell after one says where it starts.
---@private
---@param codes moongrid.Grid the cells in the window
---@param palette Palette
---@param marks Mark[]
---@return string[]
function TerminalView:board_lines(codes, palette, marks)
  local rows, drawn, lines = codes:to_table(), {}, {}
  for _, cells in ipairs(rows) do
    for col, code in ipairs(cells) do
      drawn[code] = drawn[code] or self:cell_text(palette, code)
      cells[col] = drawn[code]
    end
  end
  for _, mark in ipairs(marks) do
    local row, col = mark.row - self.window.top, mark.col - self.window.left
    if codes:contains(row, col) then
      rows[row][col] = self:cell_text(palette, codes:get(row, col), mark.brackets) --[[@as any]]
    end
  end
  local is_ascii = not (palette.definition.chars or ""):find "[\x80-\xFF]"
  for row, cells in ipairs(rows) do
    for col = 2, is_ascii and 0 or #cells do
      cells[col] = "\27[" .. (col - 1) * self.cell_width + 1 .. "G" .. cells[col] --[[@as any]]
    end
    lines[row] = table.concat(cells) .. "\27[0m"
  end
  return lines
end

-- ---- The window ----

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

---Moves one side of the window as little as will show a row or a column, and the margin around it.
---@param start integer from 0
---@param length integer
---@param wanted integer from 1
---@return integer start
local function scroll_to(start, length, wanted)
  local margin = math.min(MARGIN, (length - 1) // 2)
  return math.max(math.min(start, wanted - 1 - margin), wanted + margin - length)
end

---@private
---@param frame Frame
---@param rows integer that there is room for
---@param cols integer
function TerminalView:place_window(frame, rows, cols)
  local window = { top = self.window.top, left = self.window.left, rows = rows, cols = cols }
  if self.focus then
    window.top = scroll_to(window.top, rows, self.focus.row)
    window.left = scroll_to(window.left, cols, self.focus.col)
  end
  self.window, self.focus = (frame.origin and follow or keep_inside)(boxes.of(frame), window), nil
end

---@param down integer
---@param right integer
function TerminalView:pan(down, right)
  self.window.top, self.window.left = self.window.top + down, self.window.left + right
end

---@param y integer a line of the screen, from 1
---@param x integer
---@return Cell? cell nil if no cell is drawn there
function TerminalView:cell_at(y, x)
  local window, col = self.window, (x - 1) // self.cell_width + 1
  if y < 1 or y > window.rows or col < 1 or col > window.cols then return nil end
  return { row = window.top + y, col = window.left + col }
end

---@param window Box
---@param frame Frame
---@return string text empty if the window shows exactly the board
local function describe(window, frame)
  local rows, cols = frame.codes:size()
  if window.rows == rows and window.cols == cols then return "" end
  return string.format(
    frame.origin and "  rows %d to %d, columns %d to %d" or "  rows %d-%d, columns %d-%d of %dx%d",
    window.top + 1,
    window.top + window.rows,
    window.left + 1,
    window.left + window.cols,
    rows,
    cols
  )
end

---@param frame Frame
---@param palette Palette
---@param text string[] ready for the terminal; the first line is told which part of the board is on show
---@param marks? Mark[] if this is given, even empty, the cells have room for brackets
function TerminalView:draw(frame, palette, text, marks)
  local height, width = core.screen_size()
  self.cell_width = cell_width(frame.codes, palette, marks ~= nil)
  self:place_window(frame, math.max(height - #text, 1), math.max(width // self.cell_width, 1))
  local seen = boxes.seen_through(self.window, frame.codes, boxes.of(frame), palette.empty)
  local lines = self:board_lines(seen, palette, marks or {})
  for i, line in ipairs(text) do
    table.insert(lines, self.screen.cut(i == 1 and line .. describe(self.window, frame) or line))
  end
  self.screen:draw(lines)
end

return TerminalView
