-- Turns the bytes that a terminal sends into keys and mouse events.
local keys = {}

---@class Key
---@field name string a character, a name such as "enter" or "shift+up", or a mouse event's
---@field y? integer the line of a mouse event, from 1
---@field x? integer

local NAMES = {
  [" "] = "space",
  ["\t"] = "tab",
  ["\n"] = "enter",
  ["\r"] = "enter",
  ["\b"] = "backspace",
  ["\127"] = "backspace",
  ["\27"] = "escape",
}

-- By the letter that ends an escape sequence.
local SEQUENCES = { A = "up", B = "down", C = "right", D = "left", Z = "shift+tab" }

local BUTTONS = { [0] = "click", [2] = "right click", [64] = "wheel up", [65] = "wheel down" }

-- Shift, Alt and Ctrl add these bits to the number of a button.
local MODIFIER_BITS = 4 | 8 | 16

---@param button integer
---@param is_release boolean
---@param x integer
---@param y integer
---@return Key
local function mouse_event(button, is_release, x, y)
  local name = is_release and "release" or BUTTONS[button & ~MODIFIER_BITS] or "unknown"
  return { name = name, x = x, y = y }
end

---@param parameters string
---@param final string
---@return Key
local function sequence_key(parameters, final)
  local button, x, y = parameters:match "^<(%d%d?%d?);(%d%d?%d?%d?);(%d%d?%d?%d?)$"
  if button then return mouse_event(button + 0, final == "m", x + 0, y + 0) end
  local name = SEQUENCES[final]
  -- Any modifier counts as Shift, since each terminal keeps some of them for itself.
  return { name = name and (parameters:find ";" and "shift+" or "") .. name or "unknown" }
end

---Whether more bytes are needed to tell what the key at `at` is.
---@param bytes string
---@param at integer
---@return boolean
function keys.is_partial(bytes, at)
  return bytes:find("^\27[%[O]?[0-?]*$", at) ~= nil
    or bytes:find("^\27%[M.?.?$", at) ~= nil
    or bytes:find("^[\xC2-\xF4][\x80-\xBF]*$", at) ~= nil and not utf8.len(bytes, at)
end

---@param bytes string
---@param at integer where a key starts
---@return Key
---@return integer next_at
function keys.decode(bytes, at)
  if bytes:find("^\27%[M...", at) then -- how terminals without the newer form report the mouse
    local button, x, y = bytes:byte(at + 3, at + 5)
    return mouse_event(button - 32, button & 3 == 3, x - 32, y - 32), at + 6
  end
  local parameters, final, next_at = bytes:match("^\27[%[O]([0-?]*)([@-~])()", at)
  if parameters then return sequence_key(parameters, final), next_at end
  local char = bytes:match("^[\xC2-\xF4][\x80-\xBF]*", at) or bytes:sub(at, at)
  local is_printable = utf8.len(char) and not char:find "%c"
  return { name = NAMES[char] or is_printable and char or "unknown" }, at + #char
end

return keys
