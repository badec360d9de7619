-- The rule that scripts hold: its definition, read-only, and the ways to start a sim.
local Runner = require "sim.runner"
local cases = require "sim.cases"
local core = require "core"
local errors = require "script.runtime.errors"
local loader = require "rule.loader"
local params = require "rule.params"
local definitions = require "rule.definition"
local proxy = require "script.sandbox.proxy"

local rule = {}

local OPTIONS =
  { params = true, steps = true, moves = true, seed = true, skip = true, header = true }

---Checks a step count. A float past 2^53 has already lost its last digits.
---@param steps any
---@param raise fun(format: string, ...: any)
---@return integer
function rule.check_steps(steps, raise)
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
---@param options any
---@param raise fun(format: string, ...: any)
---@return Options
function rule.check_options(definition, options, raise)
  if type(options) ~= "table" then
    raise("expected a table of options, got %s", errors.show(options))
  end
  errors.check_keys(options, OPTIONS, "option", raise)
  if options.params ~= nil then params.check(definition.params, options.params, raise) end
  if options.seed ~= nil and math.type(options.seed) ~= "integer" then
    raise("the seed must be an integer, not %s", errors.show(options.seed))
  end
  if options.moves ~= nil and options.steps ~= nil then
    raise "give steps or moves, not both: each turn runs until it settles"
  end
  return {
    params = options.params,
    steps = options.steps ~= nil and rule.check_steps(options.steps, raise) or nil,
    moves = options.moves ~= nil and require("sim.moves").list(options.moves, raise) or nil,
    seed = options.seed,
    skip = options.skip,
    header = options.header,
  }
end

local methods = {}

---@param self moongrid.Rule
---@param input string|moongrid.Grid|string[]|integer[][]
---@param options? moongrid.SimOptions
---@return moongrid.Sim
function methods.sim(self, input, options)
  local definition = proxy.inner(self, "rule")
    or errors.fail "call a method with a colon, as in rule:sim(board)"
  local runner = Runner.new(definition, rule.check_options(definition, options or {}, errors.fail))
  cases.start_one(runner, cases.text_or_grid(input, "the board"), "the board")
  return runner.sim
end

---@param self moongrid.Rule
---@param input string|moongrid.Grid|string[]|integer[][]
---@param options? moongrid.SimOptions
---@return any answer
---@return moongrid.Sim
function methods.run(self, input, options)
  local sim = methods.sim(self, input, options)
  sim:run()
  return (sim:answer()), sim
end

proxy.publish(methods)

---Tables are handed out as copies, so that nobody changes a rule once it has been checked.
---@param definition Definition
---@return moongrid.Rule
local function seal(definition)
  return proxy.new({
    __index = function(_, key)
      local value = methods[key] or definition.fields[key]
      if type(value) ~= "table" then return value end
      local copy = {}
      for name, item in pairs(value) do
        copy[name] = item
      end
      return copy
    end,
    __newindex = function()
      errors.fail "a rule is read-only; make a variant with moongrid.rule { extends = rule, ... }"
    end,
    __tostring = function() return "the rule " .. definition.name end,
  }, "rule", definition.pristine and definition.roots or true, definition)
end

---@param base any
---@return Definition
local function find_base(base)
  if type(base) == "string" then base = loader.load(base) end
  return proxy.inner(base, "rule")
    or errors.fail "'extends' must be a rule, a rule's name or a path"
end

---@param declared moongrid.RuleDefinition
---@return moongrid.Rule
function rule.new(declared)
  local file = loader.current_file()
  local base ---@type Definition?
  local definition = definitions.new(declared, function(given)
    base = find_base(given)
    -- A program's variant gets a base of its own, untouched by the runs of the one it was given.
    if not file and base.pristine and base.reload then base = base.reload() end
    return base
  end, file)
  local reload_base = not file and base and base.pristine and base.reload
  if reload_base then
    function definition.reload()
      local fresh = definitions.new(declared, reload_base, nil)
      fresh.name, fresh.reload = definition.name, definition.reload
      return fresh
    end
  end
  return seal(definition)
end

return rule
