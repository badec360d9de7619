-- Squares of one letter vanish, and the rest falls (Kakao 2018; Programmers 17679).
--
-- Every cell of every `size` by `size` square goes at once, even where squares overlap.
-- The answer is the number of cells removed.
local moongrid = require "moongrid"

return moongrid.rule {
  header = { "rows", "cols" },
  symbols = ".ABCDEFGHIJKLMNOPQRSTUVWXYZ",
  params = { size = 2 },
  counters = { "removed" },
  answer = "removed",

  step = function(board, sim)
    local matched = board:blocks(sim.params.size)
    if not matched:any() then return sim:stop() end
    sim:count("removed", matched:count())
    board:clear(matched)
    board:gravity "down"
  end,

  generate = function(board, _, kinds) board:fill_random(kinds) end, -- a random board is full
}
