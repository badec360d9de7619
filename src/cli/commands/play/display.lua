-- What is on the screen: the board as a turn unfolds, the cursor, and the lines beneath.
local TerminalView = require "cli.display.terminal_view"
local boxes = require "cli.display.boxes"
local captions = require "cli.commands.play.captions"
local core = require "core"

---@class Display
---@field screen Screen
---@field view TerminalView
---@field last_line integer of what was drawn, from 1
---@field private step_seconds number
---@field private cascade Frame[] the one on show and those to come; empty at rest
---@field private due number when the next of them is shown
---@field private delay number between them
local Display = {}
Display.__index = Display

-- A long cascade is sped up, to last no longer than so many steps would.
local LONGEST_CASCADE = 24

---@param screen Screen
---@param speed number steps a second
---@return Display
function Display.new(screen, speed)
  local self = { screen = screen, view = TerminalView.new(screen), step_seconds = 1 / speed }
  self.cascade, self.last_line = {}, 0
  return setmetatable(self, Display)
end

-- ---- Cascades ----

---@param turn Frame[] whose last is left out if it looks like the position that it leads to
---@param final Frame
function Display:start_cascade(turn, final)
  if turn[#turn].codes == final.codes then table.remove(turn) end
  self.cascade = turn
  self.delay = self.step_seconds * math.min(1, LONGEST_CASCADE / math.max(#turn, 1))
  self.due = core.now() + self.delay
end

function Display:end_cascade() self.cascade = {} end

---@return number seconds until the picture changes by itself
function Display:time_to_change() return self.cascade[1] and self.due - core.now() or math.huge end

---@return boolean has_changed
function Display:advance()
  if self:time_to_change() > 0 then return false end
  table.remove(self.cascade, 1)
  self.due = core.now() + self.delay
  return true
end

-- ---- Which part of a large board is on show ----

---@param frame Frame
---@param cell Cell of its board
---@return Cell
local function placed(frame, cell)
  local box = boxes.of(frame)
  return { row = box.top + cell.row, col = box.left + cell.col }
end

---@param frame Frame
---@param cell Cell
function Display:focus_on(frame, cell) self.view.focus = placed(frame, cell) end

---The rarest kind of cell is often the player.
---@param frame Frame
function Display:focus_on_rarest(frame)
  local rarest, least = 0, math.huge
  for code, count in pairs(frame.codes:tally()) do
    if count < least or count == least and code > rarest then
      rarest, least = code, count
    end
  end
  local row, col = frame.codes:eq(rarest):cells()()
  self:focus_on(frame, { row = row, col = col })
end

---Follows a change, unless it is spread too widely to be shown.
---@param before Frame
---@param after Frame
function Display:focus_on_change(before, after)
  local old, new, window = before.codes, after.codes, self.view.window
  if old:rows() ~= new:rows() or old:cols() ~= new:cols() then return end
  local row, col, rows, cols = old:ne(new):bounds()
  if not row or rows > window.rows or cols > window.cols then return end
  self:focus_on(after, { row = row + rows // 2, col = col + cols // 2 })
end

---@param frame Frame
---@param key Key a mouse event
---@return Cell? cell of the frame's board
function Display:cell_at(frame, key)
  local cell, box = self.view:cell_at(key.y, key.x), boxes.of(frame)
  return cell and { row = cell.row - box.top, col = cell.col - box.left }
end

-- ---- Drawing ----

---@param frame Frame
---@param cursor Cursor
---@return Mark[]?
local function marks_of(frame, cursor)
  if not cursor.controls:has_cursor() then return nil end
  local marks = {}
  for i, cell in ipairs { cursor.at, cursor.selected } do
    local place = placed(frame, cell)
    marks[i] = { row = place.row, col = place.col, brackets = i == 1 and "[]" or "<>" }
  end
  return marks
end

---@private
---@param game Game
---@param frame Frame
---@return string
function Display:status(game, frame)
  local screen, ending = self.screen, frame == game.frame and captions.ending(game)
  return screen:line(captions.counts(game, frame), "strong")
    .. (
      ending and "  " .. screen:line("[" .. ending .. "]", ending == "won" and "won" or "failed")
      or ""
    )
end

---@param game Game
---@param cursor Cursor
---@param messages { text: string, role: string? }[]
---@param prompt? Prompt
function Display:draw(game, cursor, messages, prompt)
  local screen, frame, _, width = self.screen, self.cascade[1] or game.frame, core.screen_size()
  local text = { screen:line(captions.level(game)), self:status(game, frame) }
  for _, message in ipairs(messages) do
    local lines = screen:wrap(message.text, message.role)
    table.move(lines, 1, #lines, #text + 1, text)
  end
  if prompt then
    table.insert(text, screen:line("move: " .. prompt:text() .. "_"))
    table.insert(text, screen:line(prompt:choices_line(width)))
  else
    text[3] = text[3] or "" -- or a large board would shift whenever there is a message
    table.insert(text, screen:line(captions.key_line(cursor.controls, game, width), "faint"))
  end
  self.view:draw(frame, game.levels.palette, text, marks_of(frame, cursor))
  self.last_line = self.view.window.rows + #text
end

---Shows as many lines as fit.
---@param lines string[]
---@return string[]? rest
function Display:draw_page(lines)
  local room, page = math.max(core.screen_size() - 1, 1), {}
  for i = 1, math.min(room, #lines) do
    page[i] = self.screen:line(lines[i])
  end
  local rest = table.move(lines, room + 1, #lines, 1, {})
  table.insert(
    page,
    self.screen:line(rest[1] and "any key shows more" or "any key returns", "faint")
  )
  self.screen:draw(page)
  return rest[1] and rest
end

return Display
