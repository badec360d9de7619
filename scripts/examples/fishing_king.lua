-- Fishing King (Baekjoon 17143): an angler takes each column's top shark, as sharks swim and eat.
local moongrid = require "moongrid"

return moongrid.rule {
  layers = { "down", "right" }, -- each shark's velocity; the board holds its size
  counters = { "caught" },
  answer = "caught",
  read = function(input)
    local rows, cols, count = input:numbers(3)
    local sharks = moongrid.grid(rows, cols)
    for _ = 1, count do
      local row, col, speed, heading, size = input:numbers(5)
      sharks:set(row, col, 8192 * size + 8 * speed + heading) -- a speed is at most 1,000
    end
    local board, speed = sharks // 8192, sharks // 8 % 1024
    local down, right = moongrid.offset(sharks % 8, { "U", "D", "R", "L" })
    return { board = board, layers = { down = speed * down, right = speed * right }, steps = cols }
  end,
  step = function(board, sim)
    local row, col, size = board:col(sim.tick):choose(board, 0):first()
    if row then board:set(row, col, 0) end
    sim:count("caught", size or 0)
    local down, right = sim.layers.down, sim.layers.right
    local swimming = { combine = "max", edge = "bounce", carry = { down, right } }
    local turned_vertically, turned_horizontally = board:scatter(down, right, swimming)
    down:fill(turned_vertically, -down)
    right:fill(turned_horizontally, -right)
  end,
}
