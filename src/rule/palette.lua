-- How cells look in pictures: a label and a colour for each.
--
-- Pictures are drawn from grids of codes. A cell that has a symbol is coded as that symbol's index.
-- Any other is coded as its value, plus `offset` if the value could be mistaken for such an index.
local Alphabet = require "rule.alphabet"
local errors = require "script.runtime.errors"

---@class Palette
---@field definition Definition
---@field symbols string[] by index, from 0
---@field offset integer added to the values from 0 up that have no symbol
---@field empty integer the code of a cell that is 0 on the board and on every layer
---@field symbol_colours integer[] by index, from 0
local Palette = {}
Palette.__index = Palette

-- The colours of Okabe and Ito, which stay distinct under the common kinds of colour blindness.
local NAMED = {
  orange = 0xE69F00,
  sky = 0x56B4E9,
  green = 0x009E73,
  yellow = 0xF0E442,
  blue = 0x0072B2,
  red = 0xD55E00,
  purple = 0xCC79A7,
  white = 0xF2F2F2,
  grey = 0x8A8F98,
  gray = 0x8A8F98,
  black = 0x000000,
}

-- The default colours: those seven, then four that differ in lightness. Codes are taken modulo 11,
-- so ten successive powers of two, such as the tiles of 2048, all get different colours.
local DEFAULT_COLOURS = {
  NAMED.orange,
  NAMED.sky,
  NAMED.green,
  NAMED.yellow,
  NAMED.blue,
  NAMED.red,
  NAMED.purple,
  NAMED.white,
  NAMED.grey,
  0x6B4A00,
  0x3A2F7D,
}

Palette.EMPTY, Palette.BACKGROUND = 0x232833, 0x14171F

---@param text any
---@return integer?
local function parse_colour(text)
  if type(text) ~= "string" then return nil end
  local digits = text:match "^#(%x%x%x%x%x%x)$"
    or (text:match "^#(%x%x%x)$" or ""):gsub(".", "%0%0")
  return NAMED[text] or math.tointeger(tonumber(digits, 16))
end

---@param value integer
---@return integer rgb
local function default_colour(value)
  if value == 0 then return Palette.EMPTY end
  return DEFAULT_COLOURS[(value > 0 and value - 1 or value) % #DEFAULT_COLOURS + 1]
end

---@param self Palette
---@param code integer
---@return integer? rgb if the rule's `colours` has one
local function chosen_colour(self, code)
  local named = self.definition.fields.colours
  return parse_colour(named[self.symbols[code] or false] or named[self:value(code)])
end

---@param self Palette
---@param index integer
---@return boolean
local function sets_a_layer(self, index)
  local alphabet = self.definition.alphabet
  for name, value in pairs(alphabet and alphabet.meanings[index] or {}) do
    if name ~= "board" and value ~= 0 then return true end
  end
  return false
end

---@param taken table<integer, true>
---@return integer? rgb
local function first_unused(taken)
  for _, rgb in ipairs(DEFAULT_COLOURS) do
    if not taken[rgb] then return rgb end
  end
end

---Keeps symbols apart for as long as there are colours. The rule's choices are served first, then
---each plain symbol gets the colour of its value if that is free, and the rest get what is left.
---@param self Palette
---@param count integer of symbols
---@return integer[] colours by index, from 0
local function colour_symbols(self, count)
  local colours, taken = {}, {}
  local function assign(choose)
    for index = 0, count - 1 do
      colours[index] = colours[index] or choose(index)
      if colours[index] then taken[colours[index]] = true end
    end
  end
  assign(function(index) return chosen_colour(self, index) end)
  assign(function(index)
    local rgb = not sets_a_layer(self, index) and default_colour(self:value(index))
    return (rgb == Palette.EMPTY or not taken[rgb]) and rgb or nil
  end)
  assign(function(index) return first_unused(taken) or default_colour(math.max(index, 1)) end)
  return colours
end

---@param definition Definition
---@return Palette
function Palette.new(definition)
  local symbols, count = Alphabet.split(definition.chars)
  local offset = definition.alphabet and count or 0
  local self = { definition = definition, symbols = symbols, offset = offset, empty = offset }
  setmetatable(self, Palette)
  for index = count - 1, 0, -1 do
    if self:value(index) == 0 and not sets_a_layer(self, index) then self.empty = index end
  end
  self.symbol_colours = colour_symbols(self, count)
  return self
end

---@param definition Definition
function Palette.check(definition)
  local is_symbol = {}
  for _, symbol in pairs((Alphabet.split(definition.chars))) do
    is_symbol[symbol] = true
  end
  for key, colour in pairs(definition.fields.colours) do
    if not is_symbol[key] and math.type(key) ~= "integer" then
      errors.fail("colours: %s is neither a symbol nor a value", errors.show(key))
    end
    if not parse_colour(colour) then
      errors.fail(
        'colours: %s, or write "#RRGGBB"',
        errors.unknown("colour", colour, errors.names(NAMED))
      )
    end
  end
end

---@param grid moongrid.Grid
---@param layers? table<string, moongrid.Grid>
---@return moongrid.Grid
function Palette:codes(grid, layers)
  local alphabet = self.definition.alphabet
  if not alphabet then return grid + 0 end
  local codes = alphabet:indices(grid, layers)
  local unnamed = codes:lt(0)
  codes:fill(unnamed, grid)
  codes:add(unnamed & grid:ge(0) & grid:lt((1 << 31) - self.offset), self.offset)
  return codes
end

---@param code integer
---@return integer
function Palette:value(code)
  local meaning = self.definition.alphabet and self.definition.alphabet.meanings[code]
  return meaning and meaning.board or code >= 0 and code - self.offset or code
end

---@param code integer
---@return string
function Palette:label(code) return self.symbols[code] or tostring(self:value(code)) end

---The characters that a reader sees in a label. A symbol is one, however many code points it has.
---@param code integer
---@return integer
function Palette:label_length(code) return self.symbols[code] and 1 or #self:label(code) end

---@param code integer
---@return integer rgb
function Palette:colour(code)
  return self.symbol_colours[code]
    or chosen_colour(self, code)
    or default_colour(code == self.offset and 0 or code)
end

---Whether text on this colour should be dark.
---@param rgb integer
---@return boolean
function Palette.is_light(rgb) return 3 * (rgb >> 16) + 6 * (rgb >> 8 & 0xFF) + (rgb & 0xFF) > 1150 end

---Rows of labels, lined up.
---@param codes moongrid.Grid
---@return string
function Palette:text(codes)
  if self.symbols[codes:min()] and self.symbols[codes:max()] then
    return codes:to_text(self.definition.chars)
  end
  local rows, width = codes:to_table(), 1
  for code in pairs(codes:tally()) do
    width = math.max(width, self:label_length(code))
  end
  for row, cells in ipairs(rows) do
    for col, code in ipairs(cells) do
      cells[col] = (" "):rep(width - self:label_length(code)) .. self:label(code)
    end
    rows[row] = table.concat(cells, " ") --[[@as any]]
  end
  return table.concat(rows, "\n")
end

return Palette
