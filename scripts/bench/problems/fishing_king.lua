-- Sharks in different cells, with different sizes.

---@param count integer
---@return integer[] numbers from 1 to `count`, in a random order
local function shuffled(count)
  local numbers = {}
  for i = 1, count do
    local place = math.random(i)
    numbers[i] = numbers[place]
    numbers[place] = i
  end
  return numbers
end

---@param rows integer
---@param cols integer
---@param sharks integer
---@return string
local function sea(rows, cols, sharks)
  local cells, sizes = shuffled(rows * cols), shuffled(10000)
  local lines = { ("%d %d %d\n"):format(rows, cols, sharks) }
  for i = 1, sharks do
    local row, col = (cells[i] - 1) // cols + 1, (cells[i] - 1) % cols + 1
    local speed, heading = math.random(0, 1000), math.random(4)
    lines[i + 1] = ("%d %d %d %d %d\n"):format(row, col, speed, heading, sizes[i])
  end
  return table.concat(lines)
end

---@type bench.Problem
return {
  title = "Fishing King, 100x100, 10,000 sharks",
  random_input = function()
    local rows, cols = math.random(2, 20), math.random(2, 20)
    return sea(rows, cols, math.random(0, rows * cols))
  end,
  largest_input = function() return sea(100, 100, 10000) end,
}
