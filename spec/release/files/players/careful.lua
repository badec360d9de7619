-- Keeps a local, draws at random, and tries moves on clones.
local turn = 0

return function(sim, moves)
  turn = turn + 1
  if turn % 3 == 0 then return moves[math.random(#moves)] end
  local best, most = nil, -1
  for _, move in ipairs(moves) do
    local trial = sim:clone()
    trial:play(move)
    local worth = trial.counters.score + trial.board:get(1, 1)
    if worth > most then
      best, most = move, worth
    end
  end
  return best
end
