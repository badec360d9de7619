-- A file that holds its own answers, as a problem's page, its table of samples or a list of calls
-- does. Each of its cases is a test.
local Runner = require "sim.runner"
local cases = require "sim.cases"
local core = require "core"
local errors = require "script.runtime.errors"
local levels = require "sim.levels"
local loaded_rules = require "testing.loaded_rules"
local pages = require "script.reading.pages"
local scenario_start = require "testing.scenario_start"

local pasted_tests = {}

---It has the text of a sample, or a case that has been read.
---@class PastedCase
---@field answer? string
---@field input? string
---@field cells? integer[][] the indices of symbols
---@field steps? integer
---@field params? table<string, integer>

---@param path string
---@return string
local function read_text(path) return cases.read_text(path) .. "\n" end

---A quick test, which needs no rule.
---@param path string
---@return boolean
function pasted_tests.may_hold_answers(path)
  local kind, size = core.file_kind(path)
  if kind ~= "file" or size > pages.MOST_BYTES then return false end
  local ok, text = errors.attempt(read_text, path)
  return ok and (text:find "[%[{(]" ~= nil or pages.may_have_answer(text))
end

---@param text string
---@param path string
---@param settings Settings
---@return { line: integer?, case: PastedCase }[]
local function find_cases(text, path, settings)
  local found, samples = {}, pages.samples(text)
  for i, sample in ipairs(samples or {}) do
    found[i] = { line = sample.line, case = { input = sample.input, answer = sample.answer } }
  end
  if samples then return found end
  local definition = loaded_rules.get(settings.rule --[[@as string]]).definition
  local runner = Runner.new(definition, scenario_start.options(definition, {}, settings))
  for i, level in ipairs(levels.list(runner, text, path)) do
    local case = level.case
    found[i] = case
      and {
        line = level.line,
        case = {
          answer = level.answer,
          cells = case.board:to_table(),
          steps = case.steps,
          params = case.params,
        },
      }
  end
  return found
end

---A file that has no answer in it, or cannot be read, is one test, as any judge's input is.
---@param source Source
---@param settings Settings
---@param add fun(line: integer?, test: JudgeTest)
function pasted_tests.list(source, settings, add)
  local ok, found = errors.attempt(find_cases, read_text(source.path), source.path, settings)
  local has_answer = false
  for _, entry in ipairs(ok and found or {}) do
    has_answer = has_answer or entry.case.answer ~= nil
  end
  if not has_answer then return add(nil, source.test) end
  for _, entry in ipairs(found) do
    add(entry.line, { answers = {}, pasted = entry.case })
  end
end

return pasted_tests
