-- The line on which a move is typed, or picked from the legal ones.

---@class Prompt
---@field private typed string
---@field private moves string[] all that can be picked
---@field private choices string[] those that start with what is typed
---@field private picked? integer one of the choices
---@field private spans { last: integer, index: integer }[] the columns of the choices on show
local Prompt = {}
Prompt.__index = Prompt

local STEPS = { tab = 1, right = 1, down = 1, ["shift+tab"] = -1, left = -1, up = -1 }

---@private
---@param text string
function Prompt:set_typed(text)
  self.typed, self.choices, self.picked, self.spans = text, {}, nil, {}
  for _, move in ipairs(self.moves) do
    if move:sub(1, #text) == text then table.insert(self.choices, move) end
  end
end

---@param moves string[]
---@param typed? string nil to start with the first move picked
---@return Prompt
function Prompt.new(moves, typed)
  local self = setmetatable({ moves = moves }, Prompt)
  self:set_typed(typed or "")
  self.picked = not typed and moves[1] and 1 or nil
  return self
end

---@return string
function Prompt:text() return self.choices[self.picked] or self.typed end

---@param text string
---@return boolean
function Prompt:offers(text)
  for _, move in ipairs(self.choices) do
    if move == text then return true end
  end
  return false
end

---@param name string of a key
function Prompt:press(name)
  local step, count = STEPS[name], #self.choices
  if step and count > 0 then
    self.picked = ((self.picked or step > 0 and 0 or 1) + step - 1) % count + 1
  elseif name == "backspace" then
    self:set_typed((self:text():gsub(utf8.charpattern .. "$", "")))
  elseif name == "space" or utf8.len(name) == 1 then
    self:set_typed(self.typed .. (name == "space" and " " or name))
  end
end

---@param x integer a column of the line of choices
---@return string? move
function Prompt:choice_at(x)
  for _, span in ipairs(self.spans) do
    if x <= span.last then return self.choices[span.index] end
  end
end

---The choices that fit on a line, with the one that is picked in brackets.
---@param width integer
---@return string
function Prompt:choices_line(width)
  local parts, used = {}, 0
  self.spans = {}
  for index, move in ipairs(self.choices) do
    local columns = (utf8.len(move) or #move) + 3
    if used + columns > width - 3 and parts[1] then
      if index > (self.picked or 0) then return table.concat(parts) .. "..." end
      parts, used, self.spans = {}, 0, {}
    end
    used = used + columns
    table.insert(parts, (index == self.picked and "[%s] " or " %s  "):format(move))
    table.insert(self.spans, { last = used, index = index })
  end
  return table.concat(parts)
end

return Prompt
