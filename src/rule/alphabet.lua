-- A rule's symbols, when they are given as a table: each stands for a value on the board and on any
-- of the other layers. The reader and the writer know only a symbol's index in `chars`.
local core = require "core"
local errors = require "script.runtime.errors"

---A symbol, for cells that no symbol matches exactly.
---@class Fallback
---@field index integer
---@field named string[] the layers that it names, "board" among them if it does, from the top down
---@field is_tile boolean it stands for a value on the board other than 0

---@class Alphabet
---@field chars string
---@field empty? integer the index of the symbol that a blank cell stands for, which sets nothing
---@field layers string[] the layers that at least one symbol sets
---@field meanings table<string, integer>[] by index from 0: the value on "board" and on each layer
---@field packed_meanings string the same for C, which reads pictures: see `sim_symbols` in engine.h
---@field fallbacks Fallback[] the least preferred first
local Alphabet = {}
Alphabet.__index = Alphabet

---@param chars? string
---@return table<integer, string> symbols by index, from 0
---@return integer count
function Alphabet.split(chars)
  local list = core.graphemes(chars or "")
  return table.move(list, 1, #list, 0, {}), #list
end

---@param symbol string
---@param meaning any
---@param layers table<string, true>
---@return table<string, integer>
local function check_meaning(symbol, meaning, layers)
  if #core.graphemes(symbol) ~= 1 then errors.fail("symbols: '%s' is not one character", symbol) end
  if type(meaning) ~= "table" then meaning = { board = meaning } end
  errors.check_keys(meaning, layers, "layer", errors.fail)
  local values = { board = 0 }
  for layer, value in pairs(meaning) do
    if math.type(value) ~= "integer" or value < -0x80000000 or value > 0x7FFFFFFF then
      errors.fail(
        "symbols: '%s' stands for %s, which a cell cannot hold",
        symbol,
        errors.show(value)
      )
    end
    values[layer] = value
  end
  return values
end

---@param meaning table<string, integer>
---@return boolean
local function is_empty(meaning)
  for _, value in pairs(meaning) do
    if value ~= 0 then return false end
  end
  return true
end

---A symbol for a tile of the board outranks the others, so that no layer hides a piece. Next comes
---the symbol that names more layers, and then the one that names a later layer in the rule's order.
---@param given (integer|table<string, integer>)[] what each symbol was said to stand for, in order
---@param layer_names string[]
---@return Fallback[]
local function rank_fallbacks(given, layer_names)
  local stack, heights, fallbacks = { "board", table.unpack(layer_names) }, {}, {}
  for place, meaning in ipairs(given) do
    local named, names = {}, type(meaning) == "table" and next(meaning) and meaning or { board = 0 }
    for height = #stack, 1, -1 do
      named[#named + 1], heights[stack[height]] = names[stack[height]] and stack[height], height
    end
    local is_tile = (type(meaning) == "table" and (meaning.board or 0) or meaning) ~= 0
    fallbacks[place] = { index = place - 1, named = named, is_tile = is_tile }
  end
  table.sort(fallbacks, function(a, b)
    if a.is_tile ~= b.is_tile then return b.is_tile end
    if #a.named ~= #b.named then return #a.named < #b.named end
    for i, name in ipairs(a.named) do
      if name ~= b.named[i] then return heights[name] < heights[b.named[i]] end
    end
    return a.index > b.index
  end)
  return fallbacks
end

---A layer that no symbol sets is given the board's values, which it may hold a copy of.
---@param meanings table<string, integer>[]
---@param layer_names string[]
---@param used table<string, true> the layers that a symbol sets
---@return string
local function pack_meanings(meanings, layer_names, used)
  local values = {}
  for _, name in ipairs { "board", table.unpack(layer_names) } do
    for index = 0, #meanings do
      values[#values + 1] = meanings[index][used[name] and name or "board"] or 0
    end
  end
  return string.pack(("i4"):rep(#values), table.unpack(values))
end

---@param symbols table<string, integer|table<string, integer>>
---@param layer_names string[]
---@return Alphabet
function Alphabet.new(symbols, layer_names)
  local known, used = { board = true }, {}
  for _, name in ipairs(layer_names) do
    known[name] = true
  end
  for key in next, symbols do
    if type(key) ~= "string" then
      errors.fail 'symbols: expected a string, or a table such as { ["."] = 0, ["#"] = -1 }'
    end
  end
  -- If two symbols stand for the same values, output uses the one that sorts first. "." sorts
  -- first.
  local order, meanings, given = errors.names(symbols), {}, {}
  table.sort(order, function(a, b) return a ~= b and (a == "." or b ~= "." and a < b) end)
  for index, symbol in ipairs(order) do
    given[index], meanings[index - 1] =
      symbols[symbol], check_meaning(symbol, symbols[symbol], known)
    for layer in pairs(meanings[index - 1]) do
      used[layer] = layer ~= "board" or nil
    end
  end
  local self = { chars = table.concat(order), layers = errors.names(used), meanings = meanings }
  self.fallbacks = rank_fallbacks(given, layer_names)
  self.packed_meanings = order[1] and pack_meanings(meanings, layer_names, used)
  if #core.graphemes(self.chars) ~= #order then
    errors.fail("symbols: some of %s join into one character when side by side", self.chars)
  end
  for index = #order - 1, 0, -1 do
    if is_empty(meanings[index]) then self.empty = index end
  end
  return setmetatable(self, Alphabet)
end

---@param indices moongrid.Grid the index of each cell's symbol
---@return moongrid.Grid board
---@return table<string, moongrid.Grid> layers
function Alphabet:decode(indices)
  local function layer(name)
    return indices:mapped(function(index) return self.meanings[index][name] or 0 end)
  end
  local layers = {}
  for _, name in ipairs(self.layers) do
    layers[name] = layer(name)
  end
  return layer "board", layers
end

---@param board moongrid.Grid
---@param layers? table<string, moongrid.Grid> if left out, every layer is taken to be 0
---@return moongrid.Grid indices of the symbols that read back as each cell, or -1 where none does
function Alphabet:exact_indices(board, layers)
  local rows, cols = board:size()
  for _, name in ipairs(layers and self.layers or {}) do
    local height, width = (layers or {})[name]:size()
    if height ~= rows or width ~= cols then
      local form =
        "the layer '%s' is %dx%d and the board %dx%d; move them together with { carry = sim.layers }"
      errors.fail(form, name, height, width, rows, cols)
    end
  end
  local indices = core.grid(rows, cols, -1)
  for index = #self.meanings, 0, -1 do
    local meaning = self.meanings[index]
    local cells = board:eq(meaning.board)
    for _, name in ipairs(self.layers) do
      cells = cells & (layers and layers[name] or board * 0):eq(meaning[name] or 0)
    end
    indices:fill(cells, index)
  end
  return indices
end

---@param board moongrid.Grid
---@param layers? table<string, moongrid.Grid> if left out, every layer is taken to be 0
---@return moongrid.Grid indices of the symbols to print, or -1 where no symbol fits
function Alphabet:indices(board, layers)
  local indices = self:exact_indices(board, layers)
  local unmatched = indices:lt(0)
  for _, fallback in ipairs(unmatched:any() and self.fallbacks or {}) do
    local cells, meaning = unmatched, self.meanings[fallback.index]
    for _, name in ipairs(fallback.named) do
      local layer = name == "board" and board or layers and layers[name] or board * 0
      cells = cells & layer:eq(meaning[name])
    end
    indices:fill(cells, fallback.index)
  end
  return indices
end

---@param board moongrid.Grid
---@param layers? table<string, moongrid.Grid>
---@param is_exact? boolean the symbols must read back as the same board and layers
---@return moongrid.Grid indices
function Alphabet:encode(board, layers, is_exact)
  local indices = (is_exact and self.exact_indices or self.indices)(self, board, layers)
  local row, col = indices:lt(0):first()
  if row then
    local held = { "the value " .. (board + 0):get(row, col) }
    for _, name in ipairs(layers and self.layers or {}) do
      held[#held + 1] = name .. " = " .. (layers or {})[name]:get(row, col)
    end
    errors.fail(
      "row %d, column %d has no symbol: it holds %s",
      row,
      col,
      table.concat(held, " with ")
    )
  end
  return indices
end

return Alphabet
