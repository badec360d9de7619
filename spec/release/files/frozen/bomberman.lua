-- Bombs are planted and go off, for ever (HackerRank "The Bomberman Game"; Baekjoon 16918).
--
-- The given bombs are planted at second 0, and at every even second each empty cell gets one.
-- A bomb goes off `fuse` seconds after it was planted, and clears its cell and those of the
-- shape `blast` around it. A cell holds the seconds that its bomb has left.
local moongrid = require "moongrid"

return moongrid.rule {
  header = { "rows", "cols", "steps" },
  symbols = ".O",
  params = { fuse = 3, blast = "cross" },
  phases = 2,

  setup = function(board, sim)
    if sim.params.fuse < 1 then moongrid.refuse "the fuse must be at least 1" end
    board:fill(board:eq(1), sim.params.fuse)
  end,

  step = function(board, sim)
    local due = board:eq(1)
    board:add(board:gt(0), -1)
    if sim.phase == 2 then board:fill(board:eq(0), sim.params.fuse) end
    board:clear(due | due:neighbours(sim.params.blast))
  end,

  view = function(board) return board:gt(0) end,
}
