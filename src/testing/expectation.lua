-- Compares a sim's output with an expected value. Boards are compared by cell, not as text.
local boards = require "script.reading.boards"
local cases = require "sim.cases"
local core = require "core"
local difference = require "testing.difference"
local errors = require "script.runtime.errors"
local outputs = require "sim.outputs"

local expectation = {}

---@param given any text, rows or a grid
---@param chars? string
---@param name string for messages
---@return moongrid.Grid
---@return boolean is_encoded whether its values are indices into `chars`
function expectation.board(given, chars, name)
  local board = cases.text_or_grid(given, name, chars)
  if type(board) ~= "string" then return board, false end
  return boards.parse(board, name, chars), true
end

---@param runner Runner
---@param expected any
---@param actual moongrid.Grid
---@param name string
---@param style? Style
---@return string?
local function compare_boards(runner, expected, actual, name, style)
  local definition = runner:definition()
  local board, is_encoded = cases.plain_board(expected, definition), true
  if board and not definition.alphabet and board == actual then return nil end
  if not board then
    board, is_encoded = expectation.board(expected, definition.chars, "the expected " .. name)
  end
  if is_encoded then
    return difference.boards(board, outputs.encoded(runner, actual), definition.chars, style)
  end
  return difference.boards(
    board,
    actual,
    not definition.alphabet and definition.chars or nil,
    style
  )
end

---A row such as "101" could be one integer or three digits, and the layer's width decides.
---@param expected any
---@param label string for messages
---@param cols integer of the layer
---@return moongrid.Grid? layer nil unless it is written in integers or in digits
local function layer_of_numbers(expected, label, cols)
  local is_integers, integers = errors.attempt(expectation.board, expected, nil, label)
  if is_integers and integers:cols() == cols then return integers end
  local is_digits, digits = errors.attempt(expectation.board, expected, "0123456789", label)
  return is_digits and digits or is_integers and integers or nil
end

---@param definition Definition
---@param expected any
---@param name string of a layer
---@param label string for messages
---@return moongrid.Grid
local function layer_of_symbols(definition, expected, name, label)
  local indices = expectation.board(expected, definition.chars, label)
  if not definition.alphabet then return indices end
  return select(2, definition.alphabet:decode(indices))[name]
    or errors.refuse("%s must be written in integers, as no symbol sets that layer", label) --[[@as moongrid.Grid]]
end

---A layer's output is text, but it is compared as a board.
---@param runner Runner
---@param expected any
---@param name string
---@param style? Style
---@return string?
local function compare_layers(runner, expected, name, style)
  local actual, label = runner:named_layers()[name], "the expected " .. name
  local layer = layer_of_numbers(expected, label, actual:cols())
    or layer_of_symbols(runner:definition(), expected, name, label)
  return difference.boards(layer, actual, nil, style)
end

---A text's lines without their indentation, so that an expected long string may be indented.
---@param text string
---@return string[]
local function unindented(text)
  local lines = difference.lines(text)
  for i, line in ipairs(lines) do
    lines[i] = line:match "^%s*(.*)"
  end
  return lines
end

---@param runner Runner
---@param expected any
---@return string
local function as_text(runner, expected)
  local is_rows = type(expected) == "table"
    and type(expected[1]) == "string"
    and expected[1]:find "%s"
  if is_rows then return table.concat(expected, "\n") end
  local ok, text = errors.attempt(outputs.text, runner, expected)
  return ok and text
    or errors.refuse "an expected value is a number, a string, a board or a list of them" --[[@as string]]
end

---@param runner Runner
---@param name string an output
---@param expected any
---@param actual any the output's value
---@param style? Style
---@return string? problem
function expectation.compare_value(runner, name, expected, actual, style)
  local may_be_board = type(expected) ~= "number" and type(expected) ~= "boolean"
  if core.kind(actual) and may_be_board then
    local problem = compare_boards(runner, expected, actual, name, style)
    return problem and name .. ": " .. problem
  end
  if name == "outcome" and expected == false then expected = "none" end
  if
    math.type(expected) == "float"
    and math.abs(expected) > 2 ^ 53
    and math.type(actual) == "integer"
  then
    errors.refuse(
      "the expected %s, %s, is a float above 2^53, which has lost its last digits; write an integer or a string",
      name,
      expected
    )
  end
  if math.type(actual) == "integer" and type(expected) == "string" then
    expected = core.parse_integer(expected) or expected
  end
  if actual == expected then return nil end
  local expected_lines, actual_lines
  if math.type(expected) == "integer" and math.type(actual) == "integer" then
    expected_lines, actual_lines = { tostring(expected) }, { tostring(actual) }
  else
    expected_lines = unindented(as_text(runner, expected))
    actual_lines = unindented(outputs.text(runner, actual))
  end
  local problem = difference.texts(expected_lines, actual_lines, style)
  if problem and runner:named_layers()[name] and may_be_board then
    problem = compare_layers(runner, expected, name, style)
  end
  return problem and name .. ": " .. problem
end

---@param runner Runner
---@param name string an output
---@param expected any
---@return string? problem
function expectation.compare(runner, name, expected)
  return expectation.compare_value(runner, name, expected, outputs.value(runner, name))
end

return expectation
