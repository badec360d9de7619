-- Squares of ice whose side is a power of two, and the levels of the spells.

---@param count integer
---@param least integer
---@param most integer
---@return string
local function numbers(count, least, most)
  local list = {}
  for i = 1, count do
    list[i] = math.random(least, most)
  end
  return table.concat(list, " ") .. "\n"
end

---@param level integer
---@param spells integer
---@param most_ice integer
---@return string
local function input(level, spells, most_ice)
  local lines = { ("%d %d\n"):format(level, spells) }
  for _ = 1, 1 << level do
    lines[#lines + 1] = numbers(1 << level, 0, most_ice)
  end
  return table.concat(lines) .. numbers(spells, 0, level)
end

---@type bench.Problem
return {
  title = "Firestorm, 64x64 and 1,000 spells",
  random_input = function()
    return input(math.random(2, 5), math.random(30), math.random(2) == 1 and 9 or 100)
  end,
  largest_input = function() return input(6, 1000, 100) end,
}
