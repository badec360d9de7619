-- Whole floats as integers. `2 ^ 4` and `n / 2` are floats in Lua, and many programs that write JSON
-- spell 12 as 12.0.
local whole_floats = {}

local next, type, number_type = next, type, math.type

---@param t table
---@return boolean
local function holds_floats(t)
  for _, item in next, t do
    local kind = number_type(item)
    if kind == "float" or not kind and type(item) == "table" and holds_floats(item) then
      return true
    end
  end
  return false
end

---Converts the whole floats in plain data, at any depth, and leaves the original as it is. A float
---above 2^53 has lost its last digits, so it stays a float.
---@param value any
---@param model? any such as a parameter's default; where this has a float, the value keeps its own
---@return any
function whole_floats.to_integers(value, model)
  if number_type(value) == "float" and number_type(model) ~= "float" then
    return math.abs(value) <= 2 ^ 53 and math.tointeger(value) or value
  end
  if type(value) ~= "table" or not holds_floats(value) then return value end
  local copy = {}
  for key, item in next, value do
    copy[key] = whole_floats.to_integers(item, type(model) == "table" and (model[key] or model[1]))
  end
  return copy
end

return whole_floats
