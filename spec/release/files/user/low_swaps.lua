-- Filters the list that the bundled match3 gives from its moves hook, and calls its move hook.
local moongrid = require "moongrid"
local match3 = moongrid.load "match3"

return moongrid.rule {
  extends = "match3",
  counters = { "depth" },
  moves = function(board, sim)
    local low = {}
    for _, move in ipairs(match3.moves(board, sim)) do
      if move[1] > 2 then table.insert(low, move) end
    end
    return low
  end,
  move = function(board, sim, move)
    sim:count("depth", move[1])
    return match3.move(board, sim, move)
  end,
}
