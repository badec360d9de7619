-- Advent of Code 2021, day 15: the lowest total risk from the top left to the bottom right. The
-- cave is the given map 5 by 5 times, with risks 1 higher for each tile down or across; 9 goes to 1.
local moongrid = require "moongrid"

return moongrid.rule {
  cells = "digits",
  answer = function(map)
    local cave = map:tiled(5, 5)
    local down = (cave:row_numbers() - 1) // map:rows()
    local across = (cave:col_numbers() - 1) // map:cols()
    local risk = (cave + down + across - 1) % 9 + 1
    return cave:cell(1, 1):distances(risk:gt(0), { cost = risk }):get(cave:size())
  end,
}
