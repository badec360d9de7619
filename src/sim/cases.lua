-- From input to a started sim, case after case, by the board reader or by the rule's own.
local core = require "core"
local errors = require "script.runtime.errors"

local cases = {}

---What a run starts from.
---@class Case
---@field board moongrid.Grid
---@field layers? table<string, moongrid.Grid>
---@field params? table<string, any>
---@field vars? table
---@field steps? integer
---@field moves? any[]

---One case table and one grid serve every case, so that a small board costs no garbage.
---@param definition Definition
---@param input core.Input
---@return fun(): Case?
local function standard_reader(definition, input)
  local board = core.grid(1, 1)
  local case, alphabet, read_case = { board = board }, definition.alphabet, input.case
  return function()
    local found, steps, params = read_case(input, board)
    if not found then return nil end
    case.steps, case.params = steps, params
    if alphabet then
      case.board, case.layers = alphabet:decode(board)
    end
    return case
  end
end

---For a file that opens with the number of its cases.
---@param read fun(): Case?
---@param input core.Input
---@param name string
---@return fun(): Case?
local function counted(read, input, name)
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
    return seen <= promised and read() or nil
  end
end

---Gives a function that starts the runner on the next case, and says whether there was one.
---@param runner Runner
---@param source string|file*
---@param name string for messages
---@return fun(): true? start_next
---@return core.Input
function cases.open(runner, source, name)
  local definition, options = runner.rule, runner.options
  local header = options.header == false and {} or definition.header
  local input = core.input(source, name, definition.chars, header, options.steps ~= nil)
  local read = definition.fields.read
      and options.header ~= false
      and require("sim.read_hook").reader(runner, input, name)
    or standard_reader(definition, input)
  if definition.fields.case_count and options.header ~= false then
    read = counted(read, input, name)
  end
  local function start_next()
    runner:reset()
    local case = read()
    if case then runner:start(case) end
    return case and true
  end
  return start_next, input
end

---@param path string
---@return file*
function cases.open_file(path)
  local file, problem = io.open(path, "rb")
  if not file then errors.refuse("cannot read %s", problem) end
  return file --[[@as file*]]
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
  if type(given) ~= "string" then
    runner:reset()
    return runner:start { board = given }
  end
  local start_next, input = cases.open(runner, given, name)
  if not start_next() then errors.refuse("%s: there is no case", name) end
  if not input:done() then
    errors.refuse_at(name, input:place(), 0, "more input follows, where one case was expected")
  end
  input:close()
end

return cases
