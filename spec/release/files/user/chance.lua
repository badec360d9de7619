-- Every kind of random draw, in setup and in steps.
local moongrid = require "moongrid"

return moongrid.rule {
  header = { "rows", "cols", "steps" },
  params = { chance = 0.25, tiles = { 2, 4, 8 } },
  counters = { "rolled" },
  setup = function(board) board:fill_random(board:eq(0), 5) end,
  step = function(board, sim)
    board:clear(board:ne(0):sample(sim.params.chance))
    board:fill_random(board:eq(0):pick(2), sim.params.tiles)
    board:fill_random(board:row(1), { 0, 9 }, { 3, 1 })
    sim:count("rolled", math.random(6) + math.random(-100, 100) + math.floor(math.random() * 1000))
  end,
}
