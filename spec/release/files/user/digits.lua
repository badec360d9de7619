-- Digits side by side, a view that gives text, and a run that ends by settling.
local moongrid = require "moongrid"

return moongrid.rule {
  cells = "digits",
  wrap = "vertical",
  step = function(board) board:add(board:gt(0) & board:eq(0):neighbours "cross" & board:lt(7), -1) end,
  view = function(board, sim) return ("day %d\n%s"):format(sim.steps, board:to_text "_123456789") end,
  outputs = {
    dry = function(board) return board:eq(0) end,
    all = function(board) return board:all() end,
  },
}
