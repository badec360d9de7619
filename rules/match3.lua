-- Runs of three or more vanish, and the rest falls (Candy Crush; LeetCode 723).
--
-- The answer is the stable board, and each tile removed scores 1. A move such as "3 4 right"
-- swaps that tile with its neighbour, and must make a run.
--   colours  refill empty cells at random with 1 to `colours`
--   blocker  cells of this value never match, move or vanish, and hold up what is above them
--   striped  a run of four or more leaves its first tile, striped; when that goes, it takes its
--            row (after a horizontal run) or its column with it
--   target   the game is won once the board is stable with this score
local moongrid = require "moongrid"
local stripes = require "match3.stripes"
local swaps = require "match3.swaps"

return moongrid.rule {
  params = { colours = 0, blocker = 0, striped = false, target = 0 },
  layers = { "stripes" },
  counters = { "score" },

  step = function(board, sim)
    local params = sim.params
    local blockers = params.blocker ~= 0 and board:eq(params.blocker) or nil
    local tiles = blockers and blockers:choose(0, board) or board
    local gone = tiles:runs(3)
    if params.target > 0 and not gone:any() and sim.counters.score >= params.target then
      return sim:stop "won"
    end
    if params.striped then gone = stripes.apply(sim.layers.stripes, tiles, gone) end

    sim:count("score", gone:count())
    board:clear(gone)
    board:gravity("down", { fixed = blockers, carry = sim.layers })
    if params.colours > 0 then board:fill_random(board:eq(0), params.colours) end
  end,

  move = function(board, sim, move) swaps.play(board, move, sim.layers) end,
  moves = function(board, sim) return swaps.legal(board:eq(sim.params.blocker):choose(0, board)) end,

  generate = function(board, params, kinds)
    board:fill_random(params.colours > 0 and params.colours or kinds)
  end,
}
