-- Life as a user would write it, from counts, comparisons and the operators of masks.
local moongrid = require "moongrid"

return moongrid.rule {
  header = { "rows", "cols", "steps" },
  symbols = ".O",

  step = function(board)
    local alive = board:eq(1)
    local crowd = alive:neighbour_count "square"
    board:assign(crowd:eq(3) | alive & crowd:eq(2))
  end,

  answer = function(board) return board:count() end,
}
