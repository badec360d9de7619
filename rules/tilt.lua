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
    for _, direction in ipairs { "north", "west", "south", "east" } do
      board:gravity(direction, cubes)
    end
  end,

  answer = function(board)
    local height = board:row_numbers():flipped "vertical"
    return height:sum(board:eq(ROCK))
  end,
}
