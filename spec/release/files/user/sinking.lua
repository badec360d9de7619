-- Loads a bundled rule by name, and calls its hook.
local moongrid = require "moongrid"
local friends4 = moongrid.load "friends4"

return moongrid.rule {
  extends = friends4,
  counters = { "sunk" },
  step = function(board, sim)
    local sunk = board:eq(sim.symbols.C) & board:row(board:rows())
    if not sunk:any() then return friends4.step(board, sim) end
    sim:count("sunk", sunk:count())
    board:clear(sunk)
    board:gravity "down"
  end,
}
