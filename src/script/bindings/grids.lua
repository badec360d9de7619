-- The friendlier ways to write grids, pictures and look-up tables, on top of the C methods.
local boards = require "script.reading.boards"
local core = require "core"
local errors = require "script.runtime.errors"
local proxy = require "script.runtime.proxy"

local grids = {}

local methods = core.methods

---@param text string
---@param symbols? string
---@return moongrid.Grid
local function parse(text, symbols)
  local ok, grid = errors.attempt(boards.parse, text, "the text", symbols)
  if not ok then errors.fail("%s", grid) end
  return core.constant(grid)
end

---@param ... any
---@return moongrid.Grid
function grids.grid(...)
  if type((...)) == "string" then return parse(...) end
  return core.grid(...)
end

---@param ... any
---@return moongrid.Mask
function grids.mask(...)
  local text, symbols = ...
  if type(text) == "string" then return parse(text, symbols or ".#"):ne(0) end
  return core.mask(...)
end

---@param grid moongrid.Grid
---@return moongrid.Grid
function grids.abs(grid)
  if not core.kind(grid) then errors.fail("abs: expected a grid, got %s", errors.show(grid)) end
  return core.max(grid, -grid)
end

---@param row integer
---@param col integer
---@param rows integer
---@param cols integer
---@return moongrid.Pair[]
function grids.ring(row, col, rows, cols)
  for _, number in ipairs { row or false, col or false, rows or false, cols or false } do
    if math.type(number) ~= "integer" then
      errors.fail "ring: expected a row, a column and a size, all integers"
    end
  end
  if math.min(rows, cols) < 2 or math.max(rows, cols) > 1 << 20 then
    errors.fail("ring: a side is at least 2 and at most 1048576, and this is %dx%d", rows, cols)
  end
  local cells = {}
  for _, side in ipairs { { 0, 1, cols }, { 1, 0, rows }, { 0, -1, cols }, { -1, 0, rows } } do
    for _ = 2, side[3] do
      cells[#cells + 1] = { row, col }
      row, col = row + side[1], col + side[2]
    end
  end
  return cells
end

---@param name string
---@param self any
local function check_receiver(name, self)
  if not core.kind(self) then
    errors.fail("%s: call a method with a colon, as in board:%s(...)", name, name)
  end
end

---@param self moongrid.Grid
---@param lookup table<integer, integer>|fun(value: integer): integer?
---@param default? integer
---@return moongrid.Grid
function methods.mapped(self, lookup, default)
  check_receiver("mapped", self)
  local is_function = type(lookup) == "function"
  if not is_function and type(lookup) ~= "table" then
    errors.fail("mapped: expected a table or a function, got %s", errors.show(lookup))
  end
  local mapped = core.map_by_entries(self, lookup, default)
  if mapped then return mapped end
  local keys, values = {}, {}
  for key in next, is_function and {} or lookup do
    if math.type(key) ~= "integer" then
      errors.fail("mapped: the key %s is no cell's value", errors.show(key))
    end
  end
  for value in pairs(self:tally()) do
    keys[#keys + 1] = value
  end
  table.sort(keys)
  for i, key in ipairs(keys) do
    if is_function then
      values[i] = lookup(key)
    else
      values[i] = lookup[key]
    end
    if values[i] == nil then values[i] = default or key end
  end
  return core.map(self, keys, values)
end

---@param self moongrid.Grid
---@param lookup table<integer, integer>|fun(value: integer): integer?
---@param default? integer
function methods.map(self, lookup, default)
  check_receiver("map", self)
  self:assign(self:mapped(lookup, default))
end

---A picture's values, and the mask of the cells that are not "?".
---@param picture string|(integer|"?")[][]
---@param symbols? string
---@return moongrid.Grid, moongrid.Mask
local function read_picture(picture, symbols)
  if type(picture) == "string" then
    symbols = symbols or "0123456789"
    if type(symbols) ~= "string" then
      errors.fail("find: expected a string of symbols, got %s", errors.show(symbols))
    end
    if symbols:find("?", 1, true) then
      errors.fail "find: '?' matches anything, so it cannot be a symbol"
    end
    local values = parse(picture, symbols .. "?")
    return values, values:ne(#core.graphemes(symbols))
  end
  if type(picture) ~= "table" then
    errors.fail("find: expected a picture, got %s", errors.show(picture))
  end
  local values, wanted, lines = {}, {}, {}
  for row, line in ipairs(picture) do
    lines[row] = type(line) == "string" and line or nil
  end
  if lines[1] and #lines == #picture then
    return read_picture(table.concat(lines, "\n"), symbols)
  end
  for row, cells in ipairs(picture) do
    if type(cells) ~= "table" then
      errors.fail("find: expected a row of a picture, got %s", errors.show(cells))
    end
    values[row], wanted[row] = {}, {}
    for col, cell in ipairs(cells) do
      values[row][col], wanted[row][col] = cell == "?" and 0 or cell, cell ~= "?"
    end
  end
  return core.grid(values), core.mask(wanted)
end

---@param self moongrid.Grid
---@param picture string|(integer|"?")[][]
---@param symbols? string
---@return moongrid.Mask, moongrid.Mask
function methods.find(self, picture, symbols)
  check_receiver("find", self)
  return core.find(self, read_picture(picture, symbols))
end

proxy.publish(methods)

setmetatable(methods, {
  __index = function(_, name)
    if type(name) == "number" then
      errors.fail "a grid is not a table of rows; read a cell with grid:get(row, col)"
    end
    errors.fail("%s", errors.unknown("method", name, errors.names(methods)))
  end,
})

---@param self moongrid.Grid
---@return string
function core.metatable.__tostring(self) return self:to_text() end

return grids
