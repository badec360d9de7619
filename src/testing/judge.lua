-- A judge's files: an input, which may hold many cases, and the answers in another file.
local Runner = require "sim.runner"
local boards = require "script.reading.boards"
local cases = require "sim.cases"
local core = require "core"
local difference = require "testing.difference"
local errors = require "script.runtime.errors"
local loaded_rules = require "testing.loaded_rules"
local outputs = require "sim.outputs"
local scenario_start = require "testing.scenario_start"

local judge = {}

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

---@param runner Runner
---@param path string
---@param answers judge.Answer[]
local function add_answer(runner, path, answers)
  runner:run()
  answers[#answers + 1] = judge.answer(runner, "answer")
  local note = runner:unplayed_note()
  if note then errors.note(string.format("%s: case %d: %s", path, #answers, note)) end
end

---@param path string
---@param pasted? PastedCase
---@param settings Settings
---@return judge.Answer[]
---@return string? chars
local function run_cases(path, pasted, settings)
  local definition = loaded_rules.get(
    settings.rule or errors.refuse "a judge's file needs --rule" --[[@as string]]
  ).definition
  local runner = Runner.new(definition, scenario_start.options(definition, {}, settings))
  local answers = {}
  if pasted and pasted.cells then
    cases.start_encoded(runner, core.grid(pasted.cells), pasted.steps, pasted.params)
    add_answer(runner, path, answers)
    return answers, definition.chars
  end
  local file <close> = not pasted and cases.open_file(path) or nil
  for _ in (cases.open(runner, assert(file or pasted and pasted.input), path)) do
    add_answer(runner, path, answers)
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
---@param test JudgeTest
---@param settings Settings
---@return Verdict
function judge.run(path, test, settings)
  local answers, chars = run_cases(path, test.pasted, settings)
  local verdict = { status = "unchecked", answer = joined(answers) }
  local function check(text, name)
    local problem = judge.compare(text, answers, chars, settings.style)
    verdict.message = problem and name .. ": " .. problem or verdict.message
    verdict.status = verdict.message and "failed" or "passed"
  end
  if test.pasted and test.pasted.answer then check(test.pasted.answer, "the pasted answer") end
  for _, answer_path in ipairs(test.answers) do
    check(cases.read_text(answer_path), answer_path)
  end
  return verdict
end

return judge
