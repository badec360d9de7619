-- Keeps `__gc` and `__mode` from scripts, which would see through them when the collector runs.
--
-- Lua heeds `__gc` only if it is there when the metatable is set, but `__mode` whenever it is added,
-- and nothing reports an assignment to a plain table. So the metatables in use are looked at again
-- before the results of a script's code are accepted.
local errors = require "script.runtime.errors"

local metatables = {}

---@type table<table, true>
local in_use = setmetatable({}, { __mode = "k" })

---The sandbox's `setmetatable`.
---@param t table
---@param metatable? table
---@return table
function metatables.set(t, metatable)
  if type(metatable) == "table" then
    if rawget(metatable, "__gc") ~= nil or rawget(metatable, "__mode") ~= nil then
      errors.fail "setmetatable: __gc and __mode are not available to rules"
    end
    in_use[metatable] = true
  end
  return setmetatable(t, metatable)
end

---Gives a message if a script has added `__mode` to a metatable, and takes it out again.
---@return string?
function metatables.problem()
  local problem
  for metatable in next, in_use do
    if rawget(metatable, "__mode") ~= nil then
      rawset(metatable, "__mode", nil)
      problem = "__mode was added to a metatable; weak tables are not available to rules"
    end
  end
  return problem
end

return metatables
