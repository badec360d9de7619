-- The options of a sim, checked against its rule.
local core = require "core"
local errors = require "script.runtime.errors"
local move_text = require "rule.move_text"
local params = require "rule.params"

local options = {}

---@class Options: moongrid.SimOptions
---@field steps? integer
---@field moves? moongrid.Move[]

local OPTIONS = {
  params = true,
  steps = true,
  moves = true,
  seed = true,
  skip = true,
  compile = true,
  header = true,
  level = true,
}

---Checks a step count. A float past 2^53 has already lost its last digits.
---@param steps any
---@param raise fun(format: string, ...: any)
---@return integer
function options.check_steps(steps, raise)
  if math.type(steps) == "integer" and steps >= 0 then return steps end
  if math.type(steps) == "float" and math.abs(steps) > 2 ^ 53 then
    raise(
      'the step count %s is a float above 2^53, which has lost its last digits; write an \z
        integer, or a string such as "1e18"',
      steps
    )
  end
  local count = type(steps) == "string" and core.parse_integer(steps)
    or type(steps) == "number" and math.tointeger(steps)
  if not count or count < 0 then
    raise(
      "the step count must be a whole number from 0 to %d, not %s",
      math.maxinteger,
      errors.show(steps)
    )
  end
  return count --[[@as integer]]
end

---Checks a table that has only the keys of options, and converts its steps and moves in place.
---@param definition Definition
---@param chosen table
---@param raise fun(format: string, ...: any)
---@return Options chosen
function options.check_values(definition, chosen, raise)
  local steps, moves = chosen.steps, chosen.moves
  if chosen.params ~= nil then params.check(definition.params, chosen.params, raise) end
  if chosen.seed ~= nil and math.type(chosen.seed) ~= "integer" then
    raise("the seed must be an integer, not %s", errors.show(chosen.seed))
  end
  if chosen.level ~= nil and type(chosen.level) ~= "string" then
    local number = math.type(chosen.level) and math.tointeger(chosen.level)
    if not number or number < 1 then
      raise("a level is a number from 1, or a title, not %s", errors.show(chosen.level))
    end
    chosen.level = number
  end
  if moves ~= nil and steps ~= nil then
    raise "give steps or moves, not both: a turn takes its own steps"
  end
  if steps ~= nil then chosen.steps = options.check_steps(steps, raise) end
  if moves ~= nil then chosen.moves = move_text.list(moves, raise) end
  return chosen
end

---@param definition Definition
---@param given any
---@param raise fun(format: string, ...: any)
---@return Options
function options.check(definition, given, raise)
  if type(given) ~= "table" then
    raise("expected a table of options, got %s", errors.show(given))
  end
  errors.check_keys(given, OPTIONS, "option", raise)
  local copy = {}
  for name in next, OPTIONS do
    copy[name] = given[name]
  end
  return options.check_values(definition, copy, raise)
end

return options
