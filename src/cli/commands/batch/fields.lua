-- Escapes the fields of a record, with the same results as cli/display/escape.lua. In ASCII text each
-- byte is escaped without regard to the others, so a table of the replacements is made once, and
-- only other text takes the general way.
local core = require "core"
local escape = require "cli.display.escape"

local fields = {}

local LAST_ASCII = core.is_disabled "plain" and -1 or 127

local MAY_START_FORMULA = {}
for char in (" \t\n\v\f\r=+@-"):gmatch "." do
  MAY_START_FORMULA[char:byte()] = true
end

local byte, join, type = string.byte, core.join, type

---@param replace fun(char: string): string? nil for a character that needs the general way
---@return fun(text: string): string?
local function ascii_replacer(replace)
  local replacements = {}
  for code = 0, LAST_ASCII do
    replacements[code] = replace(string.char(code))
  end
  return core.byte_replacer(replacements)
end

---A quicker form of a function that treats each ASCII character alone.
---@param general fun(text: string): string
---@return fun(text: string): string
function fields.bytewise(general)
  local replace = ascii_replacer(general)
  return function(text) return replace(text) or general(text) end
end

---@return fun(value: string|integer|nil): string|integer
function fields.csv()
  local bare = ascii_replacer(function(char) return char:match '[^,;"%c]' end)
  local quoted = ascii_replacer(
    function(char) return char == '"' and '""' or char:match "[^\0]" end
  )
  return function(value)
    if type(value) ~= "string" then return value or "" end
    if MAY_START_FORMULA[byte(value)] then return escape.csv(value) end
    local inside = bare(value)
    if inside then return inside end
    inside = quoted(value)
    return inside and join('"', inside, '"') or escape.csv(value)
  end
end

---Why a scenario failed, and how to run it again.
---@param record Record
---@return string
function fields.explanation(record) return record.message .. "\nreplay: " .. record.replay end

return fields
