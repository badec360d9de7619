-- The abelian sandpile: a cell with four or more grains topples, and gives one to each neighbour.
-- Grains that cross the edge are lost, so every pile becomes stable in the end.
local moongrid = require "moongrid"

return moongrid.rule {
  counters = { "topplings" },

  -- The order of topplings changes neither their number nor the result, so all go at once.
  step = function(board, sim)
    local unstable = board:ge(4)
    sim:count("topplings", unstable:count())
    board:add(unstable, -4)
    board:add(unstable:neighbour_count "cross")
  end,
}
