-- Random cases for a rule, from its own `generate` hook or from its symbols, and their text.
local cases = require "sim.cases"
local core = require "core"
local errors = require "script.runtime.errors"

local samples = {}

---A case that can be written down. It has a board, or else only the text that a rule made for it.
---@class Sample
---@field board? moongrid.Grid indices into the rule's symbols, or integers
---@field text? string
---@field params? table<string, integer> from the header
---@field steps? integer
---@field moves? moongrid.Move[]
---@field seed? integer of its sim, if it has one of its own

---@param definition Definition
---@return integer? count nil for integers
function samples.symbol_count(definition)
  return definition.chars and #core.graphemes(definition.chars)
end

---@param definition Definition
---@param name string
---@return boolean
function samples.header_has(definition, name)
  return (" " .. table.concat(definition.header, " ") .. " "):find(" " .. name .. " ", 1, true)
    ~= nil
end

---Whether a move starts with a row and a column, as those do that a `moves` hook gives as masks.
---@param move moongrid.Move
---@return boolean
function samples.names_cell(move)
  return type(move) == "table"
    and math.type(move[1]) == "integer"
    and math.type(move[2]) == "integer"
end

---@param runner Runner
---@param board moongrid.Grid
---@param kinds integer
---@return Sample
local function generate(runner, board, kinds)
  local definition = runner:definition()
  local text = definition.fields.generate(board, runner:sim().params, kinds)
  if type(text) == "string" then return { text = text } end
  if text ~= nil then
    errors.fail "generate fills the board and returns nothing, or returns the text of a case"
  end
  if not definition.alphabet then core.check_encodable(board, definition.chars) end
  return { board = definition.alphabet and definition.alphabet:encode(board) or board }
end

---@param runner Runner supplies the parameters for the `generate` hook
---@param size { rows: integer, cols: integer }
---@param kinds integer how many kinds of tile to use, besides the empty cell
---@param seed integer
---@param fill? fun(board: moongrid.Grid, values: integer[]) by default, values are equally likely
---@return Sample
function samples.draw(runner, size, kinds, seed, fill)
  local board, count = core.grid(size.rows, size.cols), samples.symbol_count(runner:definition())
  kinds = math.max(1, math.min(kinds, (count or math.maxinteger) - 1))
  runner:prepare(seed)
  if runner:definition().fields.generate then
    return runner:call("generate", generate, runner, board, kinds)
  end
  local values = { 0 }
  for value = 1, count == 1 and 0 or kinds do
    values[value + 1] = value
  end
  runner:call("generate", fill or board.fill_random, board, values)
  return { board = board }
end

---The text of a sample: with a header, unless a field is unknown or the rule has a `read` hook.
---@param definition Definition
---@param sample Sample
---@param defaults table<string, any> for the header's parameters
---@return string text
---@return boolean bare whether it needs --no-header
function samples.text(definition, sample, defaults)
  local board, fields = sample.board, {}
  if not board then return sample.text, false end
  local text = board:to_text(definition.chars or "") .. "\n"
  local known = {
    rows = board:rows(),
    cols = board:cols(),
    steps = sample.steps,
    size = board:rows() == board:cols() and board:rows(),
  }
  for i, name in ipairs(definition.header) do
    fields[i] = known[name] or (sample.params or {})[name] or rawget(defaults, name)
    if math.type(fields[i]) ~= "integer" then return text, true end
  end
  if definition.fields.read then return text, true end
  return (definition.fields.case_count and "1\n" or "")
    .. (fields[1] and table.concat(fields, " ") .. "\n" or "")
    .. text,
    false
end

---Starts a runner on a sample that was made for the rule `definition`.
---@param runner Runner
---@param sample Sample
---@param definition Definition
function samples.start(runner, sample, definition)
  local board, own, layers = sample.board, runner:definition(), nil
  if not board then return cases.start_one(runner, sample.text, "the generated case") end
  if own.chars ~= definition.chars then
    local text = board:to_text(definition.chars or "")
    board = require("testing.expectation").board(text, own.chars, "the board for " .. own.name)
  end
  if own.alphabet then
    board, layers = own.alphabet:decode(board)
  end
  runner:start(
    board,
    sample.steps,
    { layers = layers, params = sample.params, moves = sample.moves }
  )
end

return samples
