-- The file of a sweep: one case, or a pack whose levels each get a row.
local Runner = require "sim.runner"
local cases = require "sim.cases"
local errors = require "script.runtime.errors"
local levels = require "sim.levels"

local packs = {}

---@param runner Runner
---@param text string
---@param name string
---@return boolean
local function has_more_cases(runner, text, name)
  local read_next, file = cases.reader(runner, text, name)
  local has_more = read_next() and file:find_more()
  file:close()
  return has_more ~= nil
end

---@param combination Combination
---@param number integer
---@param title? string
---@param start fun(runner: Runner)
---@return Combination
local function on_level(combination, number, title, start)
  local options = { level = number }
  for key, value in pairs(combination.options) do
    options[key] = value
  end
  return {
    settings = combination.settings,
    options = options,
    level = number,
    title = title,
    start = start,
  }
end

---Has each combination start on the file's case, or else repeats it for each level of the pack.
---@param combinations Combination[]
---@param definition Definition
---@param text string
---@param name string
---@return Combination[]
function packs.apply(combinations, definition, text, name)
  local options, rows = combinations[1].options, {}
  local runner = Runner.new(definition, options)
  -- A fault in the first case is left for the run that meets it to report.
  local ok, is_pack = errors.attempt(errors.quietly, has_more_cases, runner, text, name)
  if options.level or not (ok and is_pack) then
    local start = cases.starter(text, name)
    for _, combination in ipairs(combinations) do
      combination.start = start
    end
    return combinations
  end
  local list = levels.list(runner, text, name)
  for _, combination in ipairs(combinations) do
    for number, level in ipairs(list) do
      local case = level.case
      local start = case
          and function(each) cases.start_encoded(each, case.board, case.steps, case.params) end
        or cases.starter(text, name)
      rows[#rows + 1] = on_level(combination, number, level.title, start)
    end
  end
  return rows
end

return packs
