-- Rules written inside a stock Lua program, whose hooks would otherwise use its globals unseen.
--
-- Their `_ENV` is replaced by a view of the same globals. Outside a hook it changes nothing. Inside
-- one, the standard library is the sandbox's, a write is an error, and reaching any other object is
-- noted, since it may hold state that no snapshot covers.
local core = require "core"
local sandbox = require "script.sandbox.sandbox"
local proxy = require "script.sandbox.proxy"

local stand_ins = {}
for name, stand_in in pairs(sandbox.globals) do
  stand_ins[_G[name]] = stand_in
end

local PLAIN = { ["nil"] = true, boolean = true, number = true, string = true }

---@param globals table
---@return table
local function watched(globals)
  return proxy.new({
    __index = function(_, name)
      local value = globals[name]
      if PLAIN[type(value)] or not core.in_hook() then return value end
      if stand_ins[value] then return stand_ins[value] end
      if proxy.state(value) ~= true then core.note_outside_read() end
      return value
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
local function adopt(f, seen)
  local about = debug.getinfo(f, "Su")
  if seen[f] or about.what == "C" then return end
  seen[f] = true
  for i = 1, about.nups do
    local name, value = debug.getupvalue(f, i)
    if name == "_ENV" and type(value) == "table" and not proxy.state(value) then
      local view = watched(value)
      debug.upvaluejoin(f, i, function() return view end, 1)
    elseif type(value) == "function" and debug.getinfo(value, "S").source == about.source then
      adopt(value, seen)
    end
  end
end

return adopt
