-- The options of a sim, checked against its rule.
local core = require "core"
local errors = require "script.runtime.errors"
local move_text = require "rule.move_text"
local params = require "rule.params"

local options = {}

---@class Options: moongrid.SimOptions
---@field steps? integer
---@field moves? moongrid.Move[]

local OPTIONS =
  { params = true, steps = true, moves = true, seed = true, skip = true, compile = true, header = true }

---Checks a step count. A float past 2^53 has already lost its last digits.
---@param steps any
---@param raise fun(format: string, ...: any)
---@return integer
function options.check_steps(steps, raise)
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

---@param definition Definition
---@param given any
---@param raise fun(format: string, ...: any)
---@return Options
function options.check(definition, given, raise)
  if type(given) ~= "table" then
    raise("expected a table of options, got %s", errors.show(given))
  end
  errors.check_keys(given, OPTIONS, "option", raise)
  if given.params ~= nil then params.check(definition.params, given.params, raise) end
  if given.seed ~= nil and math.type(given.seed) ~= "integer" then
    raise("the seed must be an integer, not %s", errors.show(given.seed))
  end
  if given.moves ~= nil and given.steps ~= nil then
    raise "give steps or moves, not both: each turn runs until it settles"
  end
  return {
    params = given.params,
    steps = given.steps ~= nil and options.check_steps(given.steps, raise) or nil,
    moves = given.moves ~= nil and move_text.list(given.moves, raise) or nil,
    seed = given.seed,
    skip = given.skip,
    compile = given.compile,
    header = given.header,
  }
end

return options
