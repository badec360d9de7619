-- A walled warehouse with one robot, and lines of arrows.

---@param rows integer
---@param cols integer
---@param moves integer
---@return string
local function warehouse(rows, cols, moves)
  local lines, robot_row, robot_col = {}, math.random(2, rows - 1), math.random(2, cols - 1)
  for row = 1, rows do
    local cells = {}
    for col = 1, cols do
      local chance = math.random()
      local is_wall = row == 1 or row == rows or col == 1 or col == cols or chance < 0.08
      cells[col] = is_wall and "#" or chance < 0.35 and "O" or "."
    end
    if row == robot_row then cells[robot_col] = "@" end
    lines[row] = table.concat(cells)
  end
  local function arrow() return ({ "^", ">", "v", "<" })[math.random(4)] end
  table.insert(lines, "")
  for first = 1, moves, 1000 do
    table.insert(lines, (("?"):rep(math.min(1000, moves - first + 1)):gsub(".", arrow)))
  end
  return table.concat(lines, "\n") .. "\n"
end

---@type bench.Problem
return {
  title = "Wide boxes, 50x50 widened, 20,000 moves",
  random_input = function()
    return warehouse(math.random(3, 14), math.random(3, 14), math.random(1500))
  end,
  largest_input = function() return warehouse(50, 50, 20000) end,
}
