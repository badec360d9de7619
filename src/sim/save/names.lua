-- Names for a rule's locals, by which a save refers to them in any process.
--
-- A variable is an upvalue, a parameter's default or a declared var. An upvalue has its name in the
-- source, so that moving code between functions changes nothing; only where two share a name is the
-- way to it added, as in "<rule>.step/next_id/count". An object is named by the shortest path from a
-- variable, as in "SHAPES[2].cells". Paths follow what the objects held when the rule was loaded.
local bytecode = require "script.sandbox.bytecode"
local core = require "core"
local errors = require "script.runtime.errors"
local proxy = require "script.runtime.proxy"
local text = require "sim.save.text"

local names = {}

---@class Variable
---@field name string
---@field first any its value when the rule was loaded
---@field holder? function of an upvalue: one that has it, and that assigns to it if any does
---@field number? integer of the upvalue in its holder
---@field is_assigned? boolean by some function
---@field is_declared_var? boolean

---What a table or a grid held when the rule was loaded.
---@class Contents
---@field entries table a function's are its upvalues, by number
---@field extra? table|moongrid.Grid a table's metatable, or a copy of a grid

---@class LocalNames: names.Walk
---@field variables Variable[]
---@field variable_named table<string, Variable>
---@field object_named table<string, any>
---@field changeable table<any, Contents> the objects that the rule can change

local LONGEST_PATH = 200

local IS_OBJECT = { table = true, userdata = true, ["function"] = true, thread = true }

---@param value any
---@return boolean
function names.is_object(value) return IS_OBJECT[type(value)] or false end

---Tells 1 from 1.0 and 0.0 from -0.0, and takes a NaN to be itself.
---@param a any
---@param b any
---@return boolean
function names.is_same(a, b)
  if math.type(a) == "float" or math.type(b) == "float" then
    return math.type(a) == math.type(b) and text.spell(a) == text.spell(b)
  end
  return rawequal(a, b)
end

-- ---- Entries in order ----

local RANKS = { number = 1, string = 2, boolean = 3 }

---@param t table
---@param order_of table<any, string|integer> sorts the keys that are objects; those it lacks come last
---@return any[]
function names.sorted_keys(t, order_of)
  local keys, count = {}, 0
  for key in next, t do
    count = count + 1
    keys[count] = key
  end
  local in_order = 0
  while keys[in_order + 1] == in_order + 1 do
    in_order = in_order + 1
  end
  if in_order == count then return keys end
  table.sort(keys, function(a, b)
    local rank = RANKS[type(a)] or order_of[a] and 4 or 5
    local other_rank = RANKS[type(b)] or order_of[b] and 4 or 5
    if rank ~= other_rank or rank == 5 then return rank < other_rank end
    if rank == 4 then return order_of[a] < order_of[b] end
    if rank == RANKS.boolean then return b and not a end
    return a < b
  end)
  return keys
end

---@param key boolean|number|string
---@return string step such as ".cells" or "[2]"
function names.step(key)
  local word = text.spell(key)
  return word == key and "." .. word or "[" .. word .. "]"
end

-- ---- What the locals held at first ----

---@param record core.Record laid out as sim/state/objects.h says
---@return table<any, Contents>
local function contents_of(record)
  local all, slots, at = {}, record.slots, 1
  for _, object in ipairs(record.objects) do
    local entries = {}
    for slot = at + 2, at + 2 * slots[at], 2 do
      entries[slots[slot]] = slots[slot + 1]
    end
    all[object] = { entries = entries, extra = slots[at + 1] or nil }
    at = at + 2 + 2 * slots[at]
  end
  return all
end

local HOOKS = { "step", "move", "moves", "setup", "read", "view", "answer", "generate", "outputs" }

---What scripts can get from another rule that they hold.
---@param definition Definition
---@return table
local function fields_of_held(definition)
  local fields = { params = definition.params, vars = definition.shown_vars }
  for _, hook in ipairs(HOOKS) do
    fields[hook] = definition.fields[hook]
  end
  return fields
end

---@param self LocalNames
---@param object table|moongrid.Grid
---@return Contents
function names.first_contents(self, object)
  if self.changeable[object] then return self.changeable[object] end
  if core.kind(object) then return { entries = {}, extra = object } end
  local held = proxy.inner(object, "rule")
  if held then return { entries = fields_of_held(held) } end
  if type(object) ~= "table" or proxy.state(object) then return { entries = {} } end
  return { entries = object, extra = debug.getmetatable(object) }
end

-- ---- Walking ----

---@class names.Walk
---@field objects any[] breadth first, in a repeatable order
---@field name_of table<any, string>
---@field variable_of table<any, Variable> the one that each object is named from
---@field waiting table[] tables with keys that had no name when they were looked into
---@field done integer how many of the objects have been looked into

---@return names.Walk
local function new_walk()
  return { objects = {}, name_of = {}, variable_of = {}, waiting = {}, done = 0 }
end

---@param walk names.Walk
---@param value any
---@param path string
---@param variable? Variable
local function reach(walk, value, path, variable)
  if not IS_OBJECT[type(value)] or walk.name_of[value] then return end
  if #path > LONGEST_PATH then path = "<" .. core.checksum(path) .. ">" end
  walk.objects[#walk.objects + 1] = value
  walk.name_of[value], walk.variable_of[value] = path, variable
end

---Keys that are objects have no order, so one that is found nowhere else gets a name only if it is
---the only such key of its table.
---@param walk names.Walk
---@param object any
---@param contents Contents
local function look_into(walk, object, contents)
  local path, variable = walk.name_of[object], walk.variable_of[object]
  local keys = names.sorted_keys(contents.entries, walk.name_of)
  for place, key in ipairs(keys) do
    local value = contents.entries[key]
    if IS_OBJECT[type(key)] then
      if place < #keys and not walk.name_of[key] then
        walk.waiting[#walk.waiting + 1] = object
        break
      end
      reach(walk, key, path .. "<key>", variable)
      reach(walk, value, path .. "[<" .. walk.name_of[key] .. ">]", variable)
    elseif IS_OBJECT[type(value)] then
      reach(walk, value, path .. names.step(key), variable)
    end
  end
  if type(object) == "table" then reach(walk, contents.extra, path .. "<metatable>", variable) end
end

---@param self LocalNames
---@param walk names.Walk
---@param look_into_function? fun(f: function)
local function finish(self, walk, look_into_function)
  while walk.done < #walk.objects do
    walk.done = walk.done + 1
    local object = walk.objects[walk.done]
    if type(object) ~= "function" then
      look_into(walk, object, names.first_contents(self, object))
    elseif look_into_function and names.is_script(object) then
      look_into_function(object)
    end
  end
  local waiting = walk.waiting
  walk.waiting = {}
  for _, t in ipairs(waiting) do
    look_into(walk, t, names.first_contents(self, t))
  end
  if walk.done < #walk.objects then return finish(self, walk, look_into_function) end
end

---@param f function
---@return boolean is_script it was written by a user, and is not the engine's or a C function
function names.is_script(f)
  local about = debug.getinfo(f, "S")
  return about.what ~= "C" and not about.source:find "^=%[moongrid%]"
end

-- ---- Variables ----

---The hooks, the parameters and the declared vars.
---@param definition Definition
---@return Variable[]
local function list_roots(definition)
  local roots, fields = {}, definition.fields
  for _, hook in ipairs(HOOKS) do
    roots[#roots + 1] = fields[hook] and { name = "<rule>." .. hook, first = fields[hook] }
  end
  for _, group in ipairs { "params", "vars" } do
    for _, key in ipairs(names.sorted_keys(fields[group], {})) do
      local value = fields[group][key]
      if IS_OBJECT[type(value)] and not IS_OBJECT[type(key)] then
        local name = "<rule>." .. group .. names.step(key)
        roots[#roots + 1] = { name = name, first = value, is_declared_var = group == "vars" }
      end
    end
  end
  return roots
end

---A record has the first upvalues of each function that assigns to one, and other functions may
---share those.
---@param self LocalNames
---@return table<userdata, Variable> by the upvalue's identity
local function recorded_upvalues(self)
  local found = {}
  for f, contents in next, self.changeable do
    for i = 1, type(f) == "function" and debug.getinfo(f, "u").nups or 0 do
      local id = debug.upvalueid(f, i)
      if not (found[id] and found[id].is_assigned) then
        local is_assigned = bytecode.may_set_upvalue(f, i)
        found[id] =
          { first = contents.entries[i], holder = f, number = i, is_assigned = is_assigned }
      end
    end
  end
  return found
end

---@param self LocalNames
---@param roots Variable[]
---@return table<string, Variable> upvalues by their names
local function find_upvalues(self, roots)
  local walk = new_walk()
  local recorded, seen, by_path, uses = recorded_upvalues(self), {}, {}, {}
  for _, root in ipairs(roots) do
    reach(walk, root.first, root.name)
  end
  finish(self, walk, function(f)
    for i = 1, debug.getinfo(f, "u").nups do
      local id, name, value = debug.upvalueid(f, i), debug.getupvalue(f, i)
      if not seen[id] then
        local variable = recorded[id] or { first = value, holder = f, number = i }
        local path = walk.name_of[f] .. "/" .. (name:find "^[%w_]+$" and name or i)
        seen[id], by_path[path], uses[name] = true, variable, (uses[name] or 0) + 1
        variable.name = name
        reach(walk, variable.first, path)
      end
    end
  end)
  local by_name = {}
  for path, variable in next, by_path do
    if uses[variable.name] > 1 then variable.name = path end
    by_name[variable.name] = variable
  end
  return by_name
end

---@param definition Definition
---@return LocalNames
function names.new(definition)
  local self = new_walk() --[[@as LocalNames]]
  self.changeable, self.variables, self.object_named =
    contents_of(definition.locals.initial), {}, {}
  local roots = list_roots(definition)
  self.variable_named = find_upvalues(self, roots)
  for i, name in ipairs(errors.names(self.variable_named)) do
    self.variables[i] = self.variable_named[name]
    reach(self, self.variables[i].first, name, self.variables[i])
  end
  finish(self, self)
  for _, root in ipairs(roots) do
    self.variables[#self.variables + 1], self.variable_named[root.name] = root, root
    reach(self, root.first, root.name, root)
  end
  finish(self, self)
  for object, name in next, self.name_of do
    self.object_named[name] = object
  end
  return self
end

return names
