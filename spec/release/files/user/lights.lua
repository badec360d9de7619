-- Lights Out: only moves, given as a mask, on boards from its own generator.
local moongrid = require "moongrid"

return moongrid.rule {
  symbols = ".*",
  colours = { ["*"] = "yellow" },
  params = { presses = 2 },
  counters = { "darkened" },
  answer = "outcome",
  generate = function(board, params)
    local pressed = board:eq(0):pick(params.presses)
    board:assign((pressed:neighbour_count "cross" + pressed) % 2)
  end,
  moves = function(board) return board:ne(0) end,
  move = function(board, sim, move)
    local cell, before = board:cell(move[1], move[2]), board:count()
    board:assign(board:ne(0) ~ (cell | cell:neighbours "cross"))
    sim:count("darkened", before - board:count())
    if not board:any() then sim:stop "won" end
  end,
}
