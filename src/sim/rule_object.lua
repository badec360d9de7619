-- The rule that scripts hold: its definition, read-only, and the ways to start a sim.
local Runner = require "sim.runner"
local cases = require "sim.cases"
local copies = require "sim.state.copies"
local definitions = require "rule.definition"
local errors = require "script.runtime.errors"
local loader = require "rule.loader"
local locals = require "sim.state.locals"
local programs = require "sim.compiler.programs"
local proxy = require "script.runtime.proxy"
local sim_options = require "rule.options"

local rule = {}

local methods = {}

---@param self moongrid.Rule
---@param input string|moongrid.Grid|string[]|integer[][]
---@param options? moongrid.SimOptions
---@return moongrid.Sim
function methods.sim(self, input, options)
  local definition = proxy.inner(self, "rule")
    or errors.fail "call a method with a colon, as in rule:sim(board)"
  local runner = Runner.new(definition, sim_options.check(definition, options or {}, errors.fail))
  cases.start_one(runner, cases.text_or_grid(input, "the board", definition.chars), "the board")
  return runner:sim()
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

---@param self moongrid.Rule
---@param save string
---@return moongrid.Sim
function methods.restore(self, save)
  local definition = proxy.inner(self, "rule")
    or errors.fail "call a method with a colon, as in rule:restore(text)"
  return require "sim.save.restore"(definition, save):sim()
end

proxy.publish(methods)

---@param t table
---@return table
local function shallow_copy(t)
  local copy = {}
  for key, value in pairs(t) do
    copy[key] = value
  end
  return copy
end

---Works out the rule's locals, and all else that a script can change through the rule. That is state
---of any other rule that holds this one.
---@param definition Definition
---@param object moongrid.Rule
---@param is_isolated boolean
local function find_state(definition, object, is_isolated)
  local own, fields =
    locals.new(definition, is_isolated, not is_isolated and definition.isolated_locals or nil),
    definition.fields
  definition.locals, definition.identity = own, nil
  programs.forget(definition)
  if is_isolated then definition.isolated_locals = own end
  definition.shown_vars = copies.detach(shallow_copy(fields.vars), own.uncopied)
  local exposed = { not own.is_constant and definition.roots or nil }
  for _, t in next, { definition.shown_vars, fields.colours, fields.symbols } do
    if type(t) == "table" and copies.holds_objects(t) then exposed[#exposed + 1] = t end
  end
  proxy.set_state(object, not exposed[1] or exposed)
end

---Tables are handed out as copies, so that nobody changes a rule once it has been checked.
---@param definition Definition
---@return moongrid.Rule
local function new_object(definition)
  return proxy.new({
    __index = function(object, key)
      if key == "moves" and definition.fields.moves then
        definition.shown_moves = definition.shown_moves
          or require("sim.moves_as_list").new(definition, object)
        return definition.shown_moves
      end
      local value = methods[key]
        or key == "vars" and definition.shown_vars
        or definition.fields[key]
      return type(value) == "table" and shallow_copy(value) or value
    end,
    __newindex = function()
      errors.fail "a rule is read-only; make a variant with moongrid.rule { extends = rule, ... }"
    end,
    __tostring = function() return "the rule " .. definition.name end,
  }, "rule", true, definition)
end

---@param base any
---@return Definition
local function find_base(base)
  if type(base) == "string" then base = loader.load(base) end
  local found = proxy.inner(base, "rule")
    or errors.fail "'extends' must be a rule, a rule's name or a path"
  -- This is made on first use, which would stop a hook that is being recorded.
  local _ = base.moves
  return found
end

---Until a file has returned it, a rule shares its locals with the code around it. Only those that it
---has from a base that was loaded from a file start afresh for each sim.
---@param declared moongrid.RuleDefinition
---@param get_base fun(given: any): Definition
---@param file? string
---@return moongrid.Rule
local function build(declared, get_base, file)
  local base ---@type Definition?
  local definition = definitions.new(declared, function(given)
    base = get_base(given)
    return base
  end, file)
  local object = new_object(definition)
  definition.isolated_locals = base and base.isolated_locals
  find_state(definition, object, false)
  function definition.isolate() find_state(definition, object, true) end
  if base and base.reload then
    function definition.reload()
      local fresh = proxy.inner(build(declared, base.reload, file), "rule")
      fresh.name = definition.name
      return fresh
    end
  end
  return object
end

---@param declared moongrid.RuleDefinition
---@return moongrid.Rule
function rule.new(declared) return build(declared, find_base, loader.current_file()) end

return rule
