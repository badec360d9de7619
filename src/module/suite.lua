-- What the helpers for Busted and LuaUnit share: comparing boards, checking properties, and
-- scenarios as plain tests.
local JsonSplitter = require "testing.json_splitter"
local cases = require "sim.cases"
local core = require "core"
local difference = require "testing.difference"
local errors = require "script.runtime.errors"
local expectation = require "testing.expectation"
local judge = require "testing.judge"
local loader = require "rule.loader"
local scenario = require "testing.scenario"
local pasted_tests = require "testing.pasted_tests"
local proxy = require "script.runtime.proxy"
local scenario_files = require "testing.scenario_files"

local suite = {}

---Guesses the symbols from the boards that are given as text. Gives nil if they hold only integers.
---@param ... any
---@return string?
local function symbols_in(...)
  local seen, chars, has_word = { ["."] = true }, { "." }, false
  for _, board in ipairs { ... } do
    local text = type(board) == "table" and type(board[1]) == "string" and table.concat(board)
      or board
    for _, char in ipairs(core.graphemes(type(text) == "string" and text or "")) do
      has_word = has_word or not char:find "[-%d%s,;%[%]]"
      if not seen[char] and not char:find "[%s,;]" then
        seen[char], chars[#chars + 1] = true, char
      end
    end
  end
  return has_word and table.concat(chars) or nil
end

---@param expected moongrid.Board|moongrid.Sim
---@param actual moongrid.Board|moongrid.Sim a sim is compared as it prints its board
---@param symbols? string
---@return string? problem nil if they are the same
function suite.compare(expected, actual, symbols)
  local runner, expected_runner = proxy.inner(actual, "sim"), proxy.inner(expected, "sim")
  if expected_runner then
    expected, symbols = tostring(expected), symbols or expected_runner:definition().chars
  end
  ---@cast expected moongrid.Board
  if runner then return expectation.compare(runner, "board", expected) end
  if not symbols and core.kind(actual) == "mask" and symbols_in(expected) then symbols = ".#" end
  if not symbols and not core.kind(actual) then symbols = symbols_in(expected, actual) end
  if not symbols and symbols_in(expected) then
    errors.fail 'give the symbols of the expected board, such as ".O", as a third argument'
  end
  local wanted, got =
    expectation.board(expected, symbols, "the expected board"),
    expectation.board(actual, symbols, "the actual board")
  return difference.boards(wanted, got, symbols)
end

---@class suite.Test
---@field name string on one line, and unlike the others
---@field path string
---@field line? integer
---@field expects boolean false if it expects nothing, and so can only be unchecked or an error
---@field run fun(): string?, Verdict gives the failure, if there is one

---@class suite.Entry
---@field line? integer
---@field name? any
---@field expects boolean
---@field run fun(): Verdict

---@param problem string
---@param line? integer
---@return suite.Entry
local function broken(problem, line)
  return { line = line, expects = true, run = function() error(problem, 0) end }
end

---@param source Source
---@param add fun(entry: suite.Entry)
---@param settings Settings
local function list_source(source, add, settings)
  local function add_spec(line, spec, problem)
    if problem then return add(broken(problem, line)) end
    local function run() return scenario.run(spec, loader.folder_of(source.path), settings) end
    add {
      line = line,
      name = type(spec) == "table" and spec.name,
      expects = scenario.expects(spec),
      run = run,
    }
  end
  if source.kind == "broken" then return add(broken(source.problem)) end
  local function add_test(line, test)
    local function run() return judge.run(source.path, test, settings) end
    add { line = line, expects = (test.answers[1] or (test.pasted or {}).answer) ~= nil, run = run }
  end
  if source.kind == "judge" then return add_test(nil, source.test) end
  if source.kind == "pasted" then return pasted_tests.list(source, settings, add_test) end
  if source.kind == "lua" then return scenario_files.run_lua(source.path, add_spec) end
  local file <close> = cases.open_file(source.path)
  local input, number = core.input(file, source.path, nil, {}), 0
  local splitter = JsonSplitter.new(function(text, line)
    local ok, spec = pcall(scenario_files.parse_json, text)
    add_spec(line, ok and spec, not ok and spec)
  end)
  for line in input.raw_line, input do
    number = number + 1
    if line:find "%S" then splitter:add_line(line, number) end
  end
  splitter:finish()
end

local OPTIONS = {
  rule = true,
  params = true,
  steps = true,
  moves = true,
  seed = true,
  level = true,
  skip = true,
  header = true,
  strict = true,
}

---Neither framework escapes what XML forbids: control characters, and bytes that are not UTF-8.
---@param text string
---@return string
local function printable(text)
  local parts, at = {}, 1
  while true do
    local _, invalid = utf8.len(text, at)
    parts[#parts + 1] = text:sub(at, invalid and invalid - 1)
    if not invalid then break end
    at = invalid + 1
  end
  return (table.concat(parts, "?"):gsub("[\0-\8\11-\31]", "?"):gsub("\xEF\xBF[\xBE\xBF]", "?"))
end

---A line end in a name would break TAP.
---@param text string
---@return string
local function one_line(text) return printable((text:gsub("[\t\r\n]", " "))) end

---Why a test is pending, or skipped.
---@param verdict Verdict
---@return string
function suite.unchecked_reason(verdict)
  return one_line("nothing is expected; the answer is " .. verdict.answer)
end

---@param entry suite.Entry
---@param path string
---@param strict? boolean
---@return suite.Test
local function as_test(entry, path, strict)
  local place = path .. (entry.line and ":" .. entry.line or "")
  local function run()
    local ok, verdict = pcall(entry.run)
    if not ok then verdict = { status = "error", message = tostring(verdict) } end
    if strict and verdict.status == "unchecked" then
      verdict.message = "nothing is expected of it"
    end
    if verdict.note then errors.note(errors.placed(place, verdict.note)) end
    verdict.message = verdict.message and printable(verdict.message)
    return verdict.message and errors.placed(printable(place), verdict.message), verdict
  end
  return {
    name = one_line(type(entry.name) == "string" and entry.name or place),
    path = printable(path),
    line = entry.line,
    expects = entry.expects,
    run = core.anchored(run),
  }
end

---Reports keep one result for each name, so a name that repeats gets a number.
---@param tests suite.Test[]
local function number_repeated_names(tests)
  local last_number = {}
  for _, test in ipairs(tests) do
    local name = test.name
    while last_number[test.name] do
      last_number[name] = last_number[name] + 1
      test.name = string.format("%s (%d)", name, last_number[name])
    end
    last_number[test.name] = 1
  end
end

---@param message string
---@param path string
---@return integer? line that the message names, if it is about this file
local function line_in(message, path)
  local file, line = message:match "^(.-):(%d+): "
  return file == path and math.tointeger(tonumber(line)) or nil
end

---One test for each scenario. A file that cannot be read is a test that fails.
---@param path string
---@param options? table
---@return suite.Test[]
function suite.tests(path, options)
  options = options or {}
  errors.check_keys(options, OPTIONS, "option", errors.fail)
  scenario.forget_rules()
  local tests = {}
  for _, source in ipairs(scenario_files.find({ path }, options.rule ~= nil, options.strict)) do
    local function add(entry) table.insert(tests, as_test(entry, source.path, options.strict)) end
    local ok, problem = pcall(list_source, source, add, options)
    if not ok then add(broken(tostring(problem), line_in(tostring(problem), source.path))) end
  end
  if not tests[1] then errors.fail("no scenario was found in %s", path) end
  number_repeated_names(tests)
  return tests
end

---@param framework Framework
---@param rule moongrid.Rule|string
---@param check moongrid.Property
---@param options? moongrid.PropertyOptions
---@return string? failure nil if the property holds
function suite.check_property(framework, rule, check, options)
  local failure = require("testing.property.property").check(framework, rule, check, options)
  return failure and printable(failure)
end

-- A scenario's file and a property run in the "C" locale, as their rule does.
suite.tests, suite.check_property = core.anchored(suite.tests), core.anchored(suite.check_property)

return suite
