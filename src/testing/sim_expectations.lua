-- What a scenario can expect besides outputs: a refusal, the legal moves, vars, and a solution.
local core = require "core"
local errors = require "script.runtime.errors"
local expectation = require "testing.expectation"
local move_text = require "rule.move_text"

local sim_expectations = {}

---@class SimExpectations
---@field refused? string|boolean part of the message, or whether there is a refusal at all
---@field moves? table<string, true> the legal ones, as text
---@field vars? table
---@field shortest? integer the fewest moves that win
---@field solvable? boolean

local MOST_MOVES_SHOWN = 12

-- ---- Reading them ----

---The quick JSON reader gives rows of integers as a grid, whatever they stand for.
---@param value any
---@return any
local function without_grid(value) return core.kind(value) and value:to_table() or value end

---@param list moongrid.Move[]
---@return table<string, true>
local function move_set(list)
  local set = {}
  for _, move in ipairs(list) do
    local text = move_text.format(move, errors.fail)
    set[move_text.format(move_text.parse(text), errors.fail)] = true
  end
  return set
end

---The solver is loaded only for the scenarios that need it.
---@param definition Definition
local function check_solvable_rule(definition)
  require("sim.solver.solver").check_options(definition, nil, errors.refuse)
end

---Each checks what a scenario gives for its key, and gives nil if that expects nothing.
---@type table<string, fun(given: any, definition: Definition): any>
sim_expectations.READERS = {
  refused = function(given)
    if type(given) == "boolean" or type(given) == "string" and given:find "%S" then return given end
    errors.refuse(
      "'refused' must be part of the message, such as 'illegal', or a boolean, not %s",
      errors.show(given)
    )
  end,
  moves = function(given, definition)
    if not definition.fields.moves then
      errors.refuse("%s has no 'moves' hook to list the legal moves", definition.name)
    end
    local function refuse(format, ...) errors.refuse("'moves' in 'expect': " .. format, ...) end
    return move_set(move_text.list(without_grid(given), refuse))
  end,
  vars = function(given)
    if type(given) ~= "table" then
      errors.refuse("'vars' must be a table such as { lives = 3 }, not %s", errors.show(given))
    end
    return next(given) ~= nil and given or nil
  end,
  shortest = function(given, definition)
    check_solvable_rule(definition)
    local length = type(given) == "number" and math.tointeger(given)
    if length and length >= 0 then return length end
    errors.refuse("'shortest' must be a number of moves, not %s", errors.show(given))
  end,
  solvable = function(given, definition)
    check_solvable_rule(definition)
    if type(given) == "boolean" then return given end
    errors.refuse("'solvable' must be true or false, not %s", errors.show(given))
  end,
}

-- ---- A refusal ----

---@param body function
---@param ... any
---@return string? refusal
function sim_expectations.catch_refusal(body, ...)
  local ok, problem = errors.try(body, ...)
  if ok then return nil end
  if problem.kind ~= "input" then errors.raise(problem) end
  return problem.message
end

---@param problems string[]
---@param expected? string|boolean
---@param refusal? string
function sim_expectations.compare_refusal(problems, expected, refusal)
  if not expected or refusal and (expected == true or refusal:find(expected, 1, true)) then
    return
  end
  problems[#problems + 1] = string.format(
    "refused: expected a refusal%s, %s",
    expected == true and "" or " that says " .. errors.show(expected),
    refusal and "got: " .. refusal or "but nothing was refused"
  )
end

-- ---- Legal moves ----

---@param problems string[]
---@param label string
---@param set table<string, true>
---@param others table<string, true>
local function report_surplus_moves(problems, label, set, others)
  local surplus = {}
  for _, text in ipairs(errors.names(set)) do
    if not others[text] then surplus[#surplus + 1] = text end
  end
  if not surplus[1] then return end
  local shown = math.min(#surplus, MOST_MOVES_SHOWN)
  problems[#problems + 1] = string.format(
    "moves: %s: %s%s",
    label,
    table.concat(surplus, ", ", 1, shown),
    shown < #surplus and string.format(" and %d more", #surplus - shown) or ""
  )
end

-- ---- A solution ----

---@param solution moongrid.Solution
---@return string
local function describe_solution(solution)
  if solution.status == "unsolvable" then return "no moves win" end
  if solution.limit then
    local form = "the solver gave up at its limit on %s, with no solution within %d moves"
    return form:format(solution.limit, solution.depth)
  end
  if solution.length == 0 then return "it is won already" end
  local moves = move_text.format_all(solution.moves)
  return ("the fewest moves that win are %d: %s"):format(solution.length, moves)
end

---@param problems string[]
---@param expected SimExpectations
---@param runner Runner
function sim_expectations.compare_solution(problems, expected, runner)
  if expected.shortest == nil and expected.solvable == nil then return end
  local solution = require("sim.solver.solver").solve(runner)
  local actual = { shortest = solution.length }
  if not solution.limit then actual.solvable = solution.status == "solved" end
  for _, name in ipairs { "shortest", "solvable" } do
    if expected[name] ~= nil and expected[name] ~= actual[name] then
      local found = describe_solution(solution)
      problems[#problems + 1] = ("%s: expected %s, but %s"):format(name, expected[name], found)
    end
  end
end

-- ---- Vars ----

---@class sim_expectations.Comparison
---@field runner Runner
---@field problems string[]
---@field style? Style

---@param path string
---@param key any
---@return string
local function path_to(path, key)
  local is_name = type(key) == "string" and key:find "^[%a_][%w_]*$"
  return is_name and path .. "." .. key or path .. "[" .. errors.show(key) .. "]"
end

---The keys of JSON's objects are strings, even where the table that they describe has integers.
---@param expected table
---@param actual table
---@return table
local function with_integer_keys(expected, actual)
  local result = {}
  for key, value in next, expected do
    local is_number = type(key) == "string" and rawget(actual, key) == nil and key:find "^%-?%d+$"
    result[is_number and core.parse_integer(key) or key] = value
  end
  return result
end

---@param t table whose keys are numbers and strings
---@return (number|string)[]
local function sorted_keys(t)
  local keys = {}
  for key in next, t do
    keys[#keys + 1] = key
  end
  table.sort(keys, function(a, b)
    if type(a) == type(b) then return a < b end
    return type(a) == "number"
  end)
  return keys
end

---@param expected table
---@param actual table
---@param path string
---@return string? problem
local function find_unexpected_key(expected, actual, path)
  local first, count = nil, 0
  for key, value in next, actual do
    if expected[key] == nil then
      local entry = path_to(path, key) .. ": expected nothing, got " .. errors.show(value)
      first, count = first and first < entry and first or entry, count + 1
    end
  end
  return count > 1 and string.format("%s (and %d more in %s)", first, count - 1, path) or first
end

---@param comparison sim_expectations.Comparison
---@param expected any
---@param actual any
---@param path string
---@return string? problem the first
local function compare_var(comparison, expected, actual, path)
  if not core.kind(actual) then expected = without_grid(expected) end
  if type(expected) == "table" and type(actual) == "table" then
    expected = with_integer_keys(expected, actual)
    for _, key in ipairs(sorted_keys(expected)) do
      local problem = compare_var(comparison, expected[key], actual[key], path_to(path, key))
      if problem then return problem end
    end
    return find_unexpected_key(expected, actual, path)
  end
  local is_board = core.kind(actual) and type(expected) ~= "number" and type(expected) ~= "boolean"
  if is_board or math.type(actual) == "integer" and type(expected) ~= "table" then
    return expectation.compare_value(comparison.runner, path, expected, actual, comparison.style)
  end
  if actual == expected then return nil end
  if math.type(expected) and math.type(actual) and tostring(expected) == tostring(actual) then
    return string.format("%s: expected %.17g, got %.17g", path, expected, actual)
  end
  local got = actual == nil and "but it is not set" or "got " .. errors.show(actual)
  return string.format("%s: expected %s, %s", path, errors.show(expected), got)
end

---Only the vars that are named are compared, but each of them in full.
---@param comparison sim_expectations.Comparison
---@param expected table
local function compare_vars(comparison, expected)
  local vars = comparison.runner:sim().vars
  expected = with_integer_keys(expected, vars)
  for _, name in ipairs(sorted_keys(expected)) do
    local problem = compare_var(comparison, expected[name], vars[name], path_to("vars", name))
    if vars[name] == nil and comparison.runner:definition().fields.vars[name] == nil then
      problem = problem .. ": " .. errors.unknown("var", name, errors.names(vars))
    end
    comparison.problems[#comparison.problems + 1] = problem
  end
end

---Compares the legal moves, in any order, and the vars.
---@param problems string[]
---@param expected SimExpectations
---@param runner Runner
---@param style? Style
function sim_expectations.compare_state(problems, expected, runner, style)
  if expected.vars then
    compare_vars({ runner = runner, problems = problems, style = style }, expected.vars)
  end
  if expected.moves then
    local legal = move_set(runner:sim():moves())
    report_surplus_moves(problems, "expected, but not legal", expected.moves, legal)
    report_surplus_moves(problems, "legal, but not expected", legal, expected.moves)
  end
end

return sim_expectations
