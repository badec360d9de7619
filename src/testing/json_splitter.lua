-- Finds the scenarios in JSON that is not one to a line: a list of them, or objects that are spread
-- over lines, as jq prints them. It only matches brackets, a line at a time, so a list of any length
-- takes little memory. Whether a scenario is valid JSON is left to the parser.
local errors = require "script.runtime.errors"

local MOST_BYTES = 64 << 20
local DEPTH_CHANGES = { ["{"] = 1, ["["] = 1, ["}"] = -1, ["]"] = -1 }

---@class JsonSplitter
---@field layout? "lines"|"spread" known after a line or two; "lines" needs no splitter
---@field private found fun(text: string, line: integer)
---@field private pieces string[] of the scenario that has begun
---@field private bytes integer in the pieces
---@field private first_line integer of that scenario
---@field private depth integer of the brackets that are open in it
---@field private list_line? integer where the list began, while it is open
---@field private held? string the first line, while the layout is unknown
local JsonSplitter = {}
JsonSplitter.__index = JsonSplitter

---@param found fun(text: string, line: integer) takes each scenario, and the line where it begins
---@return JsonSplitter
function JsonSplitter.new(found)
  local splitter = { found = found, pieces = {}, bytes = 0, first_line = 0, depth = 0 }
  return setmetatable(splitter, JsonSplitter)
end

---@param text string
---@param at integer the position of an opening quote
---@return integer position of the closing quote, or of the line's end
local function string_end(text, at)
  repeat
    at = text:find('["\\]', at + 1) or #text
    local is_escape = text:sub(at, at) == "\\"
    if is_escape then at = at + 1 end
  until not is_escape or at >= #text
  return math.min(at, #text)
end

---Follows the present scenario from `at`. One that is no object or list ends before a comma.
---@private
---@param text string
---@param at integer
---@return integer? last its last position, if it ends on this line
function JsonSplitter:scenario_end(text, at)
  if self.depth == 0 and not text:find("^[{[]", at) then
    return (text:find("[,%]]", at + 1) or #text + 1) - 1
  end
  while true do
    local position, char = text:match('()([][{}"])', at)
    if not position then return nil end
    self.depth = self.depth + (DEPTH_CHANGES[char] or 0)
    if self.depth == 0 then return position end
    at = (char == '"' and string_end(text, position) or position) + 1
  end
end

---@private
function JsonSplitter:emit()
  self.found(table.concat(self.pieces, "\n"), self.first_line)
  self.pieces, self.bytes = {}, 0
end

---@private
---@param text string
---@param line integer
function JsonSplitter:split(text, line)
  local at = self.depth > 0 and 1 or text:find "[^%s,]"
  while at do
    local last = at ---@type integer?
    if self.depth == 0 and text:sub(at, at) == (self.list_line and "]" or "[") then
      self.list_line = not self.list_line and line or nil
    else
      if self.depth == 0 then self.first_line = line end
      last = self:scenario_end(text, at)
      local piece = text:sub(at, last)
      self.pieces[#self.pieces + 1], self.bytes = piece, self.bytes + #piece
      if self.bytes > MOST_BYTES then
        errors.refuse("the scenario at line %d is longer than the limit of 64 MiB", self.first_line)
      end
      if last then self:emit() end
    end
    at = last and text:find("[^%s,]", last + 1)
  end
end

---An object that is left open on the first line is spread if a key follows. Otherwise it is just a
---bad line of JSONL, which must not take the others with it.
---@param text string the next line that is not blank
---@param line integer
function JsonSplitter:add_line(text, line)
  local held = self.held
  if held then
    self.layout, self.held = text:find '^%s*"' and "spread" or "lines", nil
    self:add_line(held, self.first_line)
  elseif not self.layout then
    if text:find "^%s*{" and not text:find "}%s*$" then
      self.held, self.first_line = text, line
      return
    end
    self.layout = (text:find "^%s*%[%s*{" or text:find "^%s*%[%s*$") and "spread" or "lines"
  end
  if self.layout == "lines" then return self.found(text, line) end
  if text == "" then errors.refuse("line %d is longer than the limit of 64 MiB", line) end
  self:split(text, line)
end

---Call at the end of the input. Raises if that cuts a list short between two scenarios.
function JsonSplitter:finish()
  if self.held then return self.found(self.held, self.first_line) end
  if self.depth > 0 then return self:emit() end
  if self.list_line then errors.refuse("the list at line %d has no closing ]", self.list_line) end
end

return JsonSplitter
