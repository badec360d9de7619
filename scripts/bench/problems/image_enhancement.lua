-- A table of 512 pixels, and an image.

---@param count integer
---@return string
local function pixels(count)
  return (("?"):rep(count):gsub("%?", function() return math.random(2) == 1 and "#" or "." end))
end

---@param rows integer
---@param cols integer
---@param flips boolean whether the background is lit after each odd step
---@return string
local function input(rows, cols, flips)
  local lines = { flips and "#" .. pixels(510) .. "." or "." .. pixels(511), "" }
  for _ = 1, rows do
    lines[#lines + 1] = pixels(cols)
  end
  return table.concat(lines, "\n") .. "\n"
end

---@type bench.Problem
return {
  title = "Image enhancement, 100x100 for 50 steps",
  random_input = function() return input(math.random(12), math.random(12), math.random(3) > 1) end,
  largest_input = function() return input(100, 100, true) end,
}
