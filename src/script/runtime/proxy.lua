-- Scripts hold the engine's objects through proxies: empty tables whose metatables no script can
-- reach or change. src/sim/state cannot look inside one, so each declares the state behind it.
local core = require "core"
local errors = require "script.runtime.errors"

local proxy = {}

local STATE, INNER = core.proxy_state_key, {}

---The functions that keep no state and store none of their arguments.
---@type table<function, true>
proxy.stateless = core.stateless

---@param metatable table
---@param kind string what `getmetatable` gives
---@param state true|string|table true if it has no state; a string that describes state which
---cannot be captured; or a table from which all its state can be reached
---@param inner any the object behind the proxy, which `proxy.inner` gives
---@return any
function proxy.new(metatable, kind, state, inner)
  metatable.__metatable, metatable[STATE], metatable[INNER] = kind, state, inner
  return setmetatable({}, metatable)
end

---@param value any
---@return true|string|table|nil state nil unless the value is a proxy
function proxy.state(value)
  local metatable = debug.getmetatable(value)
  return metatable and rawget(metatable, STATE)
end

---@param object any
---@param state true|string|table
function proxy.set_state(object, state) debug.getmetatable(object)[STATE] = state end

---@param value any
---@param kind string
---@return any inner nil unless the value is a proxy of that kind
function proxy.inner(value, kind)
  return getmetatable(value) == kind and rawget(debug.getmetatable(value), INNER) or nil
end

---A `__pairs` that lists the string keys of `contents` in order.
---@param contents table
---@return function
function proxy.lister(contents)
  return function(object)
    local names, index = errors.names(contents), 0
    return function()
      index = index + 1
      if names[index] then return names[index], object[names[index]] end
    end
  end
end

---Marks a table's functions as stateless, for scripts to call. Each Lua function is wrapped in a C
---one, so that a script's tail call does not lose the line that an error should name.
---@generic T: table
---@param functions T
---@return T
function proxy.publish(functions)
  for name, member in next, functions do
    if type(member) == "function" then
      functions[name] = debug.getinfo(member, "S").what == "C" and member or core.anchored(member)
      proxy.stateless[functions[name]] = true
    end
  end
  return functions
end

---A read-only view of a library, whose functions are stateless.
---@param name string
---@param contents table
---@param is_absent? fun(key: any): boolean whether a name that it lacks is nil, and not an error
---@return any
function proxy.library(name, contents, is_absent)
  proxy.publish(contents)
  setmetatable(contents, {
    __index = function(_, key)
      if is_absent and is_absent(key) then return nil end
      errors.fail("%s", errors.unknown("name in " .. name, key, errors.names(contents)))
    end,
  })
  return proxy.new({
    __index = contents,
    __pairs = proxy.lister(contents),
    __newindex = function(_, key, value)
      -- As in `table.unpack = table.unpack or unpack`, which changes nothing.
      if rawequal(rawget(contents, key), value) then return end
      errors.fail("%s is read-only; keep state in sim.vars", name)
    end,
  }, "library", true)
end

return proxy
