-- State in a file's own locals: a number, a closure, and a table with a metatable.
local moongrid = require "moongrid"

local turn = 0
local seen = setmetatable({}, { __index = function() return 0 end })

local function counter(modulus)
  local value = 0
  return function()
    value = (value + 1) % modulus
    return value
  end
end
local next_value = counter(5)

return moongrid.rule {
  header = { "rows", "cols", "steps" },
  counters = { "total" },
  step = function(board, sim)
    turn = (turn + 1) % 7
    seen[turn] = (seen[turn] + 1) % 3
    board:assign((board + turn + seen[turn] * next_value()) % 4)
    sim:count("total", board:sum())
  end,
  answer = function(board, sim) return { board:sum(), turn, seen[1], sim.counters.total } end,
}
