-- Whether a rule can keep state of its own, outside its sims. Most cannot, and are never watched.
local bytecode = require "script.sandbox.bytecode"
local proxy = require "script.sandbox.proxy"

local hidden = {}

local may_keep_state

---A table that code only ever takes fields from, such as a module of helpers, cannot change: no
---register holds it, so it is neither written nor passed on. What it holds must be as harmless.
---@param t table
---@param seen table<function, true>
---@return boolean
local function is_constant(t, seen)
  for _, value in next, t do
    if may_keep_state(value, seen) then return false end
  end
  return debug.getmetatable(t) == nil
end

---Whether some function could change anything that it reaches.
---@param value any
---@param seen table<function, true>
---@return boolean
function may_keep_state(value, seen)
  local kind = type(value)
  if kind == "table" then return proxy.state(value) ~= true end
  if kind ~= "function" then return kind == "userdata" or kind == "thread" end
  if seen[value] or proxy.stateless[value] then return false end
  seen[value] = true
  local facts = bytecode.inspect(value)
  if facts.sets_upvalue then return true end
  for i = 1, debug.getinfo(value, "u").nups do
    local _, held = debug.getupvalue(value, i)
    local only_read = type(held) == "table" and not facts.handles[i] and is_constant(held, seen)
    if not only_read and may_keep_state(held, seen) then return true end
  end
  return false
end

---The first vars are copied for each sim, but the functions among them are shared.
---@param value any
---@param found function[]
---@param seen table<table, true>
---@return function[]
local function functions_in(value, found, seen)
  if type(value) == "function" then found[#found + 1] = value end
  if type(value) ~= "table" or seen[value] or proxy.state(value) then return found end
  seen[value] = true
  for key, item in next, value do
    functions_in(key, found, seen)
    functions_in(item, found, seen)
  end
  return functions_in(debug.getmetatable(value), found, seen)
end

---@param definition Definition
---@param hooks string[]
---@return table<string, any> by label
local function roots_of(definition, hooks)
  local roots = {}
  for _, name in ipairs(hooks) do
    roots["the " .. name .. " hook"] = definition.fields[name]
  end
  for name, output in pairs(definition.fields.outputs) do
    roots["the output '" .. name .. "'"] = output
  end
  for name, value in pairs(definition.params) do
    roots["sim.params." .. name] = value
  end
  for i, f in ipairs(functions_in(definition.fields.vars, {}, {})) do
    roots["function " .. i .. " of the vars"] = f
  end
  return roots
end

---@param definition Definition
---@param hooks string[]
---@param in_program boolean whether code that we did not load shares the hooks' upvalues
---@return table<string, any> roots
---@return graph.Snapshot? pristine nil if they cannot change
function hidden.find(definition, hooks, in_program)
  local roots, seen, stateful = roots_of(definition, hooks), {}, in_program
  for label, root in pairs(roots) do
    if in_program and type(root) == "function" then
      require "script.sandbox.host_globals"(root, {})
    end
    if may_keep_state(root, seen) then
      stateful = true
    elseif type(root) ~= "function" then
      roots[label] = nil
    end
  end
  return roots, stateful and require("sim.graph").capture(roots) or nil
end

return hidden
