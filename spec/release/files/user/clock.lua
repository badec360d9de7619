-- Reads the clock and a counter in its steps, so a repeated board is not a cycle.
local moongrid = require "moongrid"

return moongrid.rule {
  header = { "rows", "cols", "steps" },
  phases = 3,
  counters = { "beats" },
  step = function(board, sim)
    sim:count("beats", sim.phase)
    if sim.tick == 1200 or sim.counters.beats == 30 then board:add(sim.steps - sim.last_change) end
    if sim.phase == 3 then board:flip "horizontal" end
  end,
  answer = "last_change",
}
