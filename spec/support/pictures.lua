-- The pictures in docs/api.md: columns headed by a name, which are inputs, or by code.
local moongrid = require "moongrid"

local pictures = {}

local function read(text) return text:find "[.#]" and moongrid.mask(text) or moongrid.grid(text) end

local function draw(first, ...)
  if moongrid.kind(first) == "mask" then return (first:to_text():gsub("[.#]", "%0 ")) end
  local words = {}
  for i, value in ipairs { first, ... } do
    words[i] = tostring(value)
  end
  return first == false and "false" or table.concat(words, ", ")
end

-- What some code gives or, if nothing, leaves in the grid that it starts with.
function pictures.result(code, inputs)
  local globals = setmetatable({ moongrid = moongrid }, { __index = _G })
  for name, text in pairs(inputs) do
    globals[name] = read(text)
  end
  moongrid.seed(0)
  local chunk = load("return " .. code, code, "t", globals)
    or assert(load(code, code, "t", globals))
  local results = table.pack(chunk())
  return results.n == 0 and draw(globals[code:match "^%a+"]) or draw(table.unpack(results))
end

function pictures.words(text)
  return (text:gsub("[ ]*\n[ ]*", "\n"):gsub(" +", " "):match "^%s*(.-)%s*$")
end

-- Headings are parted by three or more spaces.
function pictures.columns(block)
  local top, rest = block:match "^([^\n]*)\n(.*)$"
  local columns = {}
  for from, heading, past in (top .. "   "):gmatch "()(%S.-)   +()" do
    local lines = {}
    for line in rest:gmatch "[^\n]+" do
      table.insert(lines, line:sub(from, past > #top and -1 or past - 1))
    end
    table.insert(columns, { heading = heading, text = pictures.words(table.concat(lines, "\n")) })
  end
  return columns
end

return pictures
