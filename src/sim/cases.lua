-- From input to a started sim, case after case, by the board reader or by the rule's own.
local CaseFile = require "sim.case_file"
local core = require "core"
local errors = require "script.runtime.errors"
local loader = require "rule.loader"

local cases = {}

cases.start_encoded = CaseFile.start_encoded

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

---Gives a function that reads each case in turn, or only the level that the runner's options name.
---@param runner Runner
---@param source string|file*
---@param name string for messages
---@return fun(): true? read_next
---@return CaseFile
function cases.reader(runner, source, name)
  if runner.options.level then return require("sim.levels").reader(runner, source, name) end
  local file = CaseFile.open(runner, source, name)
  return function() return file:read_next() end, file
end

---@param runner Runner
---@param source string|file*
---@param name string for messages
---@return StartNext
---@return CaseFile
function cases.open(runner, source, name)
  local read_next, file = cases.reader(runner, source, name)
  return function()
    if not read_next() then return nil end
    file:start()
    return true
  end,
    file
end

---@param path string
---@return file*
function cases.open_file(path)
  local file, problem = io.open(path, "rb")
  if not file then errors.refuse("cannot read %s", problem) end
  return file --[[@as file*]]
end

---A whole file, as UTF-8 with LF between its lines.
---@param path string
---@return string
function cases.read_text(path)
  local file <close> = cases.open_file(path)
  return loader.decode(file, path)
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
---@param chars? string the rule's symbols
---@return string|moongrid.Grid
function cases.text_or_grid(given, name, chars)
  if type(given) == "string" or core.kind(given) then return given end
  if type(given) ~= "table" or given[1] == nil or not errors.is_list(given) then
    errors.refuse("%s must be text, a list of rows or a grid, not %s", name, errors.show(given))
  end
  local lines, has_spaces = {}, chars and chars:find " "
  local has_dashes = has_spaces and chars and not chars:find "%-" -- which then stand for spaces
  for i, row in ipairs(given) do
    local ok, line = true, row
    if type(row) == "table" and type(row[1]) == "string" then
      ok, line = errors.attempt(table.concat, row, has_spaces and "" or " ")
    end
    if not ok or type(line) ~= "string" then break end
    if has_dashes and not line:find "%S" then line = ("-"):rep(#line) end
    if not line:find "%S" then errors.refuse("%s: row %d is empty", name, i) end
    lines[i] = line
  end
  if #lines == #given then return table.concat(lines, "\n") end
  local ok, grid = errors.attempt(core.grid, given)
  return ok and grid or errors.refuse("%s: %s", name, grid) --[[@as moongrid.Grid]]
end

---Refuses a text or a grid in which the runner's options do not lead to exactly one case.
---@param runner Runner
---@param given string|moongrid.Grid
---@param name string
function cases.check_choice(runner, given, name)
  if type(given) == "string" then return require("sim.levels").check_choice(runner, given, name) end
  if (runner.options.level or 1) ~= 1 then errors.refuse("%s is one grid, with no levels", name) end
end

---Starts the runner on a text that holds one case, or on a grid.
---@param runner Runner
---@param given string|moongrid.Grid
---@param name string
---@return EncodedCase? case unless it was a grid, or the rule's own reader read it
function cases.start_one(runner, given, name)
  if type(given) ~= "string" then
    cases.check_choice(runner, given, name)
    runner:start(given)
    return nil
  end
  local start_next, file = cases.open(runner, given, name)
  if not start_next() then errors.refuse("%s: there is no case", name) end
  local line = not runner.options.level and file:find_more()
  if line then
    errors.refuse_at(
      name,
      line,
      0,
      "more input follows, where one case was expected; choose a level"
    )
  end
  file:close()
  return file.case
end

---Gives a function that starts any runner of one rule on the same case, as `start_one` does. Unless
---the rule has a part in reading it, the text is read only for the first.
---@param text string
---@param name string
---@return fun(runner: Runner)
function cases.starter(text, name)
  local case ---@type EncodedCase?
  return function(runner)
    if case then return cases.start_encoded(runner, case.board, case.steps, case.params) end
    case = cases.start_one(runner, text, name)
    if not runner.MAY_REUSE then case = nil end
  end
end

return cases
