-- Sand (1) that trickles from one cell onto a ledge (2), on a board that is otherwise empty.
local moongrid = require "moongrid"
local FALL = { { "1\n0", "0\n1" }, { "10\n?0", "00\n?1" } }

return moongrid.rule {
  params = { side = 200 },
  setup = function(board, sim)
    board:assign(moongrid.grid(sim.params.side, sim.params.side))
    for col = 50, 150 do
      board:set(100, col, 2)
    end
  end,
  step = function(board)
    board:set(1, 100, 1)
    board:rewrite(FALL, { mirror = true, order = "random" })
  end,
  answer = function(board) return board:eq(1):count() end,
}
