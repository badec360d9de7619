-- Groups of four or more vanish, and the rest falls (Puyo Puyo; Baekjoon 11559).
--
-- All groups of at least `size` cells of one colour go at once. The answer is the number of
-- rounds that removed something.
local moongrid = require "moongrid"

return moongrid.rule {
  symbols = ".RGBPY",
  params = { size = 4 },
  counters = { "rounds", "removed" },
  answer = "rounds",

  step = function(board, sim)
    local popped = board:in_groups(sim.params.size)
    if not popped:any() then return sim:stop() end
    sim:count "rounds"
    sim:count("removed", popped:count())
    board:clear(popped)
    board:gravity "down"
  end,
}
