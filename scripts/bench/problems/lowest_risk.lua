-- Maps of risks from 1 to 9, as digits side by side.

---@param rows integer
---@param cols integer
---@return string
local function map(rows, cols)
  local digits = ("?"):rep(cols) .. "\n"
  return (digits:rep(rows):gsub("%?", function() return math.random(9) end))
end

---@type bench.Problem
return {
  title = "Lowest risk, 100x100 tiled 5 by 5",
  random_input = function() return map(math.random(14), math.random(14)) end,
  largest_input = function() return map(100, 100) end,
}
