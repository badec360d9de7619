-- Finds the program (compiler.h) for a sim. All sims of a rule that have the same parameters share one.
local core = require "core"
local errors = require "script.runtime.errors"

local programs = {}

local IS_DISABLED = core.is_disabled "compile"
local MOST_KEPT = 32

---Why none of a sim's hooks can be compiled, if that is so.
---@param runner Runner
---@return string?
function programs.obstacle(runner)
  local locals = runner.rule.locals
  if IS_DISABLED or runner.options.compile == false then return "compiling is turned off" end
  if not locals.is_isolated then return "the rule shares its locals with a program" end
  if runner.own_params then return "a parameter is set to a table, a function or a grid" end
  return locals.initial.opaque
end

---@param overrides table<string, any> which are numbers, strings or booleans
---@return string
local function key_of(overrides)
  local names = errors.names(overrides)
  for i, name in ipairs(names) do
    names[i] = string.format("%s=%q", name, overrides[name])
  end
  return table.concat(names, ",")
end

---@param runner Runner
---@return core.Program
function programs.find(runner)
  local rule, compiles = runner.rule, not programs.obstacle(runner)
  ---@type string|boolean
  local key = compiles and (runner.overrides and key_of(runner.overrides) or "")
  local known = rule.programs[key]
  if known then return known end
  if rule.program_count == MOST_KEPT then programs.forget(rule) end
  rule.programs[key] =
    core.program(1 + #rule.layers, rule.locals.initial, compiles, rule.compiler_notes)
  rule.program_count = rule.program_count + 1
  return rule.programs[key]
end

---@param rule Definition
function programs.forget(rule)
  rule.programs, rule.program_count = {}, 0
end

return programs
