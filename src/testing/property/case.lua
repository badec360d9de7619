-- A case of a property check, which is all that decides a run; and running one.
local Runner = require "sim.runner"
local cases = require "sim.cases"
local core = require "core"

local case = {}

-- Nothing limits time under stock Lua, and a board that grows for ever has no cycle to be found.
local LEAST_STEP_LIMIT, STEP_LIMIT_PER_CELL = 1000, 4

---@class CaseValues
---@field definition Definition
---@field board? moongrid.Grid the values of its cells, before `setup`
---@field layers table<string, moongrid.Grid> those that symbols set
---@field input? string in place of a board
---@field params table<string, any>
---@field seed integer
---@field steps? integer
---@field moves? moongrid.Move[]

---@param definition Definition
---@param encoded moongrid.Grid
---@return moongrid.Grid board
---@return table<string, moongrid.Grid> layers
function case.decode(definition, encoded)
  if definition.alphabet then return definition.alphabet:decode(encoded) end
  return encoded, {}
end

---@param definition Definition
---@param sample Sample
---@param params table<string, any>
---@return CaseValues
function case.of_sample(definition, sample, params)
  local values = { definition = definition, layers = {}, input = sample.text, params = params }
  values.seed, values.steps, values.moves = sample.seed, sample.steps, sample.moves
  if sample.board then
    values.board, values.layers = case.decode(definition, sample.board)
  end
  return values
end

---@param values CaseValues
---@return Runner
function case.start(values)
  local options =
    { params = values.params, seed = values.seed, steps = values.steps, moves = values.moves }
  local runner = Runner.new(values.definition, options)
  if values.board then
    runner:start(values.board, nil, { layers = values.layers })
  else
    cases.start_one(runner, values.input, "the input")
  end
  return runner
end

---Calls `advance` until it gives false, unless too many steps pass without a move.
---@param runner Runner
---@param advance fun(runner: Runner): boolean
local function advance_within_limit(runner, advance)
  local sim = runner:sim()
  local limit = runner:definition().fields.steps_per_turn
    or math.max(LEAST_STEP_LIMIT, STEP_LIMIT_PER_CELL * sim.board:rows() * sim.board:cols())
  local turn, last_step = sim.turns, sim.steps + limit
  while advance(runner) do
    if sim.turns ~= turn then
      turn, last_step = sim.turns, sim.steps + limit
    elseif sim.steps > last_step then
      core.raise("endless", ("the board has not settled after %d steps"):format(limit))
    end
  end
end

---@param runner Runner
---@param move moongrid.Move
function case.play(runner, move)
  runner:begin_turn(move)
  advance_within_limit(runner, Runner.advance_turn)
end

---@param values CaseValues
---@return Runner finished
function case.run(values)
  local runner = case.start(values)
  if runner:has_step_count() then
    runner:run()
  else
    runner:begin()
    advance_within_limit(runner, Runner.advance)
  end
  return runner
end

return case
