-- A rule's own `read` hook: the input that it is given, and the checks on what it returns.
local boards = require "script.reading.boards"
local core = require "core"
local errors = require "script.runtime.errors"
local move_text = require "rule.move_text"
local options = require "rule.options"
local params = require "rule.params"
local proxy = require "script.runtime.proxy"

local read_hook = {}

local CASE_KEYS =
  { board = true, layers = true, params = true, vars = true, steps = true, moves = true }
local CELL_KINDS = { integers = "", digits = "0123456789" }

---@class ReadState
---@field input core.Input
---@field name string
---@field definition Definition
---@field layers table<moongrid.Grid, table> what the symbols of each board said about other layers

-- True stands for the core input's own method of that name.
---@type table<string, any>
local methods = { number = true, numbers = true, word = true, line = true, pattern = true }

---@param self ReadState
---@return boolean
function methods.done(self) return (self.input:done()) end

---@param self ReadState
---@return string
function methods.raw_line(self)
  return self.input:exact_line()
    or methods.refuse(self, "expected another line, but the input ends") --[[@as string]]
end

---@param self ReadState
---@param rows? integer
---@param cols? integer
---@param symbols? string
---@return moongrid.Grid
function methods.board(self, rows, cols, symbols)
  for _, side in ipairs { rows or 1, cols or 1 } do
    if math.type(side) == "integer" and (side < 1 or side > 1 << 20) then
      methods.refuse(self, "a board has from 1 to 1048576 rows and columns, not " .. side)
    end
  end
  local alphabet = not symbols and self.definition.alphabet
  self.input:set_empty((alphabet or { empty = 0 }).empty)
  local chars = CELL_KINDS[symbols] or symbols or self.definition.chars
  local board = boards.read(self.input, self.name, rows, cols, chars)
  if not alphabet then return board end
  local decoded, layers = alphabet:decode(board)
  self.layers[decoded] = layers
  return decoded
end

---@param self ReadState
---@param cause string
function methods.refuse(self, cause)
  errors.refuse_at(self.name, self.input:place(), 0, tostring(cause))
end

---@param state ReadState
---@return moongrid.Input
local function seal(state)
  local object
  local bound = setmetatable({}, {
    __index = function(bound, name)
      errors.check_name(name, methods, "method", errors.fail)
      local method, receiver = methods[name], state ---@type any, any
      if method == true then
        method, receiver = state.input[name], state.input
      end
      bound[name] = function(self, first, second, third)
        if self ~= object then
          errors.fail("%s: call a method with a colon, as in input:%s()", name, name)
        end
        return method(receiver, first, second, third)
      end
      return bound[name]
    end,
  })
  object = proxy.new({ __index = bound }, "input", "the input")
  return object
end

---@param state ReadState
---@param case any
---@return { board: moongrid.Grid, steps: integer? }|CaseExtras
local function check_case(state, case)
  if core.kind(case) then case = { board = case } end
  if type(case) ~= "table" or not core.kind(case.board) then
    errors.fail "read must return a grid, or a table such as { board = grid, steps = n }"
  end
  errors.check_keys(case, CASE_KEYS, "key in what read returned", errors.fail)
  params.check(state.definition.params, case.params or {}, errors.fail)
  if type(case.vars or {}) ~= "table" or type(case.layers or {}) ~= "table" then
    errors.fail "vars and layers must be tables"
  end
  local layers = state.layers[case.board] or {}
  for name, layer in pairs(case.layers or {}) do
    layers[name] = layer
  end
  local function refuse(format, ...) methods.refuse(state, string.format(format, ...)) end
  return {
    follows_reset = true,
    board = case.board,
    layers = layers,
    params = case.params,
    vars = case.vars,
    steps = case.steps and options.check_steps(case.steps, refuse),
    moves = case.moves and move_text.list(case.moves, errors.fail),
  }
end

---The hook is called while input remains. It may return nil, for a line that ends the cases.
---@param runner Runner
---@param input core.Input
---@param name string
---@return StartNext
function read_hook.reader(runner, input, name)
  local state = { input = input, name = name, definition = runner.rule, layers = {} }
  local object, count = seal(state), 0
  local function read()
    local line, offset = input:place()
    local case, surplus = runner.rule.fields.read(object)
    if surplus ~= nil then
      errors.fail "read returned two values; return one table, such as { board = grid, moves = list }"
    end
    local new_line, new_offset = input:place()
    if line == new_line and offset == new_offset and not input:done() then
      errors.fail "read took nothing from the input"
    end
    if case ~= nil or count == 1 then return check_case(state, case) end
    local is_done, next_line = input:done()
    if is_done then return nil end
    errors.refuse_at(name, next_line, 0, "more input follows the end of the cases")
  end
  return function()
    if input:done() then
      return count == 0 and errors.refuse("%s: the input is empty", name) or nil
    end
    count, state.layers = count + 1, {}
    runner:reset()
    runner.state:restart(runner.seed)
    local case = runner:call("read", read)
    if case then runner:start(case.board, case.steps, case) end
    return case and true
  end
end

return read_hook
