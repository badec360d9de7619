-- Lists and reads the parameters, layers, counters, vars and keys of a rule or a sim, by paths such
-- as "vars.enemies.2.health". Reading runs none of the rule's code, and changes nothing.
local core = require "core"
local errors = require "script.runtime.errors"
local locals = require "sim.state.locals"
local move_text = require "rule.move_text"
local outputs = require "sim.outputs"
local proxy = require "script.runtime.proxy"

local fields = {}

---@alias Owner moongrid.Rule|moongrid.Sim

---@param owner Owner
---@return Definition
---@return Runner? runner nil for a rule
local function open(owner)
  local runner = proxy.inner(owner, "sim")
  return runner and runner:definition() or proxy.inner(owner, "rule"), runner
end

---@type table<string, fun(definition: Definition, runner?: Runner): table>
local GROUPS = {}

function GROUPS.params(definition, runner)
  local params = {}
  for name, value in pairs(runner and runner:sim().params or definition.params) do
    params[name] = value
  end
  return params
end

function GROUPS.vars(definition, runner)
  return runner and (outputs.vars(runner) or {}) or definition.fields.vars
end

function GROUPS.layers(definition, runner)
  local layers = {}
  for _, name in ipairs(definition.layers) do
    layers[name] = runner and runner:named_layers()[name] or core.grid(1, 1)
  end
  return layers
end

function GROUPS.counters(definition, runner)
  local counters = {}
  for _, name in ipairs(definition.fields.counters) do
    counters[name] = runner and runner:counter(name) or 0
  end
  return counters
end

function GROUPS.keys(definition)
  local moves = {}
  for key, move in pairs(definition.keys) do
    moves[key] = move_text.format(move, errors.fail)
  end
  return moves
end

---@param t table
---@param key string
---@return any
local function entry(t, key)
  local value = rawget(t, key)
  if value == nil and key:find "^%-?%d+$" then return rawget(t, tonumber(key)) end
  return value
end

---A key may have dots in it, so the longest one that the table has is taken.
---@param t any
---@param path string
---@return any
local function follow(t, path)
  if type(t) ~= "table" then return nil end
  for past = #path + 1, 1, -1 do
    local value
    if past > #path or path:sub(past, past) == "." then value = entry(t, path:sub(1, past - 1)) end
    if value ~= nil and past > #path then return value end
    if value ~= nil then return follow(value, path:sub(past + 1)) end
  end
end

---A value may be one of the rule's locals, so those get the sim's contents, or else their first.
---@param owner Owner
---@param path string
---@param use fun(value: any): any
---@return any
local function with_value(owner, path, use)
  local definition, runner = open(owner)
  local _ <close> = locals.enter(definition.locals, runner or {})
  local name, rest = path:match "^([^.]*)%.(.*)$"
  errors.check_name(name or path, GROUPS, "start of a path", errors.refuse)
  local group = GROUPS[name or path](definition, runner)
  if not name then return use(group) end
  local value = follow(group, rest)
  if value == nil and name ~= "vars" then
    errors.check_name(rest:match "^[^.]*", group, "name in " .. name, errors.refuse)
  end
  return use(value)
end

---@param t table
---@return string[]
local function keys_of(t)
  local keys = {}
  for key in next, t do
    keys[#keys + 1] = math.type(key) == "integer" and key or nil
  end
  table.sort(keys)
  for i, key in ipairs(keys) do
    keys[i] = tostring(key)
  end
  local names = errors.names(t)
  return table.move(names, 1, #names, #keys + 1, keys)
end

---@param owner Owner
---@param path string
---@return string[]
function fields.list(owner, path)
  if path == "layers" or path == "counters" then return open(owner).fields[path] end
  return with_value(owner, path, function(value)
    if type(value) == "table" then return keys_of(value) end
    errors.refuse("%s is %s, and not a table", path, errors.show(value))
  end)
end

local PLAIN = { boolean = true, number = true, string = true }

---@param value any
---@return table field as mg_field is
local function describe(value)
  local kind = math.type(value) or type(value)
  local is_known = PLAIN[type(value)] or value == nil or kind == "table" and not proxy.state(value)
  return {
    type = core.kind(value) and "grid" or is_known and kind or "other",
    integer = value == true and 1 or math.type(value) and math.tointeger(value) or 0,
    number = math.type(value) and value or 0,
    text = PLAIN[type(value)] and tostring(value) or "",
  }
end

---@param owner Owner
---@param path string
---@return table field
function fields.read(owner, path) return with_value(owner, path, describe) end

---@param owner Owner
---@param path string
---@return moongrid.Grid
function fields.read_grid(owner, path)
  return with_value(owner, path, function(value)
    if core.kind(value) then return value:copy() end
    errors.refuse("%s is %s, and not a grid", path, errors.show(value))
  end)
end

return fields
