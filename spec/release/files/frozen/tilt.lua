-- Rocks roll as a platform tilts north, west, south and east (Advent of Code 2023, day 14).
--
-- O rolls and # stays. One step is all four tilts, so the puzzle asks for --steps 1e9. The
-- answer is the load: the sum over each O of its row, counted from the bottom, from 1.
local moongrid = require "moongrid"

local ROCK <const> = 1
local CUBE <const> = 2

return moongrid.rule {
  symbols = ".O#",

  step = function(board)
    local cubes = { fixed = board:eq(CUBE) }
    board:gravity("north", cubes)
    board:gravity("west", cubes)
    board:gravity("south", cubes)
    board:gravity("east", cubes)
  end,

  answer = function(board)
    local height = board:row_numbers():flipped "vertical"
    return height:sum(board:eq(ROCK))
  end,
}
