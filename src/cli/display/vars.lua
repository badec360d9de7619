-- A sim's vars as data for `escape.json`. What JSON cannot hold becomes a string in brackets, such as
-- "(function)". No metamethod is called, so no code of the rule runs.
local core = require "core"
local errors = require "script.runtime.errors"
local outputs = require "sim.outputs"
local proxy = require "script.runtime.proxy"

local vars = {}

-- Common readers of JSON refuse to nest much deeper than 100.
local DEEPEST = 64

---@class VarsWalk
---@field largest number the most cells of a grid, or entries of a table, that are spelt out
---@field paths table<table, string> where each table that holds tables was first met

---@param value any
---@return string|number|boolean
local function scalar(value)
  if value ~= value then return "(nan)" end
  if value == math.huge or value == -math.huge then return "(" .. value .. ")" end
  local kind = type(value)
  if kind == "string" or kind == "number" or kind == "boolean" then return value end
  return "(" .. (proxy.state(value) and getmetatable(value) or core.kind(value) or kind) .. ")"
end

---In an order that does not depend on addresses. A key that is not a string is named as in "[5]".
---@param t table
---@return { name: string, value: any }[]
local function sorted_entries(t)
  local entries = {}
  for key, value in next, t do
    local name = type(key) == "string" and key or "[" .. tostring(scalar(key)) .. "]"
    entries[#entries + 1] = { name = name, value = value }
  end
  table.sort(entries, function(a, b)
    if a.name ~= b.name then return a.name < b.name end
    return tostring(scalar(a.value)) < tostring(scalar(b.value))
  end)
  return entries
end

---@type fun(walk: VarsWalk, value: any, path: string, depth: integer): any
local convert

---Keys that have the same name, as all tables do, are numbered.
---@param walk VarsWalk
---@param t table
---@param path string
---@param depth integer
---@return table<string, any>
local function as_object(walk, t, path, depth)
  local object, uses = {}, {}
  for _, entry in ipairs(sorted_entries(t)) do
    uses[entry.name] = (uses[entry.name] or 0) + 1
    local name = uses[entry.name] > 1 and entry.name .. " " .. uses[entry.name] or entry.name
    object[name] = convert(walk, entry.value, path .. "." .. name, depth + 1)
  end
  return object
end

---A table that holds tables is spelt out only once, which ends cycles and bounds the size.
---@param walk VarsWalk
---@param t table
---@param path string
---@param depth integer
---@return any
local function convert_table(walk, t, path, depth)
  if walk.paths[t] then return "(same as " .. walk.paths[t] .. ")" end
  local count = 0
  for _, value in next, t do
    count = count + 1
    if type(value) == "table" then walk.paths[t] = path end
  end
  if count > walk.largest or depth > DEEPEST then return "(table of " .. count .. ")" end
  if not errors.is_list(t) then return as_object(walk, t, path, depth) end
  local list = {}
  for i = 1, count do
    list[i] = convert(walk, rawget(t, i), path .. "[" .. i .. "]", depth + 1)
  end
  return list
end

function convert(walk, value, path, depth)
  if core.kind(value) then
    local rows, cols = value:size()
    if rows * cols <= walk.largest then return (value + 0):to_table() end
    return string.format("(%s of %dx%d)", core.kind(value), rows, cols)
  end
  if type(value) ~= "table" or proxy.state(value) then return scalar(value) end
  return convert_table(walk, value, path, depth)
end

---@param runner Runner
---@param largest? integer a grid or a table with more cells or entries is given by its size alone
---@return table<string, any>? data nil if the vars are empty
function vars.data(runner, largest)
  local root = outputs.vars(runner)
  if not root or next(root) == nil then return nil end
  local _ <close> = runner:enter() -- the vars may hold some of the rule's locals
  return as_object({ largest = largest or math.huge, paths = { [root] = "vars" } }, root, "vars", 1)
end

return vars
