-- Fails in the way that its parameter names.
local moongrid = require "moongrid"

return moongrid.rule {
  params = { how = "error" },
  counters = { "total" },
  step = function(board, sim)
    local how = sim.params.how
    if how == "error" then error "on purpose" end
    if how == "cell" then board:assign(board * 1000 + 1) end
    if how == "counter" then sim:count("total", 1 << 40) end
    if how == "cycle" then board:assign(1 - board) end
  end,
}
