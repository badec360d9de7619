-- A robot (@) pushes boxes (O) in a warehouse where all but the robot is twice as wide (Advent of
-- Code 2024, day 15). The input is the map, a blank line, and the moves as arrows. The answer is the
-- sum over the boxes of 100 times the distance from the top, plus the distance from the left.
local moongrid = require "moongrid"

local SYMBOLS, WALL, ROBOT, BOX_LEFT = ".#@[]", 1, 2, 3
local WIDE = { ["."] = "..", ["#"] = "##", ["@"] = "@.", O = "[]" }

return moongrid.rule {
  symbols = SYMBOLS,

  read = function(input)
    local map, arrows = input:board(nil, nil, ".#@O"):to_text(".#@O"):gsub(".", WIDE), ""
    while not input:done() do
      arrows = arrows .. input:line()
    end
    return { board = moongrid.grid(map, SYMBOLS), vars = { arrows = arrows } }
  end,

  setup = function(board, sim)
    local warehouse = { fixed = board:eq(WALL), link_right = board:eq(BOX_LEFT) }
    board:push_along(board:eq(ROBOT), sim.vars.arrows, warehouse)
  end,

  answer = function(board)
    return (100 * (board:row_numbers() - 1) + board:col_numbers() - 1):sum(board:eq(BOX_LEFT))
  end,
}
