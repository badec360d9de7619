-- Parses and checks the values that override a rule's parameters, given in Lua or as text.
local core = require "core"
local errors = require "script.runtime.errors"

local params = {}

---@param text string
---@return number?
local function to_number(text)
  local integer, too_large = core.parse_integer(text)
  if integer or too_large then return integer end
  local number = text:find "^[-+]?[%d.]+[eE]?[-+]?%d*$" and tonumber(text) or nil
  return number and math.abs(number) < math.huge and number or nil
end

local BOOLEANS =
  { ["true"] = true, yes = true, on = true, ["false"] = false, no = false, off = false }

---@param text string
---@return (number|string)[]
local function to_list(text)
  local list = {}
  for item in text:gmatch "[^,%s]+" do
    list[#list + 1] = to_number(item) or item
  end
  return list
end

---Reads a value as the type of its default. A default of `false` means "off", and takes anything.
---@param defaults table<string, any>
---@param name string
---@param text string
---@return any
local function parse(defaults, name, text)
  errors.check_name(name, defaults, "parameter", errors.refuse)
  local default = defaults[name]
  if type(default) == "string" then return text end
  if type(default) == "table" then
    if type(default[1]) == "table" or #default == 0 and next(default) then
      return to_number(text) or text
    end
    local list = to_list(text)
    for _, item in ipairs(type(default[1]) == "number" and list or {}) do
      if type(item) ~= "number" then
        errors.refuse("the parameter '%s' takes numbers, not '%s'", name, item)
      end
    end
    return list
  end
  if type(default) == "boolean" and BOOLEANS[text:lower()] ~= nil then
    return BOOLEANS[text:lower()]
  end
  local value = type(default) ~= "function" and default ~= true and to_number(text)
    or default == false and text
  if value then return value end
  errors.refuse(
    "the parameter '%s' takes %s, not '%s'",
    name,
    default == true and "true or false" or "a " .. type(default),
    text
  )
end

---@param text string
---@param what string the flag or argument that the text was given for, for the error message
---@return { name: string, text: string }
function params.setting(text, what)
  local name, value = text:match "^([^=]+)=(.*)$"
  if not name then errors.refuse("%s takes KEY=VALUE, not '%s'", what, text) end
  return { name = name, text = value }
end

---@param defaults table<string, any>
---@param settings { name: string, text: string }[]
---@return table<string, any>
function params.parse_all(defaults, settings)
  local values = {}
  for _, setting in ipairs(settings) do
    values[setting.name] = parse(defaults, setting.name, setting.text)
  end
  return values
end

---Checks overrides given in Lua. A parameter whose default is a number must be given a number, or
---the rule would compare "3" with 3 and silently find them unequal.
---@param defaults table<string, any>
---@param given any
---@param raise fun(format: string, ...: any)
function params.check(defaults, given, raise)
  if type(given) ~= "table" then raise("params must be a table, not %s", errors.show(given)) end
  for name, value in pairs(given) do
    local default = defaults[name]
    local wanted = type(default)
    if default == nil or (wanted == "number" or default == true) and type(value) ~= wanted then
      errors.check_keys(given, defaults, "parameter", raise) -- an unknown name is reported first
      raise("the parameter '%s' takes a %s, not %s", name, wanted, errors.show(value))
    end
  end
end

return params
