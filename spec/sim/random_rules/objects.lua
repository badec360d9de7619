-- Plain walks through Lua objects, for the model.
local moongrid = require "moongrid"

local objects = {}

local NONE = {}
local getmetatable, next, rawget, type = getmetatable, next, rawget, type

local IS_OBJECT = { table = true, ["function"] = true, userdata = true }

local function upvalues(f)
  local i = 0
  return function()
    i = i + 1
    local name, value = debug.getupvalue(f, i)
    if name then return debug.upvalueid(f, i), name ~= "_ENV" and value end
  end
end

---Lists the objects that can be reached from `root` without passing one of `outside`.
---@return any[] list
---@return table<any, true> set of the same, and of the identities of their upvalues
function objects.reach(root, outside)
  local list, set = {}, {}
  local function visit(value)
    if not IS_OBJECT[type(value)] or set[value] or outside[value] then return end
    list[#list + 1], set[value] = value, true
    if type(value) == "function" then
      for id, held in upvalues(value) do
        set[id] = true
        visit(held)
      end
    elseif type(value) == "table" then
      visit(getmetatable(value))
      for _, held in next, value do
        visit(held)
      end
    end
  end
  visit(root)
  return list, set
end

---Copies tables and grids at any depth, but for those in `kept`.
function objects.copy(value, kept, copies)
  copies = copies or {}
  if not IS_OBJECT[type(value)] or type(value) == "function" or kept[value] then return value end
  if copies[value] then return copies[value] end
  copies[value] = moongrid.kind(value) and value:copy() or {}
  if moongrid.kind(value) then return copies[value] end
  for key, held in next, value do
    copies[value][key] = objects.copy(held, kept, copies)
  end
  return setmetatable(copies[value], objects.copy(getmetatable(value), kept, copies))
end

-- Formatting numbers would take most of the model's time.
local NUMERALS = {}
for i = 0, 300 do
  NUMERALS[i] = tostring(i)
end

local serials, last_serial = setmetatable({}, { __mode = "k" }), 0

local function serial(object)
  if not serials[object] then
    last_serial = last_serial + 1
    serials[object] = last_serial
  end
  return serials[object]
end

-- The keys that are not places in the table's list.
local function other_keys(t, length)
  local keys
  for key in next, t do
    if type(key) ~= "number" or key < 1 or key > length then
      keys = keys or {}
      keys[#keys + 1] = key
    end
  end
  if not keys then return NONE end
  table.sort(keys, function(a, b)
    if type(a) == type(b) then return a < b end
    return type(a) < type(b)
  end)
  return keys
end

---Spells out the contents of some objects, and which of the places in them share an object.
---@param roots any[]
---@param named? table<any, true> objects and upvalues that count only by identity, unless they are
---roots. With this, functions count by identity and by their upvalues; without it, all are alike.
---@return string
function objects.spell(roots, named)
  local words, count, places, found = {}, 0, {}, 0
  local function say(word)
    count = count + 1
    words[count] = word
  end
  local function visit(value, is_root)
    local kind = type(value)
    if not IS_OBJECT[kind] then return say(NUMERALS[value] or tostring(value)) end
    if named and named[value] and not is_root then return say("@" .. serial(value)) end
    if places[value] then return say("#" .. places[value]) end
    found = found + 1
    places[value] = found
    if kind == "userdata" then return say(moongrid.kind(value) .. value:to_text()) end
    say "{"
    if kind == "table" then
      local length = 0
      while rawget(value, length + 1) ~= nil do
        length = length + 1
        visit(value[length])
      end
      for _, key in ipairs(other_keys(value, length)) do
        say(key .. "=")
        visit(rawget(value, key))
      end
      if getmetatable(value) then visit(getmetatable(value)) end
    elseif named then
      say("@" .. serial(value))
      for id, held in upvalues(value) do
        if is_root or not named[id] then visit(held) end
      end
    end
    say "}"
  end
  for _, root in ipairs(roots) do
    visit(root, true)
  end
  return table.concat(words, " ")
end

return objects
