-- Deterministic replacements for the library functions whose results can vary from run to run.
local core = require "core"
local errors = require "script.runtime.errors"

local deterministic = {}

local RANKS = { number = 1, string = 2, boolean = 3 }
local OBJECT_RANK = 4

local few_sorted_keys, metatable_of, rawget = core.few_sorted_keys, debug.getmetatable, rawget

local function refuse_unordered()
  errors.fail "keys that are tables, functions or grids have no repeatable order; keep them in a list"
end

---@param a any
---@param b any
---@return boolean
local function key_before(a, b)
  local rank_a, rank_b = RANKS[type(a)] or OBJECT_RANK, RANKS[type(b)] or OBJECT_RANK
  if rank_a ~= rank_b then return rank_a < rank_b end
  if rank_a == RANKS.boolean then return b and not a end
  if rank_a ~= OBJECT_RANK then return a < b end
  if not rawequal(a, b) then refuse_unordered() end
  return false
end

---@param name string
---@param value any
local function check_table(name, value)
  if type(value) ~= "table" then
    errors.fail("%s: expected a table, got %s", name, errors.show(value))
  end
end

---@param t table
---@return any[]
local function sorted_keys(t)
  local keys = {}
  for key in next, t do
    keys[#keys + 1] = key
  end
  table.sort(keys, key_before)
  return keys
end

---Numbers ascending, then strings, then false and true.
---@param t table
---@return function, any, any
function deterministic.pairs(t)
  local metatable = metatable_of(t)
  if metatable and rawget(metatable, "__pairs") then return pairs(t) end
  if type(t) ~= "table" then check_table("pairs", t) end
  local keys, index = few_sorted_keys(t) or sorted_keys(t), 0
  local function step()
    while true do
      index = index + 1
      local key = keys[index]
      if key == nil then return end
      local value = rawget(t, key)
      if value ~= nil then return key, value end
    end
  end
  return step, t, nil
end

---In the order of `pairs`. Each call reads the whole table. Where that order ends, any key will do
---for a caller that only asks whether there is one.
---@param t table
---@param after any
---@return any, any
function deterministic.next(t, after)
  check_table("next", t)
  local found, object, objects = nil, nil, 0
  for key in next, t do
    if after == nil or key_before(after, key) then
      if not RANKS[type(key)] then
        object, objects = key, objects + 1
      elseif found == nil or key_before(key, found) then
        found = key
      end
    end
  end
  if found == nil then
    if objects > 1 and not require("script.sandbox.probes").result_is_only_tested() then
      refuse_unordered()
    end
    found = object
  end
  if found == nil then return nil end
  return found, rawget(t, found)
end

---@param a any
---@param b any
---@return boolean
local function less_than(a, b) return a < b end

---Merges each pair of sorted runs of `width` items.
---@param from any[]
---@param into any[]
---@param count integer
---@param width integer
---@param before fun(a: any, b: any): boolean
local function merge_runs(from, into, count, width, before)
  for start = 1, count, 2 * width do
    local middle, past = math.min(start + width, count + 1), math.min(start + 2 * width, count + 1)
    local left, right = start, middle
    for at = start, past - 1 do
      if left < middle and (right == past or not before(from[right], from[left])) then
        into[at], left = from[left], left + 1
      else
        into[at], right = from[right], right + 1
      end
    end
  end
end

---A stable sort. Lua's own picks its pivots by the clock.
---@param list any[]
---@param before? fun(a: any, b: any): boolean
function deterministic.sort(list, before)
  check_table("sort", list)
  local count, width = #list, 1
  local items, spare = table.move(list, 1, count, 1, {}), {}
  while width < count do
    merge_runs(items, spare, count, width, before or less_than)
    items, spare, width = spare, items, 2 * width
  end
  table.move(items, 1, count, 1, list)
end

---@param value any
---@return boolean
local function shows_address(value)
  if value == nil or RANKS[type(value)] then return false end
  local metatable = debug.getmetatable(value)
  return not (metatable and rawget(metatable, "__tostring"))
end

---@param value any
---@return string
function deterministic.tostring(value)
  return shows_address(value) and type(value) or tostring(value)
end

---@param format string
---@param ... any
---@return string
function deterministic.format(format, ...)
  if type(format) == "string" and string.find(string.gsub(format, "%%%%", ""), "%%[-%d]*p") then
    errors.fail "format: addresses differ from run to run, so %%p is not available"
  end
  local values = table.pack(...)
  for i = 1, values.n do
    if shows_address(values[i]) then values[i] = type(values[i]) end
  end
  return string.format(format, table.unpack(values, 1, values.n))
end

return deterministic
