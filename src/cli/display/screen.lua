-- The terminal in full-screen mode: lines of text go out, and keys come in. It is restored however
-- the process ends (cli/host/terminal.c).
local ansi = require "cli.display.ansi"
local core = require "core"
local escape = require "cli.display.escape"
local keys = require "cli.display.keys"

---@class Screen
---@field descriptor integer
---@field keyboard integer
---@field has_colour boolean
---@field private typed string has been decoded up to `at`
---@field private at integer
local Screen = {}
Screen.__index = Screen

-- Escape is a key, and also the first byte of others, whose rest follows within this time.
local SEQUENCE_SECONDS = 0.05

local COLOUR, ELLIPSIS = "\27%[[%d;]*m", "..."

---@param descriptor integer to draw on
---@param wants_mouse? boolean
---@return Screen? screen nil if that is no terminal
function Screen.open(descriptor, wants_mouse)
  local keyboard = core.enter_screen(descriptor, wants_mouse)
  if not keyboard then return nil end
  local self = { descriptor = descriptor, keyboard = keyboard, typed = "", at = 1 }
  self.has_colour = ansi.wants_colour(descriptor)
  return setmetatable(self, Screen)
end

---Makes any text ready to be drawn as one line, or as a part of one.
---@param text string
---@param role? string as for `ansi.paint`
---@return string
function Screen:line(text, role)
  text = escape.one_line(text)
  return role and self.has_colour and ansi.paint(text, role) or text
end

---Where the longest start of a text that fits in a width ends, between words if it can.
---@param text string
---@param width integer
---@return integer last_byte
local function fitting_end(text, width)
  local columns, space = 0, nil
  for at, code in utf8.codes(text) do
    if code == 32 then space = at end
    columns = columns + core.char_width(code)
    if columns > width and at > 1 then return space or at - 1 end
  end
  return #text
end

---As `line`, for a text that may need several. It is cut short at half of the screen.
---@param text string
---@param role? string
---@return string[]
function Screen:wrap(text, role)
  local lines, height, width = {}, core.screen_size()
  for paragraph in text:gmatch "[^\n]+" do
    local rest = escape.one_line((paragraph:sub(1, height * width):gsub("\t", " ")))
    while rest ~= "" and #lines < math.max(height // 2, 1) do
      local last = fitting_end(rest, width)
      lines[#lines + 1], rest =
        self:line(rest:sub(1, last):gsub(" $", ""), role), rest:sub(last + 1)
    end
  end
  return lines
end

---A terminal would put a long line's last character in its last column, where it can read as a part
---of another number.
---@param line string from `Screen:line`, so it may have colours
---@return string line with "..." in place of the words that do not fit
function Screen.cut(line)
  local _, width = core.screen_size()
  local plain = line:gsub(COLOUR, "")
  if fitting_end(plain, width) == #plain then return line end
  local last = fitting_end(plain, width - #ELLIPSIS - 1)
  for at, colour in line:gmatch("()(" .. COLOUR .. ")") do
    if at <= last then last = last + #colour end
  end
  return line:sub(1, last) .. ELLIPSIS .. (plain == line and "" or "\27[0m")
end

---Each line is cleared before it is drawn: clearing after a full line would erase its last column.
---@param lines string[] those that do not fit are left out
function Screen:draw(lines)
  local height = core.screen_size()
  local text = table.concat(lines, "\n\27[K", 1, math.min(#lines, height))
  core.send(self.descriptor, "\27[H\27[K" .. text .. (#lines < height and "\n\27[J" or ""))
end

---@private
---@param seconds number
---@return boolean is_open
function Screen:receive(seconds)
  if not core.wait({ self.keyboard }, math.max(seconds, 0))[self.keyboard] then return true end
  local bytes = core.receive(self.keyboard)
  self.typed, self.at = self.typed:sub(self.at) .. (bytes or ""), 1
  return bytes ~= nil
end

---Whether `read_key` has a key that it need not wait for.
---@return boolean
function Screen:has_key()
  if self.at > #self.typed then self:receive(0) end
  return self.at <= #self.typed
end

---Besides keys, it gives "redraw" after a resize or a suspension, and "closed" if the terminal has gone.
---@param seconds number the longest to wait; a signal ends the wait early
---@return Key?
function Screen:read_key(seconds)
  if not self:has_key() and not self:receive(seconds) then return { name = "closed" } end
  if not self:has_key() then return core.screen_needs_redraw() and { name = "redraw" } or nil end
  local deadline = core.now() + SEQUENCE_SECONDS
  while keys.is_partial(self.typed, self.at) and core.now() < deadline do
    self:receive(deadline - core.now())
  end
  local key
  key, self.at = keys.decode(self.typed, self.at)
  return key
end

return Screen
