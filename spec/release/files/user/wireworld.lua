-- Wireworld: a signal's head (H) becomes its tail (t), a tail becomes wire (#), and wire becomes a
-- head when one or two of its eight neighbours are heads.
-- `--print signals` shows how many heads have entered each cell. A clock needs `--steps`.
local moongrid = require "moongrid"

return moongrid.rule {
  symbols = ".#Ht",
  layers = { "signals" },
  colours = { ["#"] = "yellow", H = "blue", t = "red" },

  step = function(board, sim)
    local wire, head, tail = sim.symbols["#"], sim.symbols.H, sim.symbols.t
    local sparked = board:eq(wire) & board:eq(head):neighbour_count("square"):among { 1, 2 }
    board:map { [head] = tail, [tail] = wire }
    board:fill(sparked, head)
    sim.layers.signals:add(sparked, 1)
  end,
}
