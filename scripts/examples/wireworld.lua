-- Wireworld: a signal's head (H) becomes its tail (t), a tail becomes wire (#), and wire becomes a
-- head when one or two of its eight neighbours are heads.
-- `--print signals` shows how many heads have entered each cell. A clock needs `--steps`.
local moongrid = require "moongrid"

local WIRE, HEAD, TAIL = 1, 2, 3

return moongrid.rule {
  symbols = ".#Ht",
  layers = { "signals" },
  colours = { ["#"] = "yellow", H = "blue", t = "red" },

  step = function(board, sim)
    local sparked = board:eq(WIRE) & board:eq(HEAD):neighbour_count("square"):among { 1, 2 }
    board:map { [HEAD] = TAIL, [TAIL] = WIRE }
    board:fill(sparked, HEAD)
    sim.layers.signals:add(sparked, 1)
  end,
}
