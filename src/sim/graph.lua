-- Snapshots of everything that some Lua values can reach: tables, upvalues and grids.
local core = require "core"
local proxy = require "script.sandbox.proxy"

local graph = {}

local getupvalue, metatable_of = debug.getupvalue, debug.getmetatable
local identical, indistinguishable, intact = core.identical, core.indistinguishable, core.intact

---One object as it was.
---@class graph.Node
---@field label string how a message names it
---@field slots? table a table's fields, or a function's upvalues by number
---@field count? integer of slots
---@field metatable? table
---@field grid? moongrid.Grid

---@class graph.Snapshot
---@field roots table
---@field nodes table<any, graph.Node>
---@field size integer the slots in all nodes
---@field opaque? string names something reachable whose state cannot be seen

local OBJECT_TYPES = { table = true, ["function"] = true, userdata = true, thread = true }

---@param f function
---@param index? integer
---@return integer?, any
local function next_upvalue(f, index)
  index = (index or 0) + 1
  local name, value = getupvalue(f, index)
  if name then return index, value end
end

---@param object any
---@return function
local function walker(object) return type(object) == "function" and next_upvalue or next end

---A label is the way in: an upvalue, or a field of one of the roots.
---@param snapshot graph.Snapshot
---@param parent any
---@param key any
---@return string
local function label_of(snapshot, parent, key)
  if type(parent) == "function" then return "the local '" .. getupvalue(parent, key) .. "'" end
  if parent == snapshot.roots then return tostring(key) end
  local label = snapshot.nodes[parent].label
  return label == "sim.vars" and type(key) == "string" and label .. "." .. key or label
end

---@param value any
---@return string? what nil if it can be seen into
local function opacity(value)
  if type(value) == "thread" then return "a coroutine" end
  if type(value) == "userdata" then return "an object from outside" end
  if type(value) == "function" and debug.getinfo(value, "S").what == "C" then
    return "an iterator, a coroutine or a function from outside"
  end
end

---Also keeps every grid that it meets from being taken back at the end of the step.
---@param roots table<string, any> by label
---@param ... table<any, any> sets of objects to stop at, which then count by identity alone
---@return graph.Snapshot
function graph.capture(roots, ...)
  local stop_at, also_stop_at = ...
  local nodes, pending = { [roots] = { label = "" } }, { roots }
  local snapshot = { roots = roots, nodes = nodes, size = 0 }

  local function visit(value, parent, key)
    if not OBJECT_TYPES[type(value)] or nodes[value] or proxy.stateless[value] then return end
    if stop_at and stop_at[value] or also_stop_at and also_stop_at[value] then return end
    local state = type(value) == "table" and proxy.state(value)
    if state == true then return end
    if type(state) == "table" then return visit(state, parent, key) end
    local label = label_of(snapshot, parent, key)
    if core.kind(value) then
      nodes[value] = { label = label, grid = value:copy() }
      core.keep(value)
      core.keep(nodes[value].grid)
    elseif state or opacity(value) then
      snapshot.opaque = label .. " holds " .. (state or opacity(value))
    else
      nodes[value], pending[#pending + 1] = { label = label }, value
    end
  end

  for _, object in ipairs(pending) do
    local node, slots, count = nodes[object], {}, 0
    for key, value in walker(object), object do
      slots[key], count = value, count + 1
      visit(key, object, key)
      visit(value, object, key)
    end
    node.slots, node.count, snapshot.size = slots, count, snapshot.size + count
    if type(object) == "table" then
      node.metatable = metatable_of(object)
      visit(node.metatable, object, false)
    end
  end
  return snapshot
end

---Gives the key of a slot that fails `same`, false for a change of shape, or nil.
---@param node graph.Node
---@param object any
---@param same fun(old: any, new: any): boolean
---@return any
local function changed_slot(node, object, same)
  local slots, count = assert(node.slots), 0
  for key, value in walker(object), object do
    if not same(slots[key], value) then return key end
    count = count + 1
  end
  if
    count ~= node.count
    or type(object) == "table" and not same(node.metatable, metatable_of(object))
  then
    return false
  end
end

---Whether every object is exactly as it was, and so holds nothing that is newer than the snapshot.
---@param snapshot graph.Snapshot
---@return boolean
function graph.intact(snapshot)
  for object, node in next, snapshot.nodes do
    if node.grid then
      if not identical(node.grid, object) then return false end
    elseif not intact(object, node.slots, node.count, node.metatable) then
      return false
    end
  end
  return true
end

---Names something that a script could tell apart between the snapshot and `roots` as they are now.
---A table or a grid may have been replaced by a like one, as long as the same objects are shared.
---@param snapshot graph.Snapshot
---@param roots table
---@return string?
function graph.difference(snapshot, roots)
  local nodes, now, taken, pending = snapshot.nodes, {}, {}, {}

  local function same(old, new)
    local node = nodes[old]
    if not node then return indistinguishable(old, new) end
    if now[old] ~= nil or taken[new] then return rawequal(now[old], new) end
    if type(old) ~= type(new) or type(old) == "function" and old ~= new then return false end
    now[old], taken[new] = new, true
    if node.grid then return core.kind(new) ~= nil and identical(node.grid, new) end
    pending[#pending + 1] = old
    return not proxy.state(new)
  end

  same(snapshot.roots, roots)
  for _, old in ipairs(pending) do
    local key = changed_slot(nodes[old], now[old], same)
    if key ~= nil then return label_of(snapshot, old, key or type(old) == "function" and 1) end
    for slot in next, nodes[old].slots do
      if nodes[slot] and not same(slot, slot) then return nodes[old].label end
    end
  end
  -- What is left lies behind a sealed object, so it cannot have been replaced.
  for object, node in next, nodes do
    local unreached = now[object] == nil
    if unreached and node.grid and not identical(node.grid, object) then return node.label end
    if unreached and node.slots and not intact(object, node.slots, node.count, node.metatable) then
      return node.label
    end
  end
end

---Rebuilds the roots as they were. Functions cannot be copied, and are shared.
---@param snapshot graph.Snapshot
---@param stand_ins? table<any, any> what replaces the objects that the snapshot stopped at
---@return table
function graph.copy(snapshot, stand_ins)
  local copies = setmetatable({}, { __index = stand_ins })
  for object, node in next, snapshot.nodes do
    if type(object) ~= "function" then copies[object] = node.grid and node.grid:copy() or {} end
  end
  for object, copy in next, copies do
    for key, value in next, snapshot.nodes[object].slots or {} do
      copy[copies[key] or key] = copies[value] or value
    end
  end
  for object, copy in next, copies do
    local metatable = snapshot.nodes[object].metatable
    if metatable then debug.setmetatable(copy, copies[metatable] or metatable) end
  end
  return copies[snapshot.roots]
end

return graph
