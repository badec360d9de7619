-- Plays the last legal move.
return function(_, moves) return moves[#moves] end
