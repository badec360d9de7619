-- Rules written inside a stock Lua program, whose hooks would otherwise use its globals unseen.
--
-- Their `_ENV` is replaced by a view of the same globals. Outside a hook it changes nothing. Inside
-- one, the standard library is the sandbox's, a write is an error, and reaching any other object is
-- noted, since it may hold state that no snapshot covers.
--
-- Helpers that a hook reaches through a table, a global or another file are the program's as much as
-- the rule's. They keep its library, but for `math.random`, which in a hook is the sim's generator.
local core = require "core"
local proxy = require "script.runtime.proxy"
local sandbox = require "script.sandbox.sandbox"

local host_globals = {}

local stand_ins = {}
for name, stand_in in pairs(sandbox.globals) do
  stand_ins[_G[name]] = stand_in
end

local PLAIN = { ["nil"] = true, boolean = true, number = true, string = true }

-- ---- math.random ----

local stock_random = math.random

local random = core.anchored(
  function(...) return (core.in_hook() and core.random or stock_random)(...) end
)
proxy.stateless[random] = true

---@param t table
---@param replacements table<any, any> of its values, while a hook runs
---@param what string
---@return table
local function view_of(t, replacements, what)
  return proxy.new({
    __index = function(_, name)
      local value = t[name]
      return core.in_hook() and replacements[value] or value
    end,
    __newindex = t,
    __pairs = function() return pairs(t) end,
  }, "view", what)
end

---@type table<any, any>
local SEEDED = { [stock_random] = random }
SEEDED[math] = view_of(math, SEEDED, "the program's math library")

---Gives a function an upvalue of its own, so that the rest of the program keeps the old value.
---@param f function
---@param number integer
---@param value any
local function replace_upvalue(f, number, value)
  debug.upvaluejoin(f, number, function() return value end, 1)
end

---A function that uses a global has the name among its constants. Any other is left as it is.
---@param f function
---@return boolean
local function names_math(f) return string.dump(f, true):find("math", 1, true) ~= nil end

---@type table<any, true>
local seeded = setmetatable({}, { __mode = "k" })

---@param f function
---@param pending any[] receives what it holds
local function seed_function(f, pending)
  for i = 1, debug.getinfo(f, "u").nups do
    local name, value = debug.getupvalue(f, i)
    if SEEDED[value] then
      replace_upvalue(f, i, SEEDED[value])
    elseif name ~= "_ENV" then
      pending[#pending + 1] = value
    elseif type(value) == "table" and not proxy.state(value) and names_math(f) then
      replace_upvalue(f, i, view_of(value, SEEDED, "the globals of the program"))
    end
  end
end

---@param t table
---@param pending any[] receives what it holds
local function seed_table(t, pending)
  for key, item in next, t do
    if rawequal(item, stock_random) then rawset(t, key, random) end
    if not PLAIN[type(item)] then pending[#pending + 1] = item end
  end
  pending[#pending + 1] = debug.getmetatable(t)
end

---Makes every function that a value reaches draw from the sim's generator.
---@param root any
local function seed_helpers(root)
  local pending = { root }
  while pending[1] ~= nil do
    local value = table.remove(pending)
    if not (PLAIN[type(value)] or seeded[value] or stand_ins[value] or proxy.state(value)) then
      seeded[value] = true
      if type(value) == "table" and rawget(value, "_G") == nil then seed_table(value, pending) end
      if type(value) == "function" and debug.getinfo(value, "S").what ~= "C" then
        seed_function(value, pending)
      end
    end
  end
end

-- ---- The hooks' own globals ----

---@param globals table
---@return table
local function watched(globals)
  return proxy.new({
    __index = function(_, name)
      local value = globals[name]
      if PLAIN[type(value)] or not core.in_hook() then return value end
      if stand_ins[value] then return stand_ins[value] end
      if proxy.state(value) ~= true then core.note_outside_read() end
      if not seeded[value] then seed_helpers(value) end
      return SEEDED[value] or value
    end,
    __newindex = function(_, name, value)
      if core.in_hook() then sandbox.refuse_write(name) end
      globals[name] = value
    end,
  }, "globals", true)
end

---Watches the globals of `f`, and of the functions of the same file that it holds in upvalues.
---@param f function
---@param seen table<function, true>
local function watch_globals(f, seen)
  local about = debug.getinfo(f, "Su")
  if seen[f] or about.what == "C" then return end
  seen[f] = true
  for i = 1, about.nups do
    local name, value = debug.getupvalue(f, i)
    if name == "_ENV" and type(value) == "table" and not proxy.state(value) then
      replace_upvalue(f, i, watched(value))
    elseif type(value) == "function" and debug.getinfo(value, "S").source == about.source then
      watch_globals(value, seen)
    end
  end
end

---@param roots table a rule's hooks and parameters
function host_globals.adopt(roots)
  for _, root in pairs(roots) do
    if type(root) == "function" then watch_globals(root, {}) end
  end
  seed_helpers(roots)
end

return host_globals
