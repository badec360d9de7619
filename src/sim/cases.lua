-- From input to a started sim, case after case, by the board reader or by the rule's own.
local core = require "core"
local errors = require "script.runtime.errors"

local cases = {}

local READS_PLAIN = not core.is_disabled "plain"

---What a case can give besides its board and its step count.
---@class CaseExtras
---@field layers? table<string, moongrid.Grid>
---@field params? table<string, any>
---@field vars? table
---@field moves? any[]
---@field follows_reset? boolean the rule's `read` hook made it, and may have left notes in its locals

---Starts a runner on the next case, and says whether there was one.
---@alias StartNext fun(): true?

---Starts the runner on a board as it is read, which holds the index of each cell's symbol.
---@param runner Runner
---@param encoded moongrid.Grid
---@param steps? integer
---@param params? table<string, any>
function cases.start_encoded(runner, encoded, steps, params)
  local alphabet = runner.rule.alphabet
  if not alphabet then return runner:start(encoded, steps, params and { params = params }) end
  local board, layers = alphabet:decode(encoded)
  runner:start(board, steps, { layers = layers, params = params })
end

---One grid serves every case, so that a small board costs no garbage.
---@param runner Runner
---@param input core.Input
---@return StartNext
local function standard_reader(runner, input)
  local board, read_case = core.grid(1, 1), input.case
  return function()
    local found, steps, params = read_case(input, board)
    if not found then return nil end
    cases.start_encoded(runner, board, steps, params)
    return true
  end
end

---For a file that opens with the number of its cases.
---@param start_next StartNext
---@param input core.Input
---@param name string
---@return StartNext
local function counted(start_next, input, name)
  local promised, seen = input:number(), 0
  return function()
    if input:done() ~= (seen == promised) then
      local cause = string.format(
        "the file promises %d case(s) and has %s",
        promised,
        seen == promised and "more" or seen
      )
      errors.refuse_at(name, input:place(), 0, cause)
    end
    seen = seen + 1
    return seen <= promised and start_next() or nil
  end
end

---@param runner Runner
---@param source string|file*
---@param name string for messages
---@return StartNext
---@return core.Input
---@return boolean is_plain each case is only a board, with at most its size and its step count
function cases.open(runner, source, name)
  local definition, options = runner.rule, runner.options
  local has_header = options.header ~= false
  local header = has_header and definition.header or {}
  local input = core.input(source, name, definition.chars, header, options.steps ~= nil)
  local start_next = has_header
      and definition.fields.read
      and require("sim.read_hook").reader(runner, input, name)
    or standard_reader(runner, input)
  if has_header and definition.fields.case_count then
    start_next = counted(start_next, input, name)
  end
  local is_plain = not definition.alphabet
    and not (has_header and (definition.fields.read or definition.fields.case_count))
  for _, field in ipairs(header) do
    is_plain = is_plain and definition.params[field] == nil
  end
  return start_next, input, is_plain
end

---@param path string
---@return file*
function cases.open_file(path)
  local file, problem = io.open(path, "rb")
  if not file then errors.refuse("cannot read %s", problem) end
  return file --[[@as file*]]
end

---@type moongrid.Grid?
local plain_grid

---Reads a small board, given as text or as a list of rows, if it holds nothing but cells. The board
---reader would give the same grid, when it is told that there is no header. One grid serves every
---call, so the result lasts only until the next.
---@param given any
---@param definition Definition
---@return moongrid.Grid? encoded its values are indices into the rule's symbols, if it has any
function cases.plain_board(given, definition)
  plain_grid = plain_grid or core.grid(1, 1)
  return READS_PLAIN and core.plain_board(given, definition.chars, plain_grid) or nil
end

---A board that is given as text, as a grid, or as a list of rows of either kind.
---@param given any
---@param name string for messages
---@return string|moongrid.Grid
function cases.text_or_grid(given, name)
  if type(given) == "string" or core.kind(given) then return given end
  if type(given) ~= "table" or given[1] == nil or not errors.is_list(given) then
    errors.refuse("%s must be text, a list of rows or a grid, not %s", name, errors.show(given))
  end
  local lines = {}
  for i, row in ipairs(given) do
    local ok, line = true, row
    if type(row) == "table" and type(row[1]) == "string" then
      ok, line = errors.attempt(table.concat, row, " ")
    end
    if not ok or type(line) ~= "string" then break end
    if not line:find "%S" then errors.refuse("%s: row %d is empty", name, i) end
    lines[i] = line
  end
  if #lines == #given then return table.concat(lines, "\n") end
  local ok, grid = errors.attempt(core.grid, given)
  return ok and grid or errors.refuse("%s: %s", name, grid) --[[@as moongrid.Grid]]
end

---Starts the runner on a text that holds one case, or on a grid.
---@param runner Runner
---@param given string|moongrid.Grid
---@param name string
function cases.start_one(runner, given, name)
  if type(given) ~= "string" then return runner:start(given) end
  local start_next, input = cases.open(runner, given, name)
  if not start_next() then errors.refuse("%s: there is no case", name) end
  if not input:done() then
    errors.refuse_at(name, input:place(), 0, "more input follows, where one case was expected")
  end
  input:close()
end

---Gives a function that starts any runner of one rule on the same case, as `start_one` does. Unless
---the rule has a part in reading it, the text is read only for the first.
---@param text string
---@param name string
---@return fun(runner: Runner)
function cases.starter(text, name)
  local board, steps, params
  return function(runner)
    if board then return cases.start_encoded(runner, board, steps, params) end
    cases.start_one(runner, text, name)
    local fields = runner.rule.fields
    if fields.read or fields.case_count or not runner.MAY_REUSE then return end
    local input, grid = select(2, cases.open(runner, text, name)), core.grid(1, 1)
    steps, params = select(2, input:case(grid))
    board = grid
    input:close()
  end
end

return cases
