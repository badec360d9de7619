-- SameGame: a move is a row and a column, and removes the group of two or more tiles there.
-- A group of n scores (n - 2)^2. Tiles fall, and empty columns close up to the left.
-- Clearing the board earns a bonus and wins; a board with tiles but no move is lost.
local moongrid = require "moongrid"

return moongrid.rule {
  symbols = ".RGBYP",
  params = { bonus = 1000 },
  counters = { "score" },
  answer = "score",

  moves = function(board) return board:in_groups(2) end,

  move = function(board, sim, move)
    local group = board:group_at(move[1], move[2])
    local excess = group:count() - 2
    sim:count("score", excess * excess)
    board:clear(group)
    board:gravity "down"
    board:close_up "left"
  end,

  -- The end is judged in a step, so that a board which starts with no move ends too.
  step = function(board, sim)
    if not board:any() then
      sim:count("score", sim.params.bonus)
      sim:stop "won"
    elseif not board:in_groups(2):any() then
      sim:stop "lost"
    end
  end,

  generate = function(board, _, kinds) board:fill_random(kinds) end, -- a game starts full
}
