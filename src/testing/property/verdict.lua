-- Tries a property on one case: runs the rule, calls the user's function, and says what came of it.
local case = require "testing.property.case"
local case_object = require "testing.property.case_object"
local core = require "core"
local errors = require "script.runtime.errors"

local verdict = {}

---What differs between Busted and LuaUnit.
---@class Framework
---@field assertions table<function, true> a call of any of these is an assertion
---@field classify fun(thrown: any): "failure"|"error"|"exit", any the message; "exit" skips or ends the test

---@class PropertyVerdict
---@field status "holds"|"fails"|"refused"|"unchecked"
---@field message? string why it fails, or was refused
---@field way? string of failing; equal for two cases that fail alike
---@field is_idle? boolean the case took no step and made no move

local stock_assert = assert

---Neither framework counts its assertions, so calls are watched until the first. A hook that is set
---already, such as LuaCov's, still gets its events.
---@param framework Framework
---@return { has_asserted: boolean }? watch to be closed; nil under a hook in C, which Lua cannot put back
local function watch_assertions(framework)
  local hook, events, count = debug.gethook()
  if type(hook) == "string" then return nil end
  local watch = { has_asserted = false }
  local function stop() debug.sethook(hook, events, count) end
  debug.sethook(function(event, line)
    local is_call = event == "call" or event == "tail call"
    local called = is_call and debug.getinfo(2, "f").func
    if (framework.assertions[called] or called == stock_assert) and not core.in_hook() then
      watch.has_asserted = true
      stop()
    end
    -- A tail call, so that the other hook finds the running function at the level that it expects.
    if hook and (not is_call or events:find "c") then return hook(event, line) end
  end, "c" .. (events or ""), count)
  return setmetatable(watch, { __close = stop })
end

---@param thrown any
---@param framework Framework
---@return PropertyVerdict
local function of_error(thrown, framework)
  local kind, message = framework.classify(thrown)
  if kind == "exit" or errors.is_fatal(core.error_kind(thrown)) then error(thrown, 0) end
  message = tostring(message)
  return { status = "fails", message = message, way = kind .. (message:match "^[^\n]-:%d+: " or "") }
end

---@param has_asserted boolean
---@param result any
---@param reason any
---@return PropertyVerdict
local function of_result(has_asserted, result, reason)
  if result == false then
    local message = "The property gave false" .. (reason and ": " .. tostring(reason) or ".")
    return { status = "fails", message = message, way = "false" }
  end
  if core.kind(result) == "mask" then
    errors.fail "the property gave a mask, which Lua takes as true; use mask:all(), or == on grids"
  end
  -- Busted's assertions return their arguments, so after one any value may come back.
  if result == true or has_asserted then return { status = "holds" } end
  if result ~= nil then
    errors.fail("the property gave %s; it must give true or false, or assert", errors.show(result))
  end
  return { status = "unchecked" }
end

---A framework's own errors, which it tells by their metatables, are left as they are.
---@param thrown any
---@return any
local function locate(thrown)
  return type(thrown) == "table" and getmetatable(thrown) and thrown or errors.locate(thrown)
end

---@param check function
---@param framework Framework
---@param ... any its arguments
---@return PropertyVerdict
local function of_check(check, framework, ...)
  local watch <close> = watch_assertions(framework)
  local ok, result, reason = xpcall(check, locate, ...)
  if not ok then return of_error(result, framework) end
  return of_result(not watch or watch.has_asserted, result, reason)
end

---@param values CaseValues
---@return moongrid.Sim before
---@return moongrid.Sim after
local function run(values)
  local before, after = errors.quietly(case.start, values), case.run(values)
  -- A random game ends where `moves` fails, so the fault shows only if it is asked again.
  if values.moves and values.definition.fields.moves then
    after:aside(after:sim().moves, after:sim())
  end
  return before:sim(), after:sim()
end

---@param values CaseValues
---@param check function
---@param framework Framework
---@return PropertyVerdict
function verdict.of(values, check, framework)
  local ok, before, after = errors.try(run, values)
  if not ok then
    local problem = before --[[@as Error]]
    if errors.is_fatal(problem.kind) then errors.raise(problem) end
    if problem.kind == "input" then return { status = "refused", message = problem.message } end
    return { status = "fails", message = "The rule fails: " .. problem.message, way = problem.kind }
  end
  local is_idle = after.steps == 0 and after.turns == 0
  core.seed(values.seed) -- so that what the property draws is the same whenever the case is tried
  local found = of_check(check, framework, before, after, case_object.new(values))
  found.is_idle = is_idle
  return found
end

return verdict
