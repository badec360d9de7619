-- A sim's vars and parameters, and the views through which its state sees its Lua objects.
local copies = require "sim.state.copies"
local core = require "core"
local locals = require "sim.state.locals"

local values = {}

local NONE = {}

---Tells the state which Lua objects are part of it.
---@param runner Runner
---@param vars? table
---@param own_params? table
function values.track(runner, vars, own_params)
  runner.vars, runner.own_params, runner.fields.vars = vars or false, own_params, nil
  local own, parts = runner.rule.locals, runner.parts
  if own.is_constant and not vars then return runner.state:track() end
  local view = { root = { ["sim.vars"] = vars, params = own_params }, parts = parts }
  if own.is_constant then
    view.stop_at = own.initial
  else
    view.root["sim.params"], view.locals = runner.rule.roots, own.initial
    runner.locals_record = runner.locals_record
      or { view = { root = own.root, parts = parts, locals = own.initial } }
  end
  local watched = own_params and { vars, own_params } or vars
  local vars_view = { root = watched, parts = parts, stop_at = own.initial }
  -- Vars that a step uses for the first time must have a record from before it fills them.
  local vars_record = vars
    and (next(vars) == nil and core.capture(vars_view) or { view = vars_view })
  runner.state:track(view, vars_record, runner.locals_record)
end

---@param runner Runner
function values.apply_params(runner)
  local own = runner.own_params or NONE
  for name, default in next, runner.rule.params do
    local value = own[name] or (runner.overrides or NONE)[name]
    if value == nil then value = default end
    runner.params[name] = value
  end
end

---@param into table
---@param ... table?
---@return table into
local function merge(into, ...)
  for i = 1, select("#", ...) do
    for key, value in pairs(select(i, ...) or NONE) do
      into[key] = value
    end
  end
  return into
end

---Gives the case its own copies of the vars, and of any parameter that could be changed.
---@param runner Runner
---@param case CaseExtras
function values.take(runner, case)
  local overrides, own = merge({}, case.params, runner.options.params), nil
  for name, value in next, overrides do
    if type(value) == "table" or type(value) == "function" or type(value) == "userdata" then
      own = own or {}
      own[name] = value
    end
  end
  local vars, uncopied = merge({}, runner.rule.fields.vars, case.vars), runner.rule.locals.uncopied
  if own or next(vars) ~= nil then
    values.track(runner, copies.detach(vars, uncopied), own and copies.detach(own, uncopied))
  end
  runner.overrides = next(overrides) ~= nil and overrides
  runner.needs_values = own ~= nil or case.params ~= nil or next(runner.rule.fields.vars) ~= nil
  values.apply_params(runner)
end

---What `sim.vars` gives. It is kept in the sim's fields for as long as it stays right.
---@param runner Runner
---@return table
function values.read_vars(runner)
  core.stop_recording "uses sim.vars"
  local vars = runner.vars or {}
  if not runner.vars then values.track(runner, vars) end
  if not runner.locals or locals.can_read(runner.locals, runner, vars, runner.parts) then
    runner.fields.vars = vars
  end
  return vars
end

return values
