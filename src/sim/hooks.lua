-- Calling a rule's hooks for one of its sims, and saying where an error in one happened.
local core = require "core"
local cycles = require "sim.cycles"
local errors = require "script.runtime.errors"
local locals = require "sim.state.locals"
local metatables = require "script.sandbox.metatables"

local hooks = {}

local locate = errors.locate

---Puts this sim's contents in the rule's locals, until what this gives is closed.
---@param runner Runner
---@return table|false|nil
function hooks.enter(runner) return runner.locals and locals.enter(runner.locals, runner) end

---Raises what a hook threw, saying where and when.
---@param runner Runner
---@param hook string
---@param message string
function hooks.raise(runner, hook, message)
  local kind = core.error_kind(message)
  if kind == "input" then error(message, 0) end
  local defined = runner.rule.fields[hook] or runner.rule.fields.outputs[hook]
  local about = type(defined) == "function" and debug.getinfo(defined, "S")
  local file = about and about.source:match "^@(.*)"
  local place = about and file and file .. ":" .. about.linedefined or runner.rule.name
  local when = hook == "step" and "step " .. runner.state:clock()
    or hook == "move" and "move " .. runner.state:turns()
    or hook
  -- A clone that never settles is a fault of the hook that ran it.
  if kind == "endless" then kind = "rule" end
  core.raise(kind, string.format("%s (in %s)", errors.located(message, place), when))
end

---@param runner Runner
local function refuse_weak_tables(runner)
  local problem = metatables.problem()
  if problem then core.raise("rule", runner.rule.name .. ": " .. problem) end
end

---@param runner Runner
---@param hook? string
---@param ok boolean
---@param ... any
---@return any ...
local function results(runner, hook, ok, ...)
  refuse_weak_tables(runner)
  if ok then return ... end
  return hook and hooks.raise(runner, hook, (...)) or error((...), 0)
end

---Calls a function as one of the sim's hooks: with its locals, and its generator in force.
---@param runner Runner
---@param hook? string what its errors are said to be in
---@param body function
---@param ... any
---@return any ...
function hooks.call(runner, hook, body, ...)
  local _ <close> = runner.locals and runner:enter()
  return results(runner, hook, runner.state:call(locate, body, ...))
end

---Takes what a task of the stepper gives, and gives its results or raises its failure.
---@param runner Runner
---@param ok boolean
---@param ... any
---@return any ...
function hooks.results_of_task(runner, ok, ...)
  refuse_weak_tables(runner)
  if ok then return ... end
  local message, hook = ...
  if message == nil then cycles.refuse_endless(runner) end
  return results(runner, hook, false, message)
end

return hooks
