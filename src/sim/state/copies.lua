-- Copies of Lua objects. To copy is to capture, make an empty stand-in for each object, and restore
-- into the stand-ins. A rule's locals have none: they keep their identity in every copy.
local core = require "core"

local copies = {}

---@param initial? core.Record of a rule's locals
---@return table<userdata, [function, integer]> cells where each of their upvalues is, by its identity
local function cells_of_locals(initial)
  local cells = {}
  for object in next, initial and initial.parents or {} do
    for i = 1, type(object) == "function" and debug.getinfo(object, "u").nups or 0 do
      cells[debug.upvalueid(object, i)] = { object, i }
    end
  end
  return cells
end

---Closures that shared an upvalue share one as copies too, and the rule's own stay the rule's.
---@param f function
---@param cells table<userdata, [function, integer]>
---@return function
local function copy_closure(f, cells)
  local copy, problem = load(string.dump(f), "", "b")
  if not copy then error(problem, 0) end
  for i = 1, debug.getinfo(f, "u").nups do
    local id = debug.upvalueid(f, i)
    if cells[id] then debug.upvaluejoin(copy, i, cells[id][1], cells[id][2]) end
    cells[id] = cells[id] or { copy, i }
  end
  return copy
end

---Adds a stand-in for each object of a record that has none, and is not one of the locals.
---@param stand_ins table<any, any>
---@param record core.Record
---@param initial? core.Record
---@return table<any, any> stand_ins
function copies.add_stand_ins(stand_ins, record, initial)
  local cells
  for _, object in ipairs(record.objects) do
    if not (stand_ins[object] or initial and initial.parents[object]) then
      if type(object) == "function" then
        cells = cells or cells_of_locals(initial)
        stand_ins[object] = copy_closure(object, cells)
      else
        stand_ins[object] = type(object) == "table" and {} or object:copy()
      end
    end
  end
  return stand_ins
end

---@param t table
---@return boolean
function copies.holds_objects(t)
  for key, value in next, t do
    if type(value) == "table" or type(value) == "userdata" or type(key) == "table" then
      return true
    end
  end
  return false
end

---Replaces the tables and grids in `t`, at any depth, by copies. Functions are not copied.
---@param t table
---@param initial? core.Record of the locals, which are not copied either
---@return table t
function copies.detach(t, initial)
  if not copies.holds_objects(t) then return t end
  local record = core.capture { root = t, stop_at = initial, data_only = true }
  core.restore(record, copies.add_stand_ins({ [t] = t }, record))
  return t
end

---@param value any
---@return any copy of its tables and grids, at any depth
function copies.of(value)
  if core.kind(value) then return value:copy() end
  return type(value) == "table" and copies.detach({ value })[1] or value
end

return copies
