-- Writes a sim as a save. docs/saving.md specifies the format.
local built_ins = require "sim.save.built_ins"
local core = require "core"
local errors = require "script.runtime.errors"
local identity = require "sim.save.identity"
local names = require "sim.save.names"
local proxy = require "script.runtime.proxy"
local text = require "sim.save.text"

---Objects are numbered as they are met, and written breadth first, so any depth of nesting will do.
---@class SaveWriter
---@field runner Runner
---@field own LocalNames
---@field lines string[]
---@field objects any[] by number
---@field number_of table<any, integer>
---@field found_in table<any, any> for messages: each object's parent, or else a description
---@field found_at table<any, any> its key there
---@field built_in_names? table<any, string>
local Writer = {}
Writer.__index = Writer

---@param object any
---@return string place such as "sim.vars.enemies[2].think"
function Writer:place_of(object)
  local path = ""
  while type(object) ~= "string" do
    local key = self.found_at[object]
    if key ~= nil and not names.is_object(key) then path = names.step(key) .. path end
    object = self.found_in[object]
  end
  return object .. path
end

---@param value any
---@param parent any the object that holds it, or a description of the place
---@param key? any
---@return string
function Writer:word(value, parent, key)
  if not names.is_object(value) then return text.spell(value) end
  if not self.number_of[value] then
    self.objects[#self.objects + 1] = value
    self.number_of[value], self.found_in[value], self.found_at[value] = #self.objects, parent, key
  end
  return "@" .. self.number_of[value]
end

---@param ... string|integer
function Writer:line(...) self.lines[#self.lines + 1] = table.concat({ ... }, " ") end

---@param entries table
---@param parent? any
function Writer:entries(entries, parent)
  local lines = self.lines
  for _, key in ipairs(names.sorted_keys(entries, self.number_of)) do
    local key_word = self:word(key, parent)
    lines[#lines + 1] = " " .. key_word .. " " .. self:word(rawget(entries, key), parent, key)
  end
end

---An empty block is left out.
---@param kind string
---@param entries table
---@param place? string
function Writer:block(kind, entries, place)
  if next(entries) == nil then return end
  self:line(kind)
  self:entries(entries, place)
end

-- ---- Objects ----

---@param object any
---@param first Contents
---@return boolean
local function has_changed(object, first)
  if type(object) == "function" then
    for i = 1, debug.getinfo(object, "u").nups do
      local _, value = debug.getupvalue(object, i)
      if not names.is_same(value, first.entries[i]) then return true end
    end
    return false
  end
  if core.kind(object) then
    return object ~= first.extra or core.wrap_of(object) ~= core.wrap_of(first.extra)
  end
  for key, value in next, object do
    if not names.is_same(value, first.entries[key]) then return true end
  end
  for key in next, first.entries do
    if rawget(object, key) == nil then return true end
  end
  return not rawequal(debug.getmetatable(object), first.extra)
end

---@param object table|moongrid.Grid
function Writer:contents(object)
  local word = self:word(object)
  if core.kind(object) then
    self:line(core.kind(object), word, object:rows(), object:cols(), core.wrap_of(object))
    self:line(" " .. (object + 0):to_text():gsub("\n", "\n "))
  else
    self:line("table", word, rawlen(object), self:word(debug.getmetatable(object), object))
    self:entries(object, object)
  end
end

---@param object any
---@return string?
function Writer:built_in_name(object)
  if not (self.runner.parts[object] or proxy.stateless[object] or proxy.state(object)) then
    return
  end
  if not self.built_in_names then
    local all = built_ins.of(self.runner)
    self.built_in_names = {}
    for _, name in ipairs(errors.names(all)) do
      self.built_in_names[all[name]] = name
    end
  end
  return self.built_in_names[object]
end

---@param object any
function Writer:refuse(object)
  local what = type(object) == "function" and "a function that was made after the rule loaded"
    or proxy.inner(object, "rule") and "a rule that is not one of this rule's locals"
    or "an object from outside the rule"
  if self.runner.rule.locals.initial.parents[object] then
    what = "a local that is found only among a table's keys"
  end
  errors.fail("save: %s holds %s, and that cannot be saved", self:place_of(object), what)
end

---@param object any
function Writer:object(object)
  local is_data = core.kind(object) or type(object) == "table" and not proxy.state(object)
  local is_local = self.runner.rule.locals.initial.parents[object]
  local built_in, name = self:built_in_name(object), self.own.name_of[object]
  if built_in then
    self:line("builtin", self:word(object), text.spell(built_in))
  elseif is_data and not is_local then
    self:contents(object)
  elseif name then
    self:line("local", self:word(object), text.spell(name))
    local first = is_data and self.own.changeable[object]
    if first and has_changed(object, first) then self:contents(object) end
  else
    self:refuse(object)
  end
end

-- ---- Locals ----

function Writer:assigned_locals()
  local lines = {}
  for _, variable in ipairs(self.own.variables) do
    if variable.holder then
      local _, value = debug.getupvalue(variable.holder, variable.number)
      if not names.is_same(value, variable.first) then
        local word = self:word(value, "the local " .. variable.name)
        lines[#lines + 1] = " " .. text.spell(variable.name) .. " " .. word
      end
    end
  end
  if lines[1] then self:line("assigned\n" .. table.concat(lines, "\n")) end
end

---Numbers the local objects that have changed, whether or not anything else refers to them.
function Writer:find_changed_locals()
  local changed = {}
  for object, first in next, self.own.changeable do
    local is_saved_by_upvalue = type(object) == "function" and self.own.name_of[object]
    changed[object] = not is_saved_by_upvalue and has_changed(object, first) or nil
  end
  for _, object in ipairs(names.sorted_keys(changed, self.own.name_of)) do
    local name = self.own.name_of[object]
    self:word(object, name and "the local " .. name or "a table of the rule's")
  end
end

-- ---- The sim ----

---@param runner Runner
local function check_capturable(runner)
  local snapshot, record = runner.state:capture()
  snapshot:discard()
  if record and record.opaque then
    errors.fail("save: %s, and that cannot be saved", record.opaque)
  end
end

---A default that is a number, a string or a boolean is saved too, as a later rule may have another.
---@param runner Runner
---@return table<string, any>
local function params_to_save(runner)
  local params = {}
  for name, value in next, runner.params do
    local is_default = not (runner.overrides and runner.overrides[name] ~= nil)
    if not (is_default and names.is_object(value)) then params[name] = value end
  end
  return params
end

function Writer:state()
  local runner, counters, layers = self.runner, {}, { board = self.runner.board:copy() }
  local progress, counts = core.progress(runner.state)
  for i, name in ipairs(runner.rule.fields.counters) do
    counters[name] = counts[i]
  end
  for name, layer in next, runner.layers do
    layers[name] = layer:copy()
  end
  local options = runner.options
  self:block("options", { seed = runner.seed, skip = options.skip, compile = options.compile })
  self:block("params", params_to_save(runner), "sim.params")
  self:block("progress", progress)
  self:block("counters", counters)
  self:block("layers", layers)
  local rest =
    { outcome = runner:outcome(), vars = runner.vars or nil, moves = runner.moves or nil }
  self:block("sim", rest, "sim")
end

---@param runner Runner
---@return string
return function(runner)
  local _ <close> = runner:enter()
  check_capturable(runner)
  local rule = identity.of(runner.rule)
  local self = setmetatable({ runner = runner, own = rule.names }, Writer)
  self.lines, self.objects, self.number_of, self.found_in, self.found_at = {}, {}, {}, {}, {}
  for _, kind in ipairs { "rule", "symbols", "declared", "locals" } do
    self:block(kind, rule[kind])
  end
  self:state()
  self:assigned_locals()
  self:find_changed_locals()
  for _, object in ipairs(self.objects) do
    self:object(object)
  end
  return text.seal(self.lines)
end
