-- Clones the sim inside its hooks, to judge each move by playing it.
local moongrid = require "moongrid"
local base = moongrid.load "../frozen/2048.lua"

return moongrid.rule {
  extends = base,
  answer = function(_, sim)
    local scores = {}
    for i, move in ipairs(sim:moves()) do
      local trial = sim:clone(i % 2 == 0 and i or nil)
      trial:play(move)
      scores[i] = { move, trial.counters.score, trial.board:sum(trial.board:row(1)) }
    end
    return scores
  end,
}
