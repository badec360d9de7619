-- A judge's files: an input, which may hold many cases, and the answers in another file.
local Runner = require "sim.runner"
local boards = require "script.reading.boards"
local cases = require "sim.cases"
local core = require "core"
local difference = require "testing.difference"
local errors = require "script.runtime.errors"
local loaded_rules = require "testing.loaded_rules"
local loader = require "rule.loader"
local outputs = require "sim.outputs"
local scenario_start = require "testing.scenario_start"

local judge = {}

---@param path string
---@return string
local function read_text(path)
  local file <close> = cases.open_file(path)
  return loader.decode(file, path)
end

---@class judge.Answer
---@field text string
---@field board? moongrid.Grid in the rule's symbols

---@param runner Runner
---@param name string an output
---@return judge.Answer
function judge.answer(runner, name)
  local value = outputs.value(runner, name)
  return {
    text = outputs.text(runner, value),
    board = core.kind(value) and outputs.encoded(runner, value):copy(),
  }
end

---@param path string
---@param settings Settings
---@return judge.Answer[]
---@return string? chars
local function run_cases(path, settings)
  local definition = loaded_rules.get(
    settings.rule or errors.refuse "a judge's file needs --rule" --[[@as string]]
  ).definition
  local runner = Runner.new(definition, scenario_start.options(definition, {}, settings))
  local answers = {}
  local file <close> = cases.open_file(path)
  for _ in (cases.open(runner, file, path)) do
    runner:run()
    answers[#answers + 1] = judge.answer(runner, "answer")
    local note = runner:unplayed_note()
    if note then errors.note(string.format("%s: case %d: %s", path, #answers, note)) end
  end
  return answers, definition.chars
end

---Compares answer by answer, parsing each expected board so that its layout does not matter. Raises
---if a board cannot be parsed, an answer that is not a board differs, or text is left over.
---@param answers judge.Answer[]
---@param text string
---@param chars? string
---@param style? Style
---@return string? problem
local function compare_as_boards(answers, text, chars, style)
  local input = core.input(text, "", chars, {})
  for index, answer in ipairs(answers) do
    local board = answer.board
    if board then
      local expected = boards.read(input, "", #answers > 1 and board:rows() or nil, nil, chars)
      local problem = difference.boards(expected, board, chars, style)
      if problem then return (#answers > 1 and "case " .. index .. ": " or "") .. problem end
    end
    for _, line in ipairs(board and {} or difference.lines(answer.text)) do
      assert(line == "" or input:line() == line)
    end
  end
  assert((input:done()))
end

---@param answers judge.Answer[]
---@return string
local function joined(answers)
  local texts = {}
  for i, answer in ipairs(answers) do
    texts[i] = answer.text:gsub("\n$", "")
  end
  return table.concat(texts, "\n")
end

---Compares a judge's text with answers, as lines or else as boards.
---@param text string
---@param answers judge.Answer[]
---@param chars? string
---@param style? Style
---@return string? problem
function judge.compare(text, answers, chars, style)
  local problem = difference.texts(difference.lines(text), difference.lines(joined(answers)), style)
  for _, answer in ipairs(problem and answers or {}) do
    if answer.board then
      local readable, on_boards = errors.attempt(compare_as_boards, answers, text, chars, style)
      return not readable and problem or on_boards
    end
  end
  return problem
end

---@param path string
---@param answer_paths string[] which must all hold
---@param settings Settings
---@return Verdict
function judge.run(path, answer_paths, settings)
  local answers, chars = run_cases(path, settings)
  local verdict = { status = answer_paths[1] and "passed" or "unchecked", answer = joined(answers) }
  for _, answer_path in ipairs(answer_paths) do
    local problem = judge.compare(read_text(answer_path), answers, chars, settings.style)
    if problem then
      verdict.status, verdict.message = "failed", answer_path .. ": " .. problem
    end
  end
  return verdict
end

return judge
