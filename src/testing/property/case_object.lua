-- The case that a property holds: a read-only view, from which it can make related cases and run them.
local case = require "testing.property.case"
local core = require "core"
local errors = require "script.runtime.errors"
local expectation = require "testing.expectation"
local move_text = require "rule.move_text"
local proxy = require "script.runtime.proxy"
local samples = require "testing.samples"
local sim_options = require "rule.options"

local case_object = {}

---@param t table
---@param convert? fun(value: any): any
---@return table
local function copy_of(t, convert)
  local copy = {}
  for key, value in pairs(t) do
    copy[key] = convert and convert(value) or value
  end
  return copy
end

---A move as --moves would give it, and so shared with nothing.
---@param move moongrid.Move
---@return moongrid.Move
local function plain_move(move) return move_text.parse(move_text.format(move, errors.fail)) end

-- ---- Mirrors ----

---@class Mirror
---@field grid fun(grid: moongrid.Grid): moongrid.Grid
---@field cell fun(row: integer, col: integer, rows: integer, cols: integer): integer, integer

---@type table<string, Mirror>
local FLIPS = {
  horizontal = {
    grid = function(grid) return grid:flipped "horizontal" end,
    cell = function(row, col, _, cols) return row, cols + 1 - col end,
  },
  vertical = {
    grid = function(grid) return grid:flipped "vertical" end,
    cell = function(row, col, rows) return rows + 1 - row, col end,
  },
}

---@type Mirror
local TRANSPOSITION = {
  grid = function(grid) return grid:transposed() end,
  cell = function(row, col) return col, row end,
}

---A direction keeps its spelling, and any other word stays as it is.
---@param word string|integer
---@param mirror Mirror
---@return string|integer
local function mirrored_word(word, mirror)
  local is_direction, down, right = errors.attempt(core.offset, word)
  if not is_direction then return word end
  -- A side of -1 puts the mirror's axis through 0, as offsets need.
  down, right = mirror.cell(down, right, -1, -1)
  for eighths = 1, 7 do
    local turned = core.turn(word --[[@as string]], eighths / 2)
    local turned_down, turned_right = core.offset(turned)
    if turned_down == down and turned_right == right then return turned end
  end
  return word
end

---@param move moongrid.Move
---@param mirror Mirror
---@param board moongrid.Grid
---@return moongrid.Move
local function mirrored_move(move, mirror, board)
  move = plain_move(move)
  if type(move) ~= "table" then return mirrored_word(move, mirror) end
  local words = copy_of(move, function(word) return mirrored_word(word, mirror) end)
  if samples.names_cell(words) then
    words[1], words[2] = mirror.cell(words[1], words[2], board:size())
  end
  return words
end

---@param values CaseValues
---@param mirror Mirror
---@return CaseValues
local function mirrored(values, mirror)
  local board, result = values.board, copy_of(values)
  if not board then
    return errors.fail "this case is text, and has no board to turn" --[[@as any]]
  end
  result.board, result.layers = mirror.grid(board), copy_of(values.layers, mirror.grid)
  result.moves = values.moves
    and copy_of(values.moves, function(move) return mirrored_move(move, mirror, board) end)
  return result
end

-- ---- Methods ----

---@param self any
---@return CaseValues
local function values_of(self)
  return proxy.inner(self, "case") or errors.fail "call a method with a colon, as in case:run()"
end

---@type table<string, function>
local methods = {}

function methods.sim(self) return case.start(values_of(self)):sim() end

function methods.run(self) return case.run(values_of(self)):sim() end

function methods.flipped(self, axis)
  local values = values_of(self)
  errors.check_name(axis, FLIPS, "axis", errors.fail)
  return case_object.new(mirrored(values, FLIPS[axis]))
end

function methods.transposed(self) return case_object.new(mirrored(values_of(self), TRANSPOSITION)) end

function methods.rotated(self, quarters)
  local values = values_of(self)
  if quarters ~= nil and (math.type(quarters) ~= "integer" or quarters < -4 or quarters > 4) then
    errors.fail("rotated: the quarters must be from -4 to 4, not %s", errors.show(quarters))
  end
  for _ = 1, (quarters or 1) % 4 do
    values = mirrored(mirrored(values, TRANSPOSITION), FLIPS.horizontal)
  end
  return case_object.new(values)
end

---A grid replaces the board alone. Text is in the rule's symbols, and so gives the layers too.
---@param values CaseValues
---@param given moongrid.Board
local function replace_board(values, given)
  local board, is_encoded = expectation.board(given, values.definition.chars, "the board")
  values.board, values.input = board:copy(), nil
  if is_encoded then
    values.board, values.layers = case.decode(values.definition, board)
  end
end

local CHANGES =
  { board = true, layers = true, params = true, seed = true, steps = true, moves = true }

function methods.with(self, changes)
  local values = copy_of(values_of(self))
  if type(changes) ~= "table" then
    errors.fail("with: expected a table of changes, got %s", errors.show(changes))
  end
  errors.check_keys(changes, CHANGES, "part of a case", errors.fail)
  changes = copy_of(changes)
  sim_options.check_values(values.definition, changes, errors.fail)
  if changes.board then replace_board(values, changes.board) end
  for _, name in ipairs { "layers", "params" } do
    values[name] = copy_of(values[name])
    for key, value in pairs(changes[name] or {}) do
      values[name][key] = value
    end
  end
  if changes.steps or changes.moves then
    values.steps, values.moves = changes.steps, changes.moves
  end
  values.seed = changes.seed or values.seed
  return case_object.new(values)
end

proxy.publish(methods)

---Each gives a copy, so that nothing that a property does can change the case being shrunk.
---@type table<string, fun(values: CaseValues): any>
local FIELDS = {
  board = function(values) return values.board and values.board:copy() end,
  layers = function(values) return copy_of(values.layers, core.methods.copy) end,
  input = function(values) return values.input end,
  seed = function(values) return values.seed end,
  steps = function(values) return values.steps end,
  moves = function(values) return values.moves and copy_of(values.moves, plain_move) end,
}

---@param self moongrid.PropertyCase
---@param key any
---@return any
local function find_member(self, key)
  if FIELDS[key] then return FIELDS[key](values_of(self)) end
  if methods[key] then return methods[key] end
  local names = errors.names(FIELDS)
  table.move(errors.names(methods), 1, #errors.names(methods), #names + 1, names)
  errors.fail("%s", errors.unknown("field or method of a case", key, names))
end

local function refuse_write() errors.fail "a case is read-only; make another with case:with { ... }" end

---@param values CaseValues
---@return moongrid.PropertyCase
function case_object.new(values)
  return proxy.new({ __index = find_member, __newindex = refuse_write }, "case", "a case", values)
end

return case_object
