-- A coroutine in a local and another in sim.vars, each resumed once a step.
local moongrid = require "moongrid"

local fibonacci = coroutine.wrap(function()
  local a, b = 1, 1
  while true do
    coroutine.yield(a)
    a, b = b, (a + b) % 10
  end
end)

return moongrid.rule {
  header = { "rows", "cols", "steps" },
  setup = function(board, sim)
    sim.vars.script = coroutine.create(function()
      for row = 1, board:rows() * 40 do
        coroutine.yield((row - 1) % board:rows() + 1)
      end
    end)
  end,
  step = function(board, sim)
    local _, row = assert(coroutine.resume(sim.vars.script))
    if not row then return sim:stop "finished" end
    board:assign(board:row(row):choose((board + fibonacci()) % 10, board))
  end,
}
