-- Which of a rule's locals its code could change. The rest need never be looked at again, and a rule
-- that has none pays nothing for its locals.
local bytecode = require "script.sandbox.bytecode"
local copies = require "sim.state.copies"
local proxy = require "script.runtime.proxy"

local changeable = {}

---For each table, how many levels down from it the code only reads. One with 0 may be written.
---@param objects any[]
---@param given table[] whose values scripts are given
---@return table<table, integer>
local function find_depths(objects, given)
  local depths, pending = {}, {}
  local function lower(value, depth)
    if type(value) ~= "table" then return end
    if proxy.state(value) then return lower(proxy.state(value), 0) end
    if debug.getmetatable(value) then depth = 0 end
    if depth >= (depths[value] or math.huge) then return end
    depths[value], pending[#pending + 1] = depth, value
  end
  for _, t in ipairs(given) do
    lower(t, 1)
  end
  for _, f in ipairs(objects) do
    for i = 1, type(f) == "function" and debug.getinfo(f, "u").nups or 0 do
      local _, value = debug.getupvalue(f, i)
      local is_plain = type(value) == "table" and not proxy.state(value)
      lower(value, is_plain and bytecode.read_only_depth(f, i) or 0)
    end
  end
  for _, t in ipairs(pending) do
    lower(debug.getmetatable(t), 0)
    for key, value in next, t do
      lower(key, 0)
      lower(value, math.max(depths[t] - 1, 0))
    end
  end
  return depths
end

---@param objects any[] all the locals
---@param ... table whose values scripts are given, such as the parameters
---@return any[]
function changeable.find(objects, ...)
  local depths, found = find_depths(objects, { ... }), {}
  for _, object in ipairs(objects) do
    local may_change = depths[object] == 0
      or type(object) == "userdata"
      or type(object) == "function" and bytecode.may_set_upvalue(object)
    if may_change then found[#found + 1] = object end
  end
  return found
end

---Whether the hooks use their local tables only as `name.field`, for fields that are not tables, and
---assign to no local. Such code cannot tell one of those tables from a copy.
---@param all core.Record of the locals, whose first two objects are the engine's lists of them
---@return boolean
function changeable.only_fields_are_read(all)
  for place = 3, #all.objects do
    local object = all.objects[place]
    local is_plain_table = type(object) == "table"
      and type(all.parents[object]) == "function"
      and not debug.getmetatable(object)
      and not copies.holds_objects(object)
    if
      not (is_plain_table or type(object) == "function" and bytecode.only_reads_fields(object))
    then
      return false
    end
  end
  return not all.opaque
end

return changeable
