-- Enhances an image that lies on an infinite background (Advent of Code 2021, day 20).
--
-- The first line has 512 pixels: what a pixel becomes, for each 3x3 block around it. The answer is
-- the number that are lit after 50 steps, or after --steps 2 for the first part.
local moongrid = require "moongrid"

return moongrid.rule {
  symbols = ".#",
  wrap = true, -- so that beyond the background at one edge there is that at the other

  read = function(input)
    local lookup = {}
    for place, pixel in input:line():gmatch "()(.)" do
      lookup[place - 1] = pixel == "#" and 1 or 0
    end
    return { board = input:board():padded(1), steps = 50, vars = { lookup = lookup } }
  end,

  -- The image grows by a pixel each way, and the board's border always shows the background.
  step = function(board, sim)
    board:pad(1, { value = board:get(1, 1) })
    board:assign(board:neighbourhood_numbers():mapped(sim.vars.lookup))
  end,

  answer = function(board) return board:count() end,
}
